package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const heldID = "00000001"

// A held session has two records, a side file, and a preserved file.
type held struct {
	*testing.T
	*Journal
	root  string
	store Store
	// first is the journal when it had one record.
	first string
}

func newHeld(t *testing.T) *held {
	t.Parallel()
	parent, _ := filepath.EvalSymlinks(t.TempDir())
	h := &held{T: t, root: filepath.Join(parent, "project")}
	h.store = At(h.root)
	h.must(os.Mkdir(h.root, 0o755))
	j, _, err := h.store.Create(heldID, "header")
	h.must(err)
	t.Cleanup(func() { _ = j.Close() })
	h.Journal = j
	h.first = h.read(journalName)
	h.must(add(j, "second"))
	h.must(j.SetSide("unsent", "gate", []byte("half a thought")))
	h.must(os.Mkdir(h.path("snapshots"), 0o700))
	h.write("snapshots/pack", "one")
	h.must(j.Preserve(h.path("snapshots/pack")))
	h.write("snapshots/pack", "one two")
	return h
}

func add(j *Journal, key string) error {
	_, err := j.Append("step", key, 0)
	return err
}

func (h *held) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *held) path(name string) string { return filepath.Join(h.Dir(), name) }

func (h *held) read(name string) string {
	h.Helper()
	data, err := os.ReadFile(h.path(name))
	h.must(err)
	return string(data)
}

func (h *held) write(name, text string) {
	h.Helper()
	h.must(os.WriteFile(h.path(name), []byte(text), 0o600))
}

