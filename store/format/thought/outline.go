package thought

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/store/format/markdown"
)

// A section runs from its heading's line up to the line end.
type section struct {
	found        bool
	heading, end int
	// body is the offset just after the heading's name.
	body int
	// inline is true when a colon makes the rest of the heading's line content.
	inline bool
}

// A document is a thought file with its sections located.
type document struct {
	text                     string
	lines                    []markdown.Line
	idea, problem, discovery section
	fields                   map[string]section
	// itemised is true if Discovery has the ItemMarker.
	itemised bool
}

// The top sections are headings of level 1, and the fields of Discovery are of level 2.
var (
	topNames   = []string{"Idea", "Discovery", "Solution Design", "Implementation Details"}
	fieldNames = []string{"Guiding Policy", "Desired Outcome", "Desired Solution", "Metrics", "Scope", "Q&A"}
)

// A line that is indented this far may be code that only looks like a heading.
const codeIndent = 4

func outline(text string) document {
	d := document{text: text, lines: markdown.Scan(text)}
	d.idea = d.top("Idea")
	d.discovery = d.top("Discovery")
	d.problem = d.findProblem()
	d.fields = d.findFields()
	d.itemised = d.hasItemMarker()
	return d
}

// findProblem looks in the whole file, because people put it under Idea or under Discovery.
func (d document) findProblem() section {
	s := d.find(0, len(d.lines), 2, "Problem")
	if !s.found {
		return s
	}
	s.end = d.topEnd(s.heading)
	for i := s.heading + 1; i < s.end; i++ {
		if titled(d.lines[i], 2, fieldNames...) || titled(d.lines[i], 2, "Idea as confirmed") {
			s.end = i
			break
		}
	}
	return s
}

func (d document) findFields() map[string]section {
	fields := map[string]section{}
	var headings []int
	for _, name := range fieldNames {
		if s := d.find(d.discovery.heading, d.discovery.end, 2, name); s.found {
			fields[name] = s
			headings = append(headings, s.heading)
		}
	}
	for name, s := range fields {
		s.end = d.fieldEnd(s.heading, headings)
		fields[name] = s
	}
	return fields
}

// fieldEnd stops at the heading of another field, or at a repeat of one. A look-alike
// that is indented as code ends nothing.
func (d document) fieldEnd(heading int, headings []int) int {
	for i := heading + 1; i < d.discovery.end; i++ {
		if slices.Contains(headings, i) {
			return i
		}
		if l := d.lines[i]; l.Indent() < codeIndent && titled(l, 2, fieldNames...) {
			return i
		}
	}
	return d.discovery.end
}

func (d document) top(name string) section {
	s := d.find(0, len(d.lines), 1, name)
	if s.found {
		s.end = d.topEnd(s.heading)
	}
	return s
}

// topEnd takes an indented "# word" for a comment in code, unless it names a section.
func (d document) topEnd(heading int) int {
	for i := heading + 1; i < len(d.lines); i++ {
		l := d.lines[i]
		atMargin := l.Level == 1 && strings.HasPrefix(l.Text, "# ")
		if atMargin || titled(l, 1, topNames...) {
			return i
		}
	}
	return len(d.lines)
}

// titled reports whether l is a heading of that level with one of the names.
func titled(l markdown.Line, level int, names ...string) bool {
	return l.Level == level && slices.ContainsFunc(names, func(name string) bool {
		_, ok := matchTitle(l.Title, name)
		return ok
	})
}

// find returns the best heading for name in lines[from:to]: the fewer extras
// the better, and the first among equals.
func (d document) find(from, to, level int, name string) section {
	var best section
	bestRank := 0
	for i := from; i < to; i++ {
		l := d.lines[i]
		if l.Level != level {
			continue
		}
		m, ok := matchTitle(l.Title, name)
		if !ok {
			continue
		}
		if l.Indent() >= codeIndent {
			m.rank += indentedAsCode
		}
		if !best.found || m.rank < bestRank {
			best = section{found: true, heading: i, body: l.End - len(m.rest), inline: m.colon}
			bestRank = m.rank
		}
	}
	return best
}

// A titleMatch is a heading's title that opens with a section's name.
type titleMatch struct {
	// rest is what follows the name and any colon.
	rest  string
	colon bool
	rank  int
}

// The ranks of a match, from the best.
const (
	bareName = iota
	withNote
	withMoreWords
	// indentedAsCode is added to any of those.
	indentedAsCode
)

var (
	decoration = regexp.MustCompile(`^[^\pL\pN]*(?:\d+[.)]\s*[^\pL\pN]*)?`)
	nameEnd    = regexp.MustCompile("^[*_`]*(?:[ \u00A0]?([:：])[*_`]*)?")
)

func matchTitle(title, name string) (titleMatch, bool) {
	rest, ok := cutName(title, name)
	if !ok {
		return titleMatch{}, false
	}
	end := nameEnd.FindStringSubmatch(rest)
	m := titleMatch{rest: rest[len(end[0]):], colon: end[1] != ""}
	if !m.colon && continuesWord(m.rest) {
		return titleMatch{}, false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(m.rest))
	switch {
	case strings.TrimFunc(m.rest, notWord) == "":
		m.rank = bareName
	case m.colon || notWord(first):
		m.rank = withNote
	default:
		m.rank = withMoreWords
	}
	return m, true
}

// cutName returns what follows the name, which may be decorated, spaced or in any letter case.
func cutName(title, name string) (rest string, ok bool) {
	rest = title[len(decoration.FindString(title)):]
	for word := range strings.FieldsSeq(strings.ReplaceAll(name, "&", " & ")) {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) {
			return "", false
		}
		rest = rest[len(word):]
	}
	return rest, true
}

// continuesWord is true for the end of "Ideas" or of "Scope-creep".
func continuesWord(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return !notWord(next) || strings.ContainsRune("-'/", next)
}

func notWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (s section) holds(line int) bool { return line >= s.heading && line < s.end }

// offset returns where a line starts, or the end of the text.
func (d document) offset(line int) int { return markdown.Offset(d.text, d.lines, line) }

// content returns what a section says: the lines under its heading, and
// whatever follows a colon on the heading's own line.
func (d document) content(s section) []markdown.Line {
	if !s.found {
		return nil
	}
	lines := d.lines[s.heading+1 : s.end]
	if h := d.lines[s.heading]; s.inline {
		first := markdown.Line{Number: h.Number, Start: s.body, End: h.End, Text: h.Text[s.body-h.Start:]}
		return append([]markdown.Line{first}, lines...)
	}
	return lines
}
