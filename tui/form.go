package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/render"
	"gatehouse/safetext"
)

const (
	cursorMark = "› "
	indent     = "  "
	// nothing is the cursor before the operator has selected a choice.
	nothing = -1

	unsentWarning = "This choice does not send the text that you typed. Press enter again to go on without it."
)

// A form is the Huh form of one gate. Huh moves the cursor and edits the text,
// but never sees Enter: whether that key answers the gate is decided here alone.
type form struct {
	gate   gates.Gate
	cursor int
	// picked holds the ticked choices. One past the last stands for "none of these".
	picked []int
	// guarded is true while the ticks are only those that the gate came with.
	guarded bool
	typing  bool
	// text belongs to the choice textFor.
	text     editor
	textFor  string
	comments []gates.Comment
	problem  string

	huh *huh.Form
	// builtFor is what huh was made for; it is made again when that changes.
	builtFor formLayout
}

type formLayout struct {
	width, lines int
	theme        render.Theme
	selected     bool
}

func newForm(o gates.Opened) *form {
	f := &form{gate: o.Gate, cursor: nothing}
	for i, c := range o.Gate.Choices {
		if c.Selected {
			f.picked, f.guarded = append(f.picked, i), true
		}
		if c.ID == o.Unsent.Choice && c.NeedsText && o.Unsent.Text != "" {
			f.cursor, f.typing, f.textFor = i, true, c.ID
			f.text.set(o.Unsent.Text)
		}
	}
	if o.Gate.Multiple {
		f.cursor = 0
	} else if c := o.Gate.Choices; len(c) == 1 && c[0].NeedsText && c[0].Text == "" {
		f.cursor, f.typing, f.textFor = 0, true, c[0].ID // there is nothing to choose, only something to say
	}
	if o.Untaken {
		f.problem = "Your last answer was not taken, because the files changed first."
	}
	return f
}

func (f *form) editor() *editor { return &f.text }

// typed reports whether the text is more than what its choice started with.
func (f *form) typed() bool {
	return !f.text.blank() && !slices.ContainsFunc(f.gate.Choices, func(c gates.Choice) bool { return c.ID == f.textFor && c.Text == f.text.text })
}

func (f *form) unsent() gates.Unsent {
	if !f.typed() {
		return gates.Unsent{}
	}
	return gates.Unsent{Choice: f.textFor, Text: f.text.text}
}

func (f *form) labels() []string {
	var labels []string
	for i, c := range f.gate.Choices {
		label := safetext.Line(c.Label)
		if c.Feedback && len(f.comments) > 0 {
			label += " (" + gates.Count(len(f.comments), "comment") + ")"
		}
		if c.ID == f.textFor && f.typed() {
			label += " (unsent text)"
		}
		if f.numbered() && !f.gate.Multiple {
			label = fmt.Sprintf("%d %s", i+1, label)
		}
		labels = append(labels, label)
	}
	if f.gate.Multiple {
		return append(labels, "None of these")
	}
	return labels
}

// numbered is false for a long list, where typing 12 would select the second.
func (f *form) numbered() bool { return len(f.gate.Choices) <= 9 }

// form gives Huh all the height that it could want; field cuts a window from it.
func (l formLayout) form(field huh.Field, keyMap *huh.KeyMap) *huh.Form {
	form := huh.NewForm(huh.NewGroup(field)).WithTheme(l).WithKeyMap(keyMap).WithShowHelp(false).WithShowErrors(false).WithWidth(l.width).WithHeight(l.lines)
	form.Init()
	return form
}

