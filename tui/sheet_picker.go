package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/internal/sheet"
	"gatehouse/render"
)

// A sheetPicker is a list in place of the selected slice's fields. Either Enter takes one item,
// or the items are those of a field, and each tick changes the plan at once.
type sheetPicker struct {
	title  string
	items  []pickerItem
	cursor int
	// choose is nil if the items are ticked, and does is what Enter does with one if not.
	choose func(index int)
	does   string
	field  sheet.Field
	// takesKeys is true if the actions' own keys work too.
	takesKeys bool
}

type pickerItem struct{ id, label string }

// otherSlices returns those that the selected one can depend on or be merged into.
func (b *sheetBench) otherSlices() []pickerItem {
	var items []pickerItem
	for _, s := range b.plan.Plan().Building() {
		if s.ID != b.selected {
			items = append(items, pickerItem{id: s.ID, label: s.Name})
		}
	}
	return items
}

// open shows a picker, with its cursor on the first item that is among some ids.
func (b *sheetBench) open(p sheetPicker, ids []string) {
	if len(p.items) == 0 {
		b.allowed(fmt.Errorf("there is nothing to choose from for %s", b.selected))
		return
	}
	p.cursor = max(slices.IndexFunc(p.items, func(item pickerItem) bool { return slices.Contains(ids, item.id) }), 0)
	b.picker = &p
}

func (b *sheetBench) pickDependencies() {
	if b.allowed(b.plan.Plan().Refuse(b.selected, sheet.DependsOn)) {
		b.open(sheetPicker{title: b.selected + " depends on", items: b.otherSlices(), field: sheet.DependsOn}, nil)
	}
}

// pickRequirements starts at one that no slice delivers, if there is any.
func (b *sheetBench) pickRequirements() {
	if !b.allowed(b.plan.Plan().Refuse(b.selected, sheet.Delivers)) {
		return
	}
	p := sheetPicker{title: b.selected + " delivers", field: sheet.Delivers}
	for _, r := range b.plan.Requirements {
		p.items = append(p.items, pickerItem{id: r.ID, label: r.Text})
	}
	start := b.slice().Delivers
	if lost := b.plan.Undelivered(); len(lost) > 0 {
		start = []string{lost[0].ID}
	}
	b.open(p, start)
}

func (b *sheetBench) pickMerge() {
	if !b.allowed(b.plan.Plan().RefuseRecut(b.selected)) {
		return
	}
	items := b.otherSlices()
	merge := func(i int) {
		if b.report(func() error { return b.plan.Merge(b.selected, items[i].id) }) {
			b.picker = nil
			b.selected = items[i].id
		}
	}
	b.open(sheetPicker{title: "Merge " + b.selected + " into", items: items, choose: merge, does: "merge"}, b.slice().After)
}

func (b *sheetBench) pickAction() {
	actions := sheetActions()
	p := sheetPicker{title: strings.TrimSpace("Change " + b.selected), does: "do it", takesKeys: true}
	for _, action := range actions {
		p.items = append(p.items, pickerItem{id: action.key.Help().Key, label: action.key.Help().Desc})
	}
	p.choose = func(i int) {
		b.picker = nil
		actions[i].do(b)
	}
	b.open(p, nil)
}

func (b *sheetBench) pressInPicker(msg tea.KeyPressMsg) {
	p := b.picker
	switch {
	case key.Matches(msg, keys.enter) && p.choose != nil:
		p.choose(p.cursor)
	case key.Matches(msg, keys.enter, keys.back):
		b.picker = nil
	case key.Matches(msg, keys.toggle) && p.choose == nil:
		b.tick()
	case key.Matches(msg, keys.undo, keys.redo) && p.choose == nil:
		b.act(msg)
	case p.takesKeys && b.act(msg):
	default:
		p.cursor = movedBy(msg, p.cursor, len(p.items))
	}
}

// tick adds the item under the cursor to the field, or takes it away.
func (b *sheetBench) tick() {
	if p := b.picker; p.choose == nil {
		b.report(func() error { return b.plan.Toggle(b.selected, p.field, p.items[p.cursor].id) })
	}
}

func (p *sheetPicker) hints() []hint {
	if p.choose == nil {
		return []hint{{key: "space", does: "tick"}, moveHint, {key: "enter", does: "done"}, hintFor(keys.help)}
	}
	return []hint{{key: "enter", does: p.does}, moveHint, backHint, hintFor(keys.help)}
}

// pickerLines gives each item a line, and the one under the cursor all the lines that it needs.
func (b *sheetBench) pickerLines(room canvas) []string {
	p := b.picker
	var lines []string
	start := 0
	size := 1
	for i, item := range p.items {
		label := b.pickerLabel(item)
		drawn := []string{"  " + label}
		if i == p.cursor {
			drawn = hanging(room.theme.Accent().Render(cursorMark), label, room.width, room.theme.Accent())
			start = len(lines)
			size = len(drawn)
		}
		for _, line := range drawn {
			lines = append(lines, clickable(render.Fit(line, room.width), target{part: sheetItem, index: i}))
		}
	}
	return lines[clamp(start-max(room.height-size, 0)/2, 0, len(lines)-room.height):]
}

func (b *sheetBench) pickerLabel(item pickerItem) string {
	label := item.id + "  " + item.label
	ticked := b.slice().After
	switch b.picker.field {
	case "":
		return label
	case sheet.Delivers:
		ticked = b.slice().Delivers
		if by := b.plan.Plan().Deliverers(item.id); len(by) > 0 {
			label = item.id + " (" + strings.Join(by, ", ") + ")  " + item.label
		}
	}
	if slices.Contains(ticked, item.id) {
		return "[x] " + label
	}
	return "[ ] " + label
}

// hanging wraps text to the right of a styled lead.
func hanging(lead, text string, width int, style lipgloss.Style) []string {
	lines := render.Wrap(text, width-lipgloss.Width(lead), style)
	for i := range lines {
		lines[i] = lead + lines[i]
		lead = strings.Repeat(" ", lipgloss.Width(lead))
	}
	return lines
}
