package detail

import (
	"strings"

	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// This file writes the headings and lists of text that people edit, and reads its headings.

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
