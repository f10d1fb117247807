package solve

import (
	"slices"

	"gatehouse/engine"
	"gatehouse/gates"
)

// The choices that end a session, which several gates offer.
const (
	abort = "abort"
	stop  = "stop"
)

var (
	abortChoice = gates.Choice{
		ID:    abort,
		Label: "Abort, and undo everything",
		Next:  "The tree goes back to how you had it. What is undone is kept in the session's folder.",
	}
	stopChoice = gates.Choice{
		ID:    stop,
		Label: "Stop, and keep the steps that passed",
		Next:  "Their changes stay in the work tree, uncommitted.",
	}
)

// ask adds the state of the work to a gate.
func (s *session) ask(key string, g gates.Gate) (gates.Answer, error) {
	g.Views = append(g.Views, s.views()...)
	return engine.Ask(s.run, key, g)
}

// The choices at needs-approval.
const (
	apply    = "apply"
	applyAll = "apply-all"
	skip     = "skip"
	skipAll  = "skip-all"
)

// approve comes before a risky action. what names it in a few words, and view shows it.
func (s *session) approve(key, what string, r risk, view gates.View) (allowed bool, v verdict, err error) {
	allowedInAdvance := s.input.ForceApprove || s.blanket == applyAll
	if allowedInAdvance && !r.critical {
		s.approvals = append(s.approvals, "Applied unasked, as you allowed: "+what)
		return true, goOn, nil
	}
	if s.input.Auto || s.blanket == skipAll {
		s.skipped(what)
		return false, goOn, nil
	}
	interrupted := s.phase
	s.enter(needsApproval)
	answer, err := s.ask(key, approvalGate(what, r, view))
	s.enter(interrupted)
	if err != nil {
		return false, goOn, err
	}
	choice := answer.Choice()
	if choice == applyAll || choice == skipAll {
		s.blanket = choice
	}
	switch choice {
	case apply, applyAll:
		s.approvals = append(s.approvals, "You allowed "+what+answer.Mark())
		return true, goOn, nil
	case skip, skipAll:
		s.approvals = append(s.approvals, "You refused "+what+answer.Mark())
		return false, goOn, nil
	case abort:
		return false, aborted, nil
	default:
		return false, goOn, engine.UnknownChoice(answer)
	}
}

func (s *session) skipped(what string) {
	if line := "Needs approval, and was skipped: " + what; !slices.Contains(s.approvals, line) {
		s.approvals = append(s.approvals, line)
	}
}

func approvalGate(what string, r risk, view gates.View) gates.Gate {
	fact := gates.Fact{Label: "Risk", Value: r.why, Warning: true}
	choices := []gates.Choice{
		{ID: apply, Label: "Allow it", Next: "The attempt goes on."},
		{
			ID:    applyAll,
			Label: "Allow it, and all later ones that are not critical",
			Next:  "Secret files and steps that cannot be undone are still asked.",
		},
		{ID: skip, Label: "Refuse it", Next: "The work goes on without it."},
		{ID: skipAll, Label: "Refuse it, and all later ones", Next: "The summary lists them."},
		abortChoice,
	}
	if r.critical {
		fact.Label = "Critical risk"
		choices = slices.DeleteFunc(choices, func(c gates.Choice) bool { return c.ID == applyAll })
	}
	return gates.Gate{
		Kind:     "needs-approval",
		Approval: true,
		Title:    "Allow " + what + "?",
		Why:      r.why + " It has not been done yet.",
		Facts:    []gates.Fact{fact},
		Choices:  choices,
		Views:    []gates.View{view},
	}
}
