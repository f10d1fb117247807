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

func TestAPatchAfterAnEditElsewhere(t *testing.T) {
	const short, long = "one\ntwo\n", "one\ntwo\nthree\n"
	for name, c := range map[string]struct {
		patch      Patch
		text, want string
		fits       bool
	}{
		"it puts a line back":        {patch: Diff(short, long), text: "edit\n" + short, want: "edit\n" + long, fits: true},
		"it takes a line out":        {patch: Diff(long, short), text: "edit\n" + long, want: "edit\n" + short, fits: true},
		"the line is back already":   {patch: Diff(short, long), text: "edit\n" + long},
		"the line has been reworded": {patch: Diff(long, short), text: short + "three, reworded\n"},
		"the patch is empty":         {text: long, want: long, fits: true},
	} {
		if got, fits := c.patch.Apply(c.text); got != c.want || fits != c.fits {
			t.Errorf("%s: got %q, %v; want %q, %v", name, got, fits, c.want, c.fits)
		}
	}
}
