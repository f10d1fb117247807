package workcopy

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
	"gatehouse/engine/snapshot"
	"gatehouse/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func needSandbox(t testing.TB) { testkit.NeedSandbox(t, sandbox.Available) }

// A project is a work tree with ignored files, a snapshot of it, and a copy.
type project struct {
	*testkit.World
	snapshots *snapshot.Store
	tree      string
	copy      *Copy
}

// ways holds whether to use an overlay. With nil the copy finds out, as it does in a session.
var ways = map[string]*bool{"overlay": nil, "copy": new(false)}

func newProject(t testing.TB, overlay *bool) *project {
	t.Helper()
	p := &project{World: testkit.NewWorld(t)}
	p.Must(os.RemoveAll(p.Dir))
	p.Write(".gitignore", ".env\n*.o\nbuild/\nnode_modules/\n")
	p.Write("main.c", "source\n")
	p.CommitAll()
	p.Write("main.o", "object\n")
	p.Write("build/cache", "cached\n")
	p.Write(".env", "TOKEN=hunter2\n")
	p.snapshots = &snapshot.Store{Tree: repo.View{Root: p.Dir}, Dir: filepath.Join(p.Home, "snapshots")}
	var err error
	p.tree, err = p.snapshots.Take(t.Context(), "")
	p.Must(err)
	p.copy, err = New(t.Context(), p.snapshots, filepath.Join(p.Home, "cache"))
	p.Must(err)
	p.copy.overlay = overlay
	t.Cleanup(p.copy.Remove)
	return p
}

func eachWay(t *testing.T, story func(*project)) {
	t.Helper()
	needSandbox(t)
	for name, overlay := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(newProject(t, overlay))
		})
	}
}

func command(line string) sandbox.Command { return sandbox.Command{Line: line, Limit: time.Minute} }

func (p *project) check(line string) string {
	p.Helper()
	r, err := p.copy.Check(p.Context(), p.tree, command(line))
	p.Must(err)
	return r.Output
}

// try returns the files that the command changed.
func (p *project) try(line string) []string {
	p.Helper()
	_, after, err := p.copy.Try(p.Context(), p.tree, command(line))
	p.Must(err)
	changed, err := p.snapshots.Changed(p.tree, after)
	p.Must(err)
	p.tree = after
	return changed
}

func TestTheCopyStandsAtTheProjectsPathAndNoWriteLeavesIt(t *testing.T) {
	eachWay(t, func(p *project) {
		before := p.Files()
		p.Equal(p.check("pwd; git status --short; cat main.c main.o"), p.Dir+"\nsource\nobject\n")
		const scribble = "for f in main.c main.o build/cache build/new new.c; do echo more >> $f; done; "
		p.Equal(p.check(scribble+"cat main.o build/new"), "object\nmore\nmore\n")
		p.Equal(p.Files(), before)
	})
}

func TestWhatOneCommandLeavesForTheNext(t *testing.T) {
	eachWay(t, func(p *project) {
		const build = "cat main.c main.o; echo built > main.o; echo scribbled > main.c"
		p.check(build)
		p.Equal(p.check(build), "source\nobject\n")
		p.Equal(p.check("cat main.o; /bin/rm -r build main.c; /bin/mkdir build; echo new > new.o"), "object\n")
		p.Equal(p.check("cat main.c build/cache; echo *.o"), "source\ncached\nmain.o\n")

		p.Equal(p.try("echo edited > main.c; echo forged > main.o"), []string{"main.c"})
		p.Equal(p.try("cat main.o > seen"), []string{"seen"})
		p.Equal(p.check("cat main.c seen main.o"), "edited\nforged\nobject\n")
	})
}

