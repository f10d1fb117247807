package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gatehouse/internal/testkit"
	"gatehouse/store"
)

// The longest way through the sample, with every kind of write on it.
var longWay = [][]string{
	{"one-more-round"}, {"request-changes", "--text", "Partition the table."}, {"approve"}, {"re-roll"}, {"approve"},
	{"override"}, {"review"}, {"A1"}, {"other", "--text", "About 200 a second."}, {"continue"},
}

// A way is one path through a workflow, on the sample project.
type way struct {
	args    []string
	answers [][]string
}

var ways = map[string]way{
	"solution": {[]string{"solution", thoughtFile}, longWay},
	"detail": {[]string{"detail", "Retry webhooks"}, [][]string{
		{"review"}, {"A2"}, {"other", "--text", "In a package of its own."}, {"D1", "D9"}, {"B"}, {"other", "--text", "Twice."},
	}},
	"design":  {[]string{"design", "Rotate secrets"}, [][]string{{"other", "--text", "Encrypt the new column only."}, {"B"}}},
	"council": {councilArgs, [][]string{{"rounds", "--text", "2"}, {"start"}, {"A", "--text", "it is always right"}}},
	"clarify": {[]string{"clarify", "Pause webhooks"}, [][]string{
		{"A"}, {"skip"}, {"lock"}, {"request-changes", "--text", "Shorter."}, {"edit", "--text", "Lose nothing."}, {"lock"}, {"lock"}, {"lock"}, {"lock"}, {"lock"},
	}},
	"solve": {[]string{"solve", "Mend the estimates", "--confirm", "--allow", "python3", "--allow", evalCheck}, [][]string{{"approve"}}},
}

// newWay returns a world that is ready for a workflow's way.
func newWay(t *testing.T, name string) *world {
	t.Helper()
	w := newWorldNow(t)
	if w.quick = true; name == "solve" {
		w.breakEstimates()
	}
	return w
}

type record struct {
	Type, Key string
	Data      struct {
		Path  string
		Usage *struct{}
	}
}

func (w *world) records(journal string) (lines []string, records []record) {
	for line := range strings.Lines(journal) {
		var r record
		if json.Unmarshal([]byte(line), &r) == nil && strings.HasSuffix(line, "\n") {
			lines, records = append(lines, line), append(records, r)
		}
	}
	return lines, records
}

// These differ from run to run: clock readings, and the digests that cover them.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:]+Z)?|(shown: |record_digest:\*\* )[0-9a-f]+`)

func (w *world) sameFiles(want map[string]string, wantSession string) {
	w.Helper()
	got := w.Files()
	w.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	for path, text := range got {
		w.Equal(varying.ReplaceAllString(strings.ReplaceAll(text, w.session(), wantSession), ""), varying.ReplaceAllString(want[path], ""))
	}
}

// paid returns the calls and counts the answers that the journal holds.
func (w *world) paid() (keys []string, answers int) {
	_, records := w.records(w.journal())
	for _, r := range records {
		if r.Type == "answer" {
			answers++
		} else if r.Data.Usage != nil {
			keys = append(keys, r.Key)
		}
	}
	return keys, answers
}

func (w *world) notPaidTwice(paid []string, since int) {
	w.Helper()
	for _, c := range w.Model.Made("")[since:] {
		if slices.Contains(paid, c.Step) {
			w.Errorf("%s was paid for twice", c.Step)
		}
	}
}

// resumeWay finishes a session, and fails if a journaled call or answer is asked for again.
func (w *world) resumeWay(answers [][]string) {
	w.Helper()
	paid, answered := w.paid()
	before := len(w.Model.Made(""))
	o := w.begin("resume", w.session())
	for _, answer := range answers[answered:] {
		o = w.answer(o, answer...)
	}
	w.ended(o, 0, "done", "")
	w.notPaidTwice(paid, before)
	w.Equal(strings.Count(w.journal(), `"type":"answer"`), len(answers))
}

// versions watches a whole way, and returns each text that each file had, in order.
func (w *world) versions(way way) (o outcome, versions map[string][]string) {
	versions = map[string][]string{}
	o = w.begin(way.args...)
	for _, answer := range way.answers {
		o = w.answer(o, answer...)
	}
	w.ended(o, 0, "done", "")
	// Each write's record says how to get from the text after it to the text before.
	files := w.Files()
	lines, _ := w.records(w.journal())
	for _, line := range slices.Backward(lines) {
		var r struct {
			Type string
			Data struct {
				Path string
				Undo store.Patch
			}
		}
		if w.Must(json.Unmarshal([]byte(line), &r)); r.Type == "write" {
			versions[r.Data.Path] = slices.Insert(versions[r.Data.Path], 0, files[r.Data.Path])
			files[r.Data.Path], _ = r.Data.Undo.Apply(files[r.Data.Path])
		}
	}
	return o, versions
}

