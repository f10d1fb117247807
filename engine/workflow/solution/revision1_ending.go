package solution

import (
	"fmt"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	designfile "gatehouse/store/format/design"
)

// closingFacts1 is the closing summary of revision 1, as it was released.
func (s *session) closingFacts1(st stamp) []designfile.Entry {
	facts := []designfile.Entry{s.overview(st)}
	for _, c := range s.checks().all() {
		facts = append(facts, s.closingCheck1(c))
	}
	return append(facts, designfile.Entries(s.closingNotes1(st))...)
}

func (s *session) closingCheck1(c checkResult) designfile.Entry {
	if c.skipped != "" {
		return designfile.Entry{Text: c.label + ": not checked, because " + c.skipped}
	}
	spent := s.run.SpentOn(verify.Purpose(c.Name))
	e := designfile.Entry{Text: fmt.Sprintf("%s: %s, %s (%s)", c.label, c.Verdict(), c.Found(), spent)}
	for _, line := range c.Unresolved() {
		e.Details = append(e.Details, "Open: "+line)
	}
	for _, f := range c.Dismissed {
		e.Details = append(e.Details, "Closed: "+agent.Shorten(f.Issue, 200))
	}
	for _, f := range c.Advisory {
		e.Details = append(e.Details, "Advisory: "+agent.Shorten(f.Issue, 200))
	}
	return e
}

func (s *session) closingNotes1(st stamp) []string {
	sliced := "Slices: none, because the design can be built in one piece"
	if s.plan.Needed {
		sliced = fmt.Sprintf("Slices: %d, the closing verification included", len(s.plan.Slices))
	}
	notes := slices.Concat([]string{sliced}, s.answersNote(), s.closingCaveats())
	for _, r := range s.rulings.with(overridden) {
		notes = append(notes, "Override: "+r.line())
	}
	return append(notes, s.designFileNotes(st)...)
}
