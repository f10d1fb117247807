package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/render"
)

const (
	cursorMark = "› "
	// No field is drawn narrower than this. The box around it cuts what does not fit.
	minFieldWidth = 8
)

// An inset is a Huh form of one field, drawn inside a box of ours. It has no keys that
// submit or quit, because what those do at a gate is for the gate to decide.
type inset struct {
	form *huh.Form
	room canvas
}

func newInset(field huh.Field, room canvas) *inset {
	form := huh.NewForm(huh.NewGroup(field)).
		WithTheme(insetTheme(room.theme)).
		WithKeyMap(&huh.KeyMap{}).
		WithShowHelp(false).
		WithShowErrors(false)
	// Init focuses the field. Its command is dropped, as those of Update are, because
	// nothing may run while a gate waits.
	form.Init()
	in := &inset{form: form, room: room}
	in.fit(room)
	return in
}

// fit gives the form its room, and has it lay its field out again.
func (in *inset) fit(room canvas) {
	if room.theme != in.room.theme {
		in.form.WithTheme(insetTheme(room.theme))
	}
	in.room = room
	in.form.WithWidth(room.width).WithHeight(room.height)
	in.form.Update(tea.WindowSizeMsg{Width: room.width, Height: room.height})
}

func (in *inset) update(msg tea.Msg) { in.form.Update(msg) }

func (in *inset) lines() []string { return strings.Split(in.form.View(), "\n") }

// insetTheme gives Huh the app's colours, and no border of its own.
func insetTheme(theme render.Theme) huh.Theme {
	plain := lipgloss.NewStyle()
	styles := huh.ThemeBase(!theme.Light)
	field := &styles.Focused
	field.Base = plain
	field.SelectSelector = theme.Accent().SetString(cursorMark)
	field.SelectedOption = theme.Accent()
	field.UnselectedOption = plain
	field.SelectedPrefix = theme.Accent().SetString("[x] ")
	field.UnselectedPrefix = plain.SetString("[ ] ")
	field.PrevIndicator = theme.Muted().SetString("↑")
	field.NextIndicator = theme.Muted().SetString("↓")
	field.Description = theme.Muted()
	styles.Blurred = styles.Focused
	return huh.ThemeFunc(func(bool) *huh.Styles { return styles })
}