// fit makes the Huh form if there is none for this size and mode.
func (f *form) fit(width, textLines int, theme render.Theme) {
	if f.typing {
		f.text.fit(width, textLines, theme)
		f.huh = nil
		return
	}
	want := formLayout{max(width, 8), 12 * (len(f.gate.Choices) + 1), theme, f.cursor != nothing}
	if f.huh != nil && f.builtFor == want {
		return
	}
	var options []huh.Option[int]
	for i, label := range f.labels() {
		if f.gate.Multiple { // Huh does not wrap these
			label = ansi.Truncate(label, want.width-6, "…")
		} else if ansi.StringWidth(label) > want.width-2 {
			label = strings.Join(render.Wrap(label, want.width-4, lipgloss.NewStyle()), "\n  ")
		}
		options = append(options, huh.NewOption(label, i))
	}
	var field huh.Field
	switch {
	case f.gate.Multiple:
		field = huh.NewMultiSelect[int]().Options(options...).Filterable(false).Value(&f.picked)
	case f.cursor == nothing:
		field = huh.NewSelect[int]().Options(options...)
	default:
		field = huh.NewSelect[int]().Options(options...).Value(&f.cursor)
	}
	keyMap := &huh.KeyMap{}
	keyMap.Select.Up, keyMap.Select.Down = keys.up, keys.down
	keyMap.MultiSelect.Up, keyMap.MultiSelect.Down = keys.up, keys.down
	f.builtFor, f.huh = want, want.form(field, keyMap)
	if list, ok := field.(*huh.MultiSelect[int]); ok {
		// It opens at its first tick, and has no way to be told a place.
		at, _ := list.Hovered()
		for range max(at-f.cursor, f.cursor-at) {
			list.Update(tea.KeyPressMsg{Code: map[bool]rune{true: tea.KeyUp, false: tea.KeyDown}[at > f.cursor]})
		}
	}
	f.huh.Update(nil)
}

// Theme implements huh.Theme. With nothing selected, the cursor is not drawn.
func (l formLayout) Theme(bool) *huh.Styles {
	s := huh.ThemeBase(!l.theme.Light)
	plain := lipgloss.NewStyle()
	field := &s.Focused
	field.Base, field.UnselectedOption, field.SelectedOption = plain, plain, plain
	field.SelectSelector = plain.SetString("  ")
	if l.selected {
		field.SelectSelector, field.SelectedOption = l.theme.Accent().SetString(cursorMark), l.theme.Accent()
	}
	field.MultiSelectSelector = field.SelectSelector
	field.SelectedPrefix, field.UnselectedPrefix = l.theme.Accent().SetString("[x] "), plain.SetString("[ ] ")
	field.TextInput.Cursor = plain.Background(l.theme.Accent().GetForeground())
	field.TextInput.Placeholder = l.theme.Muted()
	s.Blurred = s.Focused
	return s
}

// press handles a key, and returns an answer if the key gave one.
func (f *form) press(msg tea.KeyPressMsg) *gates.Answer {
	warned := f.problem == unsentWarning
	f.problem = ""
	switch {
	case key.Matches(msg, keys.enter):
		answer := f.confirm()
		if answer != nil && answer.Text == "" && f.typed() && !warned {
			f.problem, answer = unsentWarning, nil
		}
		return answer
	case f.typing && key.Matches(msg, keys.back):
		f.typing = false
	case f.typing:
		f.text.update(msg)
	case key.Matches(msg, keys.number):
		if i := int(msg.String()[0] - '1'); f.numbered() && i < len(f.labels()) {
			f.cursor, f.huh = i, nil
			if f.gate.Multiple {
				f.toggle()
			}
		}
	case f.gate.Multiple && key.Matches(msg, keys.toggle):
		f.toggle()
	case f.cursor == nothing && key.Matches(msg, keys.up, keys.down):
		f.cursor = 0
	case key.Matches(msg, keys.up, keys.down):
		f.huh.Update(msg)
		if list, ok := f.huh.GetFocusedField().(*huh.MultiSelect[int]); ok {
			f.cursor, _ = list.Hovered()
			f.guarded = false
		}
	}
	return nil
}

// toggle keeps "none of these" and the other choices apart.
func (f *form) toggle() {
	none, was := len(f.gate.Choices), slices.Contains(f.picked, f.cursor)
	f.picked = slices.DeleteFunc(f.picked, func(i int) bool { return i == f.cursor || i == none || f.cursor == none })
	if f.huh, f.guarded = nil, false; !was {
		f.picked = append(f.picked, f.cursor)
	}
}

