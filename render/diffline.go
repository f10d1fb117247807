package render

import (
	"regexp"
	"strings"
	"sync"
)

// A diffLine is one line of a diff, without its mark.
type diffLine struct {
	text string
	// prose is true for a line of markdown that is not code.
	prose bool
}

// A diff has only scraps of its document, too few to parse, so its lines are known by their starts.
var (
	headingStart = regexp.MustCompile(`^(#{1,6}) +(\S.*)`)
	itemStart    = regexp.MustCompile(`^( *)[-*] +`)
	codeStart    = regexp.MustCompile(`^(?:\t|    )\s*[^-*+\d\s]`)
	fenceStart   = regexp.MustCompile("^[ >]*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)([^`]*)$")
)

func (l diffLine) written() []span { return []span{{text: printableLine(l.text)}} }

// read returns the line without the marks of a heading or of emphasis. Code keeps its
// backticks, because colour here tells what went from what came.
func (l diffLine) read() []span {
	if !l.prose {
		return l.written()
	}
	level, text := l.heading()
	text = printableLine(text)
	var spans []span
	if m := itemStart.FindStringSubmatch(text); m != nil && level == 0 {
		spans = []span{{text: m[1] + "• "}}
		text = text[len(m[0]):]
	}
	spans = append(spans, withTicks(readInline(text))...)
	for i := range spans {
		spans[i].bold = spans[i].bold || level > 0
	}
	return spans
}

// heading returns a level and a title, or else 0 and the whole line.
func (l diffLine) heading() (level int, title string) {
	if m := headingStart.FindStringSubmatch(l.text); m != nil && l.prose {
		return len(m[1]), m[2]
	}
	return 0, l.text
}

// A diffSide follows the fences of the old or the new document through a hunk.
type diffSide struct{ openFence string }

func (s *diffSide) line(text string) diffLine {
	m := fenceStart.FindStringSubmatch(text)
	if m == nil {
		return diffLine{text: text, prose: s.openFence == "" && !codeStart.MatchString(text)}
	}
	marks := m[1]
	bare := strings.TrimSpace(m[2]) == ""
	switch {
	case s.openFence == "":
		s.openFence = marks
	case bare && strings.HasPrefix(marks, s.openFence):
		s.openFence = ""
	}
	return diffLine{text: text}
}

// The marks beside a diff's lines.
const (
	keptMark    = "  "
	removedMark = "- "
	addedMark   = "+ "
)

// lineBlock draws spans beside a mark, on every row that they take.
func lineBlock(mark string, line diffLine, spans func() []span) Block {
	return Block{
		Quote:   mark + line.text,
		Changed: mark != keptMark,
		plain:   func() string { return mark + words(spans()) },
		draw: func(p Pen, width int) []string {
			k := p.diffInk(mark, line)
			return indent(fold(p.paintDiff(spans(), k), width-len(mark)), k.on(mark), k.on(mark))
		},
	}
}

// paintDiff keeps the ink from the words that both versions of a line have.
func (t Theme) paintDiff(spans []span, k ink) string {
	var b strings.Builder
	for i, s := range spans {
		if s.shared {
			b.WriteString(t.paint(spans[i:i+1], ink{}))
		} else {
			b.WriteString(t.paint(spans[i:i+1], k))
		}
	}
	return b.String()
}

func (t Theme) diffInk(mark string, line diffLine) ink {
	level, _ := line.heading()
	switch {
	case mark == removedMark:
		return ink{color: t.red()}
	case mark == addedMark:
		return ink{color: t.green()}
	case level > 0:
		return ink{}
	}
	return ink{color: t.muted()}
}

// rewordedBlocks sets the old words over the new, each with what differs underlined. So the
// marks tell them apart with no colour, and no row holds a sentence that neither version has.
// Plain text has no underline, and gets one line with brackets.
func rewordedBlocks(old, fresh diffLine) (then, now Block) {
	compared := sync.OnceValue(func() rewording { return reword(old, fresh) })
	then = lineBlock(removedMark, old, func() []span { return compared().then() })
	then.Changed = false
	then.plain = func() string { return "" }
	now = lineBlock(addedMark, fresh, func() []span { return compared().now() })
	now.plain = func() string { return "~ " + compared().merged() }
	return then, now
}
