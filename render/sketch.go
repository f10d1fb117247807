package render

import (
	"fmt"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// Sketch draws the graph of a plan small, with a line to each node: its rails, its id and, for
// the first of a wave, the wave's number. It takes no more of the width than it needs. at is the line of the node that is selected.
func (t Theme) Sketch(plan gates.Plan, selected string, width int) (lines []string, at int) {
	type row struct {
		wave, rails, id string
	}
	var rows []row
	r := newRails(plan)
	for i, wave := range plan.Waves() {
		for j, node := range wave {
			next := row{rails: string(r.place(node.ID, '●')), id: node.ID}
			if j == 0 {
				next.wave = fmt.Sprint(i + 1)
			}
			rows = append(rows, next)
		}
	}
	const (
		waveWidth = 3
		idWidth   = 7
	)
	railsWidth := min(r.width(), width-waveWidth-idWidth)
	for i, next := range rows {
		id := safetext.Line(next.id)
		if next.id == selected {
			at = i
			id = t.Accent().Render(id)
		}
		line := t.Muted().Render(Fit(next.wave, waveWidth)) + fg(t.accent()).Render(Fit(next.rails, railsWidth)) + id
		lines = append(lines, Fit(line, waveWidth+railsWidth+idWidth))
	}
	return lines, at
}
