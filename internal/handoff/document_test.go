package handoff

import (
	"strings"
	"testing"
)

const (
	approved     = "approved by the reviewer after 2 rounds"
	documentText = "# Retries\n\n**Review:** " + approved + ` · 2026-01-02 · session 0000000a

## Goals & Non-Goals

### Goals

- Catch up.

### Non-Goals

- Ordering.

## Proposed Design

### Waits

Wait 1 &lt;< n seconds. <!-- hidden -->

## Alternatives Considered

A broker.

## Key Decisions

1. **A table.** It lasts:

   ` + "```sql\n   CREATE TABLE outbox ();\n   ```" + `

## Open Questions

- Who is paged?

## PR Plan

### PR 1: Outbox

- **Files**: db.go, outbox.go (new)
- **Dependencies**: none
- **Description**: Rows wait.

### PR 2: Worker

- **Files**: the delivery worker, its tests
- **Dependencies**: PR 1
- **Description**: It sends if a &lt;< b.
- **Acceptance**: A row is sent.

### PR 3: Page

- **Files**: page.go
- **Dependencies**: PR 2
- **Description**: A list.

## Review Record

### Issues still open

- I2: The disk may fill.

### Rulings

- I1: Too long. **Ruling:** Keep a week.

### The operator's words that were replaced

Keep a decade.
`
)

func (p project) document(text string) Design {
	p.write("retries.md", text)
	return p.read("retries.md")
}

func TestABriefOfADesignDocument(t *testing.T) {
	p := newProject(t, "db.go")
	d := p.document(documentText)
	p.Equal(d.Session, "0000000a")
	p.Equal(len(d.Warnings), 0)
	p.Equal(len(p.slice(d, "PR2").Targets), 0)
	brief := p.brief(d, "PR2")
	for title, want := range map[string][]string{
		"Read this first":        {"PR2 rests on PR1 (Outbox)", "outbox.go is missing", "solve retries.md --slice PR1"},
		"What to build":          {"a << b"},
		"Acceptance check":       {"A row is sent."},
		"Files":                  {"the delivery worker"},
		"Why":                    {"Catch up."},
		"The operator's rulings": {"Keep a week."},
		"Decisions to carry out": {"A table.", "CREATE TABLE outbox"},
		"Open questions":         {"Who is paged?"},
		"What the review left":   {"The disk may fill."},
		"Out of scope":           {"Ordering.", "A broker.", "PR3 (Page)"},
		"Included in case":       {"#### Waits", "1 << n"},
	} {
		p.Contains(under(brief, title), want...)
	}
	p.Lacks(under(brief, "Why"), "Ordering")
	p.Lacks(brief, "hidden", "&lt;", "a decade")
}

func TestAPRIsFoundHoweverItIsSpelled(t *testing.T) {
	p := newProject(t)
	d := p.document(documentText)
	for _, typed := range []string{"PR2", "pr2", "2", "pr-2", "PR 2", "#2", "PR #02"} {
		p.Equal(p.slice(d, typed).Name, "Worker")
	}
	for _, typed := range []string{"", "PR9", "S2"} {
		_, err := d.Find(typed)
		p.Contains(err.Error(), "one of PR1, PR2, PR3")
	}
	_, err := p.document(strings.Replace(documentText, "### PR 3", "### PR 2", 1)).Find("2")
	p.Contains(err.Error(), "more than one PR2")
}

func TestADocumentThatWasNotApprovedWholeWarns(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(documentText, approved, "UNAPPROVED, with 1 issue open", 1): "No reviewer has approved",
		strings.Replace(documentText, approved, "PARTLY REVIEWED", 1):               "were not reviewed",
		strings.Replace(documentText, "**Review:**", "Mine", 1):                     "no Review line",
		strings.Replace(documentText, "**: PR 2", "**: PR 7", 1):                    `depends on "PR7"`,
	} {
		p := newProject(t)
		d := p.document(text)
		p.Contains(strings.Join(d.Warnings, " "), want)
		p.Contains(under(p.brief(d, "PR1"), "Read this first"), want)
	}
}

