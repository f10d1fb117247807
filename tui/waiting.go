package tui

import (
	"context"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/internal/interview"
	"gatehouse/render"
)

// A waitScreen shows slow work between two questions.
type waitScreen struct {
	canvas
	header      render.Header
	work        interview.Work
	interrupted <-chan struct{}

	// news carries what the work says, and finished is closed once it is over.
	news     chan string
	finished chan struct{}
	said     []string
	frame    int
	help     helpCover
	// move is Quit unless the work is over, or the operator has gone back.
	move interview.Move
}

type (
	saidMsg     string
	finishedMsg struct{}
)

func newWaitScreen(header render.Header, work interview.Work, interrupted <-chan struct{}) *waitScreen {
	return &waitScreen{
		header: header, work: work, interrupted: interrupted,
		news: make(chan string), finished: make(chan struct{}), move: interview.Quit,
	}
}

// do runs the work, off the update loop.
func (w *waitScreen) do(ctx context.Context) {
	defer close(w.finished)
	w.work.Do(ctx, func(line string) {
		select {
		case w.news <- line:
		case <-ctx.Done():
		}
	})
}

func (w *waitScreen) listen() tea.Msg {
	select {
	case line := <-w.news:
		return saidMsg(line)
	case <-w.finished:
		return finishedMsg{}
	}
}

func spin() tea.Cmd { return tea.Tick(tickTime, func(time.Time) tea.Msg { return tickMsg{} }) }

func (w *waitScreen) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, quitOn(w.interrupted), w.listen, spin())
}

func (w *waitScreen) body() canvas { return w.less(2) } // the header and the footer

func (w *waitScreen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := w.follow(msg); leave != nil {
		return w, leave
	}
	switch msg := msg.(type) {
	case saidMsg:
		w.said = append(w.said, string(msg))
		return w, w.listen
	case finishedMsg:
		w.move = interview.Onward
		return w, tea.Quit
	case tickMsg:
		w.frame++
		return w, spin()
	}
	if w.help.isOpen() {
		return w, w.help.update(msg, w.body())
	}
	if press, ok := msg.(tea.KeyPressMsg); ok {
		return w, w.press(press)
	}
	return w, nil
}

func (w *waitScreen) press(msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case key.Matches(msg, keys.back):
		w.move = interview.Back
		return tea.Quit
	case key.Matches(msg, keys.quit):
		return tea.Quit
	case key.Matches(msg, keys.help):
		return w.help.open(keysPage(w.work.Title, "", meaning(keys.back, "stop this, and go back one question"), leaveQuestions), w.body())
	}
	return nil
}

func (w *waitScreen) View() tea.View {
	header := []string{w.theme.Header(w.header, w.width)}
	if w.help.isOpen() {
		return w.view(append(header, w.help.view(w.canvas, w.body())...))
	}
	answers, box := answersAbove(w.work.SoFar, w.body())
	room := box.inside()
	var lines []string
	for _, line := range w.said {
		lines = append(lines, render.Wrap(line, room.width, lipgloss.NewStyle())...)
	}
	frames := spinner.MiniDot.Frames
	lines = append(lines, w.theme.Accent().Render(frames[w.frame%len(frames)]))
	own := w.theme.Box(render.Box{
		Title: w.theme.Title(w.work.Title), Lines: lines[max(len(lines)-room.height, 0):],
		Width: box.width, Height: box.height, Focused: true,
	})
	return w.view(slices.Concat(header, answers, own, []string{footer(w.canvas, backHint, hintFor(keys.help), quitHint)}))
}
