package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/render"
)

const (
	// The graph has a box of at least this width beside the table, on a screen at least this wide.
	graphWidth    = 20
	graphedWidth  = 70
	mostSaidLines = 3
	// Below this height the table and the slice's fields take turns.
	twoBoxHeight = 12
)

// view draws the table beside its graph, then the selected slice, then what follows from the edits.
func (b *sheetBench) view(c canvas) []string {
	if b.cover != nil {
		return b.coverView(c)
	}
	outlook := b.outlook(c)
	room := c.less(len(outlook) + 1) // and the footer
	var boxes []string
	switch {
	case room.height >= twoBoxHeight:
		upper := room
		upper.height = clamp(len(b.plan.Plan())+headingLines+borderLines, minBoxHeight+1, room.height*3/5)
		boxes = append(b.tableAndGraph(upper), b.lowerBox(room.less(upper.height))...)
	case b.typing != nil || b.picker != nil || b.showsFields:
		boxes = b.lowerBox(room)
	default:
		boxes = b.tableAndGraph(room)
	}
	return slices.Concat(boxes, outlook, []string{footer(c, b.hints(room)...)})
}

func (b *sheetBench) hints(room canvas) []hint {
	switch {
	case b.typing != nil && len(b.typing.then) > 0:
		return []hint{{key: "enter", does: "next"}, clearHint, {key: "esc", does: "keep, and stop here"}}
	case b.typing != nil:
		return []hint{keepHint, editorHint, clearHint}
	case b.picker != nil:
		return b.picker.hints()
	case room.height < twoBoxHeight:
		return []hint{{key: "F", does: "finish"}, {key: "enter", does: "change"}, {key: "tab", does: "fields"}, backHint, hintFor(keys.help)}
	}
	return []hint{
		{key: "F", does: "finish"}, {key: "m", does: "merge"}, {key: "s", does: "split"}, {key: "a", does: "add"},
		{key: "x", does: "drop"}, {key: "u", does: "undo"}, {key: "enter", does: "more"}, backHint, hintFor(keys.help),
	}
}

// outlook has the waves, what is undelivered, and what the last key did. A small screen has room for two.
func (b *sheetBench) outlook(c canvas) []string {
	waves := " " + b.plan.Plan().Outlook()
	delivery := " " + b.delivery(c.theme)
	said := []string{""}
	switch {
	case b.said != "" && b.refused:
		said = atMost(hanging(" ", "! "+b.said, c.width-1, c.theme.Warning()), mostSaidLines)
	case b.said != "":
		said = atMost(hanging(" ", b.said, c.width-1, c.theme.Good()), mostSaidLines)
	case len(b.plan.Plan().LooseEnds()) > 0:
		said = []string{" " + c.theme.Warning().Render("! "+strings.Join(b.plan.Plan().LooseEnds(), "; "))}
	}
	switch {
	case c.height >= stackedHeight:
		return append([]string{waves, delivery}, said...)
	case b.said != "" && b.refused, len(said) > 1 && len(b.plan.Undelivered()) == 0:
		return said
	case b.said != "" && len(b.plan.Undelivered()) == 0:
		return append([]string{waves}, said...)
	}
	return []string{waves, delivery}
}

func (b *sheetBench) delivery(theme render.Theme) string {
	lost := b.plan.Undelivered()
	if len(lost) == 0 {
		return theme.Muted().Render("No requirement is left undelivered.")
	}
	var ids []string
	for _, r := range lost {
		ids = append(ids, r.ID)
	}
	line := "! No slice delivers " + strings.Join(ids, ", ")
	if len(lost) == 1 {
		line += ": " + lost[0].Text
	}
	return theme.Warning().Render(line)
}

func (b *sheetBench) tableAndGraph(c canvas) []string {
	plan := b.plan.Plan()
	if c.width < graphedWidth || len(plan) == 0 {
		return b.tableBox(c)
	}
	graph := c
	graph.width = c.width * 2 / 5
	room := graph.inside()
	lines, at := c.theme.Sketch(plan.Order(), b.selected, room.width)
	spare := room.width - lipgloss.Width(strings.Join(lines, "\n"))
	graph.width = max(graph.width-spare, graphWidth)
	c.width -= graph.width
	first := firstShown(at, len(lines), room.height)
	return sideBySide(b.tableBox(c), c.theme.Box(render.Box{
		Title:  c.theme.Title("Graph, by wave"),
		Note:   boxNote(c.theme, hiddenNote(first, len(lines), room.height)),
		Lines:  lines[first:],
		Width:  graph.width,
		Height: graph.height,
	}))
}

// boxNote leaves an empty note empty, or the border would have a gap for it.
func boxNote(theme render.Theme, words string) string {
	if words == "" {
		return ""
	}
	return theme.Muted().Render(words)
}

// hiddenNote counts the lines above and below a window.
func hiddenNote(first, count, height int) string {
	var parts []string
	if first > 0 {
		parts = append(parts, fmt.Sprintf("↑%d", first))
	}
	if below := count - first - height; below > 0 {
		parts = append(parts, fmt.Sprintf("↓%d", below))
	}
	return strings.Join(parts, " ")
}

