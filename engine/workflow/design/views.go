package design

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

const documentViewID = "document"

// views are on screen during the work, and at every gate.
func (s *session) views() []gates.View {
	return slices.Concat(s.ledgerViews(), []gates.View{s.documentView(s.doc)}, s.survey.Views())
}

// documentView pins each issue that still needs somebody beside its passage.
func (s *session) documentView(doc designdoc.Document) gates.View {
	v := gates.Markdown(documentViewID, "Document", string(doc))
	for _, i := range s.ledger.where((*issue).waiting) {
		v.Pins = append(v.Pins, i.pin(doc))
	}
	return v
}

// pin falls back on the heading of the issue's section.
func (i *issue) pin(doc designdoc.Document) gates.Pin {
	var p markdown.Page
	p.Paragraph(i.Description)
	p.Labelled("Your ruling:", i.Ruling)
	pin := gates.Pin{Label: i.ID + " · " + i.Severity + " · " + statusWords[i.Status], Text: strings.TrimSpace(p.String())}
	if i.quoteStands(doc) {
		pin.Quote = i.Quote
	} else if _, found := doc.Section(i.Section); found {
		pin.Quote = i.Section
	}
	return pin
}

// quoteStands reports whether the document still has the words that the issue is about.
func (i *issue) quoteStands(doc designdoc.Document) bool {
	says := func(text string) bool { return strings.Contains(gates.Letters(text), gates.Letters(i.Quote)) }
	return i.Quote != "" && (says(string(doc)) || says(html.UnescapeString(string(doc))))
}

var statusWords = map[string]string{
	open:      "open",
	addressed: "changed",
	wontfix:   "declined",
	needsUser: "for you",
	disputed:  "in dispute",
	resolved:  "resolved",
	accepted:  "declined, agreed",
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
	if i.quoteStands(doc) {
		p.Quote(i.Quote)
	} else if section, ok := doc.Section(i.Section); ok {
		p.Quote(section.Body)
	}
	return p.String()
}
