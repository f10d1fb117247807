package solution

import (
	"fmt"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

func (d design) tally() string {
	return fmt.Sprintf("%d of its %s rest on a requirement or on code, and it makes %s. Its names and roles: %s.",
		d.anchored(), gates.Count(len(d.decisions()), "decision"), gates.Count(len(d.assumptions()), "assumption"), d.namesAndRoles().Value)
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
		standing.Paragraph("By " + cand.Model + ". " + cand.Value.tally())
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
	if c.overruled() {
		p.Paragraph("You took " + c.winner().name() + ", so the draft is made from that.")
	}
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
	items := []string{"Names and roles: " + n.HardGates}
	if n.Works != "" {
		items = append(items, "In this code: "+n.Works)
	}
	p.Items(append(items, "What it rests on: "+n.Anchors, "Assumptions: "+n.Parsimony, "Fit: "+n.Fit))
	return p.String()
}
