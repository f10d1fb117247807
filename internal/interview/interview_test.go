package interview

import (
	"context"
	"slices"
	"testing"
)

// A scriptedFront gives its replies in order, and notes each question with the text that it started from.
type scriptedFront struct {
	replies []Reply
	put     []string
}

func (f *scriptedFront) next() Reply {
	reply := f.replies[0]
	f.replies = f.replies[1:]
	return reply
}

func (f *scriptedFront) Ask(turn Turn) Reply {
	f.put = append(f.put, turn.Problem+turn.Title+"="+turn.Text)
	return f.next()
}

func (f *scriptedFront) Wait(work Work) Move {
	f.put = append(f.put, work.Title)
	work.Do(context.Background(), func(string) {})
	return f.next().Move
}

func TestGoingBackAndForth(t *testing.T) {
	say := func(text string) Reply { return Reply{Text: text} }
	back := func(text string) Reply { return Reply{Move: Back, Text: text} }
	waited := Reply{}
	cases := []struct {
		name    string
		replies []Reply
		put     []string
		move    Move
		result  string
	}{
		{
			name: "straight through", replies: []Reply{say("h"), waited, say("m"), say("p")},
			put: []string{"host=usual", "reach", "model=", "price="}, result: "h! m p",
		},
		{
			name:    "back keeps both answers, and does no work again",
			replies: []Reply{say("h"), waited, say("m"), back("half"), say("n"), say("p")},
			put:     []string{"host=usual", "reach", "model=", "price=", "model=m", "price=half"}, result: "h! n p",
		},
		{
			name:    "back passes over work, which is done again for the new answer",
			replies: []Reply{say("h"), waited, back(""), say("i"), waited, say("m"), say("p")},
			put:     []string{"host=usual", "reach", "model=", "host=h", "reach", "model=", "price="}, result: "i! m p",
		},
		{
			name: "work that is cut short goes back", replies: []Reply{say("h"), back(""), {Move: Quit}},
			put: []string{"host=usual", "reach", "host=h"}, move: Quit,
		},
		{
			name: "a return says why, once", replies: []Reply{say("down"), waited, say("h"), waited, {Move: Quit}},
			put: []string{"host=usual", "reach", "unreachable: host=down", "reach", "model="}, move: Quit,
		},
		{name: "back from the first question", replies: []Reply{back("")}, put: []string{"host=usual"}, move: Back},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			front := &scriptedFront{replies: c.replies}
			iv := New(front)
			var result string
			move := iv.Run(func() {
				start := iv.Mark()
				host := iv.Input(Question{Title: "host", Text: "usual"})
				reached := Await(iv, "reach", func(context.Context, func(string)) string { return host + "!" })
				if reached == "down!" {
					iv.Return(start, "unreachable: ")
				}
				result = reached + " " + iv.Input(Question{Title: "model"}) + " " + iv.Input(Question{Title: "price"})
			})
			if move != c.move || !slices.Equal(front.put, c.put) {
				t.Errorf("got move %d after %q, want %d after %q", move, front.put, c.move, c.put)
			}
			if move == Onward && result != c.result {
				t.Errorf("got %q, want %q", result, c.result)
			}
		})
	}
}
