package handoff

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gatehouse/internal/shell"
	"gatehouse/store/format/design"
)

// A Tree is a work tree.
type Tree struct {
	Top string
	// Find returns the files whose paths end so, in any letter case.
	Find func(suffix string) []string
}

// has reports whether a file or folder is there, or any that a pattern covers.
func (t Tree) has(target string) bool {
	if design.BadTarget(path.Clean(target)) != "" {
		return false
	}
	if _, err := os.Lstat(filepath.Join(t.Top, target)); err == nil {
		return true
	}
	if !isPattern(target) {
		return false
	}
	matches, _ := doublestar.Glob(os.DirFS(t.Top), target, doublestar.WithNoFollow()) // a bad pattern covers nothing
	return len(matches) > 0
}

// isPattern leaves out brackets, which some frameworks put into the names of files.
func isPattern(target string) bool { return strings.ContainsAny(target, "*?") }

// An unbuilt slice is one whose files are not all there.
type unbuilt struct {
	Slice
	missing []string
}

// unbuilt returns those that s rests on, in order. A file is put down to the first that writes it.
func (d Design) unbuilt(s Slice) []unbuilt {
	earlier, _ := d.around(s)
	var all []unbuilt
	seen := map[string]bool{}
	for _, e := range earlier {
		var missing []string
		for _, target := range e.Targets {
			removed := slices.ContainsFunc(earlier, func(by Slice) bool { return by.removes(target) })
			if !seen[target] && !removed && !d.Tree.has(target) {
				missing = append(missing, target)
			}
			seen[target] = true
		}
		if len(missing) > 0 {
			all = append(all, unbuilt{Slice: e, missing: missing})
		}
	}
	return all
}

// removes reports whether the slice says that it takes a file away, as in "Delete old.go" or "old.go (removed)".
func (s Slice) removes(target string) bool {
	words := strings.ReplaceAll(strings.Join(append([]string{s.Name, s.Description}, s.described...), "\n"), "`", "")
	if !strings.Contains(words, path.Base(target)) {
		return false
	}
	const verb = `(?:delet|remov|renam|mov)(?:e|es|ed|ing)`
	file := `(?:\S*/)?` + regexp.QuoteMeta(path.Base(target))
	return regexp.MustCompile(`(?i)\b` + verb + `:? (?:the )?(?:file )?` + file + `|` + file + ` (?:\(|is )` + verb + `[ ,.)]`).MatchString(words + " ")
}

// Unbuilt warns of the slices that s rests on, and whose files are missing. It must fit on a screen beside a
// question, so only the slice to build first is told in full.
func (d Design) Unbuilt(s Slice) []string {
	const most = 4
	all := d.unbuilt(s)
	if len(all) == 0 {
		return nil
	}
	warnings := []string{d.warning(s, all[0], most)}
	var rest []string
	for _, u := range all[1:] {
		rest = append(rest, u.ID+" ("+few(u.missing, most)+")")
	}
	if len(rest) > 0 {
		warnings = append(warnings, "Then build "+few(rest, most)+".")
	}
	return warnings
}

func (d Design) warning(s Slice, u unbuilt, mostFiles int) string {
	verb := "is"
	if len(u.missing) > 1 {
		verb = "are"
	}
	return fmt.Sprintf("%s rests on %s, which seems not to be built: %s %s missing. Build it first with `gatehouse solve %s --slice %s`.",
		s.ID, u.label(), few(u.missing, mostFiles), verb, shell.QuotePath(d.Name), shell.Quote(u.ID))
}

// few names the first items, and counts the rest.
func few(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
