package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"testing"

	"gatehouse/internal/testkit"
)

// binDir is the whole PATH of the program under test: itself, the example server, git, and
// what solve's commands need. Under it, "box" holds bubblewrap, and "quick" a build without the
// race detector, for the tests that start the program hundreds of times.
var binDir string

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (code int, err error) {
	if binDir, err = os.MkdirTemp("", "gatehouse-bin-"); err != nil {
		return 1, err
	}
	defer os.RemoveAll(binDir)
	args := []string{"build", "-o", binDir}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.CommandContext(context.Background(), "go", append(args, "gatehouse", "gatehouse/examples/server")...).CombinedOutput(); err != nil {
		return 1, fmt.Errorf("go build: %w\n%s", err, out)
	}
	if out, err := exec.CommandContext(context.Background(), "go", "build", "-o", binDir+"/quick/gatehouse", "gatehouse").CombinedOutput(); err != nil {
		return 1, fmt.Errorf("go build: %w\n%s", err, out)
	}
	if err := testkit.LinkPrograms(binDir); err != nil {
		return 1, err
	}
	return m.Run(), nil
}
