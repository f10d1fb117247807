package tui

import (
	"testing"

	"gatehouse/gates"
)

// The tabs of linkedViews.
const (
	designTab = iota
	slicesTab
	needsTab
)

func linkedViews() []gates.View {
	design := gates.Markdown("design", "Design", "Opening.\n\n## Store\n\nA **fox** runs.\n\n### Retry\n\nA fox\nruns again.")
	slices := gates.Table("slices", "Slices", "ID", "Name")
	slices.Rows = []gates.Row{
		{Cells: []string{"S1", "Store"}, Links: []gates.Link{{View: "needs", Row: "R2"}, {View: "needs", Row: "R9"}}},
		{Cells: []string{"S2", "Retry"}, Detail: "Fox.", Links: []gates.Link{{View: "needs", Row: "R1"}, {View: "needs", Row: "R2"}}},
	}
	needs := gates.Table("needs", "Needs", "ID", "Text")
	needs.Add("", "R1", "Lose nothing")
	needs.Add("", "R2", "Keep a month")
	return []gates.View{design, slices, needs}
}

func (s *stage) startViewer(views ...gates.View) *pane {
	v := &viewer{pane: newPane(views...), interrupted: s.over}
	s.start(v)
	return v.pane
}

func TestFindingAPlace(t *testing.T) {
	var (
		start      = spot{tab: designTab, at: 0}
		store      = spot{tab: designTab, at: 1}
		firstFox   = spot{tab: designTab, at: 2}
		retry      = spot{tab: designTab, at: 3}
		secondFox  = spot{tab: designTab, at: 4}
		firstRow   = spot{tab: slicesTab, at: 0}
		secondRow  = spot{tab: slicesTab, at: 1}
		secondNeed = spot{tab: needsTab, at: 1}
	)
	cases := []struct {
		name  string
		keys  string
		want  spot
		shows string
	}{
		{name: "a search ignores case", keys: "/ F O X enter", want: firstFox, shows: "“FOX” 1 of 3"},
		{name: "it ignores markup and line ends", keys: "/ x space r enter n", want: secondFox, shows: "2 of 2"},
		{name: "it starts under the cursor", keys: "G / f o x enter", want: secondFox, shows: "2 of 3"},
		{name: "it reads a row's detail", keys: "/ f o x enter n n", want: secondRow, shows: "3 of 3"},
		{name: "next goes round", keys: "/ f o x enter n n n", want: firstFox, shows: "1 of 3"},
		{name: "previous goes round", keys: "/ f o x enter N", want: secondFox, shows: "2 of 3"},
		{name: "and then on to other views", keys: "/ f o x enter N N", want: secondRow, shows: "3 of 3"},
		{name: "a match above comes before other views", keys: "G / s t o r e enter", want: store},
		{name: "so it does for next", keys: "G / f o x enter n", want: firstFox},
		{name: "which then leaves the view", keys: "G / f o x enter n n", want: secondRow},
		{name: "previous retraces", keys: "G / f o x enter n n N", want: firstFox},
		{name: "next starts again where the reader has moved to", keys: "/ s t o r e enter G n", want: store},
		{name: "previous from past the last", keys: "/ f o x enter left N", want: secondRow, shows: "3 of 3"},
		{name: "no match", keys: "/ z enter", want: start, shows: "Nothing here says “z”."},
		{name: "esc forgets the query", keys: "/ f o x enter esc n", want: firstFox, shows: "/ search"},

		{name: "the outline indents", keys: "o j", want: start, shows: "›   Retry"},
		{name: "it jumps", keys: "o G enter", want: retry, shows: "backspace goes back"},
		{name: "it opens at the cursor's section", keys: "G o k enter", want: store},
		{name: "q closes it", keys: "o q", want: start, shows: "Opening."},
		{name: "a table has none", keys: "right o", want: firstRow, shows: "This view has no headings."},

		{name: "one live link is followed", keys: "right t", want: secondNeed, shows: "backspace goes back"},
		{name: "several are offered", keys: "right j t", want: secondRow, shows: "› R1 Lose nothing"},
		{name: "one of them is chosen", keys: "right j t j enter", want: secondNeed},
		{name: "a section has its row's links", keys: "j j t", want: secondNeed},
		{name: "no links", keys: "t", want: start, shows: "Nothing leads on from here."},
		{name: "back by one", keys: "o enter t backspace", want: store},
		{name: "esc goes back too", keys: "o enter t esc", want: store},
		{name: "back to the start", keys: "o enter t backspace backspace backspace", want: start},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			p := s.startViewer(linkedViews()...)
			s.press(c.keys)
			s.Equal(p.here(), c.want)
			s.Contains(s.screen(), c.shows)
			s.Equal(s.hasQuit(), false)
		})
	}
}

func TestALinkLeadsToTheHeadingThatStartsWithItsName(t *testing.T) {
	alone(t, func(s *stage) {
		trace := gates.Table("trace", "Trace", "ID", "What")
		trace.Rows = []gates.Row{{Cells: []string{"D2", "Storage"}, Links: []gates.Link{{View: "design", Row: "D2"}}}}
		design := gates.Markdown("design", "Design", "### D21 · Other\n\nD2 is below.\n\n### D2 · Storage\n\nOn disk.")
		p := s.startViewer(trace, design)
		s.press("t")
		s.Equal(p.here(), spot{tab: 1, at: 2})
	})
}
