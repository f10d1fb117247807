package solution

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A documentReader makes a design of a document that the operator has edited. Each word goes
// into the design as it was typed, or else is the subject of a fault.
type documentReader struct {
	list checklist
	// cite returns the code at a citation.
	cite func(citation string) (string, error)

	design design
	faults gates.LineFaults
}

// readDocument returns a design that has no tests yet, and every fault with its line and its cure.
func readDocument(text string, list checklist, cite func(string) (string, error)) (design, error) {
	r := documentReader{list: list, cite: cite, design: design{Lines: map[string]string{}}}
	sections := under(splitChunks(text), func(c chunk) bool { return c.level > 0 && (c.level <= 2 || isKnownHeading(c.text)) })
	for _, sec := range sections {
		r.readSection(sec)
	}
	if r.design.Description == "" {
		r.faultf(1, "the design has no description. Begin with a paragraph that says what it does")
	}
	if len(r.design.decisions()) == 0 {
		r.faultf(1, "the design has no decision. Keep at least one, as a ### heading under “## %s”", architectureHeading)
	}
	if len(r.faults) == 0 {
		return r.design, nil
	}
	const mostFaults = 5
	return r.design, r.faults[:min(len(r.faults), mostFaults)]
}

func (r *documentReader) faultf(line int, format string, args ...any) {
	r.faults = append(r.faults, gates.LineFault{Line: line, Message: fmt.Sprintf(format, args...)})
}

func isKnownHeading(title string) bool {
	isTitle := func(heading string) bool { return strings.EqualFold(heading, title) }
	return slices.ContainsFunc([]string{architectureHeading, uxHeading, sketchesHeading}, isTitle)
}

func (r *documentReader) readSection(sec headed) {
	d := &r.design
	title := strings.TrimSuffix(sec.heading.text, ":")
	for _, c := range sec.chunks {
		if c.unclosed {
			r.faultf(c.line, "this code fence is never closed. End the code with a line of the same marks")
			return
		}
	}
	lists := d.lists()
	listed := slices.IndexFunc(lists, func(l titledList) bool { return strings.EqualFold(l.heading, title) })
	switch {
	case strings.EqualFold(title, architectureHeading):
		r.readDecisions(sec, &d.Architecture)
	case strings.EqualFold(title, uxHeading):
		r.readDecisions(sec, &d.UX)
	case strings.EqualFold(title, sketchesHeading):
		r.readSketches(sec)
	case r.holdsADecision(sec):
	case listed >= 0:
		r.readList(sec, lists[listed].entries)
	default:
		r.describe(sec)
	}
}

// describe adds the opening of the document to the description, or a section of the operator's own.
func (r *documentReader) describe(sec headed) {
	r.design.Description = paragraphs(r.design.Description, prose(append([]chunk{sec.heading}, sec.chunks...)))
}

func prose(chunks []chunk) string {
	var text string
	afterHeading := false
	for _, c := range chunks {
		words := c.asProse()
		if !c.isCode {
			words = unescapedBody(words)
		}
		if c.attached && !afterHeading {
			text += "\n" + words
		} else {
			text = paragraphs(text, words)
		}
		afterHeading = c.isHeading()
	}
	return text
}

// holdsADecision finds a heading that has cut decisions off from their own section, which
// would otherwise make prose of them.
func (r *documentReader) holdsADecision(sec headed) bool {
	isOfDecision := func(c chunk) bool {
		line := oneLine(c.text)
		isNumbered := c.isHeading() && decisionNumber.MatchString(line)
		return isNumbered || strings.HasPrefix(line, whyLabel) || line == assumedLine || citesRequirement.MatchString(line)
	}
	if !sec.heading.isHeading() || !slices.ContainsFunc(sec.chunks, isOfDecision) {
		return false
	}
	r.faultf(sec.heading.line, "the heading “%s” ends the decisions, and a decision follows it. Give it three marks (###) to make it a decision, "+
		"or move it below the last one. If it is no heading, put a backslash before its #", sec.heading.text)
	return true
}

func paragraphs(first, second string) string { return strings.Trim(first+"\n\n"+second, "\n") }

var (
	decisionNumber   = regexp.MustCompile(`^D\d+(?:\s*[·:.–—-](?:\s+|$)|$)`)
	whyMark          = regexp.MustCompile(`(?i)^(?:[*_]{1,2}why(?::[*_]{1,2}|[*_]{1,2}:)|why:)\s*`)
	citesRequirement = regexp.MustCompile(`^>\s*(?:(“.*”) — .*, )?(R\d+)$`)
	citesCode        = regexp.MustCompile("^>\\s*(?:(`.*`) — (.+)|(\\S+:\\d[\\d,-]*))$")
)

