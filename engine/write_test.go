package engine

import (
	"testing"

	"gatehouse/gates"
)

func TestAWriteThatACrashCutShortIsMadeExactlyOnce(t *testing.T) {
	begun := writeData{Path: "a.md", Before: "old", After: "new"}
	for name, c := range map[string]struct {
		begun   writeData
		now     string
		watched bool
		settled bool
	}{
		"never begun":                  {now: "old"},
		"it never reached the disk":    {begun: begun, now: "old"},
		"it reached the disk":          {begun: begun, now: "new", watched: true, settled: true},
		"an edit since, which stands":  {begun: begun, now: "theirs", settled: true},
		"an edit that a watch took":    {begun: begun, now: "theirs", watched: true},
		"it changes only another part": {begun: writeData{Path: "a.md", Before: "old", After: "old"}, now: "old"},
	} {
		if got := c.begun.settled(c.now, c.watched); got != c.settled {
			t.Errorf("%s: settled is %v", name, got)
		}
	}
}

func TestANewFileReplacesNoOther(t *testing.T) {
	b := newBench(t, Header{})
	b.write("notes.md", "the operator's\n")
	got := b.play(func(r *Run) error {
		_, err := WriteNew(r, "file", Numbered("notes.md"), "ours\n")
		return err
	})
	b.equal(got.Files, []string{"notes-2.md"})
	b.equal(b.read("notes.md"), "the operator's\n")
	b.equal(b.read("notes-2.md"), "ours\n")
}

func TestARewindUndoesOurWriteAndKeepsAnEditElsewhere(t *testing.T) {
	b := newBench(t, Header{})
	b.write("notes.md", "one\ntwo\nthree\n")
	work := func(r *Run) error {
		if err := asking(gateWith("yes"), "gate")(r); err != nil {
			return err
		}
		_, err := Write(r, "append", Whole("notes.md", false), func(text string) (string, error) { return text + "ours\n", nil })
		return err
	}
	gate := b.play(work).Gate
	b.equal(b.play(work, "yes").Status, gates.Done)
	b.write("notes.md", "theirs\n"+b.read("notes.md"))

	s := b.open()
	notes, err := s.Rewind(t.Context(), b.dir, gate.ID)
	b.must(err)
	b.must(s.Close())
	b.equal(notes, []string{"What the session wrote to notes.md after that gate is undone."})
	b.equal(b.read("notes.md"), "theirs\none\ntwo\nthree\n")
	b.equal(b.play(work).Status, gates.Waiting)
}
