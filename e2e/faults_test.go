package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// cramped runs gatehouse where no file may grow past so many blocks, which fails writes as a full disk does.
func (w *world) cramped(blocks int, args ...string) *exec.Cmd {
	return w.program("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, blocks), binDir + "/quick/gatehouse"}, w.with(args...)...)...)
}

func TestAFullDiskAtAnyPointLosesNothing(t *testing.T) {
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := newWay(t, name)
			want, _ := whole.versions(way)
			w := newWay(t, name)
			failures, blocks := 0, 0
			for o := (outcome{}); o.Status != "done"; {
				args := way.args
				if _, answered := w.paid(); o.Gate != nil {
					args = append([]string{"answer", o.Session, "--gate", o.Gate.ID}, way.answers[answered]...)
				} else if w.journal() != "" {
					args = []string{"resume", w.session()}
				}
				if o = w.finished(w.cramped(blocks, args...)); o.Error != "" {
					w.Equal([]any{o.exit, failures < 200}, []any{1, true})
					w.Contains(strings.ToLower(o.Message), "file too large")
					w.Contains("write_failed snapshot_failed", o.Error)
					failures, blocks = failures+1, blocks+len(whole.journal())/512/25+1
				}
			}
			w.Equal(failures > 10, true)
			w.sameFiles(whole.Files(), want.Session)
		})
	}
}

func TestAFullDiskInTheAppIsAScreenAndTheGateStillWaits(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	app := w.attach(100, 24, w.cramped(1, "resume"))
	app.gate("Coverage check did not pass")
	app.press("1", enter)
	app.see("file too large")
	app.press("q")
	w.Equal([]any{app.exit(), app.screen.IsAltScreen()}, []any{1, false})
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
}

// unprivileged runs gatehouse as a user whom file modes bind.
func (w *world) unprivileged(args ...string) outcome {
	cmd := w.program("gatehouse", w.with(args...)...)
	if os.Getuid() == 0 {
		const nobody = 65534
		w.Must(os.Chmod(binDir, 0o755))
		w.Must(filepath.WalkDir(filepath.Dir(filepath.Dir(w.Dir)), func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return w.finished(cmd)
}

func TestAReadOnlyFolderIsNamedAndCostsNothing(t *testing.T) {
	w := newWorld(t)
	readOnly := func(folder string, args ...string) outcome {
		w.Must(os.Chmod(filepath.Join(w.Dir, folder), 0o555))
		defer func() { w.Must(os.Chmod(filepath.Join(w.Dir, folder), 0o755)) }()
		return w.unprivileged(args...)
	}
	o := readOnly(".", "solution")
	w.ended(o, 1, "failed", "write_failed")
	w.Contains(o.Message, "permission denied", w.Dir)
	w.Equal(w.Model.Count(""), 0)

	o = w.start()
	o = readOnly("Thoughts", "answer", o.Session, "--gate", o.Gate.ID, "one-more-round")
	w.ended(o, 1, "failed", "write_failed")
	w.Contains(o.Message, "permission denied", "Thoughts")
	calls := w.Model.Count("")
	w.at(w.run("resume"), "design-approval")
	w.Equal(w.Model.Count(""), calls)
}

func TestAClosedTerminalKeepsTheGateAndTheTypedText(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.start(), "design-approval")
	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	app.press("2", enter, "half a thought")
	app.see("half a thought")
	app.hangUp()
	w.Equal(app.exit() > 0, true) // which code depends on whether the signal or the end of input comes first
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
	app = w.open(80, 24, "resume")
	app.see("half a thought")
	app.press(ctrlC)
	w.Equal(app.exit(), 3)
}
