package solution

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/safetext"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// This file writes a design as the one document that the operator reads and edits.
// document_read.go reads it back, so its words are left as they are wherever they can be.

// The headings of the document, apart from those of its lists.
const (
	architectureHeading = "Architecture decisions"
	uxHeading           = "What users see"
	sketchesHeading     = "Data and interfaces"
)

// What a decision's lines say in our own words.
const (
	whyLabel     = "*Why:*"
	assumedLine  = "> Assumption: no requirement calls for this."
	operatorLine = "> Your own decision."
)

// A titledList is one of a design's lists, under its heading in the document.
type titledList struct {
	heading string
	entries *[]string
}

func (d *design) lists() []titledList {
	return []titledList{
		{heading: "What changes in the existing code", entries: &d.Changes},
		{heading: "Failure and rollback", entries: &d.Failure},
		{heading: "Rejected alternatives", entries: &d.Rejected},
		{heading: "Known limits", entries: &d.Limits},
		{heading: "Test plan", entries: &d.TestPlan},
		{heading: "Assumptions", entries: &d.Assumptions},
	}
}

// A layout says how a document is set out.
type layout struct {
	// level is that of its main headings.
	level int
	// numbered gives each decision the id that Trace and the record know it by. A text that is
	// compared with another has none, or one new decision would change every heading after it.
	numbered bool
}

// document returns the design, without its designer's tests.
func (d design) document(list checklist, l layout) string {
	var p markdown.Page
	p.Raw(bodyAsWritten(d.Description))
	for i, dec := range d.decisions() {
		switch i {
		case len(d.Architecture):
			p.Heading(l.level, uxHeading)
		case 0:
			p.Heading(l.level, architectureHeading)
		}
		title := dec.Area
		if l.numbered {
			title = decisionName(i, dec)
		}
		p.Raw(headingAsWritten(l.level+1, title))
		d.writeDecision(&p, dec, list)
	}
	if len(d.Sketches) > 0 {
		p.Heading(l.level, sketchesHeading)
	}
	for _, sk := range d.Sketches {
		p.Raw(headingAsWritten(l.level+1, sk.Title))
		p.Fence(fenceLanguage.FindString(sk.Language), sk.Code)
	}
	for _, titled := range d.lists() {
		titled.write(&p, l.level)
	}
	return p.String()
}

// fenceLanguage matches as much of a model's word as is safe after a fence.
var fenceLanguage = regexp.MustCompile(`^[\w+#-]*`)

func decisionName(index int, dec decision) string {
	return designfile.DecisionID(index) + " · " + dec.Area
}

func (d design) writeDecision(p *markdown.Page, dec decision, list checklist) {
	p.Raw(lineAsWritten(dec.Choice))
	p.Raw(whyLabel + " " + safetext.Line(dec.Rationale))
	if r := list.get(dec.Anchor); r.ID != "" {
		p.Raw(requirementLine(r))
	}
	if dec.file() != "" {
		p.Raw(codeLine(dec.File, d.Lines[dec.File]))
	}
	switch {
	case dec.assumed():
		p.Raw(assumedLine)
	case dec.ByHand:
		p.Raw(operatorLine)
	}
}

func requirementLine(r thought.Requirement) string {
	return "> " + safetext.Line(fmt.Sprintf("“%s” — %s, %s", r.InContext(), r.Section(), r.ID))
}

func codeLine(citation, code string) string {
	return "> " + markdown.Code(code) + " — " + safetext.Line(citation)
}

func (l titledList) write(p *markdown.Page, level int) {
	if len(*l.entries) == 0 {
		return
	}
	var items strings.Builder
	for _, entry := range *l.entries {
		items.WriteString("- " + lineAsWritten(entry) + "\n")
	}
	p.Heading(level, l.heading)
	p.Raw(items.String())
}

func headingAsWritten(level int, title string) string {
	return strings.Repeat("#", level) + " " + safetext.Line(title)
}

const blockMarks = "[#>|=]|[-*+](?:\\s|$)|[-*_][-*_\\s]*$|```|~~~"

var (
	opensBlock      = regexp.MustCompile(`^(` + blockMarks + `)`)
	opensItem       = regexp.MustCompile(`^(\d+)([.)](?:\s|$))`)
	escapedOpener   = regexp.MustCompile(`^\\(` + blockMarks + `)`)
	escapedItemMark = regexp.MustCompile(`^(\d+)\\([.)](?:\s|$))`)
)

// lineAsWritten puts text on one line, and escapes only a mark that would open a block.
func lineAsWritten(text string) string {
	line := opensBlock.ReplaceAllString(safetext.Line(text), `\$1`)
	return opensItem.ReplaceAllString(line, `$1\$2`)
}

// unescaped undoes the escape of lineAsWritten.
func unescaped(line string) string {
	return escapedItemMark.ReplaceAllString(escapedOpener.ReplaceAllString(line, `$1`), `$1$2`)
}
