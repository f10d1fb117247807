package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gatehouse/internal/testkit"
)

// blockSize is the unit of the shell's limit on a file's size.
const blockSize = 512

// cramped runs gatehouse where no file may grow past so many blocks, which fails writes as a full disk does.
func (w *world) cramped(blocks int, args ...string) *exec.Cmd {
	script := fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, blocks)
	return w.program("sh", append([]string{"-c", script, programPath("gatehouse")}, w.with(args...)...)...)
}

func TestAFullDiskAtAnyPointLosesNothing(t *testing.T) {
	t.Parallel()
	// The room grows after each failure, and holds the whole journal after so many.
	stages := 5 + seeded(0).IntN(3)
	leastFailures := 3
	if soaking() {
		stages = 25
		leastFailures = 11
	}
	for _, name := range dealWorkflows().fullDisk {
		way := ways[name]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := newWay(t, name)
			whole.follow(way)
			w := newWay(t, name)
			failures := w.followCramped(way, len(whole.journal())/blockSize/stages+1)
			if failures < leastFailures {
				t.Fatalf("the disk was full only %d times", failures)
			}
			w.sameFiles(whole)
			t.Logf("%s: the disk was full %d times", name, failures)
		})
	}
}

// followCramped goes the whole way, with no room at first and so many more blocks after each failure.
func (w *world) followCramped(way way, moreBlocks int) (failures int) {
	var o outcome
	for o.Status != "done" {
		o = w.finished(w.cramped(failures*moreBlocks, w.nextCommand(way, o.Gate)...))
		if o.Error == "" {
			continue
		}
		w.Equal(o.exit, 1)
		w.Contains(strings.ToLower(o.Message), "file too large")
		if o.Error != "write_failed" && o.Error != "snapshot_failed" {
			w.Fatalf("a full disk gave the error %s: %s", o.Error, o.Message)
		}
		failures++
		if failures > 200 {
			w.Fatal("more room does not help")
		}
	}
	return failures
}

func TestAFullDiskInTheAppIsAScreenAndTheGateStillWaits(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	app := w.attach(100, 24, w.cramped(1, "resume"))
	app.gate(questionsTitle)
	app.press("1", enter)
	app.see("file too large")
	app.press("q")
	w.Equal(app.exit(), 1)
	w.Equal(app.screen.IsAltScreen(), false)
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
}

// unprivileged runs gatehouse as a user whom file modes bind.
func (w *world) unprivileged(args ...string) outcome {
	cmd := w.program("gatehouse", w.with(args...)...)
	if os.Getuid() == 0 {
		const nobody = 65534
		w.Must(os.Chmod(binDir, 0o755))
		giveAway := func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }
		w.Must(filepath.WalkDir(filepath.Dir(filepath.Dir(w.Dir)), giveAway))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return w.finished(cmd)
}

// withMode runs gatehouse, as a user whom modes bind, while a file or folder has the mode.
func (w *world) withMode(name string, mode os.FileMode, args ...string) outcome {
	w.Helper()
	path := filepath.Join(w.Dir, name)
	was, err := os.Stat(path)
	w.Must(err)
	w.Must(os.Chmod(path, mode))
	defer func() { w.Must(os.Chmod(path, was.Mode())) }()
	return w.unprivileged(args...)
}

func TestAFailureOfTheDiskIsNotBadUsage(t *testing.T) {
	w := newWorld(t)
	o := w.begin("clarify", "Pause webhooks")
	journal := testkit.JournalOf(o.Session)
	answer := []string{"answer", o.Session, "--gate", o.Gate.ID, "A"}
	w.Write("locked/file", "")
	for _, c := range []struct {
		name       string
		mode       os.FileMode
		args       []string
		code, says string
	}{
		{name: journal, mode: 0o400, args: answer, code: "write_failed", says: journal},
		{name: journal, mode: 0o400, args: []string{"rewind", o.Session}, code: "write_failed", says: journal},
		{name: journal, mode: 0o000, args: answer, code: "read_failed", says: journal},
		{name: "locked", mode: 0o500, args: []string{"demo", "--dir", "locked/new"}, code: "write_failed", says: "locked/new"},
		{name: "locked", mode: 0o300, args: []string{"demo", "--dir", "locked"}, code: "write_failed", says: "locked"},
	} {
		failed := w.withMode(c.name, c.mode, c.args...)
		w.ended(failed, 1, "failed", c.code)
		w.Contains(failed.stderr, c.says, "permission denied")
		w.Lacks(failed.stderr, "--help")
	}

	// A rewind keeps the text of the answer in a file beside the journal.
	w.Equal(w.answer(o, "other", "--text", "For a week.").exit, 3)
	failed := w.withMode(filepath.Dir(journal), 0o500, "rewind", o.Session, "--gate", o.Gate.ID)
	w.ended(failed, 1, "failed", "write_failed")
	w.Contains(failed.stderr, o.Session, "permission denied")
}

func TestOutputThatCannotBeWrittenIsNotBadUsage(t *testing.T) {
	w := newWorld(t)
	w.run("clarify", "--blank")
	for _, command := range []string{"list", "--version"} {
		// Standard output is open for reading only.
		o := w.finished(w.program("sh", "-c", `exec gatehouse "$0" 1<README.md`, command))
		w.Equal(o.exit, 1)
		w.Contains(o.stderr, "write /dev/stdout")
		w.Lacks(o.stderr, "--help")
	}
}

func TestAReadOnlyFolderIsNamedAndCostsNothing(t *testing.T) {
	w := newWorld(t)
	o := w.withMode(".", 0o555, "solution")
	w.ended(o, 1, "failed", "write_failed")
	w.Contains(o.Message, "permission denied", w.Dir)
	w.Equal(w.Model.Count(""), 0)

	o = w.drafted()
	o = w.withMode("Thoughts", 0o555, "answer", o.Session, "--gate", o.Gate.ID, "one-more-round")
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
	// The code depends on what comes first: a failed read, the end of input, or the signal.
	if code := app.exit(); !slices.Contains([]int{1, 3, 130}, code) {
		t.Errorf("the exit code is %d, want 1, 3 or 130", code)
	}
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
	app = w.open(80, 24, "resume")
	app.see("half a thought")
	app.press(ctrlC)
	w.Equal(app.exit(), 3)
}
