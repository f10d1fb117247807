package tui

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// A stage runs a model as Bubble Tea would, with no terminal and on synctest's fake clock.
type stage struct {
	testkit.T
	model tea.Model
	// surface stands before the model, as it does in a window.
	surface surface
	// over is closed when the test ends.
	over chan struct{}
	// sent holds the messages that the model's commands have produced, in order.
	sent []tea.Msg

	mu      sync.Mutex
	arrived []tea.Msg
}

// onStage runs a subtest on the fake clock.
func onStage(t *testing.T, name string, test func(s *stage)) {
	t.Run(name, func(t *testing.T) { alone(t, test) })
}

// alone runs a test on the fake clock.
func alone(t *testing.T, test func(s *stage)) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{T: testkit.T{TB: t}, over: make(chan struct{})}
		t.Cleanup(func() {
			close(s.over)
			time.Sleep(time.Minute) // lets every timer run out
		})
		test(s)
	})
}

func (s *stage) start(model tea.Model) {
	s.model = model
	s.surface = surface{model: model}
	s.run(model.Init())
	s.resize(80, 24)
}

func (s *stage) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		msg := cmd()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.arrived = append(s.arrived, msg)
	}()
}

// send gives the model a message, and then all that follows from it without time passing.
func (s *stage) send(msg tea.Msg) {
	s.deliver(msg)
	s.settle()
}

func (s *stage) deliver(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			s.run(cmd)
		}
		return
	}
	_, cmd := s.surface.Update(msg)
	s.run(cmd)
}

func (s *stage) settle() {
	for {
		synctest.Wait()
		s.mu.Lock()
		arrived := s.arrived
		s.arrived = nil
		s.mu.Unlock()
		if len(arrived) == 0 {
			return
		}
		for _, msg := range arrived {
			s.sent = append(s.sent, msg)
			s.deliver(msg)
		}
	}
}

// wait lets time pass, and delivers what falls due on the way.
func (s *stage) wait(d time.Duration) {
	const step = 25 * time.Millisecond
	for ; d > 0; d -= step {
		time.Sleep(min(d, step))
		s.settle()
	}
}

