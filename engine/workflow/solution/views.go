package solution

import (
	"fmt"
	"regexp"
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

// markdown is the design as both the operator and the checkers see it.
func (d design) markdown(list checklist, level int) string {
	var p markdown.Page
	p.Body(d.Description)
	if len(d.Architecture) > 0 {
		p.Heading(level, "Architecture decisions")
		d.writeDecisions(&p, d.Architecture, list, level+1)
	}
	if len(d.UX) > 0 {
		p.Heading(level, "What users see")
		d.writeDecisions(&p, d.UX, list, level+1)
	}
	d.writeNotes(&p, level)
	p.List(level, "Assumptions", d.Assumptions)
	p.Heading(level, "The designer's own tests")
	d.Tests.write(&p)
	return p.String()
}

func (n buildNotes) writeNotes(p *markdown.Page, level int) {
	if len(n.Sketches) > 0 {
		p.Heading(level, "Data and interfaces")
	}
	for _, sk := range n.Sketches {
		p.Heading(level+1, sk.Title)
		p.Fence(fenceLanguage.FindString(sk.Language), sk.Code)
	}
	p.List(level, "What changes in the existing code", n.Changes)
	p.List(level, "Failure and rollback", n.Failure)
	p.List(level, "Rejected alternatives", n.Rejected)
	p.List(level, "Known limits", n.Limits)
	p.List(level, "Test plan", n.TestPlan)
}

// fenceLanguage matches as much of a model's word as is safe after a fence.
var fenceLanguage = regexp.MustCompile(`^[\w+#-]*`)

// openFindingsText ends the design at its approval, since that makes known limits of them.
func (s *session) openFindingsText() string {
	var p markdown.Page
	if open := s.ledger.Open(designPart); len(open) > 0 {
		p.Heading(2, "! Open findings")
		p.Raw(open.Markdown(3))
	}
	p.List(2, "Findings that you have accepted as known limits", s.ledger.Limits(designPart))
	return p.String()
}

func (d design) writeDecisions(p *markdown.Page, decisions []decision, list checklist, level int) {
	for _, dec := range decisions {
		p.Heading(level, dec.Area)
		p.Raw(markdown.Inline(dec.Choice) + " *Why:* " + markdown.Inline(dec.Rationale))
		if r := list.get(dec.Anchor); r.ID != "" {
			p.Raw(quote(fmt.Sprintf("“%s” — %s, %s", r.InContext(), r.Section(), r.ID)))
		}
		if dec.file() != "" {
			p.Raw(quote(markdown.Code(d.Lines[dec.File]) + " — " + dec.File))
		}
		if dec.assumed() {
			p.Raw("> Assumption: no requirement calls for this.")
		}
	}
}

func (t designTests) write(p *markdown.Page) {
	p.Labelled("Clear names, a hard gate, "+t.Abstraction.standing()+":", t.Abstraction.Reasoning)
	p.Labelled("Aligned responsibilities, a hard gate, "+t.Responsibility.standing()+":", t.Responsibility.Reasoning)
	p.Labelled("Likely changes:", t.Evolution.Notes)
	p.Labelled("Communication:", t.Communications.Notes)
	p.Labelled("Access to data:", t.Connectedness.Notes)
	p.Labelled("Odd data:", t.Variations.Notes)
}

func (t hardTest) standing() string {
	if t.Passed {
		return "passes"
	}
	return "FAILS"
}

func (d draft) text() string { return d.Design.markdown(d.list, 2) }

func (d draft) designView() gates.View { return gates.Markdown("design", "Design", d.text()) }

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
	detail.Labelled("Source:", fmt.Sprintf("%s (tier %d)", r.Section(), r.Tier))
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
	return p.String()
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

func (d design) tally() string {
	hardGates := "passes both hard gates"
	if !d.passesHardGates() {
		hardGates = "fails a hard gate"
	}
	assumptions := gates.Count(len(d.assumptions()), "assumption")
	return fmt.Sprintf("%s, %d of %d decisions anchored, %s.", hardGates, d.anchored(), len(d.decisions()), assumptions)
}

// view sets the candidates side by side, best first.
func (c contest) view(list checklist) gates.View {
	v := gates.SideBySide("candidates", "Candidates")
	v.Text = c.overview()
	var standings, notes, designs gates.Row
	for i, r := range c.recorded() {
		cand := c.candidate(r.ID)
		v.Columns = append(v.Columns, fmt.Sprintf("Rank %d · %s (%s) · %s", r.Rank, cand.name(), cand.ID, cand.Variation))

		var standing markdown.Page
		standing.Paragraph("By " + cand.Model + ". It " + cand.Value.tally())
		standing.Labelled("Strongest on:", r.Strongest)
		standing.Labelled("Gives up:", r.GivesUp)
		standings.Cells = append(standings.Cells, standing.String())

		note := ""
		if c.ranked() {
			note = c.ranking.Ranked[i].Notes.markdown()
		}
		notes.Cells = append(notes.Cells, note)

		designs.Cells = append(designs.Cells, cand.Value.markdown(list, 3))
	}
	v.Rows = []gates.Row{standings, notes, designs}
	return v
}

func (c contest) overview() string {
	var p markdown.Page
	if c.closeCall {
		p.Paragraph(closeCallWords)
	}
	p.Labelled("Ranking:", c.ranking.Argument)
	if !c.ranked() && !c.identical() {
		p.Paragraph("There was one candidate, so nothing was ranked.")
	}
	for _, cand := range c.candidates {
		if cand.twin != "" {
			p.Paragraph(cand.name() + " was identical to " + cand.twin + ", so it was not ranked.")
		}
		if cand.failed() {
			p.Labelled("! "+cand.name()+" was left out:", cand.Failure)
		}
	}
	return p.String()
}

func (n rankNotes) markdown() string {
	var p markdown.Page
	items := []string{"Hard gates: " + n.HardGates}
	if n.Works != "" {
		items = append(items, "In this code: "+n.Works)
	}
	p.Items(append(items, "Anchors: "+n.Anchors, "Assumptions: "+n.Parsimony, "Fit: "+n.Fit))
	return p.String()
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
