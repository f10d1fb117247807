package solution

import (
	"fmt"
	"path"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/store/format/markdown"
)

// The ids of the choices. Scripts and journals hold them, so none may change.
const (
	// At both approvals.
	approve        = "approve"
	requestChanges = "request-changes"
	reRoll         = "re-roll"
	amend          = "amend"
	edit           = "edit"
	runnerUp       = "runner-up"
	otherCandidate = "other-candidate"

	// At a conflict with a locked field.
	revise   = "revise"
	reject   = "reject"
	override = "override"

	// At the assumptions.
	acceptAll  = "accept-all"
	reviewEach = "review"
	keep       = "keep"

	// After a replaced assumption, or an edit to the draft.
	sendBack = "send-back"
	setAside = "set-aside"
	restore  = "restore"
)

// cheapChoices are those at an approval that set off no contest. The gate's own follow the amendment.
func (s *session) cheapChoices(work string, open review.Findings, own ...gates.Choice) []gates.Choice {
	if !s.rev.hasLedger {
		return nil
	}
	choices := []gates.Choice{{
		ID: amend, Label: "Amend a detail", NeedsText: true, Feedback: true,
		Prompt: "What should change in the " + work + "?",
		Next:   "One author changes what you ask and nothing else, and one checker looks at the change.",
	}}
	choices = append(choices, own...)
	if len(open) == 0 {
		return choices
	}
	fix := gates.Choice{
		ID: review.Fix, Label: "Have " + gates.Count(len(open), "open finding") + " mended",
		Next: "One author mends them, one checker looks at the change, and you approve what changes.",
	}
	return append(choices, fix, review.DismissChoice(open))
}

// withOpenFindings adds to the reason for an approval what it means for them.
func withOpenFindings(why string, open review.Findings) string {
	grave := strings.Join(open.Grave().IDs(), ", ")
	switch {
	case len(open) == 0:
		return why
	case grave == "":
		return why + " If you approve, the open findings are recorded as known limits."
	}
	return why + " If you approve, the final check takes up " + grave + ", and any other open finding is recorded as a known limit."
}

// changeWarnings say if a request changed nothing or overrode a requirement, or the checks are not of today's requirements.
func (s *session) changeWarnings(unchanged string, open review.Findings) []gates.Fact {
	var facts []gates.Fact
	if unchanged != "" {
		facts = append(facts, warning("Nothing changed", agent.Shorten(unchanged, 160)))
	}
	if s.checksAreOutdated() {
		facts = append(facts, warning("Checked", "against the earlier text, not your edit"))
	}
	for _, r := range s.rulings.of(requestedChange).with(overridden) {
		facts = append(facts, warning("Overridden", r.locked.ID+" of the "+r.locked.Section()))
	}
	if len(open) > 0 {
		facts = append(facts, warning("Open findings", strings.Join(open.IDs(), ", ")))
	}
	return facts
}

// checksAreOutdated is false in revision 1, whose gates and records are as they were released.
func (s *session) checksAreOutdated() bool { return s.outdated && s.rev.hasLedger }

func changesChoice(question, next string) gates.Choice {
	return gates.Choice{ID: requestChanges, Label: "Request changes", NeedsText: true, Feedback: true, Prompt: question, Next: next}
}

func warning(label, value string) gates.Fact {
	return gates.Fact{Label: label, Value: value, Warning: true}
}

func (s *session) reviseChoice() gates.Choice {
	choice := gates.Choice{
		ID: revise, Label: "Stop, and revise the requirement",
		Next: "The session ends, and its draft is taken out of the design file.",
	}
	if s.input.writesFiles() {
		choice.Label = "Revise the requirement, and start over"
		choice.Next = "This draft is dropped, with your edits. clarify revises the file with you, and a new solution session follows."
	}
	return choice
}

func (s *session) conflictGate(r ruling) gates.Gate {
	nth := s.rulings.count(lockedConflict) + 1
	return gates.Gate{
		Kind:  "locked-conflict",
		Title: "This contradicts your " + r.locked.Section(),
		Why:   "Both cannot hold, and only you can say which gives way.",
		Facts: []gates.Fact{{Label: "Conflict", Value: fmt.Sprintf("%d of at most %d", nth, s.rev.maxConflicts)}},
		Choices: []gates.Choice{
			s.reviseChoice(),
			{
				ID: reject, Label: "Reject the assumption",
				Next: "Your requirement stands. The final check looks for anything that still relies on the assumption.",
			},
			{
				ID: override, Label: "Override the requirement",
				Next: "The assumption stands for this design, and the record says so. The thought file is not edited.",
			},
		},
		Views: []gates.View{gates.Markdown("conflict", "Conflict", r.conflictText()), s.draft.designView()},
	}
}

