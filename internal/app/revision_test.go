package app

import (
	"errors"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/store"
)

func TestEachSessionKeepsTheRevisionThatItBeganWith(t *testing.T) {
	w := newWorld(t)
	old := w.start(toy{})
	w.toyRevisions = 2
	recent := w.start(toy{})
	for _, c := range []struct {
		start    Ending
		revision int
		kinds    []string
		message  string
	}{
		{start: old, revision: 1, kinds: []string{"first", "last"}, message: "revision 1"},
		{start: recent, revision: 2, kinds: []string{"added", "first", "last"}, message: "revision 2"},
	} {
		playToTheEnd := func(e Ending) {
			for _, kind := range c.kinds {
				w.at(e, kind)
				e = w.answer(e, "go")
			}
			w.Equal(e.Outcome.Message, c.message)
		}
		id := c.start.Session
		w.Equal(w.header(id).Revision, c.revision)
		playToTheEnd(w.resume(id))
		playToTheEnd(w.ran(w.app().Rewind(t.Context(), id, c.start.Gate.ID, Settings{})))
	}
}

func TestASessionThatNamesNoRevisionHasTheFirst(t *testing.T) {
	w := newWorld(t)
	w.toyRevisions = 2
	w.plant("1a2b3c4d", engine.Header{Workflow: "toy"})
	w.at(w.resume("1a2b3c4d"), "first")
}

// plant makes a session that this account knows nothing of.
func (w *world) plant(id string, h engine.Header) {
	w.Helper()
	if h.Dir == "" {
		h.Dir = "."
	}
	h.Input = []byte("{}")
	session, err := engine.Create(store.At(w.Dir), id, h)
	w.Must(err)
	w.Must(session.Close())
}

func TestANewerRevisionIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	w := newWorld(t)
	w.toyRevisions = 2
	answered := w.start(toy{})
	open := w.answer(answered, "go")
	id := open.Session

	w.toyRevisions = 1
	a := w.app()
	before := w.Disk()
	// Each of these would change the journal and the memory of a session that could run.
	settings := w.settings()
	settings.Models.Model = "another"
	settings.BudgetTokens = "5k"
	_, resumeErr := a.Resume(t.Context(), id, settings)
	_, answerErr := a.Answer(t.Context(), id, gates.Answer{Gate: open.Gate.ID, Choices: []string{"go"}}, settings)
	_, rewindErr := a.Rewind(t.Context(), id, answered.Gate.ID, settings)
	for _, err := range []error{resumeErr, answerErr, rewindErr} {
		w.refused(err, "journal_too_new", "revision 2 of toy")
		refusal, ok := errors.AsType[*Refusal](err)
		w.Equal(ok, true)
		w.Equal(refusal.State, gates.State{Session: id, Workflow: "toy", Status: gates.Failed})
	}
	w.Unchanged(before)

	st := a.Project().Store()
	listed, err := history.List(st)
	w.Must(err)
	w.Equal(listed[0].Status, gates.Waiting)
	_, views, err := history.Views(st, id)
	w.Must(err)
	w.Equal(views[len(views)-1].ID, "history")
	log, err := history.ReadLog(st, id, "added")
	w.Must(err)
	w.Equal(log.Steps[0].Gate, answered.Gate.ID)
	_, err = a.Remove(t.Context(), id, false)
	w.Must(err)
}

func TestOtherSessionsOfALaterVersionAreLeftAsTheyAre(t *testing.T) {
	w := newWorld(t)
	w.plant("1a2b3c4d", engine.Header{Workflow: "unheard-of"})
	w.plant("5e6f7a8b", engine.Header{Workflow: "solve", Revision: 99})
	before := w.Disk()
	_, err := w.app().Resume(t.Context(), "1a2b3c4d", Settings{BudgetTokens: "5k"})
	w.refused(err, "journal_too_new", `no workflow "unheard-of"`)
	_, err = w.app().DiscardSolves(t.Context())
	w.refused(err, "journal_too_new", "revision 99 of solve")
	w.Unchanged(before)
}
