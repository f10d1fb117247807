package tui

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/gates"
	"gatehouse/render"
	"gatehouse/safetext"
)

const unsentWarning = "This choice does not send the text that you typed. Press enter again to go on without it."

// A form is where a gate is answered: its choices, and the text that one of them may ask for.
// Huh runs both fields, but never sees Enter: whether that key answers the gate is decided here alone.
type form struct {
	gate gates.Gate
	list *choiceList
	// listInset is the Huh form that runs list.
	listInset *inset

	// typing is true while the text is on show in place of the list.
	typing bool
	// text belongs to the choice whose id is textFor.
	text    editor
	textFor string

	comments []gates.Comment
	// unsentEdit is true while the Editing choice has an edit to send.
	unsentEdit bool
	// problem is shown in place of the note, until the next key.
	problem string
}

func newForm(o gates.Opened) *form {
	list := newChoiceList(o.Gate)
	f := &form{gate: o.Gate, list: list, listInset: newInset(list, canvas{})}
	for i, choice := range o.Gate.Choices {
		if choice.TakesText() && choice.ID == o.Unsent.Choice && o.Unsent.Text != "" {
			f.text.set(o.Unsent.Text)
			f.typeFor(i)
		}
	}
	if len(o.Unsent.Ticked) > 0 {
		f.restoreTicks(o.Unsent.Ticked)
	}
	if onlyAsksForText(o.Gate) {
		f.typeFor(0)
	}
	if o.Untaken {
		f.problem = "Your last answer was not taken, because the files changed first."
	}
	return f
}

// restoreTicks brings ticks back. Like those that a gate comes with, they have to be looked at.
func (f *form) restoreTicks(ids []string) {
	clear(f.list.ticked)
	for i, choice := range f.gate.Choices {
		if slices.Contains(ids, choice.ID) {
			f.list.ticked[i] = true
		}
	}
	f.list.unreviewed = true
}

// onlyAsksForText reports whether there is nothing to choose, only something to say.
func onlyAsksForText(gate gates.Gate) bool {
	if gate.Multiple || len(gate.Choices) != 1 {
		return false
	}
	only := gate.Choices[0]
	return only.NeedsText && only.Text == ""
}

// typeFor opens the text for the choice at a position.
func (f *form) typeFor(position int) {
	f.list.cursor = position
	f.textFor = f.gate.Choices[position].ID
	f.typing = true
}

// selected returns the choice under the cursor, if the cursor is on one.
func (f *form) selected() (gates.Choice, bool) {
	if f.list.cursor == nothing || f.list.cursor == f.list.noneRow() {
		return gates.Choice{}, false
	}
	return f.gate.Choices[f.list.cursor], true
}

// typed reports whether the text is more than what its choice started with.
func (f *form) typed() bool {
	untouched := slices.ContainsFunc(f.gate.Choices, func(c gates.Choice) bool {
		return c.ID == f.textFor && c.Text == f.text.text
	})
	return !untouched && !f.text.blank()
}

func (f *form) unsent() gates.Unsent {
	if f.gate.Multiple {
		return gates.Unsent{Ticked: f.answer().Choices}
	}
	if !f.typed() {
		return gates.Unsent{}
	}
	return gates.Unsent{Choice: f.textFor, Text: f.text.text}
}

// needsFreshEnter reports whether the next Enter could answer, which a held key must not do.
func (f *form) needsFreshEnter() bool { return len(f.list.chosen()) > 0 || len(f.list.ticked) > 0 }

// click selects a choice, or moves the caret.
func (f *form) click(msg clickMsg) {
	f.problem = ""
	if f.typing {
		f.text.update(msg)
	} else {
		f.list.click(msg)
	}
}

// press handles a key, and returns an answer if the key gave one.
func (f *form) press(msg tea.KeyPressMsg) *gates.Answer {
	warned := f.problem == unsentWarning
	f.problem = ""
	switch {
	case key.Matches(msg, keys.enter):
		return f.confirm(warned)
	case !f.typing:
		f.listInset.update(msg)
	case key.Matches(msg, keys.back):
		f.typing = false
	default:
		f.text.update(msg)
	}
	return nil
}

