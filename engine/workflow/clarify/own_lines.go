package clarify

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// ownLines holds the lines of the operator's file, each under itself without its trailing space.
type ownLines map[string]string

func (s *session) ownLines() ownLines {
	own := ownLines{}
	if !s.input.revises() {
		return own
	}
	for _, l := range markdown.Scan(s.original) {
		opensSection := l.Level == 1 || l.Level == 2
		if line := s.original[l.Start:l.End]; strings.TrimSpace(line) != "" && !opensSection {
			own[trimEnd(line)] = line
		}
	}
	return own
}

func trimEnd(line string) string { return strings.TrimRight(line, " \t") }

var (
	// Body must see these, to know where code is.
	fenceMark = regexp.MustCompile("```|~~~")
	// These are harmless only with the rest of their comment or code around them.
	blockPart = regexp.MustCompile("```|~~~|<!--(?:[^>]|[^-]>)*$|^\\s*##?\\s")
)

// escapeAround is markdown.Body for a model's text, but for the lines that it has copied from the
// operator. Their subheadings and comments would otherwise come back as bold and escaped text.
func (own ownLines) escapeAround(text string) string {
	body := own.sparedBut(fenceMark, text)
	if thought.Contained(body) != body { // it has copied half of a comment
		return thought.Contained(own.sparedBut(blockPart, text))
	}
	return body
}

// sparedBut escapes a text, and spares the operator's lines unless they match a pattern.
func (own ownLines) sparedBut(unspared *regexp.Regexp, text string) string {
	var swaps []string
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		theirs, copied := own[trimEnd(line)]
		if copied && !unspared.MatchString(line) {
			lines[i] = fmt.Sprintf("OwnLine%dStandsHere", i)
			swaps = append(swaps, lines[i], theirs)
		}
	}
	return strings.NewReplacer(swaps...).Replace(markdown.Body(strings.Join(lines, "\n")))
}

// unescaped returns a file as a model is to see it: without our escapes, and with the operator's lines as they are.
func (s *session) unescaped(text string) string {
	own := s.ownLines()
	plain := strings.Split(markdown.Plain(text), "\n")
	for i, line := range strings.Split(text, "\n") {
		if _, theirs := own[trimEnd(line)]; theirs {
			plain[i] = line
		}
	}
	return strings.Join(plain, "\n")
}
