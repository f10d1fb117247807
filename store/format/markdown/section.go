package markdown

import (
	"regexp"
	"strings"
	"unicode"
)

// A Section is a heading and all that stands under it.
type Section struct {
	Heading Line
	Lines   []Line
	// Body is the text of Lines as it was written, and End the offset after it.
	Body string
	End  int
}

// A line that is indented this far may be code, so its hashes open and end no section.
const codeIndent = 4

// Sections returns those whose heading has the given level.
func Sections(text string, lines []Line, level int) []Section {
	var all []Section
	for i, l := range lines {
		if l.Level != level || l.Indent() >= codeIndent {
			continue
		}
		next := SectionEnd(lines, i, level)
		end := min(lines[next-1].End+len("\n"), len(text))
		if next < len(lines) {
			end = lines[next].Start
		}
		all = append(all, Section{Heading: l, Lines: lines[i+1 : next], Body: strings.Trim(text[l.End:end], "\n"), End: end})
	}
	return all
}

// SectionEnd returns the index of the first line after lines[i] that is a
// heading of at most the given level, or len(lines).
func SectionEnd(lines []Line, i, level int) int {
	for i++; i < len(lines); i++ {
		if l := lines[i]; l.Level > 0 && l.Level <= level && l.Indent() < codeIndent {
			break
		}
	}
	return i
}

var (
	headingNumber = regexp.MustCompile(`^[^\pL\pN]*(?:\d+(?:\.\d+)*[.):]?\s+)?`)
	headingAside  = regexp.MustCompile(`\s*[(\[].*$`)
)

// Name reduces a heading's title to its words in lower case, without a number, an
// aside in brackets or any decoration.
func Name(title string) string {
	title = headingNumber.ReplaceAllString(title, "")
	title = headingAside.ReplaceAllString(title, "")
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, " ")
}
