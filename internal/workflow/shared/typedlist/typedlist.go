// Package typedlist reads a list that the operator has typed or edited. It passes over no words.
package typedlist

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/safetext"
)

// An Entry is an item of a list, with the labelled lines that follow it.
type Entry struct {
	Words string
	// Fields holds the words after each label.
	Fields map[string]string
}

// mark takes a longer number, such as a year or a status code, for part of the item.
var mark = regexp.MustCompile(`^(?:[-*+•]|\d\d?[.)])(?: |$)`)

// Entries starts an entry at each line that is neither indented nor labelled. An indented line
// with no label goes on from the one above, and keeps what only looks like the mark of an item.
func Entries(text string, labels ...string) []Entry {
	var entries []Entry
	field := "" // the one that an indented line continues
	for line := range strings.Lines(text) {
		words := safetext.Line(line)
		unmarked := mark.ReplaceAllString(words, "")
		name, value, _ := strings.Cut(unmarked, ":")
		labelled := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, name) })
		continues := len(entries) > 0 && (strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t"))
		switch {
		case labelled >= 0:
			field = labels[labelled]
			words = value
			if len(entries) == 0 {
				entries = append(entries, Entry{Fields: map[string]string{}})
			}
		case continues:
		case unmarked == "":
			continue
		default:
			field = ""
			words = unmarked
			entries = append(entries, Entry{Fields: map[string]string{}})
		}
		entries[len(entries)-1].add(field, words)
	}
	return entries
}

// add puts words at the end of a field, or of the entry's own if field is "".
func (e *Entry) add(field, words string) {
	if field == "" {
		e.Words = safetext.Line(e.Words + " " + words)
		return
	}
	e.Fields[field] = safetext.Line(e.Fields[field] + " " + words)
}

// Items returns the words of each entry of a list that has no labels.
func Items(text string) []string {
	var items []string
	for _, e := range Entries(text) {
		items = append(items, e.Words)
	}
	return items
}
