package design

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func extendedExample() Alternative {
	return Alternative{
		Format:               2,
		Session:              "00000001",
		Description:          "A queue.",
		Sketches:             []Sketch{{Title: "The row", Language: "go", Code: "type Row struct {\n\tID int\n\n}"}},
		BehaviourChanges:     []string{"Sending is later."},
		FailureAndRollback:   []string{"Drop the table."},
		RejectedAlternatives: []string{"Memory: it is lost."},
		KnownLimits:          []string{"One server."},
		TestPlan:             []string{"Kill it.", "Start it."},
		Rulings:              []string{"Keep a week."},
		Findings:             []Entry{{Text: "F1: a race", Details: []string{"Mended."}}},
		SlicingRationale:     "By layer.",
		Slices: []Slice{{
			ID: "S1", Name: "Outbox", Type: "implementation", Idea: "layer", Model: "routine", Description: "Rows wait.",
			DependsOn: []string{}, WriteTargets: []string{"a.go"}, Delivers: []string{"R1"}, Acceptance: "A row outlives a crash.",
		}},
	}
}

var partHeading = regexp.MustCompile(`(?m)^#### (.*)$`)

func headings(text string) string {
	var titles []string
	for _, m := range partHeading.FindAllStringSubmatch(text, -1) {
		titles = append(titles, m[1])
	}
	return strings.Join(titles, "; ")
}

