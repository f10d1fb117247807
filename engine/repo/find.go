package repo

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"gatehouse/safetext"
)

const (
	maxListed      = 150
	matchesPerFile = 8
	// A pattern can be made to take for ever.
	searchTime = 30 * time.Second
)

// List returns the files under a folder, or its subfolders where there are too many.
func (v View) List(ctx context.Context, dir string) (string, error) {
	specs, err := v.scope(dir)
	if err != nil {
		return "", err
	}
	all, err := v.listFiles(ctx, specs, "--others")
	if err != nil {
		return "", err
	}
	trackedButIgnored, err := v.listFiles(ctx, specs, "--ignored")
	if err != nil {
		return "", err
	}
	files := slices.DeleteFunc(all, func(name string) bool {
		_, ignored := slices.BinarySearch(trackedButIgnored, name)
		return ignored || !v.shows(name)
	})
	if len(files) == 0 {
		return "No files.\n", nil
	}
	// Go as deep as fits, and always one level below what was asked for.
	least := 1
	if specs[0] != "." {
		least = strings.Count(specs[0], "/") + 2
	}
	lines := files
	for depth := least + 3; len(lines) > maxListed && depth >= least; depth-- {
		lines = fold(files, depth)
	}
	var b strings.Builder
	for i, line := range lines {
		if i == maxListed || b.Len()+len(line) > MaxResult {
			fmt.Fprintf(&b, "[cut: %d more entries; search, or list a subfolder]\n", len(lines)-i)
			break
		}
		b.WriteString(safetext.Line(line) + "\n")
	}
	return b.String(), nil
}

// fold replaces the sorted files below depth with their folders.
func fold(files []string, depth int) (lines []string) {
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
		lines = append(lines, fmt.Sprintf("%s (%d files)", folder, i-first))
	}
	return lines
}

type match struct{ line, text string }

// Search returns the lines under a folder that match an extended regular
// expression. One with no capital letter ignores case.
func (v View) Search(ctx context.Context, pattern, dir string) (string, error) {
	specs, err := v.scope(dir)
	if err != nil {
		return "", err
	}
	args := []string{"--literal-pathspecs", "grep", "-I", "-n", "-z", "-E", "--no-color", "--untracked", "--exclude-standard"}
	if pattern == strings.ToLower(pattern) {
		args = append(args, "-i")
	}
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	out, more, err := v.Git(ctx, "", 4<<20, slices.Concat(args, []string{"-e", pattern, "--"}, specs)...)
	if err != nil {
		return "", err
	}
	files, found := v.matches(out)
	if len(files) > maxListed {
		files = files[:maxListed]
		more = true
	}
	ignored := map[string]bool{}
	if len(files) > 0 {
		if ignored, err = v.Ignored(ctx, files); err != nil {
			return "", err
		}
	}
	var b strings.Builder
	for _, name := range files {
		// git's word is not enough: the file must be one that could be read.
		rel, text, err := v.content(name)
		if err != nil || rel != name || ignored[name] {
			continue
		}
		var lines strings.Builder
		for _, m := range v.blankMatches(text, found[name][:min(len(found[name]), matchesPerFile)]) {
			fmt.Fprintf(&lines, "%s:%s: %s\n", safetext.Line(name), m.line, tidy(strings.TrimSpace(m.text)))
		}
		if extra := len(found[name]) - matchesPerFile; extra > 0 {
			fmt.Fprintf(&lines, "[cut: %d more in this file]\n", extra)
		}
		if b.Len()+lines.Len() > MaxResult {
			more = true
			break
		}
		b.WriteString(lines.String())
	}
	if more {
		b.WriteString("[cut: there are more matches; use a narrower pattern or folder]\n")
	} else if b.Len() == 0 {
		return "No matches.\n", nil
	}
	return b.String(), nil
}

// blankMatches blanks the matches in a file's text as a read of that file does.
func (v View) blankMatches(text string, matches []match) []match {
	raw := strings.Split(text, "\n")
	blanked := strings.Split(v.Blank(text), "\n")
	var safe []match
	for _, m := range matches {
		// git may count lines in another way, or the file may have changed since.
		if i := slices.Index(raw, strings.TrimSuffix(m.text, "\r")); i >= 0 {
			m.text = blanked[i]
		} else {
			m.text = v.Blank(m.text)
		}
		safe = append(safe, m)
	}
	return safe
}

// matches reads git grep's "path NUL line NUL text LF".
func (v View) matches(out []byte) (files []string, found map[string][]match) {
	found = map[string][]match{}
	for {
		name, rest, _ := bytes.Cut(out, []byte{0})
		line, rest, _ := bytes.Cut(rest, []byte{0})
		text, rest, whole := bytes.Cut(rest, []byte{'\n'})
		out = rest
		if !whole {
			return files, found
		}
		file := string(name)
		if found[file] == nil && v.shows(file) {
			files = append(files, file)
		}
		found[file] = append(found[file], match{line: string(line), text: string(text)})
	}
}

// Grep returns the lines under a folder that match a regular expression.
func (v View) Grep(ctx context.Context, pattern, dir string, limit int) (string, error) {
	found, err := v.Search(ctx, pattern, dir)
	return within(limit, found), err
}

// Rank returns the files that best match some plain words.
func (v View) Rank(ctx context.Context, words, dir string, limit int) (string, error) {
	return v.Grep(ctx, strings.Join(strings.Fields(regexp.QuoteMeta(strings.ToLower(words))), "|"), dir, limit)
}

// Symbol returns where a name is defined and used.
func (v View) Symbol(ctx context.Context, name, dir string, limit int) (string, error) {
	return v.Grep(ctx, `\b`+regexp.QuoteMeta(name)+`\b`, dir, limit)
}

// Map returns the files under a folder.
func (v View) Map(ctx context.Context, dir string, limit int) (string, error) {
	files, err := v.List(ctx, dir)
	if files == "No files.\n" {
		files = noFiles
	}
	return within(limit, files), err
}
