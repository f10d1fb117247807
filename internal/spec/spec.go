// Package spec owns the reading of a document that was not written for gatehouse: a PRD, an
// issue, an RFC, or a spec-kit, Kiro or OpenSpec file. It cuts one into passages that can each
// stand alone, and judges none of them.
package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Document is a source, cut up. Each of its words is in a passage, or in a heading or a
// lead-in that a passage keeps. Only the headers and footers of an RFC's pages are dropped.
type Document struct {
	Title    string    `json:"title"`
	Passages []Passage `json:"passages"`
}

// A Passage is a paragraph, a list item with all under it, a scenario, a table row or a piece of code.
type Passage struct {
	// Line and End are its first and last lines in the source.
	Line int `json:"line"`
	End  int `json:"end"`
	// ID is what the source calls it, or the part that it is in: FR-001, Requirement 2.3, §4.1.
	ID string `json:"id,omitempty"`
	// Under holds the headings above it. The title is the first, unless it only names the document.
	Under []string `json:"under,omitempty"`
	// Lead is the words that introduce it. Without them, "delete user data" under "Never:" would say the opposite.
	Lead string `json:"lead,omitempty"`
	// Text is markdown, without a list marker, a checkbox, the id or what is struck out of it.
	Text string `json:"text"`
	// Row is a table's row as it was written. Its Text gives each cell with its column's name.
	Row    string `json:"row,omitempty"`
	Ticked bool   `json:"ticked,omitempty"`
	// Binding is true if it reads like a requirement, by its id or its wording.
	Binding bool `json:"binding,omitempty"`
	// Aside is set for what is no part of the document's own text, and says what it is.
	Aside string `json:"aside,omitempty"`
}

// What an aside can be.
const (
	Comment   = "a hidden comment"
	Header    = "the document's header"
	StruckOut = "struck out"
)

// Cut takes a text whose line ends are "\n".
func Cut(text string) Document {
	src := readSource(text)
	all := blocks(src.lines)
	c := cutter{title: src.title, isRFC: isRFC(text), apart: src.apart}
	if c.title == "" {
		all = c.takeTitle(all)
	}
	c.read(all, frame{})
	c.closeHeadings(0)
	passages := slices.Concat(c.apart, c.passages)
	slices.SortStableFunc(passages, func(a, b Passage) int { return a.Line - b.Line })
	return Document{Title: c.title, Passages: passages}
}

// Empty reports whether the document has nothing that could be a requirement.
func (d Document) Empty() bool {
	return !slices.ContainsFunc(d.Passages, func(p Passage) bool { return p.Aside == "" })
}

// Words returns the passage with its lead-in.
func (p Passage) Words() string {
	if p.Lead == "" {
		return p.Text
	}
	return p.Lead + " " + p.Text
}

// StandsIn reports whether the passage's words are in its lines of the source, in their order.
func (p Passage) StandsIn(lines []string) bool {
	if p.Line < 1 || p.End > len(lines) {
		return false
	}
	rest := Letters(strings.Join(lines[p.Line-1:p.End], " "))
	for _, word := range strings.FieldsFunc(cmp.Or(p.Row, p.Text), notWord) {
		_, after, found := strings.Cut(rest, word)
		if !found {
			return false
		}
		rest = after
	}
	return true
}

// Letters reduces a text to its letters and digits, so that two may differ in markup but not in words.
func Letters(text string) string { return strings.Join(strings.FieldsFunc(text, notWord), "") }

func notWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

var unclear = regexp.MustCompile(`(?is)\[\s*NEEDS[ _]CLARIFICATION\s*:?\s*([^\]]*)\]`)

// Unclear returns a question for each of spec-kit's [NEEDS CLARIFICATION] marks in the passage.
// It starts with the words before the mark, since "how long?" says little alone.
func (p Passage) Unclear() []string {
	const mostWords = 25
	text := p.Words()
	var asked []string
	for _, at := range unclear.FindAllStringSubmatchIndex(text, -1) {
		if at[0] < len(p.Lead) {
			continue // the lead-in is a passage too, and asks its own
		}
		before := strings.Fields(unclear.ReplaceAllString(text[:at[0]], "…"))
		before = before[max(0, len(before)-mostWords):]
		question := cmp.Or(oneLine(text[at[2]:at[3]]), "What is meant here?")
		if len(before) > 0 {
			question = "“" + strings.Join(before, " ") + " …”: " + question
		}
		asked = append(asked, question)
	}
	return asked
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
