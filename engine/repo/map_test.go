package repo

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func filesNamed(names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = "text\n"
	}
	return files
}

func TestASmallProjectIsMappedWhole(t *testing.T) {
	v := project(t, filesNamed("README.md", "docs/a b.md", "src/a.go", "src/a_test.go", "src/web/b.ts"))
	want := "./: README.md\nsrc/: a.go a_test.go\nsrc/web/: b.ts\ndocs/: \"a b.md\"\n"
	if got, err := v.Map(t.Context(), ".", MaxResult); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSourcesAreShownWhenDocsOutnumberThem(t *testing.T) {
	for _, docs := range []string{"docs/page%d.md", "docs/topic%d/index.md", "a-note-%d.md", "chapter%d/text.md"} {
		files := filesNamed("src/main.go", "src/store/db.go")
		for i := range 400 {
			files[fmt.Sprintf(docs, i)] = "text\n"
		}
		v := project(t, files)
		contains(t, answered(t)(v.List(t.Context(), ".")), "src/main.go\nsrc/store/db.go\n")
		contains(t, answered(t)(v.Map(t.Context(), ".", 1000)), "src/: main.go\nsrc/store/: db.go\n", " doc)", "[cut: ")
	}
}

func TestAMapNamesEverySourceOfAMiddlingProject(t *testing.T) {
	var sources, others []string
	for i := range 500 {
		sources = append(sources, fmt.Sprintf("server/features/area%d/handler_%d.ts", i%60, i))
	}
	for i := range 100 {
		others = append(others, fmt.Sprintf("test/case_%d.test.ts", i), fmt.Sprintf("locales/l%d/messages.po", i))
	}
	got := answered(t)(project(t, filesNamed(slices.Concat(sources, others)...)).Map(t.Context(), ".", 12000))
	for _, name := range sources {
		contains(t, got, path.Dir(name)+"/:", " "+path.Base(name))
	}
}

func TestAFolderThatIsWithheldLooksLikeOneThatIsMissing(t *testing.T) {
	v := project(t, map[string]string{".gitignore": "build/\n", "build/a.go": "a", ".aws/config": "a"})
	must := answered(t)
	for _, dir := range []string{"build", ".aws", "missing"} {
		for _, got := range []string{
			must(v.List(t.Context(), dir)), must(v.Map(t.Context(), dir, MaxResult)), must(v.Grep(t.Context(), "a", dir, MaxResult)),
			must(v.Rank(t.Context(), "config", dir, MaxResult)), must(v.Symbol(t.Context(), "a", dir, MaxResult)),
		} {
			if got != noFiles {
				t.Errorf("%s: got %q", dir, got)
			}
		}
	}
}

func TestGlobKnowsOnlyStarsAndQuestionMarks(t *testing.T) {
	v := project(t, filesNamed("locales/de.json", "locales/en.json", "locales/old/fr.json", "app/[id]/page.tsx", "app/i/page.tsx", "{a,b}.go", "a.go"))
	for pattern, want := range map[string]string{
		"locales/*.json":    "locales/de.json locales/en.json",
		"./locales/d?.json": "locales/de.json",
		"**/fr.json":        "locales/old/fr.json",
		"app/[id]/*.tsx":    "app/[id]/page.tsx",
		"{a,b}.*":           "{a,b}.go",
		"*.json":            "",
	} {
		if got, err := v.Glob(t.Context(), pattern); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v", pattern, got, err)
		}
	}
	if _, err := v.Glob(t.Context(), "../*"); err == nil {
		t.Error("a pattern outside the project was no error")
	}
}

func TestRulesComeWithTheMostBindingFirst(t *testing.T) {
	want := []string{
		"AGENTS.md", "web/CLAUDE.md", ".cursorrules", ".github/copilot-instructions.md", ".cursor/rules/go.mdc",
		"CONTRIBUTING.md", "docs/adr/0001-queue.md", "docs/decisions/cache.md", "Thoughts/retry_DESIGN.md",
	}
	others := []string{"README.md", "vendor/x/AGENTS.md", "testdata/AGENTS.md", "src/decisions/engine.go", "Thoughts/own_DESIGN.md"}
	v := project(t, filesNamed(slices.Concat(want, others)...))
	v.Hidden = []string{"Thoughts/own_DESIGN."}
	if err := os.Symlink("AGENTS.md", filepath.Join(v.Root, "CLAUDE.md")); err != nil {
		t.Fatal(err)
	}
	if got, err := v.Rules(t.Context()); !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOfALongSeriesAMapNamesTheLatest(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprintf("db/migrations/%04d_change.sql", i+1))
	}
	got := answered(t)(project(t, filesNamed(names...)).Map(t.Context(), ".", 1000))
	contains(t, got, " 0299_change.sql 0300_change.sql (+")
	if strings.Contains(got, "0001_") {
		t.Errorf("the oldest is named:\n%s", got)
	}
}
