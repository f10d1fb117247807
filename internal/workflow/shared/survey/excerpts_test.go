package survey

import (
	"fmt"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

// passage returns lines that each say which they are.
func passage(path string, from, to int) repo.Passage {
	p := repo.Passage{Path: path, From: from, To: to}
	for n := from; n <= to; n++ {
		p.Lines = append(p.Lines, fmt.Sprint("line ", n))
	}
	return p
}

func TestExcerpts(t *testing.T) {
	type places = []repo.Passage
	for _, c := range []struct {
		name  string
		cited []places
		want  places
		// tight leaves just the room that want takes.
		tight bool
	}{
		{name: "nothing is cited"},
		{name: "a whole file has no lines", cited: []places{{{Path: "a"}}}},
		{
			name:  "they are sorted",
			cited: []places{{passage("b", 1, 2), passage("a", 9, 9)}, {passage("a", 1, 7)}},
			want:  places{passage("a", 1, 7), passage("a", 9, 9), passage("b", 1, 2)},
		},
		{
			name:  "those that overlap, meet or lie inside are joined",
			cited: []places{{passage("a", 4, 8)}, {passage("a", 1, 5)}, {passage("a", 9, 10)}, {passage("a", 2, 3)}},
			want:  places{passage("a", 1, 10)},
		},
		{name: "a long range is cut", cited: []places{{passage("a", 11, 200)}}, want: places{passage("a", 11, 10+LongestExcerpt)}},
		{
			name:  "every first place comes before any second",
			cited: []places{{passage("a", 1, 2), passage("b", 1, 2)}, {passage("c", 1, 2)}},
			want:  places{passage("a", 1, 2), passage("c", 1, 2)},
			tight: true,
		},
		{
			name:  "one that does not fit is left out whole",
			cited: []places{{passage("a", 1, 30)}, {passage("b", 1, 2)}},
			want:  places{passage("b", 1, 2)},
			tight: true,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			room := 10_000
			if c.tight {
				room = len(excerptText(c.want))
			}
			testkit.T{TB: t}.Equal(Excerpts(c.cited, room), c.want)
		})
	}
}

func TestAnExcerptKeepsItsLineNumbersWithoutBlankLines(t *testing.T) {
	p := repo.Passage{Path: "a.py", From: 7, To: 9, Lines: []string{"def f():", " ", "    pass"}}
	testkit.T{TB: t}.Equal(excerptText([]repo.Passage{p}), "== a.py:7-9\n7: def f():\n9:     pass\n")
}
