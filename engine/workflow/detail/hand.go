package detail

import (
	"errors"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// A handEdit is one change that the operator made to the blueprint themselves.
type handEdit struct {
	// change shows it to a model, and lines are those that they wrote or changed.
	change string
	lines  []string
}

func (a *author) checkEdit(text string) error {
	edited, err := readWorkingCopy(text, a.basis)
	if err == nil && edited.workingCopy() == a.latest.workingCopy() {
		return errors.New("the text says what the blueprint says already, so there is nothing to send")
	}
	return err
}

// takeEdit makes the operator's text the draft, with no model in between.
func (a *author) takeEdit(key string, edit gates.Answer) error {
	edited, err := readWorkingCopy(edit.Text, a.basis)
	if err != nil {
		return gates.Errorf("invalid_answer", "your edit cannot be read: %v. Rewind to its gate, which has your text", err)
	}
	was := *a.latest
	a.latest = &edited
	a.handEdits = append(a.handEdits, handEdit{
		change: review.Changes(was.workingCopy(), edited.workingCopy()),
		lines:  linesNotIn(was.workingCopy(), strings.Split(edited.workingCopy(), "\n")),
	})
	// What they have taken back themselves is not lost to a model.
	for i, earlier := range a.handEdits {
		a.handEdits[i].lines = slices.DeleteFunc(earlier.lines, func(line string) bool {
			return strings.Contains(was.workingCopy(), line) && !strings.Contains(edited.workingCopy(), line)
		})
	}
	if slices.Equal(was.Criteria, edited.Criteria) {
		return nil
	}
	return a.correctCriteria(key, edited.Criteria, edit)
}

// rewrittenLines returns those of the operator's that the author has changed since.
func (a *author) rewrittenLines() []string {
	var lines []string
	for _, e := range a.handEdits {
		lines = append(lines, linesNotIn(a.latest.workingCopy(), e.lines)...)
	}
	return lines
}

func linesNotIn(text string, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.Contains(text, line) })
}
