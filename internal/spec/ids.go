package spec

import (
	"regexp"
	"strings"
)

const idShape = `([A-Z]{1,8}(?:[-_][A-Z][A-Z0-9]{0,11})*[-_]?\d+(?:[.-]\d+)*[a-z]?)`

// "S3 buckets" and "UTF-8 text" start like an id, so one must be set off, or be of a usual family.
var idForms = []*regexp.Regexp{
	regexp.MustCompile(`^(?:\*\*|__)\[?` + idShape + `\]?[:.]?(?:\*\*|__)(?:[:.]| [-–—])?(?:\s+|$)`),
	regexp.MustCompile(`^[\[(]` + idShape + `[\])]:?(?:\s+|$)`),
	regexp.MustCompile(`^` + idShape + `(?:[:.)]| [-–—])(?:\s+|$)`),
	regexp.MustCompile(`^((?:N?FR|REQ|SC|US|AC|BR|UC)-?\d+(?:\.\d+)*[a-z]?)(?:\s+|$)`),
}

// cutID returns the id that a text starts with, if it has one, and the rest.
func cutID(text string) (id, rest string) {
	for _, form := range idForms {
		if m := form.FindStringSubmatch(text); m != nil {
			return m[1], text[len(m[0]):]
		}
	}
	// The bold may go on after the id, as in "**FR-2: Export** The user …".
	if inBold, found := strings.CutPrefix(text, "**"); found && !strings.HasPrefix(inBold, "*") {
		if id, rest := cutID(inBold); id != "" {
			return id, "**" + rest
		}
	}
	return "", text
}

var (
	// Kiro and spec-kit number a part, and OpenSpec names it.
	numberedPart = regexp.MustCompile(`(?i)^(?:requirement|user story|story|scenario|use case)\s+#?\d+(?:\.\d+)*`)
	namedPart    = regexp.MustCompile(`(?i)^(?:requirement|scenario):\s*\S`)
	section      = regexp.MustCompile(`^(?:Appendix )?(\d{1,2}(?:\.\d+)*|[A-Z](?:\.\d+)+)\.?\s`)
)

const sectionSign = "§"

// headingID returns the id that a heading gives to all under it, or "".
func headingID(title string) string {
	if id, _ := cutID(title); id != "" {
		return id
	}
	if namedPart.MatchString(title) {
		return title
	}
	if m := section.FindStringSubmatch(title); m != nil {
		return sectionSign + m[1]
	}
	return numberedPart.FindString(title)
}

// itemID names the item of a numbered list in a part, as Kiro's tasks do: criterion 3 of Requirement 2 is 2.3.
func itemID(part, number string) string {
	switch {
	case number == "":
		return part
	case part == "":
		return number
	case strings.HasPrefix(part, sectionSign), namedPart.MatchString(part):
		return part + ", item " + number
	}
	return part + "." + number
}

var (
	// RFC 2119's words count in capitals, and the two strongest in any case.
	bindingWords = regexp.MustCompile(`\b(?:SHOULD|REQUIRED|RECOMMENDED|(?i:must|shall))\b`)
	whenThen     = regexp.MustCompile(`(?s)(?:\bWHEN\b|\*\*When\b).*(?:\bTHEN\b|\*\*Then\b)|(?m)^\s*When\b.*^\s*Then\b`)
	bindingPart  = regexp.MustCompile(`(?i)^(?:acceptance|done when|definition of done|requirement:|scenario:)`)
)

// binds reports whether a passage reads like a requirement, whatever its id.
func (p Passage) binds() bool {
	if len(p.Under) > 0 && bindingPart.MatchString(p.Under[len(p.Under)-1]) {
		return true
	}
	return bindingWords.MatchString(p.Words()) || whenThen.MatchString(p.Text)
}

var (
	firstStep = regexp.MustCompile(`(?i)^[*_]*(?:given|when|if|while|as an?)\b`)
	nextStep  = regexp.MustCompile(`(?i)^[*_]*(?:then|and|but|i want|so that)\b`)
	givenStep = regexp.MustCompile(`(?i)^[*_]*given\b`)
	whenStep  = regexp.MustCompile(`(?i)^[*_]*when\b`)
	thenWord  = regexp.MustCompile(`(?i)\bthen\b`)
	answer    = regexp.MustCompile(`^[*_]*(?:A\d*|Answer)[*_]*:`)
)

func isStep(text string) bool { return nextStep.MatchString(text) && len(strings.Fields(text)) == 1 }

// completes reports whether a text means nothing without the one before it: it is a later
// step of a scenario or a story, or the answer to a question.
func completes(before, text string) bool {
	switch {
	case answer.MatchString(text):
		return strings.Contains(before, "?")
	case whenStep.MatchString(text):
		return givenStep.MatchString(before) && !thenWord.MatchString(before)
	}
	return firstStep.MatchString(before) && nextStep.MatchString(text)
}
