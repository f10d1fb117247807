package thought

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// ItemMarker is a line of Discovery which says that the file was made from another document, and
// keeps that one's units. Each list item is then one requirement, however many sentences it has,
// and may start with its own id in brackets.
const ItemMarker = "<!-- one requirement to an item -->"

func (d document) hasItemMarker() bool {
	return slices.ContainsFunc(d.lines[d.discovery.heading:d.discovery.end], func(l markdown.Line) bool {
		return !l.Code && strings.TrimSpace(d.text[l.Start:l.End]) == ItemMarker
	})
}

// background is what an itemised file keeps of its source beside the requirements.
func (d document) background() section {
	if !d.itemised {
		return section{}
	}
	return d.top("Background")
}

var bracketedID = regexp.MustCompile(`^(?:OMTM: |Q: )?\[([^\[\]\n]{1,120})\]\s`)

func (b block) ownID() string {
	if !b.itemised {
		return ""
	}
	m := bracketedID.FindStringSubmatch(b.text)
	if m == nil || checkbox.MatchString(b.text) {
		return ""
	}
	return m[1]
}

// needsLabelledAnswer is for a question in somebody else's words, which may go on after its question
// mark. All of its paragraph is the question.
func (b block) needsLabelledAnswer() bool {
	return b.itemised && !b.listed && question.MatchString(b.text)
}
