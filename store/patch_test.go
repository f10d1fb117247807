package store

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAPatchLeadsFromOneTextToTheOtherOnce(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "\n", "c", "long line\n"}), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		from := text.Draw(t, "from")
		to := text.Draw(t, "to")
		for _, start := range []string{from, to} {
			if got, fits := Diff(from, to).Apply(start); !fits || got != to {
				t.Fatalf("got %q, %v", got, fits)
			}
		}
	})
}
