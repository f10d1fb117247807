package repo

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	maxListed = 150
	// listedForOthers is how many lines List keeps for what is not source.
	listedForOthers = 30
)

// List returns the files under a folder, one on a line. Where there are too many, source comes
// first, and subfolders stand for their files.
func (v View) List(ctx context.Context, dir string) (string, error) {
	files, err := v.listed(ctx, dir)
	if err != nil {
		return "", err
	}
	levels := v.levels(dir)
	switch {
	case len(files) == 0 && levels == 0:
		return "No files.\n", nil
	case len(files) == 0:
		return noFiles, nil
	}
	if len(v.Within) > 0 {
		specs, _ := v.scope(dir) // it has just been listed
		levels = v.levels(specs[0])
	}
	lines := files
	if !fitsList(lines) {
		lines = foldAroundSource(files, levels+1)
	}
	var b strings.Builder
	for i, line := range lines {
		if i == maxListed || b.Len()+len(line) > MaxResult {
			fmt.Fprintf(&b, "[cut: %d more entries; search, or list a subfolder]\n", len(lines)-i)
			break
		}
		b.WriteString(v.label(line) + "\n")
	}
	return b.String(), nil
}

// levels returns how far below the top a folder is.
func (v View) levels(dir string) int {
	rel, err := v.resolve(dir)
	if err != nil || rel == "." {
		return 0
	}
	return depth(rel) + 1
}

func fitsList(lines []string) bool {
	return len(lines) <= maxListed && len(strings.Join(lines, "\n")) < MaxResult
}

// foldAroundSource lists the source and then the rest, each as deep as fits and always to the least depth.
func foldAroundSource(files []string, least int) []string {
	var sources, others []string
	for _, name := range files {
		if kindOf(name) == source {
			sources = append(sources, name)
		} else {
			others = append(others, name)
		}
	}
	otherNoun := "files"
	if len(sources) > 0 {
		otherNoun = "other files"
	}
	fewest := fold(others, least, otherNoun)
	lines := deepestFold(sources, fewest[:min(len(fewest), listedForOthers)], least, "files")
	return append(lines, deepestFold(others, lines, least, otherNoun)...)
}

// deepestFold folds files no more than it must for them to fit beside some other lines.
func deepestFold(files, beside []string, least int, noun string) []string {
	lines := files
	for depth := least + 3; depth >= least && !fitsList(slices.Concat(lines, beside)); depth-- {
		lines = fold(files, depth, noun)
	}
	return lines
}

// fold replaces the sorted files below depth with their folders.
func fold(files []string, depth int, noun string) (lines []string) {
	for i := 0; i < len(files); {
		parts := strings.SplitAfterN(files[i], "/", depth+1)
		if len(parts) <= depth {
			lines = append(lines, files[i])
			i++
			continue
		}
		folder := strings.Join(parts[:depth], "")
		first := i
		for i < len(files) && strings.HasPrefix(files[i], folder) {
			i++
		}
		lines = append(lines, fmt.Sprintf("%s (%d %s)", folder, i-first, noun))
	}
	return lines
}
