package tui

import (
	"slices"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// A Closing is what is shown of a session that has ended.
type Closing struct {
	Header render.Header
	// Message says how it ended. Warning is true unless it reached its goal.
	Message string
	Warning bool
	// Views must not be empty.
	Views []gates.View
	// Sources, if it is set, opens the files that they cite.
	Sources Sources
	// Offers are the work that could be started next. They need no ids.
	Offers []gates.Choice
}

// Conclude shows the result until the operator leaves it. It returns the position of the offer
// that they take, or -1.
func Conclude(t Terminal, c Closing, interrupted <-chan struct{}) (int, error) {
	s := newClosingScreen(c, interrupted)
	err := t.run(s)
	return s.taken, err
}

// A closingScreen is drawn as a gate of the app's own, whose first choice is to leave. Like a gate
// that appears after a wait, it ignores what was typed ahead, because an offer starts paid work.
type closingScreen struct {
	canvas
	Closing
	screen      *gateScreen
	listen      tea.Cmd
	help        helpCover
	interrupted <-chan struct{}
	taken       int
}

func newClosingScreen(c Closing, interrupted <-chan struct{}) *closingScreen {
	done := gates.Choice{Label: "Done", Next: "Leaves the app, and prints the summary."}
	choices := slices.Insert(slices.Clone(c.Offers), 0, done)
	for i := range choices {
		choices[i].ID = strconv.Itoa(i)
	}
	gate := gates.Gate{Title: "What next?", Approval: true, Choices: choices, Views: c.Views}
	screen, listen := newGateScreen(gates.Opened{Gate: gate}, unasked)
	screen.pane.citing(c.Sources, nil)
	if len(c.Offers) == 0 {
		screen.form.list.cursor = 0 // there is nothing to start by accident
	}
	return &closingScreen{Closing: c, screen: screen, listen: listen, interrupted: interrupted, taken: nothing}
}

func (s *closingScreen) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, quitOn(s.interrupted), s.listen)
}

// banner says how the session ended, where its timeline was. Help has all of a long message.
func (s *closingScreen) banner() []string {
	text := "✓ " + s.Message
	style := s.theme.Good()
	if s.Warning {
		text = "! " + s.Message
		style = s.theme.Warning()
	}
	most := s.height / 3
	if s.height < timelineHeight {
		most = 1
	}
	room := s.canvas
	room.width -= 2 // a margin on each side
	lines := shortenedTo(render.Wrap(text, room.width, style), most, room)
	for i, line := range lines {
		lines[i] = " " + line
	}
	return lines
}

func (s *closingScreen) body() canvas { return s.less(1 + len(s.banner())) } // the header too

func (s *closingScreen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := s.follow(msg); leave != nil {
		return s, leave
	}
	if s.help.isOpen() {
		draw := s.help.update(msg, s.body().less(1))
		_, fit := s.screen.update(nil, s.body())
		return s, tea.Batch(draw, fit)
	}
	if press, ok := msg.(tea.KeyPressMsg); ok && s.takesCommands() {
		switch {
		case s.leaves(press):
			return s, tea.Quit
		case key.Matches(press, keys.help):
			return s, s.help.open(s.helpPage(), s.body().less(1))
		}
	}
	answer, cmd := s.screen.update(msg, s.body())
	if answer == nil {
		return s, cmd
	}
	s.taken = s.screen.form.list.cursor - 1 // Done comes first
	return s, tea.Quit
}

func (s *closingScreen) takesCommands() bool { return s.screen.listening() && !s.screen.pane.busy() }

// leaves is true of Esc once there is no search to clear, and of Enter while no offer is selected.
func (s *closingScreen) leaves(msg tea.KeyPressMsg) bool {
	if key.Matches(msg, keys.back) {
		return !s.screen.pane.takesEsc()
	}
	return key.Matches(msg, keys.enter) && !s.onOffer()
}

func (s *closingScreen) onOffer() bool { return s.screen.form.list.cursor > 0 }

func (s *closingScreen) View() tea.View {
	lines := append([]string{s.theme.Header(s.Header, s.width)}, s.banner()...)
	if s.help.isOpen() {
		return s.view(append(lines, s.help.view(s.canvas, s.body().less(1))...))
	}
	lines = append(lines, s.screen.view(s.body())...)
	if s.takesCommands() && s.screen.pane.footer(s.canvas) == "" {
		lines[len(lines)-1] = footer(s.canvas, s.hints()...)
	}
	return s.view(lines)
}

func (s *closingScreen) hints() []hint {
	always := []hint{hintFor(keys.help), {key: "q", does: "leave"}}
	enter := hint{key: "enter", does: "done"}
	if s.onOffer() {
		enter.does = "start"
	}
	switch {
	case !s.screen.reading:
		return append([]hint{enter, chooseHint, readHint}, always...)
	case len(s.Offers) > 0:
		return slices.Concat([]hint{{key: "tab", does: "what next"}}, s.screen.pane.hints(), always)
	}
	return append(s.screen.pane.hints(), always...)
}

func (s *closingScreen) helpPage() string {
	about := s.Message
	for i, offer := range s.Offers {
		about += "\n\n" + strconv.Itoa(i+2) + ": " + offer.Label + ". " + offer.Next
	}
	return withReadingKeys(keysPage("The session has ended", about,
		meaning(keys.quit, "leave, and print the summary"),
		meaning(keys.back, "the same, once there is no search to clear"),
		meaning(keys.focus, "between reading and what next"),
		keys.number,
		meaning(keys.enter, "start the selected offer; with none selected, leave"),
	))
}
