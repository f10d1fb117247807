package designdoc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// An item is a heading, a list item or a table row, with the lines that belong to it.
type item struct {
	number, text string
	lines        []string
}

var (
	listMark = regexp.MustCompile(`^\s*(?:[-*+]|(\d+)[.)])\s+`)
	boldHead = regexp.MustCompile(`^\*\*[^*]+\*\*\s*$`)
	noItem   = regexp.MustCompile(`(?i)^[\s*_]*(none|n/a|there are no|no open)\b`)
)

func isHeading(l markdown.Line) bool { return l.Level > 0 || boldHead.MatchString(l.Text) }

// readItems cuts up a section. If it has headings, only they start items.
func readItems(lines []markdown.Line) []item {
	headed := slices.ContainsFunc(lines, isHeading)
	var all []item
	var header []string
	for _, l := range lines {
		text := strings.TrimSpace(listMark.ReplaceAllString(l.Text, ""))
		if l.Code || strings.Trim(text, "|-:*_ ") == "" {
			continue
		}
		mark := listMark.FindStringSubmatch(l.Text)
		listed := mark != nil
		startsItem := !headed && listed && l.Indent() < 2 && !noItem.MatchString(text)
		isRow := !headed && strings.HasPrefix(text, "|")
		switch {
		case isHeading(l):
			all = append(all, item{text: strings.Trim(cmp.Or(l.Title, text), "* ")})
		case startsItem:
			all = append(all, item{number: mark[1], text: text})
		case isRow && header == nil:
			header = splitRow(text)
		case isRow:
			all = append(all, rowItem(header, splitRow(text)))
		case len(all) > 0:
			if listed {
				text = "- " + text
			}
			last := &all[len(all)-1]
			last.lines = append(last.lines, text)
		}
	}
	return all
}

func splitRow(row string) []string { return strings.Split(strings.Trim(row, "|"), "|") }

// rowItem takes the first two cells for the item's text, and labels each other by its column.
func rowItem(header, cells []string) item {
	const naming = 2
	it := item{text: strings.TrimSpace(strings.Join(cells[:min(naming, len(cells))], ":"))}
	for i := naming; i < min(len(cells), len(header)); i++ {
		it.lines = append(it.lines, "- "+strings.TrimSpace(header[i])+":"+cells[i])
	}
	return it
}
