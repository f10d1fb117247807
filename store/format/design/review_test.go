package design

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/store/format/markdown"
)

// marked is a sentence in which markdown would take many characters for its own.
const marked = `Use 2*3*4, pkg/__init__.py, 3~5 or 6~8, ^\d+\.\d+$, C:\<user>, &lt; and **bold** or ` + "`a\\*b`."

// fullExample has words with marks in every field.
func fullExample(words string) Alternative {
	a := extendedExample()
	a.Date = "2026-03-09"
	a.Hash = "6e4f0ddcd801"
	a.Ranking = "c1 > c2. " + words
	a.Description = words + "\n\nMind:\n- " + words + "\n\n```js\nlet a = 2*3\n```"
	a.Architecture = []Decision{
		{Area: "__init__.py", Choice: words, Rationale: words, Anchor: words, Source: "Scope, In", File: "a/__b__.py:3", Line: "x = 2*3"},
		{Area: "Status", Choice: "- " + words, Rationale: "1. " + words},
	}
	a.UX = []Decision{{Area: "Page", Choice: "A list.", Rationale: "It is plain.", ByOperator: true}}
	for _, items := range a.plainLists() {
		*items = []string{words, "# " + words}
	}
	a.Sketches[0].Title = words
	a.HandEdits = []HandEdit{{Of: "design", Where: "D1 · __init__.py", Was: "Wait.", Now: words}, {Of: "slices", Where: "S1", Now: "S2 was merged into S1"}}
	a.Coverage = []Coverage{{
		ID: "R1", Tier: 1, Source: "Desired Outcome", Text: "Lose 0~1 rows.", Status: "covered", How: words, Decisions: []string{"__init__.py", "Page"},
	}}
	a.SlicingRationale = words
	a.Slices[0].Name = "Pack __init__.py"
	a.Slices[0].Description = words
	a.Slices[0].Acceptance = words
	a.Slices[0].WriteTargets = []string{"pkg/__init__.py", "_a/_b_/c.go"}
	a.Verification = []Entry{{Text: "Coverage: check (--sonnet 1) — ESCALATE, 1 gap (claims_checked: 3, rounds: 1)", Details: []string{words}}}
	a.AuditTrail = []Entry{{Text: words, Details: []string{}}}
	a.Candidates = []Candidate{{ID: "c1", Rank: 1, Angle: "fewest parts", Summary: words, Strongest: words, GivesUp: words}}
	a.Approvals = []Approval{{Of: "Design", By: "_ada_", At: "2026-03-09T10:00:00Z", Via: "app", Seen: "abc"}}
	return a
}

func chosenBlock(t *testing.T, text string) Block {
	t.Helper()
	b, ok := Chosen(text)
	if !ok {
		t.Fatalf("nothing is chosen in:\n%s", text)
	}
	return b
}

