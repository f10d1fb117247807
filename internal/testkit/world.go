package testkit

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatehouse/examples"
)

// The sample project's thought file, and the design file that solution writes for it.
const (
	ThoughtFile = examples.Thought
	DesignFile  = "Thoughts/webhook-retries_DESIGN.md"
)

// A World is one operator: a home, a copy of the sample project, and a model service.
type World struct {
	T
	Home, Dir string
	Model     *Service
}

// NewWorld returns a world that lasts as long as the test.
func NewWorld(t testing.TB) *World {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	w := &World{T: T{TB: t}, Home: filepath.Join(top, "home"), Dir: filepath.Join(top, "project"), Model: NewService(t)}
	w.Must(err)
	w.Must(os.Mkdir(w.Home, 0o700))
	w.Must(os.CopyFS(w.Dir, examples.Project()))
	return w
}

// Git runs git in the project, and returns what it printed.
func (w *World) Git(args ...string) string {
	w.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	cmd := exec.CommandContext(w.Context(), "git", append(identity, args...)...)
	cmd.Dir = w.Dir
	cmd.Env = environment(w.Home, filepath.Dir(cmd.Path))
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// CommitAll makes the project a repository, with all its files in one commit.
func (w *World) CommitAll() {
	w.Helper()
	w.Git("init", "-q", "--template=")
	w.Git("add", "-A")
	w.Git("commit", "-qm", "sample")
}

// Read returns a file of the project, and "" if it does not exist.
func (w *World) Read(name string) string {
	w.Helper()
	data, err := os.ReadFile(filepath.Join(w.Dir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		w.Must(err)
	}
	return string(data)
}

// Write writes a file of the project, and makes its folder.
func (w *World) Write(name, text string) {
	w.Helper()
	path := filepath.Join(w.Dir, name)
	w.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.Must(os.WriteFile(path, []byte(text), 0o644))
}

// Edit replaces the first old in a file, which must hold one.
func (w *World) Edit(name, old, replacement string) {
	w.Helper()
	text := w.Read(name)
	w.Contains(text, old)
	w.Write(name, strings.Replace(text, old, replacement, 1))
}

// JournalOf returns the path of a session's journal in the project.
func JournalOf(session string) string { return ".gatehouse/sessions/" + session + "/journal.jsonl" }

// Disk returns everything in the project and the home folder.
func (w *World) Disk() map[string]string {
	w.Helper()
	all := map[string]string{}
	w.Must(filepath.WalkDir(filepath.Dir(w.Dir), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() == "summary.json" { // a cache
			return err
		}
		all[path] = ""
		if d.Type().IsRegular() {
			data, _ := os.ReadFile(path) // some tests make a file unreadable
			all[path] = string(data)
		}
		return nil
	}))
	return all
}

// Unchanged fails unless the disk is as Disk once returned it.
func (w *World) Unchanged(before map[string]string) {
	w.Helper()
	after := w.Disk()
	w.Equal(slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before)))
	for path, text := range before {
		if after[path] != text {
			w.Errorf("%s changed", path)
		}
	}
}

// Files returns the operator's files that are not empty, by their paths in the project.
func (w *World) Files() map[string]string {
	w.Helper()
	files := map[string]string{}
	for path, text := range w.Disk() {
		rel, err := filepath.Rel(w.Dir, path)
		w.Must(err)
		top, _, _ := strings.Cut(rel, "/")
		if text != "" && !slices.Contains([]string{"..", ".git", ".gatehouse"}, top) {
			files[rel] = text
		}
	}
	return files
}
