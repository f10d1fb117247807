package planreview

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// This file has the operator keep or drop each finding.

const (
	findingsKind = "plan-findings"
	findingsView = "findings"
)

// The words in the column of rulings.
const (
	keptWord    = "kept"
	droppedWord = "dropped"
)

func (s *session) rule(key string, fresh []Finding) error {
	if len(fresh) == 0 {
		return nil
	}
	answer, err := s.ask(key, func() gates.Gate { return s.findingsGate(fresh) })
	if err != nil {
		return err
	}
	s.unsent.Comments = answer.Comments
	s.unsent.Draft = nil
	for _, f := range fresh {
		f.Kept = slices.Contains(answer.Choices, f.ID)
		s.findings = append(s.findings, f)
	}
	_, err = engine.Step(s.run, key+ruledStep, func(context.Context) ([]Finding, error) { return s.findings, nil })
	return err
}

// ruledStep has all the rulings so far, for the next round to read if this one gets no verdict.
const ruledStep = "/ruled"

func (s *session) findingsGate(fresh []Finding) gates.Gate {
	var choices []gates.Choice
	for _, f := range fresh {
		choices = append(choices, gates.Choice{
			ID: f.ID, Label: f.ID + " " + gist(f.Issue), Selected: f.Unconfirmed == "",
			Next: "One with no tick is dropped, and does not come back.",
		})
	}
	return gates.Gate{
		Kind:        findingsKind,
		Title:       "Which findings do you keep?",
		Why:         "Ticked findings go to the plan's author. Your verdict comes next.",
		Multiple:    true,
		NeedsPerson: s.needsPerson(),
		Facts:       s.failureFacts(),
		Choices:     choices,
		Views:       slices.Concat([]gates.View{s.pinnedPlan(fresh), openTable(fresh), s.checkersPage()}, s.namesViews()),
	}
}

// gist returns the start of an issue, up to the end of a sentence or a word.
func gist(issue string) string {
	const mostRunes = 60
	short := agent.Shorten(issue, mostRunes)
	if sentence, _, isWhole := strings.Cut(short, ". "); isWhole {
		return sentence
	}
	if lastSpace := strings.LastIndex(short, " "); strings.HasSuffix(short, "…") && lastSpace > len(short)/2 {
		return short[:lastSpace] + "…"
	}
	return short
}

func pinsOf(findings []Finding) []gates.Pin {
	var pins []gates.Pin
	for _, f := range findings {
		words := append([]string{markdown.Inline(f.briefly())}, f.caveats()...)
		pins = append(pins, gates.Pin{Label: f.ID + " · " + f.Grade.Words(), Text: strings.Join(words, " "), Quote: f.Quote})
	}
	return pins
}

func (f Finding) detail() string {
	var p markdown.Page
	p.Paragraph(f.Issue)
	if f.Quote != "" {
		p.Raw(markdown.Quote(markdown.Inline("**About:** “" + f.Quote + "”")))
	}
	p.Items(append(f.evidence(), "Raised by the "+f.By+"."))
	return p.String()
}

func openTable(findings []Finding) gates.View {
	view := gates.Table(findingsView, "Findings", "ID", "Grade", "Finding")
	for _, f := range findings {
		view.Add(f.detail(), f.ID, f.Grade.Words(), f.Issue)
	}
	return view
}

func ruledTable(findings []Finding) gates.View {
	view := gates.Table(findingsView, "Findings", "ID", "Ruling", "Finding")
	for _, f := range findings {
		ruling := droppedWord
		if f.Kept {
			ruling = keptWord
		}
		view.Add(f.detail(), f.ID, ruling, f.Issue)
	}
	return view
}

// ruledIn returns the findings that the operator had ruled on when a round was left.
func ruledIn(st store.Store, session string) []Finding {
	history, _, _ := engine.History(st, session) // it was read a moment ago
	var findings []Finding
	for _, m := range slices.Backward(history) {
		if !m.Void && strings.HasSuffix(m.Key, ruledStep) {
			_ = json.Unmarshal(m.Value, &findings) // at worst, a dropped finding is raised again
			break
		}
	}
	return findings
}