func (s *stage) resize(width, height int) { s.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// press presses keys, whose names have spaces between them. In place of a key,
// "…" is a second's pause: long enough for the next Enter not to count as held.
func (s *stage) press(names string) {
	for name := range strings.FieldsSeq(names) {
		if name == "…" {
			s.wait(time.Second)
			continue
		}
		s.send(keyNamed(name))
	}
}

var namedKeys = map[string]tea.KeyPressMsg{
	"enter":     {Code: tea.KeyEnter},
	"tab":       {Code: tea.KeyTab},
	"esc":       {Code: tea.KeyEscape},
	"space":     {Code: tea.KeySpace, Text: " "},
	"backspace": {Code: tea.KeyBackspace},
	"up":        {Code: tea.KeyUp},
	"down":      {Code: tea.KeyDown},
	"left":      {Code: tea.KeyLeft},
	"right":     {Code: tea.KeyRight},
	"pgup":      {Code: tea.KeyPgUp},
	"pgdown":    {Code: tea.KeyPgDown},
	"ctrl+c":    {Code: 'c', Mod: tea.ModCtrl},
	"ctrl+j":    {Code: 'j', Mod: tea.ModCtrl},
	"ctrl+u":    {Code: 'u', Mod: tea.ModCtrl},
}

func keyNamed(name string) tea.KeyPressMsg {
	if msg, ok := namedKeys[name]; ok {
		return msg
	}
	letters := []rune(name)
	if len(letters) != 1 {
		panic("no key is named " + name)
	}
	return tea.KeyPressMsg{Code: letters[0], Text: name}
}

func (s *stage) screen() string { return ansi.Strip(s.surface.View().Content) }

// cell returns where some words first start on the screen.
func (s *stage) cell(words string) tea.Position {
	s.Helper()
	for y, line := range strings.Split(s.screen(), "\n") {
		if before, _, found := strings.Cut(line, words); found {
			return tea.Position{X: ansi.StringWidth(before), Y: y}
		}
	}
	s.Fatalf("the screen does not show %q:\n%s", words, s.screen())
	return tea.Position{}
}

// click clicks on the first of some words.
func (s *stage) click(words string) {
	s.Helper()
	s.clickAt(s.cell(words))
}

func (s *stage) clickAt(cell tea.Position) {
	s.screen() // a click is on the last frame
	s.send(tea.MouseClickMsg{X: cell.X, Y: cell.Y, Button: tea.MouseLeft})
}

// caret returns where the terminal's cursor is, or nil if it is hidden.
func (s *stage) caret() *tea.Position {
	if cursor := s.surface.View().Cursor; cursor != nil {
		return &cursor.Position
	}
	return nil
}

func (s *stage) footer() string {
	screen := s.screen()
	return strings.TrimSpace(screen[strings.LastIndex(screen, "\n"):])
}

// count returns how many messages of a type the model's commands have produced.
func count[M tea.Msg](s *stage) int {
	n := 0
	for _, msg := range s.sent {
		if _, ok := msg.(M); ok {
			n++
		}
	}
	return n
}

func (s *stage) hasQuit() bool { return count[tea.QuitMsg](s) > 0 }

// A scriptedRun stands in for a session and its workflow. It sends the events that
// a test gives it, and keeps what the app hands back.
type scriptedRun struct {
	stage  *stage
	events chan []gates.Event

	starts, pauses int
	answers        []gates.Answer
	unsent         gates.Unsent
	rewoundTo      string

	// answered is what the operator may rewind to.
	answered []gates.Closed
	// These errors, if set, are what the session returns.
	answerErr, saveErr, askErr error
}

// startApp starts the app on a run that has sent nothing yet.
func (s *stage) startApp() *scriptedRun {
	r := &scriptedRun{stage: s}
	session := Session{
		Start:    r.start,
		Ask:      r.ask,
		Answered: func() []gates.Closed { return r.answered },
		Rewind:   r.rewind,
	}
	s.start(newApp(session, s.over))
	return r
}

// openGate starts the app, opens a gate, and waits until it listens.
func (s *stage) openGate(o gates.Opened) *scriptedRun {
	r := s.startApp()
	r.emit(o)
	s.wait(quietTime)
	return r
}

func (r *scriptedRun) emit(events ...gates.Event) {
	r.events <- events
	r.stage.settle()
}

func (r *scriptedRun) start() Live {
	r.starts++
	r.events = make(chan []gates.Event)
	return &scriptedLive{scriptedRun: r, feed: r.events}
}

func (r *scriptedRun) ask(_ string, question gates.Comment) (gates.Aside, gates.Usage, error) {
	time.Sleep(time.Second / 2)
	return gates.Aside{Question: question, Reply: "A scripted reply."}, gates.Usage{}, r.askErr
}

func (r *scriptedRun) rewind(gate string) ([]string, error) {
	r.rewoundTo = gate
	return []string{"A file was left as it is."}, nil
}

// said returns each answer as its choices, and then its text if it has any.
func (r *scriptedRun) said() []string {
	var all []string
	for _, answer := range r.answers {
		said := strings.Join(answer.Choices, "+")
		if answer.Text != "" {
			said += ": " + answer.Text
		}
		all = append(all, said)
	}
	return all
}

// A scriptedLive is one start of a scriptedRun.
type scriptedLive struct {
	*scriptedRun
	feed chan []gates.Event
}

func (l *scriptedLive) Events() []gates.Event {
	select {
	case events := <-l.feed:
		return events
	case <-l.stage.over:
		return nil
	}
}

func (l *scriptedLive) Answer(answer gates.Answer) error {
	l.answers = append(l.answers, answer)
	return l.answerErr
}

func (l *scriptedLive) KeepUnsent(_ string, u gates.Unsent) error {
	l.unsent = u
	return l.saveErr
}

// CheckEdit finds fault with each line that says "wrong".
func (l *scriptedLive) CheckEdit(text string) error {
	before, _, found := strings.Cut(text, "wrong")
	if !found {
		return nil
	}
	return gates.LineFaults{{Line: strings.Count(before, "\n") + 1, Message: "a scripted fault"}}
}

func (l *scriptedLive) Pause() { l.pauses++ }

func (l *scriptedLive) Stop() gates.State { return gates.State{} }

// question is a gate with no views, and so nothing but a form.
func question() gates.Gate {
	return gates.Gate{
		ID:    "question",
		Title: "Keep this?",
		Why:   "It was assumed.",
		Choices: []gates.Choice{
			{ID: "keep", Label: "Keep it", Next: "It stays."},
			{ID: "change", Label: "変更を依頼する 🚀", NeedsText: true, Feedback: true, Prompt: "What should change?"},
			{ID: "edit", Label: "Edit it", NeedsText: true, Text: "as it was"},
		},
	}
}

// approval is question with a document to read first.
func approval() gates.Gate {
	g := question()
	g.ID = "approval"
	g.Title = "Approve this design?"
	g.Approval = true
	g.Facts = []gates.Fact{{Label: "Coverage", Value: "15 of 15"}}
	g.Views = []gates.View{gates.Markdown("design", "Design", "First passage.\n\nSecond passage.")}
	return g
}

// listOf is a gate with the choices c1, c2 and so on.
func listOf(choices int) gates.Gate {
	g := gates.Gate{ID: "list", Title: "Which?"}
	for n := 1; n <= choices; n++ {
		g.Choices = append(g.Choices, gates.Choice{ID: fmt.Sprint("c", n), Label: fmt.Sprintf("Choice %02d", n)})
	}
	return g
}

// ticks is listOf where several may be picked. The choices at some positions start ticked.
func ticks(choices int, ticked ...int) gates.Gate {
	g := listOf(choices)
	g.Multiple = true
	for _, position := range ticked {
		g.Choices[position].Selected = true
	}
	return g
}
