package design

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// A result is what a finished session gives as JSON.
type result struct {
	Document     string         `json:"document"`
	Approved     bool           `json:"approved"`
	Rounds       int            `json:"rounds"`
	OpenByRound  []int          `json:"open_by_round"`
	BySeverity   map[string]int `json:"issues_by_severity"`
	Issues       ledger         `json:"issues"`
	KeyDecisions []string       `json:"key_decisions"`
	PRs          []designdoc.PR `json:"pr_plan"`
	Answers      []answered     `json:"answers"`
}

// report writes the document, and ends the session.
func (s *session) report(end ending) (gates.Outcome, error) {
	s.stage(stageReport)
	now, err := engine.Now(s.run, "report/date")
	if err != nil {
		return gates.Outcome{}, err
	}
	status := gates.Stopped
	standing := "UNAPPROVED, with " + gates.Count(len(s.ledger.toWrite()), "open issue")
	if end == approved {
		status = gates.Done
		standing = "approved by the reviewer"
	}
	doc := s.finalDocument(standing, now)
	file, err := engine.WriteNew(s.run, "report/file", engine.Numbered(s.input.Out), string(doc))
	if err != nil {
		return gates.Outcome{}, err
	}
	r := s.result(file, end)
	data, err := json.Marshal(r)
	if err != nil {
		return gates.Outcome{}, err
	}
	message := fmt.Sprintf("The document is in %s, %s.", file, standing)
	return gates.Outcome{
		Status:  status,
		Message: message,
		Summary: s.summarise(message, r),
		Result:  data,
		Views:   append([]gates.View{s.documentView(doc), gates.Graph(planOf(r.PRs))}, s.ledgerViews()...),
	}, nil
}

// finalDocument adds the Review line under the title, and the Review Record at the end.
func (s *session) finalDocument(standing string, now time.Time) designdoc.Document {
	stamp := fmt.Sprintf("**Review:** %s after %s · %s · session %s",
		standing, gates.Count(s.round, "round"), now.Format(time.DateOnly), s.run.Session())
	if s.run.Usage().Scripted {
		stamp += "\n\n" + markdown.Scripted
	}
	doc := s.doc.Stamped(stamp)

	var record markdown.Page
	record.Raw(s.history())
	record.List(3, "The operator's comments", agent.Lines(s.run.Comments()))
	if record.Len() == 0 {
		return doc
	}
	return doc.With("Review Record", record.String())
}

func (s *session) result(file string, end ending) result {
	return result{
		Document:     file,
		Approved:     end == approved,
		Rounds:       s.round,
		OpenByRound:  s.progress.open,
		BySeverity:   s.ledger.bySeverity(),
		Issues:       append(ledger{}, s.ledger...), // an empty list is [], and not null
		KeyDecisions: s.revision.read.decisions(s.doc),
		PRs:          s.revision.read.prs(s.doc),
		Answers:      append([]answered{}, s.answers...),
	}
}

// history is the operator's part in the document, and what was left undone.
func (s *session) history() string {
	var standing, declined, rulings, answers []string
	for _, i := range s.ledger {
		line := fmt.Sprintf("%s (%s, %s): %s", i.ID, i.Severity, i.Section, i.Description)
		switch i.Status {
		case open, ordered:
			standing = append(standing, strings.TrimSpace(line+" "+i.Ruling))
		case wontfix, accepted:
			declined = append(declined, line+" **Writer:** "+i.Response)
		case ruled:
			rulings = append(rulings, line+" **Ruling:** "+i.Ruling)
		}
	}
	for _, a := range s.answers {
		answers = append(answers, a.Question+" **Answer:** "+a.Answer+gates.Answer{Via: a.Via}.Mark())
	}
	var p markdown.Page
	p.List(3, "Issues still open", standing)
	p.List(3, "Not changed, with the writer's reason", declined)
	p.List(3, "Rulings", rulings)
	p.List(3, "Answers to open questions", answers)
	return p.String()
}

func (s *session) summarise(message string, r result) string {
	questions := "No open question remains"
	if n := len(s.revision.read.questions(s.doc)); n > 0 {
		questions = gates.Count(n, "question") + " left open"
	}
	facts := []string{
		gates.Count(r.Rounds, "review round") + "; open issues by round: " + s.progress.trend(),
		s.ledger.tally(),
		questions,
	}
	if s.ownKind {
		facts = append(facts, s.revision.kinshipNote)
	}
	var p markdown.Page
	p.Heading(2, message)
	p.Items(facts)
	p.Paragraph(s.caller.BlindedNote())
	p.List(3, "Key decisions", r.KeyDecisions)
	p.Raw(s.history())
	if len(r.PRs) > 0 {
		p.Heading(3, "PR plan")
		p.Table(planRows(r.PRs)...)
	}
	return p.String()
}

func planRows(prs []designdoc.PR) [][]string {
	rows := [][]string{{"PR", "Title", "Depends on", "Files"}}
	for _, pr := range planOf(prs) {
		dependsOn := cmp.Or(strings.Join(pr.After, ", "), "—")
		rows = append(rows, []string{pr.ID, pr.Label, dependsOn, strings.Join(pr.Writes, ", ")})
	}
	return rows
}
