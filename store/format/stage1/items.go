package stage1

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

var (
	itemTitle = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:(?:(a)(?:ssumption)?|d(?:ecision)?|key decision)[\s#-]*[ad]?(\d{1,6}))[*_\])]*(?:\s*[:：.)—–]+|\s+-+|\s|$)(.*)$`)
	boldLine  = regexp.MustCompile(`^\s{0,3}(?:\*\*|__).*(?:\*\*|__):?\s*$`)
	nothing   = regexp.MustCompile(`(?i)^[\s*_-]*(none|n/a|no )`)
	tierTag   = regexp.MustCompile(`(?i)\[?\b(USER|SPEC|SILENT|UNCLASSIFIED)\b\]?`)
	titleTier = regexp.MustCompile(`\s*\[(USER|SPEC|SILENT|UNCLASSIFIED)\]`)
)

// A kind of item has a letter for its ids, a section, and a field that it cannot do without.
type kind struct{ letter, section, needs string }

var (
	assumptionKind = kind{letter: "A", section: "Assumptions", needs: "default"}
	decisionKind   = kind{letter: "D", section: "Key Decisions", needs: "options"}
)

// A heading is the line that starts an item. It may be a line in bold.
type heading struct {
	kind      kind
	id, title string
	line      int
}

func readHeading(l markdown.Line) (heading, bool) {
	text := l.Title
	if l.Level == 0 {
		if l.Code || !boldLine.MatchString(l.Text) {
			return heading{}, false
		}
		text = strings.TrimRight(l.Text, ": \t")
	}
	m := itemTitle.FindStringSubmatch(text)
	if m == nil {
		return heading{}, false
	}
	k := decisionKind
	if strings.EqualFold(m[1], assumptionKind.letter) {
		k = assumptionKind
	}
	n, _ := strconv.Atoi(m[2]) // at most six digits
	title := strings.TrimSpace(m[3])
	if bare := strings.TrimSpace(text); strings.HasPrefix(bare, "**") || strings.HasPrefix(bare, "__") {
		title = strings.Trim(title, "*_ ")
	}
	return heading{kind: k, id: k.letter + strconv.Itoa(n), title: title, line: l.Number}, true
}

// items reads a section that holds items of one kind.
func (p *parser) items(lines []markdown.Line, k kind) {
	for _, l := range lines {
		p.claimed[l.Number] = true
	}
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		h, isItem := readHeading(l)
		var body []markdown.Line
		if isItem || l.Level > 0 {
			body = bodyUnder(l, lines[i+1:])
		}
		switch {
		case isItem:
			p.item(h, body, k)
		case meantAsItem(l, body):
			p.problem(l.Number, `%q is not an item; start each with a heading such as "### %s1: title"`, shorten(l.Text), k.letter)
		}
		i += len(body)
	}
}

// bodyUnder returns the lines up to the next item, or the next heading that is not below head.
func bodyUnder(head markdown.Line, following []markdown.Line) []markdown.Line {
	level := cmp.Or(head.Level, deepestLevel)
	for i, l := range following {
		_, isItem := readHeading(l)
		endsSection := l.Level > 0 && l.Level <= level
		if isItem || endsSection {
			return following[:i]
		}
	}
	return following
}

// meantAsItem is false for prose, and for a heading that only groups the items after it.
func meantAsItem(l markdown.Line, body []markdown.Line) bool {
	if l.Level > 0 {
		return slices.ContainsFunc(body, func(l markdown.Line) bool { return !l.Blank() })
	}
	if l.Code || rule.MatchString(l.Text) || nothing.MatchString(l.Text) {
		return false
	}
	return bullet.MatchString(l.Text) || strings.HasPrefix(l.Text, "|") || fieldLine.MatchString(l.Text)
}

func shorten(text string) string {
	const most = 60
	runes := []rune(strings.TrimSpace(text))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

// item reads one that stands in the section for the given kind.
func (p *parser) item(h heading, body []markdown.Line, under kind) {
	if h.kind != under {
		p.problem(h.line, `%s stands under "## %s"; move it under "## %s"`, h.id, under.section, h.kind.section)
		return
	}
	if first, used := p.seen[h.id]; used {
		p.problem(h.line, "%s is used twice, first at line %d; give this one a number of its own", h.id, first)
		return
	}
	p.seen[h.id] = h.line
	if h.kind == decisionKind {
		p.decision(h, gather(body))
	} else {
		p.assumption(h, gather(body))
	}
}

func (p *parser) assumption(h heading, f fields) {
	a := Assumption{
		ID:        h.id,
		Title:     h.title,
		Default:   f.text("default"),
		Rationale: f.text("rationale", "context", "recommendation", "options", "risk"),
	}
	if a.Default == "" {
		p.problem(h.line, `%s has no default; add "- **Default**: ..."`, h.id)
		return
	}
	p.Assumptions = append(p.Assumptions, a)
}

func (p *parser) decision(h heading, f fields) {
	d := Decision{
		ID:             h.id,
		Title:          strings.TrimSpace(titleTier.ReplaceAllString(h.title, "")),
		Tier:           tier(cmp.Or(f.text("tier"), titleTier.FindString(h.title))),
		Context:        f.text("context", "default"),
		Recommendation: f.text("recommendation", "rationale"),
		Risk:           f.text("risk"),
	}
	problemsBefore := len(p.problems)
	marked := p.options(&d, f["options"])
	if len(p.problems) > problemsBefore {
		return
	}
	d.Recommended = cmp.Or(recommended(d), marked)
	switch {
	case len(d.Options) < 2:
		p.problem(h.line, `%s has fewer than two options; list them under "- **Options**:" as "  - A) label"`, d.ID)
	case d.Recommended == "":
		p.problem(h.line, `%s recommends no option; add "- **Recommendation**: A, because ..."`, d.ID)
	case d.Option(d.Recommended).ID == "":
		p.problem(f["recommendation"][0].Number, "%s recommends %s, which is not one of its options", d.ID, d.Recommended)
	default:
		p.Decisions = append(p.Decisions, d)
	}
}

func tier(text string) string {
	if m := tierTag.FindStringSubmatch(text); m != nil {
		return strings.ToUpper(m[1])
	}
	return ""
}
