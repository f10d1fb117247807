package spec

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// A line is markdown that was made from the source's lines first to last.
type line struct {
	text        string
	first, last int
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " ")) }

func textOf(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, "\n")
}

// A source is a document as plain markdown, with what markdown has no place for set apart.
type source struct {
	title string
	lines []line
	apart []Passage
	// sectionDepth is 2 in an RFC's section 4.1.
	sectionDepth int
}

func readSource(text string) *source {
	s := &source{}
	// Text that was copied from a browser has no-break spaces, after which "#" makes no heading.
	text = strings.ReplaceAll(text, "\u00A0", " ")
	for i, raw := range strings.Split(text, "\n") {
		s.lines = append(s.lines, line{text: strings.TrimRight(raw, " \t"), first: i + 1, last: i + 1})
	}
	if isRFC(text) {
		s.readRFC()
		return s
	}
	s.takeFrontMatter()
	s.takeIssueHeaders()
	s.takeComments()
	s.flatten()
	return s
}

// setApart makes an aside of some lines, and blanks them.
func (s *source) setApart(lines []line, what string) {
	text := strings.TrimSpace(textOf(lines))
	if Letters(text) != "" {
		s.apart = append(s.apart, Passage{Line: lines[0].first, End: lines[len(lines)-1].last, Text: text, Aside: what})
	}
	for i := range lines {
		lines[i].text = ""
	}
}

var yamlField = regexp.MustCompile(`^([\w-]+):(?:\s+(.*))?$`)

func (s *source) takeFrontMatter() {
	if len(s.lines) < 3 || s.lines[0].text != "---" || !yamlField.MatchString(s.lines[1].text) {
		return
	}
	fields := slices.IndexFunc(s.lines[1:], func(l line) bool { return l.text == "---" })
	if fields < 0 {
		return
	}
	for _, l := range s.lines[1 : fields+1] {
		if m := yamlField.FindStringSubmatch(l.text); m != nil && m[1] == "title" {
			s.title = strings.Trim(m[2], `"'`)
		}
	}
	s.setApart(s.lines[:fields+2], Header)
}

// In a pipe, `gh issue view` and `gh pr view` print fields such as "state:\tOPEN", a line
// "--", and the body. With --comments, each comment comes in the same way.
var (
	issueStart = regexp.MustCompile(`^(title|author):\t`)
	issueField = regexp.MustCompile(`^[a-z][a-z -]*:(\t|$)`)
)

func (s *source) takeIssueHeaders() {
	for i := range s.lines {
		if !issueStart.MatchString(s.lines[i].text) {
			continue
		}
		fields := slices.IndexFunc(s.lines[i:], func(l line) bool { return !issueField.MatchString(l.text) })
		if fields < 0 || s.lines[i+fields].text != "--" {
			continue
		}
		if i > 0 && s.lines[i-1].text == "--" {
			s.lines[i-1].text = "" // it would make a heading of the line above
		}
		header := s.lines[i : i+fields+1]
		if title, found := strings.CutPrefix(header[0].text, "title:\t"); found {
			// An issue's title often says what is wanted, so it is a passage too.
			s.title = title
			s.apart = append(s.apart, Passage{Line: header[0].first, End: header[0].last, Text: title})
			header[0].text = ""
			header = header[1:]
		}
		s.setApart(header, Header)
	}
}

// takeComments leaves no HTML comment in the lines. Its author could not see it on GitHub.
func (s *source) takeComments() {
	var comment []line
	for i, scanned := range markdown.Scan(textOf(s.lines)) {
		shown, hidden := splitLine(s.lines[i].text, scanned.Text)
		if hidden == "" {
			continue
		}
		s.lines[i].text = shown
		comment = append(comment, line{text: hidden, first: s.lines[i].first, last: s.lines[i].last})
		if strings.HasSuffix(hidden, "-->") {
			s.setApart(comment, Comment)
			comment = nil
		}
	}
}

// splitLine takes a line, and the same with spaces for its comments.
func splitLine(raw, blanked string) (shown, hidden string) {
	var kept, comment []byte
	inComment := false
	for i := range len(raw) {
		if raw[i] != ' ' {
			inComment = raw[i] != blanked[i]
		}
		if !inComment {
			kept = append(kept, raw[i])
			continue
		}
		comment = append(comment, raw[i])
		if len(kept) > 0 && kept[len(kept)-1] != ' ' {
			kept = append(kept, ' ') // or the words on its two sides would become one
		}
	}
	return strings.TrimRight(string(kept), " "), strings.TrimSpace(string(comment))
}

var (
	quoteMarks  = regexp.MustCompile(`^(?: {0,3}> ?)+`)
	otherBullet = regexp.MustCompile(`^(\s*)[•◦▪●‣–]\s+`)
	foldTag     = regexp.MustCompile(`(?i)</?(?:details|summary)(?: open)?>`)
	leadingTabs = regexp.MustCompile(`^\t+`)
)

// flatten opens quotes and folds, whose text counts like any other, and mends a word processor's bullets.
func (s *source) flatten() {
	for i, scanned := range markdown.Scan(textOf(s.lines)) {
		if scanned.Code {
			continue
		}
		text := quoteMarks.ReplaceAllString(s.lines[i].text, "")
		text = leadingTabs.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("    ", len(tabs)) })
		text = otherBullet.ReplaceAllString(text, "$1- ")
		s.lines[i].text = withoutFoldTags(text)
	}
}

func withoutFoldTags(text string) string {
	if !foldTag.MatchString(text) {
		return text
	}
	indent := text[:line{text: text}.indent()]
	return indent + oneLine(foldTag.ReplaceAllString(text, " "))
}
