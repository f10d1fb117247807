package detail

import (
	"context"
	"regexp"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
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

// citation matches a place such as `send.py:3, 21`, or the same with no backticks.
var citation = regexp.MustCompile("`([^`\n]+(?::|#L)\\d[^`\n]*)`|([\\w./-]+\\.\\w+:\\d+(?:-\\d+)?)")

// gatherExcerpts takes the places from the stage1 file, so that it serves research of any origin.
func (a *author) gatherExcerpts() (err error) {
	a.excerpts, err = engine.Step(a.run, "blueprint/excerpts", func(context.Context) ([]repo.Passage, error) {
		var cited [][]repo.Passage
		for _, m := range citation.FindAllStringSubmatch(a.found.Stage1, -1) {
			if places, err := a.caller.Passages(m[1] + m[2]); err == nil { // one of the two is empty
				cited = append(cited, places)
			}
		}
		return survey.Excerpts(cited, survey.Room(a.caller)), nil
	})
	return err
}

// shared starts the prompts of the author and the checkers alike.
func (a *author) shared() string {
	shown := survey.Show(a.caller, a.excerpts)
	if shown == "" {
		return a.lean()
	}
	return a.lean() + "\n\n" + prompt("excerpts", shown)
}

func (a *author) lean() string { return a.sources() + a.researchText() }
