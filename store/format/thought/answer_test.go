package thought

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const lockedText = "# Discovery\n## Guiding Policy\nLose nothing.\n## Desired Outcome\nDisks have room.\n" +
	"## Desired Solution\nRotate.\n## Metrics\nOMTM: failures\n"

func withQA(qa string) string { return lockedText + "## Q&A\n" + qa }

// In each layout, "@" is where the answer to "What is the limit?" goes, with what we add around it in braces.
var layouts = map[string]string{
	"a label":              "Q: What is the limit?{\n@}\n\nQ: Who?\nA: Ann.\n",
	"labels with no gap":   "Q1: Who?\nA1: Ann.\nQ2: What is the limit?{\n@}\nQ3: When?\n",
	"the end of the file":  "Q: What is the limit?{\n@}",
	"no label":             "What is the limit?{\n@}\n\nWhen?\n",
	"bullets":              "- What is the limit?{\n  @}\n- Q: Who? Ann.\n",
	"numbers":              "1. Who? Ann.\n2. What is the limit?{\n   @}\n3. When?\n",
	"a checkbox":           "- [ ] What is the limit?{\n  @}\n- [ ] When?\n",
	"a checkbox and label": "- [ ] Q: What is the limit?{\n  @}\n",
	"under a lead-in":      "For storage:\n- What is the limit?{\n  - @}\n- Q: Who? Ann.\n",
	"bold":                 "**What is the limit?**{\n@}\n**Who?** Ann.\n",
	"a bold label":         "**Q:** What is the *limit*?{\n@}\n",
	"all in bold":          "- **Q1: What is the limit?**{\n  @}\n",
	"italics":              "_What is the limit?_{\n@}\n",
	"wrapped":              "Q: What is\n   the limit?{\n@}\n\nQ: When?\n",
	"a wrapped quote":      "> Q: What is\n> the limit?{\n> @}\n",
	"a heading":            "### What is the limit?{\n@}\n\n### Who?\nAnn.\n",
	"a heading with none":  "### What is the limit?{\n@\n}\nWhen?\n",
	"a placeholder below":  "Q: What is the limit?{\n@}\nA: TBD\n\nA note.\n",
	"an empty answer":      "Q: What is the limit?{\n@}\nA:\n\nQ: When?\n",
	"a placeholder beside": "Q: What is the limit? TBD: ask Bob{\n@}\n",
	"a bare placeholder":   "Q: What is the limit?\nTBD{\n@}\n",
	"a nested placeholder": "- Q: What is the limit?{\n  @}\n  - A: TODO\n- A note.\n",
	"two placeholders":     "Q: What is the limit?\n\n…\n\nA: TBD{\n@}\n",
	"an origin":            "Q (origin: clarify 2026-01-02): What is the limit? [origin: clarify SID:1]{\n@}\n",
	"a comment inside":     "Q: What is <!-- of disk --> the limit?{\n@}\n",
	"a comment after":      "Q: What is the limit? <!-- ask\nBob -->{\n@}\n",
	"twice":                "Q: What is the limit?{\n@}\n\nQ: What is the limit?\n",
	"a section after":      "Q: What is the limit?{\n@}\n## Scope\nOut: agents.\n",
}

func TestAnswerInEachLayout(t *testing.T) {
	const question = "What is the limit?"
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			above, rest, _ := strings.Cut(withQA(layout), "{")
			added, below, _ := strings.Cut(rest, "}")
			for _, reply := range []string{"80%", "Why ask?", "TBD", "none", "", "a\n# Discovery <!-- `", "Q: these:"} {
				line := AnswerLine(reply, "2026-01-02", "1a2b3c4d")
				want := above + strings.Replace(added, "@", line, 1) + below
				if got := mustAnswer(t, above+below, question, line); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			}
		})
	}
}

type failer interface{ Fatalf(string, ...any) }

func mustParse(t failer, text string) Thought {
	parsed, err := Parse("x", text)
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return parsed
}

// mustAnswer fails unless Answer keeps all of its promises.
func mustAnswer(t failer, text, question, line string) string {
	edited, found, err := Answer(text, question, line)
	if err != nil || !found {
		t.Fatalf("%q: found %v, %v, among %q:\n%s", question, found, err, OpenQuestions(text), text)
	}
	before := mustParse(t, text)
	after := mustParse(t, edited)
	if after.Hash != before.Hash || slices.Contains(OpenQuestions(edited), question) {
		t.Fatalf("the hash changed, or the question is still open:\n%s", edited)
	}
	others := slices.DeleteFunc(slices.Clone(after.Requirements), func(r Requirement) bool {
		return r.Tier == 3 && strings.Contains(r.Text, line)
	})
	if len(after.Requirements) != len(before.Requirements)+1 || Checklist(others) != Checklist(before.Requirements) {
		t.Fatalf("before:\n%s\nafter:\n%s", before.Numbered(), after.Numbered())
	}
	if again, found, err := Answer(edited, question, line); again != edited || !found || err != nil {
		t.Fatalf("a second time: found %v, %v:\n%s", found, err, again)
	}
	if undone := mustParse(t, strings.Replace(edited, line, "", 1)); !slices.Equal(undone.Requirements, before.Requirements) {
		t.Fatalf("without the line:\n%s", undone.Numbered())
	}
	return edited
}

