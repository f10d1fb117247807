package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// A crash is what a process that died has left on disk.
type crash struct {
	name string
	// lines are the journal's whole ones, and torn is the start of the next.
	lines []string
	torn  string
	files map[string]string
}

// crashes returns one after each record of a finished session, and for a write another once its file is written.
func (w *world) crashes() []crash {
	lines, records := w.records(w.journal())
	files := w.Files()
	var all []crash
	// A write's record says how to get from the text after it to the text before, so this goes backwards.
	for i, r := range slices.Backward(records) {
		c := crash{name: fmt.Sprintf("%d %s", i+1, r.Type), lines: lines[:i+1], files: files}
		if r.Type == "write" {
			all = append(all, crash{name: c.name + " and the file written", lines: c.lines, files: files})
			before, fits := r.Data.Undo.Apply(files[r.Data.Path])
			w.Equal(fits, true)
			files = maps.Clone(files)
			files[r.Data.Path] = before
			c.files = files
		}
		if next := i + 1; next%2 == 0 && next < len(lines) {
			c.torn = lines[next][:len(lines[next])/2]
		}
		all = append(all, c)
	}
	slices.Reverse(all)
	return all
}

func (w *world) suffer(c crash, session string) {
	w.Write(testkit.JournalOf(session), strings.Join(c.lines, "")+c.torn)
	for path, text := range c.files {
		if text != "" {
			w.Write(path, text)
		}
	}
}

func TestPromise2_CutAfterEveryRecordAndResume(t *testing.T) {
	t.Parallel()
	for _, name := range dealWorkflows().cuts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := newWay(t, name)
			whole.follow(ways[name])
			crashes := sample(whole.crashes(), 4)
			t.Logf("%s: %d cuts", name, len(crashes))
			for _, c := range crashes {
				t.Run(c.name, func(t *testing.T) {
					t.Parallel()
					w := newWay(t, name)
					w.suffer(c, whole.session())
					w.resumeWay(ways[name].answers)
					w.sameFiles(whole)
				})
			}
		})
	}
}

// Unless SOAK_KILLS asks for more, a workflow has one session in which it is killed.
func TestPromise2_Kill9AtRandomMomentsWithFlakyModels(t *testing.T) {
	t.Parallel()
	wanted := max(number("SOAK_KILLS", 0)/len(ways), 1)
	for _, name := range dealWorkflows().kills {
		way := ways[name]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := newWay(t, name)
			whole.follow(way)
			random := seeded(len(way.answers))
			kills := 0
			sessions := 0
			for kills < wanted && !t.Failed() {
				t.Run("", func(t *testing.T) {
					w := newWay(t, name)
					w.makeModelsFlaky(random.Uint64())
					kills += w.survive(way, random)
					w.sameFiles(whole)
				})
				sessions++
			}
			t.Logf("%s: %d kills in %d sessions", name, kills, sessions)
		})
	}
}

// makeModelsFlaky fails one call in twelve.
func (w *world) makeModelsFlaky(seed uint64) {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 1))
	failures := []int{503, 429, testkit.HangUp, testkit.BreakOff}
	w.Model.On("", func(c *testkit.Call) {
		mu.Lock()
		defer mu.Unlock()
		if random.IntN(12) == 0 {
			c.Status = failures[random.IntN(len(failures))]
		}
	})
}

// survive goes the whole way, killing the program again and again.
func (w *world) survive(way way, random *rand.Rand) (kills int) {
	var shown *gates.Gate
	for {
		paid, answered := w.paid()
		calls := w.Model.Count("")
		cmd := w.program("gatehouse", w.with(w.nextCommand(way, shown)...)...)
		var stdout strings.Builder
		cmd.Stdout = &stdout
		w.Must(cmd.Start())
		w.killAfter(cmd, random.IntN(4+kills/20), time.Duration(random.Int64N(int64(30*time.Millisecond))))
		w.notPaidTwice(paid, calls)
		_, kept := w.paid()
		if kept < answered {
			w.Fatal("an answer was lost")
		}
		if cmd.ProcessState.ExitCode() < 0 {
			kills++
			shown = nil
			continue
		}
		var o outcome
		w.Must(json.Unmarshal([]byte(stdout.String()), &o))
		if o.Status == "done" {
			w.Equal(kept, len(way.answers))
			return kills
		}
		if o.Gate == nil && !strings.HasPrefix(o.Error, "model_") {
			w.Fatalf("%s: %s", o.Error, o.Message)
		}
		shown = o.Gate
	}
}

func (w *world) journalSize() int64 {
	info, err := os.Stat(filepath.Join(w.Dir, testkit.JournalOf(w.session())))
	if err != nil {
		return 0
	}
	return info.Size()
}

// killAfter waits for the journal to grow so many times, and then a little longer. A clock
// alone would put most kills into start-up, where there is nothing to lose.
func (w *world) killAfter(cmd *exec.Cmd, times int, delay time.Duration) {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code says how it went
		close(ended)
	}()
	size := w.journalSize()
	for times > 0 {
		select {
		case <-ended:
			return
		case <-time.After(time.Millisecond):
		}
		if now := w.journalSize(); now != size {
			size = now
			times--
		}
	}
	time.Sleep(delay)
	_ = cmd.Process.Kill() // it may have ended
	<-ended
}

func TestPromise2_Kill9DuringCalls(t *testing.T) {
	t.Parallel()
	const finalCheckers = "design/3/slices/3/final/check/1/checker/"
	for _, c := range []struct {
		step, sibling string
		answers       int
	}{
		{step: "design/1/candidate/c2", sibling: "design/1/candidate/c1", answers: 1},
		{step: finalCheckers + "requirements", sibling: finalCheckers + "code", answers: len(longWay)},
	} {
		t.Run(c.step, func(t *testing.T) {
			w := newWorld(t)
			w.Model.On(c.step, (*testkit.Call).Hang)
			args := w.solutionArgs()
			for _, answer := range longWay[:c.answers] {
				at := w.run(args...)
				args = append([]string{"answer", at.Session, "--gate", at.Gate.ID}, answer...)
			}
			cmd := w.program("gatehouse", args...)
			w.Must(cmd.Start())
			w.eventually("one call landed and one hung", func() bool {
				paid, _ := w.paid()
				return w.Model.Count(c.step) == 1 && slices.Contains(paid, c.sibling)
			})
			w.Contains(w.run("list").stdout, "running")
			w.Must(cmd.Process.Kill())
			w.Equal(cmd.Wait().Error(), "signal: killed")
			w.Contains(w.run("list").stdout, "interrupted")

			w.Model.Mend()
			w.resumeWay(longWay)
			w.Equal(w.Model.Count(c.step), 2)
			w.Equal(w.Model.Count(c.sibling), 1)
		})
	}
}

func TestADamagedJournalIsReportedAndLeftAlone(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	good := w.journal()
	for _, c := range []struct{ old, damage, code, message string }{
		{old: "Prefer a duplicate", damage: "Prefer a duplicatf", code: "journal_damaged", message: "line 2"},
		{old: `"version":1`, damage: `"version":99`, code: "journal_too_new", message: "version 99"},
	} {
		damaged := strings.Replace(good, c.old, c.damage, 1)
		w.Write(testkit.JournalOf(o.Session), damaged)
		failed := w.run("resume", o.Session)
		w.ended(failed, 1, "failed", c.code)
		w.Contains(failed.Message, c.message)
		w.Contains(w.run("list").stdout, c.code)
		w.Equal(w.journal(), damaged)
	}
}
