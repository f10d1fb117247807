package intake

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/internal/spec"
)

// The marks on what the document does not say.
const (
	guessedMark = "(guessed)"
	addedMark   = "(added)"
)

func (g guess) marked() string {
	text := strings.TrimPrefix(oneLine(g.Text), omtmLabel)
	if g.AskedFor {
		return addedMark + " " + text
	}
	return guessedMark + " " + text
}

var likeAMark = regexp.MustCompile(spec.Code + `|(?i:(?:[(（]|&#40;|&lpar;)[\s*_]*(guessed|added)[\s*_\\]*(?:[)）]|&#41;|&rpar;))`)

// unmarked puts quotes into the document's own "(guessed)", so that it cannot pass for our mark.
// It leaves code alone, and a call such as "count(added)".
func unmarked(text string) string {
	var b strings.Builder
	from := 0
	for _, at := range likeAMark.FindAllStringSubmatchIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		if isCode := at[2] < 0; isCode || unicode.IsLetter(before) {
			continue
		}
		b.WriteString(text[from:at[2]] + "“" + text[at[2]:at[3]] + "”")
		from = at[3]
	}
	return b.String() + text[from:]
}
