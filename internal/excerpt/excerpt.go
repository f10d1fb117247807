// Package excerpt owns the cutting of foreign text, so that it fits into a line of ours.
package excerpt

import "gatehouse/safetext"

// Quote makes the words of a service or a program fit to quote in a message.
func Quote(words string) string {
	const longest = 300
	line := []rune(safetext.Line(words))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
