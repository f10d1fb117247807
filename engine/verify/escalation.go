package verify

import (
	"fmt"

	"gatehouse/gates"
)

// The choices at an escalation.
const (
	oneMoreRound = "one-more-round"
	proceed      = "proceed"
	fix          = "fix"
)

func escalation(r Report, subject Subject, p Producer) gates.Gate {
	findings := gates.Markdown("findings", "Findings", r.findingsText()+r.remarksText()+r.footnote())
	work := subject.Views(r.Open)
	g := gates.Gate{
		Kind:    "check-escalation",
		Title:   r.Name + " check did not pass",
		Why:     "Nothing goes on without a pass unless you say so.",
		Facts:   escalationFacts(r),
		Choices: escalationChoices(r, p),
		Views:   append([]gates.View{findings}, work...),
	}
	// From the second time on, show what has changed in the work's main view.
	if len(r.Decisions) > 0 && len(work) > 0 {
		g.Tracks = work[0].ID
	}
	return g
}

func escalationFacts(r Report) []gates.Fact {
	open := len(r.Findings())
	facts := []gates.Fact{
		{Label: "Open findings", Value: fmt.Sprint(open), Warning: open > 0},
		{Label: "Rounds", Value: fmt.Sprint(r.Rounds)},
	}
	if len(r.Silent) > 0 {
		facts = append(facts, gates.Fact{Label: "No verdict", Value: gates.Count(len(r.Silent), "checker"), Warning: true})
	}
	return append(facts, r.KinFacts()...)
}

func escalationChoices(r Report, p Producer) []gates.Choice {
	checkAgain := gates.Choice{
		ID: oneMoreRound, Label: "Check once more",
		Next: "Fresh checkers look at the same work, and confirm or dismiss each finding.",
	}
	goOn := gates.Choice{
		ID: proceed, Label: "Proceed without a pass",
		Next: "The work goes on as it is. The record says ESCALATE and lists what is unresolved.",
	}
	switch {
	case len(r.Findings()) == 0: // there is nothing to revise
		return []gates.Choice{checkAgain, goOn}
	case p.Always:
		return []gates.Choice{{ID: oneMoreRound, Label: "Revise, and check again", Next: p.Next}, goOn}
	}
	return []gates.Choice{checkAgain, goOn, {ID: fix, Label: "Send the findings back to be fixed", Next: p.Next}}
}
