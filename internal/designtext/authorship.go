package designtext

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/internal/stamp"
	"gatehouse/store/format/designdoc"
)

// An Authorship follows the operator's lines from one version of a document to the next.
// Its zero value knows of none.
type Authorship struct {
	origins map[string]origin
	// spellings has the file's form of each line that Adopt has unescaped.
	spellings map[string]string
	// Replaced holds each passage of theirs that somebody else has changed or taken out.
	Replaced []Passage
}

type origin int

const (
	byModel origin = iota
	typed
	// retouched is a line of the operator's, of which a model has changed plain words only.
	retouched
)

// A Passage is lines of the operator's, as they wrote them.
type Passage struct {
	Section string `json:"section"`
	Text    string `json:"text"`
	// Why says what replaced them.
	Why string `json:"why"`
}

// Adopt returns the first version of the operator's draft, all of which is theirs. If an earlier
// session wrote it, its escapes are undone until it is written again, and its review is retired.
func (a *Authorship) Adopt(draft designdoc.Document) designdoc.Document {
	if stamp.Read(string(draft)).Status != stamp.Unstamped {
		draft = a.withoutEscapes(draft)
	}
	doc := Retired(draft)
	a.Typed("", doc)
	return doc
}

// Typed takes the lines that are new in a version for the operator's.
func (a *Authorship) Typed(was, now designdoc.Document) {
	if a.origins == nil {
		a.origins = map[string]origin{}
	}
	had := lineCounts(was)
	for line, n := range lineCounts(now) {
		if n > had[line] {
			a.origins[line] = typed
		}
	}
}

// HasTyped reports whether a version has any line that Lost would miss in the next.
func (a *Authorship) HasTyped(doc designdoc.Document) bool {
	for line := range lineCounts(doc) {
		if a.origins[line] == typed {
			return true
		}
	}
	return false
}

// Rewritten keeps what a version that the operator did not type has lost of their lines.
func (a *Authorship) Rewritten(was, now designdoc.Document, why string) {
	for _, p := range a.Lost(was, now) {
		p.Why = why
		a.Replaced = append(a.Replaced, p)
	}
	for _, h := range hunks(was, now) {
		for _, line := range h.added {
			isRetouch := func(old string) bool {
				return a.origins[old] != byModel && a.spellings[old] == "" && differsInPlainWords(old, line)
			}
			if a.origins[line] == byModel && slices.ContainsFunc(h.removed, isRetouch) {
				a.origins[line] = retouched
			}
		}
	}
}

// Lost returns the operator's passages that one version has and the next lacks. A passage that only moves is not lost.
func (a *Authorship) Lost(was, now designdoc.Document) []Passage {
	had := lineCounts(was)
	has := lineCounts(now)
	var lost []Passage
	for _, h := range hunks(was, now) {
		own := slices.DeleteFunc(h.removed, func(line string) bool { return !isBlank(line) && a.origins[line] != typed })
		if slices.ContainsFunc(own, func(line string) bool { return has[line] < had[line] }) {
			lost = append(lost, Passage{Section: sectionAt(was, h.start), Text: strings.Trim(strings.Join(own, "\n"), "\n")})
		}
	}
	return lost
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// lineCounts leaves out the blank lines.
func lineCounts(doc designdoc.Document) map[string]int {
	counts := map[string]int{}
	for line := range strings.SplitSeq(string(doc), "\n") {
		if !isBlank(line) {
			counts[line]++
		}
	}
	return counts
}

// A hunk is whole lines that gave way to others, from an offset in the earlier version.
type hunk struct {
	start          int
	removed, added []string
}

func hunks(was, now designdoc.Document) []hunk {
	before := string(was) + "\n"
	var all []hunk
	for _, e := range udiff.Lines(before, string(now)+"\n") {
		all = append(all, hunk{start: e.Start, removed: strings.Split(before[e.Start:e.End], "\n"), added: strings.Split(e.New, "\n")})
	}
	return all
}

// marks are the characters that can be markup within a line.
const marks = "\\*_~`$&<[]"

func differsInPlainWords(old, now string) bool {
	start := sharedStart(old, now)
	// A mark just before the change, such as the "<" of a comparison, could take on another meaning.
	if start == 0 || strings.ContainsAny(old[start-1:start], "<&]\\") {
		return false
	}
	old = old[start:]
	now = now[start:]
	for old != "" && now != "" && old[len(old)-1] == now[len(now)-1] {
		old = old[:len(old)-1]
		now = now[:len(now)-1]
	}
	return !strings.ContainsAny(old+now, marks)
}

func sharedStart(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
