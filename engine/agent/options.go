package agent

import (
	"fmt"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// Lettered turns the options that a model offers into choices A, B and so on. A label
// may be cut, so list has each in full, as markdown.
func Lettered(options []string, next string) (choices []gates.Choice, list string) {
	var items strings.Builder
	for n, option := range options {
		choices = append(choices, gates.Choice{ID: gates.Letter(n), Label: Shorten(option, 100), Next: next})
		fmt.Fprintf(&items, "%d. %s\n", n+1, markdown.Inline(option))
	}
	var p markdown.Page
	p.Raw(items.String())
	return choices, p.String()
}
