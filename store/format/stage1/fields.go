package stage1

import (
	"cmp"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

var (
	fieldLine  = regexp.MustCompile(`(?i)^\s*(?:[-*+•]\s+)?[*_]{0,2}(default|rationale|reason|tier|context|background|options?(?: considered)?|recommendation|recommended|risk(?: if wrong)?)\s*[*_]{0,2}\s*(?:[:：](?:\*\*|__|[*_]\s)?|\s[—–-]\s|$)\s*(.*)$`)
	otherField = regexp.MustCompile(`^(?:[-*+]\s+)?\*\*[^*]+(?:\*\*:|:\*\*)`)
)

// fields holds an item's lines by the field that they are in. What no field claims is its context.
type fields map[string][]markdown.Line

var fieldSynonyms = map[string]string{
	"reason":             "rationale",
	"background":         "context",
	"option":             "options",
	"options considered": "options",
	"option considered":  "options",
	"recommended":        "recommendation",
	"risk if wrong":      "risk",
}

func gather(lines []markdown.Line) fields {
	f := fields{}
	// The field in hand, and how far its label is indented.
	name := "context"
	indent := 0
	for _, l := range lines {
		if l.Level > 0 {
			l.Text = l.Title
		}
		if saysNothing(l) {
			continue
		}
		m := fieldLine.FindStringSubmatch(l.Text)
		withinOption := name == "options" && l.Indent() > indent+1
		labelled := m != nil && !l.Code && !withinOption
		isOption := optionStart.MatchString(withoutBullet(l.Text))
		awaitsOptions := name == "context" && !f.has("options")
		switch {
		case labelled:
			label := strings.ToLower(m[1])
			name = cmp.Or(fieldSynonyms[label], label)
			indent = l.Indent()
			l.Text = m[2]
		case awaitsOptions && isOption && bullet.MatchString(l.Text): // a list of options needs no label
			name = "options"
			indent = l.Indent()
		case !isOption && otherField.MatchString(l.Text):
			name = "context"
			l.Text = withoutBullet(l.Text)
		}
		f[name] = append(f[name], l)
	}
	return f
}

func (f fields) has(name string) bool { return len(f[name]) > 0 }

// text returns the words of the named fields on one line.
func (f fields) text(names ...string) string {
	var words []string
	for _, name := range names {
		for _, l := range f[name] {
			words = append(words, strings.Fields(l.Text)...)
		}
	}
	return strings.Join(words, " ")
}
