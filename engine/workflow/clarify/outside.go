package clarify

import (
	"fmt"
	"slices"

	"gatehouse/gates"
	"gatehouse/internal/secret"
	"gatehouse/internal/shell"
	"gatehouse/internal/spec"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// OutsideWarning returns what to tell the operator if the text of From has requirements outside
// its Discovery, or "".
func (in Input) OutsideWarning(text string) string {
	out := in.outside(text, text)
	if len(out) == 0 {
		return ""
	}
	return in.warning(out)
}

func (s *session) outside(text string) []spec.Passage { return s.input.outside(s.original, text) }

// outside returns the passages of a text that the operator may take for requirements, and a design
// is not held to. In a document that had no Discovery to begin with, that may be any of them.
func (in Input) outside(original, text string) []spec.Passage {
	isForeign := in.revises() && !thought.Named(in.From) && !thought.OutsideDiscovery(original).HasDiscovery
	now := thought.OutsideDiscovery(text)
	out := slices.DeleteFunc(spec.Cut(now.Rest).Passages, func(p spec.Passage) bool {
		return p.Aside != "" || !p.Binding && !isForeign
	})
	// An idea of a few sentences is restated by the drafts, and a whole document is not.
	const mostInAnIdea = 3
	if idea := spec.Cut(now.Idea).Passages; len(idea) > mostInAnIdea {
		out = append(out, slices.DeleteFunc(idea, func(p spec.Passage) bool { return !p.Binding })...)
	}
	slices.SortStableFunc(out, func(a, b spec.Passage) int { return a.Line - b.Line })
	return out
}

func (in Input) warning(out []spec.Passage) string {
	count := gates.Count(len(out), "passage")
	if !in.revises() {
		return fmt.Sprintf(`The idea has requirements outside "# Discovery" (%s), and no design is held to those. `+
			"`gatehouse solution --from FILE` takes a document's own requirements word for word.", count)
	}
	return fmt.Sprintf(`No design is held to what stands outside "# Discovery" (%s). `+
		"`gatehouse solution --from %s` takes its requirements word for word.", count, shell.Quote(in.From))
}

func (s *session) withOutsideWarning(g gates.Gate) gates.Gate {
	out := s.outside(s.original)
	if len(out) > 0 {
		value := gates.Count(len(out), "passage") + " that no design is held to"
		g.Facts = append(g.Facts, gates.Fact{Label: "Outside Discovery", Value: value, Warning: true})
		g.Views = append(g.Views, s.outsideView(out))
	}
	return g
}

func (s *session) outsideView(out []spec.Passage) gates.View {
	var items []string
	for _, p := range out {
		item := fmt.Sprintf("Line %d: %s %s", p.Line, p.ID, p.Words())
		items = append(items, secret.Blank(item, s.caller.Models.Keys))
	}
	var p markdown.Page
	p.Paragraph(s.input.warning(out))
	p.Items(items)
	return gates.Markdown("outside", "Outside Discovery", p.String())
}
