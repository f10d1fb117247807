package gates_test

import (
	"fmt"
	"testing"

	"gatehouse/gates"
)

func TestAGateSaysItsLimitAndHoldsAnswersToIt(t *testing.T) {
	ids := []string{"a", "b", "c"}
	for _, c := range []struct {
		least, most int
		limit       string
		// taken lists how many choices an answer may name.
		taken string
	}{
		{taken: "0123"},
		{most: 8, taken: "0123"},
		{most: 2, limit: "at most 2", taken: "012"},
		{least: 1, most: 2, limit: "1 to 2", taken: "12"},
		{least: 2, most: 8, limit: "2 to 3", taken: "23"},
		{least: 3, limit: "exactly 3", taken: "3"},
	} {
		g := gates.Gate{Multiple: true, Least: c.least, Most: c.most, Choices: []gates.Choice{{ID: "a"}, {ID: "b"}, {ID: "c"}}}
		taken := ""
		for n := range len(ids) + 1 {
			if g.Validate(gates.Answer{Choices: ids[:n], Via: gates.ViaPlain}) == nil {
				taken += fmt.Sprint(n)
			}
			if err := g.Validate(gates.Answer{Choices: ids[:n], Via: gates.ViaHeadless}); err != nil {
				t.Errorf("%+v: a script's answer is refused: %v", c, err)
			}
		}
		if g.Limit() != c.limit || taken != c.taken {
			t.Errorf("%+v: the limit is %q, and it takes %s", c, g.Limit(), taken)
		}
	}
}
