// Package testkit owns what the tests of several packages share: a copy of the sample
// project, a model service on loopback that sends scripted replies, assertions, and a
// way to run a workflow in process. Only tests import it.
package testkit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Main is a TestMain for a package whose code runs other programs. It empties the
// environment, but for the tests' own settings and those named, and gives the tests
// a HOME of their own and a PATH that holds only what LinkPrograms puts there.
func Main(m *testing.M, keep ...string) {
	code, err := runScrubbed(m, keep)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func runScrubbed(m *testing.M, keep []string) (int, error) {
	dir, err := os.MkdirTemp("", "gatehouse-test-")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	home := filepath.Join(dir, "home")
	bin := filepath.Join(dir, "bin")
	if err := errors.Join(os.Mkdir(home, 0o700), LinkPrograms(bin)); err != nil {
		return 1, err
	}
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		own := name == "REQUIRE_SANDBOX" || name == "TMPDIR" || strings.HasPrefix(name, "RAPID_")
		return !own && !slices.Contains(keep, name)
	})
	os.Clearenv()
	for _, setting := range append(settings, environment(home, bin)...) {
		name, value, _ := strings.Cut(setting, "=")
		if err := os.Setenv(name, value); err != nil {
			return 1, err
		}
	}
	return m.Run(), nil
}

func environment(home, path string) []string {
	return []string{"HOME=" + home, "PATH=" + path, "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1"}
}

// LinkPrograms fills dir with links to git and to what solve's commands need, as far
// as the machine has them. Bubblewrap goes into dir/box, so that it is on a PATH only
// by a test's choice.
func LinkPrograms(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "box"), 0o755); err != nil {
		return err
	}
	// A version manager's shim would not work with an empty PATH. Without Python there is no link.
	python, _ := exec.CommandContext(context.Background(), "python3", "-c", "import sys; print(sys.executable, end='')").Output()
	programs := map[string]string{
		"git": "git", "sh": "sh", "cat": "cat", "grep": "grep", "sleep": "sleep",
		"python3": string(python), "box/bwrap": "bwrap",
	}
	for link, name := range programs {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if err := os.Symlink(path, filepath.Join(dir, link)); err != nil {
			return err
		}
	}
	return nil
}

// NeedSandbox puts bubblewrap on the PATH, so the test cannot be parallel, and asks whether
// it works. Only REQUIRE_SANDBOX makes its lack a failure.
func NeedSandbox(t testing.TB, available func(context.Context) error) {
	t.Helper()
	bin := os.Getenv("PATH")
	t.Setenv("PATH", bin+":"+bin+"/box")
	switch err := available(t.Context()); {
	case err == nil:
	case os.Getenv("REQUIRE_SANDBOX") != "":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
}
