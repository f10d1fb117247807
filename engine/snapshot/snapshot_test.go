package snapshot

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A project has a file of each kind, and a store that has taken its first snapshot.
type project struct {
	*testkit.World
	store *Store
	first string
}

func newProject(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	p := &project{World: testkit.NewWorld(t)}
	p.Must(os.RemoveAll(p.Dir))
	p.Write(".gitignore", ".env\nlocal/\n")
	p.Write("src/tracked.txt", "tracked\r\n")
	p.CommitAll()
	p.Write("untracked.bin", "\x00\xff")
	p.Write(".env", "TOKEN=hunter2\n")
	p.Write("local/data", "ignored")
	p.Write("ours.json", "{}")
	p.Must(os.Symlink("src/tracked.txt", p.path("link")))
	p.reopen()
	p.first = p.take("")
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.Dir, name) }

// reopen forgets all that is not on disk.
func (p *project) reopen() {
	p.store = &Store{Tree: repo.View{Root: p.Dir}, Dir: filepath.Join(p.Home, "snapshots"), Skip: []string{"ours.json"}}
}

func (p *project) take(previous string) string {
	p.Helper()
	id, err := p.store.Take(p.Context(), previous)
	p.Must(err)
	return id
}

func (p *project) restore(id string) string {
	p.Helper()
	kept, err := p.store.Restore(p.Context(), id, filepath.Join(p.Home, "undone"))
	p.Must(err)
	return kept
}

// listing gives the mode and the content of all that is under dir, but for .git.
func (p *project) listing(dir string) map[string]string {
	p.Helper()
	all := map[string]string{}
	p.Must(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		p.Must(err)
		if name == ".git" {
			return fs.SkipDir
		}
		info, err := d.Info()
		p.Must(err)
		// At most one of these gives anything.
		target, _ := os.Readlink(filepath.Join(dir, name))
		data, _ := os.ReadFile(filepath.Join(dir, name))
		all[name] = info.Mode().String() + " " + target + " " + string(data)
		return nil
	}))
	return all
}

func TestWhatASnapshotHolds(t *testing.T) {
	p := newProject(t)
	p.Write("huge", "")
	p.Must(os.Truncate(p.path("huge"), 32<<20+1))
	p.Git("init", "-q", "--template=", "nested")
	p.Write("nested/file", "theirs")
	p.Write(".gatehouse/state", "ours")
	id := p.take("")
	paths, err := p.store.Paths(id)
	p.Must(err)
	p.Equal(paths, []string{".env", ".gitignore", "link", "src/tracked.txt", "untracked.bin"})
	p.Equal(p.store.Outside(), []string{"huge", "local", "nested"})
	for path, want := range map[string]bool{
		"src/tracked.txt": true,
		"src/new.txt":     true,
		".env":            true,
		"src/.env":        true,
		"local/data":      false,
		"local/new":       false,
		"src/local/new":   false,
		"huge":            false,
		"nested/file":     false,
		"ours.json":       false,
	} {
		got, err := p.store.Covers(p.Context(), id, path)
		p.Must(err)
		if got != want {
			t.Errorf("Covers(%s): got %v, want %v", path, got, want)
		}
	}
}

func TestEachKindOfChangeIsSeenAndUndone(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*project)
		changed []string
		// kept gives the text of each file that the undo must keep.
		kept map[string]string
	}{
		"an edit": {
			change:  func(p *project) { p.Write("src/tracked.txt", "edited") },
			changed: []string{"src/tracked.txt"},
			kept:    map[string]string{"src/tracked.txt": "edited"},
		},
		"an ignored secret": {
			change:  func(p *project) { p.Write(".env", "TOKEN=other") },
			changed: []string{".env"},
			kept:    map[string]string{".env": "TOKEN=other"},
		},
		"a deletion": {
			change:  func(p *project) { p.Must(os.Remove(p.path("untracked.bin"))) },
			changed: []string{"untracked.bin"},
		},
		"a file in new folders": {
			change:  func(p *project) { p.Write("a/b/new", "new") },
			changed: []string{"a/b/new"},
			kept:    map[string]string{"a/b/new": "new"},
		},
		"a mode": {
			change:  func(p *project) { p.Must(os.Chmod(p.path("untracked.bin"), 0o751)) },
			changed: []string{"untracked.bin"},
			kept:    map[string]string{"untracked.bin": "\x00\xff"},
		},
		"a link becomes a file": {
			change: func(p *project) {
				p.Must(os.Remove(p.path("link")))
				p.Write("link", "a file")
			},
			changed: []string{"link"},
			kept:    map[string]string{"link": "a file"},
		},
		"a file becomes a folder": {
			change: func(p *project) {
				p.Must(os.Remove(p.path("untracked.bin")))
				p.Write("untracked.bin/inner", "inner")
			},
			changed: []string{"untracked.bin", "untracked.bin/inner"},
			kept:    map[string]string{"untracked.bin/inner": "inner"},
		},
		"a folder becomes a file": {
			change: func(p *project) {
				p.Must(os.RemoveAll(p.path("src")))
				p.Write("src", "a file")
			},
			changed: []string{"src", "src/tracked.txt"},
			kept:    map[string]string{"src": "a file"},
		},
		"new ignore rules hide no edit, and expose no ignored file": {
			change: func(p *project) {
				p.Write(".gitignore", "*.bin\n")
				p.Write("untracked.bin", "hidden")
			},
			changed: []string{".gitignore", "untracked.bin"},
			kept:    map[string]string{".gitignore": "*.bin\n", "untracked.bin": "hidden"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			before := p.listing(p.Dir)
			status := p.Git("status", "--short")
			c.change(p)
			second := p.take(p.first)
			p.reopen()
			changed, err := p.store.Changed(p.first, second)
			p.Must(err)
			p.Equal(changed, c.changed)
			kept := p.restore(p.first)
			p.Equal(p.listing(p.Dir), before)
			p.Equal(p.Git("status", "--short"), status)
			p.Equal(kept != "", len(c.kept) > 0)
			for name, want := range c.kept {
				got, err := os.ReadFile(filepath.Join(kept, name))
				p.Must(err)
				p.Equal(string(got), want)
			}
		})
	}
}

