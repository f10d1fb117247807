package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/record"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

func quote(text string) string { return markdown.Quote(markdown.Inline(text)) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// words turns a value of the formats into words for a screen.
func words(value string) string { return strings.ReplaceAll(value, "_", " ") }

// forReading is the layout of the design at a gate.
var forReading = layout{level: 2, numbered: true}

// markdown is the design as a checker sees it, with its designer's tests.
func (d design) markdown(list checklist, level int) string {
	return d.document(list, layout{level: level}) + d.Tests.markdown(level)
}

func (t designTests) markdown(level int) string {
	var p markdown.Page
	p.Heading(level, "The designer's own tests")
	p.Labelled("Must pass: each name says what its part does. It "+t.Abstraction.standing()+".", t.Abstraction.Reasoning)
	p.Labelled("Must pass: each part has one job. It "+t.Responsibility.standing()+".", t.Responsibility.Reasoning)
	p.Labelled("Likely changes:", t.Evolution.Notes)
	p.Labelled("Communication:", t.Communications.Notes)
	p.Labelled("Access to data:", t.Connectedness.Notes)
	p.Labelled("Odd data:", t.Variations.Notes)
	return p.String()
}

func (t hardTest) standing() string {
	if t.Passed {
		return "passes"
	}
	return "FAILS"
}

func (d draft) text() string { return d.Design.markdown(d.list, 2) }

func (d draft) designView() gates.View {
	return gates.Markdown("design", "Design", strings.TrimSpace(d.Design.document(d.list, forReading)))
}

// status is for the table's cell.
func (m mapping) status() string {
	switch m.Status {
	case pulled:
		return "from " + m.From
	case gap:
		return "! gap"
	}
	return m.Status
}

// lead goes before the words on how the requirement is met.
func (m mapping) lead() string {
	switch m.Status {
	case covered:
		return "Covered:"
	case pulled:
		return "Taken from candidate " + m.From + ":"
	case added:
		return "Added, as no candidate had it:"
	}
	return "Not covered:"
}

// coverageView marks each requirement that an open finding is about.
func (d draft) coverageView(open []verify.Finding) gates.View {
	disputes := map[string][]string{}
	for _, f := range open {
		disputes[f.Claim] = append(disputes[f.Claim], f.Issue)
	}
	v := gates.View{
		ID:      "coverage",
		Title:   "Coverage",
		Kind:    gates.TableView,
		Columns: []string{"ID", "Status", "Requirement", "Source"},
	}
	for _, m := range d.Coverage {
		r := d.list.get(m.Requirement)
		v.Rows = append(v.Rows, m.row(r, disputes[r.ID]))
	}
	return v
}

func (m mapping) row(r thought.Requirement, disputes []string) gates.Row {
	status := m.status()
	if len(disputes) > 0 {
		status = "! disputed"
	}
	var detail markdown.Page
	detail.Raw(quote(r.InContext()))
	for _, issue := range disputes {
		detail.Labelled("A checker disputes this:", issue)
	}
	detail.Labelled(m.lead(), m.How)
	detail.Labelled("Decisions:", strings.Join(m.Decisions, ", "))
	detail.Labelled("Source:", r.Section())
	return gates.Row{
		Cells:  []string{r.ID, status, r.InContext(), r.Section()},
		Detail: detail.String(),
		Links:  []gates.Link{{View: "trace", Row: r.ID}},
	}
}

// coverageText is the coverage map for a checker, who has the requirements.
func (d draft) coverageText() string {
	var lines []string
	for _, m := range d.Coverage {
		lines = append(lines, fmt.Sprintf("%s, %s: %s", m.Requirement, m.Status, m.How))
	}
	var p markdown.Page
	p.List(2, "Coverage map", lines)
	return markdown.Plain(p.String())
}

func (s *session) changeLogView() gates.View {
	var p markdown.Page
	d := s.draft
	if len(d.requests) > 0 {
		p.Heading(2, "You asked for")
	}
	for _, request := range d.requests {
		p.Raw(markdown.Quote(markdown.Body(request)))
	}
	p.List(2, "Changes to "+strings.ToLower(d.source().name()), d.ChangeLog)
	p.List(2, fmt.Sprintf("Differences from Alternative %d", s.topic.EarlierN), d.Differences)
	if p.Len() == 0 {
		p.Paragraph(d.source().name() + " covered every requirement as it was drafted, so nothing was changed.")
	}
	return gates.Markdown("change-log", "Additions", p.String())
}

// traceView follows each requirement to its decisions, and to any slices that deliver it.
func (s *session) traceView(delivering []designfile.Slice) gates.View {
	a := s.alternative("")
	a.Slices = delivering
	return record.Trace(a)
}

func (s *session) warningsText() string {
	unread, blanked := s.thoughtWarnings()
	var p markdown.Page
	p.List(2, "! Not read from the thought file", unread)
	p.List(2, "! Secrets in the thought file", blanked)
	p.List(2, "! The service refused the tools, so these could not look at the code", s.caller.Blinded())
	return p.String()
}

const outdatedChecks = "These checks are about the earlier text of the requirements. The thought file was edited during the session, and nothing was held against that edit"

// checksView shows the latest check first.
func (s *session) checksView(checks []checkResult) gates.View {
	var p markdown.Page
	if s.checksAreOutdated() {
		p.Labelled("!", outdatedChecks+".")
	}
	for _, c := range slices.Backward(checks) {
		if c.skipped != "" {
			p.Heading(2, c.label+" was not checked")
			p.Paragraph("That is because " + c.skipped + ".")
		} else {
			p.WriteString(c.markdown())
		}
	}
	return gates.Markdown("checks", "Checks", p.String())
}

func assumptionsView(all ...assumption) gates.View {
	var p markdown.Page
	title := "Assumptions"
	for _, a := range all {
		if len(a.Options) > 0 {
			title = "Questions"
			a.writeQuestion(&p)
			continue
		}
		p.Heading(3, a.ID+" · "+a.Question)
		category := "New information"
		if a.Category == scopeRefinement {
			category = "Refines the scope"
		}
		p.Raw(quote(a.Text))
		p.Raw(category + ". " + markdown.Inline(a.Reason))
	}
	return gates.Markdown("assumptions", title, p.String())
}

func (r ruling) conflictText() string {
	heading := "The design assumes"
	if r.Category == requestedChange {
		heading = "You asked"
	}
	return fmt.Sprintf("### %s\n\n%s\n\n### The %s says\n\n%s\n\n%s\n\n",
		heading, quote(r.Text), markdown.Inline(r.locked.Section()), quote(r.locked.InContext()), markdown.Inline(r.Reason))
}

func replacementsView(changed rulings) gates.View {
	var b strings.Builder
	for _, r := range changed {
		fmt.Fprintf(&b, "### %s\n\nThe design assumed:\n\n%s\n\nYou said:\n\n%s\n\n",
			markdown.Inline(r.Question), quote(r.Text), quote(r.answer.Text))
	}
	return gates.Markdown("replacements", "Your answers", b.String())
}
