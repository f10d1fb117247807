package solution

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/safetext"
	designfile "gatehouse/store/format/design"
)

func smallDraft() draft {
	d := draft{list: checklist{
		{ID: "R1", Tier: 1, Field: "outcome", Source: "Desired Outcome", Text: "An event arrives within 60 seconds."},
		{ID: "R2", Tier: 1, Field: "outcome", Source: "Desired Outcome", Text: "None is lost."},
	}}
	d.Design = design{
		Description: "Events are stored.\n\nA worker sends <them>.",
		Architecture: []decision{
			{Area: "Leases", Choice: "Hold a row for 60 seconds.", Rationale: "A worker may die.", Anchor: "R1", File: "worker.py:3"},
		},
		UX:          []decision{{Area: "Dashboard", Choice: "List failures.", Rationale: "People ask.", Anchor: none, File: none}},
		Assumptions: []string{},
		Lines:       map[string]string{"worker.py:3": "LEASE = 60"},
	}
	d.Design.Sketches = []sketch{{Title: "Table", Language: "sql", Code: "CREATE TABLE t (\n\tid int\n\n# no heading\n);"}}
	d.Design.Limits = []string{"One worker.", "No order\nis kept."}
	return d
}

func citeSample(citation string) (string, error) {
	if citation != "app.py:7" {
		return "", errors.New("there is no such file")
	}
	return "def emit():", nil
}

func TestAnEditIsReadInTheOperatorsWords(t *testing.T) {
	type edits = []designfile.HandEdit
	cases := []struct {
		name, old, now string
		want           edits
	}{
		{name: "nothing", want: nil},
		{name: "a number", old: "for 60", now: "for 30", want: edits{{Where: "D1 · Leases", Was: "Hold a row for 60 seconds.", Now: "Hold a row for 30 seconds."}}},
		{name: "marks", old: "List failures.", now: `List <b> 2*3*4, 3~5, __init__.py, ^\d+\.$ &amp; <!-- c`,
			want: edits{{Where: "D2 · Dashboard", Was: "List failures.", Now: `List <b> 2*3*4, 3~5, __init__.py, ^\d+\.$ &amp; <!-- c`}}},
		{name: "a name", old: "D1 · Leases", now: "D1 · Locks", want: edits{{Where: "D1 · Locks", Was: "Leases", Now: "Locks"}}},
		{name: "a reason with no gap", old: "failures.\n\n*Why:* People ask.", now: "failures.\nWhy: Support asks.",
			want: edits{{Where: "D2 · Dashboard", Was: "People ask.", Now: "Support asks."}}},
		{name: "grounds", old: assumedLine, now: "> R2\n> app.py:7", want: edits{{Where: "D2 · Dashboard", Now: "R2, app.py:7"}}},
		{name: "a new decision", old: "## Data", now: "### Jitter\nVary it.\n\n## Data", want: edits{{Where: "D3 · Jitter", Now: "Vary it."}}},
		{name: "a dropped decision", old: "### D2 · Dashboard\n\nList failures.\n\n*Why:* People ask.\n\n" + assumedLine,
			want: edits{{Where: "Dashboard", Was: "List failures."}}},
		{name: "code", old: "\tid int", now: "\tid bigint", want: edits{{
			Where: "Table", Was: "CREATE TABLE t (\n\tid int\n\n# no heading\n);", Now: "CREATE TABLE t (\n\tid bigint\n\n# no heading\n);",
		}}},
		{name: "indentation", old: "\tid int", now: "id int", want: edits{{
			Where: "Table", Was: "CREATE TABLE t (\n\tid int\n\n# no heading\n);", Now: "CREATE TABLE t (\nid int\n\n# no heading\n);",
		}}},
		{name: "a name like a number", old: "D2 · Dashboard", now: "D3.js charts", want: edits{{Where: "D2 · D3.js charts", Was: "Dashboard", Now: "D3.js charts"}}},
		{name: "a reason that starts with marks", old: "*Why:* People ask.", now: "Why:__init__ runs.",
			want: edits{{Where: "D2 · Dashboard", Was: "People ask.", Now: "__init__ runs."}}},
		{name: "code under a decision", old: "List failures.", now: "List failures.\n```\nGET /f\n```", want: edits{{Where: "Dashboard", Now: "GET /f"}}},
		{name: "entries", old: "- One worker.", now: "* One worker only.\n1. Slow at night.", want: edits{
			{Where: "Known limits", Was: "One worker.", Now: "One worker only."}, {Where: "Known limits", Now: "Slow at night."},
		}},
		{name: "a list that was empty", old: "## Known", now: "## test plan:\n\nKill it.\n\n## Known", want: edits{{Where: "Test plan", Now: "Kill it."}}},
		{name: "a section of their own", old: "## Known", now: "## Rollout\n\nOne shop first.\n\n## Known", want: edits{
			{Where: "Description", Now: "**Rollout**"}, {Where: "Description", Now: "One shop first."},
		}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			check := testkit.T{TB: t}
			d := smallDraft()
			check.Contains(d.designView().Text, c.old)
			text := strings.Replace(d.designView().Text, c.old, c.now, 1)
			for i := range c.want {
				c.want[i].Of = designPart
			}
			asSavedOnWindows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
			for _, saved := range []string{text, asSavedOnWindows} {
				written, err := d.asEdited(saved, citeSample)
				check.Must(err)
				check.Equal(handEdits(d.Design, written), c.want)
			}
		})
	}
}

