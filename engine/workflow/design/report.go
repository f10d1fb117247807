package design

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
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
		outcome.Caution = r.coverage != nil && r.Review != fullReview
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
