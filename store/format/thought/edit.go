package thought

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

// originPrefix starts the tag on each line of an Entry.
const originPrefix = "(origin: solution-design "

// Entry returns a resolved Q&A entry that says where it came from.
func Entry(question, answer, date, session string) string {
	origin := originPrefix + date + ")"
	return fmt.Sprintf("Q %s: %s [✓]\nA %s: %s [origin: solution-design SID:%s]",
		origin, markdown.Inline(question), origin, markdown.Inline(answer), session)
}

// AppendQA adds the entries that text lacks to the end of its Q&A, and creates
// that section if need be.
func AppendQA(text string, entries []string) (string, error) {
	var fresh []string
	for _, e := range entries {
		if !strings.Contains(text, e) {
			fresh = append(fresh, e)
		}
	}
	if len(fresh) == 0 {
		return text, nil
	}
	d := outline(text)
	if !d.discovery.found {
		return "", errors.New(`it has no "# Discovery" section any more`)
	}
	block := strings.Join(fresh, "\n\n")
	if qa := d.own("Q&A"); qa.found {
		return d.insertKeepingHash(qa.end, block)
	}
	return d.insertKeepingHash(d.discovery.end, "## Q&A\n\n"+block)
}

// insertKeepingHash puts a block before a line, unless that would change a locked field.
func (d document) insertKeepingHash(line int, block string) (string, error) {
	edited := markdown.Insert(d.text, d.offset(line), block)
	if !d.sameHash(outline(edited)) {
		return "", errors.New("the addition would change a requirement that you fixed; look for a code block or comment that is never closed")
	}
	return edited, nil
}

// sameHash is true too if d is not valid, and so has no hash to keep.
func (d document) sameHash(after document) bool {
	if len(d.validate()) > 0 {
		return true
	}
	return len(after.validate()) == 0 && after.hash() == d.hash()
}

func pointerLine(stem string) string { return "- [[" + stem + "]]" }

// AddPointer makes "# Solution Design" link to the design file with that stem.
func AddPointer(text, stem string) (string, error) {
	d := outline(text)
	s := d.top("Solution Design")
	if !s.found {
		return d.insertKeepingHash(d.topPlace("Solution Design"), "# Solution Design\n\n"+pointerLine(stem))
	}
	link := regexp.MustCompile(`\[\[` + regexp.QuoteMeta(stem) + `[\]|#]`)
	for _, l := range d.lines[s.heading:s.end] {
		if !l.Code && link.MatchString(l.Text) {
			return text, nil
		}
	}
	// Above any inline design, so that the link is not read as part of it.
	end := min(s.end, markdown.SectionEnd(d.lines, s.heading, 6))
	return d.insertKeepingHash(end, pointerLine(stem))
}

// RemovePointer takes out the line that AddPointer wrote.
func RemovePointer(text, stem string) string {
	line := "\n\n" + pointerLine(stem) + "\n"
	return strings.Replace(text, line, "\n", 1)
}
