package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/shell"
)

// standIn returns an environment whose git is a script.
func standIn(t *testing.T, script string) shell.Env {
	t.Helper()
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	return shell.Env{"PATH=" + bin, "GIT_DIR=/elsewhere", "GATEHOUSE_API_KEY=key", "MINE=mine"}
}

func TestWhatEachRunnerGivesGit(t *testing.T) {
	env := standIn(t, `echo "$* dir=$GIT_DIR key=$GATEHOUSE_API_KEY mine=$MINE session=$GATEHOUSE_SESSION locks=$GIT_OPTIONAL_LOCKS"`)
	dir := t.TempDir()
	for _, c := range []struct {
		runner Runner
		want   string
	}{
		{runner: AsOperator(dir, env), want: "status dir= key= mine=mine session= locks="},
		{runner: AsOperator(dir, env).For("1a2b3c4d").With("-p"), want: "-p status dir= key= mine=mine session=1a2b3c4d locks="},
		{
			runner: Guarded(dir, env),
			want:   "-c core.fsmonitor=false -c grep.column=false -c submodule.recurse=false status dir= key= mine= session= locks=0",
		},
	} {
		if got, err := c.runner.Run("status"); got != c.want {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestAFailureHasItsStatusAndGitsWords(t *testing.T) {
	dir := t.TempDir()
	_, err := AsOperator(dir, standIn(t, "echo fatal: no >&2; exit 128")).Run("status")
	failed, ok := errors.AsType[*Error](err)
	if !ok || failed.Status != 128 {
		t.Fatalf("got %#v, want an *Error with status 128", err)
	}
	if want := "git failed in " + dir + " (exit status 128): fatal: no"; err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestAMissingGit(t *testing.T) {
	runner := AsOperator(t.TempDir(), shell.Env{"PATH=" + t.TempDir()})
	if runner.Installed() {
		t.Error("git is said to be installed")
	}
	if _, err := runner.Run("status"); err == nil || !strings.Contains(err.Error(), "executable file not found") {
		t.Errorf("got %v, want an error that says git is not found", err)
	}
}

func TestReadStopsAtItsLimit(t *testing.T) {
	runner := Guarded(t.TempDir(), standIn(t, "read -r line; while echo $line; do :; done"))
	out, more, err := runner.Read(t.Context(), "ab\n", 5)
	if string(out) != "ab\nab" || !more || err != nil {
		t.Errorf("got %q, %v, %v; want %q, true and no error", out, more, err, "ab\nab")
	}
}

func TestOnlyAQuietStatusOfOneMeansThatNothingWasFound(t *testing.T) {
	for _, c := range []struct {
		failure Error
		want    bool
	}{
		{failure: Error{Status: 1}, want: true},
		{failure: Error{Status: 1, Stderr: "warning: a\nhint: b"}, want: true},
		{failure: Error{Status: 1, Stderr: "xcrun: error: invalid active developer path"}, want: false},
		{failure: Error{Status: 128}, want: false},
	} {
		if got := c.failure.FoundNothing(); got != c.want {
			t.Errorf("status %d with %q: got %v", c.failure.Status, c.failure.Stderr, got)
		}
	}
}

func TestAGuardedRunnerFailsIfGitGoesOnWithoutIgnoreRules(t *testing.T) {
	for file, fails := range map[string]bool{
		"app/.gitignore":               true,
		".git/info/exclude":            true,
		".gitattributes":               false,
		"/home/you/.config/git/ignore": false,
	} {
		env := standIn(t, `echo "warning: unable to access '`+file+`': Permission denied" >&2`)
		_, err := Guarded(t.TempDir(), env).Run("ls-files")
		if (err != nil) != fails {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestEnclosingFindsARepositoryWithoutGit(t *testing.T) {
	top := t.TempDir()
	inner := filepath.Join(top, "a", "b")
	err := errors.Join(
		os.MkdirAll(filepath.Join(top, ".git", "objects"), 0o755),
		os.MkdirAll(filepath.Join(inner, ".git"), 0o755), // empty, so it does not count
	)
	if err != nil {
		t.Fatal(err)
	}
	if got := AsOperator(inner, nil).Enclosing(); got != top {
		t.Errorf("got %q, want %q", got, top)
	}
	if got := AsOperator(inner, shell.Env{"GIT_CEILING_DIRECTORIES=" + top}).Enclosing(); got != "" {
		t.Errorf("got %q above the ceiling", got)
	}
}
