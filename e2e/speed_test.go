package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gatehouse/internal/testkit"
)

// median times a function five times.
func median(do func()) time.Duration {
	times := make([]time.Duration, 5)
	for i := range times {
		start := time.Now()
		do()
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

// prompted runs solution in one process, with the answers waiting on standard input.
func (w *world) prompted(answers string, flags ...string) outcome {
	cmd := w.program("gatehouse", w.solutionArgs(append(flags, "--plain")...)...)
	cmd.Stdin = strings.NewReader(answers)
	return w.finished(cmd)
}

const straightThrough = "accept-all\none-more-round\napprove\napprove\nreject\naccept-all\n"

// Seats of one stage depend on none of each other. Everything else depends on what came before.
var seatOfAStage = regexp.MustCompile(`^.*?/(?:candidate|selector|assessor|checker)/[^/]+`)

// The winner is completed while the ranking is first checked, so it counts as one more seat there.
var completionAsASeat = strings.NewReplacer("/elaborate", "/ranking/check/1/checker/elaborate")

// longestChain counts the calls that must be made one after another.
func longestChain(calls []*testkit.Call) int {
	chain := 0
	bySeat := map[string]int{}
	for _, c := range calls {
		if seat := seatOfAStage.FindString(completionAsASeat.Replace(c.Step)); seat != "" {
			bySeat[seat]++
		} else {
			chain++
		}
	}
	byStage := map[string]int{}
	for seat, count := range bySeat {
		stage := path.Dir(seat)
		byStage[stage] = max(byStage[stage], count)
	}
	for _, count := range byStage {
		chain += count
	}
	return chain
}

func BenchmarkSolutionAgainstItsLongestChain(b *testing.B) {
	w := newWorldNow(b)
	w.CommitAll()
	w.Model.On("", func(*testkit.Call) { time.Sleep(time.Second) })
	start := time.Now()
	w.Equal(w.prompted(straightThrough).exit, 0)
	took := time.Since(start)
	chain := longestChain(w.Model.Made(""))
	b.ReportMetric(float64(w.Model.Count("")), "calls")
	b.ReportMetric(float64(chain), "in-chain")
	b.ReportMetric(took.Seconds()/float64(chain), "x-chain")
}

// The session is real: its design is re-rolled until the journal is long enough.
func BenchmarkResumeTenThousandRecords(b *testing.B) {
	w := newWorldNow(b)
	w.prompted("accept-all\none-more-round\n" + strings.Repeat("re-roll\none-more-round\n", 355))
	journal := w.journal()
	floor := median(func() {
		for line := range strings.Lines(journal) {
			var v any
			w.Must(json.Unmarshal([]byte(line), &v))
		}
	})
	took := median(func() { w.at(w.run("resume", w.session()), "design-approval") })
	b.ReportMetric(float64(strings.Count(journal, "\n")), "records")
	b.ReportMetric(float64(len(journal))/1e6, "MB")
	b.ReportMetric(ms(took), "ms")
	b.ReportMetric(float64(took)/float64(floor), "x-unmarshal")
}

func BenchmarkListAThousandSessions(b *testing.B) {
	w := newWorldNow(b)
	w.finish(w.start())
	journal := w.journal()
	for i := range 999 {
		w.Write(testkit.JournalOf(fmt.Sprintf("%08x", i)), journal)
	}
	list := func() { w.Equal(strings.Count(w.run("list", "--json").stdout, `"done"`), 1000) }
	start := time.Now()
	list()
	b.ReportMetric(ms(time.Since(start)), "ms-rebuilding")
	b.ReportMetric(ms(median(list)), "ms")
}

func BenchmarkStartUp(b *testing.B) {
	w := newWorldNow(b)
	b.ReportMetric(ms(median(func() { w.Equal(w.run("--version").exit, 0) })), "ms")
}

func BenchmarkRigor(b *testing.B) {
	for _, rigor := range []string{"thorough", "standard", "light", "minimal"} {
		b.Run(rigor, func(b *testing.B) {
			w := newWorldNow(b)
			w.CommitAll()
			u := w.finish(w.start("--rigor", rigor)).Usage
			b.ReportMetric(float64(u.Calls), "calls")
			b.ReportMetric(float64(u.InputTokens), "tokens-in")
			b.ReportMetric(float64(u.OutputTokens), "tokens-out")
		})
	}
}

var (
	highWater = regexp.MustCompile(`VmHWM:\s+(\d+)`)
	// cpuTicks finds the time in the program and in the kernel.
	cpuTicks = regexp.MustCompile(`\) (?:\S+ ){11}(\d+) (\d+)`)
)

// proc returns the sum of some fields of a program's file in /proc, or 0 once it has ended.
func (w *world) proc(cmd *exec.Cmd, file string, fields *regexp.Regexp) float64 {
	if runtime.GOOS != "linux" {
		w.Skip("it reads /proc")
	}
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", cmd.Process.Pid, file))
	w.Must(err)
	match := fields.FindStringSubmatch(string(data))
	if match == nil {
		return 0
	}
	sum := 0.0
	for _, text := range match[1:] {
		value, err := strconv.ParseFloat(text, 64)
		w.Must(err)
		sum += value
	}
	return sum
}

func BenchmarkTheDemoInTheApp(b *testing.B) {
	w := newWorldNow(b)
	app := w.open(80, 24, "demo")
	for _, gate := range []struct{ title, key string }{
		{title: questionsTitle, key: "1"},
		{title: escalationTitle, key: "1"},
		{title: "Approve this design?", key: "1"},
		{title: "Approve these slices?", key: "1"},
		{title: "contradicts", key: "2"},
	} {
		app.gate(gate.title)
		app.press("l", "l", "l", "l", gate.key, enter)
	}
	app.gate(assumptionsTitle)
	before := w.proc(app.cmd, "stat", cpuTicks)
	time.Sleep(10 * time.Second)
	ticks := w.proc(app.cmd, "stat", cpuTicks) - before
	b.ReportMetric(ticks/10, "%core-waiting") // a tick is a hundredth of a second
	b.ReportMetric(w.proc(app.cmd, "status", highWater)/1000, "MB-peak")
	w.Must(app.cmd.Process.Signal(syscall.SIGTERM))
}
