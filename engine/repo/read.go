package repo

import (
	"context"
	"fmt"
	"strings"

	"gatehouse/gates"
)

// maxReadLineLen lets a paragraph through whole, and stops a minified file.
const maxReadLineLen = 2000

// Read returns a file's numbered lines from the given one on, as many as fit.
func (v View) Read(ctx context.Context, name string, from int) (string, error) {
	lines, err := v.lines(ctx, name)
	if err != nil {
		return "", err
	}
	if from > len(lines) {
		return "", fmt.Errorf("%s has only %d lines", name, len(lines))
	}
	var b strings.Builder
	for n := max(from, 1); n <= len(lines); n++ {
		line := fmt.Sprintf("%d: %s\n", n, tidy(lines[n-1]))
		if b.Len()+len(line) > MaxResult {
			b.WriteString(readOn(len(lines), n))
			break
		}
		b.WriteString(line)
	}
	return b.String(), nil
}

func readOn(length, next int) string {
	return fmt.Sprintf("[cut: the file has %d lines; read from line %d for more]\n", length, next)
}

// ReadRange returns a file's numbered lines in at most limit bytes. If to is 0 or less, it
// reads to the end. An answer that is not the whole file says how long the file is.
func (v View) ReadRange(ctx context.Context, name string, from, to, limit int) (string, error) {
	lines, err := v.lines(ctx, name)
	if err != nil {
		return "", err
	}
	from = max(from, 1)
	if to <= 0 || to > len(lines) {
		to = len(lines)
	}
	switch {
	case from > len(lines):
		return "", fmt.Errorf("%s has only %s", name, gates.Count(len(lines), "line"))
	case from > to:
		return "", fmt.Errorf("the range %d-%d of %s ends before it starts", from, to, name)
	case len(lines) == 1 && lines[0] == "":
		return within(limit, "[the file is empty]\n"), nil
	}
	return within(limit, numbered(lines, from, to, limit)), nil
}

func numbered(lines []string, from, to, limit int) string {
	room := limit - len(readOn(len(lines), to))
	keep := maxReadLineLen
	notice := " [line cut; read it alone for more]"
	if from == to {
		keep = room
		notice = " [line cut; search for words in it to see other parts]"
	}
	// However long the first line is, some of it must fit, or reading on would get no further.
	keep = min(keep, room-len(fmt.Sprintf("%d: %s\n", to, notice)))

	var b strings.Builder
	for n := from; n <= to; n++ {
		line := fmt.Sprintf("%d: %s\n", n, shorten(clean(lines[n-1]), keep, notice))
		if b.Len()+len(line) > room {
			return b.String() + readOn(len(lines), n)
		}
		b.WriteString(line)
	}
	if from > 1 || to < len(lines) {
		fmt.Fprintf(&b, "[the file has %d lines]\n", len(lines))
	}
	return b.String()
}
