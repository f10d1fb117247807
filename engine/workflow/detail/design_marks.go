package detail

import (
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

const (
	// depart is the choice that keeps own words which go against the design.
	depart = "depart"

	againstDesign = "Against the design"
)

func (c conflict) says() string { return "The design says “" + c.Quote + "”" }

// markChoice says of one of a gate's choices, if it has a conflict, what it breaks.
func (c conflict) markChoice(choice *gates.Choice) {
	if c.Quote != "" {
		choice.Label = "! " + againstDesign + ": " + choice.Label
		choice.Next = agent.Shorten(c.says(), 200)
	}
}

// show puts the conflict, if there is one, at the top of a gate's first view. what names its statement.
func (c conflict) show(g *gates.Gate, what string) {
	if c.Quote == "" {
		return
	}
	var p markdown.Page
	p.Labelled("! "+againstDesign+":", sentence(what)+" "+c.says()+". "+c.Why)
	g.Views = slices.Clone(g.Views)
	g.Views[0].Text = p.String() + g.Views[0].Text
}

func (all conflicts) onAssumptions(g gates.Gate, shown ...stage1.Assumption) gates.Gate {
	for _, a := range slices.Backward(shown) {
		c := all[a.ID]
		c.show(&g, "The default of "+a.ID)
		for i, choice := range g.Choices {
			if choice.ID == keepDefault || choice.ID == a.ID {
				c.markChoice(&g.Choices[i])
			}
		}
	}
	return g
}

func (all conflicts) onDecision(g gates.Gate, d stage1.Decision) gates.Gate {
	for i, o := range slices.Backward(d.Options) {
		c := all[optionID(d.ID, o.ID)]
		c.markChoice(&g.Choices[i])
		c.show(&g, "The option “"+o.Label+"”")
	}
	return g
}

// onTriage ticks each decision whose recommendation goes against the design, so that none is taken unseen.
func (all conflicts) onTriage(g gates.Gate, open []stage1.Decision) gates.Gate {
	for i, d := range slices.Backward(open) {
		c := all[optionID(d.ID, d.Recommended)]
		if c.Quote != "" {
			g.Choices[i].Selected = true
		}
		c.markChoice(&g.Choices[i])
		c.show(&g, "The recommendation for "+d.ID)
	}
	return g
}

// warningGate is g again, with the same choices first, for words that go against the design.
func warningGate(g gates.Gate, words string, c conflict) gates.Gate {
	g.Back = false
	g.Title = againstDesign + ": " + g.Title
	g.Why = "Your words contradict the approved design. Whatever you answer now stands."
	c.show(&g, "You wrote “"+words+"”")
	g.Choices = append(slices.Clone(g.Choices), gates.Choice{
		ID: depart, Label: "Keep my words, and depart from the design",
		Next: "The blueprint follows your words, and records the departure.",
	})
	own := slices.IndexFunc(g.Choices, func(choice gates.Choice) bool { return choice.ID == gates.Other })
	g.Choices[own].Text = words
	return g
}
