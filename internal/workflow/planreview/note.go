package planreview

import (
	"slices"
	"strings"

	"gatehouse/gates"
)

// A Note is a comment with its place in the plan.
type Note struct {
	Quote string `json:"quote"`
	Text  string `json:"text"`
	// About is set for a comment on a finding or on a marked name. The quote is then the passage that that is about.
	About string `json:"about,omitempty"`
	// Nth is set if several passages have the quote. It says which is meant, counting from 1.
	Nth int `json:"nth,omitempty"`
	Place
}

func (n Note) words() string {
	if n.About == "" {
		return n.Text
	}
	return "About " + n.About + ": " + n.Text
}

func (n Note) comment() gates.Comment {
	return gates.Comment{View: PlanView, Quote: n.Quote, Text: n.words(), Nth: n.Nth}
}

// notes returns the comments in the order of the plan, after those that have no place in it.
func (s *session) notes(comments []gates.Comment) []Note {
	notes := []Note{}
	if len(comments) == 0 {
		return notes
	}
	index := newIndex(s.plan)
	for _, c := range comments {
		note := Note{Quote: c.Quote, Text: c.Text, Nth: c.Nth}
		if about, passage, isBeside := s.subjectOf(c); isBeside {
			note.About = about
			note.Quote = passage
			note.Nth = 0
		}
		note.Place = index.find(note.Quote, note.Nth)
		notes = append(notes, note)
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return a.Line - b.Line })
	return notes
}

// subjectOf says what a comment is about, if that is one of our own views, which the plan's author has not seen.
func (s *session) subjectOf(c gates.Comment) (about, passage string, isBeside bool) {
	if c.Quote == "" || c.View == PlanView {
		return "", "", false
	}
	switch c.View {
	case findingsView:
		if at := rowOf(c, openTable(s.findings), ruledTable(s.findings)); at >= 0 {
			return s.findings[at].subject(), s.findings[at].Quote, true
		}
	case namesView:
		listed := s.listedMarks()
		if at := rowOf(c, namesTable(listed)); at >= 0 {
			return "the name " + listed[at].Name, planLine(s.plan, listed[at].Line), true
		}
	case checkersView:
	default:
		return "", "", false
	}
	return "“" + c.Passage() + "”", "", true
}

// rowOf returns the first row that has a comment's words, in any form of a table.
func rowOf(c gates.Comment, forms ...gates.View) int {
	quote := gates.Letters(c.Quote)
	for _, form := range forms {
		at := slices.IndexFunc(form.Rows, func(row gates.Row) bool {
			return strings.Contains(gates.Letters(strings.Join(row.Cells, " ")+row.Detail), quote)
		})
		if at >= 0 {
			return at
		}
	}
	return -1
}
