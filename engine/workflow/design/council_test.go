package design

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func encryption() *issue { return &issue{Suggestion: "Encrypt", Response: "It is\nsafe."} }

func TestACouncilsSidesAreKnownByTheirWords(t *testing.T) {
	const writers = "Leave the design as it is. It is safe."
	for first, want := range map[string]struct{ fact, decided string }{
		"Encrypt":             {fact: "sides with the reviewer", decided: "The reviewer (as you decided there)"},
		writers:               {fact: "sides with the writer", decided: "The writer (as you decided there)"},
		"Encrypt the new one": {fact: "recommends a new approach, A", decided: "As you decided there: Encrypt the new one"},
	} {
		is := testkit.T{TB: t}
		result := fmt.Sprintf(`{"approaches": [%q, "Wait"], "recommendation": "A", "decision": {"choice": "A", "approach": %[1]q}}`, first)
		g := afterCouncil(gates.Gate{}, engine.Delegated{Outcome: gates.Outcome{Result: []byte(result)}}, encryption())
		is.Contains(g.Facts[0].Value, want.fact)
		agreeing := slices.DeleteFunc(g.Choices, func(c gates.Choice) bool { return strings.Contains(c.Next, "goes against") })
		is.Equal(len(agreeing), 1)
		is.Equal(agreeing[0].Label, want.decided)
	}
}

func TestAThirdWayComesBackFromACouncil(t *testing.T) {
	const approaches = `"approaches": ["Encrypt", "Leave the design as it is. It is safe.", "Keep a hash"]`
	for _, c := range []struct{ name, result, fact, label, ruling string }{
		{
			name:   "a member's approach",
			result: `"recommendation": "C", "decision": {"choice": "C", "approach": "Keep a hash", "rationale": "it needs no key"}`,
			fact:   "recommends a new approach, C: Keep a hash", label: "As you decided there: Keep a hash",
			ruling: "Keep a hash (because it needs no key)",
		},
		{
			name:   "the operator's own words",
			result: `"recommendation": "C", "decision": {"choice": "other", "approach": "Use a vault", "rationale": "we have one"}`,
			fact:   "recommends a new approach, C", label: "As you decided there: Use a vault", ruling: "Use a vault (because we have one)",
		},
		{
			name: "advice, and no decision", result: `"recommendation": "C", "decision": null`,
			fact: "recommends a new approach, C", label: "As the council recommends: Keep a hash", ruling: "Keep a hash",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			heard := engine.Delegated{Outcome: gates.Outcome{Result: []byte("{" + approaches + ", " + c.result + "}")}}
			g := afterCouncil(gates.Gate{}, heard, encryption())
			is.Equal(testkit.ChoiceIDs(&g), []string{"reviewer", "writer", "other", "adopt"})
			is.Contains(g.Facts[0].Value, c.fact)
			adopt := g.Choices[3]
			is.Equal(adopt.Label, c.label)
			is.Equal(adopt.NeedsText, false)
			is.Lacks(adopt.Next, "goes against")
			is.Equal(resultOf(heard, encryption()).thirdWay().ruling, c.ruling)
		})
	}
}

func TestACouncilIsToldWhatIsToBeDecided(t *testing.T) {
	for suggestion, want := range map[string]string{
		"Encrypt both columns. Use the key in app.yml.": "Whether to encrypt both columns",
		"Store `a << b` in db.sql":                      "Whether to store `a << b` in db.sql",
		"The columns should be encrypted.":              "What to do about “The columns should be encrypted”",
		"Secrets must be encrypted.":                    "What to do about “Secrets must be encrypted”",
		"":                                              "What to do about “Backups leak”",
	} {
		h := councilHandoff("", &issue{Section: "Proposed Design", Description: "Backups leak.", Suggestion: suggestion})
		testkit.T{TB: t}.Equal(h.Title, want)
		testkit.T{TB: t}.Contains(h.Text, want, "Backups leak.")
	}
}
