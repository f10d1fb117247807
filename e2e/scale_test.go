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

// grown are files that grow in one way each. At 10 they are near the limit of their kind.
var grown = map[string]func(w *world, n int) (command, file, text string){
	"requirements": func(w *world, n int) (string, string, string) {
		return "check", thoughtFile, strings.Replace(w.Read(thoughtFile), "## Scope\n", "## Scope\n"+numbered(45*n, "- Item %d is in."+strings.Repeat(" More words.", 150)+"\n"), 1)
	},
	"one long line": func(w *world, n int) (string, string, string) {
		return "check", thoughtFile, strings.Replace(w.Read(thoughtFile), "## Scope\n", "## Scope\n"+strings.Repeat("a [b](* `c <!", 7000*n)+"\n", 1)
	},
	"nesting": func(w *world, n int) (string, string, string) {
		return "check", thoughtFile, strings.Replace(w.Read(thoughtFile), "## Scope\n", "## Scope\n"+strings.Repeat("> - ", 20000*n)+"deep\n", 1)
	},
	"decisions": func(_ *world, n int) (string, string, string) {
		return "check", "big-stage1.md", "## Decision Points\n" + numbered(20*n, "### D%d: Fork %d\n**Context:**"+strings.Repeat(" Some words.", 400)+"\n**Options:**\n- A) One (Recommended)\n- B) Two\n")
	},
	"alternatives": func(_ *world, n int) (string, string, string) {
		return "show", designFile, numbered(1000*n, "### Solution Alternative %d\n**Status:** chosen\n\n#### Chosen Solution Description\n"+strings.Repeat("Some words.\n", 100))
	},
}

func BenchmarkTenTimesTheInput(b *testing.B) {
	for name, grow := range grown {
		b.Run(name, func(b *testing.B) {
			var took, memory [2]float64
			for i, n := range []int{1, 10} {
				w := newWorldNow(b)
				command, file, text := grow(w, n)
				w.Write(file, text)
				took[i] = ms(median(func() { w.Must(w.program("gatehouse", command, file).Run()) }))
				memory[i] = w.peakMemory(w.program("gatehouse", command, file))
			}
			b.ReportMetric(took[1], "ms")
			b.ReportMetric(took[1]/took[0], "x-time")
			b.ReportMetric(memory[1]/memory[0], "x-memory")
		})
	}
}

// peakMemory watches the program, because its own account would include the test's memory.
func (w *world) peakMemory(cmd *exec.Cmd) (peak float64) {
	w.Must(cmd.Start())
	for now := 1.0; now > 0; time.Sleep(time.Millisecond) {
		now = w.proc(cmd, "status", highWater)[0]
		peak = max(peak, now)
	}
	w.Must(cmd.Wait())
	return peak
}

func TestAFilePastItsLimitIsRefusedWithTheLimit(t *testing.T) {
	for name, limit := range map[string]string{"requirements": "1 MiB", "one long line": "1 MiB", "nesting": "1 MiB", "decisions": "1 MiB", "alternatives": "16 MiB"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			command, file, text := grown[name](w, 20)
			w.Write(file, text)
			o := w.run(command, file)
			w.Equal(o.exit, 2)
			w.Contains(o.stdout+o.stderr, limit)
		})
	}
}
