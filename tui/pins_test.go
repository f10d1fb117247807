package tui

import (
	"testing"

	"gatehouse/gates"
)

func TestAQuoteFindsItsPassage(t *testing.T) {
	index := newQuoteIndex([]string{
		"The worker polls the queue, and retries each event.",
		"## Retries",
		"It waits **60 seconds** between tries, and gives up after a day.",
		"Events are kept in `events.db` for a month.",
	})
	for quote, want := range map[string]int{
		"waits 60 Seconds":                  2,
		"Retries":                           1,
		"It waits 60 seconds … after a day": 2,
		"after a day.\n\nEvents are kept in events.db":    3,
		"events are stored in events.db for a month":      3,
		"Nothing like this is anywhere in that document.": wholeView,
		"": wholeView,
	} {
		if got := index.find(quote); got != want {
			t.Errorf("%q: got %d, want %d", quote, got, want)
		}
	}
}

func TestPinsAreBesideWhatTheyAreAbout(t *testing.T) {
	design := gates.Markdown("design", "Design", numbered("Passage %02d.\n\n", 40))
	design.Pins = []gates.Pin{
		{Label: "F1", Text: "Too **slow**.", Quote: "passage 30"},
		{Label: "F2", Text: "No rollback.", Quote: "not in it"},
	}
	table := tableOf(3)
	table.Rows[1].Detail = "It writes the queue."
	table.Pins = []gates.Pin{{Label: "F3", Text: "Too big.", Quote: "writes the queue"}}
	cases := []struct {
		name, keys string
		// Each of these is on the line after the one before.
		lines []string
	}{
		{name: "one that fits nowhere is at the top", lines: []string{"▲ F2 (about the whole)", "No rollback.", "Passage 01."}},
		{name: "the next", keys: "f", lines: []string{"Passage 30.", "▲ F1", "Too slow."}},
		{name: "a search", keys: "/ s l o w enter", lines: []string{"Passage 30.", "▲ F1"}},
		{name: "a row's", keys: "f f", lines: []string{"S02 · row 2", "▲ F3", "Too big.", "It writes the queue."}},
		{name: "back round the view, and then the end", keys: "F F", lines: []string{"S02 · row 2", "▲ F3"}},
		{name: "a row is marked", keys: "right", lines: []string{"› S01", "▲", "S03"}},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			s.startViewer(design, table)
			s.press(c.keys)
			for i, words := range c.lines {
				s.Equal(s.cell(words).Y, s.cell(c.lines[0]).Y+i)
			}
		})
	}
}

func TestAListOfTicksShowsThePinOfItsSelectedChoice(t *testing.T) {
	plan := gates.Markdown("plan", "Plan", numbered("Passage %02d.\n\n", 40))
	plan.Pins = []gates.Pin{
		{Label: "F1 · grave", Text: "Too slow.", Quote: "passage 20"},
		{Label: "F2 · grave", Text: "Loses data.", Quote: "passage 30"},
		{Label: "F3 · grave", Text: numbered("Long %02d.\n\n", 20), Quote: "passage 30"},
		{Label: "F4 · grave", Text: "No rollback."},
	}
	gate := gates.Gate{ID: "g", Title: "Which?", Multiple: true, Views: []gates.View{plan}}
	for _, id := range []string{"F1", "F2", "F3", "F4"} {
		gate.Choices = append(gate.Choices, gates.Choice{ID: id, Label: id})
	}
	onStage(t, "each in turn", func(s *stage) {
		s.openGate(gates.Opened{Gate: gate})
		for _, words := range []string{"Too slow.", "Loses data.", "F3 · grave", "No rollback."} {
			s.Contains(s.screen(), words)
			s.press("down")
		}
	})
}

func TestTheFooterDoesNotCallEveryPinAFinding(t *testing.T) {
	plan := gates.Markdown("plan", "Plan", "Edit `a.go`.")
	plan.Pins = []gates.Pin{{Label: "Missing", Text: "It is not in the repository.", Quote: "Edit a.go"}}
	onStage(t, "a missing name", func(s *stage) {
		s.startViewer(plan)
		s.Equal(s.cell("f next ▲").Y, s.cell("q quit").Y)
	})
}
