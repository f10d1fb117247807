package thought

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// A Section is one that a person writes.
type Section struct {
	ID, Name, Holds string
	Locked          bool
}

// Sections are in the order of a new file.
var Sections = []Section{
	{ID: "problem", Name: "Problem", Holds: "what goes wrong today, and for whom"},
	{ID: "guiding-policy", Name: "Guiding Policy", Holds: "the rules that any design must keep", Locked: true},
	{ID: "desired-outcome", Name: "Desired Outcome", Holds: "what will be true for users afterwards", Locked: true},
	{ID: "desired-solution", Name: "Desired Solution", Holds: "the shape of the solution, with room for rival designs", Locked: true},
	{ID: "scope", Name: "Scope", Holds: "what is in, and what is out"},
	{ID: "q-and-a", Name: "Q&A", Holds: "questions, and the answers that bind a design"},
	{ID: "metrics", Name: "Metrics", Holds: `the one metric that matters, on a line that starts "OMTM:"`, Locked: true},
}

// Frame returns a new file that has only its idea.
func Frame(idea string) string {
	return "# Idea\n\n" + markdown.Body(idea) + "\n\n# Discovery\n\n# Solution Design\n\n# Implementation Details\n"
}

// Template returns a new file for a person to fill in. It is not valid until they have.
func Template(idea string) string {
	text := Frame(idea)
	for _, s := range Sections {
		text = WithSection(text, s.Name, "<!-- Say "+s.Holds+". -->", "")
	}
	return text
}

// Exchange returns a Q&A entry. One with no answer is an open question.
func Exchange(question, answer string) string {
	if answer == "" {
		return "Q: " + markdown.Inline(question)
	}
	return "Q: " + markdown.Inline(question) + " [✓]\nA: " + markdown.Inline(answer)
}

// own ends a section at the next heading of its level, so that an edit spares whatever
// other people or tools have put after it.
func (d document) own(name string) section {
	s := d.fields[name]
	if name == "Problem" {
		s = d.problem
	}
	if s.found {
		s.end = min(s.end, markdown.SectionEnd(d.lines, s.heading, 2))
	}
	return s
}

func (d document) bodyStart(s section) int {
	if s.inline {
		return s.body
	}
	return d.lines[s.heading].End
}

var lockMarker = regexp.MustCompile(`(?m)^\s*<!-- locked: .*-->\s*$`)

// Body returns what a section says, without its lock marker.
func Body(text, name string) string {
	d := outline(text)
	s := d.own(name)
	if !s.found {
		return ""
	}
	body := text[d.bodyStart(s):d.offset(s.end)]
	return strings.TrimSpace(lockMarker.ReplaceAllString(body, ""))
}

// Lacks says what keeps a locked field from being valid, or returns "".
func Lacks(text, name string) string {
	i := slices.IndexFunc(lockedFields, func(f field) bool { return f.name == name })
	if i < 0 {
		return ""
	}
	d := outline(text)
	if !d.discovery.found {
		return "there is no Discovery"
	}
	problem, _ := d.fault(lockedFields[i])
	return problem.Message
}

// Contained returns a person's text as it is, unless it would break out of its section.
func Contained(body string) string {
	// The next section's heading, and then what could close a fence or comment left open.
	const following = "## end\n```\n~~~\n-->\n"
	lines := markdown.Scan(body + "\n\n" + following)
	firstHeading := slices.IndexFunc(lines, func(l markdown.Line) bool { return l.Level == 1 || l.Level == 2 })
	if firstHeading == len(lines)-strings.Count(following, "\n") {
		return body
	}
	return markdown.Body(body)
}

// WithSection returns text with a section's body replaced or added. marker, if there is
// one, goes on the line after the heading.
func WithSection(text, name, body, marker string) string {
	if marker != "" {
		marker = "\n" + marker
	}
	d := outline(text)
	if s := d.own(name); s.found {
		head := text[:d.bodyStart(s)] + marker + "\n"
		return markdown.Insert(head+text[d.offset(s.end):], len(head), body)
	}
	insert := func(line int, block string) string { return markdown.Insert(text, d.offset(line), block) }
	block := "## " + name + marker + "\n\n" + body
	switch {
	case name == "Problem" && d.idea.found:
		return insert(d.idea.end, block)
	case name == "Problem":
		return insert(d.topPlace("Idea"), "# Idea\n\n"+block)
	case d.discovery.found:
		return insert(d.fieldPlace(name), block)
	}
	return insert(d.topPlace("Discovery"), "# Discovery\n\n"+block)
}

// topPlace returns the line for a new top section: ahead of all that follow it in a new file.
func (d document) topPlace(name string) int {
	line := len(d.lines)
	for _, follower := range topNames[slices.Index(topNames, name)+1:] {
		if s := d.top(follower); s.found {
			line = min(line, s.heading)
		}
	}
	return line
}

// fieldPlace is topPlace for a field of Discovery.
func (d document) fieldPlace(name string) int {
	line := d.discovery.end
	own := slices.IndexFunc(Sections, func(s Section) bool { return s.Name == name })
	for _, follower := range Sections[own+1:] {
		if s := d.fields[follower.Name]; s.found {
			line = min(line, s.heading)
		}
	}
	return line
}
