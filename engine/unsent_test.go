package engine

import (
	"os"
	"strings"
	"testing"

	"gatehouse/gates"
)

// twoRounds asks twice. What can be edited in the second round is the text of the first answer.
func twoRounds(r *Run) error {
	first := gateWith("change")
	first.Choices[0].NeedsText = true
	answer, err := Ask(r, "round/1", first)
	if err != nil {
		return err
	}
	second := gateWith("approve", "edit")
	second.Choices[1] = gates.Choice{ID: "edit", NeedsText: true, Edits: "design", Text: answer.Text}
	_, err = Ask(r, "round/2", second)
	return err
}

// inRoundTwo opens the waiting gate in a new process, and returns what is unsent there. It then keeps each of some texts.
func (b bench) inRoundTwo(keep ...gates.Unsent) gates.Unsent {
	b.Helper()
	s := b.open()
	defer s.Close()
	live, opened := b.waiting(s, twoRounds)
	defer live.Stop()
	for _, u := range keep {
		b.must(live.KeepUnsent(opened.Gate.ID, u))
	}
	return opened.Unsent
}

// answerAgain rewinds to the first round, and answers it.
func (b bench) answerAgain(answer string) {
	b.Helper()
	s := b.open()
	_, err := s.Rewind(b.Context(), b.dir, s.Answered()[0].Gate.ID)
	b.must(err)
	b.must(s.Close())
	b.play(twoRounds, answer)
}

func TestAnUnsentEditIsNeverLaidOverAnotherText(t *testing.T) {
	fields := &gates.SheetWork{Refused: []gates.Typing{{Text: "../x.py"}}, Typing: &gates.Typing{Text: "A na"}}
	for name, c := range map[string]struct {
		unsent gates.Unsent
		file   string
	}{
		"an edit":   {unsent: gates.Unsent{Edit: "Mine."}, file: "Mine.\n"},
		"a passage": {unsent: gates.Unsent{Passage: &gates.Passage{End: 3, Text: "Ha"}}, file: "Half typed:\n\nHa\n"},
		"slices":    {unsent: gates.Unsent{Edit: "S1: Mine", Sheet: fields}, file: "S1: Mine\n\nHalf typed:\n\n../x.py\n\nHalf typed:\n\nA na\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, Header{})
			c.unsent.Text = "Words for another choice."
			b.play(twoRounds, "change one")
			b.inRoundTwo(c.unsent)
			b.answerAgain("change one")
			b.equal(b.inRoundTwo(), c.unsent)

			b.answerAgain("change two")
			got := b.inRoundTwo(gates.Unsent{Edit: "Newer."})
			b.equal(got, gates.Unsent{Text: c.unsent.Text, SetAside: got.SetAside})
			_, path, _ := strings.Cut(got.SetAside, "It is kept in ")
			kept, err := os.ReadFile(path)
			b.must(err)
			b.equal(string(kept), c.file)
			b.equal(b.inRoundTwo(), gates.Unsent{Edit: "Newer."})
		})
	}
}