func TestAFaultyEditIsRefusedWithItsLineAndItsCure(t *testing.T) {
	cases := []struct{ old, now, want string }{
		{old: "within 60", now: "within 30", want: "line 13: this quotes R1, which says “An event arrives within 60 seconds.”"},
		{old: "LEASE = 60", now: "LEASE = 30", want: "line 15: this quotes worker.py:3, which says `LEASE = 60`"},
		{old: assumedLine, now: "> R9", want: "R9 is no requirement"},
		{old: assumedLine, now: "> R1\n> R2", want: "rests on R1 already"},
		{old: assumedLine, now: "> gone.py:1", want: "gone.py:1 cannot be cited: there is no such file"},
		{old: "D2 · Dashboard", now: "leases", want: "two decisions are called “leases”"},
		{old: "### D2 · Dashboard\n", now: "", want: "this belongs to no decision"},
		{old: "### D1", now: "## Jitter\n\nVary it.\n\n### D1", want: "line 7: the heading “Jitter” ends the decisions"},
		{old: "List failures.", now: "List failures, see\n# 12 for more.", want: "the heading “12 for more.” ends the decisions"},
		{old: "### D2", now: "## Test plan\n\n### D2", want: "the heading “Test plan” ends the decisions"},
		{old: "List failures.\n\n", now: "", want: "“Dashboard” does not say what is decided"},
		{old: ");\n```", now: ");", want: "line 31: this code fence is never closed"},
		{old: "### Table\n", now: "### Table\n\nA remark.\n", want: "holds only code"},
		{old: "Events are stored.\n\nA worker sends <them>.", now: "", want: "line 1: the design has no description"},
		{old: smallDraft().designView().Text, now: "Make it faster.", want: "the design has no decision"},
	}
	for _, c := range cases {
		d := smallDraft()
		_, err := d.asEdited(strings.Replace(d.designView().Text, c.old, c.now, 1), citeSample)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %q", c.now, c.old, err, c.want)
		}
	}
}

// Whatever a model has written, an edit of one passage must change no other.
func TestAnyDesignReadsBackFromItsOwnDocument(t *testing.T) {
	words := []string{
		"plain", "日本語", "#", "##", "## Known limits", ">", "> R2", "-", "*", "1.", "---", "```", "~~~", "`a`", "|", "=", "\\", "\\#", "<b>", "<!--", "-->",
		"&lt;", "*Why:*", "Why:", "D7 ·", "[a]: b", "\n", "\n\n", "\t", "__init__.py", "!["}
	random := rand.New(rand.NewPCG(15, 1))
	made := 0
	text := func() string {
		made++
		var b strings.Builder
		for range 1 + random.IntN(4) {
			b.WriteString(words[random.IntN(len(words))] + " ")
		}
		return strings.TrimSpace(b.String() + "no" + strconv.Itoa(made))
	}
	for range 1500 {
		d := smallDraft()
		d.Design.Description = text()
		d.Design.Sketches[0] = sketch{Title: text(), Language: text(), Code: text()}
		for _, field := range d.Design.texts() {
			*field = text()
		}
		document := safetext.Clean(d.designView().Text)
		written, err := d.asEdited(document, citeSample)
		if edits := handEdits(d.Design, written); err != nil || len(edits) > 0 {
			t.Fatalf("%v %q in:\n%s", err, edits, document)
		}
	}
}

func TestAnEditOfTheDescriptionChangesNothingElseInIt(t *testing.T) {
	for _, rest := range []string{
		"Call handlers[kind](event, ctx), vec![1] and a lone ` tick, &lt;b&gt; <b>.",
		"```py\n# a comment\n\\# and this\n\tx = 1\n```\nWhy: it runs.\n> A quote.",
		"## No heading\n\\# nor this\n> - # nor this\nNor this\n---\n\n```\nnever closed",
		"- ```\n  a\n  ```\n# forged\n```",
		"[a]: b\n\n| ID | Name |\n|---|---|\n| S1 | <!-- x |\n\n**Status:** chosen",
	} {
		check := testkit.T{TB: t}
		d := smallDraft()
		d.Design.Description = "Try 7 times.\n\n" + rest
		check.Equal(keepsToItself(bodyAsWritten(d.Design.Description)), true)
		written, err := d.asEdited(strings.Replace(d.designView().Text, "7 times", "8 times", 1), citeSample)
		check.Must(err)
		check.Equal(written.Description, "Try 8 times.\n\n"+rest)
	}
}
