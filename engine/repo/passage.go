package repo

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A Passage is a place that a citation names, with its words. From and To are 0 for a whole
// file, which has no Lines.
type Passage struct {
	Path  string   `json:"path"`
	From  int      `json:"from"`
	To    int      `json:"to"`
	Lines []string `json:"lines"`
}

// String returns "path", "path:12" or "path:12-20".
func (p Passage) String() string {
	switch {
	case p.From == 0:
		return p.Path
	case p.To <= p.From:
		return fmt.Sprintf("%s:%d", p.Path, p.From)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.From, p.To)
}

var errNoPlace = errors.New("it is not a path and a line number, such as src/app.py:12")

// Line returns the first line that is not blank at a citation such as "cmd/main.go:12".
func (v View) Line(ctx context.Context, citation string) (string, error) {
	passages, err := v.Passages(ctx, citation)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, p := range passages {
		lines = append(lines, p.Lines...)
	}
	for _, line := range lines {
		if words := strings.TrimSpace(line); words != "" {
			return words, nil
		}
	}
	switch len(lines) {
	case 0:
		return "", errNoPlace
	case 1:
		return "", errors.New("that line is blank")
	}
	return "", errors.New("those lines are blank")
}

// Passages confirms each place in a citation such as "a.go:3, 9-12 and b.go#L7". A file may be
// named by the end of its path, if no other on show ends so. A range stops at the file's end.
func (v View) Passages(ctx context.Context, citation string) ([]Passage, error) {
	c := confirmer{view: v, files: map[string][]string{}}
	var passages []Passage
	previous := ""
	for rest := bare(citation); rest != ""; {
		var at place
		at, rest = c.next(ctx, rest)
		if at.path == "" {
			at.path = previous
		}
		passage, err := c.confirm(ctx, at)
		if err != nil {
			return nil, err
		}
		previous = passage.Path
		// In "a.go, line 3" the path is not a place of its own.
		if last := len(passages) - 1; last >= 0 && passages[last].String() == passage.Path {
			passages = passages[:last]
		}
		passages = append(passages, passage)
	}
	if len(passages) == 0 {
		return nil, errNoPlace
	}
	return passages, nil
}

// A confirmer reads each file of one citation once.
type confirmer struct {
	view  View
	files map[string][]string
}

func (c confirmer) lines(ctx context.Context, name string) ([]string, error) {
	if lines, ok := c.files[name]; ok {
		return lines, nil
	}
	lines, err := c.view.lines(ctx, name)
	if err == nil {
		c.files[name] = lines
	}
	return lines, err
}

// separatorsInPath is the most commas and the like that the name of a cited file may hold.
const separatorsInPath = 3

// next takes the first place off a citation. A path may itself hold a colon or a separator, so
// the files on show decide where it ends.
func (c confirmer) next(ctx context.Context, citation string) (first place, rest string) {
	ends := separator.FindAllStringIndex(citation, separatorsInPath+1)
	ends = append(ends, []int{len(citation), len(citation)})
	part := citation[:ends[0][0]]
	rest = citation[ends[0][1]:]
	if p, ok := parsePlace(linesAlone, part); ok {
		return p, rest
	}
	for _, end := range ends {
		for _, p := range readings(citation[:end[0]]) {
			if _, err := c.lines(ctx, p.path); err == nil {
				return p, citation[end[1]:]
			}
		}
	}
	places := readings(part)
	return places[len(places)-1], rest
}

func (c confirmer) confirm(ctx context.Context, at place) (Passage, error) {
	if at.path == "" {
		return Passage{}, errNoPlace
	}
	name, err := c.complete(ctx, at.path)
	if err != nil {
		return Passage{}, err
	}
	lines, err := c.lines(ctx, name)
	switch {
	case err != nil:
		return Passage{}, err
	case !at.hasLines:
		return Passage{Path: name}, nil
	case at.from < 1:
		return Passage{}, fmt.Errorf("%s:0 is no line; the first is 1", name)
	case at.from > len(lines):
		return Passage{}, fmt.Errorf("%s:%d is past the end: the file has only %s", name, at.from, gates.Count(len(lines), "line"))
	case at.to < at.from:
		return Passage{}, fmt.Errorf("%s:%d-%d ends before it starts", name, at.from, at.to)
	}
	passage := Passage{Path: name, From: at.from, To: min(at.to, len(lines))}
	for _, line := range lines[passage.From-1 : passage.To] {
		passage.Lines = append(passage.Lines, tidy(line))
	}
	return passage, nil
}

// complete returns the whole path of the one file on show that has this path or ends with it.
func (c confirmer) complete(ctx context.Context, name string) (string, error) {
	const mostNamed = 5
	_, unread := c.lines(ctx, name)
	if unread == nil {
		return path.Clean(name), nil
	}
	files, err := c.view.unignored(ctx, ".")
	if err != nil {
		return "", err
	}
	ending := "/" + path.Clean(name)
	files = slices.DeleteFunc(files, func(file string) bool { return !strings.HasSuffix(file, ending) })
	files, err = c.view.readable(ctx, files)
	switch {
	case err != nil:
		return "", err
	case len(files) == 0:
		return "", unread
	case len(files) > 1:
		some := c.view.label(strings.Join(files[:min(len(files), mostNamed)], ", "))
		return "", fmt.Errorf("%s may be any of %d files, such as %s; give its whole path", name, len(files), some)
	}
	return files[0], nil
}