func (h *held) holds(name, want string) {
	h.Helper()
	if got := h.read(name); got != want {
		h.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (h *held) hasKeys(s Store, want string) {
	h.Helper()
	records, err := s.Read(heldID)
	h.must(err)
	var keys []string
	for _, r := range records[1:] {
		keys = append(keys, r.Key)
	}
	if got := strings.Join(keys, " "); got != want {
		h.Errorf("the journal holds %q, want %q", got, want)
	}
}

func (h *held) fails(err error, code, says string) {
	h.Helper()
	if codeOf(err) != code || !strings.Contains(err.Error(), says) {
		h.Fatalf("got %v (%s), want %s with %q", err, codeOf(err), code, says)
	}
}

// stashAndPop swaps the store for a copy with the usual modes.
func (h *held) stashAndPop() {
	stash := filepath.Join(h.TempDir(), "stash")
	h.must(os.Rename(h.store.dir, stash))
	h.must(os.CopyFS(h.store.dir, os.DirFS(stash)))
	h.must(os.RemoveAll(stash))
}

func (h *held) setAsideCopies() []string {
	paths, _ := filepath.Glob(h.path("journal-*.jsonl"))
	return paths
}

func TestAHeldSessionIsWholeAfterTheNextRecord(t *testing.T) {
	for name, c := range map[string]struct {
		disturb                func(h *held)
		restorations, setAside int
	}{
		"the store is deleted":   {restorations: 1, disturb: func(h *held) { h.must(os.RemoveAll(h.store.dir)) }},
		"the folder is deleted":  {restorations: 1, disturb: func(h *held) { h.must(os.RemoveAll(h.Dir())) }},
		"the journal is deleted": {restorations: 1, disturb: func(h *held) { h.must(os.Remove(h.path(journalName))) }},
		"the lock is deleted":    {disturb: func(h *held) { h.must(os.Remove(h.path(lockName))) }},
		".gitignore is deleted":  {disturb: func(h *held) { h.must(os.Remove(h.store.ignoreFile())) }},
		"an identical copy":      {disturb: (*held).stashAndPop},
		"an older copy": {restorations: 1, disturb: func(h *held) {
			h.stashAndPop()
			h.write(journalName, h.first)
			h.write("snapshots/pack", "one")
			h.write(sideName("unsent", "gate"), "half")
		}},
		"it is emptied in place":     {restorations: 1, disturb: func(h *held) { h.write(journalName, "") }},
		"it is overwritten in place": {restorations: 1, setAside: 1, disturb: func(h *held) { h.write(journalName, h.first+"junk\n") }},
		"another session's journal": {restorations: 1, setAside: 1, disturb: func(h *held) {
			_, line, _ := newRecord(1, "session", "", "another header")
			h.must(WriteFile(h.path(journalName), line, 0o644))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHeld(t)
			c.disturb(h)
			h.must(add(h.Journal, "third"))
			h.hasKeys(h.store, "second third")
			h.holds(sideName("unsent", "gate"), "half a thought")
			h.holds("snapshots/pack", "one two")
			h.holds("../../.gitignore", "*\n")
			if !h.store.Held(heldID) {
				t.Error("the session is not held")
			}
			if h.Restorations() != c.restorations || len(h.setAsideCopies()) != c.setAside {
				t.Errorf("%d restorations, and %v set aside", h.Restorations(), h.setAsideCopies())
			}
			h.isPrivate()
		})
	}
}

func (h *held) isPrivate() {
	h.Helper()
	for _, name := range []string{"../..", "..", ".", journalName, "snapshots"} {
		info, err := os.Stat(h.path(name))
		h.must(err)
		if info.Mode()&othersBits != 0 {
			h.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestOpeningACopyMakesItPrivate(t *testing.T) {
	h := newHeld(t)
	h.stashAndPop()
	j, _, err := h.store.Open(heldID)
	h.must(err)
	defer j.Close()
	h.isPrivate()
}

func TestVerifyFindsAChangeThatKeepsSizeAndTime(t *testing.T) {
	h := newHeld(t)
	h.write(journalName, strings.Replace(h.read(journalName), "second", "SECOND", 1))
	h.must(os.Chtimes(h.path(journalName), h.stamp.ModTime(), h.stamp.ModTime()))
	h.must(h.Verify())
	h.hasKeys(h.store, "second")
}

func TestASessionThatAnotherProcessHasTakenIsLeftToIt(t *testing.T) {
	h := newHeld(t)
	h.stashAndPop()
	h.write(journalName, h.first)
	rival, _, err := h.store.Open(heldID)
	h.must(err)
	h.fails(add(h.Journal, "ours"), "session_busy", "go on there")

	h.must(add(rival, "theirs"))
	h.must(rival.Close())
	err = add(h.Journal, "ours")
	h.fails(err, "journal_replaced", h.setAsideCopies()[0])
	h.hasKeys(h.store, "theirs")
	h.holds(filepath.Base(h.setAsideCopies()[0]), string(h.content))
	if h.store.Held(heldID) {
		t.Error("the session cannot be resumed, because it is still held")
	}
}

func TestAPreservedFileIsFollowedAndRecovered(t *testing.T) {
	h := newHeld(t)
	pack := h.path("snapshots/pack")
	h.must(WriteFile(pack, []byte("replaced"), 0o600))
	h.must(h.Preserve(pack))
	h.must(os.RemoveAll(h.path("snapshots")))
	h.must(h.Preserve(pack))
	h.must(h.Recover())
	h.holds("snapshots/pack", "replaced")

	h.write("snapshots/pack", "replaced, and longer")
	h.must(os.RemoveAll(h.store.dir))
	h.must(h.Recover())
	h.holds("snapshots/pack", "replaced, and longer")

	if h.Preserve(h.store.ignoreFile()) == nil {
		t.Error("a file outside the session's folder was taken")
	}
}

func TestAProjectIsNeverMadeAgainAtItsOldPath(t *testing.T) {
	h := newHeld(t)
	renamed := h.root + "-renamed"
	h.must(os.Rename(h.root, renamed))
	h.fails(h.InPlace(), "project_moved", renamed)
	h.must(add(h.Journal, "third"))
	h.hasKeys(At(renamed), "second third")

	h.must(os.RemoveAll(renamed))
	h.fails(add(h.Journal, "fourth"), "project_gone", h.root)
	if _, err := h.store.Folder("locks"); err == nil {
		t.Error("a folder was made in a project that has gone")
	}
	if _, err := os.Stat(h.root); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the old path gives %v", err)
	}

	// A new clone at that path is another project.
	h.must(os.Mkdir(h.root, 0o755))
	h.fails(add(h.Journal, "fourth"), "project_gone", h.root)
}
