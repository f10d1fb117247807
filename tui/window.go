package tui

import (
	"errors"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/render"
)

// A Window keeps the terminal from one screen to the next, so that the shell never shows
// between them. It opens for the first screen, and nothing may be printed until it is closed.
type Window struct {
	terminal  Terminal
	interrupt func()
	theme     render.Theme
	// program is nil while the window is closed. ended has its result once it is over.
	program *tea.Program
	ended   chan error
}

// NewWindow returns a window that is not yet open. It calls interrupt if the operator
// presses ctrl+c between two screens.
func NewWindow(t Terminal, interrupt func()) *Window {
	return &Window{terminal: t, interrupt: interrupt}
}

// Theme suits the terminal, once a screen has asked it for its colours.
func (w *Window) Theme() render.Theme { return w.theme }

// IsOpen reports whether the window has the terminal.
func (w *Window) IsOpen() bool { return w.program != nil }

// Close gives the terminal back. A later screen opens the window again.
func (w *Window) Close() error {
	if !w.IsOpen() {
		return nil
	}
	w.program.Send(closeMsg{})
	w.program = nil
	return <-w.ended
}

// showScreen runs a screen until it quits: in the window if there is one, or else in one of its own.
func showScreen(t Terminal, w *Window, screen tea.Model) error {
	if w != nil {
		return w.show(screen)
	}
	w = NewWindow(t, func() {})
	return errors.Join(w.show(screen), w.Close())
}

// show returns once the screen has quit. The window then no longer touches it.
func (w *Window) show(screen tea.Model) error {
	v := &visit{screen: screen, left: make(chan render.Theme, 1)}
	if w.IsOpen() {
		w.program.Send(v)
	} else {
		w.open(v)
	}
	select {
	case w.theme = <-v.left:
		return nil
	case err := <-w.ended:
		w.program = nil
		return err
	}
}

func (w *Window) open(first *visit) {
	h := &host{visit: first, interrupt: w.interrupt}
	program := tea.NewProgram(&surface{model: h},
		tea.WithInput(w.terminal.In),
		tea.WithOutput(w.terminal.Out),
		// The caller owns signals: they stop the session, and the app follows.
		tea.WithoutSignalHandler(),
		tea.WithFPS(30),
		tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg { return h.filter(msg) }),
	)
	ended := make(chan error, 1)
	go func() {
		_, err := program.Run()
		ended <- err
	}()
	w.program = program
	w.ended = ended
}

// A visit is one screen's time in the window. As a message, it starts that time.
type visit struct {
	screen tea.Model
	left   chan render.Theme
}

type (
	// An ownedMsg came of a screen's command. It is dropped if that screen has gone,
	// so that an old timer or an old Quit never reaches the next one.
	ownedMsg struct {
		owner *visit
		msg   tea.Msg
	}
	leaveMsg struct{}
	closeMsg struct{}
)

func (v *visit) own(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg { return ownedMsg{owner: v, msg: cmd()} }
}

// A stepScreen is one of a series that people type straight through. What is typed after
// one of them is over goes to the next.
type stepScreen interface{ over() bool }

// A host is the model of a window. It runs one screen at a time, and between two of them
// it keeps the last frame on show.
type host struct {
	// visit is nil between screens.
	visit     *visit
	lastFrame tea.View
	interrupt func()
	// size and background are what the terminal last said of itself, or nil.
	size, background tea.Msg
	theme            render.Theme
	// afterStep is true if the last screen was a stepScreen, and typedAhead holds the keys since.
	afterStep  bool
	typedAhead []tea.Msg
}

func (h *host) Init() tea.Cmd { return h.visit.own(h.visit.screen.Init()) }

// filter opens a screen's messages before Bubble Tea looks at them, and has Quit end only the screen.
func (h *host) filter(msg tea.Msg) tea.Msg {
	owned, ok := msg.(ownedMsg)
	switch {
	case !ok:
		return msg
	case owned.owner != h.visit:
		return nil
	}
	switch msg := owned.msg.(type) {
	case tea.QuitMsg:
		return leaveMsg{}
	case tea.BatchMsg:
		batch := slices.Clone(msg)
		for i, cmd := range batch {
			batch[i] = owned.owner.own(cmd)
		}
		return batch
	}
	return owned.msg
}

func (h *host) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case closeMsg:
		return h, tea.Quit
	case *visit:
		return h, h.enter(msg)
	case leaveMsg:
		h.leave()
		return h, nil
	case tea.WindowSizeMsg:
		h.size = msg
	case tea.BackgroundColorMsg:
		h.background = msg
		h.theme.Light = !msg.IsDark()
	}
	return h, h.pass(msg)
}

// enter tells a screen what the terminal has already said, so that its first frame is right.
func (h *host) enter(v *visit) tea.Cmd {
	h.visit = v
	arrived := []tea.Msg{h.background, h.size}
	if _, isStep := v.screen.(stepScreen); isStep {
		arrived = append(arrived, h.typedAhead...)
	}
	h.typedAhead = nil
	cmds := []tea.Cmd{v.own(v.screen.Init())}
	for _, msg := range arrived {
		if msg != nil {
			cmds = append(cmds, h.pass(msg))
		}
	}
	return tea.Batch(cmds...)
}

func (h *host) leave() {
	v := h.visit
	h.lastFrame = v.screen.View()
	_, h.afterStep = v.screen.(stepScreen)
	h.visit = nil
	v.left <- h.theme
}

// pass hands a message to the screen on show.
func (h *host) pass(msg tea.Msg) tea.Cmd {
	v := h.visit
	if v == nil {
		h.keep(msg)
		return nil
	}
	var cmd tea.Cmd
	v.screen, cmd = v.screen.Update(msg)
	if step, isStep := v.screen.(stepScreen); isStep && step.over() {
		h.leave()
		return nil
	}
	return v.own(cmd)
}

// keep takes what is typed between two screens.
func (h *host) keep(msg tea.Msg) {
	press, isKey := msg.(tea.KeyPressMsg)
	_, isPaste := msg.(tea.PasteMsg)
	switch {
	case isKey && key.Matches(press, keys.interrupt):
		h.interrupt()
	case h.afterStep && (isKey || isPaste):
		h.typedAhead = append(h.typedAhead, msg)
	}
}

func (h *host) View() tea.View {
	if h.visit == nil {
		return h.lastFrame
	}
	return h.visit.screen.View()
}
