package repo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func project(t testing.TB, files map[string]string) View {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return View{Root: root}
}

func git(t testing.TB, v View, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir = v.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// projectWithSecrets also returns every way to ask for a file that is kept back. Each of those says KEPT.
func projectWithSecrets(t *testing.T) (View, []string) {
	t.Helper()
	const kept = "needle KEPT\n"
	hidden := map[string]string{
		".env": kept, "app/.env.local": kept, "app/server.PEM": kept, "id_ed25519": kept, "app/secrets.yaml": kept, ".aws/config": kept,
		"build/out.txt": kept, "app/debug.log": kept, "app/deep/local.txt": kept, "x_DESIGN.md": kept, ".gatehouse/journal": kept,
		"logo.png": "\x00" + kept, "notes.txt": "-----BEGIN EC PRIVATE KEY-----\n" + kept,
	}
	files := map[string]string{
		".gitignore": "build/\n*.log\n", "app/deep/.gitignore": "local.txt\n", "app/secrets.go": "package app\n",
		"app/main.go": "one\r\nNeedle our-own-key and ghp_" + strings.Repeat("x", 36) + "\r\n", ":odd [name].txt": "needle\n",
	}
	for name, text := range hidden {
		files[name] = text
	}
	v := project(t, files)
	outside := project(t, map[string]string{"private.txt": kept}).Root
	v.Hidden = []string{"x_DESIGN."}
	v.Keys = []string{"our-own-key"}
	for link, target := range map[string]string{"out": outside, "out.txt": outside + "/private.txt", "env.txt": ".env", "built.txt": "build/out.txt", "alias.go": "app/main.go"} {
		if err := os.Symlink(target, filepath.Join(v.Root, link)); err != nil {
			t.Fatal(err)
		}
	}
	asked := []string{"out/private.txt", "out.txt", "env.txt", "built.txt", "../" + filepath.Base(outside) + "/private.txt", outside + "/private.txt", ".git/config"}
	for name := range hidden {
		asked = append(asked, name, "./app/../"+name)
	}
	return v, asked
}

func TestOnlyWhatIsOnShowEverComesOut(t *testing.T) {
	for _, inGit := range []bool{true, false} {
		t.Run(fmt.Sprint("in git: ", inGit), func(t *testing.T) {
			v, asked := projectWithSecrets(t)
			if inGit {
				git(t, v, "init", "-q")
				git(t, v, "add", "-f", "app", ".env") // tracked, though ignored or secret
			}

			for _, name := range asked {
				read, err := v.Read(t.Context(), name, 1)
				found, _ := v.Search(t.Context(), "needle", name)
				if err == nil || strings.Contains(found, "KEPT") {
					t.Errorf("%s gave %q and %q", name, read, found)
				}
			}
			checkNothingKeptComesOut(t, v, asked)
			want := ":odd [name].txt:1: needle\napp/main.go:2: Needle [secret] and [secret]\n"
			if got, err := v.Search(t.Context(), "ne+dle", "."); err != nil || got != want {
				t.Errorf("search: got %q, %v", got, err)
			}
			if got, err := v.List(t.Context(), "app"); err != nil || got != "app/deep/.gitignore\napp/main.go\napp/secrets.go\n" {
				t.Errorf("list: got %q, %v", got, err)
			}
			if got, err := v.Line(t.Context(), "alias.go:1"); err != nil || got != "one" {
				t.Errorf("line: got %q, %v", got, err)
			}
		})
	}
}

// checkNothingKeptComesOut holds the tools that vet each file to naming none that is withheld.
func checkNothingKeptComesOut(t *testing.T, v View, asked []string) {
	t.Helper()
	for _, name := range asked {
		_, readErr := v.ReadRange(t.Context(), name, 1, 0, MaxResult)
		_, citeErr := v.Passages(t.Context(), name+":1")
		_, bareErr := v.Passages(t.Context(), filepath.Base(name))
		if readErr == nil || citeErr == nil || bareErr == nil {
			t.Errorf("%s gave %v, %v and %v", name, readErr, citeErr, bareErr)
		}
	}
	answers := everyAnswer(t, v, "needle", MaxResult)
	for tool, answer := range answers {
		for _, kept := range append(asked, "KEPT", "our-own-key", "ghp_", "build", "debug.log") {
			if strings.Contains(answer, kept) {
				t.Errorf("%s shows %s:\n%s", tool, kept, answer)
			}
		}
	}
	want := []string{".gitignore", ":odd [name].txt", "alias.go", "app/deep/.gitignore", "app/main.go", "app/secrets.go"}
	if got, err := v.Glob(t.Context(), "**"); err != nil || !slices.Equal(got, want) {
		t.Errorf("glob: got %q, %v", got, err)
	}
	if got, err := v.Rules(t.Context()); err != nil || len(got) > 0 {
		t.Errorf("rules: got %q, %v", got, err)
	}
}

// everyAnswer asks each tool that walks the project about one word.
func everyAnswer(t *testing.T, v View, word string, limit int) map[string]string {
	t.Helper()
	must := answered(t)
	return map[string]string{
		"Grep":   must(v.Grep(t.Context(), word, ".", limit)),
		"Rank":   must(v.Rank(t.Context(), word, ".", limit)),
		"Symbol": must(v.Symbol(t.Context(), word, ".", limit)),
		"Map":    must(v.Map(t.Context(), ".", limit)),
	}
}

func answered(t *testing.T) func(string, error) string {
	return func(answer string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return answer
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestNoAnswerPassesItsLimit(t *testing.T) {
	files := map[string]string{"long.go": strings.Repeat("var needle = '"+strings.Repeat("é", 1500)+"'\n", 20)}
	for i := range 300 {
		files[fmt.Sprintf("part%d/file%d.go", i%40, i)] = "func needle() {\n" + strings.Repeat("\tneedle()\n", i%9)
	}
	v := project(t, files)
	for _, limit := range []int{0, 50, 1000, 3000} {
		answers := everyAnswer(t, v, "needle", limit)
		answers["ReadRange"] = answered(t)(v.ReadRange(t.Context(), "long.go", 1, 0, limit))
		for tool, answer := range answers {
			saysHowToGoOn := strings.Contains(answer, "[cut: ") && !strings.Contains(answer, "[cut]")
			if len(answer) > limit || !utf8.ValidString(answer) || limit >= 1000 && !saysHowToGoOn {
				t.Errorf("%s gave %d bytes for %d:\n%s", tool, len(answer), limit, answer)
			}
		}
	}
}

func TestWithinNarrowsEveryTool(t *testing.T) {
	v := project(t, map[string]string{"a/x/f": "needle", "a/xy/f": "needle", "b/f": "needle"})
	v.Within = []string{"a/x"}
	listed, _ := v.List(t.Context(), ".")
	found, _ := v.Search(t.Context(), "needle", "a")
	_, readErr := v.Read(t.Context(), "a/xy/f", 1)
	_, listErr := v.List(t.Context(), "b")
	if listed != "a/x/f\n" || found != "a/x/f:1: needle\n" || readErr == nil || listErr == nil {
		t.Errorf("got %q, %q, %v, %v", listed, found, readErr, listErr)
	}
	for tool, answer := range everyAnswer(t, v, "needle", MaxResult) {
		if !strings.Contains(answer, "a/x/") || strings.Contains(answer, "a/xy") || strings.Contains(answer, "b/") {
			t.Errorf("%s gave %q", tool, answer)
		}
	}
}

func TestBigResultsAreCutWithANotice(t *testing.T) {
	files := map[string]string{"long.txt": strings.Repeat("needle "+strings.Repeat("x", 400)+"\n", 500)}
	for i := range 400 {
		files[fmt.Sprintf("many/%03d.txt", i)] = "needle " + strings.Repeat("y", 80)
	}
	v := project(t, files)
	read, _ := v.Read(t.Context(), "long.txt", 3)
	found, _ := v.Search(t.Context(), "needle", ".")
	many, _ := v.List(t.Context(), "many")
	for _, got := range []string{read, found, many} {
		if len(got) > MaxResult+100 || !strings.Contains(got[len(got)-100:], "[cut: ") {
			t.Errorf("got %d bytes, ending %q", len(got), got[len(got)-100:])
		}
	}
	if top, _ := v.List(t.Context(), "."); top != "long.txt\nmany/ (400 files)\n" {
		t.Errorf("got %q", top)
	}
	if _, err := v.Search(t.Context(), "(", "."); err == nil {
		t.Error("a bad pattern was no error")
	}
}

// BenchmarkSearch times Search against git grep, in turn, on 50,000 tracked files
// and 5,000 ignored ones. Every ignored file matches.
func BenchmarkSearch(b *testing.B) {
	files := map[string]string{".gitignore": "build/\n"}
	for i := range 55_000 {
		name := fmt.Sprintf("src/%d/%d/f%d.go", i/1000, i/50%20, i)
		text := strings.Repeat(fmt.Sprintf("func handler%d() error { return nil }\n", i), 50)
		if i >= 50_000 {
			name = "build/" + name
		}
		if i >= 50_000 || i%2500 == 0 {
			text += "// RareNeedle\n"
		}
		files[name] = text
	}
	v := project(b, files)
	git(b, v, "init", "-q")
	git(b, v, "add", ".")
	var ours, theirs time.Duration
	const runs = 10
	for range runs {
		start := time.Now()
		found, err := v.Search(b.Context(), "Rare[A-Z]eedle", ".")
		ours += time.Since(start)
		if err != nil || strings.Count(found, "\n") != 20 || strings.Contains(found, "build/") {
			b.Fatalf("got %v:\n%s", err, found)
		}
		start = time.Now()
		git(b, v, "grep", "-n", "-E", "Rare[A-Z]eedle")
		theirs += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.Milliseconds())/runs, "ms/search")
	b.ReportMetric(float64(theirs.Milliseconds())/runs, "ms/git-grep")
	b.ReportMetric(float64(ours)/float64(theirs), "ratio")
	if ours > 2*theirs {
		b.Error("Search takes more than twice as long as git grep")
	}
}