func TestWhatIsOutsideIsNeitherSeenNorUndone(t *testing.T) {
	p := newProject(t)
	p.Write("local/data", "changed")
	p.Write("ours.json", "changed")
	p.Equal(p.take(p.first), p.first)
	p.Equal(p.restore(p.first), "")
	p.Equal(p.Read("local/data"), "changed")
	p.Equal(p.Read("ours.json"), "changed")
}

func TestAnIDDependsOnlyOnTheFilesAndAContentIsPackedOnce(t *testing.T) {
	p := newProject(t)
	pack := p.Read("../home/snapshots/pack")
	p.Write("copy.txt", "tracked\r\n")
	second := p.take(p.first)
	p.Equal(second == p.first, false)
	p.Equal(p.Read("../home/snapshots/pack"), pack)
	p.Must(os.Remove(p.path("copy.txt")))
	p.Equal(p.take(second), p.first)
}

func TestAnEditThatKeepsTheSizeOfAnOldFileIsSeen(t *testing.T) {
	p := newProject(t)
	longAgo := time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)
	p.Must(os.Chtimes(p.path("untracked.bin"), longAgo, longAgo))
	p.Equal(p.take(p.first), p.first)
	p.Write("untracked.bin", "ab")
	changed, err := p.store.Changed(p.first, p.take(p.first))
	p.Must(err)
	p.Equal(changed, []string{"untracked.bin"})
}

func TestAnOverlayTakesOnlyItsPathsFromTheTop(t *testing.T) {
	p := newProject(t)
	p.Write("src/tracked.txt", "edited")
	p.Write("new.txt", "new")
	p.Must(os.Remove(p.path("untracked.bin")))
	mixed, err := p.store.Overlay(p.first, p.take(p.first), []string{"new.txt", "untracked.bin"})
	p.Must(err)
	p.reopen()
	p.restore(mixed)
	p.Equal(p.Read("src/tracked.txt"), "tracked\r\n")
	p.Equal(p.Read("new.txt"), "new")
	p.Equal(p.Read("untracked.bin"), "")
}

func TestADiffShowsNoSecret(t *testing.T) {
	p := newProject(t)
	p.store.Tree.Keys = []string{"a-private-key"}
	p.Write(".env", "TOKEN=other\n")
	p.Write("new.txt", "key = a-private-key\n")
	diff, err := p.store.Diff(p.first, p.take(p.first))
	p.Must(err)
	p.Equal(diff, "--- a/.env\n+++ b/.env\n@@ -0,0 +0,1 @@\n+[a secret file, whose content is not shown]\n"+
		"--- a/new.txt\n+++ b/new.txt\n@@ -0,0 +1 @@\n+key = [secret]\n")
}

func TestFileDiff(t *testing.T) {
	noted := func(note string) string { return "@@ -0,0 +0,1 @@\n+[" + note + "]\n" }
	for name, c := range map[string]struct{ was, now, want string }{
		"text":          {was: "a\n", now: "b\n", want: "@@ -1 +1 @@\n-a\n+b\n"},
		"the same":      {was: "a\n", now: "a\n", want: noted("only its mode changed, or it is empty")},
		"binary":        {was: "\x00", now: "b\n", want: noted("a binary or very large file")},
		"very large":    {was: "a", now: strings.Repeat("b", 4<<20), want: noted("a binary or very large file")},
		"a private key": {was: "-----BEGIN RSA PRIVATE KEY-----\n", want: noted("a secret file, whose content is not shown")},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.T{TB: t}.Equal(FileDiff("f", []byte(c.was), []byte(c.now)), "--- a/f\n+++ b/f\n"+c.want)
		})
	}
}

func TestADamagedStoreRestoresNothing(t *testing.T) {
	for name, c := range map[string]struct {
		file func(*project) string
		want string
	}{
		"the pack": {file: func(*project) string { return "pack" }, want: "cannot put back untracked.bin: the pack of snapshots is damaged"},
		"a list":   {file: func(p *project) string { return p.first + ".json" }, want: "cannot be read: invalid character 'x'"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Write("../home/snapshots/"+c.file(p), strings.Repeat("x", 1000))
			p.Write("untracked.bin", "edited")
			p.reopen()
			_, err := p.store.Restore(p.Context(), p.first, filepath.Join(p.Home, "undone"))
			p.Contains(fmt.Sprint(err), c.want)
			p.Equal(p.Read("untracked.bin"), "edited")
		})
	}
}

func TestAPutThatFailsLeavesNothingBehind(t *testing.T) {
	for name, path := range map[string]string{"through a link that leads out": "out/file", "over a folder with files": "src"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Must(os.Symlink(p.Home, p.path("out")))
			before := p.Disk()
			root, err := os.OpenRoot(p.Dir)
			p.Must(err)
			defer root.Close()
			if Put(root, path, []byte("x"), 0o644) == nil {
				t.Error("it was written")
			}
			p.Unchanged(before)
		})
	}
}
