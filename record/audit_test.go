package record_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/record"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

const thoughtText = `# Discovery
## Guiding Policy
Lose no event.
## Desired Outcome
Shops catch up.
## Desired Solution
A queue.
## Scope
In: webhooks.
## Metrics
OMTM: events delivered
`

var designFile = design.File{Parent: "x_THOUGHT"}

// approved returns an Alternative that the audit has nothing to say about.
func approved(t testkit.T) design.Alternative {
	parsed, err := thought.Parse("x", thoughtText)
	t.Must(err)
	return design.Alternative{
		Session:      "00000001",
		Hash:         parsed.Hash,
		Digest:       parsed.Digest(),
		Description:  "Events wait in a table.",
		Architecture: []design.Decision{{Area: "Storage", Choice: "An outbox", Anchor: "Lose no event.", Source: "Guiding Policy"}},
		Coverage:     []design.Coverage{{ID: "R1", Tier: 1, Source: "Guiding Policy", Text: "Lose no event.", Status: "covered"}},
		Slices: []design.Slice{
			{ID: "S1", Name: "Outbox", Type: "implementation", Model: "routine", WriteTargets: []string{"a.go"}},
			{ID: "S2", Name: "Verify", Type: "implementation_verification", Model: "more_capable", DependsOn: []string{"S1"}},
		},
		Approvals: []design.Approval{{Of: "Design", By: "ann", At: "noon", Via: gates.ViaApp, Seen: "abc123"}},
	}
}

// read writes files by their names, and reads x_DESIGN.md among them.
func read(t testkit.T, files map[string]string) (record.Record, error) {
	dir := t.TempDir()
	for name, text := range files {
		t.Must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return record.Read(filepath.Join(dir, "x_DESIGN.md"))
}

// A finding is a problem with the start of the line that it points at, in place of its number.
type finding struct{ code, at, message string }

func same(t testkit.T, text string, got []markdown.Problem, want []finding) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
	lines := strings.Split(text, "\n")
	for i, p := range got {
		t.Equal(p.Code, want[i].code)
		t.Equal(p.Message, want[i].message)
		if line := lines[p.Line-1]; !strings.HasPrefix(line, want[i].at) {
			t.Fatalf("%s points at %q, want %q", p.Code, line, want[i].at)
		}
	}
}

func audit(t testkit.T, designText, thoughtText string) (problems, warnings []markdown.Problem) {
	r, err := read(t, map[string]string{"x_DESIGN.md": designText, "x_THOUGHT.md": thoughtText})
	t.Must(err)
	return r.Audit()
}

func replace(from, to string) func(string) string {
	return func(text string) string { return strings.Replace(text, from, to, 1) }
}

func add(more string) func(string) string { return func(text string) string { return text + more } }

func TestEditsToTheDesignFile(t *testing.T) {
	edited := finding{
		code: "design_edited", at: "**record_digest:**",
		message: "Alternative 1 has been edited since it was approved; undo the edit, or run `gatehouse solution` to approve a new one",
	}
	for name, c := range map[string]struct {
		edit func(string) string
		want []finding
	}{
		"none":                            {edit: add("")},
		"blank lines and trailing spaces": {edit: replace("An outbox\n", "An outbox  \n\n")},
		"a section of the operator's own": {edit: add("\n## Notes\n\nMine.\n")},
		"a word":                          {edit: replace("An outbox", "A file"), want: []finding{edited}},
		"text after the digest": {edit: add("\nAlso this.\n"), want: []finding{{
			code: "design_edited", at: "Also this.",
			message: `text has been added to Alternative 1 since it was approved; move it under a "## " heading of its own`,
		}}},
		"the summary": {edit: replace("Events wait", "Nothing waits"), want: []finding{{
			code: "design_edited", at: "## Agreed Solution Description",
			message: "the summary is not the description that was approved; undo the edit",
		}}},
		"no digest": {edit: replace("**record_digest:**", "digest:"), want: []finding{{
			code: "approval_missing", at: "### Solution Alternative 1",
			message: "Alternative 1 has no approval with a record_digest, so nothing shows what was approved; run `gatehouse solution` again",
		}}},
		"a later draft": {edit: add("\n### Solution Alternative 2\n**Status:** pending-approval\n"), want: []finding{{
			code: "draft_pending", at: "### Solution Alternative 2",
			message: "Alternative 2 is a draft that still waits for approval; resume its session, or delete the block",
		}}},
		"a cell too many": {edit: replace("| Verify |", "| Verify | it |"), want: []finding{
			edited,
			{code: "slices_invalid", at: "| S2 |", message: "this row of the slice table has 8 cells, and needs 7"},
			{
				code: "slices_invalid", at: "| S1 |",
				message: `slice S1 has the type "implementation", and needs implementation_verification: a verification closes the table`,
			},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			text := c.edit(designFile.Choose("", approved(check)))
			problems, warnings := audit(check, text, thoughtText)
			same(check, text, problems, c.want)
			same(check, text, warnings, nil)
		})
	}
}