func TestAnEditedSourceIsNewerThanWhatWasBuilt(t *testing.T) {
	eachWay(t, func(p *project) {
		const stale = "test main.c -nt main.o && echo stale"
		p.Must(os.Chtimes(filepath.Join(p.Dir, "main.c"), time.Time{}, time.Now().Add(-2*time.Hour)))
		p.Must(os.Chtimes(filepath.Join(p.Dir, "main.o"), time.Time{}, time.Now().Add(-time.Hour)))
		p.Equal(p.check(stale), "")
		p.try("echo edited > main.c")
		p.Equal(p.check(stale), "stale\n")
	})
}

func TestSecretFilesAreEmptyButAPackageKeepsItsCertificates(t *testing.T) {
	eachWay(t, func(p *project) {
		p.Write("build/dist/.env", "TOKEN=hunter2\n")
		p.Write("node_modules/pkg/.npmrc", "TOKEN=hunter2\n")
		p.Write("node_modules/pkg/cacert.pem", "bundle\n")
		p.Equal(p.check("cat .env build/dist/.env node_modules/pkg/.npmrc node_modules/pkg/cacert.pem"), "bundle\n")
	})
}

func TestGitFindsNoChangeInAnEmptiedFile(t *testing.T) {
	needSandbox(t)
	for name, setUp := range map[string][]string{
		"a split index":     {"update-index", "--split-index"},
		"a sparse checkout": {"sparse-checkout", "set", "src"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, nil)
			p.Git("add", "--force", ".env")
			p.Git("commit", "-qm", "a secret")
			p.Git(setUp...)
			p.Equal(p.check("cat .env; git status --short; git diff HEAD; echo end"), "end\n")
		})
	}
}

func (p *project) litter(files int) {
	for n := range files {
		p.Write(fmt.Sprintf("src/part%d/file%d.o", n%100, n), "object")
	}
}

// A mount for each of them would pass bubblewrap's limit on arguments.
func TestThousandsOfIgnoredFilesBesideTheSources(t *testing.T) {
	eachWay(t, func(p *project) {
		p.litter(3500)
		p.Equal(p.check("set -- src/*/*.o; echo $#"), "3500\n")
	})
}

func TestAnUndoDoesNotCopyTheIgnoredFilesAgain(t *testing.T) {
	needSandbox(t)
	p := newProject(t, ways["copy"])
	const identity = "/usr/bin/stat -c '%i %z' build/cache"
	first := p.check(identity)
	p.copy.Spoil()
	p.Must(p.copy.Show(t.Context(), p.tree))
	p.Equal(p.check(identity), first)
	p.Lacks(first, "stat")
}

func TestASweepTakesOnlyCopiesThatNoProcessHolds(t *testing.T) {
	p := newProject(t, nil)
	p.Must(p.copy.Show(t.Context(), p.tree))
	p.Write(".git/"+scratchName+"/0a1b2c3d/files/left", "by a kill")
	Sweep(t.Context(), p.snapshots.Tree)
	p.Equal(p.Read(".git/"+scratchName+"/0a1b2c3d/files/left"), "")
	source, err := p.copy.View().Read(t.Context(), "main.c", 1)
	p.Must(err)
	p.Contains(source, "source")
	p.copy.Remove()
	p.Lacks(fmt.Sprint(os.ReadDir(filepath.Join(p.Dir, ".git"))), scratchName)
}

func BenchmarkTwentyThousandIgnoredFiles(b *testing.B) {
	needSandbox(b)
	for name, overlay := range ways {
		b.Run(name, func(b *testing.B) {
			p := newProject(b, overlay)
			p.litter(20_000)
			report := func(unit string, times int, do func()) {
				var took time.Duration
				for range times {
					start := time.Now()
					do()
					took += time.Since(start)
				}
				b.ReportMetric(took.Seconds()*1000/float64(times), unit)
			}
			report("ms/first", 1, func() { p.check("true") })
			report("ms/command", 10, func() { p.try("true") })
			report("ms/first-check", 10, func() {
				p.copy.Spoil()
				p.check("true")
			})
			checks := 0
			report("ms/later-check", 10, func() {
				checks++
				p.check(fmt.Sprint("echo ", checks))
			})
		})
	}
}
