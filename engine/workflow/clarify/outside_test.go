package clarify

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const foreignSpec = "# Pausing\n\n## Requirements\n\n- FR-1: A shop MUST be able to pause.\n- A pause shows on the dashboard.\n"

func TestRequirementsOutsideDiscoveryAreWarnedOfFromStartToEnd(t *testing.T) {
	r := newRunner(t)
	r.Write("spec.md", foreignSpec)
	at := r.Start(Input{From: "spec.md"})
	r.At(at, "section-pick")
	r.Contains(at.Shown(), "2 passages that no design is held to", "Line 5: FR-1 A shop MUST be able to pause.")
	at = r.Finish(r.Answer(at))
	r.Ended(at, gates.Done, "")
	r.Contains(at.Outcome.Message, `outside "# Discovery" (2 passages)`, "`gatehouse solution --from spec.md`")
}

func TestWhatCountsAsOutsideDiscovery(t *testing.T) {
	const discovery = "# Discovery\n\n## Guiding Policy\n\nIt MUST be safe.\n\n"
	longIdea := "# Idea\n\n" + strings.Repeat("- It is slow.\n", 3) + "- It must be fast.\n\n"
	for name, c := range map[string]struct {
		file, text string
		// lines are those of the passages.
		lines []int
	}{
		"nothing":                      {file: "a_THOUGHT.md", text: discovery},
		"a short idea":                 {file: "a_THOUGHT.md", text: "# Idea\n\nIt must be fast.\n\n" + discovery},
		"the problem":                  {file: "a_THOUGHT.md", text: "# Idea\n\n## Problem\n\nA.\n\nB.\n\nC.\n\nWe must wait.\n\n" + discovery},
		"notes":                        {file: "a_THOUGHT.md", text: discovery + "# Notes\n\nAsk Kim.\n"},
		"a design":                     {file: "a_THOUGHT.md", text: discovery + "# Solution Design\n\nThe worker must retry.\n"},
		"a requirement after it":       {file: "a_THOUGHT.md", text: discovery + "# More\n\nAsk Kim.\n\nREQ-7: Keep logs.\n", lines: []int{11}},
		"a document given as the idea": {file: "a_THOUGHT.md", text: longIdea + discovery, lines: []int{6}},
		"all of a foreign document":    {file: "spec.md", text: foreignSpec, lines: []int{5, 6}},
	} {
		t.Run(name, func(t *testing.T) {
			var lines []int
			for _, p := range (Input{From: c.file}).outside(c.text, c.text) {
				lines = append(lines, p.Line)
			}
			testkit.T{TB: t}.Equal(lines, c.lines)
		})
	}
}