func TestEditsToTheThoughtFile(t *testing.T) {
	const cure = "; undo that, or run `gatehouse solution` again"
	for name, c := range map[string]struct {
		edit func(string) string
		want []finding
	}{
		"a section outside Discovery": {edit: add("# Solution Design\n\nA link.\n")},
		"a requirement that is not locked": {edit: replace("In: webhooks.", "In: email."), want: []finding{{
			code: "requirements_changed", at: "**requirements_digest:**",
			message: "the requirements have changed since the approval" + cure,
		}}},
		"a comment in a locked field": {edit: replace("A queue.\n", "A queue.\n<!-- why? -->\n"), want: []finding{{
			code: "requirements_changed", at: "**discovery_src_hash:**",
			message: "a fixed requirement has been edited since the approval, if only in its layout or comments" + cure,
		}}},
		"an anchor": {edit: replace("Lose no event.", "Lose few events."), want: []finding{
			{
				code: "requirements_changed", at: "**requirements_digest:**",
				message: `the requirements have changed since the approval: Guiding Policy no longer says "Lose no event."` + cure,
			},
			{code: "anchor_not_verbatim", at: "  - Anchor:", message: `the anchor of "Storage" is not in the thought file word for word`},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			text := designFile.Choose("", approved(check))
			problems, _ := audit(check, text, c.edit(thoughtText))
			same(check, text, problems, c.want)
		})
	}
}

