package gates

import "strings"

// A Passage is words that are to take the place of the bytes from Start up to End.
// If that place is empty, they are a new passage, to follow the one that ends there.
type Passage struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// A Patch turns one version of a document into the next. Its passages are put in byte for byte.
type Patch []Passage

// A History leads from a document as it stands to its earlier versions, and to those that were
// undone. The nearest step of each list is its last.
type History struct {
	Undo []Patch `json:"undo,omitempty"`
	Redo []Patch `json:"redo,omitempty"`
}

// passageGap keeps two passages of markdown apart, whatever they are.
const passageGap = "\n\n"

// Within returns the passage with a place that a document has.
func (p Passage) Within(document string) Passage {
	p.End = min(max(p.End, 0), len(document))
	p.Start = min(max(p.Start, 0), p.End)
	return p
}

// Apply returns a markdown document with the passage in it. A blank passage deletes the one in
// its place. Nothing else changes, but for the gap that keeps the neighbours apart.
func (p Passage) Apply(document string) string {
	p = p.Within(document)
	before := document[:p.Start]
	old := document[p.Start:p.End]
	after := document[p.End:]
	switch {
	case p.Text == old, old == "" && isBlank(p.Text):
		return document
	case old == "":
		return joinApart(joinApart(before, strings.Trim(p.Text, "\n")), after)
	case isBlank(p.Text):
		return closeUp(before, old, after)
	case strings.Trim(old, "\n") != old: // a piece of a long block, whose blank lines are its own
		return before + p.Text + after
	}
	return before + strings.Trim(p.Text, "\n") + after
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// joinApart joins two texts with a blank line between them, unless the second starts with one.
func joinApart(first, second string) string {
	gap, rest := cutLeadingGap(second)
	if first == "" || rest == "" || hasBlankLine(gap) {
		return first + second
	}
	return first + passageGap + rest
}

// closeUp joins the texts on each side of a passage that has gone. One of its two gaps goes with it.
func closeUp(before, gone, after string) string {
	above, gapAbove := cutTrailingGap(before)
	_, below := cutLeadingGap(after)
	switch {
	case below == "":
		return above + after
	case above == "":
		return below
	case hasBlankLine(gapAbove):
		return before + below
	case listItemLine.MatchString(gone) && listItemLine.MatchString(below):
		return above + after
	}
	return joinApart(above, after)
}

func hasBlankLine(gap string) bool { return strings.Count(gap, "\n") > 1 }

// cutLeadingGap parts a text before its first line with words, which keeps its indent.
func cutLeadingGap(text string) (gap, rest string) {
	words := strings.TrimLeft(text, " \t\n")
	if words == "" {
		return text, ""
	}
	space := strings.TrimSuffix(text, words)
	end := strings.LastIndex(space, "\n") + 1
	return text[:end], text[end:]
}

// cutTrailingGap parts a text at the end of its last line with words.
func cutTrailingGap(text string) (rest, gap string) {
	words := strings.TrimRight(text, " \t\n")
	if words == "" {
		return "", text
	}
	endOfLine, _, _ := strings.Cut(text[len(words):], "\n")
	end := len(words) + len(endOfLine)
	return text[:end], text[end:]
}
