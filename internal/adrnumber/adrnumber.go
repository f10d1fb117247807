// Package adrnumber owns the numbers that the names of a project's decision records start with.
package adrnumber

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

// Names returns the paths for a new record in a folder under root, from the next free number on.
// The number is written as the highest there is, with the same prefix and width.
func Names(root, folder, title string) func(n int) string {
	last := serial{width: 4}
	if series := serialsIn(filepath.Join(root, folder)); len(series) > 0 {
		last = series[len(series)-1]
	}
	return func(n int) string {
		return path.Join(folder, fmt.Sprintf("%s%0*d-%s.md", last.prefix, last.width, last.number+n, markdown.Slug(title)))
	}
}

// Taken reports whether some record under root has the number of a path that Names gave.
func Taken(root, file string) bool {
	ours, _ := readSerial(path.Base(file))
	series := serialsIn(filepath.Join(root, path.Dir(file)))
	return slices.ContainsFunc(series, func(s serial) bool { return s.number == ours.number })
}

// A serial is the start of a record's name, such as "ADR-0007".
type serial struct {
	prefix        string
	number, width int
}

var (
	serialStart = regexp.MustCompile(`(?i)^((?:m?adr|decision|dr)[-_ ]?)?(\d{1,9})(?:[-_. ]|$)`)
	dateStart   = regexp.MustCompile(`^(?:(?:19|20)\d\d[-_.][01]?\d[-_.][0-3]?\d|[0-3]?\d[-_.][0-3]?\d[-_.](?:19|20)?\d\d)(?:\D|$)`)
	// A year, a date or time without dashes, or the nines that put a template last.
	doubtful = regexp.MustCompile(`^(?:(?:19|20)\d\d|[1-9]\d{5,}|9{2,})$`)
	document = regexp.MustCompile(`(?i)\.(?:md|mdx|markdown|adoc|asciidoc|rst|org|txt)$`)
)

func (s serial) isDoubtful() bool {
	return doubtful.MatchString(fmt.Sprintf("%0*d", s.width, s.number))
}

func readSerial(name string) (s serial, ok bool) {
	match := serialStart.FindStringSubmatch(name)
	if match == nil {
		return serial{}, false
	}
	prefix := match[1]
	digits := match[2]
	if dateStart.MatchString(name[len(prefix):]) {
		return serial{}, false
	}
	number, _ := strconv.Atoi(digits) // the pattern has checked it
	return serial{prefix: prefix, number: number, width: len(digits)}, true
}

// serialsIn returns those of the records in a folder and below it, in order. A doubtful number
// counts only where the series has come close to it.
func serialsIn(folder string) []serial {
	const near = 20
	found := numberedIn(folder)
	slices.SortStableFunc(found, func(a, b serial) int { return a.number - b.number })
	var series []serial
	highest := 0
	for _, s := range found {
		if s.isDoubtful() && s.number > highest+near {
			continue
		}
		series = append(series, s)
		highest = s.number
	}
	return series
}

// numberedIn takes in subfolders, since a record that was archived or filed by topic keeps its number.
func numberedIn(folder string) []serial {
	var found []serial
	_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return nil //nolint:nilerr // there may be no folder yet
		}
		name := entry.Name()
		s, numbered := readSerial(name)
		// A folder may be one record, with its pictures. One that is only named 2025 or 03 is not.
		isRecordFolder := entry.IsDir() && numbered && len(name) > len(s.prefix)+s.width
		switch {
		case isRecordFolder:
			found = append(found, s)
		case entry.IsDir() && strings.HasPrefix(name, "."):
			return fs.SkipDir
		case numbered && !entry.IsDir() && document.MatchString(name):
			found = append(found, s)
		}
		return nil
	})
	return found
}
