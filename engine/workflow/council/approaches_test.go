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

func TestApproachesThatDifferOnlyInASignAreTwo(t *testing.T) {
	s := &session{revision: latest()}
	for _, list := range []string{"- Use C++\n- Use C#", "- Retry if n < 5\n- Retry if n > 5", "- Wait 1.5 s\n- Wait 15 s"} {
		testkit.T{TB: t}.Must(s.checkApproaches(list))
	}
}
