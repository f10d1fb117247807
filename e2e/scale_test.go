package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(format, "%d", fmt.Sprint(i+1)))
	}
	return b.String()
}

// A growth is a file that grows in one way. At a size of 10 it is near the limit of its kind.
type growth struct {
	command, file, limit string
	text                 func(size int) string
}

var growths = map[string]growth{
	"requirements": {command: "check", file: thoughtFile, limit: "1 MiB", text: func(size int) string {
		return numbered(45*size, "- Item %d is in."+strings.Repeat(" More words.", 150)+"\n")
	}},
	"one long line": {command: "check", file: thoughtFile, limit: "1 MiB", text: func(size int) string {
		return strings.Repeat("a [b](* `c <!", 7000*size) + "\n"
	}},
	"nesting": {command: "check", file: thoughtFile, limit: "1 MiB", text: func(size int) string {
		return strings.Repeat("> - ", 20000*size) + "deep\n"
	}},
	"decisions": {command: "check", file: "big-stage1.md", limit: "1 MiB", text: func(size int) string {
		context := "**Context:**" + strings.Repeat(" Some words.", 400)
		return "## Decision Points\n" + numbered(20*size, "### D%d: Fork %d\n"+context+"\n**Options:**\n- A) One (Recommended)\n- B) Two\n")
	}},
	"alternatives": {command: "show", file: designFile, limit: "16 MiB", text: func(size int) string {
		const heading = "### Solution Alternative %d\n**Status:** chosen\n\n#### Chosen Solution Description\n"
		return numbered(1000*size, heading+strings.Repeat("Some words.\n", 100))
	}},
}

// grow writes the file. A thought file grows in its Scope, so that it stays complete.
func (w *world) grow(g growth, size int) {
	if g.file == thoughtFile {
		w.Edit(thoughtFile, "## Scope\n", "## Scope\n"+g.text(size))
		return
	}
	w.Write(g.file, g.text(size))
}

func measureGrowth(b *testing.B, g growth, size int) (took time.Duration, memory float64) {
	w := newWorldNow(b)
	w.grow(g, size)
	took = median(func() { w.Must(w.program("gatehouse", g.command, g.file).Run()) })
	return took, w.peakMemory(w.program("gatehouse", g.command, g.file))
}

func BenchmarkTenTimesTheInput(b *testing.B) {
	for name, g := range growths {
		b.Run(name, func(b *testing.B) {
			smallTime, smallMemory := measureGrowth(b, g, 1)
			largeTime, largeMemory := measureGrowth(b, g, 10)
			b.ReportMetric(ms(largeTime), "ms")
			b.ReportMetric(ms(largeTime)/ms(smallTime), "x-time")
			b.ReportMetric(largeMemory/smallMemory, "x-memory")
		})
	}
}

// peakMemory watches the program, because its own account would include the test's memory.
func (w *world) peakMemory(cmd *exec.Cmd) float64 {
	w.Must(cmd.Start())
	peak := 0.0
	for {
		now := w.proc(cmd, "status", highWater)
		if now == 0 {
			break
		}
		peak = max(peak, now)
		time.Sleep(time.Millisecond)
	}
	w.Must(cmd.Wait())
	return peak
}

func TestAFilePastItsLimitIsRefusedWithTheLimit(t *testing.T) {
	t.Parallel()
	for name, g := range growths {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.grow(g, 20)
			o := w.run(g.command, g.file)
			w.Equal(o.exit, 2)
			w.Contains(o.stdout+o.stderr, g.limit)
		})
	}
}
