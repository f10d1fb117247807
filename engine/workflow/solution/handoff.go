package solution

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/shell"
	"gatehouse/record"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// chosenEnding is the ending of a session whose design was chosen.
func (s *session) chosenEnding(st stamp) (gates.Outcome, error) {
	data, err := json.Marshal(s.result(st))
	if err != nil {
		return gates.Outcome{}, err
	}
	message := fmt.Sprintf("Alternative %d is approved and recorded in %s.", st.n, s.input.DesignPath())
	if !s.input.writesFiles() {
		message = fmt.Sprintf("Alternative %d is approved. No file was changed.", st.n)
	}
	facts := designfile.List(s.closingFacts(st))
	return gates.Outcome{
		Status:      gates.Done,
		Message:     message,
		Summary:     fmt.Sprintf("## %s\n\n%s\n\n%s\n", markdown.Inline(message), facts, markdown.Inline(s.plan.whatNext())),
		Result:      data,
		PrintResult: s.input.Surface != Record,
		Offers:      s.offers(),
		Views:       append([]gates.View{s.draft.designView()}, record.SliceViews(s.chosenAlternative(st.date))...),
	}, nil
}

func (s *session) closingFacts(st stamp) []designfile.Entry {
	overview := []string{
		st.date,
		"hash " + s.thought.Hash,
		gates.Count(len(usable(s.draft.contest.candidates)), "candidate"),
		gates.Count(s.designRounds.count, "design round"),
		gates.Count(s.sliceRounds.count, "slice round"),
	}
	facts := []designfile.Entry{{Text: strings.Join(overview, " · ")}}
	for _, c := range s.checks().all() {
		facts = append(facts, s.closingCheck(c))
	}
	return append(facts, designfile.Entries(s.closingNotes(st))...)
}

func (s *session) closingCheck(c checkResult) designfile.Entry {
	if c.skipped != "" {
		return designfile.Entry{Text: c.label + ": not checked, because " + c.skipped}
	}
	spent := s.run.SpentOn(verify.Purpose(c.Name))
	e := designfile.Entry{Text: fmt.Sprintf("%s: %s, %s (%s)", c.label, c.Verdict(), c.Found(), spent)}
	for _, line := range c.Unresolved() {
		e.Details = append(e.Details, "Open: "+line)
	}
	if c.ledger != nil {
		e.Text = fmt.Sprintf("%s: %s, %s (%s)", c.label, c.Verdict(), c.ledger.Tally(c.Report), spent)
		return e
	}
	for _, f := range c.Dismissed {
		e.Details = append(e.Details, "Closed: "+agent.Shorten(f.Issue, 200))
	}
	for _, f := range c.Advisory {
		e.Details = append(e.Details, "Advisory: "+agent.Shorten(f.Issue, 200))
	}
	return e
}

func (s *session) closingNotes(st stamp) []string {
	sliced := "Slices: none, because the design can be built in one piece"
	if s.plan.Needed {
		sliced = fmt.Sprintf("Slices: %d, the closing verification included", len(s.plan.Slices))
	}
	notes := []string{sliced}
	if n := len(s.replies) + len(s.entries); n > 0 && s.input.writesFiles() {
		notes = append(notes, gates.Count(n, "answer")+" added to the Q&A of "+s.input.Thought)
	}
	notes = append(notes, s.ledger.Limits(designPart, slicesPart)...)
	if note := s.caller.BlindedNote(); note != "" {
		notes = append(notes, note)
	}
	if s.checksAreOutdated() {
		notes = append(notes, outdatedChecks)
	}
	for _, r := range s.rulings.with(overridden) {
		notes = append(notes, "Override: "+r.line())
	}
	if st.superseded {
		notes = append(notes, "The earlier Alternative is marked as superseded")
	}
	if st.keptASummary {
		notes = append(notes, "The summary at the top had been edited by hand; that text is kept under Replaced Summary")
	}
	return append(notes, s.fileLog...)
}

func (p plan) whatNext() string {
	if !p.Needed {
		return "Next, build the design as one change."
	}
	// A plan has no cycle, so some slice waits for no other.
	first := p.Slices[slices.IndexFunc(p.Slices, func(s slice) bool { return len(s.DependsOn) == 0 })]
	return fmt.Sprintf("Next, plan and build %s: %s.", first.ID, strings.TrimRight(first.Name, "."))
}

// offers returns the workflows that can go on from the design file.
func (s *session) offers() []gates.Offer {
	if !s.input.writesFiles() {
		return nil
	}
	offers := record.Offers(s.input.DesignPath(), s.plan.recorded())
	if s.input.NoRepo { // solve would read it
		return slices.DeleteFunc(offers, func(o gates.Offer) bool { return o.Workflow == "solve" })
	}
	return offers
}

// clarifyEnding is the ending of a session that needs the locked fields changed.
func (s *session) clarifyEnding(why string, r ruling) gates.Outcome {
	file := shell.Quote(s.input.Thought)
	clarify := "gatehouse clarify --from " + file
	again := "gatehouse solution " + file
	return gates.Outcome{
		Status: gates.Stopped,
		Message: fmt.Sprintf("%s No Alternative was recorded. Revise the fields by hand or with `%s`, then run `%s` again.",
			why, clarify, again),
		Summary: "## No Alternative was recorded\n\n" + why + "\n\n" + r.conflictText() +
			"Revise the fields by hand or with the first command, then design again:\n\n" +
			"```\n" + clarify + "\n" + again + "\n```\n",
	}
}

// reviseEnding is the ending that the operator chooses at a conflict. It hands over to clarify.
func (s *session) reviseEnding(r ruling) gates.Outcome {
	ending := s.clarifyEnding("You chose to revise the locked fields.", r)
	if s.input.writesFiles() {
		ending.Handoff = &gates.Handoff{
			Workflow: "clarify",
			File:     s.input.Thought,
			Then:     "solution",
			Text: fmt.Sprintf("A design needed this to be true: %q. The %s rules it out: %q. Revise the file so that both can hold. %s",
				r.Text, r.locked.Section(), r.locked.InContext(), r.answer.Feedback()),
		}
	}
	return ending
}

// limitEnding is the ending at one conflict more than a session may put to the operator.
func (s *session) limitEnding(r ruling) gates.Outcome {
	limit := s.rev.maxConflicts
	why := fmt.Sprintf("This is the %s assumption to contradict a locked field, and a session allows %d.", ordinal(limit+1), limit)
	ending := s.clarifyEnding(why, r)
	ending.Status = gates.Failed
	ending.Code = "reclarification_limit"
	return ending
}

// ordinal is for numbers up to twenty.
func ordinal(n int) string {
	switch n {
	case 1:
		return "first"
	case 2:
		return "second"
	case 3:
		return "third"
	}
	return fmt.Sprintf("%dth", n)
}
