package testkit

import (
	"strings"

	"gatehouse/gates"
)

// UsualAnswers gives, for a kind of gate, the choice that lets a session go on.
var UsualAnswers = map[string]string{
	"check-escalation": "one-more-round",
	"import-approval":  "accept-all",
	"design-approval":  "approve",
	"slice-approval":   "approve",
	"locked-conflict":  "reject",
	"assumptions":      "accept-all",
	"decision":         "A",
	"triage":           "D1",
	"stalemate":        "reviewer",
	"open-question":    "A",
	"council-opening":  "start",
	"question":         "A",
	"plan-review":      "approve",
	"plan-findings":    "F1",
	"section":          "lock",
}

// Shown returns the words of a gate's facts and views.
func Shown(g *gates.Gate) string {
	var b strings.Builder
	for _, f := range g.Facts {
		b.WriteString(f.Label + " " + f.Value + "\n")
	}
	for _, v := range g.Views {
		b.WriteString(v.Text + "\n")
		for _, pin := range v.Pins {
			b.WriteString(pin.Label + " " + pin.Text + "\n")
		}
		for _, row := range v.Rows {
			b.WriteString(strings.Join(row.Cells, " ") + "\n" + row.Detail + "\n")
		}
	}
	return b.String()
}

// ChoiceIDs returns the ids of a gate's choices, in order.
func ChoiceIDs(g *gates.Gate) []string {
	var ids []string
	for _, c := range g.Choices {
		ids = append(ids, c.ID)
	}
	return ids
}
