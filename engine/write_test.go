package engine

import (
	"os"
	"path/filepath"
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
	b.writeNotes("the operator's\n")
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
	b.writeNotes("one\ntwo\nthree\n")
	work := func(r *Run) error {
		if err := asking(gateWith("yes"), "gate")(r); err != nil {
			return err
		}
		_, err := Write(r, "append", Whole("notes.md", false), func(text string) (string, error) { return text + "ours\n", nil })
		return err
	}
	gate := b.play(work).Gate
	b.equal(b.play(work, "yes").Status, gates.Done)
	b.writeNotes("theirs\n" + b.read("notes.md"))

	b.equal(b.rewind(gate.ID), []string{"What the session wrote to notes.md after that gate is undone."})
	b.equal(b.read("notes.md"), "theirs\none\ntwo\nthree\n")
	b.equal(b.play(work).Status, gates.Waiting)
}

func TestARewindUndoesAWriteOnceHoweverOftenItWasTried(t *testing.T) {
	for name, c := range map[string]struct {
		part    Part
		written string
	}{
		"it adds a line":               {part: Whole("notes.md", false), written: "one\ntwo\nthree\nours\n"},
		"it takes the last line out":   {part: Whole("notes.md", false), written: "one\ntwo\n"},
		"it changes only another part": {part: Part{Path: "notes.md", Find: func(string) string { return "" }}, written: "one\ntwo\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, Header{})
			b.writeNotes("one\ntwo\nthree\n")
			work := func(r *Run) error {
				if err := asking(gateWith("yes"), "gate")(r); err != nil {
					return err
				}
				_, err := Write(r, "write", c.part, func(string) (string, error) { return c.written, nil })
				return err
			}
			gate := b.play(work).Gate
			b.must(os.Chmod(filepath.Join(b.dir, "notes.md"), 0o444))
			b.failed(b.play(work, "yes"), "write_failed", "read-only")
			b.must(os.Chmod(filepath.Join(b.dir, "notes.md"), 0o644))
			b.equal(b.play(work).Status, gates.Done)
			b.writeNotes("theirs\n" + b.read("notes.md"))

			b.equal(b.rewind(gate.ID), []string{"What the session wrote to notes.md after that gate is undone."})
			b.equal(b.read("notes.md"), "theirs\none\ntwo\nthree\n")
		})
	}
}

// writeNotes saves notes.md, as the operator would.
func (b bench) writeNotes(text string) {
	b.Helper()
	b.must(os.WriteFile(filepath.Join(b.dir, "notes.md"), []byte(text), 0o644))
}

func (b bench) rewind(gate string) []string {
	b.Helper()
	s := b.open()
	notes, err := s.Rewind(b.Context(), b.dir, gate)
	b.must(err)
	b.must(s.Close())
	return notes
}
