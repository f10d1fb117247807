package agent

import (
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// Lettered turns the options that a model offers into choices A, B and so on. A label
// may be cut, so list has each in full, as markdown.
func Lettered(options []string, next string) (choices []gates.Choice, list string) {
	var items []string
	for n, option := range options {
		letter := gates.Letter(n)
		choices = append(choices, gates.Choice{ID: letter, Label: letter + ": " + Shorten(option, 100), Next: next})
		items = append(items, "**"+letter+"** "+option)
	}
	var p markdown.Page
	p.Items(items)
	return choices, p.String()
}