// confirm takes Enter. It returns nil if the answer is not complete, or would drop text without a warning.
func (f *form) confirm(warned bool) *gates.Answer {
	if err := f.list.Error(); err != nil {
		f.problem = err.Error()
		return nil
	}
	choice, _ := f.selected()
	wantsText := choice.TakesText() && choice.Edits == "" && !f.gate.Multiple
	mayBeEmpty := choice.OptionalText || choice.Feedback && len(f.comments) > 0
	answer := f.answer()
	switch {
	case wantsText && !f.typing:
		if !f.typed() {
			f.text.set(choice.Text)
		}
		f.typeFor(f.list.cursor)
	case wantsText && answer.Text == "" && !mayBeEmpty:
		f.problem = "Write something first, or press esc."
	case answer.Text == "" && f.typed() && !warned:
		f.problem = unsentWarning
	default:
		return &answer
	}
	return nil
}

// answer returns what the form says as it stands.
func (f *form) answer() gates.Answer {
	answer := gates.Answer{Gate: f.gate.ID, Via: gates.ViaApp, Comments: f.comments}
	for _, position := range f.list.chosen() {
		answer.Choices = append(answer.Choices, f.gate.Choices[position].ID)
	}
	if f.typing && !f.gate.Multiple {
		answer.Text = strings.TrimSpace(f.text.text)
	}
	if choice, _ := f.selected(); choice.Above != nil || choice.Most > 0 {
		answer.Text = halfWidth(answer.Text) // it is a number
	}
	return answer
}

// field draws the text, or else the list in at most listHeight lines.
func (f *form) field(room canvas, listHeight int) []string {
	if f.typing {
		return f.text.view(room, room.height-max(len(f.note(room.width, room.theme)), shortNoteLines))
	}
	for i, choice := range f.gate.Choices {
		f.list.labels[i] = f.label(choice)
	}
	room.width = max(room.width, minFieldWidth)
	room.height = clamp(len(f.list.layOut(room.width)), 1, listHeight)
	f.listInset.fit(room)
	return f.list.marked(f.listInset.lines())
}

// label says what would go with a choice.
func (f *form) label(choice gates.Choice) string {
	label := safetext.Line(choice.Label)
	if choice.Edits != "" && f.unsentEdit {
		return cmp.Or(safetext.Line(choice.Sends), "Send my edit to be checked")
	}
	if choice.Feedback && len(f.comments) > 0 {
		label += " (" + gates.Count(len(f.comments), "comment") + ")"
	}
	if choice.ID == f.textFor && f.typed() {
		label += " (unsent text)"
	}
	return label
}

// note says what the selected choice spends and leads to, or what is wrong.
func (f *form) note(width int, theme render.Theme) []string {
	if f.problem != "" {
		return f.problemLines(width, theme)
	}
	choice, onChoice := f.selected()
	return f.noteOn(choice, onChoice, canvas{width: width, theme: theme})
}

func (f *form) problemLines(width int, theme render.Theme) []string {
	if f.problem == "" {
		return nil
	}
	return render.Wrap("! "+f.problem, width, theme.Warning())
}

func (f *form) noteOn(choice gates.Choice, onChoice bool, room canvas) []string {
	guidance := render.Wrap(f.guidance(choice, onChoice), room.width, room.theme.Muted())
	if choice.Estimate == nil {
		return guidance
	}
	return append(render.Wrap("Takes "+choice.Estimate.String(), room.width, lipgloss.NewStyle()), guidance...)
}

// tallestNote returns the most lines that the note of any choice takes.
func (f *form) tallestNote(room canvas) int {
	tallest := 1
	for _, choice := range f.gate.Choices {
		tallest = max(tallest, len(f.noteOn(choice, true, room)))
	}
	if f.gate.Multiple {
		return min(tallest, shortNoteLines)
	}
	return tallest
}

func (f *form) guidance(choice gates.Choice, onChoice bool) string {
	comments := gates.Count(len(f.comments), "comment")
	switch {
	case f.gate.Multiple && onChoice:
		return f.list.tally() + " " + choice.Next
	case f.gate.Multiple:
		return f.gate.Why
	case !onChoice:
		return f.list.howToChoose()
	case len(f.comments) == 0:
		return choice.Next
	case choice.Feedback:
		return "With your " + comments + ", more text is optional. " + choice.Next
	}
	return choice.Next + " The record keeps your " + comments + "."
}
