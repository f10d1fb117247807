package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/gates"
	"gatehouse/internal/interview"
	"gatehouse/render"
	"gatehouse/safetext"
)

// An optionList is the options of a question that pass a filter, as a list of choices.
type optionList struct {
	options []interview.Option
	// shown has the position of each row's option.
	shown []int
	list  *choiceList
	inset *inset

	filter string
	// filtering is true while the filter is typed.
	filtering bool
}

func newOptionList(q interview.Question) *optionList {
	o := &optionList{options: q.Options}
	o.refill(max(q.Labelled(q.Text), 0))
	if q.Spends {
		o.list.cursor = nothing
	}
	return o
}

// hasWords reports whether a text holds every word of a filter, in any letter case.
func hasWords(text, filter string) bool {
	text = strings.ToLower(text)
	lacks := func(word string) bool { return !strings.Contains(text, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(filter)), lacks)
}

// refill applies the filter, and keeps the cursor on an option if that passes.
func (o *optionList) refill(selected int) {
	o.shown = nil
	for i, option := range o.options {
		if hasWords(option.Label, o.filter) {
			o.shown = append(o.shown, i)
		}
	}
	o.list = newChoiceList(gates.Gate{Choices: make([]gates.Choice, len(o.shown))})
	o.inset = newInset(o.list, canvas{})
	if len(o.shown) > 0 && selected != nothing {
		o.list.cursor = max(slices.Index(o.shown, selected), 0)
	}
}

func (o *optionList) setFilter(filter string) {
	selected := o.selected()
	if len(o.shown) == 0 {
		selected = 0
	}
	o.filter = filter
	o.refill(selected)
}

// selected returns the position of an option, or nothing.
func (o *optionList) selected() int {
	if o.list.cursor == nothing {
		return nothing
	}
	return o.shown[o.list.cursor]
}

func (o *optionList) isLong() bool { return len(o.options) > mostNumbered }

// problem says why Enter cannot take the list as it stands, or is "".
func (o *optionList) problem() string {
	if len(o.shown) == 0 {
		return "Nothing matches. Press esc to see all of them."
	}
	if err := o.list.Error(); err != nil {
		return err.Error()
	}
	return ""
}

func (o *optionList) guidance() string {
	switch {
	case len(o.shown) == 0:
		return "Nothing matches."
	case o.selected() == nothing:
		return o.list.howToChoose()
	}
	return o.options[o.selected()].More
}

func (o *optionList) press(msg tea.KeyPressMsg) {
	arrow := msg.Code == tea.KeyUp || msg.Code == tea.KeyDown
	switch {
	case key.Matches(msg, keys.back):
		o.filtering = false
		o.setFilter("")
	case o.filtering && !arrow:
		o.setFilter(typeInto(o.filter, msg))
	case key.Matches(msg, keys.search) && o.isLong():
		o.filtering = true
	case key.Matches(msg, keys.top):
		o.move(-len(o.shown))
	case key.Matches(msg, keys.bottom):
		o.move(len(o.shown))
	case key.Matches(msg, keys.pageUp):
		o.move(-menuPage)
	case key.Matches(msg, keys.pageDown):
		o.move(menuPage)
	case len(o.shown) > 0:
		o.inset.update(msg)
	}
}

// move stops at the ends of the list.
func (o *optionList) move(by int) {
	if len(o.shown) > 0 {
		o.list.cursor = clamp(o.list.cursor+by, 0, len(o.shown)-1)
	}
}

func (o *optionList) paste(text string) {
	if o.filtering {
		o.setFilter(o.filter + safetext.Line(text))
	}
}

// point takes a click or the wheel.
func (o *optionList) point(msg tea.Msg) {
	switch msg := msg.(type) {
	case clickMsg:
		o.list.click(msg)
	case tea.MouseWheelMsg:
		if by := wheelStep(msg); by != 0 {
			o.move(by)
		}
	}
}

// label puts the notes in a column, where there is room for that.
func (o *optionList) label(width int) {
	var labels, notes []string
	anyGood := slices.ContainsFunc(o.options, func(option interview.Option) bool { return option.Good })
	for _, i := range o.shown {
		option := o.options[i]
		note := safetext.Line(option.Note)
		switch {
		case option.Good:
			note = "✓ " + note
		case anyGood:
			note = indent + note
		}
		labels = append(labels, safetext.Line(option.Label))
		notes = append(notes, note)
	}
	column := lipgloss.Width(strings.Join(labels, "\n")) + len(indent)
	fits := o.list.leadWidth()+column+lipgloss.Width(strings.Join(notes, "\n"))+arrowWidth <= width
	for row, label := range labels {
		switch note := strings.TrimSpace(notes[row]); {
		case note == "":
			o.list.labels[row] = label
		case fits:
			o.list.labels[row] = render.Fit(label, column) + notes[row]
		default:
			o.list.labels[row] = label + ": " + note
		}
	}
}

// height returns how many lines the whole list takes.
func (o *optionList) height(width int) int {
	width = max(width, minFieldWidth)
	o.label(width)
	return len(o.list.layOut(width))
}

func (o *optionList) view(room canvas) []string {
	if len(o.shown) == 0 {
		return nil
	}
	room.width = max(room.width, minFieldWidth)
	o.label(room.width)
	o.inset.fit(room)
	return o.list.marked(o.inset.lines())
}
