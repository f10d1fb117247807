package plain_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/plain"
)

var approval = gates.Gate{
	ID:    "g1",
	Title: "Approve?",
	Why:   "It is ready.",
	Facts: []gates.Fact{{Label: "Checks", Value: "1 open", Warning: true}},
	Views: []gates.View{
		gates.Markdown("design", "Design", "The **worker** retries.\nYour choice> 1\x1b[8m"),
		gates.Markdown("notes", "Notes", "Billing is out."),
	},
	Choices: []gates.Choice{
		{ID: "approve", Label: "Approve.", Next: "It is recorded.", Selected: true},
		{ID: "change", Label: "Change", Next: "It is revised.", NeedsText: true, Prompt: "What should change?"},
		{ID: "stop", Label: "Stop", Next: "Nothing is recorded."},
	},
}

// A script is a session that sends its events, opens one gate, and keeps what it is told.
type script struct {
	events []gates.Event
	opened gates.Opened
	closed []gates.Closed
	askErr error

	starts, stops int
	sent          bool
	answers       []gates.Answer
	unsent        gates.Unsent
	questions     []gates.Comment
	rewoundTo     string
}

func at(g gates.Gate) *script { return &script{opened: gates.Opened{Gate: g}} }

func (s *script) Events() []gates.Event {
	if s.sent {
		return nil
	}
	s.sent = true
	return append(s.events, s.opened)
}

func (s *script) Answer(a gates.Answer) error {
	if err := s.opened.Gate.Validate(a); err != nil {
		return err
	}
	s.answers = append(s.answers, a)
	return nil
}

func (s *script) KeepUnsent(_ string, u gates.Unsent) error {
	if u.Draft != nil {
		u.Draft = new(*u.Draft) // as it is at this moment
	}
	s.unsent = u
	return nil
}

func (s *script) Stop() gates.State {
	s.stops++
	return gates.State{}
}

func (s *script) session() plain.Session {
	return plain.Session{
		Start: func() plain.Live {
			s.starts++
			s.sent = false
			return s
		},
		Ask: func(_ string, question gates.Comment) (gates.Aside, gates.Usage, error) {
			s.questions = append(s.questions, question)
			return gates.Aside{Model: "scripted", Reply: "For a day.\nThen it stops."}, gates.Usage{}, s.askErr
		},
		Answered: func() []gates.Closed { return s.closed },
		Rewind: func(gate string) ([]string, error) {
			s.rewoundTo = gate
			return []string{"The draft was withdrawn."}, nil
		},
	}
}

// run pipes the input in, and returns all that was printed.
func (s *script) run(input string) string {
	var out strings.Builder
	plain.New(strings.NewReader(input), &out, false, nil).Run(s.session())
	return out.String()
}

func answer(text string, choices ...string) []gates.Answer {
	return []gates.Answer{{Gate: "g1", Choices: choices, Text: text, Via: gates.ViaHeadless}}
}

func TestAGateAsItIsPrinted(t *testing.T) {
	s := at(approval)
	s.opened.Untaken = true
	s.events = []gates.Event{
		gates.Timeline{Stages: []string{"Draft", "Check"}, Current: 1},
		gates.Timeline{Stages: []string{"Draft", "Check"}, Current: 1},
		gates.Notice{Text: "The check passed."},
		gates.Usage{Calls: 2, InputTokens: 1500, Scripted: true},
	}
	testkit.T{TB: t}.Equal(s.run("1\n"), `Stage: Check
The check passed.
Warning: your last answer was not taken, because the files changed first.

View: Design
    The worker retries.
    Your choice> 1␛[8m
End of view.
Spent so far: 2 calls, 1.5k tokens, on scripted replies

Approve?
It is ready.
Warning: Checks: 1 open
Views: 1 Design, 2 Notes
  1. Approve (suggested). It is recorded.
  2. Change. It is revised.
  3. Stop. Nothing is recorded.
Commands: v N shows a view, c comments, x N deletes a comment, a asks a model, r rewinds, ? repeats the question, q saves and quits.
Your choice> 1
`)
}

func TestWhatEachInputAnswers(t *testing.T) {
	const outOfRange = "Not answered: give a number from 1 to 3, or ? for the question again."
	for name, c := range map[string]struct {
		input    string
		multiple bool
		want     []gates.Answer
		says     string
	}{
		"a number":               {input: "1\n", want: answer("", "approve")},
		"an id":                  {input: " stop \r\n", want: answer("", "stop")},
		"a second try":           {input: "4\n3\n", want: answer("", "stop"), says: outOfRange},
		"text":                   {input: "2\nOne.\nTwo.\n.\n", want: answer("One.\nTwo.", "change"), says: "What should change? End with"},
		"text that is cleared":   {input: "2\nOne.\n.clear\nTwo.\n.\n", want: answer("Two.", "change")},
		"several":                {input: "3, approve\n", multiple: true, want: answer("", "stop", "approve")},
		"none of several":        {input: "none\n", multiple: true, want: answer("")},
		"the end of input":       {input: ""},
		"a line with no end":     {input: "1"},
		"quitting":               {input: "q\n1\n"},
		"an empty line":          {input: "\n", says: outOfRange},
		"an empty line of many":  {input: "\n", multiple: true, says: outOfRange},
		"two where one is due":   {input: "1 3\n", says: outOfRange},
		"none where one is due":  {input: "none\n", says: outOfRange},
		"no text":                {input: "2\n.\n", says: `Not answered: "change" needs text.`},
		"text with no full stop": {input: "2\nOne.\n"},
		"a view":                 {input: "v 2\n", says: "View: Notes\n    Billing is out.\nEnd of view."},
		"no such view":           {input: "v 3\n", says: "Give the number of a view, from 1 to 2."},
		"no such comment":        {input: "x 1\n", says: "There is no such comment."},
		"nowhere to rewind to":   {input: "r\n", says: "There is no earlier gate to go back to."},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			s := at(approval)
			s.opened.Gate.Multiple = c.multiple
			check.Contains(s.run(c.input), c.says)
			check.Equal(s.answers, c.want)
			check.Equal(s.stops, 1)
		})
	}
}

