package solution

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/internal/testkit"
)

func TestPromise5_AnEditToTheDraftCanBeSentAsChanges(t *testing.T) {
	s := newSample(t)
	at := s.startUntil("slice-approval")
	s.Edit(designFile, "for 60 seconds", "for 5 minutes")
	at = s.Answer(at, "approve")
	s.Overtaken(at, "draft-edited", "send-back", "set-aside", "keep")
	s.Contains(s.Read(designFile), "for 5 minutes")
	at = s.Answer(at, "send-back")
	s.At(at, "design-approval")
	s.Contains(s.Model.Prompt("design/2/candidate/c1"), "for 5 minutes")
	s.Finish(at)
}

func TestAnEditThatHoldsUpTheRecordCanBeSentAsChanges(t *testing.T) {
	s := newSample(t)
	s.Model.On("design/1/.*/final/", func(*testkit.Call) { s.Edit(designFile, "for 60 seconds", "for 5 minutes") })
	at := s.Answer(s.startUntil("draft-edited"), "send-back")
	s.At(at, "design-approval")
	s.Lacks(s.Read(designFile), "**Status:** chosen")
	s.Equal(s.finish(at).Totals.DesignRounds, 2)
	s.Contains(s.Read(designFile), "round 1 → the draft was edited by hand, and the edit sent as requested changes")
}

func TestPromise5_AnEditToTheDraftCanBeSetAside(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.Edit(designFile, "for 60 seconds", "for 5 minutes")
	s.Edit(designFile, "## Agreed", "My own note.\n\n## Agreed")
	at = s.Answer(s.Resume(at), "set-aside")
	s.At(at, "design-approval")
	done := s.Finish(at)
	s.Equal(len(done.Files), 3)
	saved := done.Files[len(done.Files)-1]
	s.Contains(s.Read(saved), "for 5 minutes")
	s.Contains(s.Read(designFile), "for 60 seconds", "My own note.", "set aside in "+filepath.Base(saved))
}

func TestPromise5_ADeletedDraftIsPutBackOnlyOnRequest(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.Must(os.Remove(filepath.Join(s.Dir, designFile)))
	at = s.Resume(at)
	s.At(at, "draft-edited", "restore")
	s.Equal(s.Read(designFile), "")
	s.Finish(s.Answer(at, "restore"))
}
