package repo

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
)

const (
	// namesPerTurn is how many files one folder may name before the others have had their turn.
	namesPerTurn = 60
	deepestCount = 6
	mapNotice    = "[cut: files in brackets are only counted; list their folder, or search, to see them]\n"
)

// Map returns the files under a folder in at most limit bytes, with one line for each folder:
//
//	cmd/serve/: flags.go main.go (+2 test)
//	docs/** (120 doc, 3 asset)
//
// What does not fit is counted, and source is the last to be.
func (v View) Map(ctx context.Context, dir string, limit int) (string, error) {
	files, err := v.listed(ctx, dir)
	if err != nil {
		return "", err
	}
	o := outline{top: v.levels(dir)}
	for _, name := range files {
		if !binaryExtensions.Has(strings.ToLower(path.Ext(name))) {
			o.files = append(o.files, mapped{path: name, folder: path.Dir(name), kind: kindOf(name)})
		}
	}
	o.prioritise()
	if err := o.vet(ctx, v, limit); err != nil {
		return "", err
	}
	if len(o.files) == 0 {
		return within(limit, noFiles), nil
	}
	return within(limit, v.Blank(o.fit(limit))), nil
}

type mapped struct {
	path, folder string
	kind         kind
	// rank is the kind among which the file is named, and turn is how soon among those.
	rank kind
	turn int
}

// An outline names the first of its files, and counts the rest.
type outline struct {
	files []mapped
	// vetted is how many of the files have been read, and so may be named.
	vetted int
	// top is how far the folder that was asked for is below the root.
	top int
}

func (o *outline) prioritise() {
	type group struct {
		folder string
		kind   kind
	}
	o.latestFirst()
	seen := map[group]int{}
	for i := range o.files {
		f := &o.files[i]
		g := group{folder: f.folder, kind: f.kind}
		f.turn = seen[g] / namesPerTurn
		seen[g]++
		f.rank = f.kind
		// A README and the build files say what a project is.
		if depth(f.path) == o.top && seen[g] <= namesPerTurn/3 && (f.kind == doc || f.kind == support) {
			f.rank = source
		}
	}
	slices.SortStableFunc(o.files, func(a, b mapped) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.turn, b.turn), cmp.Compare(depth(a.path), depth(b.path)))
	})
}

// latestFirst turns each run of numbered or dated files around, since of a long series, such
// as migrations, the last are the ones that a change builds on.
func (o *outline) latestFirst() {
	for start := 0; start < len(o.files); {
		end := start
		for end < len(o.files) && o.files[end].folder == o.files[start].folder && isNumbered(o.files[end].path) {
			end++
		}
		slices.Reverse(o.files[start:end])
		start = max(end, start+1)
	}
}

func isNumbered(name string) bool { return unicode.IsDigit(rune(path.Base(name)[0])) }

// vet drops the files that a read would not show. It reads only as many as could be named.
func (o *outline) vet(ctx context.Context, v View, limit int) error {
	var shown []mapped
	rest := o.files
	for room := limit; room > 0 && len(rest) > 0; rest = rest[1:] {
		readable, err := v.readable(ctx, []string{rest[0].path})
		if err != nil {
			return err
		}
		if len(readable) > 0 {
			shown = append(shown, rest[0])
			room -= len(path.Base(rest[0].path))
		}
	}
	o.vetted = len(shown)
	o.files = slices.Concat(shown, rest)
	return nil
}

func (o *outline) fit(limit int) string {
	if whole := o.render(o.vetted, 0); o.vetted == len(o.files) && len(whole) <= limit {
		return whole
	}
	levels := o.levelsCounted(limit)
	tooMany := sort.Search(o.vetted+1, func(named int) bool { return len(o.render(named, levels)) > limit })
	return o.render(max(tooMany-1, 0), levels)
}

// levelsCounted returns how many levels of folders get counts of their own. If all the source
// can be named, it has the room. If not, half goes to showing where the rest of it is.
func (o *outline) levelsCounted(limit int) int {
	sources := sort.Search(len(o.files), func(i int) bool { return o.files[i].rank > source })
	for levels := 2; levels > 0 && sources <= o.vetted; levels-- {
		if len(o.render(sources, levels)) <= limit && len(o.render(0, levels)) <= limit/2 {
			return levels
		}
	}
	levels := 0
	for levels < deepestCount && len(o.render(0, levels+1)) <= limit/2 {
		levels++
	}
	return levels
}

// A mapLine is a folder with the names of its files, or a whole tree that is only counted.
type mapLine struct {
	names  []string
	counts [kindCount]int
	// first is the earliest kind on the line, by which the lines are ordered.
	first kind
}

// render names some files. The others are counted on their folder's line if it has one, or else
// under the folder that is some levels below the top. Only source goes deeper than two.
func (o *outline) render(named, levels int) string {
	lines := map[string]*mapLine{}
	lineFor := func(heading string, f mapped) *mapLine {
		if lines[heading] == nil {
			lines[heading] = &mapLine{first: f.rank}
		}
		return lines[heading]
	}
	for _, f := range o.files[:named] {
		line := lineFor(f.folder+"/:", f)
		line.names = append(line.names, path.Base(f.path))
	}
	for _, f := range o.files[named:] {
		line := lines[f.folder+"/:"]
		switch {
		case line != nil:
		case f.kind == source:
			line = lineFor(ancestor(f.folder, o.top+levels)+"/**", f)
		default:
			line = lineFor(ancestor(f.folder, o.top+min(levels, 2))+"/**", f)
		}
		line.counts[f.kind]++
	}

	headings := slices.SortedFunc(maps.Keys(lines), func(a, b string) int {
		byFolder := cmp.Compare(strings.TrimRight(a, ":*"), strings.TrimRight(b, ":*"))
		return cmp.Or(cmp.Compare(lines[a].first, lines[b].first), byFolder, cmp.Compare(b, a))
	})
	var b strings.Builder
	for _, heading := range headings {
		b.WriteString(clean(heading+lines[heading].String()) + "\n")
	}
	if named < len(o.files) {
		b.WriteString(mapNotice)
	}
	return b.String()
}

// ancestor returns the first levels of a folder's path.
func ancestor(folder string, levels int) string {
	parts := strings.SplitN(folder, "/", levels+1)
	return cmp.Or(strings.Join(parts[:min(len(parts), levels)], "/"), ".")
}

func (l *mapLine) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(slices.Values(l.names)) {
		if strings.Contains(name, " ") {
			name = strconv.Quote(name)
		}
		b.WriteString(" " + name)
	}
	switch counts := describeCounts(l.counts); {
	case counts == "":
	case len(l.names) > 0:
		fmt.Fprintf(&b, " (+%s)", counts)
	default:
		fmt.Fprintf(&b, " (%s)", counts)
	}
	return b.String()
}

// describeCounts returns words such as "3 test, 120 doc".
func describeCounts(counts [kindCount]int) string {
	var parts []string
	for k, n := range counts {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, kind(k)))
		}
	}
	return strings.Join(parts, ", ")
}
