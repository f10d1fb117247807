package spec

import (
	"regexp"
	"slices"
	"strings"
)

// The plain text of an RFC or an Internet-Draft is no markdown: its headings stand at the margin,
// its prose is indented, and its pages break anywhere.
var (
	rfcHeader  = regexp.MustCompile(`(?m)^(?:Request for Comments: +\d+|Internet[- ]Draft)(?:  |$)`)
	pageFooter = regexp.MustCompile(`\[Page \w+\]$`)
	pageHeader = regexp.MustCompile(`^[\f␌]?(?:RFC \d+|Internet[- ]Draft)  .*\d{4}$`)
	rfcSection = regexp.MustCompile(`^(?:Appendix )?((?:\d+|[A-Z])(?:\.\d+)*)\.? `)
	rfcBullet  = regexp.MustCompile(`^ *(?:[o*+-]|(\d+[.)])) +`)
	// laidOut finds a line of a diagram, a table or a grammar.
	laidOut  = regexp.MustCompile(`\+-[-+]|^ *\||\S {4,}\S|(?:\. ?){4}|^ *[\w-]+ +=/? `)
	finished = regexp.MustCompile(`[.:!?]["')\]]*$`)
)

func isRFC(text string) bool {
	const firstPage = 2000
	return rfcHeader.MatchString(text[:min(len(text), firstPage)]) && !strings.Contains(text, "\n## ")
}

// readRFC rewrites the lines as markdown.
func (s *source) readRFC() {
	groups := paragraphsOf(withoutPageBreaks(s.lines))
	s.lines = nil
	if rfcHeader.MatchString(textOf(groups[0])) {
		s.setApart(groups[0], Header)
		groups = groups[1:]
	}
	if len(groups) > 0 && groups[0][0].indent() > 0 {
		s.title = oneLine(textOf(groups[0]))
		groups = groups[1:]
	}
	var figure []line
	for _, group := range groups {
		// A line such as "Where:" may stand between two parts of one figure.
		if isFigure(group) || len(figure) > 0 && len(group) == 1 && group[0].indent() > proseIndent {
			figure = append(figure, group...)
			continue
		}
		s.addFigure(figure)
		figure = nil
		if isSectionHeading(group) {
			s.addHeading(joined(group))
		} else {
			s.addProse(joined(group))
		}
	}
	s.addFigure(figure)
}

const proseIndent = 3

// withoutPageBreaks joins a sentence that goes on overleaf.
func withoutPageBreaks(lines []line) []line {
	var kept []line
	betweenPages := false
	for _, l := range lines {
		l.text = strings.TrimLeft(l.text, "\f␌")
		switch {
		case pageFooter.MatchString(l.text):
			betweenPages = true
			kept = trimmed(kept)
		case !betweenPages:
			kept = append(kept, l)
		case !l.blank() && !pageHeader.MatchString(l.text):
			betweenPages = false
			if len(kept) > 0 && !goesOn(kept[len(kept)-1], l) {
				kept = append(kept, line{})
			}
			kept = append(kept, l)
		}
	}
	return kept
}

func goesOn(before, after line) bool {
	return before.indent() > 0 && after.indent() >= before.indent() && !finished.MatchString(before.text)
}

// paragraphsOf returns the runs of lines that are not blank. The first is empty if there is no other.
func paragraphsOf(lines []line) [][]line {
	groups := [][]line{nil}
	afterBlank := false
	for _, l := range lines {
		if l.blank() {
			afterBlank = len(groups[0]) > 0
			continue
		}
		if afterBlank {
			groups = append(groups, nil)
		}
		afterBlank = false
		groups[len(groups)-1] = append(groups[len(groups)-1], l)
	}
	return groups
}

// isFigure is true too for a close list of values, which means little item by item.
func isFigure(group []line) bool {
	if isSectionHeading(group) {
		return false
	}
	bullets := 0
	for _, l := range group {
		if rfcBullet.MatchString(l.text) {
			bullets++
		}
	}
	isList := bullets > 1 && rfcBullet.MatchString(group[0].text)
	return isList || slices.ContainsFunc(group, func(l line) bool { return laidOut.MatchString(l.text) })
}

func isSectionHeading(group []line) bool {
	const mostLines = 2
	return group[0].indent() == 0 && len(group) <= mostLines && !finished.MatchString(group[len(group)-1].text)
}

var brokenWord = regexp.MustCompile(`(\pL-)\n +`)

// joined returns a group as one line.
func joined(group []line) line {
	text := oneLine(brokenWord.ReplaceAllString(textOf(group), "$1"))
	return line{text: text, first: group[0].first, last: group[len(group)-1].last}
}

var backMatter = regexp.MustCompile(`(?i)^(?:acknowledg|author|editor|contributors|references|index|full copyright|intellectual)`)

// addHeading puts one with no number inside the last that had one.
func (s *source) addHeading(l line) {
	const top, deepest = 2, 6
	level := top + s.sectionDepth
	if m := rfcSection.FindStringSubmatch(l.text); m != nil {
		level = top + strings.Count(m[1], ".")
		s.sectionDepth = level - top + 1
	} else if backMatter.MatchString(l.text) {
		level = top
	}
	l.text = strings.Repeat("#", min(level, deepest)) + " " + l.text
	s.lines = append(s.lines, l, line{})
}

var lowerCase = regexp.MustCompile(`^\p{Ll}`)

// addProse keeps a paragraph that starts in lower case with the item that it explains.
func (s *source) addProse(l line) {
	bullet := rfcBullet.FindStringSubmatch(l.text)
	previous := trimmed(s.lines)
	switch {
	case bullet != nil && bullet[1] == "":
		l.text = "- " + l.text[len(bullet[0]):]
	case lowerCase.MatchString(l.text) && len(previous) > 0 && strings.HasPrefix(previous[len(previous)-1].text, "- "):
		// On a line of its own, it would leave a value such as X'01' looking like all of the item.
		item := &previous[len(previous)-1]
		item.text += " — " + l.text
		item.last = l.last
		return
	}
	s.lines = append(s.lines, l, line{})
}

func (s *source) addFigure(figure []line) {
	if len(figure) > 0 {
		s.lines = append(s.lines, fenced(figure)...)
		s.lines = append(s.lines, line{})
	}
}
