package repo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	maxExcerptLen = 200
	forTheRest    = "[cut: for the rest, search one file or folder, or read from the line given]\n"
	// allOfTheSource takes the place of forTheRest, and is no longer.
	allOfTheSource = "[every match in source and settings is shown]\n"
	// leftOutSummary is room for the heading of the files that are left out, and for their last line.
	leftOutSummary = 160
)

// hits are the numbers of the lines that were found in one file.
type hits struct {
	path    string
	numbers []int
}

// A listing shares a limit among the hits in many files.
type listing struct {
	view    View
	limit   int
	pattern pattern
	// pathOnEachLine is the form of Search. Otherwise a path stands above its lines.
	pathOnEachLine bool
	// sourceOnly has tests, docs and the later kinds named and counted, with none of their lines.
	sourceOnly bool
	// incomplete is set if there may be files with hits that were not read.
	incomplete bool
	// remark, if it is set, returns what is to follow a line.
	remark func(path string, lines []string, number int) string
}

// A section is one file's part of a listing.
type section struct {
	hits
	kind kind
	// rendered holds the first hits, as they are shown, and taken is how many of them have room.
	rendered []string
	taken    int
	// blanked is the file's text. It is read when the first line is needed, since blanking is slow.
	blanked []string
}

func (l listing) render(found []hits) string {
	var sections []*section
	for _, h := range found {
		sections = append(sections, &section{hits: h, kind: kindOf(h.path)})
	}
	slices.SortStableFunc(sections, func(a, b *section) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(len(b.numbers), len(a.numbers)))
	})
	ending := ""
	if l.incomplete {
		ending = stoppedEarly
	}
	if l.share(sections, l.limit-len(ending), 0) {
		return l.lines(sections) + ending
	}

	ending = cmp.Or(ending, forTheRest)
	room := l.limit - len(ending)
	notice := len(cutFrom(999, 9999))
	// The files that are left out may have a third of the room for their names. The second
	// sharing hands back what they do not need.
	l.share(sections, room-room/3, notice)
	if names := l.leftOut(sections, room/3); len(names)+leftOutSummary < room/3 {
		l.share(sections, room-len(names)-leftOutSummary, notice)
	}
	lines := l.lines(sections)
	isCut := func(s *section) bool { return s.kind <= support && s.taken < len(s.numbers) }
	if l.sourceOnly && !l.incomplete && !slices.ContainsFunc(sections, isCut) {
		ending = allOfTheSource
	}
	return lines + l.leftOut(sections, room-len(lines)) + ending
}

// share gives the files of one kind a line each in turn, and the next kind what room is left.
// It keeps perFile bytes for each file's notice, and reports whether every hit has room.
func (l listing) share(sections []*section, room, perFile int) bool {
	for _, s := range sections {
		s.taken = 0
	}
	for k := range kindCount {
		wanting := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return s.kind != k })
		if l.sourceOnly && k > support && len(wanting) > 0 {
			return false
		}
		for len(wanting) > 0 {
			for _, s := range wanting {
				room -= l.nextCost(s, perFile)
				if room < 0 {
					return false
				}
				s.taken++
			}
			wanting = slices.DeleteFunc(wanting, func(s *section) bool { return s.taken == len(s.numbers) })
		}
	}
	return true
}

func (l listing) nextCost(s *section, perFile int) int {
	if s.taken == len(s.rendered) {
		s.rendered = append(s.rendered, l.line(s, s.numbers[s.taken]))
	}
	cost := len(s.rendered[s.taken])
	if s.taken == 0 {
		cost += len(l.heading(s)) + perFile
	}
	if s.taken == len(s.numbers)-1 {
		cost -= perFile
	}
	return cost
}

func (l listing) heading(s *section) string {
	if l.pathOnEachLine {
		return ""
	}
	return l.view.label(s.path) + "\n"
}

func (l listing) line(s *section, number int) string {
	if s.blanked == nil {
		text, _ := l.view.ownText(s.path) // one that has gone since the scan has no lines
		s.blanked = l.view.blankedLines(text)
	}
	words := "[the file has changed]"
	if number <= len(s.blanked) {
		words = l.excerpt(s.blanked[number-1])
		if l.remark != nil {
			words += l.remark(s.path, s.blanked, number)
		}
	}
	if l.pathOnEachLine {
		return fmt.Sprintf("%s:%d: %s\n", l.view.label(s.path), number, words)
	}
	return fmt.Sprintf("%d: %s\n", number, words)
}

// excerpt returns a blanked line, or the part around its match if it is long.
func (l listing) excerpt(line string) string {
	const before = maxExcerptLen / 4
	line = strings.TrimSpace(clean(line))
	if len(line) > maxExcerptLen {
		if at := l.pattern.FindStringIndex(line); at != nil && at[1] > maxExcerptLen && at[0] > before {
			line = "[line cut] " + strings.ToValidUTF8(line[at[0]-before:], "")
		}
	}
	return shorten(line, maxExcerptLen, " [line cut]")
}

func (l listing) lines(sections []*section) string {
	if l.pathOnEachLine {
		sections = slices.SortedFunc(slices.Values(sections), func(a, b *section) int { return cmp.Compare(a.path, b.path) })
	}
	var b strings.Builder
	for _, s := range sections {
		if s.taken == 0 {
			continue
		}
		b.WriteString(l.heading(s))
		b.WriteString(strings.Join(s.rendered[:s.taken], ""))
		if s.taken < len(s.numbers) {
			b.WriteString(cutFrom(len(s.numbers)-s.taken, s.numbers[s.taken]))
		}
	}
	return b.String()
}

func cutFrom(more, next int) string { return fmt.Sprintf("[cut: %d more from line %d]\n", more, next) }

// leftOut names the files that have no line, with their numbers of hits, and counts those that
// there is no room to name.
func (l listing) leftOut(sections []*section, room int) string {
	var names []string
	var unnamed [kindCount]int
	room -= leftOutSummary
	for _, s := range sections {
		if s.taken > 0 {
			continue
		}
		name := ""
		if room > 0 {
			name = fmt.Sprintf("%s (%d)", l.view.label(s.path), len(s.numbers))
			room -= len(name) + len(", ")
		}
		if room > 0 {
			names = append(names, name)
		} else {
			unnamed[s.kind]++
		}
	}
	if counts := describeCounts(unnamed); counts != "" {
		names = append(names, "more files: "+counts)
	}
	if len(names) == 0 {
		return ""
	}
	return "[also in " + strings.Join(names, ", ") + "]\n"
}
