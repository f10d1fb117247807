package handoff

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gatehouse/internal/wordset"
)

// A bearing is what the record shows of how a passage relates to a slice.
type bearing int

const (
	// unknown is that of a passage that is tied to no slice, or to one that this slice rests on.
	unknown bearing = iota
	direct
	// elsewhere is that of a passage that is tied only to slices that this one does not rest on.
	elsewhere
)

// marks are the words that tie a passage to a slice: ids, paths and names from the code.
type marks map[string]bool

var (
	token = regexp.MustCompile(`[A-Za-z0-9_](?:[A-Za-z0-9_./-]*[A-Za-z0-9_])?`)
	// codeName is one in snake_case or camelCase, which no sentence has by chance.
	codeName = regexp.MustCompile(`\b[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+\b|\b[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+\b`)
)

func (m marks) add(words ...string) {
	for _, word := range words {
		m[word] = true
	}
}

// addSlice adds what names a slice for certain.
func (m marks) addSlice(s Slice) {
	m.add(s.ID)
	for _, target := range s.Targets {
		m.add(target)
		if name := path.Base(target); path.Ext(name) != "" {
			m.add(name)
		}
	}
}

func (m marks) in(text string) bool {
	isMark := func(word string) bool { return m[word] || m[path.Base(word)] }
	return slices.ContainsFunc(token.FindAllString(text, -1), isMark) ||
		slices.ContainsFunc(codeName.FindAllString(text, -1), isMark)
}

// A sieve sorts a design's passages for one slice.
type sieve struct {
	slice                Slice
	own, earlier, others marks
	// stems are those of the slice's own words, and rivals those of each other slice.
	stems  marks
	rivals []marks
}

func (d Design) sieve(s Slice) sieve {
	v := sieve{slice: s, own: marks{}, earlier: marks{}, others: marks{}, stems: stemsOf(s.words())}
	v.own.addSlice(s)
	v.own.add(s.delivers...)
	v.own.add(codeName.FindAllString(s.words(), -1)...)
	earlier, others := d.around(s)
	for _, e := range earlier {
		v.earlier.addSlice(e)
	}
	for _, other := range others {
		if !other.all { // the closing slice's files are everybody's
			v.others.addSlice(other)
		}
	}
	for _, other := range slices.Concat(earlier, others) {
		if !other.all {
			v.rivals = append(v.rivals, stemsOf(other.words()))
		}
	}
	return v
}

func (s Slice) words() string { return s.Name + " " + s.Description + " " + s.Acceptance }

var (
	// stem is the start of a word, so that "retries" meets "retried". Short words say too little.
	stem        = regexp.MustCompile(`(\pL{4,5})\pL*`)
	commonStems = wordset.Of("that this with from when then than each every only they their them have does into after befor which while still never")
)

func stemsOf(text string) marks {
	stems := marks{}
	for _, m := range stem.FindAllStringSubmatch(strings.ToLower(text), -1) {
		if !commonStems.Has(m[1]) {
			stems.add(m[1])
		}
	}
	return stems
}

func (m marks) shared(other marks) int {
	n := 0
	for word := range m {
		if other[word] {
			n++
		}
	}
	return n
}

// resembles reports whether a passage has several of the slice's words, and no more of any other's.
// Many a test names no file. This only ever moves a passage up, and drops none.
func (v sieve) resembles(text string) bool {
	const several = 3
	stems := stemsOf(text)
	n := stems.shared(v.stems)
	return n >= several && !slices.ContainsFunc(v.rivals, func(rival marks) bool { return stems.shared(rival) > n })
}

func (v sieve) of(text string) bearing {
	// A path with a space or in another script is no token.
	isNamed := func(target string) bool { return strings.ContainsAny(target, "./") && strings.Contains(text, target) }
	switch {
	case v.slice.all:
		return direct
	case v.changesAnothersFile(text) && v.own.in(text):
		return unknown // it uses this slice's work, and is no part of it
	case v.own.in(text) || slices.ContainsFunc(v.slice.Targets, isNamed) || v.resembles(text):
		return direct
	case v.others.in(text) && !v.earlier.in(text):
		return elsewhere
	}
	return unknown
}

var openingPath = regexp.MustCompile("^`?([^\\s`:]+)`?(?: \\(new\\))?: ")

// changesAnothersFile reports whether a passage opens with a file that only other slices write.
func (v sieve) changesAnothersFile(text string) bool {
	m := openingPath.FindStringSubmatch(text)
	return m != nil && v.others[m[1]] && !slices.Contains(v.slice.Targets, m[1])
}

// split returns the passages that bear on the slice, and all the others. It is for what binds, of which nothing is dropped.
func (v sieve) split(passages []string) (bearing, rest []string) {
	for _, p := range passages {
		if v.of(p) == direct {
			bearing = append(bearing, p)
		} else {
			rest = append(rest, p)
		}
	}
	return bearing, rest
}

// sift is split without the passages that are about other slices' work.
func (v sieve) sift(passages []string) (bearing, rest []string) {
	return v.split(slices.DeleteFunc(slices.Clone(passages), func(p string) bool { return v.of(p) == elsewhere }))
}
