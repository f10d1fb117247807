package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gatehouse/gates"
)

// waiting runs the work up to its first gate, and leaves it live there.
func (b bench) waiting(s *Session, work func(*Run) error) (*Live, gates.Opened) {
	b.Helper()
	live := s.Start(b.Context(), b.dir, func(r *Run) (gates.Outcome, error) { return gates.Outcome{Status: gates.Done}, work(r) })
	for events := live.Events(); events != nil; events = live.Events() {
		for _, e := range events {
			if opened, ok := e.(gates.Opened); ok {
				return live, opened
			}
		}
	}
	b.Fatalf("no gate opened: %+v", live.Stop())
	return nil, gates.Opened{}
}

func (b bench) clean() { b.must(os.RemoveAll(filepath.Join(b.dir, ".gatehouse"))) }

func TestQuittingAfterACleanSavesTheGateAndTheTypedText(t *testing.T) {
	b := newBench(t, Header{})
	work := asking(gateWith("yes"), "gate")
	s := b.open()
	live, before := b.waiting(s, work)
	b.must(live.KeepUnsent(before.Gate.ID, gates.Unsent{Text: "half a thought"}))
	b.clean()
	b.equal(live.Stop().Status, gates.Waiting)
	b.equal(s.Restored(), restoredNote)
	b.must(s.Close())

	s = b.open()
	defer s.Close()
	live, after := b.waiting(s, work)
	defer live.Stop()
	b.equal(after.Gate.ID, before.Gate.ID)
	b.equal(after.Unsent.Text, "half a thought")
}

func TestAnAnswerAfterACleanIsKeptAndTheOperatorIsTold(t *testing.T) {
	b := newBench(t, Header{})
	work := asking(gateWith("yes"), "gate")
	s := b.open()
	live, opened := b.waiting(s, work)
	b.clean()
	b.must(live.Answer(gates.Answer{Gate: opened.Gate.ID, Choices: []string{"yes"}}))
	<-live.done
	b.equal(slices.Contains(live.Events(), gates.Event(gates.Notice{Text: restoredNote, Warning: true})), true)
	b.must(s.Close())
	b.equal(b.play(work).Status, gates.Done)
}

func TestASessionThatCannotBeRestoredIsNotSaidToBeSaved(t *testing.T) {
	b := newBench(t, Header{})
	s := b.open()
	defer s.Close()
	live, _ := b.waiting(s, asking(gateWith("yes"), "gate"))
	b.clean()
	obstacle := filepath.Join(b.dir, ".gatehouse")
	b.must(os.WriteFile(obstacle, nil, 0o600))
	lost := live.Stop()
	b.failed(lost, "journal_lost", "not saved")
	b.equal(lost.Unsaved, true)

	b.must(os.Remove(obstacle))
	b.equal(s.Confirm(lost).Status, gates.Waiting)
}

func TestARenameKeepsTheReplyUnderWayAndNothingThatCameOfTheRename(t *testing.T) {
	b := newBench(t, Header{})
	renamed := filepath.Join(filepath.Dir(b.dir), "renamed")
	var calls, looks int
	work := func(r *Run) error {
		// The project is renamed while both a look at the files and a call are under way.
		_, err := Step(r, "look", func(context.Context) (int, error) {
			looks++
			return Call(r, "call", gates.Lane{}, func(context.Context, *gates.Lane, func()) (int, gates.Usage, error) {
				calls++
				return 0, gates.Usage{Calls: 1}, os.Rename(b.dir, renamed)
			})
		})
		return err
	}
	b.failed(b.play(work), "project_moved", "renamed")
	b.dir = renamed
	b.equal(b.play(work).Status, gates.Done)
	b.equal(calls, 1)
	b.equal(looks, 2)
}
