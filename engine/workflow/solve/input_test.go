package solve

import (
	"testing"
	"time"

	"gatehouse/engine/agent"
)

func TestParseBudget(t *testing.T) {
	for _, c := range []struct{ text, want, warning string }{
		{text: "", want: "3x3x5"},
		{text: "2x4x6", want: "2x4x6"},
		{text: " 2 X 4 × 6 ", want: "2x4x6"},
		{text: "1x1x2", want: "1x1x2"},
		{text: "10x10x20", want: "10x10x20"},
		{text: "0x0x0", want: "1x1x2", warning: "A budget lies between 1x1x2 and 10x10x20, so 1x1x2 is used."},
		{text: "-1x11x21", want: "1x10x20", warning: "A budget lies between 1x1x2 and 10x10x20, so 1x10x20 is used."},
		{text: "99999999999999999999x2x1", want: "10x2x2", warning: "A budget lies between 1x1x2 and 10x10x20, so 10x2x2 is used."},
		{text: "2x2", want: "3x3x5", warning: `The budget "2x2" is not like 3x3x5, so that is used.`},
		{text: "2x2x2x2", want: "3x3x5", warning: `The budget "2x2x2x2" is not like 3x3x5, so that is used.`},
		{text: "2xx2", want: "3x3x5", warning: `The budget "2xx2" is not like 3x3x5, so that is used.`},
		{text: "2x2x2.5", want: "3x3x5", warning: `The budget "2x2x2.5" is not like 3x3x5, so that is used.`},
	} {
		got, warning := ParseBudget(c.text)
		if got.String() != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
		if warning != c.warning {
			t.Errorf("%q: got the warning %q, want %q", c.text, warning, c.warning)
		}
	}
}

func TestInputValidate(t *testing.T) {
	for _, c := range []struct {
		input Input
		want  string
	}{
		{input: Input{Objective: "Mend it", Budget: defaultBudget, Limit: time.Second}},
		{input: Input{Budget: defaultBudget, Limit: time.Second}, want: "there is no objective, or no budget"},
		{input: Input{Objective: "Mend it", Limit: time.Second}, want: "there is no objective, or no budget"},
		{input: Input{Objective: "Mend it", Budget: defaultBudget}, want: "--command-timeout must be more than 0"},
		{
			input: Input{Objective: "Mend it", Budget: defaultBudget, Limit: time.Second, Grounding: agent.Grounding{NoRepo: true}},
			want:  "solve works on the repository, so it has no use for --no-repo",
		},
	} {
		if got := message(c.input.Validate()); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// message returns "" for no error.
func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
