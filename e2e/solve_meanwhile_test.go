package e2e

// An operator keeps working while solve runs, and the program is killed again and again.

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
)

// The attempts edit the head of each shared file, and the operator changes its end.
const sharedHead = "solve: untouched\n\n\n\n"

var (
	sharedFiles = []string{"shared/a.txt", "shared/b.txt", "shared/c.txt"}
	theirFiles  = slices.Concat(sharedFiles, []string{"notes.txt", "mine/new.txt"})
)

// A busyOperator changes their files at random, and knows what each must hold.
type busyOperator struct {
	*world
	random *rand.Rand
	// lines holds what they have written to each file that they have touched. It is empty for one that they deleted.
	lines   map[string][]string
	changes int
}

func (o *busyOperator) change() error {
	name := theirFiles[o.random.IntN(len(theirFiles))]
	path := filepath.Join(o.Dir, name)
	o.changes++
	line := fmt.Sprintf("operator %d\n", o.changes)
	switch o.random.IntN(4) {
	case 0:
		o.lines[name] = []string{}
		return os.RemoveAll(path)
	case 1:
		o.lines[name] = []string{line}
		return os.WriteFile(path, []byte(sharedHead+line), 0o644)
	case 2:
		o.lines[name] = []string{line}
		draft := filepath.Join(o.Home, "draft")
		if err := os.WriteFile(draft, []byte(sharedHead+line), 0o644); err != nil {
			return err
		}
		return os.Rename(draft, path)
	}
	o.lines[name] = append(o.lines[name], line)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteString(line)
	return err
}

// work makes changes just after records are written, since a clock would put most of them into start-up.
func (o *busyOperator) work() (stop func()) {
	const mostChanges = 12
	quit := make(chan struct{})
	done := make(chan error, 1)
	go func() {
		defer close(done)
		for size := o.journalSize(); o.changes < mostChanges; {
			select {
			case <-quit:
				return
			case <-time.After(time.Millisecond):
			}
			last := size
			size = o.journalSize()
			if size == last || o.random.IntN(o.odds()) > 0 {
				continue
			}
			time.Sleep(time.Duration(o.random.Int64N(int64(5 * time.Millisecond))))
			if err := o.change(); err != nil {
				done <- err
				return
			}
		}
	}()
	return func() {
		close(quit)
		o.Must(<-done)
	}
}

// odds favour the hand-over, which is short.
func (o *busyOperator) odds() int {
	if strings.Contains(o.journal(), `"hand-over/`) {
		return 2
	}
	return 8
}

func (o *busyOperator) lostNothing() {
	o.Helper()
	files := o.Files()
	for name, lines := range o.lines {
		text := files[name]
		if len(lines) == 0 {
			o.Equal(text, "")
			continue
		}
		// Of two saves within one swap, the earlier is put beside the file.
		for other := range files {
			if strings.HasPrefix(other, name+".saved-") {
				text += files[other]
			}
		}
		o.Contains(text, lines...)
	}
	o.Lacks(fmt.Sprint(slices.Collect(maps.Keys(files))), ".gatehouse-")
}

func marking(mark string) []llm.ToolCall {
	var calls []llm.ToolCall
	for _, name := range sharedFiles {
		calls = append(calls, toolCall("edit", map[string]string{"path": name, "old": "solve: untouched", "new": "solve: " + mark}))
	}
	return append(calls, writing("new/"+mark+".txt", mark))
}

// The endings that a session is taken to.
const (
	toTheGoal = "goal"
	toClean   = "--clean"
)

var endings = []string{toTheGoal, "stop", "abort", toClean}

// scriptTwoAttempts has the first attempt fail, and the second stand.
func (w *world) scriptTwoAttempts(ending string) {
	second := marking("good")
	if ending == toTheGoal {
		second = append(second, reachingTheGoal())
	}
	w.Model.Swaps("/draft/", goalCheck, "grep good new/good.txt")
	w.acts(append(marking("bad"), toolCall("delete", map[string]string{"path": "mine/new.bin"}))...)
	w.Model.On("/attempt/2/act/1$", func(c *testkit.Call) { c.Tools = numberCalls(second...) })
}

// next returns the command that follows an outcome, which is empty after a kill. No answer gives up a change of the operator's.
func (w *world) next(last outcome, ending string, random *rand.Rand) []string {
	switch {
	case last.Gate == nil && w.journal() == "":
		return w.solveArgs("--allow", "grep")
	case last.Gate == nil:
		return w.with("resume", w.session())
	}
	choice := ending
	switch choices := testkit.ChoiceIDs(last.Gate); {
	case slices.Contains(choices, "merge") && random.IntN(2) == 0:
		choice = "merge"
	case last.Gate.Kind == "tree-changed":
		choice = "keep"
	case ending == toClean:
		return []string{"solve", "--clean", "--json"}
	}
	return w.with("answer", last.Session, "--gate", last.Gate.ID, choice)
}

func (w *world) killUntilItEnds(ending string, random *rand.Rand) (kills int) {
	w.Helper()
	var last outcome
	for last.Status != "done" && last.Status != "stopped" {
		cmd := w.program("gatehouse", w.next(last, ending, random)...)
		var printed strings.Builder
		cmd.Stdout = &printed
		w.Must(cmd.Start())
		w.killAfter(cmd, 1+random.IntN(8+kills), time.Duration(random.Int64N(int64(10*time.Millisecond))))
		last = outcome{}
		if cmd.ProcessState.ExitCode() < 0 {
			kills++
			continue
		}
		w.Must(json.Unmarshal([]byte(printed.String()), &last))
		if last.Status == "failed" {
			w.Fatalf("%s: %s", last.Error, last.Message)
		}
	}
	return kills
}

