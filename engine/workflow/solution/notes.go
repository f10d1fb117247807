package solution

import (
	"gatehouse/engine/agent"
	"slices"
	"strings"
)

// notes returns all that the operator has said in this session, as every later prompt has it.
// Answers to questions are not among them, since those are requirements.
func (s *session) notes() string {
	said := struct{ Design, Slices, Comments, Rulings []string }{
		Design:  s.requests,
		Slices:  s.sliceRequests,
		Rulings: slices.Concat(s.rulings.lines(), s.ledger.Rulings()),
	}
	elsewhere := strings.Join(slices.Concat(said.Design, said.Slices, said.Rulings), "\n")
	for _, comment := range agent.Lines(s.run.Comments()) {
		if !strings.Contains(elsewhere, comment) {
			said.Comments = append(said.Comments, comment)
		}
	}
	if elsewhere == "" && len(said.Comments) == 0 {
		return ""
	}
	return prompt("notes", said)
}

// notesUnless keeps them from the authors of a re-roll, who are to start with a clean sheet.
func (s *session) notesUnless(reRolled bool) string {
	if reRolled {
		return ""
	}
	return s.notes()
}
