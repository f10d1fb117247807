package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file finds the files and lines that a passage cites.

// A citation names lines of a file. from and to are 0 for the whole file.
type citation struct {
	path     string
	from, to int
}

func (c citation) String() string {
	switch {
	case c.from == 0:
		return c.path
	case c.to == c.from:
		return fmt.Sprintf("%s:%d", c.path, c.from)
	}
	return fmt.Sprintf("%s:%d-%d", c.path, c.from, c.to)
}

// lineRange matches 3, L3, 3:14, 3-9 and L3-L9.
const lineRange = `L?(\d+)(?::\d+)?(?:(?:[\p{Pd}−]|\.\.| to )L?(\d+))?`

var (
	pathLike = regexp.MustCompile(`[\pL\pN_./@+~-]*[\pL\pN_]`)
	// spacedPath is a code span that starts with words, which only the project can tell from a command.
	spacedPath = regexp.MustCompile("`([^`:#\n]+ [^`:#\n]+)[`:#]")
	firstLines = regexp.MustCompile("^`?(?::|#|,? \\(?[Ll]ines? )" + lineRange)
	// moreLines must end its clause, as the 3 in "a.go:12, 3 retries" does not.
	moreLines = regexp.MustCompile("^`?(?:, ?|,? and )`?:?" + lineRange + "(`|$|[,;)\\]\n]|\\.(?:\\s|$)| and | \\()")
	// fileLike has a folder or an extension. hostLike has a port where a file would have its line.
	fileLike  = regexp.MustCompile(`/.*\pL|\pL.*/|\.\pL[\pL\pN]*$`)
	hostLike  = regexp.MustCompile(`^//|^[^/]*\.(com|org|net|io|dev|local|internal)$`)
	asciiTail = regexp.MustCompile(`[!-~]*$`)
)

// citationsIn returns each citation in markdown once, in order. A path with no line counts
// only if the project has it.
func citationsIn(text string, has func(path string) bool) []citation {
	text = strings.ReplaceAll(text, `\`, "")
	var found []citation
	for _, span := range pathsIn(text, has) {
		path := text[span.start:span.end]
		if !has(path) {
			path = tailOf(path)
		}
		cited := linesAfter(path, text[span.end:])
		switch {
		case len(cited) == 0 && has(path):
			cited = []citation{{path: path}}
		case !has(path) && (!fileLike.MatchString(path) || hostLike.MatchString(path)):
			continue
		}
		for _, c := range cited {
			if !slices.Contains(found, c) {
				found = append(found, c)
			}
		}
	}
	return found
}

// A textSpan is the bytes from start up to end.
type textSpan struct{ start, end int }

// pathsIn returns whatever could be a path, in order.
func pathsIn(text string, has func(path string) bool) []textSpan {
	var spaced []textSpan
	for _, match := range spacedPath.FindAllStringSubmatchIndex(text, -1) {
		if span := (textSpan{start: match[2], end: match[3]}); has(text[span.start:span.end]) {
			spaced = append(spaced, span)
		}
	}
	spans := slices.Clone(spaced)
	for _, match := range pathLike.FindAllStringIndex(text, -1) {
		within := func(s textSpan) bool { return s.start <= match[0] && match[0] < s.end }
		if !slices.ContainsFunc(spaced, within) {
			spans = append(spans, textSpan{start: match[0], end: match[1]})
		}
	}
	slices.SortFunc(spans, func(a, b textSpan) int { return a.start - b.start })
	return spans
}

// tailOf drops the words before a path, in a language that has no space to part them.
func tailOf(path string) string {
	if tail := asciiTail.FindString(path); strings.IndexAny(tail, "./") > 0 {
		return tail
	}
	return path
}

// linesAfter reads the lines that follow a path, as in ":3, 9-12 and 40".
func linesAfter(path, rest string) []citation {
	var cited []citation
	match := firstLines.FindStringSubmatch(rest)
	for match != nil {
		from, _ := strconv.Atoi(match[1]) // too many digits give the largest number, which is past any end
		to, _ := strconv.Atoi(match[2])
		cited = append(cited, citation{path: path, from: from, to: max(from, to)})
		taken := len(match[0])
		if len(match) > 3 {
			taken -= len(match[3]) // what ends one clause may start the next
		}
		rest = rest[taken:]
		match = moreLines.FindStringSubmatch(rest)
	}
	return cited
}
