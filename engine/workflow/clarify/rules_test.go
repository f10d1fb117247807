package clarify

import (
	"slices"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestInputValidate(t *testing.T) {
	for _, c := range []struct {
		input Input
		want  string
	}{
		{input: Input{Idea: "An idea"}},
		{input: Input{Idea: "An idea", Blank: true}},
		{input: Input{From: "a.md"}},
		{input: Input{Blank: true}, want: "there is neither an idea nor a file"},
		{input: Input{From: "a.md", Blank: true}, want: "--blank makes a new file, and --from revises one; give one of them"},
	} {
		got := ""
		if err := c.input.Validate(); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestInputPath(t *testing.T) {
	for _, c := range []struct {
		input Input
		n     int
		want  string
	}{
		{input: Input{Idea: "A/B: ../tests?"}, n: 1, want: "Thoughts/a-b-tests_THOUGHT.md"},
		{input: Input{Idea: "配送の一時停止"}, n: 3, want: "Thoughts/配送の一時停止-3_THOUGHT.md"},
		{input: Input{Idea: "???"}, n: 1, want: "Thoughts/idea-a03b22_THOUGHT.md"},
		{input: Input{Idea: "A change", From: "notes/a.md"}, n: 2, want: "notes/a.md"},
	} {
		if got := c.input.Path(c.n); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestFaultsOfAnInterview(t *testing.T) {
	suggesting := func(suggestions ...string) []firstQuestion {
		return []firstQuestion{{Question: "Who?", Why: "It matters.", Suggestions: suggestions}}
	}
	needsSuggestions := []string{`the question "Who?" needs two to four suggested answers`}
	for name, c := range map[string]struct {
		questions []firstQuestion
		want      []string
	}{
		"no question":    {},
		"five questions": {questions: slices.Repeat(suggesting("a", "b", "c", "d"), 5)},
		"six questions": {
			questions: slices.Repeat(suggesting("a", "b"), 6),
			want:      []string{"there may be 5 questions at most; keep those that change the design most"},
		},
		"one suggestion":      {questions: suggesting("a"), want: needsSuggestions},
		"five suggestions":    {questions: suggesting("a", "b", "c", "d", "e"), want: needsSuggestions},
		"an empty suggestion": {questions: suggesting("a", ""), want: needsSuggestions},
		"no reason": {
			questions: []firstQuestion{{Question: "Who?", Suggestions: []string{"a", "b"}}},
			want:      []string{"a question has an empty why"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.T{TB: t}.Equal([]string(questionFaults(firstInterviewed{Questions: c.questions}.questions(), revision1().questions)), c.want)
		})
	}
}

func TestALetterThatWasNotOfferedIsNoAnswer(t *testing.T) {
	q := question{Options: []option{{Answer: "a"}, {Answer: "b"}}}
	if words, err := q.answered(gates.Answer{Choices: []string{"C"}}); err == nil {
		t.Errorf("it was taken for %q", words)
	}
}

func TestTheRevisionDecidesWhichSectionsAFileLacks(t *testing.T) {
	stricter := revision1()
	stricter.Thoughts.Lacks = func(_, section string) string {
		if section == "Scope" {
			return "it has no Out list"
		}
		return ""
	}
	r := testkit.NewRunner(t, "clarify", stricter.workflow)
	at := r.Answer(r.Start(Input{From: oldFile}))
	r.At(at, "section")
	r.Equal(at.Gate.Title, "Accept the Scope? · 1 of 1")
	r.Contains(r.Answer(at, "lock").Shown(), "Not accepted it has no Out list")
}
