package tui

import (
	"errors"
	"fmt"
	"io"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"gatehouse/gates"
	"gatehouse/safetext"
)

const (
	// nothing is the cursor before the operator has selected a choice.
	nothing = -1
	// A longer list has no numbers, because typing 12 would select the second choice.
	// A list of ticks, where each digit shows what it did, has them on its first rows.
	mostNumbered = 9

	choiceRow part = "choice"
)

// A choiceList is the Huh field that holds a gate's choices. Huh's own lists will not do:
// its Select always has something selected, and neither list takes a digit.
type choiceList struct {
	// labels has one entry for each choice. Where none need be picked, the list
	// adds a last row that stands for that.
	labels   []string
	multiple bool
	// limit says how many ticks the gate takes, and allows whether it takes so many.
	limit  string
	allows func(ticks int) bool
	// estimates has what each choice spends, by its row.
	estimates map[int]gates.Estimate

	cursor int
	// ticked holds the rows that have a tick.
	ticked map[int]bool
	// unreviewed is true while the ticks are only those that the gate came with.
	unreviewed bool

	// top is the first line on show.
	top           int
	width, height int
	styles        *huh.FieldStyles
}

var _ huh.Field = (*choiceList)(nil)

func newChoiceList(gate gates.Gate) *choiceList {
	l := &choiceList{multiple: gate.Multiple, cursor: nothing, ticked: map[int]bool{}, estimates: map[int]gates.Estimate{}}
	l.limit = gate.Limit()
	l.allows = gate.Allows
	if l.multiple {
		l.cursor = 0
	}
	for i, choice := range gate.Choices {
		l.labels = append(l.labels, safetext.Line(choice.Label))
		if choice.Estimate != nil {
			l.estimates[i] = *choice.Estimate
		}
		if choice.Selected {
			l.ticked[i] = true
			l.unreviewed = true
		}
	}
	return l
}

func (l *choiceList) numbered() bool { return l.multiple || len(l.labels) <= mostNumbered }

// noneRow is the row "None of these".
func (l *choiceList) noneRow() int { return len(l.labels) }

func (l *choiceList) rows() int {
	if l.multiple && l.allows(0) {
		return len(l.labels) + 1
	}
	return len(l.labels)
}

// chosen returns the positions of the choices that an answer would name, in order.
func (l *choiceList) chosen() []int {
	if !l.multiple && l.cursor != nothing {
		return []int{l.cursor}
	}
	var positions []int
	for i := range l.labels {
		if l.ticked[i] {
			positions = append(positions, i)
		}
	}
	return positions
}

// Update moves the cursor and the ticks.
func (l *choiceList) Update(msg tea.Msg) (huh.Model, tea.Cmd) {
	if press, ok := msg.(tea.KeyPressMsg); ok {
		l.press(press)
	}
	return l, nil
}

// click selects or ticks a row. It does not go through the form, which would deliver it twice.
func (l *choiceList) click(msg clickMsg) {
	if msg.part == choiceRow {
		l.pick(msg.index)
	}
}

func (l *choiceList) press(press tea.KeyPressMsg) {
	switch {
	case key.Matches(press, keys.number) && l.numbered():
		l.pick(digitOf(press) - 1)
	case key.Matches(press, keys.toggle) && l.multiple:
		l.toggle()
	case key.Matches(press, keys.up):
		l.move(-1)
	case key.Matches(press, keys.down):
		l.move(1)
	}
}

func (l *choiceList) pick(row int) {
	if row >= l.rows() {
		return
	}
	l.cursor = row
	if l.multiple {
		l.toggle()
	}
}

// move stops at the ends of a list of ticks, and goes round any other.
func (l *choiceList) move(by int) {
	switch {
	case l.multiple:
		l.cursor = clamp(l.cursor+by, 0, l.rows()-1)
		l.unreviewed = false
	case l.cursor == nothing:
		l.cursor = 0
	default:
		l.cursor = (l.cursor + by + l.rows()) % l.rows()
	}
}