func TestOpenQuestions(t *testing.T) {
	for qa, want := range map[string][]string{
		"":                                        nil,
		"Q: Who?\nA: Ann.\n\nQ: When? [✓]\n":      nil,
		"Q: Why?\nQ: How?\n- Why?\n":              {"Why?", "How?"},
		"~~Q: Why?~~\n\nQ: ~~How?~~\n":            nil,
		"Q: ~~Name it~~\n\nQ: ~~Why~~?\n":         nil,
		"Q: Is ~~ten~~ five enough?\n":            {"Is ~~ten~~ five enough?"},
		"Q: TBD\n\nQ:\n\nQ: <text>\n\n???\n":      nil,
		"<!-- Q: Why? -->\n":                      nil,
		"```\nWhy?\n```\n":                        nil,
		"Q: Name the limit. A: TBD\n":             {"Name the limit."},
		"Q: Is max_size or `*_a_*` 2 * 3 * 4?\n":  {"Is max_size or `*_a_*` 2 * 3 * 4?"},
		"Q: Is a lone ` mark **or** `this` ok?\n": {"Is a lone ` mark **or** `this` ok?"},
		"Q: ¿Cuál?\n\nQ：上限は？\n":                   {"¿Cuál?", "上限は？"},
		"## Open questions\n- Why?\n":             {"Why?"},
		"## Sessions\n- Why?\n":                   nil,
	} {
		if got := OpenQuestions(withQA(qa)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", qa, got, want)
		}
	}
	if got := OpenQuestions("Q: Why?"); got != nil {
		t.Errorf("with no Discovery: got %q", got)
	}
}

func TestTwoQuestionsMayGetTheSameLine(t *testing.T) {
	line := AnswerLine("Yes.", "2026-01-02", "1a2b3c4d")
	text := withQA("Q: Zip?\nQ: Sign?\n")
	for _, question := range []string{"Sign?", "Zip?"} {
		text, _, _ = Answer(text, question, line)
	}
	if want := withQA("Q: Zip?\n" + line + "\nQ: Sign?\n" + line + "\n"); text != want {
		t.Errorf("got:\n%s", text)
	}
}

func TestAQuestionThatIsNoLongerOpenIsLeftAlone(t *testing.T) {
	line := AnswerLine("Yes.", "2026-01-02", "1a2b3c4d")
	for _, qa := range []string{"", "Q: Zip?\nA: No.\n", "Q: Zip?\n" + AnswerLine("No.", "2026-01-01", "00000001"), "Q: ~~Zip?~~\n"} {
		if got, found, err := Answer(withQA(qa), "Zip?", line); got != withQA(qa) || found || err != nil {
			t.Errorf("%q: found %v, %v:\n%s", qa, found, err, got)
		}
	}
}

// answerAll gives each open question a line of its own.
func answerAll(t failer, text string) {
	for _, question := range OpenQuestions(text) {
		text = mustAnswer(t, text, question, AnswerLine("On "+question, "2026-01-02", "1a2b3c4d"))
	}
	if open := OpenQuestions(text); len(open) > 0 {
		t.Fatalf("%q are still open:\n%s", open, text)
	}
}

func TestAnswerInTheSamples(t *testing.T) {
	for _, prefix := range []string{"01", "02", "03", "04", "05"} {
		text, err := AppendQA(sample(t, prefix), []string{Exchange("Is there more?", "")})
		if err != nil || !slices.Contains(OpenQuestions(text), "Is there more?") {
			t.Fatalf("%s: %v, %q", prefix, err, OpenQuestions(text))
		}
		answerAll(t, text)
	}
}

func TestAnswerInAnyMixOfLayouts(t *testing.T) {
	marks := rapid.SampledFrom([]string{"", "", "\n", "- ", "  - ", "1. ", "  ", "> ", "### "})
	words := rapid.SampledFrom([]string{
		"Q: Why?", "Q: Name it", "How?", "**Who?**", "When? TBD", "A: TBD", "A:", "A: Ann.", "TBD", "A note.",
	})
	rapid.Check(t, func(t *rapid.T) {
		qa := rapid.SampledFrom([]string{"", "Storage:\n", "**Disk**\n"}).Draw(t, "lead-in")
		for range rapid.IntRange(1, 7).Draw(t, "lines") {
			qa += marks.Draw(t, "marks") + words.Draw(t, "words") + "\n"
		}
		answerAll(t, withQA(qa))
	})
}
