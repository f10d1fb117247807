package design

import (
	"cmp"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/nextcommand"
	"gatehouse/internal/shell"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

func (s *session) summarise(message string, st standing, r result) string {
	questions := "No open question remains"
	if n := len(s.revision.read.questions(s.doc)); n > 0 {
		questions = gates.Count(n, "question") + " left open"
	}
	facts := []string{
		gates.Count(r.Rounds, "review round") + "; open issues by round: " + s.progress.trend(),
		s.ledger.tally(),
		questions,
	}
	if n := len(r.Replaced); n > 0 {
		facts = append(facts, gates.Count(n, "passage")+" of yours changed or went; the Review Record keeps your words")
	}
	if s.ownKind {
		facts = append(facts, s.revision.kinshipNote)
	}
	var p markdown.Page
	p.Heading(2, message)
	p.Items(append(sentences(st.limits), facts...))
	p.Paragraph(s.caller.BlindedNote())
	p.List(3, "Key decisions", r.KeyDecisions)
	p.Raw(s.history())
	if len(r.PRs) > 0 {
		p.Heading(3, "PR plan")
		p.Table(planRows(r.PRs)...)
	}
	if r.coverage != nil {
		p.List(3, "What next", s.nextSteps(r))
	}
	return p.String()
}

// nextSteps names the commands that go on from the document.
func (s *session) nextSteps(r result) []string {
	file := shell.Path(r.Document)
	sight := s.input.Grounding
	var steps []string
	if r.Review != fullReview {
		steps = append(steps, "To have it reviewed as it stands: "+markdown.Code(nextcommand.Line(sight, "design", "--from", file)))
	}
	if first := offers(r.Document, r.PRs); r.Approved && len(first) > 0 {
		id := first[0].Slice
		steps = append(steps,
			"To work out "+id+" in detail: "+markdown.Code(nextcommand.Line(sight, "detail", file, "--slice", id)),
			"To brief a coding agent on it: "+markdown.Code("gatehouse export brief "+shell.Quote(file)+" --slice "+id),
		)
	}
	return steps
}

func planRows(prs []designdoc.PR) [][]string {
	rows := [][]string{{"PR", "Title", "Depends on", "Files"}}
	for _, pr := range planOf(prs) {
		dependsOn := cmp.Or(strings.Join(pr.After, ", "), "—")
		rows = append(rows, []string{pr.ID, pr.Label, dependsOn, strings.Join(pr.Writes, ", ")})
	}
	return rows
}
