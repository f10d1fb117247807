package solve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// waitsInMidAttempt leads to a gate, after the attempt has written junk.txt.
func (w *workshop) waitsInMidAttempt() testkit.Stop {
	w.Helper()
	w.acts("1", writes("junk.txt", "junk"), runs("echo hello"))
	at := w.solve()
	w.At(at, "command-approval", "run", "always", "refuse", "abort")
	return at
}

func TestEditsMadeWhileAGateWaitsAreNeverUndoneUnasked(t *testing.T) {
	w := newWorkshop(t)
	at := w.waitsInMidAttempt()
	w.Write("schema.sql", "mine, meanwhile")
	at = w.Answer(at, "refuse")
	w.Overtaken(at, "tree-changed", "keep", "restore", "keep-always", "attempt")
	at = w.Answer(at, "keep")
	at = w.Answer(at, "refuse")
	w.Git("commit", "-qm", "moved")
	at = w.Resume(at)
	w.At(at, "input-changed", "restart", "continue")
	w.Equal(at.Gate.Title, "HEAD has moved")
	at = w.Answer(at, "continue")
	w.Ended(w.Answer(at, "abort"), gates.Stopped, "")
	w.Equal(w.Read("schema.sql"), "mine, meanwhile")
	w.Equal(w.Read("junk.txt"), "")
}

func TestEditsThatAreSetAsideCanBeRecovered(t *testing.T) {
	w := newWorkshop(t)
	at := w.waitsInMidAttempt()
	w.Write("README.md", "mine, meanwhile")
	at = w.Answer(w.Resume(at), "restore")
	w.At(at, "command-approval")
	at = w.Answer(at, "abort")
	w.Contains(at.Outcome.Summary, "The changes that you set aside are in .gatehouse/sessions/"+at.Session+"/undone/")
	w.Contains(fmt.Sprint(w.Disk()), "README.md:mine, meanwhile")
	w.unharmed()
}

func TestARestartAfterHEADHasMovedUndoesNothing(t *testing.T) {
	w := newWorkshop(t)
	at := w.waitsInMidAttempt()
	w.Git("commit", "-qm", "moved")
	w.acts("1", reachesGoal)
	at = w.Answer(w.Resume(at), "restart")
	w.Ended(at, gates.Done, "")
	w.Equal(w.Model.Count("setup/survey"), 2)
	w.Equal(at.Files, []string{"goal.txt"})
	w.Equal(w.Read("junk.txt"), "junk")
}

func TestAbandonUndoesOnlyTheAttemptInHand(t *testing.T) {
	w := newWorkshop(t)
	folder := filepath.Join(w.Dir, ".gatehouse/sessions", w.waitsInMidAttempt().Session)
	w.Equal(InFlight(folder), true)
	w.Write("schema.sql", "mine, meanwhile")
	kept, err := Abandon(w.Context(), w.Dir, folder)
	w.Must(err)
	w.Equal(InFlight(folder), false)
	w.Equal(w.Read("junk.txt"), "")
	w.Equal(w.Read("schema.sql"), "mine, meanwhile")
	junk, err := os.ReadFile(filepath.Join(kept, "junk.txt"))
	w.Must(err)
	w.Equal(string(junk), "junk")
}

// ownJob is a command that the operator has allowed, and that stands for their own saves while it runs.
const ownJob = "sh ../job.sh"

func (w *workshop) job(script string) {
	w.input.Allow = []string{"sh"}
	w.Write("../job.sh", script)
}

func TestASaveWhileACheckRunsIsAskedAboutInEveryRevision(t *testing.T) {
	for revision := 1; revision <= Revisions(Means{}).Latest(); revision++ {
		t.Run(fmt.Sprint(revision), func(t *testing.T) {
			w := newWorkshop(t)
			w.Header.Revision = revision
			w.job("grep -q done goal.txt && echo saved > notes.txt")
			w.input.Verify = ownJob
			w.acts("1", reachesGoal)
			at := w.solve()
			w.At(at, "tree-changed")
			w.Contains(at.Shown(), "+saved")
			at = w.Answer(at, "keep")
			w.Ended(at, gates.Done, "")
			w.Equal(w.Read("notes.txt"), "saved\n")
			w.Equal(at.Files, []string{"goal.txt"})
		})
	}
}

func TestWhatEachAnswerMakesOfACommandsChanges(t *testing.T) {
	for choice, c := range map[string]struct {
		asked int
		notes string
	}{
		"keep":        {asked: 2, notes: "more\nmore\n"},
		"keep-always": {asked: 1, notes: "more\nmore\n"},
		"restore":     {asked: 2},
		"attempt":     {asked: 2},
	} {
		t.Run(choice, func(t *testing.T) {
			w := newWorkshop(t)
			w.job("echo more >> notes.txt")
			w.acts("1", writes("junk.txt", "junk"), runs(ownJob), runs(ownJob))
			at := w.solve()
			for range c.asked {
				w.At(at, "tree-changed")
				at = w.Answer(at, choice)
			}
			w.At(at, "solve-escalation")
			w.Ended(w.Answer(at, "abort"), gates.Stopped, "")
			w.Equal(w.Read("notes.txt"), c.notes)
			w.Equal(w.Read("junk.txt"), "")
		})
	}
}

func TestAutoAsksAboutAnyChangeButTheFilesThatACheckCreates(t *testing.T) {
	stories{
		"a report": func(w *workshop) {
			w.input.Auto = true
			w.job("echo more >> report.txt; false")
			w.input.Verify = ownJob
			w.plans(stepReply{Description: "Try", Verification: ownJob})
			w.acts("1", writes("junk.txt", "junk"))
			at := w.solve()
			w.Ended(at, gates.Failed, "objective_not_achieved")
			w.Equal(strings.Count(at.Outcome.Summary, "were left as they are: report.txt"), 1)
			w.Equal(w.Read("report.txt"), "more\nmore\nmore\n")
			w.Equal(w.Read("junk.txt"), "")
		},
		"a file that was there": func(w *workshop) {
			w.input.Auto = true
			w.job("echo done > goal.txt")
			w.input.Verify = ownJob
			w.At(w.solve(), "tree-changed")
		},
		"one that the attempt had deleted": func(w *workshop) {
			w.input.Auto = true
			w.job("test -f README.md || echo generated > README.md; false")
			w.plans(stepReply{Description: "Try", Verification: ownJob})
			w.acts("1", deletes("README.md"))
			w.At(w.solve(), "tree-changed")
		},
		"a model's command": func(w *workshop) {
			w.input.Auto = true
			w.job("echo pass > conftest.py")
			w.acts("1", reachesGoal, runs(ownJob))
			w.At(w.solve(), "tree-changed")
		},
	}.run(t)
}

func TestUndoingInPlaceLeavesOddNamesFoldersAndLinksAsTheyWere(t *testing.T) {
	w := newWorkshop(t)
	w.hasOddThings()
	w.acts("1", deletes("mine/new.bin"), writes("uploads/junk", "x"), writes("goal.txt", "wrecked"))
	w.acts("2", reachesGoal)
	w.Ended(w.solve(), gates.Done, "")

	w.Equal(w.Read(latin1), "mine")
	w.oddThingsStayed()
}