// solve is left to the tests that kill it, because its work tree changes between records.
func TestPromise2_CutAfterEveryRecordAndResume(t *testing.T) {
	for _, name := range []string{"solution", "detail", "design", "council", "clarify"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := newWay(t, name)
			o, versions := whole.versions(ways[name])
			lines, records := whole.records(whole.journal())
			want, files := whole.Files(), map[string]string{}
			resume := func(name, workflow string, cut int, torn string, files map[string]string) {
				t.Run(fmt.Sprintf("%d %s %s", cut, records[cut-1].Type, name), func(t *testing.T) {
					t.Parallel()
					w := newWay(t, workflow)
					w.Write(testkit.JournalOf(o.Session), strings.Join(lines[:cut], "")+torn)
					for path, text := range files {
						if text != "" {
							w.Write(path, text)
						}
					}
					w.resumeWay(ways[workflow].answers)
					w.sameFiles(want, o.Session)
				})
			}
			for cut := 1; cut <= len(lines); cut++ {
				torn := ""
				if cut%2 == 0 && cut < len(lines) {
					torn = lines[cut][:len(lines[cut])/2]
				}
				resume("", name, cut, torn, files)
				if path := records[cut-1].Data.Path; records[cut-1].Type == "write" {
					files = maps.Clone(files)
					files[path], versions[path] = versions[path][0], versions[path][1:]
					resume("and the file written", name, cut, "", files)
				}
			}
		})
	}
}

func number(variable string, fallback int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return fallback
}

// make soak raises SOAK_KILLS.
func TestPromise2_Kill9AtRandomMomentsWithFlakyModels(t *testing.T) {
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := newWay(t, name)
			o, _ := whole.versions(way)
			random := rand.New(rand.NewPCG(uint64(number("RAPID_SEED", 1)), uint64(len(way.answers))))
			kills, runs := 0, 0
			for ; kills < number("SOAK_KILLS", 60)/len(ways); runs++ {
				t.Run("", func(t *testing.T) {
					w := newWay(t, name)
					kills += w.survive(way, random)
					w.sameFiles(whole.Files(), o.Session)
				})
				if t.Failed() {
					return
				}
			}
			t.Logf("%s: %d kills in %d sessions", name, kills, runs)
		})
	}
}

// survive goes the whole way, killing the program again and again.
func (w *world) survive(way way, random *rand.Rand) (kills int) {
	var mu sync.Mutex
	flaky := rand.New(rand.NewPCG(random.Uint64(), 1))
	w.Model.On("", func(c *testkit.Call) {
		mu.Lock()
		defer mu.Unlock()
		if flaky.IntN(12) == 0 {
			c.Status = []int{503, 429, testkit.HangUp, testkit.BreakOff}[flaky.IntN(4)]
		}
	})
	var gate string
	for seen := 0; ; {
		paid, answered := w.paid()
		args, before := way.args, len(w.Model.Made(""))
		if answered < seen {
			w.Fatal("an answer was lost")
		} else if seen = answered; gate != "" {
			args = append([]string{"answer", w.session(), "--gate", gate}, way.answers[answered]...)
		} else if w.journal() != "" {
			args = []string{"resume", w.session()}
		}
		cmd := w.program("gatehouse", w.with(args...)...)
		var stdout strings.Builder
		cmd.Stdout = &stdout
		w.Must(cmd.Start())
		w.killAfter(cmd, random.IntN(4+kills/20), time.Duration(random.Int64N(int64(30*time.Millisecond))))
		w.notPaidTwice(paid, before)
		var o outcome
		if gate = ""; cmd.ProcessState.ExitCode() < 0 {
			kills++
			continue
		}
		switch w.Must(json.Unmarshal([]byte(stdout.String()), &o)); {
		case o.Gate != nil:
			gate = o.Gate.ID
		case o.Status == "done":
			w.Equal(strings.Count(w.journal(), `"type":"answer"`), len(way.answers))
			return kills
		case !strings.HasPrefix(o.Error, "model_"):
			w.Fatalf("%s: %s", o.Error, o.Message)
		}
	}
}

// killAfter waits for the journal to grow so many times, and then a little longer. A clock
// alone would put most kills into start-up, where there is nothing to lose.
func (w *world) killAfter(cmd *exec.Cmd, growths int, delay time.Duration) {
	size := func() int64 {
		if info, err := os.Stat(filepath.Join(w.Dir, testkit.JournalOf(w.session()))); err == nil {
			return info.Size()
		}
		return 0
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code says how it went
		close(ended)
	}()
	for was := size(); growths > 0; {
		select {
		case <-ended:
			return
		case <-time.After(time.Millisecond):
		}
		if now := size(); now != was {
			was, growths = now, growths-1
		}
	}
	time.Sleep(delay)
	_ = cmd.Process.Kill() // it may have ended
	<-ended
}

func TestPromise2_Kill9DuringCalls(t *testing.T) {
	for _, c := range []struct {
		step, sibling string
		answers       int
	}{
		{"design/1/candidate/c2", "design/1/candidate/c1", 0},
		{"design/2/slices/2/final/check/1/checker/routine-1", "design/2/slices/2/final/check/1/checker/advisory-1", 10},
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
			w.Equal([]int{w.Model.Count(c.step), w.Model.Count(c.sibling)}, []int{2, 1})
		})
	}
}

func TestADamagedJournalIsReportedAndLeftAlone(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	good := w.journal()
	for code, damaged := range map[string]string{
		"journal_damaged": strings.Replace(good, "Prefer a duplicate", "Prefer a duplicatf", 1),
		"journal_too_new": strings.Replace(good, `"version":1`, `"version":99`, 1),
	} {
		w.Write(testkit.JournalOf(o.Session), damaged)
		failed := w.run("resume", o.Session)
		w.ended(failed, 1, "failed", code)
		w.Contains(failed.Message, map[string]string{"journal_damaged": "line 2", "journal_too_new": "version 99"}[code])
		w.Contains(w.run("list").stdout, code)
		w.Equal(w.journal(), damaged)
	}
}