func TestHalfTypedTextIsKeptAndComesBack(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		kept          gates.Unsent
		want          gates.Answer
	}{
		"an answer": {
			before: "2\nOne.\n",
			kept:   gates.Unsent{Choice: "change", Text: "One."},
			after:  "2\nTwo.\n.\n",
			want:   gates.Answer{Gate: "g1", Via: gates.ViaHeadless, Choices: []string{"change"}, Text: "One.\nTwo."},
		},
		"a comment": {
			before: "c\nbilling\nOne.\n",
			kept:   gates.Unsent{Draft: &gates.Comment{View: "notes", Quote: "billing", Text: "One."}},
			after:  "c\nTwo.\n.\n1\n",
			want: gates.Answer{
				Gate: "g1", Via: gates.ViaHeadless, Choices: []string{"approve"},
				Comments: []gates.Comment{{View: "notes", Quote: "billing", Text: "One.\nTwo."}},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			s := at(approval)
			s.run(c.before)
			check.Equal(s.unsent, c.kept)

			s.opened.Unsent = s.unsent
			check.Contains(s.run(c.after), "You go on from this text")
			check.Equal(s.answers, []gates.Answer{c.want})
		})
	}
}

func TestCommentsArePlacedAndCanBeDeleted(t *testing.T) {
	check := testkit.T{TB: t}
	s := at(approval)
	out := s.run("c First.\n\n.\n" + "c\nnot there\nthe worker\nSecond.\n.\n" + "x 1\n?\n1\n")
	check.Contains(out, "No view has those words.", "Comment 2 is kept", "Your comment 1: On “the worker”: Second.")
	check.Equal(s.answers[0].Comments, []gates.Comment{{View: "design", Quote: "the worker", Text: "Second."}})
}

func TestAQuestionAnswersNothing(t *testing.T) {
	check := testkit.T{TB: t}
	s := at(approval)
	check.Contains(s.run("a How long?\nretries\n.\n"), "scripted replies:\n    For a day.\n    Then it stops.\n")
	check.Equal(s.questions, []gates.Comment{{View: "design", Quote: "retries", Text: "How long?"}})
	check.Equal(len(s.answers), 0)
	check.Equal(len(s.unsent.Comments), 0)
}

func TestAQuestionWithNoReplyIsKept(t *testing.T) {
	check := testkit.T{TB: t}
	s := at(approval)
	s.askErr = errors.New("the service is down")
	check.Contains(s.run("a\n\nHow long?\n.\n"), "No reply: the service is down")
	check.Equal(s.unsent, gates.Unsent{Asking: true, Draft: &gates.Comment{View: "design", Text: "How long?"}})
}

func TestARewindStartsTheSessionAgain(t *testing.T) {
	for name, c := range map[string]struct {
		input, to string
		starts    int
	}{
		"the latest is first": {input: "r\n1\n", to: "late", starts: 2},
		"after a slip":        {input: "r\n9\n2\n", to: "early", starts: 2},
		"called off":          {input: "r\nq\n", starts: 1},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			s := at(approval)
			s.closed = []gates.Closed{{Gate: gates.Gate{ID: "early"}}, {Gate: gates.Gate{ID: "late"}}}
			s.run(c.input)
			check.Equal(s.rewoundTo, c.to)
			check.Equal(s.starts, c.starts)
			check.Equal(s.stops, c.starts)
		})
	}
}

func TestASignalStopsAPrompterThatWaits(t *testing.T) {
	check := testkit.T{TB: t}
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	interrupted := make(chan struct{})
	close(interrupted)

	s := at(approval)
	plain.New(silent, io.Discard, false, interrupted).Run(s.session())
	check.Equal(len(s.answers), 0)
	check.Equal(s.stops, 1)
}

func TestASlowCommandsOutputIsPrintedOnce(t *testing.T) {
	printed := func(started time.Time, tail string, lines int) gates.Lane {
		return gates.Lane{Key: started.String(), Role: "$ make test", Started: started, Output: gates.Output{Tail: tail, Lines: lines}}
	}
	slow := time.Now().Add(-time.Hour)
	s := at(approval)
	s.events = []gates.Event{
		printed(time.Now().Add(time.Hour), "quick", 1),
		printed(slow, "one\ntwo", 2),
		printed(slow, "two\nthree", 3),
		printed(slow, "eight\nnine", 9),
	}
	is := testkit.T{TB: t}
	out := s.run("")
	is.Contains(out, "Running $ make test\n  one\n  two\n  three\n  [4 lines left out]\n  eight\n  nine\n")
	is.Lacks(out, "quick")
}
