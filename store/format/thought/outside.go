package thought

import "strings"

// Outside is the text of a file in which no requirement is read. Each line of it keeps its
// number, because the others are left blank.
type Outside struct {
	// Idea goes to the designers with the requirements, and Rest does not.
	Idea, Rest string
	// HasDiscovery is false for a file that was never meant as a thought file, or is hardly begun.
	HasDiscovery bool
}

// OutsideDiscovery leaves out the sections that hold a design, or background.
func OutsideDiscovery(text string) Outside {
	d := outline(text)
	others := []section{d.discovery, d.problem, d.background(), d.top("Solution Design"), d.top("Implementation Details")}
	idea := make([]string, len(d.lines))
	rest := make([]string, len(d.lines))
	for i, l := range d.lines {
		switch {
		case anyHolds(others, i), d.idea.found && i == d.idea.heading:
		case d.idea.holds(i):
			idea[i] = l.Text
		default:
			rest[i] = l.Text
		}
	}
	return Outside{Idea: strings.Join(idea, "\n"), Rest: strings.Join(rest, "\n"), HasDiscovery: d.discovery.found}
}

func anyHolds(sections []section, line int) bool {
	for _, s := range sections {
		if s.holds(line) {
			return true
		}
	}
	return false
}
