package detail

import (
	"cmp"
	"fmt"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/stage1"
)

// The choices at the gates about assumptions.
const (
	acceptAll   = "accept-all"
	reviewSome  = "review"
	keepDefault = "keep"
)

// A place is a question's number in a series.
type place struct{ n, of int }

func (p place) String() string { return fmt.Sprintf("%d of %d", p.n, p.of) }

func (s *session) answeredFact() gates.Fact {
	return gates.Fact{Label: "Answered", Value: s.sheet.progress()}
}

func assumptionsGate(open []stage1.Assumption) gates.Gate {
	return gates.Gate{
		Kind:  "assumptions",
		Title: fmt.Sprintf("Are these assumptions right? · %d in all", len(open)),
		Why:   "The model that did the research saw one sensible default for each.",
		Choices: []gates.Choice{
			{ID: acceptAll, Label: "Accept them all", Next: "Each default stands as it is written here."},
			{ID: reviewSome, Label: "Review some of them", Next: "You pick which, then keep or replace each."},
		},
		Views: []gates.View{assumptionsView(open...)},
	}
}

func pickGate(open []stage1.Assumption) gates.Gate {
	var choices []gates.Choice
	for _, a := range open {
		choices = append(choices, gates.Choice{ID: a.ID, Label: a.ID + " " + a.Title, Next: "Default: " + agent.Shorten(a.Default, 200)})
	}
	return gates.Gate{
		Kind:     "assumption-pick",
		Back:     true,
		Multiple: true,
		Title:    "Which do you want to review?",
		Why:      "Those that you do not tick are accepted.",
		Choices:  choices,
		Views:    []gates.View{assumptionsView(open...)},
	}
}

func assumptionGate(a stage1.Assumption, at place) gates.Gate {
	return gates.Gate{
		Kind:  "assumption",
		Back:  true,
		Title: "Keep this assumption? · " + at.String(),
		Why:   "You picked it for review.",
		Choices: []gates.Choice{
			{ID: keepDefault, Label: "Keep the default", Next: "It is recorded as accepted."},
			gates.SomethingElse("What do you want instead?", "Your words replace the default, and the blueprint must honour them."),
		},
		Views: []gates.View{assumptionsView(a)},
	}
}

func triageGate(open []stage1.Decision) gates.Gate {
	var choices []gates.Choice
	for _, d := range open {
		choices = append(choices, gates.Choice{
			ID:       d.ID,
			Label:    d.ID + " " + titleWithTier(d),
			Selected: d.Tier == tierUser,
			Next:     "If not ticked: " + agent.Shorten(d.Option(d.Recommended).Label, 120),
		})
	}
	return gates.Gate{
		Kind:     "triage",
		Multiple: true,
		Title:    fmt.Sprintf("Which will you decide yourself? · %d in all", len(open)),
		Why:      "Those that you do not tick take the recommendation.",
		Choices:  choices,
		Views:    []gates.View{decisionsView("decisions", "Decisions", open...), triageTable(open)},
	}
}

func decisionGate(d stage1.Decision, at place) gates.Gate {
	var choices []gates.Choice
	for _, o := range d.Options {
		choices = append(choices, gates.Choice{
			ID:    o.ID,
			Label: agent.Shorten(o.Label, 110) + recommendedMark(d, o),
			Next:  agent.Shorten(cmp.Or(o.Why, "It is saved at once."), 200),
		})
	}
	own := gates.SomethingElse("What do you want instead?", "Your words are saved as the answer, and the blueprint must honour them.")
	g := gates.Gate{
		Kind:    "decision",
		Title:   agent.Shorten(d.Title, 120) + " · " + at.String(),
		Choices: append(choices, own),
		Views:   []gates.View{decisionsView("decision", "Decision", d)},
	}
	if words := tierWords[d.Tier]; words != "" {
		g.Facts = []gates.Fact{{Label: "Impact", Value: words}}
	}
	return g
}
