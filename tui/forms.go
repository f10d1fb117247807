package tui

import (
	"cmp"
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/render"
	"gatehouse/safetext"
)

// Forms asks plain questions, one after another, below the shell's prompt. They
// are not gates: each has a default. Once the operator quits, no more are asked.
type Forms struct {
	ctx      context.Context
	terminal Terminal
	keyMap   *huh.KeyMap
	err      error
}

// NewForms returns forms that end when ctx does.
func NewForms(ctx context.Context, t Terminal) *Forms {
	f := &Forms{ctx: ctx, terminal: t, keyMap: huh.NewDefaultKeyMap()}
	f.keyMap.Quit.SetKeys("ctrl+c", "esc")
	return f
}

// Quit reports whether the operator has quit, or the terminal has gone.
func (f *Forms) Quit() bool { return f.err != nil }

// An Option has a note beside its label. Good marks one that is ready to use.
type Option struct {
	Label, Note string
	Good        bool
}

const (
	visibleOptions = 12
	// A list that scrolls is given so many more lines, for its title and description.
	listTitleLines = 3
	// The answers that are left on the screen line up after this many columns.
	echoWidth = 32
)

// Choose returns the index of the option chosen, or -1.
func (f *Forms) Choose(title, about string, options ...Option) int {
	chosen := 0
	field := huh.NewSelect[int]().
		Title(safetext.Line(title)).
		Description(safetext.Line(about)).
		Options(listed(options)...).
		Value(&chosen)
	if len(options) > visibleOptions {
		field.Height(visibleOptions + listTitleLines)
	}
	if !f.ask(field) {
		return -1
	}
	f.echo(title, options[chosen].Label)
	return chosen
}

// listed puts the options' notes in a column beside their labels.
func listed(options []Option) []huh.Option[int] {
	widest := 0
	for _, o := range options {
		widest = max(widest, lipgloss.Width(o.Label))
	}
	var list []huh.Option[int]
	for i, o := range options {
		label := safetext.Line(o.Label)
		if o.Note != "" {
			label = render.Fit(label, widest+2) + o.mark() + safetext.Line(o.Note)
		}
		list = append(list, huh.NewOption(label, i))
	}
	return list
}

func (o Option) mark() string {
	if o.Good {
		return "✓ "
	}
	return "  "
}

// Offer is Choose for a question that nobody asked for: q leaves it too.
func (f *Forms) Offer(title string, options ...Option) int {
	usual := f.keyMap.Quit.Keys()
	defer f.keyMap.Quit.SetKeys(usual...)
	f.keyMap.Quit.SetKeys("ctrl+c", "esc", "q")
	return f.Choose(title, "", options...)
}

// Input returns a line of text that valid accepts, or "".
func (f *Forms) Input(title, about, text string, valid func(string) error) string {
	field := huh.NewInput().
		Title(safetext.Line(title)).
		Description(about).
		Value(&text).
		Validate(func(s string) error { return valid(strings.TrimSpace(s)) })
	if !f.ask(field) {
		return ""
	}
	f.echo(title, text)
	return strings.TrimSpace(text)
}

// ask reports whether the field was answered.
func (f *Forms) ask(field huh.Field) bool {
	if f.Quit() {
		return false
	}
	form := huh.NewForm(huh.NewGroup(field)).
		WithTheme(huh.ThemeFunc(formsTheme)).
		WithKeyMap(f.keyMap).
		WithProgramOptions(tea.WithoutSignalHandler()).
		WithInput(f.terminal.In).
		WithOutput(f.terminal.Out)
	f.err = form.RunWithContext(f.ctx)
	return f.err == nil
}

// echo leaves the answer on the screen, where the form was.
func (f *Forms) echo(title, answer string) {
	question := render.Fit(safetext.Line(title), max(lipgloss.Width(title), echoWidth))
	question = lipgloss.NewStyle().Faint(true).Render(question)
	answer = cmp.Or(safetext.Line(answer), "none")
	_, _ = lipgloss.Fprintln(f.terminal.Out, question+"  "+answer)
}

// formsTheme reads well on light and dark alike, so a form need not ask the terminal.
func formsTheme(dark bool) *huh.Styles {
	blue := lipgloss.Color("32")
	plain := lipgloss.NewStyle()
	faint := plain.Faint(true)
	accent := plain.Foreground(blue).Bold(true)

	styles := huh.ThemeBase(dark)
	field := &styles.Focused
	field.Base = field.Base.BorderForeground(blue)
	field.Title = plain.Bold(true)
	field.Description = faint
	field.SelectSelector = accent.SetString(cursorMark)
	field.SelectedOption = accent
	field.TextInput.Prompt = accent
	field.ErrorIndicator = plain.SetString(" !")
	field.ErrorMessage = plain.Foreground(lipgloss.Red).SetString("!")
	styles.Help.ShortKey = plain
	styles.Help.ShortDesc = faint
	styles.Help.ShortSeparator = faint
	return styles
}
