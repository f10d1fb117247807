package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

func TestAGateIgnoresKeysUntilTheKeyboardIsQuiet(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.emit(gates.Opened{Gate: approval()})
		for range 20 {
			s.wait(quietTime - time.Millisecond)
			s.press("1 enter")
		}
		s.Equal(len(run.answers), 0)
		s.Equal(s.footer(), "One moment: keys count once the keyboard is still.")

		s.wait(time.Second)
		s.Lacks(s.screen(), cursorMark)
		s.press("1 enter")
		s.Equal(run.said(), []string{"keep"})
	})
}

func TestAPasteAheadOfAGateIsDroppedAndProlongsTheWait(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.emit(gates.Opened{Gate: question(), Unsent: gates.Unsent{Choice: "change", Text: "half"}})
		s.wait(quietTime - time.Millisecond)
		s.send(tea.PasteMsg{Content: " pasted"})
		s.wait(quietTime - time.Millisecond)
		s.Contains(s.footer(), "One moment")
		s.press("… enter")
		s.Equal(run.said(), []string{"change: half"})
	})
}

func TestAHeldEnterDoesNotSendRestoredText(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.emit(gates.Opened{Gate: approval(), Unsent: gates.Unsent{Choice: "change", Text: "half"}})
		s.press("enter")
		s.wait(660 * time.Millisecond) // before the key starts to repeat
		s.Contains(s.footer(), "enter send")
		for range 50 {
			s.press("enter")
			s.wait(30 * time.Millisecond)
		}
		s.wait(time.Second)
		s.send(tea.KeyPressMsg{Code: tea.KeyEnter, IsRepeat: true})
		s.Equal(len(run.answers), 0)

		s.press("… enter")
		s.Equal(run.said(), []string{"change: half"})
	})
}

func TestTheFooterFollowsTheFocus(t *testing.T) {
	const (
		reading  = "tab answer · ↑↓ move · c comment · a ask · / search · ? help · q save and quit"
		choosing = "↑↓ choose · enter confirm · tab read · ? help · q save and quit"
		typing   = "enter send · ctrl+j new line · ctrl+o editor · tab read · esc back · ctrl+c quit"
	)
	cases := []struct{ name, keys, want string }{
		{name: "an approval starts in the pane", keys: "", want: reading},
		{name: "tab", keys: "tab", want: choosing},
		{name: "tab twice", keys: "tab tab", want: reading},
		{name: "enter", keys: "enter", want: choosing},
		{name: "a digit", keys: "1", want: choosing},
		{name: "esc", keys: "1 esc", want: reading},
		{name: "a page key stays in the form", keys: "1 pgdown", want: choosing},
		{name: "text", keys: "2 enter", want: typing},
		{name: "tab from text", keys: "2 enter tab", want: reading},
		{name: "a digit returns to text", keys: "2 enter tab 1", want: typing},
		{name: "a comment", keys: "c", want: "enter or esc keep · ctrl+j new line · ctrl+o editor · ctrl+c quit"},
		{name: "a question", keys: "a", want: "enter ask · ctrl+j new line · ctrl+o editor · esc back · ctrl+c quit"},
		{name: "help", keys: "?", want: "esc close · ↑↓ scroll · q save and quit"},
		{name: "help takes digits", keys: "? 1 esc", want: reading},
		{name: "esc ends a search in help first", keys: "? / esc", want: "esc close · ↑↓ scroll · q save and quit"},
		{name: "a search takes digits", keys: "tab / 1", want: "/1   enter search · esc cancel"},
		{name: "a search moves the focus", keys: "tab / esc", want: reading},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			s.openGate(gates.Opened{Gate: approval()})
			s.resize(90, 24)
			s.press(c.keys)
			s.Equal(s.footer(), c.want)
		})
	}
}

func TestQQuitsUnlessItIsText(t *testing.T) {
	cases := []struct {
		keys  string
		quits bool
	}{
		{keys: "q", quits: true},
		{keys: "1 q", quits: true},
		{keys: "? q", quits: true},
		{keys: "2 enter tab q", quits: true},
		{keys: "2 enter q"},
		{keys: "c q"},
		{keys: "/ q"},
		{keys: "? / q"},
	}
	for _, c := range cases {
		onStage(t, c.keys, func(s *stage) {
			s.openGate(gates.Opened{Gate: approval()})
			s.press(c.keys)
			s.Equal(s.hasQuit(), c.quits)
		})
	}
}

func TestATickShowsItsRow(t *testing.T) {
	alone(t, func(s *stage) {
		gate := ticks(3)
		table := gates.Table("choices", "Choices", "ID")
		for n := 3; n >= 1; n-- {
			table.Add("Detail.", fmt.Sprint("c", n))
		}
		gate.Views = []gates.View{table}
		s.openGate(gates.Opened{Gate: gate})
		s.press("1")
		s.Contains(s.screen(), "c1 · row 3 of 3")
		s.press("down")
		s.Contains(s.screen(), "c2 · row 2 of 3")
	})
}

func TestWhatComesBackFromTheOperatorsEditor(t *testing.T) {
	cases := []struct {
		name  string
		err   error
		shows string
		want  string
	}{
		{name: "text", shows: "edited", want: "change: edited"},
		{name: "a failure", err: errors.New("exit status 1"), shows: "! The editor failed (exit status 1)", want: "change: x"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: question()})
			s.press("2 enter x …")
			s.send(editedMsg{editor: s.model.(*app).gate.editor(), text: "edited", err: c.err})
			s.press("enter") // the key that closed the editor
			s.Equal(len(run.answers), 0)
			s.Contains(s.screen(), c.shows)
			s.press("… enter")
			s.Equal(run.said(), []string{c.want})
		})
	}
}

func TestALaterRoundOpensOnWhatChanged(t *testing.T) {
	for diff, want := range map[string]string{"@@ -1 +1 @@\n-Old.\n+New.\n": "[Changes]", "": "[Design]"} {
		onStage(t, want, func(s *stage) {
			gate := approval()
			gate.Views = append(gate.Views, gates.View{ID: changesView, Title: "Changes", Kind: gates.DiffView, Text: diff})
			s.openGate(gates.Opened{Gate: gate})
			s.Contains(s.screen(), want)
		})
	}
}

func TestLongContextDoesNotHideTheFirstChange(t *testing.T) {
	alone(t, func(s *stage) {
		context := " " + strings.Repeat("Unchanged words. ", 60) + "\n"
		diff := "@@ -1,3 +1,3 @@\n" + context + context + "-Wait 60 seconds.\n+Wait 30 seconds.\n"
		gate := approval()
		gate.Views = append(gate.Views, gates.View{ID: changesView, Title: "Changes", Kind: gates.DiffView, Prose: true, Text: diff})
		s.openGate(gates.Opened{Gate: gate})
		s.Contains(s.screen(), "Wait 60 seconds.", "Wait 30 seconds.")
	})
}

func TestCommentsAboveTheFirstChangeDoNotHideItsNewWords(t *testing.T) {
	alone(t, func(s *stage) {
		changes := gates.View{ID: changesView, Title: "Changes", Kind: gates.DiffView, Prose: true}
		changes.Text = "@@ -1,1 +1,1 @@\n-Wait 60 seconds.\n+Wait 30 seconds.\n"
		changes.Comments = []gates.Comment{{Text: strings.Repeat("A long remark. ", 100)}}
		gate := approval()
		gate.Views = append(gate.Views, changes)
		s.openGate(gates.Opened{Gate: gate})
		s.Contains(s.screen(), "Wait 60 seconds.", "Wait 30 seconds.")
	})
}
