package planreview

import (
	"encoding/json"
	"slices"
	"time"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/marks"
	"gatehouse/store/format/markdown"
)

// A Verdict is how a round ended.
type Verdict string

// Every verdict.
const (
	Approved         Verdict = "approved"
	ChangesRequested Verdict = "changes-requested"
	Rejected         Verdict = "rejected"
	// HandedOver sets the plan aside, for rival designs.
	HandedOver Verdict = "handed-over"
)

var verdicts = map[string]Verdict{
	approve:        Approved,
	requestChanges: ChangesRequested,
	reject:         Rejected,
	handOver:       HandedOver,
}

// listedAs has what a list of sessions calls each verdict.
var listedAs = map[Verdict]string{
	Approved:         "approved",
	ChangesRequested: "sent back",
	Rejected:         "rejected",
	HandedOver:       "set aside",
}

// words says what the operator did.
func (v Verdict) words() string {
	switch v {
	case Approved:
		return "you approved it"
	case ChangesRequested:
		return "you asked for changes"
	case Rejected:
		return "you rejected it"
	case HandedOver:
		return "you asked for rival designs"
	}
	return "you gave no verdict"
}

// A Result is what a finished round gives as JSON.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Review is the id of the first round's session.
	Review     string `json:"review"`
	Round      int    `json:"round"`
	PlanDigest string `json:"plan_digest"`
	// Text is what the operator said of the whole.
	Text     string `json:"text"`
	Comments []Note `json:"comments"`
	// Findings are those of the checkers that the operator kept, and Dropped the others.
	Findings []Finding `json:"findings"`
	Dropped  []Finding `json:"dropped"`
	// Checkers is empty if no check was asked for.
	Checkers []Checker    `json:"checkers"`
	Names    marks.Report `json:"names"`
	// Feedback has the verdict and all that was said, for the plan's author to read.
	Feedback string `json:"feedback"`
	// Approval is nil with any other verdict.
	Approval *Approval `json:"approval"`
}

// An Approval says who approved which text.
type Approval struct {
	PlanDigest string    `json:"plan_digest"`
	By         string    `json:"by"`
	At         time.Time `json:"at"`
	Via        string    `json:"via"`
	// Seen is the id of the gate.
	Seen string `json:"seen"`
}

// HasRemarks reports whether the operator said or kept anything besides the verdict.
func (r Result) HasRemarks() bool { return r.Text != "" || len(r.Comments) > 0 || len(r.Findings) > 0 }

// asUnsent returns what was said, ready to be sent again.
func (r Result) asUnsent() gates.Unsent {
	unsent := gates.Unsent{Choice: requestChanges, Text: r.Text}
	for _, note := range r.Comments {
		unsent.Comments = append(unsent.Comments, note.comment())
	}
	unsent.Comments = append(unsent.Comments, keptAsComments(r.Findings)...)
	return unsent
}

func (r Result) asComments() []gates.Comment { return asComments(r.asUnsent()) }

func keptAsComments(findings []Finding) []gates.Comment {
	var comments []gates.Comment
	for _, f := range ruled(findings, true) {
		comments = append(comments, gates.Comment{View: PlanView, Quote: f.Quote, Text: "Kept finding " + f.ID + ": " + f.line()})
	}
	return comments
}

// conclude takes no step, so that whoever waits for the verdict can finish a session whose app was killed.
func (s *session) conclude(answer gates.Answer) (gates.Outcome, error) {
	verdict, known := verdicts[answer.Choice()]
	if !known {
		return gates.Outcome{}, engine.UnknownChoice(answer)
	}
	result := Result{
		Verdict:    verdict,
		Review:     s.input.review(s.run.Session()),
		Round:      s.input.Round(),
		PlanDigest: Digest(s.plan),
		Text:       answer.Text,
		Comments:   s.notes(answer.Comments),
		Findings:   placed(s.plan, s.kept()),
		Dropped:    placed(s.plan, s.dropped()),
		Checkers:   s.checkers(),
		Names:      s.names,
	}
	if verdict == Approved {
		result.Approval = &Approval{PlanDigest: result.PlanDigest, By: answer.By, At: answer.At, Via: answer.Via, Seen: answer.Gate}
	}
	result.Feedback = feedback(result)
	return s.outcome(result), nil
}

func (s *session) outcome(result Result) gates.Outcome {
	data, _ := json.Marshal(result) // plain data
	message := s.message(result)
	var summary markdown.Page
	summary.Heading(2, message)
	summary.Body(result.Text)
	summary.List(3, "Findings that you kept", linesOf(result.Findings))
	if result.HasRemarks() && s.input.Agent == "" {
		summary.Paragraph("`gatehouse show " + s.run.Session() + "` has the feedback for the plan's author.")
	}
	if result.Approval != nil {
		summary.Labelled("The plan's SHA-256:", result.PlanDigest)
	}
	o := gates.Outcome{
		Status: gates.Done, Verdict: listedAs[result.Verdict], Message: message, Summary: summary.String(),
		Result: data, Views: []gates.View{s.planView()},
	}
	if result.HasRemarks() && result.Verdict != HandedOver {
		o.Views = slices.Insert(o.Views, 0, gates.Markdown("feedback", "Feedback", result.Feedback))
	}
	if result.Verdict == HandedOver {
		o.Handoff = &gates.Handoff{Workflow: "solution", Text: task(result), Background: s.plan}
	}
	return o
}

func (s *session) message(result Result) string {
	switch result.Verdict {
	case Approved:
		return "The plan is approved."
	case Rejected:
		return "The plan is rejected."
	case HandedOver:
		return "The plan is set aside, for rival designs."
	}
	return "You asked for changes. The revised plan will be the next round."
}
