package spec

import (
	"regexp"
	"strings"
)

// Code matches the code in markdown, inside which no mark counts. It is for a regular expression's first branch.
const Code = "(?s:`{4,}.*?`{4,}|```.*?```|~~~.*?~~~)|`[^`\n]*`"

var struckSpan = regexp.MustCompile(Code + `|(~~[^~\s](?:[^~\n]|~[^~\n]|\n[^~\n])*?~~|(?is:<del>.*?</del>|<s>.*?</s>|<strike>.*?</strike>))`)

// cutStruck parts a text into what stands and what is struck out.
func cutStruck(text string) (kept, struck string) {
	var standing strings.Builder
	var spans []string
	from := 0
	for _, at := range struckSpan.FindAllStringSubmatchIndex(text, -1) {
		if isCode := at[2] < 0; isCode {
			continue
		}
		before := text[from:at[0]]
		standing.WriteString(before)
		if !strings.HasSuffix(before, " ") {
			standing.WriteString(" ") // or the words on its two sides would become one
		}
		spans = append(spans, text[at[0]:at[1]])
		from = len(text) - len(strings.TrimLeft(text[at[1]:], " "))
	}
	if len(spans) == 0 {
		return text, ""
	}
	return strings.TrimSpace(standing.String() + text[from:]), strings.Join(spans, " ")
}

var (
	strikeMarks = regexp.MustCompile(`(?i)~~|</?(?:del|s|strike)>`)
	// underText finds where the first paragraph of an item ends.
	underText = regexp.MustCompile("\n *(?:\n|[-*+] |\\d+[.)] |```)")
	// bareName matches what is left of a heading whose words are struck out.
	bareName = regexp.MustCompile(`(?i)^[#*_ ]*(?:\d+(?:\.\d+)*\.|\d+(?:\.\d+)+|(?:requirement|scenario|user story)[ \d.]*[:-])[*_ ]*$`)
	inParens = regexp.MustCompile(`^[*_ ]*\([^()]*\)[*_. ]*$`)
)

// isRetired reports whether a text is struck out as a whole, with all that is under it. A remark
// such as "Dropped." may follow, but new wording may not.
func isRetired(text string) bool {
	const mostInARemark = 3
	kept, struck := cutStruck(underText.Split(text, 2)[0])
	if struck == "" {
		return false
	}
	keptID, rest := cutID(kept)
	struck = strikeMarks.ReplaceAllString(struck, "")
	struckID, struckWords := cutID(struck + " ")
	if Letters(rest) == "" || bareName.MatchString(kept) {
		return true
	}
	words := len(strings.Fields(rest))
	isRemark := words <= mostInARemark && !bindingWords.MatchString(rest)
	if struckID != "" && keptID == "" && startsStruck(text) {
		return isRemark || Letters(struckWords) == ""
	}
	followsSentence := words == 1 && struckID == "" && finished.MatchString(struck) && startsStruck(text)
	return isRemark && (followsSentence || inParens.MatchString(rest))
}

func startsStruck(text string) bool {
	_, text = cutID(text)
	at := strikeMarks.FindStringIndex(text)
	return at != nil && Letters(text[:at[0]]) == ""
}

// isRetiredRow goes by the cell that names a row, and by the next if that is only an id.
func isRetiredRow(cells []string) bool {
	if len(cells) == 0 {
		return false
	}
	id, rest := cutID(cells[0] + ":")
	return isRetired(cells[0]) || id != "" && rest == "" && len(cells) > 1 && isRetired(cells[1])
}

// cutRetiredItems parts a text from the items in it that are struck out, with all under them.
func cutRetiredItems(text string) (kept string, retired []string) {
	var standing []string
	depth := -1
	inCode := false
	for raw := range strings.SplitSeq(text, "\n") {
		l := line{text: raw}
		if depth >= 0 && (l.blank() || l.indent() > depth) {
			retired[len(retired)-1] += "\n" + raw
			continue
		}
		depth = -1
		if start := strings.TrimSpace(raw); strings.HasPrefix(start, "```") || strings.HasPrefix(start, "~~~") {
			inCode = !inCode
		}
		if !inCode && listMarker.MatchString(raw) && isRetired(textOf(itemOf([]line{l}).lines)) {
			depth = l.indent()
			retired = append(retired, raw)
			continue
		}
		standing = append(standing, raw)
	}
	return strings.Join(standing, "\n"), retired
}

// withoutStruck returns what stands of a passage's text, and makes asides of the rest.
func (c *cutter) withoutStruck(p Passage) string {
	text, asides := cutRetiredItems(p.Text)
	kept, struck := cutStruck(text)
	for _, aside := range append(asides, struck) {
		if Letters(aside) != "" {
			c.apart = append(c.apart, Passage{Line: p.Line, End: p.End, Text: strings.TrimSpace(aside), Row: p.Row, Aside: StruckOut})
		}
	}
	return kept
}
