package solve

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gatehouse/gates"
)

// cleansAtEachLook has the sessions' folder deleted whenever git is asked for the ignored files.
// That is in the middle of each snapshot, the worst moment for a `git clean -fdx`.
func (w *workshop) cleansAtEachLook(t *testing.T) {
	t.Helper()
	git, err := exec.LookPath("git")
	w.Must(err)
	bin := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *--ignored*) /bin/rm -rf '%s';; esac\nexec '%s' \"$@\"\n", w.path(".gatehouse"), git)
	w.Must(os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}

func TestSnapshotsOutliveACleanAtAnyMoment(t *testing.T) {
	for name, boxed := range map[string]bool{"in the sandbox": true, "in place": false} {
		t.Run(name, func(t *testing.T) {
			if boxed {
				needSandbox(t)
			}
			w := emptyWorkshop(t)
			w.furnish()
			w.cleansAtEachLook(t)
			w.acts("1", writes("README.md", "wrecked"))
			w.acts("3", reachesGoal)
			at := w.solve()
			w.At(at, "solve-escalation")
			w.Equal(w.Read("README.md"), w.first.files["README.md"])
			w.Ended(w.AnswerText(at, "new-direction", "Go on."), gates.Done, "")
			w.Equal(w.Read("goal.txt"), done)
			w.Contains(fmt.Sprint(w.Disk()), "README.md:wrecked") // what was undone is still to be had
		})
	}
}
