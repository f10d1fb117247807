package solve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A result is what a finished session gives as JSON.
type result struct {
	Status       string         `json:"solve_status"`
	Achieved     bool           `json:"achieved"`
	Verification string         `json:"verification"`
	RedLines     []*redLine     `json:"red_lines"`
	Steps        []stepResult   `json:"steps"`
	Dispositions map[string]int `json:"dispositions"`
	Total        int            `json:"total"`
	Attempts     int            `json:"attempts"`
	Constraints  []constraint   `json:"learned_constraints"`
	Approvals    []string       `json:"approvals"`
	Diff         string         `json:"diff"`
}

type stepResult struct {
	Plan         int    `json:"plan"`
	Step         int    `json:"step"`
	Description  string `json:"description"`
	Disposition  string `json:"disposition"`
	Reason       string `json:"reason"`
	Attempts     int    `json:"attempts"`
	Verification string `json:"verification"`
	// Said is what the model said of the step's change, if one stands.
	Said string `json:"unverified_summary,omitempty"`
}

// Lessons returns what a finished session learned that holds beyond its own plans.
func Lessons(o gates.Outcome) (lessons []string) {
	var r result
	_ = json.Unmarshal(o.Result, &r) // a session that has no result has no lesson
	for _, c := range r.Constraints {
		if c.Scope == globalScope && c.Type != insufficientSteps {
			lessons = append(lessons, c.Text)
		}
	}
	return lessons
}

// summary accounts for every step, and ends the session.
func (s *session) summary() (gates.Outcome, error) {
	s.endOpenSteps()
	s.enter(summing)
	if !s.tree.live() { // a kill has left nothing else to do, so nothing has written the audit file
		s.mirror()
	}
	if s.achieved() && !s.input.DryRun {
		RemoveAudit(s.run.Dir())
	}
	r := s.result()
	data, err := json.Marshal(r)
	if err != nil {
		return gates.Outcome{}, err
	}
	o := s.outcome()
	o.Summary = s.summaryPage(o, r)
	o.Result = data
	o.Views = s.closingViews()
	o.Files = s.whole.Files
	return o, nil
}

// endOpenSteps gives a disposition to each step that has none.
func (s *session) endOpenSteps() {
	for _, p := range s.plans {
		for _, st := range p.steps {
			switch {
			case st.over():
			case s.input.DryRun:
				st.end(notRun, "this was a dry run")
			case p.failure != "" && s.achieved():
				st.end(notApplicable, "a later plan did without it")
			default:
				st.end(notRun, cmp.Or(p.failure, "the session stopped first"))
			}
		}
	}
}

const notAchievedCode = "objective_not_achieved"

// outcome returns the status and the message.
func (s *session) outcome() gates.Outcome {
	switch {
	case s.unfit != nil:
		return gates.Outcome{Status: gates.Failed, Code: s.unfit.Code, Message: s.unfit.Message}
	case s.ending == woundUp && len(s.whole.Files) == 0:
		return gates.Outcome{Status: gates.Stopped, Message: s.windUp.Message}
	case s.ending == woundUp:
		return gates.Outcome{Status: gates.Stopped, Message: s.windUp.Message + " Steps that passed are in the work tree."}
	case s.ending == overtaken:
		return gates.Outcome{
			Status:  gates.Failed,
			Code:    notAchievedCode,
			Message: "The success criterion passed on the private copy, and fails together with your later edits. Nothing is undone.",
		}
	case s.foundBuilt != "" && len(s.whole.Files) > 0:
		return gates.Outcome{
			Status:  gates.Stopped,
			Message: "No check shows the slice built. Steps that passed stay in the work tree, and the planner found nothing left to do: " + oneLine(s.foundBuilt),
		}
	case s.foundBuilt != "":
		return gates.Outcome{
			Status:  gates.Stopped,
			Message: "Nothing was built. The success criterion passes already, and the planner found nothing left to do: " + oneLine(s.foundBuilt),
		}
	case s.input.Auto && s.diagnosis != "":
		return gates.Outcome{
			Status:  gates.Failed,
			Code:    notAchievedCode,
			Message: "The environment blocks the work, and --auto asks nothing: " + oneLine(s.diagnosis),
		}
	case s.achieved() && len(s.plans) == 0:
		return gates.Outcome{Status: gates.Done, Message: "The success criterion passes already, so nothing was changed."}
	case s.achieved() && s.rev.provesSlices && s.criterion.Assumption != "":
		const message = "The criterion passes, but it only stands in for the objective. The changes are in the work tree, uncommitted."
		return gates.Outcome{Status: gates.Done, Message: message, Caution: true}
	case s.achieved():
		return gates.Outcome{Status: gates.Done, Message: "The objective is reached. The changes are in the work tree, uncommitted."}
	case s.ending == aborted:
		return gates.Outcome{Status: gates.Stopped, Message: "Aborted. The work tree is as you had it."}
	case s.input.DryRun:
		return gates.Outcome{Status: gates.Done, Message: "This was a dry run, so nothing was changed."}
	case s.input.Auto:
		return gates.Outcome{
			Status:  gates.Failed,
			Code:    notAchievedCode,
			Message: "Every plan failed, and --auto asks nothing. Steps that passed stay in the work tree.",
		}
	default:
		return gates.Outcome{Status: gates.Stopped, Message: "Stopped short of the objective. Steps that passed stay in the work tree."}
	}
}

