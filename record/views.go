package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/recordformat"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// FileViews returns a design file's text, and the views of the slices in force. Any other file is one view, under its name.
func FileViews(name, text string) []gates.View {
	chosen, ok := design.Chosen(text)
	if !ok {
		return []gates.View{gates.Markdown(fileView, name, design.ForScreen(text))}
	}
	if problem, tooNew := recordformat.TooNew(chosen); tooNew {
		warning := "> **Only the text is shown.** " + problem.Message + ".\n\n"
		return []gates.View{gates.Markdown(fileView, "Design", warning+text)}
	}
	alternative, _ := chosen.Parse() // Audit is what reports faults
	return append([]gates.View{gates.Markdown(fileView, "Design", design.ForScreen(text))}, SliceViews(alternative.Plain())...)
}

// SliceViews returns the table, the graph and the trace, or only the trace if there
// are no slices.
func SliceViews(a design.Alternative) []gates.View {
	if len(a.Slices) == 0 {
		return []gates.View{Trace(a)}
	}
	table := gates.Table("slices", "Slices", "ID", "Name", "Depends on", "Model")
	for _, s := range a.Slices {
		table.Rows = append(table.Rows, sliceRow(s))
	}
	return []gates.View{table, gates.Graph(plan(a.Slices)), Trace(a)}
}

func sliceRow(s design.Slice) gates.Row {
	after := cmp.Or(strings.Join(s.DependsOn, ", "), "—")
	model := strings.ReplaceAll(s.Model, "_", " ")
	var p markdown.Page
	p.Paragraph(s.Description)
	p.Labelled("Acceptance:", s.Acceptance)
	p.Labelled("Delivers:", strings.Join(s.Delivers, ", "))
	p.Labelled("Writes:", codes(s.WriteTargets))
	p.Items([]string{
		"Name: " + s.Name,
		"Depends on: " + after,
		"Model: " + model,
		"Slicing idea: " + strings.ReplaceAll(s.Idea, "_", " "),
	})
	return gates.Row{
		Cells:  []string{s.ID, s.Name, after, model},
		Detail: p.String(),
		Links:  []gates.Link{{View: traceView, Row: s.ID}},
	}
}

func codes(paths []string) string {
	spans := make([]string, len(paths))
	for i, path := range paths {
		spans[i] = markdown.Code(path)
	}
	return strings.Join(spans, ", ")
}

// The ids of views. A session shows the design in the second, and a file is shown in the third.
const (
	traceView  = "trace"
	designView = "design"
	fileView   = "file"
)

// A traced thing is a requirement, a decision or a slice.
type traced struct {
	id, words, about string
	links            []*traced
	// passages lead to where other views have it in full.
	passages []gates.Link
}

// Trace has a row for each requirement, decision and slice. Links run from a
// requirement to the decisions that cover it and the slices that deliver it, and back.
func Trace(a design.Alternative) gates.View {
	var requirements, others []*traced
	for _, c := range a.Coverage {
		requirements = append(requirements, &traced{id: c.ID, words: c.Text, about: c.How})
	}
	add := func(t *traced, meets func(design.Coverage) bool) {
		others = append(others, t)
		for i, requirement := range requirements {
			if meets(a.Coverage[i]) {
				requirement.links = append(requirement.links, t)
				t.links = append(t.links, requirement)
			}
		}
	}
	for i, d := range slices.Concat(a.Architecture, a.UX) {
		id := design.DecisionID(i)
		passages := []gates.Link{{View: designView, Row: id}, {View: fileView, Row: id}}
		add(&traced{id: id, words: d.Area, about: d.Choice, passages: passages}, d.Meets)
	}
	for _, s := range a.Slices {
		delivers := func(c design.Coverage) bool { return slices.Contains(s.Delivers, c.ID) }
		add(&traced{id: s.ID, words: s.Name, about: s.Description}, delivers)
	}
	v := gates.Table(traceView, "Trace", "ID", "Leads to", "Requirement, decision or slice")
	for _, t := range slices.Concat(requirements, others) {
		v.Rows = append(v.Rows, t.row())
	}
	return v
}

func (t *traced) row() gates.Row {
	var ids, lines []string
	links := slices.Clone(t.passages)
	for _, other := range t.links {
		ids = append(ids, other.id)
		lines = append(lines, "**"+other.id+"** "+other.words)
		links = append(links, gates.Link{View: traceView, Row: other.id})
	}
	var p markdown.Page
	p.Raw(markdown.Quote(markdown.Inline(t.words)))
	p.Paragraph(t.about)
	p.Items(lines)
	return gates.Row{Cells: []string{t.id, idCell(ids), t.words}, Detail: p.String(), Links: links}
}

// idCell names a few ids, and counts the rest.
func idCell(ids []string) string {
	const named = 3
	if rest := len(ids) - named; rest > 1 {
		return fmt.Sprintf("%s +%d", strings.Join(ids[:named], " "), rest)
	}
	return cmp.Or(strings.Join(ids, " "), "—")
}
