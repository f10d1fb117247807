package version

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{
		{a: "2.1.99", b: "2.1.248", want: -1},
		{a: "4-10", b: "4-9", want: 1},
		{a: "4.5", b: "4-5", want: 0},
		{a: "5", b: "5.1", want: -1},
		{a: "0", b: "", want: 1},
	} {
		if got := Compare(c.a, c.b); got != c.want {
			t.Errorf("Compare(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}
