package design

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/nextcommand"
	"gatehouse/internal/shell"
	"gatehouse/internal/stamp"
	"gatehouse/record"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// A result is what a finished session gives as JSON.
type result struct {
	Document     string         `json:"document"`
	Approved     bool           `json:"approved"`
	Rounds       int            `json:"rounds"`
	OpenByRound  []int          `json:"open_by_round"`
	BySeverity   map[string]int `json:"issues_by_severity"`
	Issues       ledger         `json:"issues"`
	KeyDecisions []string       `json:"key_decisions"`
	PRs          []designdoc.PR `json:"pr_plan"`
	Answers      []answered     `json:"answers"`
	// Replaced holds the operator's passages that the document no longer has.
	Replaced []designtext.Passage `json:"replaced,omitempty"`
	*coverage
}

// report writes the document, and ends the session.
func (s *session) report(end ending) (gates.Outcome, error) {
	s.stage(stageReport)
	now, err := engine.Now(s.run, "report/date")
	if err != nil {
		return gates.Outcome{}, err
	}
	covered := s.coverage(end)
	standing := s.standing(covered)
	forFile := s.revision.write.forFile(&s.authorship, s.doc)
	review := stamp.Stamp{Standing: markdown.Inline(standing.after(s.round)), Session: s.run.Session()}
	if s.revision.qualifies {
		review.Digest = stamp.DigestOf(string(s.finalDocument(forFile, standing, review.Line(now))))
	}
	text := s.finalDocument(forFile, standing, review.Line(now))
	file, err := engine.WriteNew(s.run, "report/file", engine.Numbered(s.input.Out), string(text))
	if err != nil {
		return gates.Outcome{}, err
	}
	r := s.result(file, end)
	if s.revision.qualifies {
		r.coverage = &covered
	} else if len(covered.NotReviewed) > 0 {
		s.run.Notify(true, "Changed after the last review, and not reviewed: %s", strings.Join(covered.NotReviewed, ", "))
	}
	data, err := json.Marshal(r)
	if err != nil {
		return gates.Outcome{}, err
	}
	message := fmt.Sprintf("The document is in %s, %s.", file, standing.verdict)
	outcome := gates.Outcome{
		Status:  gates.Stopped,
		Message: message,
		Summary: s.summarise(message, standing, r),
		Result:  data,
		Views:   s.closingViews(s.finalDocument(s.doc, standing, review.Line(now)), r.PRs),
	}
	if end == approved {
		outcome.Status = gates.Done
		outcome.Offers = offers(file, r.PRs)
	}
	return outcome, nil
}

func (s *session) closingViews(doc designdoc.Document, prs []designdoc.PR) []gates.View {
	views := []gates.View{s.documentView(doc)}
	if len(s.unreviewed()) > 0 {
		v := engine.Changes("Not reviewed", string(s.reviewed), string(s.doc))
		v.ID = "not-reviewed"
		views = append(views, v)
	}
	if s.adopted != "" && s.adopted != s.doc {
		views = append(views, engine.Changes("Changes to your draft", string(s.adopted), string(s.doc)))
	}
	return slices.Concat(views, []gates.View{gates.Graph(planOf(prs))}, s.ledgerViews(), s.survey.Views())
}

// offers hands over the pull requests that can start at once, as a solution does its slices.
func offers(file string, prs []designdoc.PR) []gates.Offer {
	var all []designfile.Slice
	for _, pr := range planOf(prs) {
		all = append(all, designfile.Slice{ID: pr.ID, Name: pr.Label, DependsOn: pr.After})
	}
	return record.Offers(file, all)
}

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

func (s *session) result(file string, end ending) result {
	return result{
		Document:     file,
		Approved:     end == approved,
		Rounds:       s.round,
		OpenByRound:  s.progress.open,
		BySeverity:   s.ledger.bySeverity(),
		Issues:       append(ledger{}, s.ledger...), // an empty list is [], and not null
		KeyDecisions: s.revision.read.decisions(s.doc),
		PRs:          s.revision.read.prs(s.doc),
		Answers:      append([]answered{}, s.answers...),
		Replaced:     s.authorship.Replaced,
	}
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
