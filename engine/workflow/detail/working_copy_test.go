package detail

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func oneAnswer() basis { return basis{answers: []resolution{{ID: "D1"}}, source: resolution.how} }

func TestAWorkingCopyReadsBackAsItWasWritten(t *testing.T) {
	is := testkit.T{TB: t}
	d := soundDraft()
	d.Findings = []string{"1. a << b | c &lt; d <!-- e -->", "- Why: not a field"}
	d.Parts[0].Body = "## Shape\n\n```md\n## Open Items\n### Not a part\n```\n\n    # code"
	is.Equal(len(d.settleForEditing(oneAnswer())), 0)
	is.Equal(d.Findings, []string{"1. a << b | c &lt; d <!-- e -->", "- Why: not a field"})
	is.Equal(d.Parts[0].Body, "**Shape**\n\n```md\n## Open Items\n### Not a part\n```\n\n    # code")

	again, err := readWorkingCopy("\uFEFF"+strings.ReplaceAll(d.workingCopy(), "\n", "\r\n"), oneAnswer())
	is.Must(err)
	is.Equal(again, d)
}

// Wherever a line is typed, it either reaches the blueprint or the edit is refused.
func TestNoLineOfAnEditIsLost(t *testing.T) {
	d := soundDraft()
	lines := strings.Split(d.workingCopy(), "\n")
	for _, typed := range []string{"Zebra", "- Zebra", "  - Zebra", "# Zebra", "## Zebra", "### Zebra", "<!-- Zebra -->", "- Why: Zebra"} {
		for at := range lines {
			text := strings.Join(lines[:at], "\n") + "\n" + typed + "\n" + strings.Join(lines[at:], "\n")
			edited, err := readWorkingCopy(text, oneAnswer())
			if err == nil && !strings.Contains(edited.assemble(oneAnswer()).Text(), "Zebra") {
				t.Errorf("%q was lost from:\n%s", typed, text)
			}
		}
	}
}

func TestAMendIsChecked(t *testing.T) {
	for _, c := range []struct{ name, old, new, want string }{
		{name: "sound", old: "Add it.", new: "Add it first.", want: "[]"},
		{name: "words that are not there", old: "Drop it.", want: "occur 0 times"},
		{name: "words that are there twice", old: "The table", want: "occur 2 times"},
		{name: "a criterion", old: "It gives up", new: "It may give up", want: "only the operator may"},
		{name: "a part that is mapped", old: "### The table", new: "### The rows", want: `AC1 is mapped to "The table"`},
		{name: "a choice with no trace", old: "  - Traced to: D1", want: `needs a line`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, faults := mend{Edits: []replacement{{Old: c.old, New: c.new}}}.appliedTo(soundDraft(), oneAnswer())
			testkit.T{TB: t}.Contains(fmt.Sprint(faults), c.want)
		})
	}
}

func TestAWrappedLineOfAnEditKeepsItsNumberOrSign(t *testing.T) {
	is := testkit.T{TB: t}
	d := soundDraft()
	text := strings.Replace(d.workingCopy(), "## Open Items\n", "## Open Items\n\n- It gives\n  404.\n- It is n\n  - 1 at most\n", 1)
	edited, err := readWorkingCopy(text, oneAnswer())
	is.Must(err)
	is.Equal(edited.OpenItems[:2], []string{"It gives 404.", "It is n - 1 at most"})
}
