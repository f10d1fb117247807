package repo

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A pattern is a regular expression with a quick way to rule a text out. Go's matcher is slow
// beside a search for plain words, and most files have no match.
type pattern struct {
	*regexp.Regexp
	// Every match holds one of the needles, if there are any.
	needles [][]byte
	// folds is set if the needles are in lower case, and are for a text in lower case.
	folds bool
}

// notLetters matches the syntax whose capitals are not letters to be found, such as \S.
var notLetters = regexp.MustCompile(`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>`)

// parsePattern ignores case if the expression has no capital letter.
func parsePattern(expression string) (pattern, error) {
	if expression == "" {
		return pattern{}, errors.New("the pattern is empty; give a regular expression")
	}
	if _, err := syntax.Parse(expression, syntax.Perl); err != nil {
		return pattern{}, fmt.Errorf(`the pattern is not valid (%w); put \ before a literal ( [ { + * or ?, and use no lookaround or backreference`, err)
	}
	if letters := notLetters.ReplaceAllString(expression, ""); letters == strings.ToLower(letters) {
		expression = "(?i)" + expression
	}
	return compilePattern(expression)
}

func compilePattern(expression string) (pattern, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return pattern{}, err
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return pattern{}, err
	}
	p := pattern{Regexp: compiled}
	literals := required(tree)
	p.folds = slices.ContainsFunc(literals, func(l *syntax.Regexp) bool { return l.Flags&syntax.FoldCase != 0 })
	for _, literal := range literals {
		needle := []byte(string(literal.Rune))
		if p.folds {
			needle = foldCase(needle)
		}
		p.needles = append(p.needles, needle)
	}
	return p, nil
}

// required returns literals of which every match holds one, or nothing if it knows of none.
func required(tree *syntax.Regexp) []*syntax.Regexp {
	var literals []*syntax.Regexp
	switch tree.Op {
	case syntax.OpLiteral:
		return []*syntax.Regexp{tree}
	case syntax.OpCapture, syntax.OpPlus:
		return required(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return required(tree.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if other := required(part); shortest(other) > shortest(literals) {
				literals = other
			}
		}
	case syntax.OpAlternate:
		for _, branch := range tree.Sub {
			own := required(branch)
			if len(own) == 0 {
				return nil
			}
			literals = append(literals, own...)
		}
	}
	return literals
}

func shortest(literals []*syntax.Regexp) int {
	length := 0
	for i, literal := range literals {
		if i == 0 || len(literal.Rune) < length {
			length = len(literal.Rune)
		}
	}
	return length
}

// mayMatch is false only for a text with no match. It may overwrite the text.
func (p pattern) mayMatch(text []byte) bool {
	if len(p.needles) == 0 {
		return true
	}
	if p.folds {
		text = foldCase(text)
	}
	return slices.ContainsFunc(p.needles, func(needle []byte) bool { return bytes.Contains(text, needle) })
}

// matchingLines returns the numbers of the lines that match.
func (p pattern) matchingLines(lines []string) []int {
	var numbers []int
	var scratch []byte
	for i, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		scratch = append(scratch[:0], line...)
		if p.mayMatch(scratch) && p.MatchString(line) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// foldCase returns text in lower case, and may overwrite it.
func foldCase(text []byte) []byte {
	for i, c := range text {
		if c >= utf8.RuneSelf {
			// Going by way of the capital makes one letter of two such as σ and ς.
			return bytes.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
		}
		if 'A' <= c && c <= 'Z' {
			text[i] = c + ('a' - 'A')
		}
	}
	return text
}
