package export_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/store/format/design"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func (p *project) git(args ...string) {
	p.Helper()
	cmd := exec.Command("git", append([]string{"-C", p.root, "-c", "user.name=a", "-c", "user.email=a@example.org"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("git %v: %v: %s", args, err, out)
	}
}

// commitOn leaves the files on a branch, and nowhere else.
func (p *project) commitOn(branch string, files map[string]string) {
	p.git("switch", "-qc", branch)
	for name, text := range files {
		p.write(name, text)
		p.git("add", name)
	}
	p.git("commit", "-qm", "Add files")
	p.git("switch", "-q", "main")
}

func (p *project) feature() string { return path.Dir(paths(p.export("speckit"))[1]) }

func TestSpecKitTakesTheNextNumberHereOrOnABranch(t *testing.T) {
	p := newProject(t)
	p.git("init", "-qb", "main")
	p.git("commit", "-qm", "Start", "--allow-empty")
	p.write("specs/20260101-120000-dated/spec.md", "Theirs.")
	p.write("specs/001-web-hooks/spec.md", "Theirs, of the same name.")
	p.Equal(p.feature(), "specs/002-web-hooks")

	p.git("branch", "002-search")
	p.Equal(p.feature(), "specs/003-web-hooks")
	p.git("update-ref", "refs/remotes/origin/feature/004-export", "HEAD")
	p.Equal(p.feature(), "specs/005-web-hooks")
	p.commitOn("cache", map[string]string{"specs/006-cache/spec.md": "Theirs."})
	p.Equal(p.feature(), "specs/007-web-hooks")

	p.commitOn("ours", p.export("speckit"))
	p.git("branch", "008-later")
	p.Equal(p.feature(), "specs/007-web-hooks")
}

func TestAnADRIsNotNumberedAfterADate(t *testing.T) {
	p := newProject(t)
	p.write("docs/decisions/0003-cache.md", "Theirs.")
	p.write("docs/decisions/2025-01-02-meeting.md", "Theirs.")
	p.Equal(paths(p.export("adr")), []string{"docs/decisions/0004-web-hooks.md"})
}

func TestOnlyIndependentTasksAreMarkedParallel(t *testing.T) {
	type task struct{ file, after string }
	for want, tasks := range map[string][]task{
		"T001 T002":      {{file: "a"}, {file: "b"}, {file: "c", after: "S1"}, {file: "d", after: "S2"}},
		"T002 T003":      {{file: "a"}, {file: "b", after: "S1"}, {file: "c", after: "S1"}, {file: "d", after: "S2"}, {file: "e", after: "S3"}},
		"T003 T004":      {{file: "pkg"}, {file: "pkg/a.go"}, {file: "c"}, {file: "d"}},
		"T002 T003 T005": {{file: "x/*.json"}, {file: "b"}, {file: "c"}, {file: "x/en.json"}, {file: "e"}},
	} {
		p := newProject(t)
		closing := p.design.Slices[2]
		closing.ID = "S-final"
		closing.DependsOn = nil
		p.design.Slices = nil
		for i, task := range tasks {
			id := "S" + string(rune('1'+i))
			p.design.Slices = append(p.design.Slices, design.Slice{ID: id, Name: id, WriteTargets: []string{task.file}, DependsOn: strings.Fields(task.after)})
			closing.DependsOn = append(closing.DependsOn, id)
		}
		p.design.Slices = append(p.design.Slices, closing)
		var marked []string
		for line := range strings.Lines(p.export("speckit")["specs/001-web-hooks/tasks.md"]) {
			if id, _, ok := strings.Cut(strings.TrimPrefix(line, "- [ ] "), " [P] [US"); ok {
				marked = append(marked, id)
			}
		}
		p.Equal(strings.Join(marked, " "), want)
	}
}

func TestAnExportThatTheFirstReleaseNamedKeepsItsPaths(t *testing.T) {
	const (
		today = "let-each-shop-see-its-webhook-delivery-status"
		old   = today + "-within-a"
	)
	for _, format := range []string{"adr", "speckit", "openspec", "issues"} {
		p := newProject(t)
		p.topic = old + "-minute-of-the-scan"
		p.design.Slices[0].Name = "Keep each event of every shop in the outbox table for a whole month"
		first := p.export(format)
		p.Lacks(strings.Join(paths(first), "\n"), "within", "for-a")
		asOf010 := strings.NewReplacer(today, old, "outbox-table.md", "outbox-table-for-a.md")
		var want []string
		for name, text := range first {
			p.write(asOf010.Replace(name), text)
			want = append(want, asOf010.Replace(name))
		}
		want = slices.DeleteFunc(want, func(name string) bool { return name == "openspec/config.yaml" })
		slices.Sort(want)
		p.Equal(paths(p.export(format)), want)
	}
}

func TestMarksInAFilesNameAreShownAsWritten(t *testing.T) {
	p := newProject(t)
	p.topic = "a*b*c <d>"
	for name, text := range p.export("adr") {
		p.Contains(text, `# A\*b\*c &lt;d>`, `of a\*b\*c &lt;d>\_DESIGN.md`)
		p.write(name, text)
		p.Equal(paths(p.export("adr")), []string{name})
	}
}
