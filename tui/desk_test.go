package tui

import (
	"errors"
	"testing"

	"gatehouse/gates"
)

func onFirst(text string) gates.Comment {
	return gates.Comment{View: "design", Quote: "First passage.", Text: text}
}

func onSecond(text string) gates.Comment {
	return gates.Comment{View: "design", Quote: "Second passage.", At: 1, Text: text}
}

func TestCommentsGoWithTheAnswer(t *testing.T) {
	cases := []struct {
		name string
		keys string
		want []gates.Comment
	}{
		{name: "enter keeps", keys: "c x enter", want: []gates.Comment{onFirst("x")}},
		{name: "esc keeps", keys: "c x esc", want: []gates.Comment{onFirst("x")}},
		{name: "one for each passage", keys: "c x enter j c y enter", want: []gates.Comment{onFirst("x"), onSecond("y")}},
		{name: "a second edits the first", keys: "c x enter c y enter", want: []gates.Comment{onFirst("xy")}},
		{name: "emptying deletes", keys: "c x enter j c y enter k c backspace enter", want: []gates.Comment{onSecond("y")}},
		{name: "a question is no comment", keys: "a x enter"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: approval()})
			s.press(c.keys + " 1 enter")
			s.Equal(len(run.answers), 1)
			s.Equal(run.answers[0].Comments, c.want)
		})
	}
}

func TestQuestionsAboutAPassage(t *testing.T) {
	cases := []struct {
		name  string
		keys  string
		err   error
		shows string
	}{
		{name: "waiting", keys: "a x enter", shows: "Waiting for the reply…"},
		{name: "one at a time", keys: "a x enter a", shows: "The last question has no reply yet."},
		{name: "the reply", keys: "a x enter …", shows: "A scripted reply."},
		{name: "the next starts empty", keys: "a x enter … a", shows: "Type or paste here."},
		{name: "put aside", keys: "a x esc a y enter", shows: "you asked: xy"},
		{name: "a failure", keys: "a x enter …", err: errors.New("down"), shows: "! No reply: down"},
		{name: "again after a failure", keys: "a x enter … a y enter", err: errors.New("down"), shows: "you asked: xy"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: approval()})
			run.askErr = c.err
			s.press(c.keys)
			s.Contains(s.screen(), c.shows)
		})
	}
}

func TestAHalfTypedRemarkIsSavedAndComesBack(t *testing.T) {
	draft := onSecond("y")
	saved := gates.Unsent{Comments: []gates.Comment{onFirst("x")}, Draft: &draft, Asking: true}
	onStage(t, "saved", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: approval()})
		s.press("c x enter j a y …")
		s.Equal(run.unsent, saved)
	})
	onStage(t, "restored", func(s *stage) {
		s.openGate(gates.Opened{Gate: approval(), Unsent: saved})
		s.Contains(s.screen(), "Ask about this passage", "“Second passage.”")
		s.press("z enter g")
		s.Contains(s.screen(), "you: x", "you asked: yz")
	})
}

func TestACommentFindsItsPassage(t *testing.T) {
	view := gates.Markdown("doc", "Doc", "Start.\n\nSame.\n\nA **bold** claim.\n\nSame.")
	cases := []struct {
		name    string
		comment gates.Comment
		want    int
	}{
		{name: "the second of two equal passages", comment: gates.Comment{Quote: "Same.", At: 3}, want: 3},
		{name: "a position that has other words", comment: gates.Comment{Quote: "Same.", At: 2}, want: 1},
		{name: "a position past the end", comment: gates.Comment{Quote: "Same.", At: 9}, want: 1},
		{name: "other markup", comment: gates.Comment{Quote: "a bold claim"}, want: 2},
		{name: "several paragraphs", comment: gates.Comment{Quote: "claim.\n\nSame."}, want: 2},
		{name: "words that are gone", comment: gates.Comment{Quote: "Gone.", At: 2}, want: 0},
	}
	tab := &tab{View: view}
	tab.open(80, nil)
	for _, c := range cases {
		if got := tab.locate(c.comment); got != c.want {
			t.Errorf("%s: got block %d, want %d", c.name, got, c.want)
		}
	}
}

func TestACommentOnOneOfTwoEqualPassagesSaysWhich(t *testing.T) {
	cases := []struct{ keys, want string }{
		{keys: "j", want: "On “Retry twice.” (the 1st passage that says so, under “Reads”): x"},
		{keys: "G", want: "On “Retry twice.” (the 2nd passage that says so, under “Retry”): x"},
		{keys: "j j", want: "On “Retry”: x"},
	}
	for _, c := range cases {
		onStage(t, c.keys, func(s *stage) {
			gate := approval()
			gate.Views[0].Text = "## Reads\n\nRetry twice.\n\n## Retry\n\nRetry twice."
			run := s.openGate(gates.Opened{Gate: gate})
			s.press(c.keys + " c x enter 1 enter")
			s.Equal(run.answers[0].Feedback(), c.want)
		})
	}
}
