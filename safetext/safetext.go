// Package safetext owns the rule that text stays text: whatever a model or a
// file supplies can neither drive a terminal nor change what a reader sees.
// It imports nothing from the project, so every layer can use it.
package safetext

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	// Markdown renderers decode these, with or without the semicolon.
	numericEntity = regexp.MustCompile(`&#(?:[xX][0-9a-fA-F]+|[0-9]+);?`)
)

// Unsafe reports whether r can control a terminal, reorder text or carry
// invisible words.
func Unsafe(r rune) bool {
	switch {
	case r == '\n' || r == '\t':
		return false
	case r >= 0x202A && r <= 0x202E, r >= 0x2066 && r <= 0x2069: // direction overrides
		return true
	case r >= 0xE0000 && r <= 0xE007F: // tag characters spell ASCII invisibly
		return true
	}
	return unicode.IsControl(r)
}

// Clean makes every unsafe character visible, whether it is raw or written as
// an entity, and turns all line ends into "\n".
func Clean(s string) string {
	s = Visible(s)
	if !strings.Contains(s, "&#") {
		return s
	}
	return numericEntity.ReplaceAllStringFunc(s, cleanEntity)
}

// Visible is Clean for text that goes straight to a terminal. Nothing decodes an
// entity there, so each stays as it was written.
func Visible(s string) string {
	if !strings.ContainsFunc(s, suspect) {
		return s
	}
	s = lineEnds.Replace(strings.ToValidUTF8(s, "\uFFFD"))
	var b strings.Builder
	var before rune
	for _, r := range s {
		if Unsafe(r) || selectsNothing(before, r) {
			b.WriteString(visible(r))
		} else {
			b.WriteRune(r)
		}
		before = r
	}
	return b.String()
}

// The variation selectors pick the form of the character before them. The second range is for Chinese characters.
func isSelector(r rune) bool { return r >= 0xFE00 && r <= 0xFE0F || isHanSelector(r) }

func isHanSelector(r rune) bool { return r >= 0xE0100 && r <= 0xE01EF }

// selectsNothing reports whether r is a selector that is out of place. A run of those spells words invisibly.
func selectsNothing(before, r rune) bool {
	return isSelector(r) && isSelector(before) || isHanSelector(r) && !unicode.Is(unicode.Han, before)
}

// suspect reports whether Clean may have to change r. Invalid UTF-8 reads as the
// replacement character.
func suspect(r rune) bool {
	return Unsafe(r) || isSelector(r) || r == '\u2028' || r == '\u2029' || r == unicode.ReplacementChar
}

func cleanEntity(entity string) string {
	for _, r := range html.UnescapeString(entity) {
		if Unsafe(r) || r == '\n' {
			return visible(r)
		}
	}
	return entity
}

// Line is Clean for text that must fit one line.
func Line(s string) string {
	return strings.Join(strings.Fields(Clean(s)), " ")
}

func visible(r rune) string {
	if r < 0x20 {
		return string(0x2400 + r) // the Control Pictures block
	}
	return fmt.Sprintf("⟨U+%04X⟩", r)
}
