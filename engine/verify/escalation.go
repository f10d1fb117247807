package verify

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// The choices at an escalation.
const (
	oneMoreRound = "one-more-round"
	proceed      = "proceed"
	fix          = "fix"
)

func escalation(r Report, subject Subject, p Producer) gates.Gate {
	findings := gates.Markdown("findings", "Findings", r.findingsText()+r.remarksText()+r.footnote())
	work := pinned(subject.Views(r.Open), r.Findings())
	standing := Standstill{Open: len(r.Findings()), Silent: len(r.Silent), Rounds: r.Rounds}
	g := gates.Gate{
		Kind:    "check-escalation",
		Title:   r.Name + " check did not pass",
		Why:     "Nothing goes on without a pass unless you say so.",
		Facts:   append(standing.Facts(), r.KinFacts()...),
		Choices: escalationChoices(r, p),
		Views:   append([]gates.View{findings}, work...),
	}
	// From the second time on, show what has changed in the work's main view.
	if len(r.Decisions) > 0 && len(work) > 0 {
		g.Tracks = work[0].ID
	}
	return g
}

// pinned puts each finding on the view that has its words, or else on the first.
func pinned(work []gates.View, findings []Finding) []gates.View {
	if len(work) == 0 {
		return nil
	}
	work = slices.Clone(work)
	for _, f := range findings {
		hasQuote := func(v gates.View) bool { return strings.Contains(letters(v.Words()), letters(f.Quote)) }
		at := max(0, slices.IndexFunc(work, hasQuote))
		pin := gates.Pin{Label: f.heading("Open"), Text: markdown.Inline(f.Issue), Quote: f.Quote}
		work[at].Pins = append(slices.Clip(work[at].Pins), pin)
	}
	return work
}

// A Standstill counts what there is to tell when a check stops to ask the operator.
type Standstill struct {
	// Open and Mended count findings, and Silent the checkers that gave no verdict.
	Open, Mended, Silent int
	Rounds               int
}

// Facts leaves out what there is none of.
func (s Standstill) Facts() []gates.Fact {
	var facts []gates.Fact
	if s.Open > 0 {
		found := fmt.Sprintf("%d open", s.Open)
		if s.Mended > 0 {
			found += fmt.Sprintf(", %d mended", s.Mended)
		}
		facts = append(facts, gates.Fact{Label: "Findings", Value: found, Warning: true})
	}
	if s.Silent > 0 {
		facts = append(facts, gates.Fact{Label: "No verdict", Value: "from " + gates.Count(s.Silent, "checker"), Warning: true})
	}
	return append(facts, gates.Fact{Label: "Checked", Value: times(s.Rounds)})
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return fmt.Sprintf("%d times", n)
}

func escalationChoices(r Report, p Producer) []gates.Choice {
	checkAgain := gates.Choice{
		ID: oneMoreRound, Label: "Check once more",
		Next: "Fresh checkers look at the same work, and confirm or dismiss each finding.",
	}
	goOn := gates.Choice{
		ID: proceed, Label: "Proceed without a pass",
		Next: "The work goes on as it is. The record says that this check did not pass, and lists what is unresolved.",
	}
	switch {
	case len(r.Findings()) == 0: // there is nothing to revise
		return []gates.Choice{checkAgain, goOn}
	case p.Always:
		return []gates.Choice{{ID: oneMoreRound, Label: "Revise, and check again", Next: p.Next}, goOn}
	}
	return []gates.Choice{checkAgain, goOn, {ID: fix, Label: "Send the findings back to be fixed", Next: p.Next}}
}
