package thought

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

func (f field) problem(line int, format string, args ...any) markdown.Problem {
	return markdown.Problem{Line: line, Message: fmt.Sprintf(format, args...), Code: f.code}
}

func (d document) validate() []markdown.Problem {
	var problems []markdown.Problem
	for _, f := range lockedFields {
		if problem, faulty := d.fault(f); faulty {
			problems = append(problems, problem)
		}
	}
	return problems
}

// fault returns what keeps a locked field from being valid, if anything does.
func (d document) fault(f field) (markdown.Problem, bool) {
	s := d.fields[f.name]
	if !s.found {
		return d.missing(f, 2, d.lines[d.discovery.heading:d.discovery.end]), true
	}
	heading := d.lines[s.heading].Number
	content := d.content(s)
	if line, empty := placeholder(content); empty {
		if line == 0 {
			return f.problem(heading, "%s is empty; write %s", f.name, f.wanted), true
		}
		return f.problem(line, "%s holds only a placeholder; write %s", f.name, f.wanted), true
	}
	if f.key != metrics {
		return markdown.Problem{}, false
	}
	line, hasValue := findOMTM(content)
	switch {
	case hasValue:
		return markdown.Problem{}, false
	case line == 0:
		return f.problem(heading, "Metrics has no OMTM line; add %s", f.wanted), true
	}
	const example = "OMTM: share of orders shipped in a day"
	return f.problem(line, "the OMTM line has no value; name the metric on the same line, as in %q", example), true
}

// missing points at the line that was most likely meant as the heading.
func (d document) missing(f field, level int, among []markdown.Line) markdown.Problem {
	heading := strings.Repeat("#", level) + " " + f.name
	meant := func(l markdown.Line) bool {
		_, titled := matchTitle(l.Title, f.name)
		return titled || strings.EqualFold(strings.TrimFunc(l.Text, notWord), f.name)
	}
	for _, l := range among {
		if !meant(l) {
			continue
		}
		if l.Code {
			return f.problem(l.Number, "%q is inside a code block; close the block before it", heading)
		}
		return f.problem(l.Number, "%q must be written %q", strings.TrimSpace(l.Text), heading)
	}
	for _, l := range d.lines {
		if l.Level == level && meant(l) {
			return f.problem(l.Number, `%q is outside "# Discovery", which ends at the next "# " heading; move it inside`, heading)
		}
	}
	return f.problem(d.discovery.heading+1, "there is no %q heading; add it, with %s", heading, f.wanted)
}

// strays finds what was probably meant for Discovery and stands outside it.
func (d document) strays() []markdown.Problem {
	const message = `%q is outside "# Discovery", so it holds no requirement; if it should, make it a "## " heading there`
	warnings := []markdown.Problem{}
	for i, l := range d.lines {
		afterDiscovery := i >= d.discovery.end
		if afterDiscovery && titled(l, 1, topNames...) {
			break
		}
		cutOff := afterDiscovery && l.Level == 1 && l.Indent() == 0
		misplaced := !d.discovery.holds(i) && titled(l, l.Level, "Scope", "Q&A")
		if cutOff || misplaced {
			warnings = append(warnings, markdown.Problem{
				Line:    l.Number,
				Code:    "section_not_read",
				Message: fmt.Sprintf(message, strings.TrimSpace(l.Text)),
			})
		}
	}
	return warnings
}

var (
	// "TODO: later" is a placeholder; "Todo lists sync" is a requirement.
	placeholderText = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:\d+[.)]\s*)?(?:(?:todo|tbd|tbc|fixme|to be (?:decided|determined|defined))` +
		`(?:[^\pL\pN]*$|[*_]*\s*[:(—–]|[*_]*\s+-|\s+(?:write|fill|add|decide|define|ask|later|after|once|by)\b)|populated by )`)
	omtmLine = regexp.MustCompile(`(?i)^[\s\p{Zs}>]*(?:(?:[-*+•]|\d+[.)])[\s\p{Zs}]*)?[*_\x60]*\s*omtm(?:$|[_]*([^\pL\pN_].*)?$)`)
	omtmMark = regexp.MustCompile(`[:：.—–]|\s-|-\s`)
)

func isPlaceholder(s string) bool {
	return strings.TrimFunc(s, notWord) == "" || strings.TrimSpace(s) == "<text>" || placeholderText.MatchString(s)
}

// placeholder reports whether lines say nothing, and the first that pretends to.
func placeholder(lines []markdown.Line) (line int, empty bool) {
	inScaffold := false // a template's note in brackets, which may wrap
	for _, l := range lines {
		if !inScaffold && l.Level == 0 && !isPlaceholder(l.Text) {
			return 0, false
		}
		if line == 0 && !l.Blank() {
			line = l.Number
		}
		switch {
		case l.Blank(), strings.HasSuffix(strings.TrimRight(l.Text, "*_ "), ")"):
			inScaffold = false
		case strings.Contains(l.Text, "(populated by "):
			inScaffold = true
		}
	}
	return line, true
}

// findOMTM returns the OMTM line, or 0, and whether it has a value.
func findOMTM(lines []markdown.Line) (line int, hasValue bool) {
	for _, l := range lines {
		m := omtmLine.FindStringSubmatch(l.Text)
		if m == nil || l.Code {
			continue
		}
		if !isPlaceholder(omtmValue(m[1])) {
			return l.Number, true
		}
		if line == 0 {
			line = l.Number
		}
	}
	return line, false
}

// omtmValue takes what follows "OMTM". A label may hold a dash, so a colon is the better separator.
func omtmValue(rest string) string {
	if _, value, found := strings.Cut(rest, ":"); found {
		return value
	}
	if at := omtmMark.FindStringIndex(rest); at != nil {
		return rest[at[1]:]
	}
	return ""
}
