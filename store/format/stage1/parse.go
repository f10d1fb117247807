package stage1

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

const (
	maxSize  = 1 << 20
	maxItems = 200

	deepestLevel = 6
)

// CriterionID returns AC1 for 0.
func CriterionID(i int) string { return "AC" + strconv.Itoa(i+1) }

var (
	assumptionsName = regexp.MustCompile(`^(key |design |working )?assumptions?( made)?$`)
	decisionsName   = regexp.MustCompile(`^(key |open )?(design |technical |architectural |architecture )?decisions?( needed| required| points| to make)?$`)
	researchName    = regexp.MustCompile(`^(research( findings)?|ecd \w+|(recommended|proposed) approach|risks identified)$`)

	bullet = regexp.MustCompile(`^\s*(?:[-*+•]|\d+[.)])\s+`)
	rule   = regexp.MustCompile(`^\s*(?:[-*_]\s*){3,}$`)
)

func withoutBullet(text string) string { return bullet.ReplaceAllString(text, "") }

func saysNothing(l markdown.Line) bool { return l.Blank() || rule.MatchString(l.Text) }

type parser struct {
	File
	problems []markdown.Problem
	// seen holds the line of each id.
	seen map[string]int
	// claimed holds the numbers of the lines in the sections of items.
	claimed map[int]bool
}

func (p *parser) problem(line int, format string, args ...any) {
	p.problems = append(p.problems, markdown.Problem{Line: line, Message: fmt.Sprintf(format, args...), Code: "stage1_invalid"})
}

// Parse reads the text of the named file. Its error is a *markdown.Invalid, and comes
// with the items that could be read.
func Parse(name, text string) (File, error) {
	p := parser{
		File:    File{Criteria: []string{}, Assumptions: []Assumption{}, Decisions: []Decision{}},
		seen:    map[string]int{},
		claimed: map[int]bool{},
	}
	p.read(text)
	slices.SortStableFunc(p.Assumptions, func(a, b Assumption) int { return number(a.ID) - number(b.ID) })
	slices.SortStableFunc(p.Decisions, func(a, b Decision) int { return number(a.ID) - number(b.ID) })
	if len(p.problems) > 0 {
		slices.SortStableFunc(p.problems, func(a, b markdown.Problem) int { return a.Line - b.Line })
		return p.File, &markdown.Invalid{Name: name, Problems: p.problems}
	}
	return p.File, nil
}

// number returns 10 for D10.
func number(id string) int {
	n, _ := strconv.Atoi(strings.TrimLeft(id, "AD"))
	return n
}

func (p *parser) read(text string) {
	if len(text) > maxSize {
		p.problem(1, "the file is larger than the limit of 1 MiB; split the task")
		return
	}
	lines := markdown.Scan(text)
	p.Title = title(lines)
	known := p.sections(markdown.Sections(text, lines, 2))
	p.strays(lines)
	if !known && len(p.problems) == 0 {
		p.problem(1, `this is not a stage1 file: it has no "## Research Findings", "## Assumptions" or "## Key Decisions"`)
	}
	if n := len(p.seen); n > maxItems {
		p.problem(1, "the file holds %d items, and the limit is %d; split the task", n, maxItems)
	}
}

func title(lines []markdown.Line) string {
	for _, l := range lines {
		if text := strings.TrimSpace(l.Title); l.Level == 1 && text != "" {
			return text
		}
	}
	return ""
}

// sections reports whether there is any that a stage1 file would have.
func (p *parser) sections(all []markdown.Section) bool {
	hasItems := false
	hasResearch := false
	for _, s := range all {
		name := markdown.Name(s.Heading.Title)
		switch {
		case decisionsName.MatchString(name):
			p.items(s.Lines, decisionKind)
			hasItems = true
		case assumptionsName.MatchString(name):
			p.items(s.Lines, assumptionKind)
			hasItems = true
		case name == "task":
			p.Task = strings.TrimLeft(p.Task+"\n\n"+s.Body, "\n")
		case name == "acceptance criteria":
			p.Criteria = append(p.Criteria, criteria(s.Lines)...)
		default:
			prose := Section{Title: strings.TrimSpace(s.Heading.Title), Body: s.Body}
			if hasItems {
				p.After = append(p.After, prose)
			} else {
				p.Before = append(p.Before, prose)
			}
			hasResearch = hasResearch || researchName.MatchString(name)
		}
	}
	return hasItems || hasResearch
}

// strays reports each item that is in the wrong place, so that none is passed over.
func (p *parser) strays(lines []markdown.Line) {
	for i, l := range lines {
		if l.Level == 0 || p.claimed[l.Number] {
			continue
		}
		h, isItem := readHeading(l)
		if isItem && gather(lines[i+1:markdown.SectionEnd(lines, i, deepestLevel)]).has(h.kind.needs) {
			p.problem(l.Number, `%s stands outside its section; make it a "### " heading under "## %s"`, h.id, h.kind.section)
		}
	}
}
