package planreview

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// A Place is some lines of the plan, counted from 1, and the heading above them.
// Its lines are 0 if the plan does not have the words.
type Place struct {
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Under   string `json:"under"`
}

// where says in words where a quote is.
func (p Place) where(quote string) string {
	lines := fmt.Sprintf("lines %d to %d", p.Line, p.EndLine)
	switch {
	case p.Line == 0 && quote == "":
		return "the whole plan"
	case p.Line == 0:
		return "words that are not in this version of the plan"
	case p.Line == p.EndLine:
		lines = fmt.Sprintf("line %d", p.Line)
	}
	if p.Under == "" {
		return lines
	}
	return lines + ", under “" + p.Under + "”"
}

// An index finds words in a plan, whatever their spacing and markup.
type index struct {
	lines   []markdown.Line
	letters string
	// For each line, written has its text, ends where its letters end, and passages the number of its passage.
	written  []string
	ends     []int
	passages []int
}

func newIndex(plan string) index {
	shown := safetext.Visible(plan) // quotes come from the screen
	x := index{lines: markdown.Scan(shown)}
	var letters strings.Builder
	for line := range strings.Lines(shown) {
		letters.WriteString(gates.Letters(line))
		x.written = append(x.written, line)
		x.ends = append(x.ends, letters.Len())
	}
	x.passages = numberPassages(x.lines)
	x.letters = letters.String()
	return x
}

var listItem = regexp.MustCompile(`^\s*([-*+]|\d+[.)])\s`)

// numberPassages parts the lines as a screen does: into headings, paragraphs, list items, tables and blocks of code.
func numberPassages(lines []markdown.Line) []int {
	numbers := make([]int, len(lines))
	for i := 1; i < len(lines); i++ {
		line := lines[i]
		above := lines[i-1]
		isNew := line.Code != above.Code
		if !line.Code {
			isNew = isNew || above.Blank() || above.Level > 0 || line.Level > 0 || listItem.MatchString(line.Text)
		}
		numbers[i] = numbers[i-1]
		if isNew {
			numbers[i]++
		}
	}
	return numbers
}

// A match is the lines that have a quote, counted from 0. It is whole if they say nothing else.
type match struct {
	first, last int
	whole       bool
}

// find takes the match in the nth passage that has one, if nth is given. Otherwise whole lines beat a part of longer ones.
func (x index) find(quote string, nth int) Place {
	all := x.matches(gates.Letters(quote))
	if len(all) == 0 {
		return Place{}
	}
	at := max(slices.IndexFunc(all, func(m match) bool { return m.whole }), 0)
	if nth > 0 {
		all = slices.CompactFunc(all, func(a, b match) bool { return x.passages[a.first] == x.passages[b.first] })
		at = min(nth, len(all)) - 1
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

func (x index) wordsAt(p Place) string {
	return unwrapped(strings.Join(x.written[p.Line-1:p.EndLine], ""))
}

var itemNumber = regexp.MustCompile(`(?m)^\s*\d+[.)]\s`)

// unwrapped leaves out what changes when a passage is only moved: its line breaks, and its number in a list.
func unwrapped(text string) string {
	return strings.Join(strings.Fields(itemNumber.ReplaceAllString(text, " ")), " ")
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
