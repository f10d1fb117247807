package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/gates"
	"gatehouse/render"
	"gatehouse/safetext"
)

const (
	// The answers so far may have the lines that a question of this height leaves.
	questionHeight = 15
	// A line of text is given a second one to run on into.
	lineHeight = 2
)

var leaveQuestions = meaning(keys.interrupt, "quit")

func (q *questionScreen) View() tea.View {
	header := []string{q.theme.Header(q.header, q.width)}
	if q.help.isOpen() {
		return q.view(append(header, q.help.view(q.canvas, q.body())...))
	}
	return q.view(slices.Concat(header, q.boxes(), []string{q.footer()}))
}

// answersAbove draws the latest answers that there is room for, and returns the room that is left.
func answersAbove(answers []gates.Fact, c canvas) (box []string, rest canvas) {
	shown := min(len(answers), c.height-questionHeight-borderLines)
	if shown <= 0 {
		return nil, c
	}
	answers = answers[len(answers)-shown:]
	widest := 0
	for _, a := range answers {
		widest = max(widest, lipgloss.Width(safetext.Line(a.Label)))
	}
	widest = min(widest, c.inside().width/2)
	var lines []string
	for _, a := range answers {
		label := render.Fit(safetext.Line(a.Label), widest)
		lines = append(lines, c.theme.Muted().Render(label)+"  "+safetext.Line(a.Value))
	}
	box = c.theme.Box(render.Box{Title: c.theme.Title("So far"), Lines: lines, Width: c.width, Height: shown + borderLines})
	return box, c.less(len(box))
}

func (q *questionScreen) boxes() []string {
	answers, box := answersAbove(q.turn.SoFar, q.body())
	room := box.inside()
	title := q.turn.Title
	var about []string
	if lipgloss.Width(title) > room.width {
		about = render.Wrap(title, room.width, lipgloss.NewStyle().Bold(true))
		title = "Question"
	}
	if q.turn.About != "" {
		about = append(about, render.Wrap(q.turn.About, min(room.width, readingWidth), lipgloss.NewStyle())...)
	}
	return append(answers, q.theme.Box(render.Box{
		Title: q.theme.Title(title), Lines: q.lines(about, room), Width: box.width, Height: box.height, Focused: true,
	})...)
}

// lines shortens the words around the field until all fit. Help has them whole.
func (q *questionScreen) lines(about []string, room canvas) []string {
	note := shortenedTo(q.note(room.width), max(room.height/3, 1), room)
	needed := min(q.fieldHeight(room), max(room.height/2, 1))
	// The note has its lines even while it is empty, so that the field keeps its size.
	free := room.height - max(len(note), 1)
	about = shortenedTo(about, max(free-needed, 0), room)
	free -= len(about)
	const gaps = 2
	if free-gaps < needed {
		return slices.Concat(about, q.field(room, free), note)
	}
	return spaced(about, q.field(room, free-gaps), note)
}

// shortenedTo keeps so many lines, and says so if there were more.
func shortenedTo(lines []string, most int, room canvas) []string {
	if len(lines) <= most || most == 0 {
		return atMost(lines, most)
	}
	lines = lines[:most]
	lines[most-1] = render.Spread(lines[most-1], room.theme.Muted().Render("(? has more)"), room.width)
	return lines
}

func (q *questionScreen) fieldHeight(room canvas) int {
	switch {
	case q.options != nil:
		return q.options.height(room.width)
	case q.turn.Lines:
		return room.height
	}
	return lineHeight
}

func (q *questionScreen) field(room canvas, free int) []string {
	room.height = clamp(q.fieldHeight(room), 1, free)
	if q.options != nil {
		return q.options.view(room)
	}
	bar := q.theme.Accent().Render("│ ")
	room.width = min(room.width-lipgloss.Width(bar), readingWidth)
	lines := q.text.fill(room)
	for i, line := range lines {
		lines[i] = bar + line
	}
	return lines
}

func (q *questionScreen) note(width int) []string {
	switch {
	case q.problem != "":
		return render.Wrap("! "+q.problem, width, q.theme.Warning())
	case q.options != nil && q.options.guidance() != "":
		return render.Wrap(q.options.guidance(), width, q.theme.Muted())
	}
	return nil
}

func (q *questionScreen) footer() string {
	if notice := q.keyboard.notice(q.canvas); notice != "" {
		return notice
	}
	next := hint{key: "enter", does: "next"}
	if q.turn.Spends {
		next.does = "start"
	}
	hints := []hint{next}
	switch {
	case q.options != nil && q.options.filtering:
		return prompt(q.canvas, "/", q.options.filter, "enter next · esc clear")
	case q.options != nil:
		hints = append(hints, chooseHint)
		if q.options.isLong() {
			hints = append(hints, filterHint)
		}
		return footer(q.canvas, append(hints, quitHint, backHint, hintFor(keys.help))...)
	case q.turn.Lines:
		hints = append(hints, newLineHint, editorHint)
	}
	if q.text.text == "" {
		return footer(q.canvas, append(hints, interruptHint, backHint, hintFor(keys.help))...)
	}
	return footer(q.canvas, append(hints, backHint, interruptHint)...)
}

// helpPage spells out all that a small screen shortens.
func (q *questionScreen) helpPage() string {
	about := []string{q.problem, strings.ReplaceAll(q.turn.About, "\n", "\n\n")}
	for _, o := range q.turn.Options {
		if o.More != "" {
			about = append(about, o.Label+": "+o.More)
		}
	}
	for _, a := range q.turn.SoFar {
		about = append(about, a.Label+": "+safetext.Line(a.Value))
	}
	return keysPage(q.turn.Title, strings.Join(about, "\n\n"), q.keys()...)
}

func (q *questionScreen) keys() []key.Binding {
	back := meaning(keys.back, "back one question; your answers are kept")
	switch {
	case q.options != nil:
		return []key.Binding{
			meaning(keys.up, "the option above"), meaning(keys.down, "the option below"),
			meaning(keys.number, "select that option, as a click does"), meaning(keys.search, "show only the options that have some words"),
			meaning(keys.enter, "go on with the selected option"), back, meaning(keys.quit, "quit"),
		}
	case q.turn.Lines:
		return []key.Binding{meaning(keys.enter, "go on with this text; a paste never does"), keys.newLine, keys.editor, back, leaveQuestions}
	}
	return []key.Binding{meaning(keys.enter, "go on with this text"), back, leaveQuestions}
}
