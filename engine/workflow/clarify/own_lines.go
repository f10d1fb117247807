package clarify

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// ownLines holds the lines of the operator's file, each under itself and under what a model is shown
// for it, which has no escapes. The keys have no trailing space.
type ownLines map[string]string

func (s *session) ownLines() ownLines {
	own := ownLines{}
	if !s.input.revises() {
		return own
	}
	shown := strings.Split(markdown.Plain(s.original), "\n")
	for i, l := range markdown.Scan(s.original) {
		line := s.original[l.Start:l.End]
		opensSection := l.Level == 1 || l.Level == 2
		if strings.TrimSpace(line) == "" || opensSection {
			continue
		}
		own[trimEnd(line)] = line
		if plain := trimEnd(shown[i]); own[plain] == "" {
			own[plain] = line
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
