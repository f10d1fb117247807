// Package madr owns the decision record in the MADR 4 format.
package madr

import (
	"fmt"
	"strconv"
	"strings"

	"gatehouse/internal/adrnumber"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// Folder is where records go.
const Folder = "docs/decisions"

// A Record may hold foreign text in every string.
type Record struct {
	Title, Date, DecisionMakers, Consulted string
	Scripted                               bool
	Context                                string
	Drivers                                []string
	Options                                []Option
	// Chosen is an option's title, and Because ends the sentence that names it.
	Chosen, Because string
	// Details is markdown that is safe already.
	Details      string
	Good, Bad    []string
	Neutral      []string
	Confirmation string
	More         []string
}

// An Option is one that was considered.
type Option struct {
	Title, About string
	Good, Bad    []string
}

func bullets(lead string, items []string) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString("* " + lead + markdown.Inline(item) + "\n")
	}
	return b.String()
}

func prosAndCons(good, bad []string) string {
	return bullets("Good, because ", good) + bullets("Bad, because ", bad)
}

// Text returns the file.
func (r Record) Text() string {
	var p markdown.Page
	p.Raw(r.frontMatter())
	p.Raw(r.Body(1))
	return p.File()
}

func (r Record) frontMatter() string {
	optional := func(key, value string) string {
		if value == "" {
			return ""
		}
		return key + ": " + strconv.Quote(safetext.Line(value)) + "\n"
	}
	return "---\n" +
		"status: \"accepted\"\n" +
		"date: " + safetext.Line(r.Date) + "\n" +
		optional("decision-makers", r.DecisionMakers) +
		optional("consulted", r.Consulted) +
		"---"
}

// Body returns the record without its front matter, under a heading of that level.
func (r Record) Body(level int) string {
	var p markdown.Page
	section := func(depth int, title, body string) {
		if body != "" {
			p.Heading(level+depth, title)
			p.Raw(body)
		}
	}
	p.Heading(level, strings.TrimRight(r.Title, "."))
	if r.Scripted {
		p.Raw(markdown.Scripted)
	}
	section(1, "Context and Problem Statement", markdown.Body(r.Context))
	section(1, "Decision Drivers", bullets("", r.Drivers))
	var titles []string
	for _, o := range r.Options {
		titles = append(titles, o.Title)
	}
	section(1, "Considered Options", bullets("", titles))
	outcome := fmt.Sprintf(`Chosen option: "%s", because %s.`, r.Chosen, strings.TrimRight(r.Because, ". \n"))
	section(1, "Decision Outcome", markdown.Inline(outcome))
	p.Raw(r.Details)
	section(2, "Consequences", prosAndCons(r.Good, r.Bad)+bullets("Neutral, because ", r.Neutral))
	section(2, "Confirmation", markdown.Body(r.Confirmation))
	p.Heading(level+1, "Pros and Cons of the Options")
	for _, o := range r.Options {
		p.Heading(level+2, strings.TrimRight(o.Title, "."))
		p.Paragraph(o.About)
		p.Raw(prosAndCons(o.Good, o.Bad))
	}
	section(1, "More Information", bullets("", r.More))
	return p.String()
}

// Names returns the paths for a new record in a folder under root, from the next free number on.
func Names(root, folder, title string) func(n int) string {
	return adrnumber.Names(root, folder, title)
}
