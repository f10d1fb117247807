package tui

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/internal/interview"
	"gatehouse/render"
	"gatehouse/safetext"
)

// A questionScreen puts one question of an interview: a list to choose from, or a text to write.
type questionScreen struct {
	canvas
	header      render.Header
	turn        interview.Turn
	interrupted <-chan struct{}

	// options is nil if the question takes text.
	options  *optionList
	text     editor
	help     helpCover
	keyboard keyboard
	// problem is shown until the next key.
	problem string
	// saving is true while a save of the text is on its way.
	saving bool

	// move counts once the question is answered or left. A screen that ends in any other way was quit.
	move interview.Move
	done bool
}

func newQuestionScreen(header render.Header, turn interview.Turn, interrupted <-chan struct{}) *questionScreen {
	q := &questionScreen{
		header: header, turn: turn, interrupted: interrupted, problem: turn.Problem, move: interview.Quit,
		keyboard: keyboard{deaf: turn.Spends, lastKey: time.Now()},
	}
	if len(turn.Options) > 0 {
		q.options = newOptionList(turn.Question)
		return q
	}
	q.text.set(turn.Text)
	return q
}

func (q *questionScreen) over() bool { return q.done }

func (q *questionScreen) end(move interview.Move) tea.Cmd {
	q.move = move
	q.done = true
	return tea.Quit
}

func (q *questionScreen) reply() interview.Reply {
	if q.options == nil {
		return interview.Reply{Move: q.move, Text: q.text.text}
	}
	picked := q.options.selected()
	if picked == nothing {
		return interview.Reply{Move: q.move, Text: q.turn.Text}
	}
	return interview.Reply{Move: q.move, Text: q.turn.Options[picked].Label, Picked: picked}
}

// keep saves the text, if the question has a place for it.
func (q *questionScreen) keep() {
	q.saving = false
	if q.turn.Keep != nil {
		q.turn.Keep(q.text.text)
	}
}

func (q *questionScreen) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, quitOn(q.interrupted), q.awaitQuiet())
}

func (q *questionScreen) awaitQuiet() tea.Cmd {
	if q.keyboard.untilQuiet() <= 0 {
		q.keyboard.deaf = false
	}
	if !q.keyboard.deaf {
		return nil
	}
	return tea.Tick(q.keyboard.untilQuiet(), func(time.Time) tea.Msg { return quietMsg{} })
}

func (q *questionScreen) body() canvas { return q.less(2) } // the header and the footer

func (q *questionScreen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := q.follow(msg); leave != nil {
		return q, leave
	}
	before := q.text.text
	cmd := q.react(msg)
	q.boxes() // the field takes keys only once it has been laid out
	if q.text.text == before || q.saving {
		return q, cmd
	}
	q.saving = true
	return q, tea.Batch(cmd, tea.Tick(saveTime, func(time.Time) tea.Msg { return saveMsg{} }))
}

func (q *questionScreen) react(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case saveMsg:
		q.keep()
		return nil
	case quietMsg:
		return q.awaitQuiet()
	case editedMsg:
		q.keyboard.lastEnter = time.Now() // the key that closed the editor must not send the text
		_, q.problem = msg.take()
		return msg.watch()
	}
	if q.help.isOpen() {
		return q.help.update(msg, q.body())
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return q.press(msg)
	case tea.PasteMsg:
		q.paste(msg.Content)
	case clickMsg, tea.MouseWheelMsg:
		q.point(msg)
	}
	return nil
}

func (q *questionScreen) paste(text string) {
	q.keyboard.lastKey = time.Now()
	switch {
	case q.options != nil:
		q.options.paste(text)
	case q.turn.Lines:
		q.text.update(tea.PasteMsg{Content: text})
	default:
		q.text.update(tea.PasteMsg{Content: safetext.Line(text)})
	}
}

// point takes the mouse, which selects and never answers.
func (q *questionScreen) point(msg tea.Msg) {
	switch {
	case q.keyboard.deaf:
	case q.options != nil:
		q.options.point(msg)
	default:
		q.text.update(msg)
	}
}

func (q *questionScreen) press(msg tea.KeyPressMsg) tea.Cmd {
	held := q.keyboard.record(msg)
	filtering := q.options != nil && q.options.filtering
	// Where text is typed, ? is a letter unless it would be the first, and q always is.
	takesCommands := q.options != nil && !filtering
	switch {
	case key.Matches(msg, keys.back) && !filtering:
		return q.end(interview.Back)
	case key.Matches(msg, keys.quit) && takesCommands:
		return q.end(interview.Quit)
	case q.keyboard.deaf, held && q.turn.Lines:
		return nil
	case key.Matches(msg, keys.help) && !filtering && q.text.text == "":
		return q.help.open(q.helpPage(), q.body())
	}
	q.problem = ""
	switch {
	case key.Matches(msg, keys.enter):
		return q.confirm()
	case q.options != nil:
		q.options.press(msg)
	case key.Matches(msg, keys.editor) && q.turn.Lines:
		return q.text.external(nil)
	case q.turn.Lines || !key.Matches(msg, keys.newLine):
		q.text.update(msg)
	}
	return nil
}

func (q *questionScreen) confirm() tea.Cmd {
	if q.options != nil {
		q.problem = q.options.problem()
	} else {
		q.problem = sentence(q.turn.Fault(q.text.text))
	}
	if q.problem != "" {
		return nil
	}
	return q.end(interview.Onward)
}

// sentence ends the words of an error with a full stop.
func sentence(words string) string {
	if words == "" {
		return ""
	}
	return strings.TrimRight(words, ".") + "."
}
