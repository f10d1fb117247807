package tui

import (
	"cmp"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
)

// A sheetBench edits a plan of slices as a table. Each change is made at once, and can be undone.
// At most one of typing, picker and cover is open.
type sheetBench struct {
	plan   *sheet.Editor
	choice gates.Choice
	env    []string

	// selected is the id of the slice under the cursor, and scroll how far down its fields are shown.
	selected string
	scroll   int
	// showsFields puts them in place of the table, on a screen with no room for both.
	showsFields bool
	typing      *sheetTyping
	picker      *sheetPicker
	// setAside holds the refused text of each field that was left with Esc, until it is opened again.
	setAside []gates.Typing
	// cover is the help, or else the last look before the plan is sent.
	cover     *pane
	finishing bool

	// said is what the last key did, and refused is true if that is why it did nothing.
	said    string
	refused bool
}

// The parts of the table that take clicks.
const (
	sheetRow   part = "slice"
	sheetField part = "slice-field"
	sheetItem  part = "slice-pick"
)

func (b *sheetBench) text() string {
	if !b.plan.Changed() {
		return b.choice.Text
	}
	return b.plan.Text()
}

// addTo adds the field that is open. The plan is kept by the hand, whether or not the table is on show.
func (b *sheetBench) addTo(u gates.Unsent) gates.Unsent {
	if b.typing != nil {
		u.Sheet = cmp.Or(u.Sheet, &gates.SheetWork{})
		u.Sheet.Typing = new(b.typing.state())
		u.Sheet.Then = b.typing.then
	}
	return u
}

func (b *sheetBench) slice() sheet.Slice { return b.plan.Plan().Get(b.selected) }

// selectRow keeps the cursor on a slice, if there is any.
func (b *sheetBench) selectRow(row int) {
	plan := b.plan.Plan()
	b.scroll = 0
	b.selected = ""
	if len(plan) > 0 {
		b.selected = plan[clamp(row, 0, len(plan)-1)].ID
	}
}

func (b *sheetBench) row() int { return b.plan.Plan().Index(b.selected) }

func (b *sheetBench) update(msg tea.Msg, c canvas) (benchMove, tea.Cmd) {
	if b.cover != nil {
		return b.updateCover(msg, c)
	}
	move := stayOnBench
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		b.said = ""
		move, cmd = b.press(msg)
	case tea.PasteMsg:
		if b.typing != nil {
			b.typing.editor.update(msg)
		}
	case clickMsg:
		b.click(msg)
	case tea.MouseWheelMsg:
		b.wheel(msg)
	}
	if b.plan.Fault() != nil { // undo or redo has come to a text that makes no table
		return leaveBench, nil
	}
	if b.cover != nil {
		cmd = b.cover.update(nil, b.coverBox(c))
	}
	return move, cmd
}

func (b *sheetBench) press(msg tea.KeyPressMsg) (benchMove, tea.Cmd) {
	switch {
	case b.typing != nil:
		return stayOnBench, b.pressInField(msg)
	case key.Matches(msg, keys.help):
		b.cover = newPane(sheetHelp())
	case key.Matches(msg, keys.quit):
		return stayOnBench, tea.Quit
	case b.picker != nil:
		b.pressInPicker(msg)
	case key.Matches(msg, keys.back):
		return leaveBench, nil
	case key.Matches(msg, keys.editor):
		return editOutside, nil
	case key.Matches(msg, keys.enter):
		b.pickAction()
	case key.Matches(msg, keys.focus):
		b.showsFields = !b.showsFields
	case key.Matches(msg, keys.pageDown):
		b.scroll += scrollLines
	case key.Matches(msg, keys.pageUp):
		b.scroll = max(b.scroll-scrollLines, 0)
	case !b.act(msg):
		b.selectRow(movedBy(msg, b.row(), len(b.plan.Plan())))
	}
	return stayOnBench, nil
}

// act does what a key stands for, and reports whether it stands for anything.
func (b *sheetBench) act(msg tea.KeyPressMsg) bool {
	actions := sheetActions()
	i := slices.IndexFunc(actions, func(a sheetAction) bool { return key.Matches(msg, a.key) })
	if i >= 0 {
		b.picker = nil
		actions[i].do(b)
	}
	return i >= 0
}

