package tui

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

func TestAClickSelectsAndNeverAnswers(t *testing.T) {
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 200, Height: 50}} {
		onStage(t, "", func(s *stage) {
			run := s.openGate(gates.Opened{Gate: approval()})
			s.send(size)
			for range 3 {
				s.click("Keep it")
				s.click("Keep it")
				s.wait(time.Second)
			}
			s.Equal(len(run.answers), 0)
			s.Contains(s.screen(), "› 1 Keep it")
			s.press("enter")
			s.Equal(run.said(), []string{"keep"})
		})
	}
}

func TestADoubleClickSelectsNothingThatMovedUnderThePointer(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: crowdedApproval()})
		cell := s.cell("Request changes")
		s.clickAt(cell)
		s.clickAt(cell)
		s.Contains(s.screen(), "› 2 Request changes")
	})
}

func TestAClickAheadOfAGateIsDroppedAndProlongsTheWait(t *testing.T) {
	alone(t, func(s *stage) {
		s.startApp().emit(gates.Opened{Gate: question()})
		s.wait(quietTime - time.Millisecond)
		s.click("Keep it")
		s.wait(quietTime - time.Millisecond)
		s.Contains(s.footer(), "One moment")
		s.press("… enter")
		s.Contains(s.screen(), "Nothing is selected yet.")
	})
}

func TestAClickTicksTheRowThatIsUnderIt(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: ticks(40)})
		for range 30 {
			s.press("j")
		}
		cell := s.cell("Choice 25")
		s.clickAt(cell)
		s.Equal(s.cell("Choice 25"), cell)
		s.click("Choice 28")
		s.press("enter")
		s.Equal(run.said(), []string{"c25+c28"})
	})
}

func TestClicksInAPane(t *testing.T) {
	cases := []struct {
		name, keys, click string
		want              spot
	}{
		{name: "a passage", click: "Retry", want: spot{tab: designTab, at: 3}},
		{name: "a passage with a match in it", keys: "/ r e t enter g", click: "Retry", want: spot{tab: designTab, at: 3}},
		{name: "a tab", click: "Needs", want: spot{tab: needsTab}},
		{name: "a row", keys: "right", click: "S2", want: spot{tab: slicesTab, at: 1}},
		{name: "an entry of a menu", keys: "o", click: "Retry", want: spot{tab: designTab, at: 3}},
		{name: "the footer", keys: "j", click: "search", want: spot{tab: designTab, at: 1}},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			p := s.startViewer(linkedViews()...)
			s.press(c.keys)
			s.click(c.click)
			s.Equal(p.here(), c.want)
		})
	}
}

func TestAClickOnAScrolledPassageLeavesItUnderThePointer(t *testing.T) {
	alone(t, func(s *stage) {
		s.startViewer(gates.Markdown("doc", "Doc", numbered("P%02d\n\n", 50)))
		s.press("pgdown")
		cell := s.cell("P15")
		s.clickAt(cell)
		s.Contains(s.screen(), "▌P15")
		s.Equal(s.cell("P15"), cell)
	})
}

func TestTheTerminalsCursorIsAtTheCaret(t *testing.T) {
	cases := []struct{ name, keys, before string }{
		{name: "a note", keys: "2 enter 甲 乙 x left", before: "x"},
		{name: "its second line", keys: "2 enter a ctrl+j 甲 乙 left", before: "乙"},
		{name: "a comment", keys: "c 甲 乙 left", before: "乙"},
		{name: "a question", keys: "a 甲 乙 left", before: "乙"},
		{name: "a search", keys: "/ 甲 乙", before: "   enter search"},
		{name: "reading", keys: "j"},
		{name: "reading above a note", keys: "2 enter 甲 tab"},
		{name: "choosing", keys: "2"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			s.openGate(gates.Opened{Gate: approval()})
			s.press(c.keys)
			for _, width := range []int{80, 40, 120} {
				s.resize(width, 24)
				var want *tea.Position
				if c.before != "" {
					want = new(s.cell(c.before))
				}
				s.Equal(s.caret(), want)
			}
		})
	}
}

func TestAClickMovesTheCaret(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter 甲 乙 丙")
		s.click("乙")
		s.press("x enter")
		s.Equal(run.said(), []string{"change: 甲x乙丙"})
	})
}
