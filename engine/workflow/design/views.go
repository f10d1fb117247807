package design

import (
	"fmt"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

const documentViewID = "document"

// views are on screen during the work, and at every gate.
func (s *session) views() []gates.View { return append(s.ledgerViews(), documentView(s.doc)) }

func documentView(doc designdoc.Document) gates.View {
	return gates.Markdown(documentViewID, "Document", string(doc))
}

var statusWords = map[string]string{
	open:      "open",
	addressed: "addressed",
	wontfix:   "won't fix",
	needsUser: "for you",
	disputed:  "stalemate",
	resolved:  "resolved",
	accepted:  "won't fix, agreed",
	ordered:   "your ruling",
	ruled:     "ruled by you",
}

// ledgerViews returns the table of issues, or nothing while there is no issue.
func (s *session) ledgerViews() []gates.View {
	if len(s.ledger) == 0 {
		return nil
	}
	v := gates.Table("issues", "Issues", "ID", "Severity", "Status", "Section", "Issue")
	v.Text = "Open issues by round: " + s.progress.trend()
	for _, i := range s.ledger.waitingFirst() {
		status := statusWords[i.Status]
		if i.waiting() {
			status = "! " + status
		}
		v.Add(issueDetail(i), i.ID, i.Severity, status, i.Section, i.Description)
	}
	return []gates.View{v}
}

func issueDetail(i *issue) string {
	var p markdown.Page
	p.Paragraph(i.Description)
	p.Quote(i.Quote)
	p.Labelled("Suggestion:", i.Suggestion)
	p.Labelled("Writer:", i.Response)
	p.Labelled("Reviewer:", i.Rejoinder)
	p.Labelled("Your ruling:", i.Ruling)
	for _, why := range i.Refused {
		p.Labelled("Not re-opened, as a ruling is final:", why)
	}
	p.Paragraph(fmt.Sprintf("Raised in round %d, on %s.", i.Round, i.Section))
	return p.String()
}

// disputeView sets the two positions side by side, under the passage.
func disputeView(doc designdoc.Document, i *issue) gates.View {
	var reviewer markdown.Page
	reviewer.Paragraph(i.Description)
	reviewer.Labelled("Wants:", i.Suggestion)
	reviewer.Labelled("To the writer:", i.Rejoinder)

	v := gates.SideBySide("dispute", "Dispute", "Reviewer", "Writer")
	v.Text = passage(doc, i)
	v.Add("", reviewer.String(), markdown.Body(i.Response))
	return v
}

// passage returns the words in dispute, or else the section that they were in.
func passage(doc designdoc.Document, i *issue) string {
	var p markdown.Page
	p.Heading(3, fmt.Sprintf("%s · %s · %s", i.ID, i.Severity, i.Section))
	quoteStands := i.Quote != "" && strings.Contains(gates.Letters(string(doc)), gates.Letters(i.Quote))
	if quoteStands {
		p.Quote(i.Quote)
	} else if section, ok := doc.Section(i.Section); ok {
		p.Quote(section.Body)
	}
	return p.String()
}
