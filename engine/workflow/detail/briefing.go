package detail

import (
	"slices"

	"gatehouse/gates"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/markdown"
)

// sources is what every prompt starts with.
func (s *session) sources() string {
	in := s.input
	in.Design = s.designText()
	return prompt("sources", in) + s.grounded.Background()
}

// designText is the approved design without the escapes of its file.
func (s *session) designText() string { return markdown.Plain(s.input.Design) }

// researchText is the part of a prompt that gives the stage1 file.
func (s *session) researchText() string {
	return "\n\n" + prompt("research", markdown.Plain(s.found.Stage1))
}

// operatorsWords is the part of a prompt that gives all that the operator has said by now.
func (s *session) operatorsWords() string {
	var edits []string
	for _, e := range s.handEdits {
		edits = append(edits, e.change)
	}
	return prompt("answers", struct {
		Answers                   []resolution
		Criteria                  string
		Corrected                 bool
		Earlier, Rulings, Changes []string
	}{
		Answers:   s.sheet.resolutions(),
		Criteria:  criteriaText(s.sheet.criteria()),
		Corrected: s.sheet.hasCorrectedCriteria(),
		Earlier:   s.earlierComments(),
		Rulings:   s.ledger.RulingsInFull(),
		Changes:   edits,
	}) + s.caller.Remarks()
}

// earlierComments returns those in the decisions file that were not made in this session.
func (s *session) earlierComments() []string {
	own := s.savedComments()
	var lines []string
	for _, c := range s.sheet.answers.Comments {
		if !slices.Contains(own, c) {
			lines = append(lines, gates.Comment{Quote: c.Quote, Text: c.Text}.String())
		}
	}
	return lines
}

// savedComments returns this session's comments as the decisions file holds them.
func (s *session) savedComments() []decisions.Comment {
	var saved []decisions.Comment
	for _, c := range s.run.Comments() {
		saved = append(saved, decisions.Comment{Quote: c.Quote, Text: c.Text + c.Which()})
	}
	return saved
}
