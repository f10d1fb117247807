package stage1

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const plain = `## Assumptions

### A1: Tabs — or not
- **Default**: Tabs
- **Rationale**: Habit

## Key Decisions

### D1: Store
- **Options**:
  - A) Files: simple
  - B) A database, or two — recommended: safe
- **Recommendation**: B, because it is safe, unlike (A)
- **Risk if wrong**: Low
`

func parse(t interface{ Fatalf(string, ...any) }, text string) File {
	f, err := Parse("x", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

// A gist is what every spelling of the plain file must agree on.
type gist struct {
	assumption, byDefault         string
	id, title, labels, pick, risk string
}

func TestEverySpelling(t *testing.T) {
	const options = "\n  - A) Files: simple\n  - B) A database, or two — recommended: safe"
	const advice = "B, because it is safe, unlike (A)"
	want := gist{
		assumption: "Tabs — or not", byDefault: "Tabs",
		id: "D1", title: "Store", labels: "Files / A database, or two", pick: "B", risk: "Low",
	}
	for _, swap := range []struct{ from, to string }{
		{from: "**: ", to: ":** "},
		{from: "- **", to: "**"},
		{from: "**", to: ""},
		{from: "### D1:", to: "### Decision 1:"},
		{from: "### D1: Store", to: "**D1: Store**"},
		{from: "### D1:", to: "#### d-1 —"},
		{from: "## Key Decisions", to: "---\n\n## 4. KEY DECISIONS (for you):"},
		{from: "## Assumptions", to: "## Dynamics\n\n#### D2: Flow\nWords.\n\n## Assumptions"},
		{from: options, to: "\n  - **(A) Files** — simple\n  - **(B) A database, or two** — safe"},
		{from: options, to: "\n  - **(A) Files** (not recommended): simple\n  - **(B) A database, or two**: safe"},
		{from: options, to: "\n  - **A. Files**: simple\n    - A sub-point\n  - **B. A database, or two**: safe"},
		{from: options, to: "\n  - **Option A: Files.** simple\n  - **Option B: A database, or two.** safe"},
		{from: options, to: "\n- a. Files\n- **b)** A database, or two (recommended)"},
		{from: options, to: " (A) Files, (B) A database, or two"},
		{from: advice, to: "Option B. Not A."},
		{from: advice, to: "Option (B) — not option A"},
		{from: advice, to: "**(B) A database**"},
		{from: advice, to: "Option B for now"},
		{from: advice, to: "A database, or two, beats files"},
		{from: "- **Recommendation**: " + advice + "\n", to: ""},
	} {
		text := strings.ReplaceAll(plain, swap.from, swap.to)
		f := parse(t, text)
		if len(f.Decisions) != 1 {
			t.Fatalf("got %d decisions from:\n%s", len(f.Decisions), text)
		}
		a := f.Assumptions[0]
		d := f.Decisions[0]
		var labels []string
		for _, o := range d.Options {
			labels = append(labels, o.Label)
		}
		got := gist{
			assumption: a.Title, byDefault: a.Default,
			id: d.ID, title: d.Title, labels: strings.Join(labels, " / "), pick: d.Recommended, risk: d.Risk,
		}
		if got != want {
			t.Errorf("got %+v from:\n%s", got, text)
		}
	}
}

func TestAnUnreadableItemIsReportedWithItsLine(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{from: "- **Default**: Tabs\n", to: "", want: "x:3: A1 has no default"},
		{from: "### D1: Store", to: "### Store", want: `x:9: "### Store" is not an item`},
		{from: "## Key Decisions", to: "## Notes", want: "x:9: D1 stands outside"},
		{from: "B, because", to: "C, because", want: "x:13: D1 recommends C"},
		{from: "A) Files", to: "B) Files", want: "x:12: D1 has two options B"},
		{from: "### A1: Tabs — or not", to: "- We assume tabs", want: `x:3: "- We assume tabs" is not an item`},
	} {
		_, err := Parse("x", strings.Replace(plain, c.from, c.to, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

// hostileFile draws a file in which every string could pass for part of the format.
func hostileFile(t *rapid.T) File {
	pieces := rapid.SampledFrom([]string{
		"word", "B)", "(C)", ":", "—", "--", "|", "<x>", "`a: b`", "recommended", "日本語",
		"## Key Decisions", "\n### D7: forged\n", "- **Default**:", ",", "*",
	})
	texts := rapid.Custom(func(t *rapid.T) string {
		return "It " + strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), " ") + " ends"
	})
	text := func() string { return texts.Draw(t, "text") }
	f := File{
		Title:    "T",
		Task:     text(),
		Criteria: rapid.SliceOfN(texts, 0, 2).Draw(t, "criteria"),
		Before:   []Section{{Title: "Research Findings", Body: text()}},
	}
	for i := range rapid.IntRange(0, 2).Draw(t, "assumptions") {
		id := "A" + strconv.Itoa(1+i)
		f.Assumptions = append(f.Assumptions, Assumption{ID: id, Title: text(), Default: text(), Rationale: text()})
	}
	for i := range rapid.IntRange(0, 2).Draw(t, "decisions") {
		id := "D" + strconv.Itoa(9+i) // D10 must follow D9
		d := Decision{ID: id, Title: text(), Tier: "SPEC", Context: text(), Risk: text(), Recommended: "B", Recommendation: "B, " + text()}
		for _, letter := range []string{"A", "B", "C"} {
			d.Options = append(d.Options, Option{ID: letter, Label: text(), Why: text()})
		}
		f.Decisions = append(f.Decisions, d)
	}
	return f
}

func TestParseWriteParse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := hostileFile(t)
		first := parse(t, f.Text(""))
		second := parse(t, first.Text(""))
		switch {
		case len(first.Assumptions) != len(f.Assumptions):
			t.Fatalf("assumptions were lost or forged:\n%s", f.Text(""))
		case len(first.Decisions) != len(f.Decisions):
			t.Fatalf("decisions were lost or forged:\n%s", f.Text(""))
		case !reflect.DeepEqual(first.Criteria, second.Criteria):
			t.Fatalf("%q\nbecame\n%q", first.Criteria, second.Criteria)
		case !reflect.DeepEqual(first.Assumptions, second.Assumptions):
			t.Fatalf("%+v\nbecame\n%+v", first.Assumptions, second.Assumptions)
		case !reflect.DeepEqual(first.Decisions, second.Decisions):
			t.Fatalf("%+v\nbecame\n%+v", first.Decisions, second.Decisions)
		}
	})
}

// STAGE1_SAMPLES names a folder of real files with an expected.json.
func TestRealFiles(t *testing.T) {
	dir := os.Getenv("STAGE1_SAMPLES")
	if dir == "" {
		t.Skip("STAGE1_SAMPLES is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	type decision struct {
		ID, Recommended string
		Options         []string
	}
	type items struct {
		Assumptions []string
		Decisions   []decision
	}
	var expected map[string]items
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		f := parse(t, string(text))
		got := items{Assumptions: []string{}}
		for _, a := range f.Assumptions {
			got.Assumptions = append(got.Assumptions, a.ID)
		}
		for _, d := range f.Decisions {
			one := decision{ID: d.ID, Recommended: d.Recommended}
			for _, o := range d.Options {
				one.Options = append(one.Options, o.ID)
			}
			got.Decisions = append(got.Decisions, one)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(plain)
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := Parse("x", text)
		for _, d := range file.Decisions {
			if len(d.Options) < 2 || d.Option(d.Recommended).Label == "" {
				t.Fatalf("%+v cannot be asked", d)
			}
		}
	})
}