func (r *documentReader) readDecisions(sec headed, into *[]decision) {
	for _, part := range under(sec.chunks, chunk.isHeading) {
		area := decisionNumber.ReplaceAllString(part.heading.text, "")
		switch {
		case area == "":
			r.faultf(part.line(), "this belongs to no decision. Put a heading such as “### Retry delay” above it")
		case r.design.decides(area):
			r.faultf(part.line(), "two decisions are called “%s”. Rename one, or join them", area)
		default:
			*into = append(*into, r.readDecision(area, part))
		}
	}
}

func (r *documentReader) readDecision(area string, part headed) decision {
	dec := decision{Area: area, Anchor: none, File: none}
	field := &dec.Choice
	for i, c := range part.chunks {
		// A choice may itself begin like a reason, if the real one follows.
		isReason := c.givesReason() && (dec.Choice != "" || !slices.ContainsFunc(part.chunks[i+1:], chunk.givesReason))
		switch {
		case c.isCode:
			r.addSketch(area, c)
		case r.readGrounds(c, &dec):
		case isReason:
			field = &dec.Rationale
			*field = paragraphs(*field, whyMark.ReplaceAllString(c.text, ""))
		default:
			*field = paragraphs(*field, unescaped(c.text))
		}
	}
	if dec.Choice == "" {
		r.faultf(part.line(), "the decision “%s” does not say what is decided. Write that under it, or delete its heading too", area)
	}
	return dec
}

// readGrounds takes a line that says what a decision rests on, and reports whether the chunk
// was one. What such a line quotes is not the design's to change.
func (r *documentReader) readGrounds(c chunk, dec *decision) bool {
	line := oneLine(c.text)
	if m := citesRequirement.FindStringSubmatch(line); m != nil {
		r.readRequirement(c, m[2], m[1] != "", dec)
		return true
	}
	if m := citesCode.FindStringSubmatch(line); m != nil {
		r.readCode(c, m[2]+m[3], m[1] != "", dec)
		return true
	}
	return line == assumedLine || line == operatorLine
}

func (r *documentReader) readRequirement(c chunk, id string, quotes bool, dec *decision) {
	required := r.list.get(id)
	switch {
	case required.ID == "" || !required.Anchors():
		r.faultf(c.line, "%s is no requirement that a decision can rest on. Coverage lists them; or delete this line", id)
	case quotes && oneLine(c.text) != requirementLine(required):
		r.faultf(c.line, "this quotes %s, which says “%s”. A requirement is changed in the thought file. Here, put just “> %s”, or delete the line",
			id, required.InContext(), id)
	case dec.Anchor != none:
		r.faultf(c.line, "“%s” rests on %s already. Keep one requirement, and name any other in its reason", dec.Area, dec.Anchor)
	default:
		dec.Anchor = id
	}
}

func (r *documentReader) readCode(c chunk, citation string, quotes bool, dec *decision) {
	code, err := r.cite(citation)
	switch {
	case err != nil:
		r.faultf(c.line, "%s cannot be cited: %v. Give a path and a line that exist, or delete this line", citation, err)
	case quotes && oneLine(c.text) != codeLine(citation, code):
		r.faultf(c.line, "this quotes %s, which says %s. Put just “> %s”, or delete the line", citation, markdown.Code(code), citation)
	case dec.file() != "":
		r.faultf(c.line, "“%s” cites %s already. Keep one place, and name any other in its reason", dec.Area, dec.File)
	default:
		dec.File = citation
		r.design.Lines[citation] = code
	}
}

func (r *documentReader) readSketches(sec headed) {
	for _, part := range under(sec.chunks, chunk.isHeading) {
		if len(part.chunks) == 0 {
			continue // the title of a sketch whose code was deleted
		}
		for _, c := range part.chunks {
			if !c.isCode || part.heading.text == "" {
				r.faultf(c.line, "“%s” holds only code, each in a fence under a ### title. Move other words into a decision or a list", sketchesHeading)
				continue
			}
			r.addSketch(part.heading.text, c)
		}
	}
}

func (r *documentReader) addSketch(title string, c chunk) {
	r.design.addSketch(sketch{Title: title, Language: c.language(), Code: c.code()})
}

// addSketch numbers a title that is taken, since models name a sketch by its title.
func (d *design) addSketch(sk sketch) {
	title := sk.Title
	for n := 2; slices.Contains(names(d.Sketches), sk.Title); n++ {
		sk.Title = fmt.Sprintf("%s (%d)", title, n)
	}
	d.Sketches = append(d.Sketches, sk)
}

func (r *documentReader) readList(sec headed, entries *[]string) {
	for _, c := range sec.chunks {
		if c.isCode {
			r.addSketch(sec.heading.text, c)
			continue
		}
		*entries = append(*entries, c.entries()...)
	}
}
