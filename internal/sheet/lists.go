package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gatehouse/safetext"
)

// none stands for an empty list.
const none = "none"

func list(items []string) string { return cmp.Or(strings.Join(items, ", "), none) }

// union returns the items of both lists, each once, in the order that they come.
func union(a, b []string) []string {
	var all []string
	for _, item := range slices.Concat(a, b) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

func without(items []string, unwanted ...string) []string {
	var kept []string
	for _, item := range items {
		if !slices.Contains(unwanted, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func shared(a, b []string) []string { return without(a, without(a, b...)...) }

func sameItems(a, b []string) bool { return len(without(a, b...))+len(without(b, a...)) == 0 }

func sortedIDs(ids []string) []string { return slices.SortedFunc(slices.Values(ids), compareIDs) }

// joined puts two texts together, and does not repeat one that is the same as the other.
func joined(a, between, b string) string {
	if a == "" || b == "" || a == b {
		return cmp.Or(a, b)
	}
	return a + between + b
}

// OneLine returns words as a plan holds them. Each line break becomes a space, and what
// could drive a terminal is made visible. Nothing else changes.
func OneLine(text string) string {
	var lines []string
	for line := range strings.Lines(safetext.Clean(text)) {
		if words := strings.TrimSpace(line); words != "" {
			lines = append(lines, words)
		}
	}
	return strings.Join(lines, " ")
}

func separatesPaths(r rune) bool { return strings.ContainsRune(",;\n", r) }

func separatesIDs(r rune) bool { return strings.ContainsRune(",;，、", r) || unicode.IsSpace(r) }

func meansNone(text string) bool {
	return slices.Contains([]string{none, "nothing", "-", "—", "–"}, strings.ToLower(strings.TrimSpace(text)))
}

// readPaths reads a list whose items may hold spaces.
func readPaths(text string) []string {
	if meansNone(text) {
		return nil
	}
	var paths []string
	for _, item := range strings.FieldsFunc(text, separatesPaths) {
		paths = append(paths, OneLine(item))
	}
	return without(union(paths, nil), "")
}

// readIDs reads a list such as "S1, s2 and S3".
func readIDs(text string) []string {
	var ids []string
	for _, word := range strings.FieldsFunc(text, separatesIDs) {
		if !meansNone(word) && !strings.EqualFold(word, "and") {
			ids = append(ids, ID(word))
		}
	}
	return union(ids, nil)
}