func TestEveryFieldIsReadBackAsItWasWritten(t *testing.T) {
	want := fullExample(marked)
	b := chosenBlock(t, file.Choose("", want))
	if got := b.Written(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	parsed, _ := b.Parse()
	want.Description = strings.Replace(want.Description, "Mind:\n", "Mind:\n\n", 1)
	if got := parsed.Plain(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestWhatIsTypedIntoADraftIsReadAsTyped(t *testing.T) {
	a := extendedExample()
	a.Architecture = []Decision{{Area: "Lease", Choice: "60 seconds.", Rationale: "Workers die.", Anchor: "Lose none.", Source: "Scope"}}
	text := strings.NewReplacer(
		"- One server.", "* Wrapped, with 2*3*4 and\n  __init__.py and \\d+\\.\n\n1. Numbered.\n\nA paragraph.",
		"- **D1 · Lease:** 60 seconds.", "- **Retry**: Twice.\n- **D1 · Lease:** 30 seconds.\n  - Not more.",
		"#### Assumptions\n\nNone.", "#### Assumptions\n\nNone.\n- Load is low.",
	).Replace(file.Draft("", a))
	b, _ := Of(text, a.Session)
	got := b.Written()

	a.Architecture[0].Choice = "30 seconds. Not more."
	decisions := []Decision{{Area: "Retry", Choice: "Twice."}, a.Architecture[0]}
	limits := []string{`Wrapped, with 2*3*4 and __init__.py and \d+\.`, "Numbered.", "A paragraph."}
	if !slices.Equal(got.Architecture, decisions) || !slices.Equal(got.KnownLimits, limits) || !slices.Equal(got.Assumptions, []string{"Load is low."}) {
		t.Errorf("got %+v", got)
	}
}

// inSight returns the lines that no fold hides, but for blank ones.
func inSight(t *testing.T, text string) []string {
	t.Helper()
	var lines []string
	depth := 0
	for _, l := range markdown.Scan(text) {
		if depth == 0 && !l.Blank() {
			lines = append(lines, l.Text)
		}
		if foldStart.MatchString(l.Text) {
			depth++
		} else if l.Text == foldEnd {
			depth--
		}
	}
	if depth != 0 {
		t.Errorf("%d folds are left open:\n%s", depth, text)
	}
	return lines
}

func TestWhatIsInSight(t *testing.T) {
	a := fullExample("Words.")
	opening := strings.Repeat("The opening. ", 50) + "Ends."
	a.Description = opening + "\n\nMind:\n- " + strings.Repeat("A surprise. ", 60)
	text := File{Parent: "log rotation-20260309101500_THOUGHT"}.Choose("", a)
	seen := strings.Join(inSight(t, text), "\n")
	const top = "Parent: [[log rotation-20260309101500_THOUGHT]]\n# Design: Log rotation\nThe problem and the requirements are in " +
		"[`log rotation-20260309101500_THOUGHT.md`](log%20rotation-20260309101500_THOUGHT.md).\n## Agreed Solution Description\nThe opening."
	if !strings.HasPrefix(seen, top) || strings.Count(seen, opening) != 1 || !strings.Contains(text, "09\n\n**Status:** chosen\n\n**Goal:** Lose") {
		t.Errorf("in sight:\n%s", seen)
	}
	for _, wanted := range []string{"“Wait.” became “Words.”", "- **D3 · Page:** A list.", "  - Acceptance:", "```mermaid", "0 passed, and 1 did not pass"} {
		if !strings.Contains(seen, wanted) {
			t.Errorf("%q is not in sight:\n%s", wanted, seen)
		}
	}
	for _, folded := range []string{"Mind:", "Anchor:", "Tier 1", "--sonnet", "ESCALATE", "digest", "6e4f0ddcd801", "c1 > c2"} {
		if strings.Contains(seen, folded) || !strings.Contains(text, folded) {
			t.Errorf("%q is not folded away:\n%s", folded, seen)
		}
	}
}

func TestEachDescriptionInForceOrPendingIsSeenOnce(t *testing.T) {
	alternative := func(format int, session string) Alternative {
		a := extendedExample()
		a.Format = format
		a.Session = session
		a.Description = "Design of " + session + "."
		return a
	}
	text := file.Choose("", alternative(1, "old"))
	text = file.Choose(text, alternative(2, "earlier"))
	text = file.Choose(text, alternative(2, "chosen"))
	text = file.Draft(text, alternative(2, "draft"))
	seen := strings.Join(inSight(t, text), "\n")
	for words, times := range map[string]int{
		"Design of old.": 0, "Design of earlier.": 0, "Design of chosen.": 1, "Design of draft.": 1, "superseded by": 2, "# Design: X": 1, "| ID |": 1,
	} {
		if got := strings.Count(seen, words); got != times {
			t.Errorf("%q is seen %d times:\n%s", words, got, seen)
		}
	}
	old, _ := Blocks(text)[0].Parse()
	if old.Session != "old" || old.Description != "Design of old." || strings.Contains(text, replacedHeading) {
		t.Errorf("format 1 reads as %+v in:\n%s", old, text)
	}
	// A session that began in an earlier release may be the next to finish.
	text = file.Choose(text, alternative(1, "late"))
	if b := chosenBlock(t, text); b.N != 5 || b.KeepsSummary() || SummaryDrift(text, b) > 0 || strings.Count(text, "\n| ID |") != 1 {
		t.Errorf("format 1 after format 2:\n%s", text)
	}
}

func TestADraftSaysSoAndLeavesNothingBehind(t *testing.T) {
	a := fullExample(marked)
	for _, before := range []string{"", "Parent: [[x_THOUGHT]]\n\nMy notes.\n"} {
		text := file.Draft(file.Draft(before, a), a)
		if strings.Count(text, draftNote) != 1 || strings.Contains(file.Choose(text, a), draftNote) {
			t.Errorf("drafted:\n%s", text)
		}
		if got := file.Withdraw(text, a.Session); strings.TrimSpace(got) != strings.TrimSpace(before) {
			t.Errorf("withdrawn: %q", got)
		}
	}
}

func TestEveryChangedCharacterOfWordsOrCodeBreaksTheSeal(t *testing.T) {
	a := extendedExample()
	a.Description = "At -5 or 2*3*4, a<b.\n\n```js\nx = [1]\n```"
	text := chosenBlock(t, file.Choose("", a)).Text
	end := strings.Index(text, sealLabel)
	isContent := regexp.MustCompile(`[\w.,<=>{}\[\]]`)
	for at := strings.Index(text, "\n"); at < end; at++ {
		if !isContent.MatchString(text[at : at+1]) {
			continue
		}
		if markdown.Tidy(text[:at]+text[at+1:end]) == markdown.Tidy(text[:end]) {
			t.Errorf("nothing notices the loss of the last character of %q", text[max(at-20, 0):at+1])
		}
	}
	for old, edited := range map[string]string{"At -5": "At 5", "2\\*3": "2+3", "ID int": "ID uint", "| routine |": "| routine | x |"} {
		recorded, now, _ := chosenBlock(t, strings.ReplaceAll(text, old, edited)).Sealed()
		if recorded == now {
			t.Errorf("%q became %q unnoticed", old, edited)
		}
	}
}

func TestAHandEditIsToldInBrief(t *testing.T) {
	const passage = "A worker holds its lease for 60 seconds and then gives it up, so that another can try the row again in 5 minutes."
	for want, edit := range map[string]HandEdit{
		"“… its lease for 60 seconds and then …” became “… its lease for 30 seconds and then …”": {
			Was: passage, Now: strings.Replace(passage, "60", "30", 1),
		},
		"“A worker holds its lease … row again in 5 minutes.” became “A job holds its lease … row again in 9 minutes.”": {
			Was: passage, Now: strings.NewReplacer("worker", "job", "5", "9").Replace(passage),
		},
		"“… た後に六十秒待…” became “… た後に三十秒待…”":             {Was: "送信に失敗した後に六十秒待ちます", Now: "送信に失敗した後に三十秒待ちます"},
		"added “" + strings.Repeat("word ", 24) + "…”": {Now: strings.Repeat("word ", 90)},
		"removed “One server.”":                        {Was: "One server."},
	} {
		edit.Of = "design"
		edit.Where = "D2 · Lease"
		if got := edit.Brief(); got != "Edited by hand in the design (D2 · Lease): "+want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTheGraphLeavesOutArrowsThatOthersImply(t *testing.T) {
	got := graph([]Slice{
		{ID: "S1", Name: `A "<b>" __c__`},
		{ID: "S2", Name: "B", DependsOn: []string{"S1"}},
		{ID: "S3", Name: "C"},
		{ID: "S-final", Name: "D", DependsOn: []string{"S1", "S2", "S3"}},
	})
	const arrows = "\"]\n    n1 --> n2\n    n2 --> n4\n    n3 --> n4\n```"
	if !strings.HasSuffix(got, arrows) || !strings.Contains(got, `n1["S1 · A #34;#60;b#62;#34; #95;#95;c#95;#95;"]`) {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheScreenGetsPlainWordsOnce(t *testing.T) {
	a := fullExample("Words.")
	a.Description = "Only here: 2*3*4, __init__.py."
	shown := ForScreen(file.Choose("", a) + "\n## My notes\n\n2\\*3\n")
	for words, times := range map[string]int{
		a.Description: 1, "##### D3 · Page\n": 1, "- Coverage: did not pass\n": 1, "\n\n## My notes\n\n2\\*3\n": 1,
		"ESCALATE": 0, "details>": 0, "<!--": 0, "flowchart": 0,
	} {
		if got := strings.Count(shown, words); got != times {
			t.Errorf("%q is shown %d times:\n%s", words, got, shown)
		}
	}
}
