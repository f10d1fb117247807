package planreview

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// A Note is a comment with its place in the plan.
type Note struct {
	Quote string `json:"quote"`
	Text  string `json:"text"`
	Place
}

// A Place is some lines of the plan, counted from 1, and the heading above them.
// Its lines are 0 if the plan does not have the words.
type Place struct {
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Under   string `json:"under"`
}

func (n Note) comment() gates.Comment { return gates.Comment{Quote: n.Quote, Text: n.Text} }

func (n Note) where() string {
	lines := fmt.Sprintf("lines %d to %d", n.Line, n.EndLine)
	switch {
	case n.Quote == "":
		return "the whole plan"
	case n.Line == 0:
		return "words that are not in this version of the plan"
	case n.Line == n.EndLine:
		lines = fmt.Sprintf("line %d", n.Line)
	}
	if n.Under == "" {
		return lines
	}
	return lines + ", under “" + n.Under + "”"
}

// placeAll returns the comments in the order of the plan, after those that have no place in it.
func placeAll(plan string, comments []gates.Comment) []Note {
	index := newIndex(plan)
	notes := []Note{}
	for _, c := range comments {
		notes = append(notes, Note{Quote: c.Quote, Text: c.Text, Place: index.find(c.Quote, c.Nth)})
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return a.Line - b.Line })
	return notes
}

// An index finds words in a plan, whatever their spacing and markup.
type index struct {
	lines   []markdown.Line
	letters string
	// ends has, for each line, where its letters end.
	ends []int
}

func newIndex(plan string) index {
	shown := safetext.Visible(plan) // quotes come from the screen
	x := index{lines: markdown.Scan(shown)}
	var letters strings.Builder
	for line := range strings.Lines(shown) {
		letters.WriteString(gates.Letters(line))
		x.ends = append(x.ends, letters.Len())
	}
	x.letters = letters.String()
	return x
}

// A match is the lines that have a quote, counted from 0. It is whole if they say nothing else.
type match struct {
	first, last int
	whole       bool
}

// find takes the nth match if nth is given. Otherwise whole lines beat a part of longer ones.
func (x index) find(quote string, nth int) Place {
	all := x.matches(gates.Letters(quote))
	if len(all) == 0 {
		return Place{}
	}
	at := min(nth, len(all)) - 1
	if nth == 0 {
		at = max(slices.IndexFunc(all, func(m match) bool { return m.whole }), 0)
	}
	return Place{Line: all[at].first + 1, EndLine: all[at].last + 1, Under: x.headingAbove(all[at].first)}
}

// matches has at most one that starts on each line.
func (x index) matches(letters string) []match {
	var all []match
	for from := 0; letters != ""; {
		offset := strings.Index(x.letters[from:], letters)
		if offset < 0 {
			break
		}
		start := from + offset
		end := start + len(letters)
		m := match{first: x.lineAt(start), last: x.lineAt(end - 1)}
		m.whole = start == x.startOf(m.first) && end == x.ends[m.last]
		all = append(all, m)
		from = x.ends[m.first]
	}
	return all
}

func (x index) lineAt(offset int) int { return sort.SearchInts(x.ends, offset+1) }

func (x index) startOf(line int) int {
	if line == 0 {
		return 0
	}
	return x.ends[line-1]
}

func (x index) headingAbove(line int) string {
	for _, above := range slices.Backward(x.lines[:min(line, len(x.lines))]) {
		if above.Level > 0 {
			return above.Title
		}
	}
	return ""
}
