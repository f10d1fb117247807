package solution

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/nextcommand"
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
		Summary:     fmt.Sprintf("## %s\n\n%s\n\n%s\n", markdown.Inline(message), facts, markdown.Inline(s.whatNext())),
		Result:      data,
		PrintResult: s.input.Surface != Record,
		Offers:      s.offers(),
		Views:       append([]gates.View{s.draft.designView()}, record.SliceViews(s.chosenAlternative(st.date))...),
	}, nil
}

// closingFacts says what was made, how the checks came out, and whatever the operator should not miss.
func (s *session) closingFacts(st stamp) []designfile.Entry {
	if !s.rev.hasLedger {
		return s.closingFacts1(st)
	}
	size := "to be built in one piece"
	if s.plan.Needed {
		size = gates.Count(len(s.plan.Slices), "slice")
	}
	made := []string{gates.Count(len(s.draft.Design.decisions()), "decision"), gates.Count(len(s.knownLimits()), "known limit"), size}
	facts := append([]designfile.Entry{{Text: strings.Join(made, " · ")}, s.overview(st)}, s.closingChecks()...)
	facts = append(facts, designfile.Entries(slices.Concat(s.acceptedInReview(), s.undeliveredLimits()))...)
	for _, r := range s.rulings.with(overridden) {
		facts = append(facts, designfile.Entry{Text: fmt.Sprintf("You overrode the %s: “%s”", r.locked.Source, r.locked.Words())})
	}
	return append(facts, designfile.Entries(slices.Concat(s.closingCaveats(), s.importNote(), s.answersNote(), s.designFileNotes(st)))...)
}

// closingChecks says what each check found, and what it cost.
func (s *session) closingChecks() []designfile.Entry {
	var entries []designfile.Entry
	for _, c := range s.checks().all() {
		if c.skipped != "" {
			entries = append(entries, designfile.Entry{Text: c.label + ": not checked, because " + c.skipped})
			continue
		}
		found := s.ledger.Standing(c.Report)
		if !c.Passed() {
			found = "not passed, " + found
		}
		spent := s.run.SpentOn(verify.Purpose(c.Name))
		entries = append(entries, designfile.Entry{Text: fmt.Sprintf("%s check: %s (%s)", c.Name, found, spent), Details: c.Unresolved()})
	}
	return entries
}

// acceptedInReview names the findings that became known limits under a check that passed.
func (s *session) acceptedInReview() []string {
	var lines []string
	for _, c := range s.checks().all() {
		for _, f := range c.Advisory {
			lines = append(lines, "Accepted as a known limit: "+agent.Shorten(f.Issue, 200))
		}
	}
	return lines
}

// overview says how much work went into the design, and for which version of the requirements.
func (s *session) overview(st stamp) designfile.Entry {
	parts := []string{
		st.date,
		"hash " + s.thought.Hash,
		gates.Count(len(usable(s.draft.contest.candidates)), "candidate"),
		gates.Count(s.designRounds.count, "design round"),
		gates.Count(s.sliceRounds.count, "slice round"),
	}
	return designfile.Entry{Text: strings.Join(parts, " · ")}
}

// closingCaveats are the reasons to trust the checks less.
func (s *session) closingCaveats() []string {
	var notes []string
	if note := s.caller.BlindedNote(); note != "" {
		notes = append(notes, note)
	}
	if s.checksAreOutdated() {
		notes = append(notes, outdatedChecks)
	}
	return notes
}

func (s *session) answersNote() []string {
	n := len(s.replies) + len(s.entries)
	if n == 0 || !s.input.writesFiles() {
		return nil
	}
	return []string{gates.Count(n, "answer") + " added to the Q&A of " + s.input.Thought}
}

func (s *session) designFileNotes(st stamp) []string {
	var notes []string
	if st.superseded {
		notes = append(notes, "The earlier Alternative is marked as superseded")
	}
	if st.keptASummary {
		notes = append(notes, "The summary at the top had been edited by hand; that text is kept under Replaced Summary")
	}
	return append(notes, s.fileLog...)
}

// whatNext names the one way to go on that the closing screen has no offer for.
func (s *session) whatNext() string {
	if !s.rev.hasLedger || !s.input.writesFiles() {
		return s.plan.whatNext()
	}
	return s.plan.whatNext() + " `gatehouse export brief` prints it for a coding agent of your own."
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
	if !s.plan.Needed && s.rev.hasLedger {
		offers = []gates.Offer{
			{Label: "Work it out in detail", Handoff: gates.Handoff{Workflow: "detail", File: s.input.DesignPath()}},
			{Label: "Have it built", Handoff: gates.Handoff{Workflow: "solve", File: s.input.DesignPath()}},
		}
	}
	if s.input.NoRepo { // solve would read it
		return slices.DeleteFunc(offers, func(o gates.Offer) bool { return o.Workflow == "solve" })
	}
	return offers
}

// fixedWords name what only the operator may change.
type fixedWords struct{ one, those string }

func (s *session) endingWords() fixedWords {
	if !s.rev.hasLedger {
		return fixedWords{one: "locked field", those: "fields"} // as released
	}
	return fixedWords{one: "fixed requirement", those: "requirements"}
}

// clarifyEnding is the ending of a session that needs the locked fields changed.
func (s *session) clarifyEnding(why string, r ruling) gates.Outcome {
	if s.thoughtIsUnwritten() {
		return s.reviseDocumentEnding(why, r)
	}
	file := shell.Path(s.input.Thought)
	clarify := nextcommand.Line(s.input.Grounding, "clarify", "--from", file)
	again := nextcommand.Line(s.input.Grounding, "solution", file)
	what := s.endingWords().those
	return gates.Outcome{
		Status: gates.Stopped,
		Message: fmt.Sprintf("%s No Alternative was recorded. Revise the %s by hand or with `%s`, then run `%s` again.",
			why, what, clarify, again),
		Summary: "## No Alternative was recorded\n\n" + why + "\n\n" + r.conflictText() +
			"Revise the " + what + " by hand or with the first command, then design again:\n\n" +
			"```\n" + clarify + "\n" + again + "\n```\n",
	}
}

// reviseEnding is the ending that the operator chooses at a conflict. It hands over to clarify.
func (s *session) reviseEnding(r ruling) gates.Outcome {
	ending := s.clarifyEnding("You chose to revise the "+s.endingWords().one+"s.", r)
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
	why := fmt.Sprintf("This is the %s assumption to contradict a %s, and a session allows %d.", ordinal(limit+1), s.endingWords().one, limit)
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
