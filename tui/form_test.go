package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

func TestKeysThatAnswerAGate(t *testing.T) {
	onlyText := gates.Gate{ID: "say", Choices: []gates.Choice{{ID: "say", NeedsText: true}}}
	amount := gates.Gate{ID: "more", Choices: []gates.Choice{{ID: "more", NeedsText: true, Above: new(1.0)}}}
	cases := []struct {
		name string
		gate gates.Gate
		keys string
		want string
	}{
		{name: "a digit picks", gate: listOf(3), keys: "2 enter", want: "c2"},
		{name: "the last digit counts", gate: listOf(9), keys: "2 9 enter", want: "c9"},
		{name: "a digit past the end does nothing", gate: listOf(3), keys: "2 4 enter", want: "c2"},
		{name: "down starts at the first", gate: listOf(3), keys: "down enter", want: "c1"},
		{name: "up starts at the first", gate: listOf(3), keys: "up enter", want: "c1"},
		{name: "up goes round", gate: listOf(3), keys: "1 k enter", want: "c3"},
		{name: "down goes round", gate: listOf(3), keys: "3 j enter", want: "c1"},
		{name: "a full-width digit", gate: listOf(3), keys: "２ enter", want: "c2"},
		{name: "a full-width letter", gate: listOf(3), keys: "１ ｊ enter", want: "c2"},
		{name: "a full-width amount", gate: amount, keys: "１ ２ ． ５ enter", want: "more: 12.5"},
		{name: "full-width words stay", gate: onlyText, keys: "１ ｊ enter", want: "say: １ｊ"},
		{name: "a long list of ticks has digits", gate: ticks(12), keys: "9 down space enter", want: "c9+c10"},
		{name: "only once", gate: listOf(3), keys: "1 enter … 2 enter", want: "c1"},

		{name: "ticks come in the gate's order", gate: ticks(3), keys: "3 1 enter", want: "c1+c3"},
		{name: "space and x tick", gate: ticks(3), keys: "space down x enter", want: "c1+c2"},
		{name: "a second tick clears", gate: ticks(3), keys: "1 2 1 enter", want: "c2"},
		{name: "none clears the others", gate: ticks(3), keys: "1 2 4 enter", want: ""},
		{name: "another clears none", gate: ticks(3), keys: "4 2 enter", want: "c2"},
		{name: "ticks stop at the top", gate: ticks(3), keys: "up space enter", want: "c1"},
		{name: "ticks stop at the bottom", gate: ticks(1), keys: "1 down down space enter", want: ""},
		{name: "given ticks count after a look", gate: ticks(3, 1, 2), keys: "down enter", want: "c2+c3"},
		{name: "the cursor starts above given ticks", gate: ticks(3, 2), keys: "space enter", want: "c1+c3"},

		{name: "text is trimmed", gate: question(), keys: "2 enter space h i space enter", want: "change: hi"},
		{name: "text has lines", gate: question(), keys: "2 enter a ctrl+j b enter", want: "change: a\nb"},
		{name: "commands are letters in text", gate: question(), keys: "2 enter q 1 ? R j enter", want: "change: q1?Rj"},
		{name: "text starts from the choice's", gate: question(), keys: "3 enter ! enter", want: "edit: as it was!"},
		{name: "esc keeps text", gate: question(), keys: "2 enter a esc enter b enter", want: "change: ab"},
		{name: "text moves to another choice", gate: question(), keys: "2 enter a esc 3 enter b enter", want: "edit: ab"},
		{name: "untouched text is dropped at once", gate: question(), keys: "3 enter esc 1 enter", want: "keep"},
		{name: "typed text is dropped after a warning", gate: question(), keys: "2 enter x esc 1 enter … enter", want: "keep"},
		{name: "a lone choice opens its text", gate: onlyText, keys: "h i enter", want: "say: hi"},
		{name: "a comment stands in for text", gate: approval(), keys: "c x enter 2 enter … enter", want: "change"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: c.gate})
			s.press(c.keys)
			s.Equal(run.said(), []string{c.want})
		})
	}
}

