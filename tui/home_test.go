package tui

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

func entry(id, title string, waiting bool) Entry {
	return Entry{ID: id, Row: gates.Row{Cells: []string{title}, Detail: "Session " + id}, Waiting: waiting}
}

func twoEntries() []Entry {
	return []Entry{entry("a", "Webhook retries", true), entry("b", "Quick links", false)}
}

func (s *stage) startHome(list func() []Entry) *home {
	h := newHome(Desktop{Columns: []string{"Title"}, List: list}, s.over)
	s.start(h)
	return h
}

func TestKeysOnTheHomeScreen(t *testing.T) {
	cases := []struct {
		name   string
		keys   string
		closes bool
		chosen string
		shows  string
	}{
		{name: "enter", keys: "enter", closes: true, chosen: "a", shows: "1 gate waiting for you"},
		{name: "a step", keys: "j enter", closes: true, chosen: "b"},
		{name: "new", keys: "n", closes: true, chosen: New},
		{name: "quit", keys: "q", closes: true},
		{name: "commands are letters in a filter", keys: "/ q space n", shows: "Filter: q n"},
		{name: "every word must match", keys: "/ s space L I N enter", closes: true, chosen: "b"},
		{name: "arrows move in a filter", keys: "/ s down enter", closes: true, chosen: "b"},
		{name: "no match", keys: "/ z enter", shows: "Nothing matches."},
		{name: "help", keys: "?", shows: "start a new workflow"},
		{name: "help takes the keys", keys: "? n enter esc", shows: "1 gate waiting for you"},
		{name: "esc clears", keys: "/ z esc enter", closes: true, chosen: "a"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			h := s.startHome(twoEntries)
			s.press(c.keys)
			s.Equal(s.hasQuit(), c.closes)
			s.Equal(h.chosen, c.chosen)
			s.Contains(s.screen(), c.shows)
		})
	}
}

func TestHomeKeepsItsCursorAndRingsForANewGate(t *testing.T) {
	alone(t, func(s *stage) {
		s.Setenv("GATEHOUSE_BELL", "")
		h := s.startHome(twoEntries)
		s.press("j")
		s.send(listedMsg(slices.Insert(twoEntries(), 0, entry("c", "Done", false))))
		s.Equal(count[tea.RawMsg](s), 0)
		s.send(listedMsg(slices.Insert(twoEntries(), 2, entry("c", "Waiting", true))))
		s.Equal(count[tea.RawMsg](s), 1)
		s.Equal(h.selected().ID, "b")
	})
}

func TestAnEntryThatCallsOpensByItself(t *testing.T) {
	for _, c := range []struct {
		name, keys       string
		calling, visited []string
		chosen           string
	}{
		{name: "one", calling: []string{"c"}, chosen: "c"},
		{name: "two are for the operator to choose from", calling: []string{"c", "d"}},
		{name: "one that was put aside", calling: []string{"c"}, visited: []string{"c"}},
		{name: "a new one beside that", calling: []string{"c", "d"}, visited: []string{"c"}, chosen: "d"},
		{name: "while a filter is typed", calling: []string{"c"}, keys: "/ q"},
		{name: "under the help", calling: []string{"c"}, keys: "?"},
	} {
		onStage(t, c.name, func(s *stage) {
			entries := twoEntries()
			for _, id := range c.calling {
				entries = append(entries, Entry{ID: id, Waiting: true, Calls: true})
			}
			h := s.startHome(twoEntries)
			h.Visited = c.visited
			s.press(c.keys)
			s.send(listedMsg(entries))
			s.wait(frameTime)
			s.Equal(h.chosen, c.chosen)
			s.Equal(s.hasQuit(), c.chosen != "")
		})
	}
}

func TestHomeShowsALongNoteWholeUntilAKey(t *testing.T) {
	alone(t, func(s *stage) {
		note := strings.Repeat("It could not start. ", 8) + "Do this next."
		s.start(newHome(Desktop{Columns: []string{"Title"}, List: twoEntries, Note: note}, s.over))
		s.Contains(s.screen(), "Do this next.", "Quick links", "? help")
		s.press("j")
		s.Lacks(s.screen(), "Do this next.")
	})
}

func TestEscLeavesAPicker(t *testing.T) {
	alone(t, func(s *stage) {
		p := newPicker(listOf(3), s.over)
		s.start(p)
		s.press("2 ? esc")
		s.Equal(s.hasQuit(), false)
		s.press("esc")
		s.Equal(s.hasQuit(), true)
		s.Equal(p.picked, "")
	})
}

func TestAPickerListensAtOnce(t *testing.T) {
	alone(t, func(s *stage) {
		p := newPicker(listOf(3), s.over)
		s.start(p)
		s.press("enter")
		s.Equal(s.hasQuit(), false)
		s.press("2 enter")
		s.Equal(s.hasQuit(), true)
		s.Equal(p.picked, "c2")
	})
}
