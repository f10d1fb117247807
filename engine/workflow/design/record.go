package design

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// finalDocument adds the Review line under the title, and the Review Record ahead of the closing sections.
func (s *session) finalDocument(doc designdoc.Document, st standing, line string) designdoc.Document {
	if s.run.Usage().Scripted && !strings.Contains(string(doc), markdown.Scripted) {
		line += "\n\n" + markdown.Scripted
	}
	doc = designtext.Retired(doc).Stamped(line)

	var p markdown.Page
	p.List(3, "What the review does not cover", sentences(st.limits))
	p.Raw(s.history())
	p.List(3, "The operator's comments", agent.Lines(s.run.Comments()))
	p.Raw(s.replacedPassages())
	if p.Len() == 0 {
		return doc
	}
	return doc.With(designtext.Record, p.String())
}

func sentences(clauses []string) []string {
	var all []string
	for _, clause := range clauses {
		all = append(all, strings.ToUpper(clause[:1])+clause[1:]+".")
	}
	return all
}

// replacedPassages keeps, as they were written, the operator's lines that the document no longer has.
func (s *session) replacedPassages() string {
	var p markdown.Page
	if len(s.authorship.Replaced) > 0 {
		p.Heading(3, designtext.ReplacedHeading)
	}
	for _, passage := range s.authorship.Replaced {
		p.Paragraph(passage.Section + ", before " + passage.Why + ":")
		p.Fence("markdown", passage.Text)
	}
	return p.String()
}

// history is the operator's part in the document, and what was left undone.
func (s *session) history() string {
	var standing, declined, rulings, answers, edits []string
	for _, i := range s.ledger {
		line := fmt.Sprintf("%s (%s, %s): %s", i.ID, i.Severity, i.Section, i.Description)
		switch i.Status {
		case open, ordered:
			standing = append(standing, strings.TrimSpace(line+" "+i.Ruling))
		case wontfix, accepted:
			declined = append(declined, line+" **Writer:** "+i.Response)
		case ruled:
			rulings = append(rulings, line+" **Ruling:** "+i.Ruling)
		}
	}
	for _, a := range s.answers {
		answers = append(answers, a.Question+" **Answer:** "+a.Answer+gates.Answer{Via: a.Via}.Mark())
	}
	for _, e := range s.handEdits {
		edits = append(edits, strings.Join(e.Sections, ", "))
	}
	var p markdown.Page
	p.List(3, "Issues still open", standing)
	p.List(3, "Not changed, with the writer's reason", declined)
	p.List(3, "Rulings", rulings)
	p.List(3, designtext.AnswersHeading, answers)
	p.List(3, "Edited by hand", slices.Compact(edits))
	return p.String()
}