func TestKeysThatDoNotAnswerAGate(t *testing.T) {
	const warning = "! This choice does not send the text that you typed."
	cases := []struct {
		name  string
		gate  gates.Gate
		keys  string
		shows string
	}{
		{name: "one choice", gate: listOf(1), keys: "enter … enter", shows: "! Nothing is selected yet. Press 1, then enter."},
		{name: "two choices", gate: listOf(2), keys: "enter", shows: "! Nothing is selected yet. Press 1 or 2, then enter."},
		{name: "nine choices", gate: listOf(9), keys: "space enter", shows: "! Nothing is selected yet. Press 1 to 9, then enter."},
		{name: "a long list has no digits", gate: listOf(10), keys: "1 enter", shows: "! Nothing is selected yet. Choose with ↑↓"},
		{name: "enter after reading", gate: approval(), keys: "enter … enter … enter", shows: "! Nothing is selected yet."},
		{name: "no ticks", gate: ticks(3), keys: "down enter", shows: "! Tick with space first, or tick None of these."},
		{name: "given ticks", gate: ticks(3, 0), keys: "enter … enter", shows: "! Look through the ticks with ↑↓ first"},
		{name: "blank text", gate: question(), keys: "2 enter space enter", shows: "! Write something first, or press esc."},
		{name: "a held enter on given text", gate: question(), keys: "3 enter enter enter", shows: "as it was"},
		{name: "a held enter is told of", gate: question(), keys: "3 enter enter", shows: "! That enter came too soon"},
		{name: "a held enter from the pane", gate: approval(), keys: "1 esc enter enter", shows: "! That enter came too soon"},
		{name: "a held enter on a warning", gate: question(), keys: "2 enter x esc 1 enter enter", shows: warning},
		{name: "a key after a warning", gate: question(), keys: "2 enter x esc 1 enter 1 … enter", shows: warning},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: c.gate})
			s.press(c.keys)
			s.Equal(len(run.answers), 0)
			s.Contains(s.screen(), c.shows)
		})
	}
}

func TestTheFormSaysWhatAChoiceCarries(t *testing.T) {
	cases := []struct {
		name  string
		gate  gates.Gate
		keys  string
		shows string
	}{
		{name: "what follows", gate: question(), keys: "1", shows: "It stays."},
		{name: "the prompt", gate: question(), keys: "2 enter", shows: "┏ What should change? "},
		{name: "unsent text", gate: question(), keys: "2 enter x esc", shows: "🚀 (unsent text)"},
		{name: "comments in the label", gate: approval(), keys: "c x enter", shows: "🚀 (1 comment)"},
		{name: "comments as feedback", gate: approval(), keys: "c x enter 2", shows: "With your 1 comment, more text is optional."},
		{name: "comments in the record", gate: approval(), keys: "c x enter 1", shows: "It stays. The record keeps your 1 comment."},
		{name: "the ticks", gate: ticks(3), keys: "1 3", shows: "2 ticked."},
		{name: "none is not a tick", gate: ticks(3), keys: "4 up", shows: "0 ticked."},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			s.openGate(gates.Opened{Gate: c.gate})
			s.press(c.keys)
			s.Contains(s.screen(), c.shows)
		})
	}
}

func TestTypedTextIsSavedAndComesBack(t *testing.T) {
	saved := gates.Unsent{Choice: "change", Text: "ha"}
	onStage(t, "saved", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter h a")
		s.wait(saveTime)
		s.Equal(run.unsent, saved)
	})
	onStage(t, "saved on ctrl+c", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter h a ctrl+c")
		s.Equal(run.unsent, saved)
		s.Equal(s.hasQuit(), true)
	})
	onStage(t, "not saved", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question()})
		run.saveErr = errors.New("disk full")
		s.press("2 enter h …")
		s.Contains(s.screen(), "! Your text is not saved yet: disk full")
	})
	onStage(t, "ticks", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: ticks(3, 0), Unsent: gates.Unsent{Ticked: []string{"c2"}}})
		s.press("enter")
		s.Equal(len(run.answers), 0)
		s.press("3 …")
		s.Equal(run.unsent.Ticked, []string{"c2", "c3"})
	})
	onStage(t, "restored", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question(), Unsent: saved})
		s.press("l f enter")
		s.Equal(run.said(), []string{"change: half"})
	})
}

func TestALongPasteIsKeptWholeAndSubmitsNothing(t *testing.T) {
	alone(t, func(s *stage) {
		var pasted strings.Builder
		for n := range 300 {
			fmt.Fprintf(&pasted, "line %d 日本語\n", n)
		}
		run := s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter")
		s.send(tea.PasteMsg{Content: pasted.String()})
		s.Equal(len(run.answers), 0)
		s.resize(40, 12)
		s.Contains(s.screen(), "line 299 日本語")
		s.press("x enter")
		s.Equal(run.said(), []string{"change: " + pasted.String() + "x"})
	})
}
