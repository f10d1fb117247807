//go:build unix

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gatehouse/internal/testkit"
)

// The tests' PATH has no bubblewrap, unless a test adds it.
func TestMain(m *testing.M) { testkit.Main(m) }

func newBox(t *testing.T) *Box {
	t.Helper()
	testkit.NeedSandbox(t, Available)
	return &Box{Cache: t.TempDir()}
}

// eachWay runs a test on a command outside the sandbox, and on one inside it.
func eachWay(t *testing.T, test func(testkit.T, Command)) {
	t.Run("outside", func(t *testing.T) { test(testkit.T{TB: t}, Command{Root: t.TempDir(), Limit: time.Minute}) })
	t.Run("inside", func(t *testing.T) {
		test(testkit.T{TB: t}, Command{Root: t.TempDir(), Limit: time.Minute, Box: newBox(t)})
	})
}

func run(t testkit.T, c Command, line string) Result {
	t.Helper()
	c.Line = line
	r, err := c.Run(t.Context())
	t.Must(err)
	return r
}

func TestWithoutBubblewrapThereIsNoSandbox(t *testing.T) {
	testkit.T{TB: t}.Equal(fmt.Sprint(Available(t.Context())), "bubblewrap is not installed")
}

func TestACommandGivesItsStatusAndBothOutputs(t *testing.T) {
	eachWay(t, func(t testkit.T, c Command) {
		t.Equal(run(t, c, "echo out; echo err >&2; exit 3"), Result{Exit: 3, Output: "out\nerr\n"})
	})
}

func TestLongOutputKeepsItsStartAndItsEnd(t *testing.T) {
	eachWay(t, func(t testkit.T, c Command) {
		start := strings.Repeat("a", 4000)
		end := strings.Repeat("z", 12000)
		t.Must(os.WriteFile(filepath.Join(c.Root, "long"), []byte(start+strings.Repeat("m", 100000)+end), 0o644))
		t.Equal(run(t, c, "cat long").Output, start+"\n[100000 bytes of output are left out]\n"+end)
	})
}

func TestACommandThatNeverEndsIsKilled(t *testing.T) {
	eachWay(t, func(t testkit.T, c Command) {
		c.Limit = 300 * time.Millisecond
		t.Equal(run(t, c, "sleep 1000 & while :; do echo and on; done").TimedOut, true)
	})
}

func TestACommandThatIsCancelledHasNoResult(t *testing.T) {
	eachWay(t, func(t testkit.T, c Command) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c.Line = "echo started; sleep 1000"
		c.Progress = func(string) { cancel() }
		if r, err := c.Run(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("got %+v and %v", r, err)
		}
	})
}

func TestWhichVariablesACommandGets(t *testing.T) {
	for _, c := range []struct {
		name, value     string
		outside, inside bool
	}{
		{name: "GOFLAGS", value: "-v", outside: true, inside: true},
		{name: "LC_TIME", value: "C", outside: true, inside: true},
		{name: "PAGER", value: "less", outside: true},
		{name: "PAGER", value: "a shortcut", outside: true},
		{name: "PAGER", value: "short"},
		{name: "GOFLAGS", value: "-x=a-long-private-value"},
		{name: "my_token", value: "x"},
		{name: "DB_PASSWORD", value: "x"},
		{name: "GATEHOUSE_MODEL", value: "x"},
		{name: "GIT_DIR", value: "x"},
	} {
		setting := c.name + "=" + c.value
		t.Run(setting, func(t *testing.T) {
			is := testkit.T{TB: t}
			t.Setenv(c.name, c.value)
			command := Command{Keys: []string{"", "short", "a-long-private-value"}}
			is.Equal(slices.Contains(command.environment(), setting), c.outside)
			command.Box = &Box{}
			is.Equal(slices.Contains(command.environment(), setting), c.inside)
		})
	}
}

func TestNoVariableMountsTheWholeHomeFolder(t *testing.T) {
	t.Setenv("PATH", "/home/me:relative/bin:/home/me/tools/bin")
	t.Setenv("GOROOT", "/home")
	mounted := tools("/home/me")
	for path, want := range map[string]bool{
		"/home/me/tools/bin": true,
		"/home/me/tools/lib": true,
		"/home/me/.rustup":   true,
		"/home/me":           false,
		"/home":              false,
		"relative/bin":       false,
	} {
		if got := slices.Contains(mounted, path); got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}

func TestABoxKeepsItsPathsReadOnlyOrEmpty(t *testing.T) {
	box := newBox(t)
	w := testkit.NewWorld(t)
	w.Write("fixed/file", "as it was")
	w.Write("hidden/file", "private words")
	box.ReadOnly = []string{filepath.Join(w.Dir, "fixed"), filepath.Join(w.Dir, "missing")}
	box.Masked = []string{filepath.Join(w.Dir, "hidden"), filepath.Join(w.Dir, "missing")}
	r := run(w.T, Command{Root: w.Dir, Limit: time.Minute, Box: box}, "echo x > fixed/file; cat hidden/file; echo new > open")
	w.Contains(r.Output, "Read-only file system", "hidden/file: No such file")
	w.Equal(w.Read("fixed/file"), "as it was")
	w.Equal(w.Read("open"), "new\n")
}
