package designtext

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/store/format/designdoc"
)

func under(title, body string) designdoc.Document {
	return designdoc.Document("# T\n\n## " + title + "\n\n" + body + "\n\n## End\n")
}

func bodyOf(doc designdoc.Document, title string) string {
	s, _ := doc.Section(title)
	return s.Body
}

func TestQuestionsAreToldFromAllElse(t *testing.T) {
	// left is the section once every question is answered.
	for _, c := range []struct{ name, body, asked, left string }{
		{name: "a list", body: "- Why?\n  - So\n  - Not\n    at all\n- Retention", asked: "Why?[So Not at all] Retention[]", left: "None."},
		{name: "an aside", body: "- Why?\n\n### Out of scope\n\n- Billing?\n\n#### More\n\n- Who?", asked: "Why?[]", left: "### Out of scope\n\n- Billing?\n\n#### More\n\n- Who?"},
		{name: "an aside in bold", body: "1. Why?\n\n**Non-goals**\n- Billing", asked: "Why?[]", left: "**Non-goals**\n- Billing"},
		{name: "an aside by any name", body: "- Why?\n\n### Not doing\n\n- Billing", asked: "Why?[]", left: "### Not doing\n\n- Billing"},
		{name: "prose", body: "We met.\n\nWhich store?\n\n- Redis\n- Postgres\n\nThanks.", asked: "Which store?[Redis Postgres]", left: "We met.\n\nThanks."},
		{name: "a question to a line", body: "Why?\nWho?", asked: "Why?[] Who?[]", left: "None."},
		{name: "an introduction", body: "What is left?\n\n- Why?", asked: "Why?[]", left: "What is left?"},
		{name: "headings", body: "### Why?\n\nIt costs.\n\n- So\n- Not\n\n```\nx?\n```", asked: "Why? It costs.[So Not]", left: "```\nx?\n```"},
		{name: "groups", body: "### Storage\n\n- Where?\n- A fact.", asked: "Where?[]", left: "### Storage\n\n- A fact."},
		{name: "a topic", body: "### Retention\n\n- A day\n- A week", asked: "Retention[A day A week]", left: "None."},
		{
			name: "a table", body: "| Question | Answer |\n|---|---|\n| Why `a|b`? | TBD |\n| Who? | Ann |", asked: "Why `a|b`?[]",
			left: "| Question | Answer |\n|---|---|\n| Who? | Ann |",
		},
		{name: "a comment", body: "- Why? <!-- ask\n- Who?\n-->", asked: "Why?[]", left: "<!-- ask\n- Who?\n-->"},
		{name: "lettered options", body: "- [ ] Which?\n  - A: this\n  - B: that", asked: "Which?[A: this B: that]", left: "None."},
		{name: "no answer yet", body: "- Why? Answer: TBD", asked: "Why? Answer: TBD[]", left: "None."},
		{name: "settled", body: "- [x] Why?\n- ~~Who?~~\n- How? **Answer:** So.\n- When? → Now\n- Where? (resolved)\n- What?\n  - Decided: that"},
		{name: "none", body: "None. See https://x.example/?q=1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			doc := under("Open Questions", c.body)
			var asked []string
			for _, q := range Questions(doc) {
				asked = append(asked, fmt.Sprint(q.Text, q.Options))
				doc = WithoutQuestion(doc, q.Text)
			}
			is.Equal(strings.Join(asked, " "), c.asked)
			is.Equal(doc, under("Open Questions", cmp.Or(c.left, c.body)))
		})
	}
}

func TestANewQuestionGoesAheadOfTheSubsections(t *testing.T) {
	doc := WithQuestions(under("Open Questions", "- Why?\n\n### Out of scope\n\n- Billing"), []designdoc.Question{{Text: "why"}, {Text: "Is <T> | U?"}})
	testkit.T{TB: t}.Equal(bodyOf(doc, "Open Questions"), "- Why?\n\n- Is <T> | U?\n\n### Out of scope\n\n- Billing")
}

