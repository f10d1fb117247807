package detail

import (
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/store/format/stage1"
)

func TestTheResearchIsShownInPlainWords(t *testing.T) {
	for line, want := range map[string]string{
		"## ECD Analysis":                  "## The parts, and how they work together",
		"- **Tier**: [SPEC]":               "- **Impact**: hard to undo",
		"**Tier:** USER, by the dashboard": "**Impact:** users see it, by the dashboard",
		"The ECD driver signs it.":         "The ECD driver signs it.",
		"- Tier: USERS on the free plan":   "- Tier: USERS on the free plan",
		"```\nTier: USER\n```":             "```\nTier: USER\n```",
		"Keep <!-- this --> as it is.":     "Keep <!-- this --> as it is.",
	} {
		testkit.T{TB: t}.Equal(plainResearch(line), want+"\n")
	}
}

func TestAdviceNamesItsOption(t *testing.T) {
	for said, want := range map[string]string{
		"":                       "Poll",
		"A, because it is quick": "Poll, because it is quick",
		"A poll is enough":       "Poll. The research says: A poll is enough",
	} {
		d := stage1.Decision{Recommended: "A", Recommendation: said, Options: []stage1.Option{{ID: "A", Label: "Poll"}}}
		testkit.T{TB: t}.Equal(advice(d), want)
	}
}
