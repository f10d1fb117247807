package sheet

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"gatehouse/gates"
	"gatehouse/internal/typedtext"
)

// A Fault is something wrong at a line of the text form. Its Text says how to cure it.
type Fault struct {
	Line int
	Text string
}

// Faults are all that is wrong with a text.
type Faults []Fault

func (all Faults) Error() string {
	lines := make([]string, len(all))
	for i, f := range all {
		lines[i] = fmt.Sprintf("line %d: %s", f.Line, f.Text)
	}
	return strings.Join(lines, "\n")
}

func (all *Faults) addf(line int, format string, args ...any) {
	*all = append(*all, Fault{Line: line, Text: fmt.Sprintf(format, args...)})
}

// A block is the lines of one slice, before their words are understood.
type block struct {
	// id is newSlice for a slice that is to be given one.
	id      string
	entries map[Field]*entry
}

// An entry is the words of one field, and the line that they start on.
type entry struct {
	line int
	text string
}

// line returns where a field is, or else where the block starts.
func (b block) line(f Field) int {
	if e := b.entries[f]; e != nil {
		return e.line
	}
	return b.entries[Name].line
}

const newSlice = "NEW"

var (
	labelled = regexp.MustCompile(`^([^:：]{1,20})[:：](.*)$`)
	// idLike is whatever was meant as a slice's id, so that a wrong one is told from a wrong field.
	idLike = regexp.MustCompile(`^(S[0-9]\S*|S-final|` + newSlice + `)$`)
)

// fieldNames has each field by the letters of its name, and of others that people try.
var fieldNames = map[string]Field{
	"description": Description,
	"acceptance":  Acceptance,
	"dependson":   DependsOn, "depends": DependsOn, "after": DependsOn,
	"model":    Model,
	"delivers": Delivers,
	"writes":   Writes, "files": Writes,
	"merges": merges, "merge": merges,
	"splitfrom": splitFrom,
}

// A scanner cuts a text into blocks.
type scanner struct {
	blocks []block
	faults Faults
	// last is the field that a line continues if it is indented further than lastIndent.
	last       *entry
	lastIndent int
}

func scan(text string) ([]block, Faults) {
	var s scanner
	for i, line := range strings.Split(typedtext.Clean(text), "\n") {
		s.take(i+1, line)
	}
	return s.blocks, s.faults
}

func (s *scanner) take(number int, line string) {
	words := strings.TrimSpace(line)
	indent := indentOf(line)
	label, rest := cutLabel(words)
	field, isField := fieldNames[gates.Letters(label)]
	continues := s.last != nil && indent > s.lastIndent
	switch {
	case words == "":
		s.last = nil
	case strings.HasPrefix(words, "#") && !continues:
	case isField && !strings.HasPrefix(words, "#"):
		s.addField(field, &entry{line: number, text: rest})
		s.lastIndent = indent
	case continues:
		s.last.text += "\n" + words
	case idLike.MatchString(ID(label)):
		s.blocks = append(s.blocks, block{id: ID(label), entries: map[Field]*entry{Name: {line: number, text: rest}}})
		s.last = nil
	default:
		s.faults.addf(number, "%q starts neither a slice, as \"S1: its name\" does, nor one of its fields "+
			"(description, acceptance, depends on, model, delivers, writes), each with a colon. "+
			"If it goes on from the line above, indent it further than that line", opening(words))
	}
}

func (s *scanner) addField(f Field, e *entry) {
	s.last = e
	if len(s.blocks) == 0 {
		s.faults.addf(e.line, "%q belongs to no slice; put a line such as \"S1: its name\" above it, or delete it", f)
		return
	}
	b := s.blocks[len(s.blocks)-1]
	if first := b.entries[f]; first != nil {
		s.faults.addf(e.line, "this slice has %q already, at line %d; keep one, or put \"new: its name\" above another slice's fields", f, first.line)
		return
	}
	b.entries[f] = e
}

func indentOf(line string) int {
	const tab = "    "
	spaces := strings.TrimSuffix(line, strings.TrimLeftFunc(line, unicode.IsSpace))
	return len([]rune(strings.ReplaceAll(spaces, "\t", tab)))
}

// cutLabel returns what comes before and after a line's first colon, or nothing if it has none near its start.
func cutLabel(words string) (label, rest string) {
	parts := labelled.FindStringSubmatch(words)
	if parts == nil {
		return "", ""
	}
	return strings.TrimSpace(parts[1]), parts[2]
}

// opening returns enough of a line to know it by.
func opening(words string) string {
	const most = 30
	if runes := []rune(words); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return words
}
