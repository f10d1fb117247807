package solve

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gatehouse/engine/sandbox"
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
	w.Overtaken(at, "tree-changed", "keep", "restore")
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

func TestNothingIsWrittenOutsideTheProject(t *testing.T) {
	needSandbox(t)
	t.Setenv("GATEHOUSE_API_KEY", "very-private-value")
	t.Setenv("OTHER_TOKEN", "another-private-value")
	w := emptyWorkshop(t)
	t.Setenv("HOME", w.Home)
	w.furnish()
	w.Write("../outside/kept.txt", "private words")
	outside := filepath.Join(filepath.Dir(w.Dir), "outside")
	w.Must(os.Symlink(outside, filepath.Join(w.Dir, "link")))
	w.acts("1",
		writes("../outside/a", "x"),
		writes(outside+"/b", "x"),
		writes("link/c", "x"),
		writes(".git/hooks/pre-commit", "x"),
		writes("local/data", "x"),
		runs("echo x > "+outside+"/d; echo x > link/e; echo x > .git/config; echo x > local/data; echo x > .env; "+
			"echo x > $HOME/f; echo cached > $HOME/.cache/g"),
		runs("cat .env link/kept.txt .gatehouse/sessions/*/journal.jsonl $HOME/.cache/g; export -p"),
		reachesGoal,
	)
	w.Ended(w.solve(), gates.Done, "")
	entries, err := os.ReadDir(outside)
	w.Must(err)
	w.Equal(len(entries), 1)
	w.Equal(w.Read("local/data"), "ignored")
	w.Equal(w.Read(".env"), password)
	w.Equal(w.Read(".git/hooks/pre-commit"), "")
	w.Equal(w.Read("../home/f"), "")
	w.Equal(w.Read("goal.txt"), done)
	w.Equal(w.Read(auditFile), "")
	told := w.Model.Prompt("attempt/1/act/2")
	w.Contains(told, "outside the project", "Read-only file system", "cached", "GATEHOUSE_SESSION")
	w.Lacks(told, "hunter2", "private words", "private-value", `"seq":1`)
}

// needSandbox puts bubblewrap on the PATH, so the test cannot be parallel. Only REQUIRE_SANDBOX makes its lack a failure.
func needSandbox(t *testing.T) {
	t.Helper()
	bin := os.Getenv("PATH")
	t.Setenv("PATH", bin+":"+bin+"/box")
	switch err := sandbox.Available(t.Context()); {
	case err == nil:
	case os.Getenv("REQUIRE_SANDBOX") != "":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
}
