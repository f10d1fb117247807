package solve

import (
	"cmp"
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
	g = s.dressed(g)
	s.hasAsked = true
	return engine.Ask(s.run, key, g)
}

func (s *session) askWithEdit(key string, g gates.Gate, check engine.EditCheck) (gates.Answer, error) {
	g = s.dressed(g)
	s.hasAsked = true
	return engine.AskWithEdit(s.run, key, func() gates.Gate { return g }, check)
}

// dressed also gives the first gate the warnings about the slice, while there is still time to stop.
func (s *session) dressed(g gates.Gate) gates.Gate {
	if !s.hasAsked {
		for _, warning := range s.input.SliceWarnings {
			g.Facts = append(g.Facts, gates.Fact{Label: "Warning", Value: warning, Warning: true})
		}
	}
	g.Views = append(g.Views, s.views()...)
	return g
}

// The choices at needs-approval.
const (
	apply    = "apply"
	applyAll = "apply-all"
	skip     = "skip"
	skipAll  = "skip-all"
)

// A request is for a risky action.
type request struct {
	// what names it in a few words, and view shows it.
	what string
	view gates.View
	// told, if it is set, names it better for a model that works on another plan.
	told string
	risk risk
	// subject is the same only for the very same action, since an old approval never covers new work.
	subject string
}

// approve comes before the action.
func (s *session) approve(key string, q request) (allowed bool, v verdict, err error) {
	if allowed, asked := s.answered[q.subject]; asked && s.rev.remembersAnswers {
		return allowed, goOn, nil
	}
	what := q.what
	allowedInAdvance := s.input.ForceApprove || s.blanket == applyAll
	if allowedInAdvance && !q.risk.critical {
		s.approvals = append(s.approvals, "Applied unasked, as you allowed: "+what)
		return true, goOn, nil
	}
	if s.input.Auto || s.blanket == skipAll {
		s.skipped(what)
		s.tellRefused(cmp.Or(q.told, what))
		return false, goOn, nil
	}
	interrupted := s.phase
	s.enter(needsApproval)
	answer, err := s.ask(key, approvalGate(what, q.risk, q.view))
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
		s.answered[q.subject] = true
		s.approvals = append(s.approvals, "You allowed "+what+answer.Mark())
		return true, goOn, nil
	case skip, skipAll:
		s.answered[q.subject] = false
		s.tellRefused(cmp.Or(q.told, what))
		s.approvals = append(s.approvals, "You refused "+what+answer.Mark())
		return false, goOn, nil
	case abort:
		return false, aborted, nil
	default:
		return false, goOn, engine.UnknownChoice(answer)
	}
}

// tellRefused has every later call told.
func (s *session) tellRefused(what string) {
	if !slices.Contains(s.refusals, what) {
		s.refusals = append(s.refusals, what)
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
