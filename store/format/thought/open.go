package thought

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// OpenQuestions returns the questions of the Q&A that have no answer, in order. Each is
// there once, on one line, and without its label, tags or emphasis.
func OpenQuestions(text string) []string { return outline(text).openQuestions() }

func (d document) openQuestions() []string {
	passages := d.passages()
	// A question that stands twice is asked once, so our answer under either settles both.
	seen := map[string]bool{}
	for _, p := range passages {
		if strings.Contains(p.whole.text, answerLabel) {
			seen[p.question()] = true
		}
	}
	var open []string
	for _, p := range passages {
		if !p.open {
			continue
		}
		words := p.question()
		if words != "" && !seen[words] {
			open = append(open, words)
		}
		seen[words] = true
	}
	return open
}

var (
	questionMark = regexp.MustCompile(`[?？]+`)
	// What is left of a struck-out question may have lost its closing marks with its reply.
	struckQuestion = regexp.MustCompile(`^~~[^~]*(?:~~[.?？\s]*)?$`)
	checkbox       = regexp.MustCompile(`^\[[ xX]\]\s+`)
	// A reply that stands on the line of a question with no question mark.
	trailingAnswer = regexp.MustCompile(`(?i)\s(?:a|answer)\s*[:：](.*)$`)
)

// question returns the words that p asks, or "" if there is nothing to put to the operator.
func (p passage) question() string {
	b := p.first
	outsideQA := toolHeading.MatchString(b.section) || rulesHeading.MatchString(b.section)
	if !b.asks() || outsideQA || isPlaceholder(b.text) {
		return ""
	}
	words := checkbox.ReplaceAllString(oneLine(b.text), "")
	words = strings.TrimSpace(withoutEmphasis(words))
	words = strings.TrimSpace(question.ReplaceAllString(words, ""))
	if !b.needsLabelledAnswer() {
		words = withoutReply(words)
	}
	if struckQuestion.MatchString(words) || isPlaceholder(words) {
		return ""
	}
	return words
}

// oneLine joins a block's lines, without their comments, tags and list or quote marks.
func oneLine(text string) string {
	var words []string
	for i, l := range markdown.Scan(text) {
		line := l.Text
		if i > 0 {
			line = pieceOf(l).text
		}
		words = append(words, strings.Fields(line)...)
	}
	return bookkeeping.ReplaceAllString(strings.Join(words, " "), "")
}

// withoutReply cuts off a placeholder that stands beside a question.
func withoutReply(words string) string {
	if at := questionMark.FindStringIndex(words); at != nil {
		return words[:at[1]]
	}
	m := trailingAnswer.FindStringSubmatch(words)
	if m != nil && isPlaceholder(m[1]) {
		return strings.TrimSuffix(words, m[0])
	}
	return words
}

// Emphasis opens at the start of a word and closes at the end of one, unlike the marks
// in max_size or 2 * 3.
var (
	codeSpans = regexp.MustCompile("`+[^`]*`+")
	emphasis  = []*regexp.Regexp{
		regexp.MustCompile(`()\*\*([^\s*](?:.*?[^\s])??)\*\*()`),
		regexp.MustCompile(`(^|[^\pL\pN*])\*([^\s*](?:[^*]*[^\s*])?)\*($|[^\pL\pN*])`),
		regexp.MustCompile(`(^|[^\pL\pN_])__([^\s_](?:.*?[^\s])??)__($|[^\pL\pN_])`),
		regexp.MustCompile(`(^|[^\pL\pN_])_([^\s_](?:.*?[^\s_])??)_($|[^\pL\pN_])`),
	}
)

// withoutEmphasis leaves code spans as they are.
func withoutEmphasis(words string) string {
	const standIn = "`"
	spans := codeSpans.FindAllString(words, -1)
	words = codeSpans.ReplaceAllString(words, standIn)
	for _, pattern := range emphasis {
		for pattern.MatchString(words) {
			words = pattern.ReplaceAllString(words, "$1$2$3")
		}
	}
	pieces := strings.SplitN(words, standIn, len(spans)+1)
	var b strings.Builder
	for i, span := range slices.Concat(spans, []string{""}) {
		b.WriteString(pieces[i] + span)
	}
	return b.String()
}
