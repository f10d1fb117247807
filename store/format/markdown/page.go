package markdown

import (
	"strings"

	"gatehouse/internal/slug"
	"gatehouse/safetext"
)

// A Page is markdown in the making. Apart from Raw, its methods take foreign text,
// and those that are given nothing add nothing.
type Page struct{ strings.Builder }

// Raw adds a block that is safe already.
func (p *Page) Raw(block string) {
	block = strings.Trim(block, "\n")
	if block != "" {
		p.WriteString(block + "\n\n")
	}
}

// Heading adds a heading.
func (p *Page) Heading(level int, text string) {
	p.Raw(strings.Repeat("#", level) + " " + Inline(text))
}

// Paragraph adds text as one line.
func (p *Page) Paragraph(text string) { p.Raw(Inline(text)) }

// Body adds a document, as the function of that name has it.
func (p *Page) Body(text string) { p.Raw(Body(text)) }

// Quote adds text as a block quote.
func (p *Page) Quote(text string) {
	if text != "" {
		p.Raw(Quote(Body(text)))
	}
}

// Labelled adds a paragraph that opens with a label in bold.
func (p *Page) Labelled(label, text string) {
	if text != "" {
		p.Raw("**" + Inline(label) + "** " + Inline(text))
	}
}

// Items adds a list.
func (p *Page) Items(items []string) {
	var b strings.Builder
	for _, item := range items {
		b.WriteString("- " + Inline(item) + "\n")
	}
	p.Raw(b.String())
}

// List adds a list under a heading.
func (p *Page) List(level int, heading string, items []string) {
	if len(items) > 0 {
		p.Heading(level, heading)
		p.Items(items)
	}
}

// Table adds a table, whose first row is its header.
func (p *Page) Table(rows ...[]string) {
	var b strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			b.WriteString("| " + Cell(cell) + " ")
		}
		b.WriteString("|\n")
		if i == 0 {
			b.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	p.Raw(b.String())
}

// Fence adds text as a code block.
func (p *Page) Fence(language, text string) {
	marks := FenceFor(text)
	text = strings.Trim(safetext.Clean(text), "\n")
	if text != "" {
		p.Raw(marks + language + "\n" + text + "\n" + marks)
	}
}

// File returns the page as a file's text, which ends with one line end.
func (p *Page) File() string { return strings.TrimRight(p.String(), "\n") + "\n" }

// Scripted is the notice in every file that scripted replies went into.
const Scripted = "> Made from scripted replies, as a demonstration. No model wrote or checked them."

// Slug turns a title in any script into part of a file's name. A long one ends where a phrase
// does. It is "" if the title has no letter or digit.
func Slug(title string) string { return slug.Of(title) }
