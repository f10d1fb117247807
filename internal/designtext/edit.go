package designtext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// An Edit changes some words, which saves retyping the rest of their section.
type Edit struct {
	In  string `json:"in" jsonschema:"the title of a ## section; empty for the whole document"`
	Old string `json:"old" jsonschema:"exact words that stand there once; empty to add to the section's end"`
	New string `json:"new" jsonschema:"what takes their place; empty to take them out"`
}

// Apply finds the old words however they are spaced. Its error is in words for a model.
func (e Edit) Apply(doc designdoc.Document) (designdoc.Document, error) {
	within := Titled(doc, e.In)
	if e.Old == "" {
		if len(within) == 0 {
			return doc, fmt.Errorf("adds to %q, and there is no such section", e.In)
		}
		return withBody(doc, within[0], extended(within[0].Body, e.New)), nil
	}
	if len(within) == 0 { // it may name a subsection
		within = []markdown.Section{{End: len(doc)}}
	}
	old, err := regexp.Compile(strings.Join(strings.Fields(regexp.QuoteMeta(e.Old)), `\s+`))
	if err != nil {
		return doc, fmt.Errorf("has old words that cannot be searched for: %w", err)
	}
	var start, end, found int
	for _, s := range within {
		for _, match := range old.FindAllStringIndex(string(doc[s.Heading.Start:s.End]), -1) {
			start = s.Heading.Start + match[0]
			end = s.Heading.Start + match[1]
			found++
		}
	}
	if found != 1 {
		return doc, fmt.Errorf("has old words that stand there %d times and not once", found)
	}
	before := string(doc[:start])
	after := string(doc[end:])
	if e.New == "" && strings.HasSuffix(before, "\n") { // whole lines go with their line end
		after = strings.TrimPrefix(after, "\n")
		if strings.HasSuffix(before, "\n\n") {
			after = strings.TrimPrefix(after, "\n")
		}
	}
	return designdoc.Document(before + e.New + after), nil
}

// extended puts one more item or row straight under the last, and anything else in a block of its own.
func extended(body, more string) string {
	last := markdown.Line{Text: body[strings.LastIndex(body, "\n")+1:]}
	kind := kindOf(markdown.Line{Text: more})
	if kind == kindOf(last) && (kind == listItem || kind == table) {
		return body + "\n" + more
	}
	return body + "\n\n" + more
}

// WithSection adds a section, or replaces one. The subsections that body has no heading for stay.
func WithSection(doc designdoc.Document, title, body string) designdoc.Document {
	body = underSection(body)
	all := Titled(doc, title)
	if len(all) == 0 {
		return withNew(doc, title, body)
	}
	s := all[0]
	given := markdown.Scan(body)
	blocks := []string{body}
	stays := false
	for _, p := range partsOf(s) {
		if p.level > 0 && p.level != boldLevel {
			stays = !slices.ContainsFunc(given, func(l markdown.Line) bool { return l.Level > 0 && designdoc.Same(l.Title, p.title) })
		}
		if stays {
			blocks = append(blocks, p.lines.source(doc))
		}
	}
	return withBody(doc, s, blocks...)
}

// underSection lowers each heading that would end the section.
func underSection(body string) string {
	for _, l := range slices.Backward(markdown.Scan(body)) {
		if l.Level == 1 || l.Level == 2 {
			hashes := l.Start + strings.Index(l.Text, "#")
			body = body[:hashes] + strings.Repeat("#", 3-l.Level) + body[hashes:]
		}
	}
	return body
}

// WithoutSection removes the first section with that title.
func WithoutSection(doc designdoc.Document, title string) designdoc.Document {
	all := Titled(doc, title)
	if len(all) == 0 {
		return doc
	}
	return doc[:all[0].Heading.Start] + doc[all[0].End:]
}

// LeavesOpen reports whether a text ends inside a code fence, a comment or HTML, which would swallow what follows.
func LeavesOpen(text string) bool {
	text += "\n\n"
	return !slices.Contains(markdown.BlockStarts(text+"# end\n"), len(text))
}
