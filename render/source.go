package render

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// Source cuts a file into a block for each line, so that line n is block n-1. The lines have
// their numbers and the colours of the file's language, and those in marked have an arrow.
func Source(path, text string, marked ...int) []Block {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	file := &sourceFile{name: filepath.Base(path), digits: len(strconv.Itoa(len(lines))), marked: map[int]bool{}}
	for _, number := range marked {
		file.marked[number] = true
	}
	blocks := make([]Block, 0, len(lines))
	start := 0
	for len(lines) > 0 {
		run := &sourceRun{file: file, first: len(blocks) + 1, lines: lines[:runLength(lines)]}
		for i, line := range run.lines {
			draw := func(p Pen, width int) []string { return run.draw(p.Theme, i, width) }
			blocks = append(blocks, Block{Quote: line, Start: start, End: start + len(line), draw: draw})
			start += len(line) + len("\n")
		}
		lines = lines[len(run.lines):]
	}
	return blocks
}

type sourceFile struct {
	name string
	// digits is the width of the last line's number.
	digits int
	marked map[int]bool
}

// A sourceRun is lines that are coloured together, when the first of them is drawn.
type sourceRun struct {
	file *sourceFile
	// first is the number of its first line.
	first int
	lines []string

	mu       sync.Mutex
	theme    Theme
	coloured []string
}

// runLength ends a run before a line at the margin that follows a blank one, if it can.
// Such a line is seldom inside a comment or a string, whose colour a cut would lose.
func runLength(lines []string) int {
	const (
		shortest = 100
		longest  = 300
	)
	most := min(len(lines), longest)
	for i := shortest; i < most; i++ {
		atMargin := strings.IndexAny(lines[i], " \t\r") != 0 && lines[i] != ""
		if atMargin && strings.TrimSpace(lines[i-1]) == "" {
			return i
		}
	}
	return most
}

func (r *sourceRun) draw(t Theme, i, width int) []string {
	number := r.first + i
	gutter := t.Muted().Render(fmt.Sprintf("  %*d  ", r.file.digits, number))
	if r.file.marked[number] {
		gutter = t.Warning().Bold(true).Reverse(true).Render(fmt.Sprintf("→ %*d ", r.file.digits, number)) + " "
	}
	return t.codeLine(r.colouredIn(t)[i], gutter, width)
}

func (r *sourceRun) colouredIn(t Theme) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.coloured == nil || r.theme != t {
		r.theme = t
		lines := make([]string, len(r.lines))
		for i, line := range r.lines {
			lines[i] = printableLine(line)
		}
		r.coloured, _ = t.highlight(r.file.name, lines)
	}
	return r.coloured
}
