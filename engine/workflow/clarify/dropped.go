package clarify

import (
	"regexp"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/secret"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// ourMarker matches the comment that tryLock writes.
var ourMarker = regexp.MustCompile(`^<!-- locked: \S+ \d{4}-\S+ -->$`)

// dropped returns the operator's lines that would be gone if a section had that body. It compares
// whole files, so it holds whatever the format takes for a section.
func (s *session) dropped(name, body string) []string {
	left := map[string]int{}
	for line := range strings.Lines(thought.WithSection(s.original, name, body, "")) {
		left[strings.TrimSpace(line)]++
	}
	var gone []string
	for line := range strings.SplitSeq(s.original+"\n"+s.answersFor(name), "\n") {
		words := strings.TrimSpace(line)
		switch {
		case left[words] > 0:
			left[words]--
		case words != "" && !movedDown(words, left) && !ourMarker.MatchString(words) && !isHint(words):
			gone = append(gone, secret.Blank(line, s.caller.Models.Keys))
		}
	}
	return gone
}

// movedDown reports whether a line is a heading with words after its colon, which now have a line of their own.
func movedDown(line string, lines map[string]int) bool {
	_, words, _ := strings.Cut(line, ":")
	words = strings.TrimLeft(words, "*_ ")
	return strings.HasPrefix(line, "## ") && words != "" && lines[words] > 0
}

// A loss is what a section's text drops of the operator's.
type loss struct {
	Section string   `json:"section"`
	Lines   []string `json:"lines"`
}

// losses returns what would be dropped if the sections were accepted as they are shown.
func (s *session) losses(sections ...thought.Section) []loss {
	var all []loss
	for _, section := range sections {
		if lines := s.dropped(section.Name, s.shown(section.Name)); len(lines) > 0 {
			all = append(all, loss{Section: section.Name, Lines: lines})
		}
	}
	return all
}

// acceptedLosses returns what the settled sections have dropped.
func (s *session) acceptedLosses() []loss {
	var all []loss
	for _, l := range s.locked {
		if len(l.dropped) > 0 {
			all = append(all, loss{Section: l.name, Lines: l.dropped})
		}
	}
	return all
}

// countLines returns such words as "3 lines".
func countLines(losses []loss) string {
	n := 0
	for _, l := range losses {
		n += len(l.Lines)
	}
	return gates.Count(n, "line")
}

func writeLosses(p *markdown.Page, lead string, losses []loss) {
	for _, l := range losses {
		p.Heading(3, lead+" "+l.Section)
		p.Fence("", strings.Join(l.Lines, "\n"))
	}
}

// droppedView puts what accepting would drop above the draft, so that one look shows both.
// later is what accept-all would drop besides.
func droppedView(section thought.Section, body string, here, later []loss) gates.View {
	var p markdown.Page
	writeLosses(&p, "! This drops or rewords these lines of your", here)
	p.Heading(3, "The "+section.Name+" as it would be")
	p.Raw(lineByLine(body))
	writeLosses(&p, "! Accept all also drops or rewords these lines of your", later)
	return gates.Markdown("dropped", "What it drops", p.String())
}
