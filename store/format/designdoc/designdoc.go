// Package designdoc owns the design document: sections under a title, of which Key
// Decisions, Open Questions and PR Plan are read by code. A section that nobody
// changes keeps its bytes.
package designdoc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gatehouse/internal/stamp"
	"gatehouse/store/format/markdown"
)

// The sections that code reads.
const (
	KeyDecisions  = "Key Decisions"
	OpenQuestions = "Open Questions"
	PRPlan        = "PR Plan"
)

// A Document is its text.
type Document string

func (d Document) sections() []markdown.Section {
	return markdown.Sections(string(d), markdown.Scan(string(d)), 2)
}

var synonyms = map[string]string{
	"pull request plan":    "pr plan",
	"key design decisions": "key decisions",
	"unresolved questions": "open questions",
}

// Same reports whether two titles name one section.
func Same(a, b string) bool { return usualName(a) == usualName(b) }

func usualName(title string) string {
	name := cmp.Or(markdown.Name(title), title) // a title may have no letter in it
	return cmp.Or(synonyms[name], name)
}

// Section returns the one with that title.
func (d Document) Section(title string) (markdown.Section, bool) {
	for _, s := range d.sections() {
		if Same(s.Heading.Title, title) {
			return s, true
		}
	}
	return markdown.Section{}, false
}

// Titles returns those of the sections.
func (d Document) Titles() []string {
	var titles []string
	for _, s := range d.sections() {
		titles = append(titles, strings.TrimSpace(s.Heading.Title))
	}
	return titles
}

// With returns the document with a section's body replaced by markdown that is safe
// already. A new section goes ahead of those that close a document.
func (d Document) With(title, body string) Document {
	text := string(d)
	body = strings.Trim(body, "\n")
	if s, ok := d.Section(title); ok {
		head := text[:s.Heading.End] + "\n"
		return Document(markdown.Insert(head+text[s.End:], len(head), body))
	}
	return Document(markdown.Insert(text, d.placeFor(title), "## "+markdown.Inline(title)+"\n\n"+body))
}

// closingSections end a document, in this order.
var closingSections = []string{KeyDecisions, OpenQuestions, PRPlan}

// placeFor returns the offset at which a new section goes.
func (d Document) placeFor(title string) int {
	followers := closingSections
	if i := slices.Index(closingSections, title); i >= 0 {
		followers = closingSections[i+1:]
	}
	at := len(d)
	for _, s := range slices.Backward(d.sections()) {
		follows := slices.ContainsFunc(followers, func(follower string) bool { return Same(follower, s.Heading.Title) })
		if !follows {
			break
		}
		at = s.Heading.Start
	}
	return at
}

// Without returns the document without a section.
func (d Document) Without(title string) Document {
	if s, ok := d.Section(title); ok {
		return d[:s.Heading.Start] + d[s.End:]
	}
	return d
}

var frontMatter = regexp.MustCompile(`(?s)^(?:---[ \t]*\n.*?\n(?:---|\.\.\.)|\+\+\+\n.*?\n\+\+\+)[ \t]*\n`)

// Stamped returns the document with a block under its title, in place of any earlier one.
func (d Document) Stamped(block string) Document {
	text := string(d)
	for _, old := range slices.Backward(stamp.All(text)) {
		text = text[:old.Start] + strings.TrimLeft(text[old.End:], "\n")
	}
	return Document(markdown.Insert(text, underTitle(text), block))
}

// underTitle returns the offset after the title, or after any front matter if the first
// heading is not a title.
func underTitle(text string) int {
	start := len(frontMatter.FindString(text))
	lines := markdown.Scan(text)
	first := slices.IndexFunc(lines, func(l markdown.Line) bool { return l.Start >= start && l.Level > 0 })
	if first < 0 || lines[first].Level != 1 {
		return start
	}
	return markdown.Offset(text, lines, first+1)
}

// Title returns the first top heading, or "".
func (d Document) Title() string {
	for _, l := range markdown.Scan(frontMatter.ReplaceAllString(string(d), "")) {
		if l.Level == 1 {
			return strings.TrimSpace(l.Title)
		}
	}
	return ""
}

// Decisions returns each key decision on one line.
func (d Document) Decisions() []string {
	s, _ := d.Section(KeyDecisions)
	all := []string{}
	for _, it := range readItems(s.Lines) {
		all = append(all, strings.Join(append([]string{it.text}, it.lines...), " "))
	}
	if len(all) == 0 && strings.TrimSpace(s.Body) != "" {
		return []string{oneLine(s.Body)}
	}
	return all
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// A Question is one that only the operator can answer.
type Question struct {
	Text    string   `json:"question"`
	Options []string `json:"options" jsonschema:"two to four, each with its trade-off"`
}

// Questions returns the open ones. What is listed under a question are its options.
func (d Document) Questions() []Question {
	s, _ := d.Section(OpenQuestions)
	var all []Question
	for _, it := range readItems(s.Lines) {
		all = append(all, it.question())
	}
	if len(all) > 0 || noItem.MatchString(s.Body) {
		return all
	}
	// The section is prose.
	for paragraph := range strings.SplitSeq(s.Body, "\n\n") {
		if strings.ContainsAny(paragraph, "?？") {
			all = append(all, Question{Text: oneLine(paragraph)})
		}
	}
	return all
}

func (it item) question() Question {
	const mostOptions = 26 // each is given a letter
	q := Question{Text: it.text}
	for _, line := range it.lines {
		option, listed := strings.CutPrefix(line, "- ")
		if listed && len(q.Options) < mostOptions {
			q.Options = append(q.Options, option)
		} else {
			q.Text += " " + line
		}
	}
	return q
}

// QuestionsText returns the body of that section.
func QuestionsText(all []Question) string {
	var b strings.Builder
	for _, q := range all {
		b.WriteString("- " + markdown.Inline(q.Text) + "\n")
		for _, option := range q.Options {
			b.WriteString("  - " + markdown.Inline(option) + "\n")
		}
	}
	return cmp.Or(b.String(), "None.")
}
