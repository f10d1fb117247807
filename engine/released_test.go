package engine

import (
	"os"
	"testing"

	"gatehouse/gates"
	"gatehouse/store"
)

func TestTextThatWasLeftUnsentInTheSecondReleaseIsOfferedWhole(t *testing.T) {
	b := newBench(t, Header{})
	b.play(twoRounds, "change Old words.")
	folder, err := store.At(b.dir).Dir(sessionID)
	b.must(err)
	b.must(os.CopyFS(folder, os.DirFS("testdata/0.2.0")))

	b.equal(b.inRoundTwo(), gates.Unsent{
		Choice:   "approve",
		Text:     "Half a no",
		Comments: []gates.Comment{{View: "design", Quote: "Old", Text: "Why?", At: 1, Nth: 2, Under: "Leases"}},
		Ticked:   []string{"F1"},
		Draft:    &gates.Comment{View: "design", Quote: "words", Text: "Wh"},
		Asking:   true,
		Edit:     "My words.",
		Passage:  &gates.Passage{Start: 3, End: 8, Text: "ter"},
		Sheet: &gates.SheetWork{
			Undo:    []gates.Version{{Text: "S1: Old", Before: "renamed"}},
			Redo:    []gates.Version{{Text: "S1: Newer", Before: "reworded"}},
			Typing:  &gates.Typing{Slice: "S1", Field: "name", Text: "A na", Completes: true},
			Then:    []gates.Typing{{Slice: "S1", Field: "description"}},
			Refused: []gates.Typing{{Slice: "S1", Field: "files", Text: "../x.py"}},
		},
		History: &gates.History{Undo: []gates.Patch{{{End: 2, Text: "Old"}}}, Redo: []gates.Patch{{{End: 2, Text: "Our"}}}},
	})
}
