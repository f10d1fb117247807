package council

import (
	"testing"

	"gatehouse/internal/testkit"
)

func TestTheApproachesCanBeEditedBeforeTheCouncilStarts(t *testing.T) {
	r := newRunner(t)
	at := r.Start(r.input)
	for list, fault := range map[string]string{"- One": "2 to 8 approaches", "- One\n- one.": "the same as another"} {
		r.Contains((&session{revision: latest()}).checkApproaches(list).Error(), fault)
		r.Equal(r.AnswerText(at, "edit", list).Untaken, true)
	}
	choice, _ := at.Gate.Editing()
	at = r.AnswerText(at, "edit", choice.Text+"- Shift a << b\n")
	r.At(at, "council-opening")
	r.At(r.Answer(at, "start"), "council-decision", "A", "B", "C", "other", "undecided")
	r.Contains(r.Model.Prompt("^survey$"), "A: Read from Postgres\nB: Keep a cache\nC: Shift a << b")
}

func TestApproachesAreReadFromAList(t *testing.T) {
	for list, want := range map[string][]string{
		"- a\n\n* b\n1. c\nd":             {"a", "b", "c", "d"},
		"- a\n  goes on\n  - and on\n- b": {"a goes on - and on", "b"},
		"- - 1 is the end\n-\n-5 degrees": {"- 1 is the end", "-5 degrees"},
	} {
		testkit.T{TB: t}.Equal(readApproaches(list), want)
	}
}
