package agent

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/gates"
)

// An outline lays JSON out for a person while it arrives: a line for each value, under its
// key and indented by its depth. A value that is empty gets no line. A decoder cannot do
// this, because it gives nothing of a string before the string's end.
type outline struct {
	open []container
	// The rest is about the string or the bare word that is being read.
	inString, inValue bool
	key, escape       string
	// indent is that of the value's further lines.
	indent string

	// text and values are what the latest piece has added.
	text, values strings.Builder
	begun        bool
}

// A container is an object or a list that has not been closed.
type container struct {
	isList bool
	// name is the key that it stands under, and shown is true once a value in it has been.
	name  string
	shown bool
	// key is that of an object's present value. It is empty until the colon.
	key string
}

// deepest bounds the indent.
const deepest = 6

// add returns the text that a piece of JSON adds to the outline, and its values alone.
func (o *outline) add(piece string) (text, values string) {
	o.text.Reset()
	o.values.Reset()
	for _, c := range piece {
		switch {
		case o.inString:
			o.readString(c)
		case len(o.open) == 0 && c != '{':
			o.text.WriteString(withoutTabs(string(c))) // a model may say something first
			o.begun = true
		default:
			o.readSyntax(c)
		}
	}
	return o.text.String(), o.values.String()
}

func (o *outline) inner() *container { return &o.open[len(o.open)-1] }

func (o *outline) readSyntax(c rune) {
	if !unicode.IsSpace(c) && !strings.ContainsRune(`"{}[]:,`, c) {
		o.show(string(c)) // a number, true, false or null
		return
	}
	o.inValue = false
	switch c {
	case '"':
		o.inString = true
		o.key = ""
	case '{', '[':
		opened := container{isList: c == '['}
		if len(o.open) > 0 {
			opened.name = o.inner().key
		}
		o.open = append(o.open, opened)
	case '}', ']':
		o.open = o.open[:len(o.open)-1]
	case ':':
		o.inner().key = label(o.key)
	case ',':
		o.inner().key = ""
	}
}

// unfinishedEscape matches the start of an escape, and the first half of a pair.
var unfinishedEscape = regexp.MustCompile(`^(\\u[dD][89abAB][[:xdigit:]]{2})?(\\(u[[:xdigit:]]{0,3})?)?$`)

func (o *outline) readString(c rune) {
	switch {
	case c == '"' && !strings.HasSuffix(o.escape, `\`):
		o.inString = false
		o.escape = ""
		if o.inValue {
			o.values.WriteString(" ")
		}
	case c == '\\' || o.escape != "":
		o.readEscape(c)
	default:
		o.take(string(c))
	}
}

func (o *outline) readEscape(c rune) {
	o.escape += string(c)
	if unfinishedEscape.MatchString(o.escape) {
		return
	}
	meant := o.escape
	_ = json.Unmarshal([]byte(`"`+o.escape+`"`), &meant) // one that is invalid is shown as it came
	o.escape = ""
	o.take(meant)
}

var onOneLine = strings.NewReplacer("\n", " ", "\t", " ")

// take adds to a key or a value.
func (o *outline) take(text string) {
	const longestKey = 80
	if in := o.inner(); in.isList || in.key != "" {
		o.values.WriteString(onOneLine.Replace(text))
		o.show(text)
	} else if len(o.key) < longestKey {
		o.key += text
	}
}

func (o *outline) show(text string) {
	if !o.inValue {
		o.inValue = true
		o.startValue()
	}
	o.text.WriteString(strings.ReplaceAll(withoutTabs(text), "\n", "\n"+o.indent))
}

// startValue writes the headings that have waited for a value, and the start of its line.
func (o *outline) startValue() {
	lead := ""
	for depth := 1; depth < len(o.open); depth++ {
		c := &o.open[depth]
		switch {
		case c.name == "" && !c.shown:
			lead += "- "
		case c.name != "" && !c.shown:
			o.newLine(lead + c.name + gates.LabelEnd)
			lead = spaces(len(lead)) + "  "
		default:
			lead += "  "
		}
		c.shown = true
	}
	if o.inner().isList {
		lead += "- "
		o.newLine(lead)
	} else {
		o.newLine(lead + o.inner().key + gates.LabelEnd)
	}
	o.indent = spaces(len(lead))
}

// newLine leaves a blank line before each part of the outermost object.
func (o *outline) newLine(start string) {
	words := strings.TrimLeft(start, " ")
	depth := len(start) - len(words)
	switch {
	case !o.begun:
	case depth == 0:
		o.text.WriteString("\n\n")
	default:
		o.text.WriteString("\n")
	}
	o.begun = true
	o.text.WriteString(spaces(depth) + words)
}

func spaces(n int) string { return strings.Repeat(" ", min(n, 2*deepest)) }

// plainLabels stand in for the keys that would mean nothing to an operator.
var plainLabels = map[string]string{
	"cockburn_gate_results": "Tests of the design",
	"hard_gates":            "Tests of names and roles",
}

// label turns a key such as "change_log" into "Change log".
func label(key string) string {
	if plain, found := plainLabels[key]; found {
		return plain
	}
	words := strings.Join(strings.Fields(strings.ReplaceAll(key, "_", " ")), " ")
	if words == "" {
		return "?"
	}
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:]
}
