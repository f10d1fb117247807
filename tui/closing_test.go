package tui

import (
	"strings"
	"testing"

	"gatehouse/gates"
)

func TestKeysOnTheClosingScreen(t *testing.T) {
	cases := []struct {
		name   string
		keys   string
		closes bool
		taken  int
		shows  string
	}{
		{name: "the result comes first", keys: "…", taken: nothing, shows: "The blueprint's words."},
		{name: "it says how the session ended", keys: "…", taken: nothing, shows: "✓ It is written."},
		{name: "what is typed ahead is ignored", keys: "2 enter enter esc …", taken: nothing, shows: "q leave"},
		{name: "q leaves at once", keys: "q", closes: true, taken: nothing},
		{name: "esc leaves", keys: "… esc", closes: true, taken: nothing},
		{name: "esc clears a search first", keys: "… / w enter esc", taken: nothing},
		{name: "enter alone starts nothing", keys: "… enter", closes: true, taken: nothing},
		{name: "done", keys: "… 1 enter", closes: true, taken: nothing},
		{name: "selecting starts nothing", keys: "… 3", taken: nothing, shows: "enter start"},
		{name: "an offer", keys: "… 3 enter", closes: true, taken: 1},
		{name: "leaving an offer that is selected", keys: "… 3 esc", closes: true, taken: nothing},
		{name: "help", keys: "… ?", taken: nothing, shows: "The session has ended"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			closing := newClosingScreen(Closing{
				Message: "It is written.",
				Views:   []gates.View{gates.Markdown("blueprint", "Blueprint", "The blueprint's words.")},
				Offers:  []gates.Choice{{Label: "Work out S1"}, {Label: "Solve S1"}},
			}, s.over)
			s.start(closing)
			s.press(c.keys)
			s.Equal(s.hasQuit(), c.closes)
			s.Equal(closing.taken, c.taken)
			s.Contains(s.screen(), c.shows)
		})
	}
}

func TestAllOfALongClosingMessageCanBeRead(t *testing.T) {
	alone(t, func(s *stage) {
		s.start(newClosingScreen(Closing{
			Message: strings.Repeat("The design is written. ", 12) + "Finis.",
			Views:   []gates.View{gates.Markdown("design", "Design", "Its words.")},
		}, s.over))
		s.press("…")
		s.Contains(s.screen(), "Finis.", "Its words.")
		s.resize(40, 12)
		s.Contains(s.screen(), "(? has more)", "Its words.")
		s.press("? pgdown")
		s.Contains(s.screen(), "Finis.")
	})
}