func (s *session) assumptionsGate(open []assumption) gates.Gate {
	destination := "the result; no file is changed."
	if s.input.writesFiles() {
		destination = "the Q&A of " + path.Base(s.input.Thought) + " as a requirement."
	}
	return gates.Gate{
		Kind:  "assumptions",
		Title: fmt.Sprintf("Are these assumptions right? · %d in all", len(open)),
		Why:   "The design and its slices rest on these guesses. What you keep or replace goes into " + destination,
		Choices: []gates.Choice{
			{ID: acceptAll, Label: "Accept them all", Next: "Each is kept as it is written here."},
			{ID: reviewEach, Label: "Review some of them", Next: "You pick which, then keep or replace each."},
		},
		Views: []gates.View{assumptionsView(open...), s.draft.designView()},
	}
}

func pickGate(open []assumption) gates.Gate {
	next := "You keep or replace it next."
	why := "Those that you do not pick are kept as they are written."
	if len(open[0].Options) > 0 {
		next = "You choose its answer next."
		why = "Those that you do not pick get their recommended answer."
	}
	var choices []gates.Choice
	for _, a := range open {
		label := a.ID + " " + agent.Shorten(a.Question, 70)
		choices = append(choices, gates.Choice{ID: a.ID, Label: label, Next: next})
	}
	return gates.Gate{
		Kind:     "assumption-pick",
		Multiple: true,
		Back:     true,
		Title:    "Which do you want to review?",
		Why:      why,
		Choices:  choices,
		Views:    []gates.View{assumptionsView(open...)},
	}
}

func assumptionGate(a assumption, n, of int) gates.Gate {
	if len(a.Options) > 0 {
		return questionGate(a, n, of)
	}
	return gates.Gate{
		Kind:  "assumption",
		Back:  true,
		Title: fmt.Sprintf("Keep this assumption? · %d of %d", n, of),
		Why:   "You picked it for review.",
		Choices: []gates.Choice{
			{ID: keep, Label: "Keep it", Next: "It is kept as it is written here."},
			{
				ID: gates.Other, Label: "Replace it with my own answer", Next: "Your words are kept in its place.",
				NeedsText: true, Prompt: agent.Shorten(a.Question, 200),
			},
		},
		Views: []gates.View{assumptionsView(a)},
	}
}

func (s *session) replacementGate(changed rulings) gates.Gate {
	return gates.Gate{
		Kind:  "replacement",
		Title: "Does the design need to change?",
		Why:   "You approved it before you replaced what it assumed.",
		Choices: []gates.Choice{
			{
				ID: gates.Continue, Label: "No, go on to the final check",
				Next: "The checkers are told your answers, and look for anything that contradicts them.",
			},
			{
				ID: sendBack, Label: "Yes, send it back",
				Next: "Your answers become requested changes. You approve the design and its slices again.",
			},
		},
		Views: []gates.View{replacementsView(changed), s.draft.designView()},
	}
}

// inputChangedGate offers no restart from a file that is invalid, because that would
// throw the work away and then fail.
func inputChangedGate(name, was, now string, invalid error) gates.Gate {
	restart := gates.Choice{
		ID: gates.Restart, Label: "Restart with the new text",
		Next: "Starts again from the file as it is now. The work and answers so far no longer count.",
	}
	carryOn := gates.Choice{
		ID: gates.Continue, Label: "Continue with the earlier text",
		Next: "The design ignores this edit, and the record says so. Your edit stays in the file.",
	}
	g := gates.Gate{
		Kind:  "input-changed",
		Title: "The requirements have changed",
		Why:   name + " was edited after this session read it. The work so far rests on the earlier text.",
	}
	if invalid == nil {
		g.Choices = []gates.Choice{restart, carryOn}
		g.Views = []gates.View{engine.Changes("What changed", was, now)}
		return g
	}
	var p markdown.Page
	p.List(2, "The file is no longer complete", strings.Split(invalid.Error(), "\n"))
	p.Paragraph("To restart from it, or to undo the edit, quit, mend the file and resume.")
	g.Choices = []gates.Choice{carryOn}
	g.Views = []gates.View{gates.Markdown("problems", "What is wrong", p.String())}
	return g
}

func draftEditedGate(name, was, now, copyName string) gates.Gate {
	g := gates.Gate{Kind: "draft-edited", Views: []gates.View{engine.Changes("Your edit", was, now)}}
	if now == "" {
		g.Title = "The draft is gone"
		g.Why = name + " no longer holds this session's draft. To leave it so, quit and do not resume."
		g.Choices = []gates.Choice{
			{ID: restore, Label: "Put the draft back", Next: "The rest of the file stays as it is, and the session goes on."},
		}
		return g
	}
	g.Title = "The draft was edited by hand"
	g.Why = "The draft in " + name + " is no longer the one that was checked."
	g.Choices = []gates.Choice{
		{ID: sendBack, Label: "Send my edit as requested changes", Next: "New candidates take up your edit, and you approve the result."},
		{ID: setAside, Label: "Set my edit aside as a copy", Next: "It is saved as " + copyName + ", and the checked draft is put back."},
	}
	return g
}
