package marks

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// This file cuts markdown into sentences of words.

// A word is a run of prose with no space in it, or a whole code span.
type word struct {
	// text has no punctuation around it, and lower is the same in lower case. A code span has no lower.
	text, lower string
	isCode      bool
	// offset is where it starts in the plan.
	offset int
	// opens is true after a bracket, a dash or a colon.
	opens bool
}

type sentence []word

// isList reports whether the sentence is a label and then code, as "Files: `a.go`, `b.go`" is.
func (s sentence) isList() bool {
	const longestLabel = 2
	first := slices.IndexFunc(s, func(w word) bool { return w.isCode })
	return first > 0 && first <= longestLabel && s[first].opens
}

// withoutFrontMatter blanks the settings at the top of a document, and keeps every offset.
func withoutFrontMatter(plan string) []byte {
	source := []byte(plan)
	rest, opens := strings.CutPrefix(plan, "---\n")
	settings, _, closes := strings.Cut(rest, "\n---\n")
	if opens && closes && !strings.Contains(settings, "\n\n") {
		copy(source, strings.Repeat("\n", len("---\n")+len(settings)))
	}
	return source
}

func parse(source []byte) ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
}

// A span is a part of a block that is not plain prose: code, or else the words of a link to elsewhere.
type span struct {
	start, end int
	isCode     bool
}

func spansOf(block ast.Node) []span {
	var spans []span
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		link, isLink := child.(*ast.Link)
		isCode := child.Kind() == ast.KindCodeSpan
		if !isCode && (!isLink || !bytes.Contains(link.Destination, []byte("://"))) {
			spans = append(spans, spansOf(child)...)
			continue
		}
		first, hasFirst := edgeText(child, ast.Node.FirstChild)
		last, hasLast := edgeText(child, ast.Node.LastChild)
		if hasFirst && hasLast {
			spans = append(spans, span{start: first.Start, end: last.Stop, isCode: isCode})
		}
	}
	return spans
}

func edgeText(node ast.Node, inward func(ast.Node) ast.Node) (text.Segment, bool) {
	for ; node != nil; node = inward(node) {
		if t, isText := node.(*ast.Text); isText {
			return t.Segment, true
		}
	}
	return text.Segment{}, false
}

// A cutter collects the sentences of one block. It reads the source, since the parser takes
// the underscores of __init__.py for stress.
type cutter struct {
	source    string
	sentences []sentence
	open      sentence
	// afterBreak is true if the next word opens a clause.
	afterBreak bool
}

// sentencesOf reads a paragraph, a heading or a cell.
func sentencesOf(block ast.Node, source string) []sentence {
	c := cutter{source: source}
	spans := spansOf(block)
	at := 0
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		at = max(at, line.Start)
		for len(spans) > 0 && spans[0].start < line.Stop {
			c.addProse(at, spans[0].start)
			if spans[0].isCode {
				c.add(word{text: strings.TrimSpace(source[spans[0].start:spans[0].end]), isCode: true, offset: spans[0].start})
			}
			at = spans[0].end
			spans = spans[1:]
		}
		c.addProse(at, line.Stop)
	}
	c.endSentence()
	return c.sentences
}

const (
	openers = "`*\"'“‘([<~"
	closers = "`*\"'”’)]>~.,;:!?"
)

func (c *cutter) addProse(start, end int) {
	if start >= end {
		return
	}
	// The middle of a link parts its words from its address. Each stand-in is as long as what it replaces.
	rest := strings.ReplaceAll(c.source[start:end], "](", "  ")
	rest = strings.ReplaceAll(rest, "—", " - ")
	for field := range strings.FieldsSeq(rest) {
		skipped := strings.Index(rest, field)
		c.addField(field, start+skipped)
		start += skipped + len(field)
		rest = rest[skipped+len(field):]
	}
}

func (c *cutter) addField(field string, offset int) {
	opened := strings.TrimLeft(field, openers)
	bare := strings.TrimRight(opened, closers)
	trailing := opened[len(bare):]
	if strings.Contains(field[:len(field)-len(opened)], "(") {
		c.endClause()
	}
	switch {
	case slices.Contains([]string{"-", "--", "–"}, bare):
		c.endClause()
	case bare != "":
		c.add(word{text: bare, lower: strings.ToLower(bare), offset: offset})
	}
	isAbbreviation := strings.EqualFold(bare, "e.g") || strings.EqualFold(bare, "i.e")
	switch {
	case strings.ContainsAny(trailing, ".;!?") && !isAbbreviation:
		c.endSentence()
	case strings.Contains(trailing, ":"):
		c.endClause()
	}
}

func (c *cutter) add(w word) {
	w.opens = c.afterBreak
	c.afterBreak = false
	c.open = append(c.open, w)
}

func (c *cutter) endClause() { c.afterBreak = true }

func (c *cutter) endSentence() {
	if len(c.open) > 0 {
		c.sentences = append(c.sentences, c.open)
	}
	c.open = nil
	c.afterBreak = false
}