func TestWhatWasApproved(t *testing.T) {
	badSlice := func(at, message string) []finding {
		return []finding{{code: "slices_invalid", at: at, message: message}}
	}
	for name, c := range map[string]struct {
		change             func(*design.Alternative)
		problems, warnings []finding
	}{
		"no slices":              {change: func(a *design.Alternative) { a.Slices = nil }},
		"no requirements digest": {change: func(a *design.Alternative) { a.Digest = "" }},
		"a cycle": {
			change:   func(a *design.Alternative) { a.Slices[0].DependsOn = []string{"S2"} },
			problems: badSlice("| ID |", "in the slice table, the dependencies form a cycle: S1 → S2 → S1"),
		},
		"an unknown model": {
			change:   func(a *design.Alternative) { a.Slices[0].Model = "best" },
			problems: badSlice("| S1 |", `slice S1 has the model "best", and needs routine or more_capable`),
		},
		"a target in git's folder": {
			change:   func(a *design.Alternative) { a.Slices[0].WriteTargets = []string{"a/../.git/config"} },
			problems: badSlice("| S1 |", `slice S1 has the write target "a/../.git/config", which is in a folder that no slice may write`),
		},
		"a check that did not pass": {
			change: func(a *design.Alternative) { a.Verification = []design.Entry{{Text: "Coverage: round 3 — ESCALATE"}} },
			warnings: []finding{{
				code: "check_overridden", at: "- Coverage:",
				message: "the coverage check did not pass, and the operator went on",
			}},
		},
		"an overridden field": {
			change: func(a *design.Alternative) {
				a.AuditTrail = []design.Entry{{Text: "Re-clarification 1", Details: []string{`"Drop some" overrides the policy`}}}
			},
			warnings: []finding{{
				code: "check_overridden", at: `  - "Drop some"`,
				message: `a fixed requirement was overridden: "Drop some" overrides the policy`,
			}},
		},
		"a headless approval": {
			change: func(a *design.Alternative) { a.Approvals[0].Via = gates.ViaHeadless },
			warnings: []finding{{
				code: "headless_approval", at: "- Design approved",
				message: "the approval of the design was headless, so nothing shows that a person saw it",
			}},
		},
		"scripted replies": {
			change:   func(a *design.Alternative) { a.Scripted = true },
			warnings: []finding{{code: "scripted", at: "> Made from", message: "it was made from scripted replies"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			a := approved(check)
			c.change(&a)
			text := designFile.Choose("", a)
			problems, warnings := audit(check, text, thoughtText)
			same(check, text, problems, c.problems)
			same(check, text, warnings, c.warnings)
		})
	}
}

func TestTheThoughtFileIsFoundByAnyExtensionOrReported(t *testing.T) {
	check := testkit.T{TB: t}
	text := designFile.Choose("", approved(check))
	for _, name := range []string{"x_THOUGHT.markdown", "x_THOUGHT.txt", "x_THOUGHT"} {
		r, err := read(check, map[string]string{"x_DESIGN.md": text, name: thoughtText})
		check.Must(err)
		check.Must(r.Unread)
		check.Equal(r.Thought.Outcome, "Shops catch up.")
	}
	r, err := read(check, map[string]string{"x_DESIGN.md": text})
	check.Must(err)
	problems, _ := r.Audit()
	check.Equal(len(problems), 1)
	check.Equal(problems[0].Code, "requirements_changed")
	check.Contains(problems[0].Message, "the thought file cannot be read: ", "x_THOUGHT.md")
}

func TestAFileWithNoChosenAlternativeIsRefused(t *testing.T) {
	check := testkit.T{TB: t}
	for code, text := range map[string]string{
		"no_chosen_design": "# Notes\n",
		"draft_pending":    designFile.Draft("", approved(check)),
	} {
		_, err := read(check, map[string]string{"x_DESIGN.md": text})
		if err == nil {
			t.Fatalf("want %s for:\n%s", code, text)
		}
		check.Equal(gates.AsError(err, "").Code, code)
	}
}

func TestTheTraceLinksBothWays(t *testing.T) {
	a := design.Alternative{
		Coverage: []design.Coverage{
			{ID: "R1", Text: "Keep all"},
			{ID: "R2", Text: "Be quick", Decisions: []string{"index"}},
			{ID: "R3", Text: "Spare"},
		},
		Architecture: []design.Decision{{Area: "Storage", Anchor: "Keep all"}},
		UX:           []design.Decision{{Area: "Index"}},
	}
	for n := 1; n <= 4; n++ {
		a.Slices = append(a.Slices, design.Slice{ID: fmt.Sprint("S", n), Name: "Part", Delivers: []string{"R1"}})
	}
	var rows [][]string
	for _, row := range record.Trace(a).Rows {
		rows = append(rows, row.Cells)
	}
	testkit.T{TB: t}.Equal(rows, [][]string{
		{"R1", "D1 S1 S2 +2", "Keep all"},
		{"R2", "D2", "Be quick"},
		{"R3", "—", "Spare"},
		{"D1", "R1", "Storage"},
		{"D2", "R2", "Index"},
		{"S1", "R1", "Part"},
		{"S2", "R1", "Part"},
		{"S3", "R1", "Part"},
		{"S4", "R1", "Part"},
	})
}

func TestAQuoteWithABlankedSecretStillFitsTheThoughtFile(tt *testing.T) {
	t := testkit.T{TB: tt}
	a := approved(t)
	a.Architecture[0].Anchor = "Lose [secret] event."
	a.Coverage[0].Text = "Lose [secret] event."
	text := designFile.Choose("", a)
	problems, _ := audit(t, text, thoughtText)
	same(t, text, problems, nil)

	problems, _ = audit(t, text, strings.Replace(thoughtText, "A queue.", "A log.", 1))
	t.Equal(len(problems), 1)
	t.Lacks(problems[0].Message, "no longer says")
}
