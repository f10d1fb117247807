package secret

import "strings"

// Within reports whether a passage that may have been blanked stands in a text. Each Mark
// stands for any words.
func Within(text, passage string) bool {
	for piece := range strings.SplitSeq(passage, Mark) {
		_, rest, found := strings.Cut(text, piece)
		if !found {
			return false
		}
		text = rest
	}
	return true
}

// Fits reports whether blanked is text, or could be text with secrets blanked.
func Fits(text, blanked string) bool {
	const edge = "\x00"
	return Within(edge+text+edge, edge+blanked+edge)
}

// Restore is for a model's new version of an original that it saw blanked. It replaces each
// Mark with the secret of the original that stood among the most alike words.
func Restore(revised, original string, keys []string) string {
	marks := indexes(revised, Mark)
	if len(marks) == 0 {
		return revised
	}
	sources := Find(original, keys)
	// A Mark that the original has itself stays one.
	for _, start := range indexes(original, Mark) {
		sources = append(sources, Finding{Start: start, End: start + len(Mark)})
	}
	if len(sources) == 0 {
		return revised
	}
	var b strings.Builder
	done := 0
	for _, start := range marks {
		end := start + len(Mark)
		source := mostAlike(original, sources, revised[:start], revised[end:])
		b.WriteString(revised[done:start])
		b.WriteString(original[source.Start:source.End])
		done = end
	}
	b.WriteString(revised[done:])
	return b.String()
}

// mostAlike returns the source whose surroundings share the most with before and after.
func mostAlike(original string, sources []Finding, before, after string) Finding {
	best := sources[0]
	most := 0
	for _, source := range sources {
		shared := commonEnd(original[:source.Start], before) + commonStart(original[source.End:], after)
		if shared > most {
			best = source
			most = shared
		}
	}
	return best
}

func commonStart(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonEnd(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