// movedBy returns where a key takes a cursor in a list.
func movedBy(msg tea.KeyPressMsg, at, count int) int {
	switch {
	case key.Matches(msg, keys.up):
		at--
	case key.Matches(msg, keys.down):
		at++
	case key.Matches(msg, keys.top):
		at = 0
	case key.Matches(msg, keys.bottom):
		at = count
	}
	return clamp(at, 0, count-1)
}

// click selects a row or opens a field. It never merges, drops or sends.
func (b *sheetBench) click(msg clickMsg) {
	switch {
	case b.typing != nil:
		b.typing.editor.update(msg)
	case msg.part == sheetRow:
		b.picker = nil
		b.selectRow(msg.index)
	case msg.part == sheetField:
		sheetActions()[msg.index].do(b)
	case msg.part == sheetItem && b.picker != nil:
		b.picker.cursor = msg.index
		b.tick()
	}
}

func (b *sheetBench) wheel(msg tea.MouseWheelMsg) {
	codes := map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}
	if code, turns := codes[msg.Button]; turns && b.typing == nil {
		b.press(tea.KeyPressMsg{Code: code})
	}
}

// report says what came of an operation, and returns true if it was not refused.
func (b *sheetBench) report(operation func() error) bool {
	before := b.plan.Plan().Text()
	row := b.row()
	if !b.allowed(operation()) {
		return false
	}
	if b.plan.Plan().Text() != before {
		b.said = b.plan.Latest() + "."
	}
	if b.row() < 0 {
		b.selectRow(row)
	}
	return true
}

// allowed shows a refusal, and returns true if there is none.
func (b *sheetBench) allowed(refusal error) bool {
	b.refused = refusal != nil
	if b.refused {
		b.said = "Not done: " + refusal.Error() + "."
	}
	return !b.refused
}

func (b *sheetBench) switchModel() { b.report(func() error { return b.plan.SwitchModel(b.selected) }) }

func (b *sheetBench) drop() { b.report(func() error { return b.plan.Drop(b.selected) }) }

func (b *sheetBench) reset() { b.report(b.plan.Reset) }

func (b *sheetBench) undo() {
	undone := b.plan.Latest()
	if b.report(b.plan.Undo) {
		b.said = "Undone: " + undone + ". U brings it back."
	}
}

func (b *sheetBench) redo() {
	if b.report(b.plan.Redo) {
		b.said = "Brought back: " + b.plan.Latest() + "."
	}
}

// finish shows the changes and what sending them costs.
func (b *sheetBench) finish() {
	b.finishing = true
	b.cover = newPane(unsentSheetViews(b.plan)...)
}

// awaitsSending reports whether the next Enter would answer the gate.
func (b *sheetBench) awaitsSending() bool { return b != nil && b.finishing && !b.cover.busy() }

func (b *sheetBench) updateCover(msg tea.Msg, c canvas) (benchMove, tea.Cmd) {
	press, isKey := msg.(tea.KeyPressMsg)
	switch {
	case !isKey || b.cover.busy():
	case key.Matches(press, keys.quit):
		return stayOnBench, tea.Quit
	case key.Matches(press, keys.back), key.Matches(press, keys.help) && !b.finishing:
		b.cover = nil
		b.finishing = false
		return stayOnBench, nil
	case key.Matches(press, keys.help):
		b.cover = newPane(sheetHelp())
		b.finishing = false
	case key.Matches(press, keys.enter) && b.finishing:
		b.cover = nil
		b.finishing = false
		return sendBench, nil
	}
	return stayOnBench, b.cover.update(msg, b.coverBox(c))
}

// unsentSheetViews show what the operator has changed, and the order that it makes.
func unsentSheetViews(e *sheet.Editor) []gates.View {
	views := []gates.View{gates.Markdown(unsentEditsView, "Your edit", e.Account())}
	if len(e.Plan()) == 0 {
		return views
	}
	return append(views, gates.Graph(e.Plan().Order()))
}