// listed returns items, or an empty list in place of nil, which JSON would give as null.
func listed[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func (s *session) result() result {
	var steps []stepResult
	dispositions := map[string]int{fixed: 0, failed: 0, notRun: 0, needsInput: 0, awaitsYou: 0, notApplicable: 0}
	for _, p := range s.plans {
		for _, st := range p.steps {
			dispositions[st.disposition]++
			steps = append(steps, stepResult{
				Plan:         p.n,
				Step:         st.n,
				Description:  st.Description,
				Disposition:  st.disposition,
				Reason:       st.reason,
				Attempts:     len(s.attemptsAt(st)),
				Verification: st.Verification,
				Said:         s.saidOf(st),
			})
		}
	}
	status := "FAIL"
	switch {
	case s.achieved():
		status = "OK"
	case dispositions[fixed] > 0 || s.input.DryRun:
		status = "WARN"
	}
	return result{
		Status:       status,
		Achieved:     s.achieved(),
		Verification: s.criterion.Command,
		RedLines:     listed(s.redLines),
		Steps:        listed(steps),
		Dispositions: dispositions,
		Total:        len(steps),
		Attempts:     len(s.attempts),
		Constraints:  listed(s.constraints),
		Approvals:    listed(s.approvals),
		Diff:         s.whole.Diff,
	}
}

func (s *session) saidOf(st *step) string {
	for _, a := range s.standing() {
		if a.step == st {
			return a.said
		}
	}
	return ""
}

// whatWasSaid has the models' own words on the changes that stand.
func whatWasSaid(steps []stepResult) []string {
	var said []string
	for _, st := range steps {
		if st.Said != "" {
			said = append(said, fmt.Sprintf("Step %d.%d: %s", st.Plan, st.Step, st.Said))
		}
	}
	return said
}

func (s *session) summaryPage(o gates.Outcome, r result) string {
	var p markdown.Page
	if s.unfit != nil {
		p.Paragraph(o.Message)
		return p.String()
	}
	p.Heading(2, o.Message)
	p.Items(slices.Concat(s.rev.words.facts(s, r), s.approvals, s.notes))
	p.Paragraph(s.caller.BlindedNote())
	if r.Total > 0 {
		p.Table(s.stepRows(r.Steps)...)
	}
	p.List(3, "In the model's own words, unverified", whatWasSaid(r.Steps))
	if s.input.DryRun {
		s.listAlternatives(&p)
	}
	var learned []string
	for _, c := range s.constraints {
		learned = append(learned, c.Text)
	}
	p.List(3, "Learned", learned)
	switch {
	case s.ending == overtaken:
		p.Fence("", lastLines(s.failure, shownLines))
	case o.Status == gates.Failed:
		p.Raw(s.report)
	}
	s.nextSlice(&p)
	return p.String()
}

func (s *session) facts(r result) []string {
	var facts []string
	if s.criterion.Command != "" {
		facts = append(facts, "The success criterion "+markdown.Code(s.criterion.Command)+" "+s.criterionStanding())
	}
	if s.criterion.Assumption != "" {
		facts = append(facts, "Low confidence, because the success criterion only stands in for the objective: "+s.criterion.Assumption)
	}
	if r.Total > 0 {
		facts = append(facts, gates.Count(r.Total, "step")+": "+countOutcomes(r.Dispositions))
	}
	return slices.Concat(facts, s.workFacts(r), s.sliceFacts())
}

// criterionStanding says no more than its runs have shown.
func (s *session) criterionStanding() string {
	c := s.criterion
	switch {
	case s.achieved() && c.passedUnbuilt:
		return "passes, but it did so before the work too. What shows the slice built is the steps' own checks"
	case s.achieved():
		return "passes"
	case c.passedUnbuilt && c.passed:
		return "passed before anything was built, which shows nothing"
	case !c.ran:
		return "did not get to run"
	}
	return "failed when it was last run"
}

// countOutcomes leaves out those that no step has.
func countOutcomes(dispositions map[string]int) string {
	var counts []string
	for _, d := range []struct{ disposition, words string }{
		{disposition: fixed, words: "fixed"},
		{disposition: failed, words: "failed"},
		{disposition: notRun, words: "skipped"},
		{disposition: awaitsYou, words: "left for your approval"},
		{disposition: notApplicable, words: "not needed"},
	} {
		if n := dispositions[d.disposition]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, d.words))
		}
	}
	return strings.Join(counts, ", ")
}

