package design

import (
	"cmp"
	"strings"

	"gatehouse/store/format/markdown"
)

// A Sketch is a piece of code that shows a design's data or an interface.
type Sketch struct {
	Title    string `json:"title"`
	Language string `json:"language"`
	Code     string `json:"code"`
}

// itemIndent puts a line inside the list item above it, and so away from the margin,
// where a record's headings, fields and digest stand.
const itemIndent = "  "

// SketchList returns sketches as a markdown list: each title, with its code fenced under it.
func SketchList(all []Sketch) string { return sketchList(all, markdown.Inline) }

func sketchList(all []Sketch, escape func(string) string) string {
	items := make([]string, len(all))
	for i, s := range all {
		items[i] = s.item(escape)
	}
	return strings.Join(items, "\n\n")
}

func (s Sketch) item(escape func(string) string) string {
	lines := []string{"- " + cmp.Or(escape(s.Title), "Sketch"), ""}
	for _, line := range markdown.Listing(s.Language, s.Code) {
		if line != "" {
			line = itemIndent + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// readSketches reads what SketchList wrote.
func readSketches(lines []markdown.Line) []Sketch {
	var all []Sketch
	var listings [][]string // one for each sketch
	for _, l := range lines {
		title, listed := strings.CutPrefix(l.Text, "- ")
		switch {
		case listed && !l.Code:
			all = append(all, Sketch{Title: strings.TrimSpace(title)})
			listings = append(listings, nil)
		case l.Code && len(all) > 0:
			last := len(all) - 1
			listings[last] = append(listings[last], strings.TrimPrefix(l.Text, itemIndent))
		}
	}
	for i, listing := range listings {
		all[i].Language, all[i].Code = markdown.ReadListing(listing)
	}
	return all
}
