package render

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"gatehouse/gates"
)

func graphBlocks(plan gates.Plan) []Block {
	if len(plan) == 0 {
		return nil
	}
	waves := plan.Waves()
	critical := plan.CriticalPath()
	summary := fmt.Sprintf("%d in %s. Critical path ◆ %s", len(plan), gates.Count(len(waves), "wave"), strings.Join(critical, " → "))
	blocks := []Block{plainBlock(summary, unstyled)}
	for _, fault := range plan.Faults() {
		blocks = append(blocks, plainBlock("! "+fault, Theme.Warning))
	}
	for _, clash := range plan.Clashes() {
		blocks = append(blocks, plainBlock("! "+clash.String(), Theme.Warning))
	}
	r := newRails(plan)
	for i, wave := range waves {
		blocks = append(blocks, r.waveBlock(i+1, len(wave)))
		for _, node := range wave {
			blocks = append(blocks, r.nodeBlock(node, slices.Contains(critical, node.ID)))
		}
	}
	return blocks
}

func (r *rails) waveBlock(number, size int) Block {
	title := fmt.Sprintf("Wave %d", number)
	if size > 1 {
		title += fmt.Sprintf(" · %d side by side", size)
	}
	b := plainBlock(title, Theme.Muted).headed(1, title)
	b.Gap = number == 1
	return r.beside(r.passing(), b)
}

func (r *rails) nodeBlock(node gates.Node, critical bool) Block {
	mark := '●'
	style := lipgloss.NewStyle()
	if critical {
		mark = '◆'
		style = bold
	}
	words := Block{Quote: node.String(), draw: func(p Pen, width int) []string {
		line := style.Render(oneLine(node.ID + " " + node.Label))
		if len(node.After) > 0 {
			line += p.Muted().Render(" · after " + oneLine(strings.Join(node.After, ", ")))
		}
		return fold(line, width)
	}}
	return r.beside(r.place(node.ID, mark), words)
}

// beside puts a row of the rails to the left of a block. The rails are left out where
// they would crowd out the words, which say the same.
func (r *rails) beside(row []rune, b Block) Block {
	first := string(row)
	rest := string(r.passing())
	words := b.draw
	b.draw = func(p Pen, width int) []string {
		room := r.width() // every node has its lane by the time that a block is drawn
		if room > width/2 {
			mark := strings.Trim(first, strokes)
			return indent(words(p, width-2), Fit(mark, 2), "  ")
		}
		style := fg(p.accent())
		return indent(words(p, width-room), style.Render(Fit(first, room)), style.Render(Fit(rest, room)))
	}
	return b
}
