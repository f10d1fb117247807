package solve

import (
	"slices"
	"strings"

	"gatehouse/engine/repo"
)

// relocate returns the lines that stand where a passage was. If its own have changed, it takes some more on each side.
func relocate(was repo.Passage, file []string) repo.Passage {
	const margin = 5
	start := bestStart(was, file)
	end := start + len(was.Lines)
	if start < 0 || end > len(file) || !slices.Equal(file[start:end], was.Lines) {
		start = max(start-margin, 0)
		end = min(end+margin, len(file))
	}
	if start >= end {
		return repo.Passage{Path: was.Path}
	}
	return repo.Passage{Path: was.Path, From: start + 1, To: end, Lines: file[start:end]}
}

// bestStart returns the index in a file at which most of a passage's lines match, and of several the nearest.
func bestStart(was repo.Passage, file []string) int {
	best := was.From - 1
	most := 0
	distance := func(start int) int { return max(start-was.From+1, was.From-1-start) }
	for start := 1 - len(was.Lines); start < len(file); start++ {
		n := matches(was.Lines, file, start)
		if n > most || n == most && distance(start) < distance(best) {
			best = start
			most = n
		}
	}
	return best
}

func matches(lines, file []string, start int) int {
	n := 0
	for i, line := range lines {
		at := start + i
		if at >= 0 && at < len(file) && line == file[at] && strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}
