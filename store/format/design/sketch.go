package design

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gatehouse/internal/recordtitle"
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

const untitled = "Sketch"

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
	lines := []string{"- " + cmp.Or(escape(s.Title), untitled), ""}
	for _, line := range markdown.Listing(s.Language, s.Code) {
		if line != "" {
			line = itemIndent + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// readSketches reads what SketchList wrote, and any other fence among the lines. title names each
// by the entry that it stands under, which is "" before the first.
func readSketches(lines []markdown.Line, title func(entry string) string) []Sketch {
	var all []Sketch
	entry := ""
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		switch {
		case l.Code:
			listing := markdown.ListingAt(lines[i:])
			s := Sketch{Title: title(entry)}
			s.Language, s.Code = markdown.ReadListing(listing)
			all = append(all, s)
			i += len(listing) - 1
		case l.Indent() == 0 && !l.Blank():
			entry = strings.TrimSpace(itemMarker.ReplaceAllString(l.Text, ""))
		}
	}
	return all
}

// sketches returns those of their own section, and then the code that the operator has put under
// a decision or into a list, since a sentence cannot hold it.
func (all reviewParts) sketches(lists map[string]*[]string) []Sketch {
	found := readSketches(all.lines(recordtitle.Sketches), func(entry string) string { return cmp.Or(entry, untitled) })
	for _, s := range all {
		switch {
		case s.is(architectureTitle) || s.is(uxTitle):
			found = append(found, readSketches(s.lines, areaOf)...)
		case slices.ContainsFunc(slices.Collect(maps.Keys(lists)), s.is):
			found = append(found, readSketches(s.lines, func(string) string { return strings.TrimSpace(s.heading.Title) })...)
		}
	}
	return found
}

// areaOf returns the name in a decision's entry.
func areaOf(entry string) string {
	if m := namedItem.FindStringSubmatch(entry); m != nil {
		return m[2]
	}
	return untitled
}
