package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/render"
)

const (
	mostFoldedFactLines   = 3
	mostFoldedChoiceLines = 3
	foldedGap             = "   "
	// moreWidth is kept free at the end of the last line, for the count of what is left out.
	moreWidth = len(foldedGap + "+99 more")
)

// folded runs the choices together in a few lines, for while the operator reads.
// It counts those that there is no room for.
func (f *form) folded(room canvas) []string {
	if f.gate.Multiple {
		ticks := fmt.Sprintf("%d of %d ticked", len(f.list.chosen()), len(f.gate.Choices))
		return []string{room.theme.Muted().Render(ticks)}
	}
	mostLines := clamp(room.height/3, 2, mostFoldedChoiceLines)
	lines := []string{""}
	for row := range f.gate.Choices {
		choice := f.foldedChoice(row, room)
		last := len(lines) - 1
		free := room.width - ansi.StringWidth(lines[last]+foldedGap)
		if len(lines) == mostLines && row < len(f.gate.Choices)-1 {
			free -= moreWidth
		}
		switch {
		case row == 0:
			lines[last] = choice
		case ansi.StringWidth(choice) <= free:
			lines[last] += foldedGap + choice
		case len(lines) < mostLines:
			lines = append(lines, choice)
		default:
			lines[last] += room.theme.Muted().Render(fmt.Sprintf("%s+%d more", foldedGap, len(f.gate.Choices)-row))
			return lines
		}
	}
	return lines
}

func (f *form) foldedChoice(row int, room canvas) string {
	number := f.list.number(row)
	label := strings.TrimSpace(f.label(f.gate.Choices[row]))
	text := room.theme.Muted().Render(number) + label
	if row == f.list.cursor {
		text = room.theme.Accent().Render(cursorMark + number + label)
	}
	if most := room.width - moreWidth; ansi.StringWidth(text) > most {
		text = render.Fit(text, most)
	}
	return clickable(text, target{part: choiceRow, index: row})
}

// factsWithin leaves out the last facts while they take too many lines, and never a warning.
func factsWithin(mostLines int, facts []gates.Fact, room canvas) []string {
	facts = slices.Clone(facts)
	for i := len(facts) - 1; i >= 0 && len(room.theme.Facts(facts, room.width, true)) > mostLines; i-- {
		if !facts[i].Warning {
			facts = slices.Delete(facts, i, i+1)
		}
	}
	return room.theme.Facts(facts, room.width, true)
}
