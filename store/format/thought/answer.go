package thought

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gatehouse/store/format/markdown"
)

// answerLabel starts each answer that we write.
const answerLabel = "A " + originPrefix

// AnswerLine returns the operator's answer to an open question, as one line that says where it came from.
func AnswerLine(answer, date, session string) string {
	return fmt.Sprintf("%s%s): %s [✓] [origin: solution-design SID:%s]", answerLabel, date, markdown.Inline(answer), session)
}

// Answer puts a line from AnswerLine under an open question, given as OpenQuestions spells it.
// found is true if the line stands there afterwards, and false if the question is no longer open.
// The edit adds one requirement, and changes no other, no byte that was there and not the hash.
func Answer(text, question, line string) (edited string, found bool, err error) {
	d := outline(text)
	var open []passage
	for _, p := range d.passages() {
		if p.question() != question {
			continue
		}
		if strings.Contains(p.whole.text, line) {
			return text, true, nil
		}
		if p.open {
			open = append(open, p)
		}
	}
	if !slices.Contains(d.openQuestions(), question) {
		return text, false, nil
	}
	// The reader forgives many layouts, so it is the judge of which placing does no harm.
	for _, place := range d.placings(open[0]) {
		answered := place.insert(text, line)
		emptied := place.insert(text, "")
		if d.gainsOnly(outline(answered), open[0], line) && d.readsAs(outline(emptied)) {
			return answered, true, nil
		}
	}
	return text, false, errors.New("an answer under the question would change what the file requires; " +
		`put the question on a line of its own that starts with "Q:", and close any code block or comment`)
}

// A placing is one way to put a line into a text: the end of the line above, and what goes around it.
type placing struct {
	at            int
	before, after string
}

func (p placing) insert(text, line string) string {
	return text[:p.at] + "\n" + p.before + line + p.after + text[p.at:]
}

// placings returns the ways to put an answer under p's question, from the most natural.
func (d document) placings(p passage) []placing {
	margin := d.margin(p.first)
	var all []placing
	for _, at := range []int{d.lineEnd(p.first.end), d.lineEnd(p.whole.end)} {
		// As an item, the answer keeps a list whole. A blank line keeps what follows out of the answer.
		for _, before := range []string{margin, margin + "- ", d.indentBelow(at) + "- "} {
			all = append(all, placing{at: at, before: before}, placing{at: at, before: before, after: "\n"})
		}
	}
	return all
}

// margin returns what lines an answer up with b's words, in the same quote and list item.
func (d document) margin(b block) string {
	lineStart := strings.LastIndex(d.text[:b.start], "\n") + 1
	marks := listMarker.FindStringSubmatch(d.text[lineStart:b.start])
	bullet := marks[1]
	return strings.TrimSuffix(marks[0], bullet) + strings.Repeat(" ", utf8.RuneCountInString(bullet))
}

// indentBelow returns the indent of the first line after an offset that shows anything.
func (d document) indentBelow(offset int) string {
	for _, l := range d.lines {
		if l.Start > offset && !l.Blank() {
			return strings.Repeat(" ", l.Indent())
		}
	}
	return ""
}

// lineEnd returns the end of the line that holds an offset, or of a comment that runs on from there.
func (d document) lineEnd(offset int) int {
	i := slices.IndexFunc(d.lines, func(l markdown.Line) bool { return l.End >= offset })
	for i+1 < len(d.lines) && d.endsInComment(d.lines[i], offset) {
		i++
	}
	return d.lines[i].End
}

// endsInComment reports whether a comment that opens after an offset is still open at the end of l.
func (d document) endsInComment(l markdown.Line, offset int) bool {
	rest := d.text[offset:l.End]
	opened := strings.LastIndex(rest, "<!--") > strings.LastIndex(rest, "-->")
	return opened && strings.Contains(d.text[l.End:], "-->")
}

// gainsOnly reports whether after is d with one more requirement: p's question and the line.
func (d document) gainsOnly(after document, p passage, line string) bool {
	requirements := after.requirements()
	i := slices.IndexFunc(requirements, func(r Requirement) bool {
		return r.Tier == answeredTier && strings.HasPrefix(r.Text, p.first.text) && strings.Contains(r.Text, line)
	})
	if i < 0 || !d.sameHash(after) {
		return false
	}
	stillOpen := slices.DeleteFunc(d.openQuestions(), func(q string) bool { return q == p.question() })
	others := slices.Delete(requirements, i, i+1)
	return Checklist(others) == Checklist(d.requirements()) && slices.Equal(after.openQuestions(), stillOpen)
}

// readsAs reports whether other has the requirements of d.
func (d document) readsAs(other document) bool {
	return slices.Equal(other.requirements(), d.requirements())
}