func (b *sheetBench) tableBox(c canvas) []string {
	room := c.inside()
	title := "Edit the slices"
	if n := len(b.plan.Changes()); n > 0 {
		title += " · " + gates.Count(n, "change") + ", not yet sent"
	}
	box := render.Box{Title: c.theme.Title(title), Width: c.width, Height: c.height, Focused: b.typing == nil && b.picker == nil}
	table := b.table()
	if len(table.Rows) == 0 {
		box.Lines = render.Wrap("There are no slices. Press a to add one.", room.width, lipgloss.NewStyle())
		return c.theme.Box(box)
	}
	rows := max(room.height-headingLines, 1)
	first := firstShown(b.row(), len(table.Rows), rows)
	box.Lines = c.theme.Table(table, sheetWidths(table, room.width), b.row(), first, rows)
	for i, line := range box.Lines[headingLines:] {
		box.Lines[headingLines+i] = clickable(render.Fit(line, room.width), target{part: sheetRow, index: first + i})
	}
	box.Note = boxNote(c.theme, hiddenNote(first, len(table.Rows), rows))
	return c.theme.Box(box)
}

// table shows a name as it is being typed.
func (b *sheetBench) table() gates.View {
	plan := slices.Clone(b.plan.Plan())
	if t := b.typing; t != nil && t.field == string(sheet.Name) && b.row() >= 0 {
		plan[b.row()].Name = sheet.OneLine(t.editor.text)
	}
	table := plan.Table("", "")
	table.Columns = []string{"ID", "Name", "After", "Model"}
	for _, row := range table.Rows {
		model := &row.Cells[len(row.Cells)-1]
		*model = strings.TrimPrefix(*model, "more ")
	}
	return table
}

// sheetWidths cuts the names short sooner than drop a column that a key can change.
func sheetWidths(table gates.View, width int) []int {
	const (
		name        = 1
		after       = 2
		mostAfter   = 10
		leastName   = 20
		gap         = 2
		roomyEnough = 1000
	)
	widths := render.ColumnWidths(table, roomyEnough)
	if width < readingWidth {
		widths[after] = min(widths[after], mostAfter)
	}
	left := func() int {
		free := width + widths[name]
		for _, w := range widths {
			free -= w + gap // the last gap stands for the cursor's
		}
		return free
	}
	if left() < min(leastName, widths[name]) {
		widths = widths[:after+1]
	}
	widths[name] = clamp(left(), 1, widths[name])
	return widths
}

// lowerBox holds the field that is being typed, a list to pick from, or else the selected slice.
func (b *sheetBench) lowerBox(c canvas) []string {
	room := c.inside()
	room.width = min(room.width, readingWidth)
	box := render.Box{Width: c.width, Height: c.height, Focused: true}
	switch {
	case b.typing != nil:
		box.Title = b.typing.title()
		box.Lines = b.typingLines(room)
	case b.picker != nil:
		box.Title = b.picker.title
		box.Lines = b.pickerLines(room)
		box.Note = fmt.Sprintf("%d of %d", b.picker.cursor+1, len(b.picker.items))
	default:
		lines := b.fieldLines(room)
		b.scroll = clamp(b.scroll, 0, len(lines)-room.height)
		box.Title = cmp.Or(b.selected, "One piece")
		box.Lines = lines[b.scroll:]
		box.Focused = false
		if len(box.Lines) > room.height {
			box.Note = "pgdn for more"
		}
	}
	box.Title = c.theme.Title(box.Title)
	box.Note = boxNote(c.theme, box.Note)
	return c.theme.Box(box)
}

// typingLines puts a word on copied text under the field, if that leaves the field half of the box.
func (b *sheetBench) typingLines(room canvas) []string {
	var note []string
	if b.isCopied(b.typing) {
		note = render.Wrap(copiedNote, room.width, room.theme.Muted())
	}
	if len(note) > room.height/2 {
		note = nil
	}
	return append(b.typing.editor.fill(room.less(len(note))), note...)
}

// fieldLines gives each field of the selected slice beside the key that changes it.
func (b *sheetBench) fieldLines(room canvas) []string {
	const labelWidth = 13
	if b.selected == "" {
		return nil
	}
	var lines []string
	for i, action := range sheetActions() {
		if action.field == "" {
			continue
		}
		lead := room.theme.Accent().Render(action.key.Help().Key) + " " + room.theme.Muted().Render(render.Fit(action.field.Title(), labelWidth))
		for _, line := range hanging(lead, cmp.Or(b.slice().Value(action.field), "none"), room.width, lipgloss.NewStyle()) {
			lines = append(lines, clickable(line, target{part: sheetField, index: i}))
		}
	}
	return lines
}

// sendingLines say what sending costs, and then what it does.
func (b *sheetBench) sendingLines(c canvas) []string {
	if !b.finishing {
		return nil
	}
	plain := lipgloss.NewStyle()
	switch {
	case len(b.plan.Changes()) == 0:
		return hanging(" ", "There is nothing to send.", c.width-1, plain)
	case len(b.plan.Plan()) == 0:
		return hanging(" ", "The work is to be built in one piece, so sending calls no model.", c.width-1, plain)
	case b.choice.Estimate == nil:
		return hanging(" ", b.choice.Next, c.width-1, plain)
	}
	cost := "Sending costs " + b.choice.Estimate.String() + "."
	lines := hanging(" ", cost, c.width-1, plain.Bold(true))
	if c.height < stackedHeight {
		return lines
	}
	return append(lines, hanging(" ", b.choice.Next, c.width-1, plain)...)
}

func (b *sheetBench) coverBox(c canvas) canvas { return c.less(len(b.sendingLines(c)) + 1) }

func (b *sheetBench) coverView(c canvas) []string {
	hints := []hint{closeHint, scrollHint, hintFor(keys.quit)}
	if b.finishing {
		hints = slices.Concat([]hint{{key: "enter", does: "send"}}, b.cover.movingHints(), []hint{{key: "esc", does: "edit more"}, hintFor(keys.help)})
	}
	return slices.Concat(b.cover.view(b.coverBox(c), true), b.sendingLines(c), []string{cmp.Or(b.cover.footer(c), footer(c, hints...))})
}
