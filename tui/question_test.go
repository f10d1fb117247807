package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/internal/interview"
	"gatehouse/render"
)

func (s *stage) ask(turn interview.Turn) *questionScreen {
	q := newQuestionScreen(render.Header{Bare: true}, turn, s.over)
	s.start(q)
	return q
}

func modelsQuestion(count int) interview.Question {
	q := interview.Question{Title: "Which model?"}
	for n := 1; n <= count; n++ {
		q.Options = append(q.Options, interview.Option{Label: fmt.Sprintf("model-%02d", n)})
	}
	return q
}

func TestKeysAtAQuestion(t *testing.T) {
	earlier := modelsQuestion(3)
	earlier.Text = "model-03"
	paid := modelsQuestion(3)
	paid.Spends = true
	paid.Text = "model-02"
	line := interview.Question{Title: "Its name", Check: func(text string) error {
		if text == "" {
			return errors.New("a name is needed")
		}
		return nil
	}}
	idea := interview.Question{Title: "What is the idea?", Lines: true}

	cases := []struct {
		name     string
		question interview.Question
		keys     string
		// want is nil if the question is still open.
		want  *interview.Reply
		shows string
	}{
		{name: "the first is the default", question: modelsQuestion(3), keys: "enter", want: &interview.Reply{Text: "model-01"}},
		{name: "an earlier answer is", question: earlier, keys: "enter", want: &interview.Reply{Text: "model-03", Picked: 2}},
		{name: "esc keeps the selection", question: modelsQuestion(3), keys: "2 esc", want: &interview.Reply{Move: interview.Back, Text: "model-02", Picked: 1}},
		{name: "a filter", question: modelsQuestion(30), keys: "/ 2 7 enter", want: &interview.Reply{Text: "model-27", Picked: 26}},
		{name: "no match", question: modelsQuestion(30), keys: "/ q enter", shows: "Nothing matches."},
		{name: "esc clears a filter first", question: modelsQuestion(30), keys: "/ z esc", shows: "› model-01"},
		{name: "paid work ignores what is typed ahead", question: paid, keys: "1 enter …", shows: "Press 1 to 3"},
		{name: "paid work has no default", question: paid, keys: "… enter", shows: "Nothing is selected yet"},
		{name: "paid work starts when asked", question: paid, keys: "… 3 enter", want: &interview.Reply{Text: "model-03", Picked: 2}},
		{name: "a check", question: line, keys: "enter", shows: "! a name is needed."},
		{name: "a line stays one", question: line, keys: "q ctrl+j ? enter", want: &interview.Reply{Text: "q?"}},
		{name: "several lines", question: idea, keys: "a ctrl+j b enter", want: &interview.Reply{Text: "a\nb"}},
		{name: "esc keeps the text", question: idea, keys: "a esc", want: &interview.Reply{Move: interview.Back, Text: "a"}},
		{name: "help, before any text", question: idea, keys: "?", shows: "back one question"},
		{name: "esc closes only the help", question: modelsQuestion(3), keys: "? esc", shows: "model-02"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			q := s.ask(interview.Turn{Question: c.question})
			s.press(c.keys)
			s.Equal(q.over(), c.want != nil)
			if c.want != nil {
				s.Equal(q.reply(), *c.want)
			}
			s.Contains(s.screen(), c.shows)
		})
	}
}

func TestAPastedIdeaKeepsItsLinesAndIsSaved(t *testing.T) {
	alone(t, func(s *stage) {
		var kept string
		q := s.ask(interview.Turn{Question: interview.Question{Lines: true, Keep: func(text string) { kept = text }}})
		s.send(tea.PasteMsg{Content: "one\r\ntwo\r\n"})
		s.wait(saveTime)
		s.Equal(q.over(), false)
		s.Equal(kept, "one\ntwo\n")
	})
}

func TestAClickSelectsAnOptionAndNeverAnswers(t *testing.T) {
	alone(t, func(s *stage) {
		q := s.ask(interview.Turn{Question: modelsQuestion(3)})
		s.click("model-03")
		s.click("model-03")
		s.Equal(q.over(), false)
		s.Equal(q.reply().Picked, 2)
	})
}

func TestACrowdedQuestionKeepsItsOptionsAndItsProblemOnScreen(t *testing.T) {
	turn := interview.Turn{Question: modelsQuestion(30), Problem: strings.Repeat("It failed. ", 30)}
	turn.About = strings.Repeat("Some words. ", 60)
	turn.SoFar = make([]gates.Fact, 12)
	for _, size := range []tea.WindowSizeMsg{{Width: 40, Height: 12}, {Width: 80, Height: 24}, {Width: 200, Height: 50}} {
		onStage(t, fmt.Sprint(size), func(s *stage) {
			s.ask(turn)
			s.send(size)
			s.Contains(s.screen(), "Some words.", "› model-01", "model-03", "! It failed.", "┗━", "? help")
		})
	}
}