func TestTheOrderOfFormat2(t *testing.T) {
	const (
		design = "Chosen Solution Description; Operator's Rulings; Known Limits; Architecture Decisions; UX Decisions; " +
			"Assumptions; Rejected Alternatives; "
		notes = "Data and Interfaces; Changes to Existing Behaviour; Failure and Rollback; Test Plan"
	)
	chosenText := file.Choose("", extendedExample())
	b, _ := Chosen(chosenText)
	for text, want := range map[string]string{
		b.Design():                        design + notes,
		file.Draft("", extendedExample()): design + notes + "; Coverage Map; Change Log",
		chosenText: design + "Slices (from B2); " + notes +
			"; Coverage Map; Verification; Findings; Candidates; Change Log; Audit Trail; Approval",
	} {
		if got := headings(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFormat2IsReadBack(t *testing.T) {
	want := extendedExample()
	b, _ := Chosen(file.Choose("", want))
	got, faults := b.Parse()
	if len(faults) > 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v\nfaults: %v", got, want, faults)
	}
}

func TestFormat1HasNoPlaceForWhatFormat2Adds(t *testing.T) {
	full := extendedExample()
	bare := Alternative{
		Session: full.Session, Description: full.Description, SlicingRationale: full.SlicingRationale, Slices: slices.Clone(full.Slices),
	}
	bare.Slices[0].Acceptance = ""
	want := file.Choose("", bare)
	for format := range 2 {
		full.Format = format
		if got := file.Choose("", full); got != want {
			t.Errorf("format %d:\n%s", format, got)
		}
	}
}

func withSketch(session, code string) Alternative {
	a := extendedExample()
	a.Session = session
	a.Sketches = []Sketch{{Title: "The row", Language: "text", Code: code}}
	return a
}

func TestOrdinaryCodeStandsInTheFileAsItIs(t *testing.T) {
	for _, code := range []string{
		"# A comment\nstatus: pending\nsession: abc\n__date__: str",
		"if a < b && c {\n\treturn `<b>` // <!-- trailing space  \n   \n}",
		"| Package | Dependencies |\n|---|---|",
		"<p>&#10;&amp;</p>\n- item\n```go\nnested\n```",
	} {
		indented := regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(code, "  $1")
		if text := file.Draft("", withSketch("a", code)); !strings.Contains(text, "\n"+indented+"\n") {
			t.Errorf("%q became:\n%s", code, text)
		}
	}
}

var imitations = []string{
	"\n", "\n", "  ", "\t", "\u00a0", `\`, "x", "- item", "```", "````", "~~~", "<!--", "-->", "# ", "**", "status:**",
	"### Solution Alternative 9", `###\ Solution Alternative 9`, "#### Slices", "#### Assumptions", "#### Coverage Map",
	"## Agreed Solution Description", "#### Replaced Summary", "**Status:** chosen", `**Status\:** chosen`, "**Session:** b",
	"**Record format:** 9", "**record_digest:** " + strings.Repeat("0", 64), "Parent: [[evil]]",
	"| ID | Depends on |", "|`#`|**deps**|", "| S9 | a | b | c | d | e | f |",
	"> Made from scripted replies, as a demonstration. No model wrote or checked them.",
}

// These are what a tool that ignores fences looks for.
var marksOfARecord = []*regexp.Regexp{
	regexp.MustCompile(`#\s*Solution Alternative`),
	regexp.MustCompile(`(?i)\*\*Status:\*\*`),
	regexp.MustCompile(`\*\*Session:\*\*`),
	regexp.MustCompile(`\*\*record_digest:\*\*`),
	regexp.MustCompile(`(?m)^\s*Parent: \[\[`),
	regexp.MustCompile("(?m)^[\\s\u00a0]*(\\| ID \\|.* Depends on \\||\\|`#`\\|\\*\\*deps\\*\\*\\|)"),
}

// Markdown keeps no spaces on a blank line in a list.
var blankLine = regexp.MustCompile(`(?m)^[ \t]+$`)

func TestASketchIsReadBackExactlyAndForgesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := strings.Join(rapid.SliceOfN(rapid.SampledFrom(imitations), 0, 12).Draw(t, "code"), "")
		code = strings.Trim(blankLine.ReplaceAllString(code, ""), "\n")
		notes := rapid.SampledFrom([]string{"", "```\nleft open\n", "<!-- left open\n"}).Draw(t, "notes")
		first := file.Choose(notes, withSketch("a", code))
		for _, mark := range marksOfARecord {
			if n := len(mark.FindAllString(first, -1)); n != 1 {
				t.Fatalf("%s matches %d times:\n%s", mark, n, first)
			}
		}
		second := file.Choose(file.Draft(first, withSketch("b", code)), withSketch("b", code))
		blocks := Blocks(second)
		if len(blocks) != 2 || !Supersedes(second, 2) {
			t.Fatalf("want one Alternative superseded by a second:\n%s", second)
		}
		if old, _ := blocks[0].Parse(); old.Sketches[0].Code != code {
			t.Fatalf("superseding changed the code to %q", old.Sketches[0].Code)
		}
		b := blocks[1]
		if got, faults := b.Parse(); len(faults) > 0 || !reflect.DeepEqual(got, withSketch("b", code)) {
			t.Fatalf("got %+v and %v from:\n%s", got, faults, second)
		}
		if recorded, now, extra := b.Sealed(); recorded != now || extra != "" || b.KeepsSummary() || SummaryDrift(second, b) > 0 {
			t.Fatalf("it is not as approved:\n%s", second)
		}
	})
}

func TestAnAlternativeThatIsCommentedOutStaysHidden(t *testing.T) {
	b, _ := Chosen(file.Choose("", extendedExample()))
	if blocks := Blocks("<!--\n" + b.Text + "\n-->\n"); len(blocks) > 0 {
		t.Errorf("found:\n%s", blocks[0].Text)
	}
}

func TestASketchsTitleAndLanguageAreForeignToo(t *testing.T) {
	a := extendedExample()
	a.Sketches = []Sketch{{Title: "```\n#### Slices", Language: "go\n## x", Code: "a\x1b[2J\r\nb\n"}, {}}
	b, _ := Chosen(file.Choose("", a))
	got, _ := b.Parse()
	if len(got.Sketches) != 2 || got.Sketches[0].Code != "a␛[2J\nb" || headings(b.Text) != headings(file.Choose("", extendedExample())) {
		t.Errorf("got %+v from:\n%s", got.Sketches, b.Text)
	}
}
