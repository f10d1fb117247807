package council

import (
	"errors"
	"fmt"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/typedlist"
)

// approachesView is the id of the list that the operator can edit before the council starts.
const approachesView = "approaches"

// approachList is not escaped, since it is what the operator edits and what is read back.
func (in Input) approachList() string { return "- " + strings.Join(in.Approaches, "\n- ") + "\n" }

func (s *session) editChoice() gates.Choice {
	return gates.Choice{
		ID: editApproaches, Label: "Edit the approaches", NeedsText: true, Edits: approachesView, Text: s.input.approachList(),
		Sends:  "Take my edit of the approaches",
		Prompt: "The approaches, one to a line",
		Next:   fmt.Sprintf("Reword, add or drop them, to leave %s. You see this question again.", s.revision.approaches),
	}
}

func (s *session) checkApproaches(list string) error {
	approaches := typedlist.Items(list)
	switch {
	case !s.revision.approaches.allows(len(approaches)):
		return fmt.Errorf("a council weighs %s approaches, one to a line, and this has %d", s.revision.approaches, len(approaches))
	case !distinct(approaches, wordsAndSigns):
		return errors.New("an approach has no words, or is the same as another")
	}
	return nil
}
