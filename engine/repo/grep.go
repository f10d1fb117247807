package repo

import (
	"context"
	"regexp"
	"slices"
)

const (
	noMatches    = "No matches.\n"
	stoppedEarly = "[cut: the search stopped before the last file; narrow the pattern or the folder]\n"
)

// Grep returns the lines under a folder that match a regular expression, in at most limit bytes.
// Each file's path stands above its lines. An expression with no capital letter ignores case.
func (v View) Grep(ctx context.Context, pattern, dir string, limit int) (string, error) {
	return v.grep(ctx, pattern, dir, listing{view: v, limit: limit})
}

// GrepSource is Grep with the lines of source and settings alone. Other files that match, such
// as tests and docs, are named with their counts.
func (v View) GrepSource(ctx context.Context, pattern, dir string, limit int) (string, error) {
	return v.grep(ctx, pattern, dir, listing{view: v, limit: limit, sourceOnly: true})
}

// wordEdge matches \< and \>, and \\ so that it is not mistaken for the start of one.
var wordEdge = regexp.MustCompile(`\\[\\<>]`)

// Search is Grep with each line as "path:line: text". As in git grep, \< and \> are the edges of a word.
func (v View) Search(ctx context.Context, pattern, dir string) (string, error) {
	pattern = wordEdge.ReplaceAllStringFunc(pattern, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return `\b`
	})
	return v.grep(ctx, pattern, dir, listing{view: v, limit: MaxResult, pathOnEachLine: true})
}

func (v View) grep(ctx context.Context, expression, dir string, l listing) (string, error) {
	p, err := parsePattern(expression)
	if err != nil {
		return "", err
	}
	files, err := v.unignored(ctx, dir)
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(files, v.shows) {
		return within(l.limit, noFiles), nil
	}
	found, complete, err := scanLines(ctx, v, files, p, func(name string, lines []string) (hits, bool) {
		numbers := p.matchingLines(lines)
		return hits{path: name, numbers: numbers}, len(numbers) > 0
	})
	if err != nil {
		return "", err
	}
	if len(found) == 0 && complete {
		return within(l.limit, noMatches), nil
	}
	l.pattern = p
	l.incomplete = !complete
	return within(l.limit, l.render(found)), nil
}
