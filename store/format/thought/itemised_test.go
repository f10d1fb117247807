package thought

import (
	"slices"
	"strings"
	"testing"
)

const itemisedFile = "# Discovery\n\n" + ItemMarker + "\n\n## Guiding Policy\n\n- Be safe. Be quick.\n\n## Desired Outcome\n\nOne. Two things.\n\n" +
	"## Desired Solution\n\n### Export\n\n- [FR-1] It writes:\n  - CSV\n\n  A: not an answer\n\n  ```\n  # a, b\n  ```\n- Never:\n\n" +
	"## Metrics\n\n- OMTM: [SC-1] Ten a day.\n\n## Q&A\n\nQ: Plan A: a day? Or a week\n\n# Solution Design\n\n# Background\n\nOld news.\n"

func inContext(t *testing.T, text string) (Thought, []string) {
	t.Helper()
	parsed, err := Parse("a", text)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, r := range parsed.Requirements {
		all = append(all, r.OwnID+"|"+r.InContext())
	}
	return parsed, all
}

func TestWithTheMarkerAnItemIsOneRequirement(t *testing.T) {
	parsed, got := inContext(t, itemisedFile)
	want := []string{
		"|Be safe. Be quick.", "|One.", "|Two things.",
		"FR-1|[FR-1] It writes: - CSV A: not an answer ``` # a, b ``` (under Export)", "|Export: Never:", "SC-1|OMTM: [SC-1] Ten a day.",
	}
	if !slices.Equal(got, want) || !strings.Contains(parsed.Brief, "Old news.") {
		t.Errorf("got %q, and the brief %q", got, parsed.Brief)
	}
}

func TestWithoutTheMarkerAFileReadsAsItAlwaysHas(t *testing.T) {
	parsed, got := inContext(t, strings.Replace(itemisedFile, ItemMarker, "", 1))
	if got[0] != "|Be safe." || strings.Contains(strings.Join(got, ""), "FR-1|") || strings.Contains(parsed.Brief, "Old news.") {
		t.Errorf("got %q, and the brief %q", got, parsed.Brief)
	}
}

func TestWithTheMarkerAQuestionIsOpenUntilALineAnswersIt(t *testing.T) {
	const question = "Plan A: a day? Or a week"
	if got := OpenQuestions(itemisedFile); !slices.Equal(got, []string{question}) {
		t.Fatalf("got %q", got)
	}
	edited, found, err := Answer(itemisedFile, question, AnswerLine("A week.", "2031-03-01", "1a2b3c4d"))
	if err != nil || !found || len(OpenQuestions(edited)) > 0 {
		t.Fatalf("found is %v, with %v, in\n%s", found, err, edited)
	}
	if _, got := inContext(t, edited); !strings.Contains(got[len(got)-1], "Or a week A: A week.") {
		t.Errorf("got %q", got)
	}
}
