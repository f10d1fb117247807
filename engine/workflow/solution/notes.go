package solution

import (
	"slices"
	"strings"

	"gatehouse/engine/agent"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

// notes returns all that the operator has said in this session, as every later prompt has it.
func (s *session) notes() string { return s.notesUnless(false) }

// notesUnless gives the authors of a re-roll a clean sheet, on which there are only requirements.
func (s *session) notesUnless(reRolled bool) string {
	if reRolled {
		return s.laterRequirements()
	}
	return strings.TrimSpace(s.laterRequirements() + "\n\n" + s.remarks())
}

func (s *session) laterRequirements() string {
	if s.opening == nil {
		return ""
	}
	later := slices.DeleteFunc(slices.Clone(s.thought.Requirements), func(r thought.Requirement) bool {
		return slices.Contains(s.opening.Requirements, r)
	})
	if len(later) == 0 {
		return ""
	}
	return prompt("later_requirements", thought.Thought{Requirements: later})
}

func (s *session) remarks() string {
	said := struct {
		Design, Slices, Comments, Rulings []string
		HandEdits                         []designfile.HandEdit
	}{
		HandEdits: s.handEdits,
		Design:    s.requests,
		Slices:    s.sliceRequests,
		Rulings:   slices.Concat(s.rulings.lines(), s.ledger.RulingsInFull()),
	}
	elsewhere := strings.Join(slices.Concat(said.Design, said.Slices, said.Rulings), "\n")
	for _, comment := range agent.Lines(s.run.Comments()) {
		if !strings.Contains(elsewhere, comment) {
			said.Comments = append(said.Comments, comment)
		}
	}
	if elsewhere == "" && len(said.Comments)+len(said.HandEdits) == 0 {
		return ""
	}
	return prompt("notes", said)
}
