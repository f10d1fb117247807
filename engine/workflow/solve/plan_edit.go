package solve

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// The operator edits a plan as markdown. Each step is a heading, a description, a command in a
// code block, and any of these labelled paragraphs.
const (
	fixLabel          = "**Obvious fix:**"
	filesLabel        = "**Files:**"
	irreversibleLabel = "**Cannot be undone:**"
)

const planTextViewID = "plan-text"

func (p *plan) text() string {
	var page markdown.Page
	page.Paragraph(p.summary)
	for _, st := range p.steps {
		page.Heading(2, fmt.Sprintf("Step %d", st.n))
		page.Paragraph(st.Description)
		page.Fence("sh", st.Verification)
		page.Labelled(strings.Trim(fixLabel, "*"), st.ObviousFix)
		page.Labelled(strings.Trim(filesLabel, "*"), strings.Join(st.Files, ", "))
		page.Labelled(strings.Trim(irreversibleLabel, "*"), st.Irreversible)
	}
	return strings.TrimSpace(page.String())
}

// A typedStep is a step as the operator left it, and line is that of its heading.
type typedStep struct {
	line                                  int
	description, fix, files, irreversible []string
	// commands are the lines of its code blocks.
	commands []string
}

// A planReader takes an edited plan line by line.
type planReader struct {
	summary []string
	steps   []*typedStep
	// field is where a line of prose goes, unless it has a label.
	field *[]string
}

func (r *planReader) take(line markdown.Line) {
	text := strings.TrimSpace(line.Text)
	if line.Level > 0 {
		r.steps = append(r.steps, &typedStep{line: line.Number})
	}
	if len(r.steps) == 0 {
		r.summary = append(r.summary, text)
		return
	}
	st := r.steps[len(r.steps)-1]
	switch {
	case line.Code:
		if text != "" && !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
			st.commands = append(st.commands, line.Text)
		}
		r.field = &st.description
	case line.Level > 0:
		r.field = &st.description
		// A heading's own words, as in "Step 2: Parse weeks", are part of the description.
		st.description = []string{stepNumber.ReplaceAllString(line.Title, "")}
	case text == "":
		r.field = &st.description
	default:
		for label, field := range map[string]*[]string{fixLabel: &st.fix, filesLabel: &st.files, irreversibleLabel: &st.irreversible} {
			if rest, labelled := strings.CutPrefix(text, label); labelled {
				r.field = field
				text = rest
			}
		}
		*r.field = append(*r.field, text)
	}
}

var stepNumber = regexp.MustCompile(`(?i)^step\s*\d*\s*[:.]?`)

// edited returns the plan that a text describes. A step that keeps its description keeps what the text does not show.
func (p *plan) edited(text string) (*plan, error) {
	var r planReader
	for _, line := range markdown.Scan(strings.ReplaceAll(text, "\r\n", "\n")) {
		r.take(line)
	}
	var faults gates.LineFaults
	if len(r.steps) == 0 || len(r.steps) > maxSteps {
		faults = append(faults, gates.LineFault{Line: 1, Message: fmt.Sprintf("a plan has 1 to %d steps, each under a heading such as \"## Step 1\"", maxSteps)})
	}
	reply := planReply{Summary: cmp.Or(words(r.summary), p.summary), Difference: p.difference}
	for _, typed := range r.steps {
		st := p.stepFrom(typed)
		if st.Description == "" {
			faults = append(faults, gates.LineFault{Line: typed.line, Message: "say under this heading what the step is to do"})
		}
		if st.Verification == "" {
			faults = append(faults, gates.LineFault{Line: typed.line, Message: "give this step the command that checks it, between two lines of ```"})
		}
		reply.Steps = append(reply.Steps, st)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return newPlan(p.n, reply), nil
}

func (p *plan) stepFrom(typed *typedStep) stepReply {
	st := stepReply{
		Description:  words(typed.description),
		Verification: strings.TrimSpace(strings.Join(typed.commands, "\n")),
		ObviousFix:   words(typed.fix),
		Irreversible: words(typed.irreversible),
		Files:        []string{},
		Risk:         []int{},
	}
	for file := range strings.SplitSeq(words(typed.files), ",") {
		file = strings.TrimSpace(file)
		if file != "" {
			st.Files = append(st.Files, file)
		}
	}
	for _, was := range p.steps {
		if oneLine(was.Description) == st.Description {
			st.Risk = was.Risk
			st.Proxy = was.Proxy && was.Verification == st.Verification
		}
	}
	return st
}

// words returns what some lines of prose say.
func words(lines []string) string { return markdown.Plain(oneLine(strings.Join(lines, " "))) }

// takeEdit makes the operator's text the plan. A command that they wrote is theirs, and runs unasked.
func (s *session) takeEdit(draft *plan, text string) (*plan, error) {
	p, err := draft.edited(text)
	if err != nil {
		return nil, err
	}
	var told strings.Builder
	for _, st := range p.steps {
		if !draft.hasLineOf(st.Verification) {
			s.always[st.Verification] = true
		}
		fmt.Fprintf(&told, "\n%d. %s\nIts check: %s", st.n, st.Description, st.Verification)
	}
	s.directions = append(s.directions, fmt.Sprintf("I corrected plan %d by hand, so that its steps are:%s", p.n, told.String()))
	s.note(fmt.Sprintf("You edited plan %d by hand.", p.n))
	return p, nil
}

// hasLineOf reports whether any line of a command is in the plan's text, as it is when two steps were only joined.
func (p *plan) hasLineOf(command string) bool {
	planned := strings.Split(p.text(), "\n")
	for line := range strings.Lines(command) {
		if slices.ContainsFunc(planned, func(was string) bool { return oneLine(was) == oneLine(line) }) {
			return true
		}
	}
	return false
}
