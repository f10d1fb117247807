package review

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// The choices at an escalation. Approvals offer Fix and Dismiss too.
const (
	oneMoreRound = "one-more-round"
	proceed      = "proceed"
	Fix          = "fix"
	Dismiss      = "dismiss"
	decide       = "decide"
	edit         = "edit"
)

// escalate asks the operator for as long as something stops the work.
func (h *hearing) escalate() (move, error) {
	for n := 1; len(h.stoppers())+len(h.silent) > 0; n++ {
		key := fmt.Sprintf("%s/escalation/%d", h.roundKey(), n)
		answer, err := h.ask(key)
		if err != nil {
			return finish, err
		}
		h.asked = true
		h.report.Decisions = append(slices.Clip(h.report.Decisions), answer)
		if answer.Choice() == edit {
			return lookAtEdit, h.takeEdit(key, answer)
		}
		if answer.Choice() != Dismiss {
			return h.follow(answer)
		}
		if err := h.Ledger.Dismiss(h.caller.Run, key, answer, h.open()); err != nil {
			return finish, err
		}
	}
	return finish, nil
}

func (h *hearing) ask(key string) (gates.Answer, error) {
	if h.author.Hand == nil {
		return engine.Ask(h.caller.Run, key, h.escalation())
	}
	describe := func() gates.Gate {
		work := h.subject.Views()[0]
		g := h.escalation()
		g.Choices = append(g.Choices, gates.Choice{
			ID: edit, Label: "Edit it myself", NeedsText: true, Edits: work.ID, Text: work.Text,
			Prompt: "Change its own words.",
			Next:   "Your words go in exactly as you write them, and a checker looks at the change.",
		})
		return g
	}
	return engine.AskWithEdit(h.caller.Run, key, describe, h.author.Hand.Check)
}

func (h *hearing) takeEdit(key string, answer gates.Answer) (err error) {
	h.beforeEdit = h.subject.Text
	h.subject, err = h.author.Hand.Take(key+"/edit", answer)
	return err
}

func (h *hearing) follow(answer gates.Answer) (move, error) {
	switch answer.Choice() {
	case proceed:
		h.Ledger.overrule(answer, h.stoppers())
		return finish, nil
	case oneMoreRound:
		if h.author.Always && len(h.open()) > 0 {
			h.open().SendBack()
			return mend, nil
		}
		return checkAgain, nil
	case Fix:
		h.open().SendBack()
		return mend, nil
	case decide:
		h.Ledger.decide(answer, h.stoppers())
		return mend, nil
	}
	return finish, engine.UnknownChoice(answer)
}

// SendBack tells the author of those that were the operator's to decide that they are the author's now.
func (all Findings) SendBack() {
	for _, f := range all.graded(OperatorDecides) {
		f.note("The operator sent it back for the author to settle.")
	}
}

func (l *Ledger) overrule(answer gates.Answer, about Findings) {
	for _, f := range about {
		f.overruled = true
		f.note("The operator went on despite it" + answer.Mark() + ".")
	}
	if len(about) > 0 {
		l.rulings = append(l.rulings, operatorRuling{verb: "Went on despite", about: about})
	}
}

func (l *Ledger) decide(answer gates.Answer, about Findings) {
	for _, f := range about {
		f.note("The operator decided" + answer.Mark() + ": " + answer.Feedback())
	}
	l.rulings = append(l.rulings, operatorRuling{verb: "Decided", about: about, words: answer.Feedback()})
}

func (h *hearing) escalation() gates.Gate {
	work := h.open().pinnedTo(h.subject.Views())
	g := gates.Gate{
		Kind:    "check-escalation",
		Title:   h.Name + " check did not pass",
		Why:     "Nothing goes on without a pass unless you say so.",
		Facts:   h.escalationFacts(),
		Choices: h.escalationChoices(),
		Views:   append([]gates.View{h.findingsView()}, work...),
	}
	if h.isARealChoice() {
		g.Title = h.Name + " check: yours to decide"
		g.Why = "The requirements pull two ways, and a model should not choose for you."
	}
	// From the second time on, show what has changed in the work's main view.
	if h.asked && len(work) > 0 {
		g.Tracks = work[0].ID
	}
	return g
}

// isARealChoice reports whether all that stops the work is the operator's to decide.
func (h *hearing) isARealChoice() bool {
	stoppers := h.stoppers()
	return len(stoppers) > 0 && len(stoppers) == len(stoppers.graded(OperatorDecides))
}

func (h *hearing) escalationFacts() []gates.Fact {
	mendedSoFar := h.closed().where(func(f *Finding) bool { return f.state == mended })
	standing := verify.Standstill{Open: len(h.open()), Mended: len(mendedSoFar), Silent: len(h.silent), Rounds: h.report.Rounds}
	return append(standing.Facts(), h.report.KinFacts()...)
}

func (h *hearing) escalationChoices() []gates.Choice {
	checkOnceMore := gates.Choice{
		ID: oneMoreRound, Label: "Check once more",
		Next: "Fresh checkers rule on each open finding. One that gave no verdict is asked again.",
	}
	goOn := gates.Choice{
		ID: proceed, Label: "Proceed without a pass",
		Next: "The work goes on as it is. The record says that this check did not pass, and lists what is unresolved.",
	}
	if len(h.open()) == 0 { // there is nothing to mend
		return []gates.Choice{checkOnceMore, goOn}
	}
	choices := []gates.Choice{checkOnceMore, goOn, {ID: Fix, Label: "Send the findings back to be fixed", Next: h.author.Next}}
	if h.author.Always {
		revise := gates.Choice{ID: oneMoreRound, Label: "Revise, and check again", Next: h.author.Next}
		if h.isARealChoice() {
			revise.Label = "Let the author take the safer way"
		}
		choices = []gates.Choice{revise, goOn}
	}
	return append(choices, DismissChoice(h.open()), gates.Choice{
		ID: decide, Label: "Say how to settle it", NeedsText: true, Feedback: true,
		Prompt: "What do you want?",
		Next:   "Your words hold for the rest of the session. " + h.author.Next,
	})
}
