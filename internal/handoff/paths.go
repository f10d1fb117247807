package handoff

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/design"
)

// A PR's files were written for people, so they may be "the retry worker" as well as "worker.py (new)".

var (
	// fileEntry runs to a comma or a semicolon that is not in brackets.
	fileEntry = regexp.MustCompile(`(?:\([^()]*\)|\{[^{}]*\}|[^,;、，])+`)
	aside     = regexp.MustCompile(`(?:^|\s)\([^()]*\)(?:[\s.]|$)`)
	braces    = regexp.MustCompile(`\{([^{}]*,[^{}]*)\}`)
	linked    = regexp.MustCompile(`\[([^\[\]]*)\]\([^()]*\)`)
	// A place within a file is given as "a.go:12", "a.go#L12" or "a.py::test".
	placeInFile = regexp.MustCompile(`(?::\d+(?:-\d+)?|#L\d.*|::.*)$`)
	extension   = regexp.MustCompile(`\.[a-z][a-z0-9]{0,9}$`)
	// These have a slash, a dot or neither, and yet are what they do not seem to be.
	notFiles   = regexp.MustCompile(`^(?:e\.g|i\.e|and/or|[A-Z]+/[A-Z]+|(?:Node|Next|Nuxt|Vue|React)\.js)$`)
	usualFiles = []string{"Makefile", "Dockerfile", "Gemfile", "Procfile", "Justfile", "LICENSE", "CODEOWNERS"}
)

// targets returns the paths among a PR's files, and each entry that says more than its paths.
func (t Tree) targets(files []string) (paths, described []string) {
	list := strings.ReplaceAll(strings.Join(files, ", "), "`", "")
	for _, entry := range fileEntry.FindAllString(linked.ReplaceAllString(list, "$1"), -1) {
		entry = strings.TrimSpace(entry)
		found := t.pathsIn(entry)
		for _, p := range found {
			if !slices.Contains(paths, p) {
				paths = append(paths, p)
			}
		}
		if entry != "" && !slices.Equal(found, []string{strings.TrimRight(entry, "/.")}) {
			described = append(described, entry)
		}
	}
	return paths, described
}

func (t Tree) pathsIn(entry string) []string {
	entry = strings.TrimSpace(aside.ReplaceAllString(entry, " "))
	if !isPattern(entry) && t.has(entry) {
		return []string{path.Clean(entry)}
	}
	words := strings.Fields(braces.ReplaceAllStringFunc(entry, func(set string) string { return strings.ReplaceAll(set, " ", "") }))
	var paths []string
	for _, word := range words {
		for _, name := range expanded(bare(word)) {
			if t.isPath(name) {
				paths = append(paths, t.resolved(name)...)
			}
		}
	}
	return paths
}

// bare takes the marks of a sentence off a word.
func bare(word string) string {
	word = strings.TrimRight(strings.Trim(word, `"'“”`), ".:")
	if inner, bold := strings.CutPrefix(word, "**"); bold && strings.HasSuffix(inner, "**") {
		word = strings.TrimSuffix(inner, "**")
	}
	return placeInFile.ReplaceAllString(word, "")
}

// expanded makes two names of "a/{b,c}.go".
func expanded(word string) []string {
	at := braces.FindStringSubmatchIndex(word)
	if at == nil {
		return []string{word}
	}
	var names []string
	for choice := range strings.SplitSeq(word[at[2]:at[3]], ",") {
		names = append(names, word[:at[0]]+choice+word[at[1]:])
	}
	return names
}

// isPath is true for a word with an extension, and for a folder that is there or is under one that is.
func (t Tree) isPath(word string) bool {
	if design.BadTarget(path.Clean(word)) != "" || notFiles.MatchString(word) || strings.Contains(word, "...") {
		return false
	}
	top, _, isNested := strings.Cut(path.Clean(word), "/")
	isFolder := strings.HasSuffix(word, "/") || isNested && t.has(top)
	return isFolder || extension.MatchString(word) || slices.Contains(usualFiles, path.Base(word))
}

// resolved returns the target that a path stands for, or none if that is not clear. A pattern
// stands for its folder, and a name that is not at the top for the one file that ends with it.
func (t Tree) resolved(name string) []string {
	name = path.Clean(name)
	for isPattern(name) {
		name = path.Dir(name)
	}
	if name == "." {
		return nil
	}
	if t.has(name) {
		return []string{name}
	}
	namesakes := slices.DeleteFunc(t.Find("/"+name), func(file string) bool { return !strings.HasSuffix(file, "/"+name) })
	switch len(namesakes) {
	case 0:
		return []string{name}
	case 1:
		return namesakes
	}
	return nil
}