func TestEntriesAreToldFromNotes(t *testing.T) {
	const entry = "### PR 9: New"
	for _, c := range []struct{ body, replaced string }{
		{body: "Intro.\n\n1. One\n2. Two\n\n```\ncode\n```\n\n### Risks\n\n- Many", replaced: "Intro.\n\n```\ncode\n```\n\n" + entry + "\n\n### Risks\n\n- Many"},
		{body: "- Be small.\n\n### PR 1: One\n\n### PR 2: Two\n\n### Risks", replaced: "- Be small.\n\n" + entry + "\n\n### Risks"},
		{body: "### One\n\n### Two\n\n### Notes", replaced: entry + "\n\n### Notes"},
		{body: "| PR | Title |\n|-|-|\n| 1 | One |\n| 2 | Two |\n\nSoon.", replaced: "Soon.\n\n" + entry},
	} {
		is := testkit.T{TB: t}
		doc := under("PR Plan", c.body)
		var titles []string
		for _, pr := range PRs(doc) {
			titles = append(titles, pr.Title)
		}
		is.Equal(titles, []string{"One", "Two"})
		is.Equal(bodyOf(WithEntries(doc, "PR Plan", entry), "PR Plan"), c.replaced)
	}
}

func TestAnEditChangesOnePlace(t *testing.T) {
	const doc = "Top.\n\n## A\n\n- one\n- two\n\n## B (v1)\n\none\n\n## B (v2)\n\none\n\n## A\n\nthree\n"
	for _, c := range []struct {
		edit           Edit
		old, now, fail string
	}{
		{edit: Edit{Old: "Top", New: "First"}, old: "Top", now: "First"},
		{edit: Edit{In: "B (v2)", Old: "one", New: "$1"}, old: "(v2)\n\none", now: "(v2)\n\n$1"},
		{edit: Edit{In: "A", Old: "three", New: "3"}, old: "three", now: "3"},
		{edit: Edit{In: "A", Old: "- one"}, old: "- one\n", now: ""},
		{edit: Edit{In: "A", New: "- more"}, old: "- two", now: "- two\n- more"},
		{edit: Edit{Old: "one"}, fail: "3 times"},
		{edit: Edit{In: "A", Old: "Top"}, fail: "0 times"},
		{edit: Edit{In: "C", New: "x"}, fail: "no such section"},
	} {
		got, err := c.edit.Apply(doc)
		testkit.T{TB: t}.Contains(fmt.Sprint(err), cmp.Or(c.fail, "<nil>"))
		testkit.T{TB: t}.Equal(string(got), strings.Replace(doc, c.old, c.now, 1))
	}
}

func TestASectionKeepsTheSubsectionsThatAreNotSent(t *testing.T) {
	doc := WithSection(under("A", "Old.\n\n### One\n\nOld one.\n\n### Two\n\nOld two."), "A", "New.\n\n## One\n\nNew one.")
	testkit.T{TB: t}.Equal(bodyOf(doc, "A"), "New.\n\n### One\n\nNew one.\n\n### Two\n\nOld two.")
}

func TestOnlyAModelsLinesAreEscaped(t *testing.T) {
	const own = "# T\n\n- Mine <br> _here_\n"
	var a Authorship
	a.Typed("", own)
	got := a.ForFile(own + "- Its <T> __init__\n\n## Of <T>\n\n<!-- hidden -->\n\n```go\na << b\n```\n")
	testkit.T{TB: t}.Equal(string(got), own+"- Its &lt;T> \\_\\_init\\_\\_\n\n## Of &lt;T>\n\n&lt;!-- hidden -->\n\n```go\na << b\n```\n")
}

func TestADocumentOfOursIsReadWithoutItsEscapes(t *testing.T) {
	const (
		line    = "**Review:** approved by the reviewer after 1 round · 2026-01-02 · session 0123abcd\n\n"
		written = "## A\n\n- Shift a &lt;< b in \\_\\_init\\_\\_.\n\n\\# No heading, and &lt;!-- no comment -->\n"
	)
	is := testkit.T{TB: t}
	var a Authorship
	doc := a.Adopt(line + written)
	is.Contains(string(doc), "- Shift a << b in __init__.", "\\# No heading")
	is.Contains(string(a.ForFile(doc)), written)
}

func TestChangedSectionsAreNamed(t *testing.T) {
	const was = "# T\n\n## A\n\none\n\n## B\n\n## A\n\ntwo\n"
	for now, want := range map[string]string{
		was + "\n":                            "",
		strings.Replace(was, "two", "2", 1):   "A",
		strings.Replace(was, "T", "U", 1):     "The opening",
		strings.Replace(was, "# B", "# C", 1): "C, B",
	} {
		testkit.T{TB: t}.Equal(strings.Join(ChangedSections(was, designdoc.Document(now)), ", "), want)
	}
}