// toggle keeps "None of these" and the other choices apart.
func (l *choiceList) toggle() {
	l.unreviewed = false
	switch {
	case l.ticked[l.cursor]:
		delete(l.ticked, l.cursor)
	case l.cursor == l.noneRow():
		l.ticked = map[int]bool{l.cursor: true}
	default:
		delete(l.ticked, l.noneRow())
		l.ticked[l.cursor] = true
	}
}

// An unready is a sentence for the operator, on what to do before a list can be confirmed.
type unready string

func (u unready) Error() string { return string(u) }

// Error refuses every answer that Enter alone could have led to.
func (l *choiceList) Error() error {
	switch {
	case !l.allows(len(l.chosen())):
		return unready("Tick " + l.limit + " with space, then press enter.")
	case l.multiple && len(l.ticked) == 0:
		return unready("Tick with space first, or tick None of these.")
	case l.unreviewed:
		return unready("Look through the ticks with ↑↓ first, then press enter.")
	case l.cursor == nothing:
		return unready("Nothing is selected yet. " + l.howToChoose())
	}
	return nil
}

// confirmHint offers Enter alone only when a list of ticks would take it.
func (l *choiceList) confirmHint() hint {
	switch {
	case !l.allows(len(l.chosen())):
		return hint{key: "enter", does: "with " + l.limit + " ticked"}
	case l.multiple && len(l.ticked) == 0:
		return hint{key: "enter", does: "after a tick"}
	case l.unreviewed:
		return hint{key: "↑↓", does: "review, then enter"}
	}
	return hint{key: "enter", does: "confirm"}
}

// tally says how many are ticked, and how many must be.
func (l *choiceList) tally() string {
	if l.limit == "" {
		return fmt.Sprintf("%d ticked.", len(l.chosen()))
	}
	return fmt.Sprintf("%d ticked; it takes %s.", len(l.chosen()), l.limit)
}

func (l *choiceList) howToChoose() string {
	switch count := len(l.labels); {
	case count == 1:
		return "Press 1, then enter."
	case count == 2:
		return "Press 1 or 2, then enter."
	case l.numbered():
		return fmt.Sprintf("Press 1 to %d, then enter.", count)
	}
	return "Choose with ↑↓, then press enter."
}

// The rest of huh.Field follows.

func (l *choiceList) Init() tea.Cmd  { return nil }
func (l *choiceList) Focus() tea.Cmd { return nil }
func (l *choiceList) Blur() tea.Cmd  { return nil }
func (l *choiceList) Skip() bool     { return false }
func (l *choiceList) GetKey() string { return "choices" }
func (l *choiceList) GetValue() any  { return l.chosen() }

// Zoom asks for the form's whole height. Without it, a form only ever shrinks its fields.
func (l *choiceList) Zoom() bool { return true }

func (l *choiceList) KeyBinds() []key.Binding {
	if l.multiple {
		return []key.Binding{keys.up, keys.down, keys.number, keys.toggle}
	}
	return []key.Binding{keys.up, keys.down, keys.number}
}

func (l *choiceList) WithTheme(theme huh.Theme) huh.Field {
	l.styles = &theme.Theme(true).Focused // ours has already asked the terminal
	return l
}

func (l *choiceList) WithWidth(width int) huh.Field {
	l.width = width
	return l
}

func (l *choiceList) WithHeight(height int) huh.Field {
	l.height = height
	return l
}

// WithKeyMap changes nothing: the list reads the bindings that the help is made from.
func (l *choiceList) WithKeyMap(*huh.KeyMap) huh.Field { return l }

func (l *choiceList) WithPosition(huh.FieldPosition) huh.Field { return l }

// Run refuses, because only a gate's screen may confirm its choices.
func (l *choiceList) Run() error { return errors.ErrUnsupported }

// RunAccessible refuses too. Package plain asks a gate line by line.
func (l *choiceList) RunAccessible(io.Writer, io.Reader) error { return errors.ErrUnsupported }