func (s *session) redLinesFact() string {
	judged := 0
	for _, l := range s.redLines {
		if l.judged() && (s.standingOf(l) != lineUnchecked || !s.rev.words.tellsNoVerdict) {
			judged++
		}
	}
	held, unchecked := s.tally()
	byModel := fmt.Sprintf(", %d of them judged by a model", judged)
	switch {
	case !s.rev.words.tellsNoVerdict:
		return "Red lines: " + held + unchecked + byModel
	case judged > 0:
		return "Red lines: " + held + byModel + unchecked
	}
	return "Red lines: " + held + unchecked
}

// workFacts are about the red lines and the attempts.
func (s *session) workFacts(r result) []string {
	var facts []string
	if s.emptied != "" && len(s.plans) == 0 {
		facts = append(facts, s.emptied)
	}
	if len(s.plans) > 0 {
		facts = append(facts, s.redLinesFact(), s.attemptsFact(r))
	}
	if slices.ContainsFunc(s.attempts, func(a *attempt) bool { return a.kept != "" }) {
		facts = append(facts, "Undone files are kept under .gatehouse/sessions/"+s.run.Session()+"/undone")
	}
	return facts
}

// attemptsFact keeps apart the attempts that the budget does not count.
func (s *session) attemptsFact(r result) string {
	b := s.input.Budget
	allowed := fmt.Sprintf("of the %d that --budget %s allows these steps", r.Total*b.R*b.A, b)
	researched := len(slices.DeleteFunc(slices.Clone(s.attempts), (*attempt).isAtObviousFix))
	switch {
	case researched == r.Attempts:
		return fmt.Sprintf("Attempts: %d, %s", r.Attempts, allowed)
	case s.skippedResearch():
		return fmt.Sprintf("Attempts: %d, at the obvious fix, with no research", r.Attempts)
	}
	return fmt.Sprintf("Attempts: %d, which is %d at the obvious fix and %d %s", r.Attempts, r.Attempts-researched, researched, allowed)
}

func (s *session) stepRows(steps []stepResult) [][]string {
	rows := [][]string{s.rev.words.stepsHeading}
	for _, st := range steps {
		disposition := st.Disposition
		if st.Reason != "" {
			disposition += ": " + st.Reason
		}
		rows = append(rows, []string{fmt.Sprintf("%d.%d %s", st.Plan, st.Step, st.Description), disposition, fmt.Sprint(st.Attempts)})
	}
	return rows
}

// listAlternatives gives what a dry run would have tried.
func (s *session) listAlternatives(page *markdown.Page) {
	for _, p := range s.plans {
		for _, st := range p.steps {
			var alternatives []string
			for _, alt := range slices.Concat(st.allRounds()...) {
				alternatives = append(alternatives, fmt.Sprintf("%s (%s)", alt.Description, alt.backing()))
			}
			page.List(3, fmt.Sprintf("Alternatives for step %d, which passes on %s", st.n, markdown.Code(st.Verification)), alternatives)
		}
	}
}
