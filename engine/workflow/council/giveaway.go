package council

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
)

var (
	leadingMeans = regexp.MustCompile(`(?i)^\W*(?P<verb>add|use|adopt|introduce|implement|switch to|migrate to|move to|replace|rewrite|build|install)\b`)
	longWord     = regexp.MustCompile(`[\pL\pN]{4,}`)
)

// namesApproach says how the outcome gives away its means, or returns "".
func namesApproach(outcome string, approaches []string) string {
	inOutcome := longWords(outcome)
	for i := range approaches {
		own := ownWords(approaches, i)
		said := slices.DeleteFunc(slices.Clone(own), func(word string) bool { return !slices.Contains(inOutcome, word) })
		if len(said) > 0 && 2*len(said) >= len(own) {
			return fmt.Sprintf("it has the words of %s (%s)", gates.Letter(i), strings.Join(said, ", "))
		}
	}
	if match := leadingMeans.FindStringSubmatch(outcome); match != nil {
		return fmt.Sprintf("it starts with “%s”", match[leadingMeans.SubexpIndex("verb")])
	}
	return ""
}

// ownWords returns the words that only approach i has.
func ownWords(approaches []string, i int) []string {
	others := slices.Concat(approaches[:i], approaches[i+1:])
	inOthers := longWords(strings.Join(others, " "))
	return slices.DeleteFunc(longWords(approaches[i]), func(word string) bool { return slices.Contains(inOthers, word) })
}

func longWords(text string) []string { return longWord.FindAllString(strings.ToLower(text), -1) }
