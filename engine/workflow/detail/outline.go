package detail

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// This file writes and reads the headings and lists of text that people edit. No reader here
// passes over a line.

// A section is a heading's title, and all the text up to the next heading of its level.
type section struct{ title, body string }

// isHeading is false for hashes that are indented as code is.
func isHeading(l markdown.Line) bool { return l.Level > 0 && l.Indent() < len("    ") }

func headingTitle(line string) string {
	return strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), "#"))
}

// splitAt cuts text at each heading of one level. top is what stands above the first.
func splitAt(level int, text string) (top string, sections []section) {
	sections = []section{{}}
	for _, l := range markdown.Scan(text) {
		line := text[l.Start:l.End]
		if isHeading(l) && l.Level == level {
			sections = append(sections, section{title: headingTitle(line)})
			continue
		}
		sections[len(sections)-1].body += line + "\n"
	}
	for i, s := range sections {
		sections[i].body = strings.TrimLeft(strings.TrimRight(s.body, " \t\n"), "\n")
	}
	return strings.TrimSpace(sections[0].body), sections[1:]
}

// withBoldHeadings keeps a body's own headings from passing for ours.
func withBoldHeadings(body string) string {
	var lines []string
	for _, l := range markdown.Scan(body) {
		line := body[l.Start:l.End]
		if isHeading(l) {
			line = "**" + headingTitle(line) + "**"
		}
		lines = append(lines, line)
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func listItem(words string) string { return "- " + safetext.Line(words) + "\n" }

func listField(label, words string) string { return listItem(label + ": " + words) }

func listOf(items []string) string {
	text := ""
	for _, item := range items {
		text += listItem(item)
	}
	return text
}

// An entry is an item of a list, with the labelled lines that follow it.
type entry struct {
	words  string
	fields map[string]string
}

var listMark = regexp.MustCompile(`^(?:[-*+•]|\d+[.)])(?:\s+|$)`)

// readEntries starts an entry at each line that is neither indented nor labelled.
func readEntries(text string, labels ...string) []entry {
	var entries []entry
	field := "" // the one that an indented line continues
	for line := range strings.Lines(text) {
		words := listMark.ReplaceAllString(strings.TrimSpace(line), "")
		if words == "" {
			continue
		}
		name, value, _ := strings.Cut(words, ":")
		labelled := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, name) })
		isIndented := strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")
		if len(entries) == 0 || (labelled < 0 && !isIndented) {
			entries = append(entries, entry{fields: map[string]string{}})
			field = ""
		}
		if labelled >= 0 {
			field = labels[labelled]
			words = strings.TrimSpace(value)
		}
		last := &entries[len(entries)-1]
		if field == "" {
			last.words = strings.TrimSpace(last.words + " " + words)
		} else {
			last.fields[field] = strings.TrimSpace(last.fields[field] + " " + words)
		}
	}
	return entries
}

func readList(text string) []string {
	var items []string
	for _, e := range readEntries(text) {
		items = append(items, e.words)
	}
	return items
}
