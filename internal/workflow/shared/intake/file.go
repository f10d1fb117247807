package intake

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gatehouse/internal/spec"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func asFile(text string) string { return strings.TrimSpace(text) + "\n" }

// file returns the thought file for a sorting.
func (im *importer) file(s sorting) string {
	var p markdown.Page
	p.Heading(1, "Idea")
	if im.scripted {
		p.Raw(markdown.Scripted)
	}
	p.Paragraph(unmarked(im.doc.Title))
	origin := "The requirements come from " + markdown.Inline(im.Source.Name) + ", in its own words and with its own ids in brackets."
	if len(s.guesses) > 0 {
		origin += " One that is marked " + guessedMark + " or " + addedMark + " is not from there."
	}
	p.Raw(origin)
	section := ""
	for _, part := range parts {
		if part.place == policyRule {
			p.Heading(1, "Discovery")
			p.Raw(thought.ItemMarker)
		}
		body := im.body(part, s)
		if body != "" && part.section != section {
			section = part.section
			p.Heading(2, section)
		}
		p.Raw(body)
	}
	p.Heading(1, "Solution Design")
	p.Heading(1, "Implementation Details")
	if body := im.list(part{place: background}, s, nil); body != "" {
		p.Heading(1, "Background")
		p.Paragraph("These passages of the document hold no requirements.")
		p.Raw(body)
	}
	return p.File()
}

const omtmLabel = "OMTM: "

func (im *importer) body(part part, s sorting) string {
	if part.place == openToAsk {
		var p markdown.Page
		for _, question := range im.questions(s) {
			p.Raw(thought.Exchange(question, ""))
		}
		return p.String()
	}
	var first []string
	if part.place == metric && s.mainMetric > 0 {
		first = append(first, tagged(im.doc.Passages[s.mainMetric-1]))
	}
	for _, g := range s.guesses {
		if g.Section == part.place {
			first = append(first, g.marked())
		}
	}
	if part.place == metric && len(first) > 0 {
		first[0] = omtmLabel + first[0]
	}
	return im.list(part, s, first)
}

// list returns a part's passages as items, each under the headings that it needs. Those that need
// none come first, after the given items, since a heading holds for all that follows it.
func (im *importer) list(part part, s sorting, first []string) string {
	headings := []string{part.subheading}
	items := map[string][]string{part.subheading: first}
	var passages []spec.Passage
	needed := map[string]bool{}
	for i, p := range im.doc.Passages {
		if s.placings[i].to == part.place && i+1 != s.mainMetric {
			passages = append(passages, p)
			needed[part.heading(besideID(p))] = true
		}
	}
	for _, p := range passages {
		// An OpenSpec requirement needs no heading, and stays under the one that its scenarios need.
		heading := part.heading(p.Under)
		if !needed[heading] {
			heading = part.heading(besideID(p))
		}
		if _, known := items[heading]; !known {
			headings = append(headings, heading)
		}
		items[heading] = append(items[heading], tagged(p))
	}
	var p markdown.Page
	for _, heading := range headings {
		if heading != "" && len(items[heading]) > 0 {
			p.Heading(3, heading)
		}
		p.Raw(itemList(items[heading]))
	}
	return p.String()
}

// itemList returns foreign markdown as a list.
func itemList(items []string) string {
	var b strings.Builder
	for _, item := range items {
		marker := "- "
		for line := range strings.SplitSeq(markdown.Body(item), "\n") {
			b.WriteString(strings.TrimRight(marker+line, " ") + "\n")
			marker = "  "
		}
	}
	return b.String()
}

// asWritten opens an item whose own first words would be misread.
const asWritten = "As written:"

var (
	// In a thought file "TODO: …" is a placeholder, and in an issue it is a request.
	toDo       = regexp.MustCompile(`(?i)^\W*(?:todo|fixme)\W*:\W*\w`)
	opensBlock = regexp.MustCompile("^ *(?:```|~~~|[|>]|[-*+] |\\d+[.)] )")
	brackets   = strings.NewReplacer("[", "(", "]", ")")
)

// tagged returns a passage with its id and its lead-in. Code or a list in it starts a line of its own.
func tagged(p spec.Passage) string {
	opening := p.Lead
	if p.ID != "" {
		opening = strings.TrimSpace("[" + brackets.Replace(p.ID) + "] " + p.Lead)
	}
	if opensBlock.MatchString(p.Text) {
		return unmarked(cmp.Or(opening, asWritten) + "\n" + p.Text)
	}
	if toDo.MatchString(p.Text) {
		opening = cmp.Or(opening, asWritten)
	}
	return unmarked(strings.TrimSpace(opening + " " + p.Text))
}

// plainHeading matches those that say no more than the section which their passages go into.
var plainHeading = regexp.MustCompile(`(?i)^[\d. ]*(?:(?:added |functional |non-functional |key )?requirements|acceptance (?:criteria|scenarios)` +
	`|user (?:stories|scenarios.*)|success (?:criteria|metrics)|measurable outcomes|metrics|goals|purpose|introduction|overview|summary` +
	`|problem(?: statement)?|background|constraints|scope|in scope|q ?& ?a|clarifications|session [\d-]+)$`)

var (
	outHeading    = regexp.MustCompile(`(?i)^[\d. ]*(?:non-?goals|out of scope|non-?goals \(out of scope\))$`)
	listNumber    = regexp.MustCompile(`^(\d+)[.)] `)
	closingRemark = regexp.MustCompile(`\s*\(([^()]*)\)$`)
)

// besideID returns the headings above a passage that say more than its id.
func besideID(p spec.Passage) []string {
	return slices.DeleteFunc(slices.Clone(p.Under), func(title string) bool {
		return p.ID == title || strings.HasPrefix(p.ID, title+".") || strings.HasPrefix(p.ID, title+",")
	})
}

// heading makes one of several, without those that the part says already.
func (part part) heading(titles []string) string {
	var kept []string
	if part.subheading != "" {
		kept = append(kept, part.subheading)
	}
	for _, title := range titles {
		if plainHeading.MatchString(title) || part.place == outOfScope && outHeading.MatchString(title) {
			continue
		}
		// The reader drops a closing bracket, and takes a heading that asks for a question.
		title = strings.TrimRight(closingRemark.ReplaceAllString(title, ", $1"), "?？*_ ")
		kept = append(kept, listNumber.ReplaceAllString(title, "$1 "))
	}
	return unmarked(strings.Join(kept, " · "))
}

var questionLabel = regexp.MustCompile(`(?i)^[*_]*(?:q|question)\d*[*_]*:[*_]*\s*`)

// questions returns those that the document leaves open, each on one line.
func (im *importer) questions(s sorting) []string {
	var all []string
	add := func(p spec.Passage, words string) {
		question := oneLine(tagged(spec.Passage{ID: p.ID, Text: words}))
		if !slices.Contains(all, question) {
			all = append(all, question)
		}
	}
	for i, p := range im.doc.Passages {
		switch to := s.placings[i].to; {
		case to == openToAsk:
			add(p, questionLabel.ReplaceAllString(p.Words(), ""))
		case to != leftOutHere:
			for _, asked := range p.Unclear() {
				add(p, asked)
			}
		}
	}
	for _, g := range s.guesses {
		if g.Section == openToAsk {
			all = append(all, g.marked())
		}
	}
	return all
}
