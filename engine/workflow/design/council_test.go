package design

import (
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestAThirdWayComesBackFromACouncil(t *testing.T) {
	const approaches = `"approaches": ["Encrypt", "Leave it", "Keep a hash"]`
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
			g := afterCouncil(gates.Gate{}, heard)
			is.Equal(testkit.ChoiceIDs(&g), []string{"reviewer", "writer", "other", "adopt"})
			is.Contains(g.Facts[0].Value, c.fact)
			adopt := g.Choices[3]
			is.Equal(adopt.Label, c.label)
			is.Equal(adopt.NeedsText, false)
			is.Lacks(adopt.Next, "goes against")
			is.Equal(resultOf(heard).thirdWay().ruling, c.ruling)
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