func (w *world) solveMeanwhile(ending string, random *rand.Rand) (kills, changes int) {
	w.Helper()
	for _, name := range sharedFiles {
		w.Write(name, sharedHead)
	}
	index := w.belongings().index
	w.scriptTwoAttempts(ending)
	operator := &busyOperator{world: w, random: rand.New(rand.NewPCG(random.Uint64(), 1)), lines: map[string][]string{}}
	stop := operator.work()
	kills = w.killUntilItEnds(ending, random)
	stop()

	operator.lostNothing()
	w.Equal(w.belongings().index, index)
	w.Equal(w.Read("new/bad.txt"), "")
	w.Equal(w.Read("new/good.txt") == "good", ending != "abort")
	for _, name := range sharedFiles {
		if _, touched := operator.lines[name]; !touched {
			w.Equal(w.Read(name) == sharedHead, ending == "abort")
			w.Lacks(w.Read(name), "bad")
		}
	}
	return kills, operator.changes
}

func TestPromise5_TheOperatorWorksOnThroughKillsAtRandomMoments(t *testing.T) {
	t.Parallel()
	sessions := 2
	if soaking() {
		sessions = 40
	}
	for stream, place := range []string{"in the sandbox", "in place"} {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			random := seeded(stream)
			first := random.IntN(len(endings))
			var ran, kills, changes int
			for n := range sessions {
				ending := endings[(first+n)%len(endings)]
				t.Run(ending, func(t *testing.T) {
					w := newWorldNow(t)
					w.furnish()
					if stream == 0 {
						w.sandboxed()
					}
					killed, changed := w.solveMeanwhile(ending, rand.New(rand.NewPCG(random.Uint64(), 1)))
					ran++
					kills += killed
					changes += changed
				})
			}
			if ran > 0 && (kills == 0 || changes == 0) {
				t.Error("nothing got in the program's way")
			}
			t.Logf("%s: %d changes and %d kills in %d sessions", place, changes, kills, ran)
		})
	}
}

// inBothPlaces runs a test of solve in the sandbox, and in the operator's own tree.
func inBothPlaces(t *testing.T, test func(*world)) {
	t.Parallel()
	for place, sandboxed := range map[string]bool{"in the sandbox": true, "in place": false} {
		t.Run(place, func(t *testing.T) {
			w := newWorkshop(t)
			if sandboxed {
				w.sandboxed()
			}
			test(w)
		})
	}
}

// keepingEdits answers every question about the operator's files in their favour, and then aborts.
func (w *world) keepingEdits(o outcome) {
	w.Helper()
	for o.Gate != nil && o.Gate.Kind == "tree-changed" {
		o = w.answer(o, "keep")
	}
	w.at(o, "solve-escalation")
	w.ended(w.answer(o, "abort"), 0, "stopped", "")
}

func TestEditsAfterAKillStayWhenSolveIsResumed(t *testing.T) {
	inBothPlaces(t, func(w *world) {
		want := w.belongings().files
		w.acts(writing("junk.txt", "junk"))
		var hangs atomic.Bool
		hangs.Store(true)
		w.Model.On("/attempt/1/act/2$", func(c *testkit.Call) {
			if hangs.Load() {
				c.Hang()
			}
		})
		cmd := w.program("gatehouse", w.solveArgs()...)
		w.Must(cmd.Start())
		w.eventually("the attempt has written a file", func() bool { return w.Model.Count("/attempt/1/act/2$") > 0 })
		w.Must(cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
		hangs.Store(false)

		for _, name := range []string{"README.md", "schema.sql"} {
			want[name] = "mine, after the kill\n"
			w.Write(name, want[name])
		}
		w.keepingEdits(w.run("resume"))
		w.Equal(w.belongings().files, want)
	})
}

func TestWhatIsSavedOrApprovedWhileSolveRunsACheckStays(t *testing.T) {
	inBothPlaces(t, func(w *world) {
		// A folder on the PATH is the one place in which a sandboxed check sees a file appear.
		signals := filepath.Join(w.Home, "signals")
		w.Must(os.Mkdir(signals, 0o755))
		for _, variable := range slices.Backward(w.program("gatehouse").Env) {
			if strings.HasPrefix(variable, "PATH=") {
				w.env = append(w.env, variable+":"+signals)
				break
			}
		}
		w.Write("../home/signals/check", "test -f junk.txt || exit 1\necho $((6*7)) tests collected\nuntil test -f "+signals+"/go; do sleep 0.05; done\nexit 1\n")
		w.acts(writing("junk.txt", "junk"))
		app := w.open(80, 24, w.solveArgs("--verify", "sh "+signals+"/check")...)
		app.see("42 tests collected")
		solving := w.session()

		w.Write("notes.txt", "mine\n")
		w.finish(w.start("--rigor", "minimal"))
		want := w.belongings().files
		delete(want, "junk.txt")
		w.Write("../home/signals/go", "")
		w.eventually("a gate opens", func() bool { return strings.Contains(w.Read(testkit.JournalOf(solving)), `"type":"gate"`) })
		app.hangUp()
		app.exit()

		w.keepingEdits(w.run("resume", solving))
		w.Equal(w.belongings().files, want)
		w.Equal(w.run("check", designFile).exit, 0)
	})
}
