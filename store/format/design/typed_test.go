package design

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/recordtitle"
	"gatehouse/store/format/markdown"
)

const ownersFold = "<details><summary>Legal has NOT signed off</summary>\n\nSee the ticket.\n\n</details>"

func TestTheOperatorsFoldInASummaryIsKeptWhole(t *testing.T) {
	for _, format := range []int{1, 2} {
		for _, typed := range []string{ownersFold, "<details open>\n<summary>Mind</summary>\n\nThis.\n\n</details>"} {
			a := extendedExample()
			a.Format = format
			a.Description = strings.Repeat("The opening. ", 50) + "\n\n" + strings.Repeat("The rest. ", 60)
			draft := strings.Replace(file.Draft("", a), "\nThe rest.", "\n"+typed+"\n\nThe rest.", 1)
			b := chosenBlock(t, file.Choose(draft, a))
			_, replaced, _ := strings.Cut(b.Text, replacedHeading)
			_, _, extra := b.Sealed()
			if !strings.Contains(replaced, markdown.Quote(typed)) || strings.Count(replaced, "details") != 2 || extra != "" {
				t.Errorf("format %d keeps:\n%s", format, replaced)
			}
		}
	}
}

func TestFormat1KeepsASummaryLineForLine(t *testing.T) {
	a := extendedExample()
	a.Format = 1
	const typed = keepStart + "\n\nMine.\n\n" + foldEnd
	draft := strings.Replace(file.Draft("", a), summaryHeading, summaryHeading+"\n\n"+typed, 1)
	if text := file.Choose(draft, a); !strings.Contains(text, markdown.Quote(typed)) {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheScreenShowsTheOperatorsFoldAndNoneOfOurs(t *testing.T) {
	a := fullExample("Words.")
	a.HandEdits = slices.Repeat(a.HandEdits, 4)
	text := file.Choose("", a)
	a.Session = "later"
	text = file.Choose(text, a)
	a.Session = "draft"
	shown := ForScreen(ownersFold + "\n\n" + file.Draft(text, a))
	if !strings.Contains(shown, ownersFold) || strings.Count(shown, "details>") != 2 {
		t.Errorf("got:\n%s", shown)
	}
}

func TestAFenceTypedIntoADraftIsReadAsASketch(t *testing.T) {
	const (
		code  = "if ok:\n    mark()\n\n- commit()"
		fence = "```py\n" + code + "\n```"
	)
	indented := func(indent string) string {
		return "\n\n" + indent + strings.ReplaceAll(fence, "\n", "\n"+indent) + "\n"
	}
	a := extendedExample()
	a.Architecture = []Decision{{Area: "Lease", Choice: "60 seconds.", Rationale: "Workers die."}}
	a.Sketches = []Sketch{{Title: "Table", Language: "sql", Code: "create;"}}
	for name, c := range map[string]struct{ after, typed, title string }{
		"under a choice":       {after: "60 seconds.", typed: indented("  "), title: "Lease"},
		"under a reason":       {after: "Workers die.", typed: indented("    "), title: "Lease"},
		"at the margin":        {after: "60 seconds.", typed: indented(""), title: "Lease"},
		"in a list":            {after: "- One server.", typed: indented("  "), title: recordtitle.KnownLimits},
		"a second in a sketch": {after: "create;\n  ```", typed: indented("  "), title: "Table"},
		"with no title":        {after: "#### " + recordtitle.Sketches, typed: indented(""), title: untitled},
	} {
		b, _ := Of(strings.Replace(file.Draft("", a), c.after, c.after+c.typed, 1), a.Session)
		got := b.Written()
		hasBoth := slices.Contains(got.Sketches, a.Sketches[0]) && slices.Contains(got.Sketches, Sketch{Title: c.title, Language: "py", Code: code})
		if !hasBoth || len(got.Sketches) != 2 || !slices.Equal(got.Architecture, a.Architecture) || !slices.Equal(got.KnownLimits, a.KnownLimits) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnEscapeThatChangesWhatGitHubShowsIsSealed(t *testing.T) {
	text := file.Choose("", fullExample("Try 3~5 or 6~8 times, for $n$ rows."))
	for _, escape := range []string{`\~`, `\$`} {
		recorded, now, _ := chosenBlock(t, strings.ReplaceAll(text, escape, escape[1:])).Sealed()
		if recorded == now {
			t.Errorf("%s lost its backslash unnoticed", escape)
		}
	}
}

func TestStraySpacesChangeNoReading(t *testing.T) {
	text := file.Choose("", fullExample("Words."))
	want, _ := chosenBlock(t, text).Parse()
	got, _ := chosenBlock(t, strings.ReplaceAll(text, "#### ", "####\u00a0")).Parse()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("with no-break spaces:\ngot  %+v\nwant %+v", got, want)
	}
	if shown := ForScreen(strings.ReplaceAll(text, "\n", " \n")); strings.Contains(shown, "flowchart") {
		t.Errorf("with spaces at the ends of lines:\n%s", shown)
	}
}
