package stage1

import (
	"cmp"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

var (
	optionStart = regexp.MustCompile(`^(\*\*|__)?(?:(?i:option)\s+\(?([A-Za-z])\b\)?|\(([A-Za-z])\)|([A-Za-z])(?:\)|[.:]\B)|([A-Z])(?:\*\*|__)[:.]?\B)`)
	// Only these places hold the marker: the word may be part of a label, or negated.
	marker       = regexp.MustCompile(`(?i)\s*(?:(?:[—–]|\s--?)\s*[*_]*recommended[*_]*(?:\.?\s*$|\s*[:;,.]\s*|\s+[—–-]+\s+)|[*_]*[(\[]recommended[)\]][*_]*\s*[:—–]?\s*)`)
	leadingMarks = regexp.MustCompile(`^\s*(?:[:：.—–]|-+\s)\s*`)
	firstLetter  = regexp.MustCompile(`^[\s*_\x60]*(?:([A-Za-z])[*_\x60]*(?:$|[,.:;)]|\s+(?:[—–(-]|because\b|since\b|for\b|with\b|is\b|as\b))|([B-HJ-Z])\b)|(?i:\boption)\s+[*_]*\(?([A-Za-z])\b|\(([A-Z])\)|\b([A-Z])\)`)
)

// parseOption reads an option's line, without its bullet.
func parseOption(text string) (o Option, marked bool) {
	m := optionStart.FindStringSubmatch(text)
	if m == nil {
		return Option{}, false
	}
	id := strings.ToUpper(cmp.Or(m[2:]...)) // there is a group for each spelling of the letter
	bold := m[1]
	boldEndsAtLetter := m[5] != ""
	text = leadingMarks.ReplaceAllString(text[len(m[0]):], "")

	if label, rest, closed := strings.Cut(text, bold); bold != "" && !boldEndsAtLetter && closed {
		if strings.TrimSpace(label) != "" {
			return boldOption(id, label, rest)
		}
		text = leadingMarks.ReplaceAllString(rest, "")
	}
	if parts := marker.FindStringIndex(text); parts != nil {
		return trimmedOption(id, text[:parts[0]], text[parts[1]:]), true
	}
	label, why := cutLabel(text)
	return trimmedOption(id, label, why), false
}

// boldOption reads one whose label ends where its bold text does.
func boldOption(id, label, rest string) (o Option, marked bool) {
	marked = marker.MatchString(label) || marker.MatchString(rest)
	label = strings.TrimSpace(marker.ReplaceAllString(label, ""))
	why := leadingMarks.ReplaceAllString(marker.ReplaceAllString(rest, " "), "")
	return Option{ID: id, Label: strings.TrimRight(label, ".:"), Why: strings.TrimSpace(why)}, marked
}

func trimmedOption(id, label, why string) Option {
	return Option{ID: id, Label: strings.TrimSpace(label), Why: strings.TrimSpace(why)}
}

// cutLabel cuts at the first colon that is outside code, quotes and brackets.
func cutLabel(text string) (label, why string) {
	depth := 0
	quoted := false
	for i := range len(text) - 1 {
		switch c := text[i]; {
		case c == '`' || c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ':' && text[i+1] == ' ' && depth <= 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// splitInline cuts "(A) x, (B) y" where the next letter in order opens.
func splitInline(text string) []string {
	var parts []string
	for next := 'B'; next <= 'Z'; next++ {
		at := regexp.MustCompile(`\s(?:\*\*)?\(?(?i:` + string(next) + `)\)`).FindStringIndex(text)
		if at == nil {
			break
		}
		space := at[0]
		part := strings.TrimRight(text[:space], ",;/ ")
		parts = append(parts, strings.TrimSuffix(part, ", or"))
		text = text[space+1:]
	}
	return append(parts, text)
}

// options fills in a decision's options, and returns the one that is marked.
func (p *parser) options(d *Decision, lines []markdown.Line) (marked string) {
	for _, e := range p.entries(d, lines) {
		o, isMarked := parseOption(e.text)
		switch {
		case o.Label == "":
			p.problem(e.line, "option %s of %s has no label", o.ID, d.ID)
		case d.Option(o.ID).ID != "":
			p.problem(e.line, "%s has two options %s", d.ID, o.ID)
		case isMarked && marked == "":
			marked = o.ID
		}
		d.Options = append(d.Options, o)
	}
	return marked
}

// An entry is the whole text of one option, and the line that it starts at.
type entry struct {
	text string
	line int
}

// entries cuts up the field of options. What comes before the first joins d's context.
func (p *parser) entries(d *Decision, lines []markdown.Line) []entry {
	if len(lines) == 0 {
		return nil
	}
	// The first line is usually the rest of the label's, so the second shows the list's indent.
	listIndent := lines[min(1, len(lines)-1)].Indent()
	var entries []entry
	for i, l := range lines {
		text := strings.Join(strings.Fields(withoutBullet(l.Text)), " ")
		listed := bullet.MatchString(l.Text)
		lettered := optionStart.MatchString(text) && !l.Code
		nested := len(entries) > 0 && l.Indent() > listIndent+1
		switch {
		case text == "":
			continue
		case lettered && i == 0 && !listed:
			for _, part := range splitInline(text) {
				entries = append(entries, entry{text: part, line: l.Number})
			}
		case lettered && !nested:
			entries = append(entries, entry{text: text, line: l.Number})
		case listed && !nested:
			p.problem(l.Number, `an option of %s has no letter; write it as "  - A) label"`, d.ID)
		case len(entries) > 0:
			entries[len(entries)-1].text += " " + text
		default:
			d.Context = strings.TrimSpace(d.Context + " " + text)
		}
	}
	return entries
}

// recommended takes the first letter in the field, since later ones are asides, or
// else the option whose label the field opens with.
func recommended(d Decision) string {
	letter := ""
	if m := firstLetter.FindStringSubmatch(d.Recommendation); m != nil {
		letter = strings.ToUpper(cmp.Or(m[1:]...)) // there is a group for each spelling
	}
	if at := firstLetter.FindStringIndex(d.Recommendation); at != nil && at[0] <= len("**") {
		return letter // the field opens with it, perhaps in bold
	}
	opening := strings.ToLower(strings.TrimLeft(d.Recommendation, "*_"))
	for _, o := range d.Options {
		if strings.HasPrefix(opening, strings.ToLower(o.Label)) {
			return o.ID
		}
	}
	return letter
}