// confirm never finds an answer that Enter alone could have led to.
func (f *form) confirm() *gates.Answer {
	answer := &gates.Answer{Gate: f.gate.ID, Via: gates.ViaApp, Comments: f.comments}
	switch {
	case f.gate.Multiple && len(f.picked) == 0:
		f.problem = "Tick with space first, or tick None of these."
	case f.guarded:
		f.problem = "Look through the ticks with ↑↓ first, then press enter."
	case f.gate.Multiple:
		for i, c := range f.gate.Choices {
			if slices.Contains(f.picked, i) {
				answer.Choices = append(answer.Choices, c.ID)
			}
		}
		return answer
	case f.cursor == nothing:
		f.problem = "Nothing is selected yet. " + f.howToChoose()
	case f.gate.Choices[f.cursor].NeedsText && !f.typing:
		if c := f.gate.Choices[f.cursor]; !f.typed() {
			f.text.set(c.Text)
		}
		f.typing, f.textFor = true, f.gate.Choices[f.cursor].ID
	case f.typing && f.text.blank() && (!f.gate.Choices[f.cursor].Feedback || len(f.comments) == 0):
		f.problem = "Write something first, or press esc."
	default:
		if answer.Choices = []string{f.gate.Choices[f.cursor].ID}; f.typing {
			answer.Text = strings.TrimSpace(f.text.text)
		}
		return answer
	}
	return nil
}

func (f *form) howToChoose() string {
	switch len(f.gate.Choices) {
	case 1:
		return "Press 1, then enter."
	case 2:
		return "Press 1 or 2, then enter."
	}
	if !f.numbered() {
		return "Choose with ↑↓, then press enter."
	}
	return fmt.Sprintf("Press 1 to %d, then enter.", len(f.gate.Choices))
}

// field returns the lines of the Huh form, cut to those around the cursor.
func (f *form) field(height int, theme render.Theme) []string {
	if f.typing {
		return f.text.view()
	}
	lines := strings.Split(f.huh.View(), "\n")
	for len(lines) > 1 && strings.TrimSpace(ansi.Strip(lines[len(lines)-1])) == "" {
		lines = lines[:len(lines)-1]
	}
	if len(lines) <= height {
		return lines
	}
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(ansi.Strip(line), cursorMark) })
	first := max(min(at-(height-1)/2, len(lines)-height), 0)
	window := lines[first : first+height]
	if first > 0 {
		window[0] = render.Spread(ansi.Truncate(window[0], f.builtFor.width-2, ""), theme.Muted().Render("↑"), f.builtFor.width)
	}
	if first+height < len(lines) {
		window[height-1] = render.Spread(ansi.Truncate(window[height-1], f.builtFor.width-2, ""), theme.Muted().Render("↓"), f.builtFor.width)
	}
	return window
}

// note says what the selected choice leads to, or what is wrong.
func (f *form) note(width int, theme render.Theme) []string {
	text := f.howToChoose()
	switch {
	case f.problem != "":
		return render.Wrap("! "+f.problem, width, theme.Warning())
	case f.gate.Multiple && f.cursor < len(f.gate.Choices):
		text = fmt.Sprintf("%d ticked. %s", len(slices.DeleteFunc(slices.Clone(f.picked), func(i int) bool { return i == len(f.gate.Choices) })), f.gate.Choices[f.cursor].Next)
	case f.gate.Multiple:
		text = f.gate.Why
	case f.cursor != nothing:
		c, count := f.gate.Choices[f.cursor], gates.Count(len(f.comments), "comment")
		if text = c.Next; len(f.comments) > 0 && c.Feedback {
			text = "With your " + count + ", more text is optional. " + text
		} else if len(f.comments) > 0 {
			text += " The record keeps your " + count + "."
		}
	}
	return render.Wrap(text, width, theme.Muted())
}