func TestOnlyPathsBecomeWriteTargets(t *testing.T) {
	p := newProject(t, "app/worker.py", "app/util.py", "lib/util.py", "my notes/a b.md", "app/(shop)/[id].tsx")
	for files, want := range map[string]string{
		"the retry worker, database schema, tests":       "",
		"CI/CD, client/server glue, N/A, Node.js, e.g.":  "",
		"../secrets.txt, /etc/passwd, .git/config, *.md": "",
		"`app/new.py` (new, small), app/":                "app/new.py|app",
		"worker.py, util.py, outbox.go, Makefile":        "app/worker.py|outbox.go|Makefile",
		"app/a.py and app/b.py; tests for both":          "app/a.py|app/b.py",
		"app/{a, b}.py, locales/*.json":                  "app/a.py|app/b.py|locales",
		"**app/worker.py:12**, [lib/x.py](../lib/x.py).": "app/worker.py|lib/x.py",
		"my notes/a b.md, app/(shop)/[id].tsx, lib":      "my notes/a b.md|app/(shop)/[id].tsx|lib",
	} {
		paths, _ := p.tree().targets(strings.Split(files, ", "))
		if got := strings.Join(paths, "|"); got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}

func TestADocumentAsIssuesAndAsAFlowchart(t *testing.T) {
	p := newProject(t)
	d := p.document(documentText)
	p.Contains(d.Flowchart(), `n2["PR2: Worker"]`, "n1 --> n2")
	issue := d.Issues()["issues/retries/02-pr2-worker.md"]
	p.Contains(issue, "# retries PR2: Worker\n", "a &lt;< b", "Keep a week.", "`gatehouse/0000000a/PR2`")
	p.Lacks(issue, "is missing")
}

func TestADocumentPastedWithNoBreakSpacesReadsTheSame(t *testing.T) {
	p := newProject(t)
	pasted := strings.NewReplacer("PR 2: Worker", "PR\u00a02:\u00a0Worker", "- **Files**: db", "-\u00a0**Files**:\u00a0db", " · ", "\u00a0· ")
	p.Equal(p.brief(p.document(pasted.Replace(documentText)), "2"), p.brief(p.document(documentText), "2"))
}

func TestABriefHasTheNotesOfAPlanAndNotWhatWasReplaced(t *testing.T) {
	p := newProject(t)
	d := p.document("# T\n\n## Review Record\n\n### The operator's words that were replaced\n\n```\nA flag day.\n```\n\n" +
		"## PR Plan\n\n### PR 1: Mend \\_\\_init\\_\\_\n\n- **Description**: 2\\*3 &lt;< 1\n\n### Notes\n\nMerge on a Monday.\n")
	p.Equal(len(d.Slices), 1)
	brief := p.brief(d, "PR1")
	p.Contains(brief, "Mend __init__", "2*3 << 1", "Merge on a Monday.")
	p.Lacks(brief, "A flag day.")
}

func TestABriefHasAllThatAPlanSaysBesideItsPRs(t *testing.T) {
	const (
		rule   = "Keep each behind the flag."
		listed = "1. **Outbox**\n   - Files: db.go\n2. **Worker**\n   - Files: worker.go\n\n"
		first  = "### PR 1: Outbox\n\n- **Files**: db.go\n\n"
		second = "### PR 2: Worker\n\n- **Files**: worker.go\n\n"
	)
	for name, plan := range map[string]string{
		"after a list":          listed + rule,
		"after a table":         "| PR | Title |\n|---|---|\n| 1 | Outbox |\n| 2 | Worker |\n\n" + rule,
		"under a label":         first + second + "**Notes**\n\n" + rule,
		"in bold, before":       "**Note:** " + rule + "\n\n" + first + second,
		"in a list, before":     "- " + rule + "\n\n" + first + second,
		"under a PR's heading":  first + "#### Migration\n\n" + rule + "\n\n" + second,
		"as a numbered step":    first + "#### 1. Migrate\n\n" + rule + "\n\n**2. Check**\n\n" + second,
		"in a second such plan": first + second + "## PR Plan (later)\n\n- " + rule,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			d := p.document("# T\n\n## PR Plan\n\n" + plan + "\n")
			p.Equal(len(d.Slices), 2)
			p.Contains(p.brief(d, "1"), rule)
		})
	}
}

func TestAPRsFieldsMayStandUnderLabelsOfTheirOwn(t *testing.T) {
	p := newProject(t)
	d := p.document("# T\n\n## PR Plan\n\n### PR 1: Outbox\n\nRows wait.\n\n### PR 2: Worker\n\n**Files:**\n\n- db.go\n- worker.go\n\n" +
		"**Dependencies**:\n- PR 1\n\n#### Acceptance\n\nA row is sent.\n")
	worker := p.slice(d, "2")
	p.Equal(worker.Targets, []string{"db.go", "worker.go"})
	p.Equal(worker.DependsOn, []string{"PR1"})
	p.Equal(worker.Acceptance, "A row is sent.")
}

func TestANonGoalWithAHeadingOfItsOwnIsNoGoal(t *testing.T) {
	p := newProject(t)
	d := p.document(strings.Replace(documentText, "- Ordering.", "#### Billing\n\nInvoices.\n\n**Login**\n\nPasswords.\n\n### Measures\n\nNone lost.", 1))
	brief := p.brief(d, "PR1")
	p.Contains(under(brief, "Out of scope"), "Invoices.", "Passwords.")
	p.Contains(under(brief, "Why"), "None lost.")
}

func TestAnApprovalFromBeforeTheAnswersWarns(t *testing.T) {
	p := newProject(t)
	d := p.document(documentText + "\n### Answers to open questions\n\n- Who is paged? **Answer:** Add a pager.\n")
	p.Contains(strings.Join(d.Warnings, " "), "after its review")
}
