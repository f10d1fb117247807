package tui

import "github.com/charmbracelet/x/ansi"

const (
	// priceGap is the least space between a label and its price.
	priceGap = 2
	// A list that is narrower than this has no prices. The note gives that of the selected choice.
	narrowestPriced = 30
)

// prices returns a figure for each row that spends. All are in one form, so that they
// can be compared: the long one if that makes no label wrap.
func (l *choiceList) prices(width int) map[int]string {
	if width < narrowestPriced {
		return nil
	}
	long := map[int]string{}
	short := map[int]string{}
	fits := true
	for row, e := range l.estimates {
		long[row] = e.Brief()
		short[row] = e.Figure()
		needed := l.leadWidth() + ansi.StringWidth(l.labels[row]+long[row]) + priceGap + arrowWidth
		fits = fits && needed <= width
	}
	if fits {
		return long
	}
	return short
}
