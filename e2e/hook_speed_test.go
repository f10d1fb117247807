package e2e

import (
	"bufio"
	"fmt"
	"slices"
	"testing"
	"time"
)

func BenchmarkFromAHookToItsGate(b *testing.B) {
	w := newWorldNow(b)
	for i := range 1000 {
		body := numbered(60, "def step_%d(event, attempt):\n    return deliver(event, attempt + 1)\n\n")
		w.Write(fmt.Sprintf("service/part%02d/module%03d.py", i%40, i), body)
	}
	w.CommitAll()
	// A name that the repository lacks has every file read.
	plan := firstPlan + numbered(10, "\nChange `service/part01/module%03d.py`, where `step_7` calls `no_such_name()`.\n")
	const runs = 21
	var toGate, toVersion []float64
	for run := range runs {
		turn := plannedTurn{agent: "claude", conversation: fmt.Sprint(run), plan: fmt.Sprintf("%s\nRun %d.\n", plan, run)}
		toGate = append(toGate, w.timeToGate(turn))
		toVersion = append(toVersion, timed(func() { w.Equal(w.run("--version").exit, 0) }))
	}
	b.ReportMetric(middle(toGate), "ms")
	b.ReportMetric(middle(toVersion), "ms-version")
	b.ReportMetric(middle(toGate)/middle(toVersion), "x-version")
}

// timeToGate ends when the hook says where to look. It has then stored the gate, and let go of the session.
func (w *world) timeToGate(turn plannedTurn) float64 {
	w.Helper()
	cmd := w.hookProgram(turn.agent, w.event(turn))
	cmd.Env = append(cmd.Env, "GATEHOUSE_BELL=off")
	stderr, err := cmd.StderrPipe()
	w.Must(err)
	var said string
	took := timed(func() {
		w.Must(cmd.Start())
		said, err = bufio.NewReader(stderr).ReadString('\n')
	})
	w.Must(err)
	gate := w.run("resume", namedSession.FindStringSubmatch(said)[1], "--json")
	w.at(gate, "plan-review")
	w.Contains(gate.shown(), "`no_such_name()` is not in the repository")
	w.Must(cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	return took
}

func timed(do func()) float64 {
	start := time.Now()
	do()
	return ms(time.Since(start))
}

func middle(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
