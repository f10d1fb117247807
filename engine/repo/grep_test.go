package repo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSearchesKnowTheUsualExpressions(t *testing.T) {
	v := project(t, map[string]string{"a.go": "port = 8080\nRetryCount int\r\nretry later\n<b>x</b>\nÜber\n"})
	for pattern, want := range map[string][]int{
		`\d+`: {1}, `\w+\s=\s\d{4}`: {1}, `\bretry\b`: {3}, `retry`: {2, 3}, `Retry`: {2}, `(?i)RETRY`: {2, 3}, `retry\S`: {2},
		`(?:port|later)`: {1, 3}, `<.+?>x`: {4}, `int$`: {2}, `^retry[[:space:]]`: {3}, `über`: {5}, `port\s+retry`: nil,
	} {
		var grouped, flat string
		for _, number := range want {
			line := answered(t)(v.Line(t.Context(), fmt.Sprint("a.go:", number)))
			grouped += fmt.Sprintf("%d: %s\n", number, line)
			flat += fmt.Sprintf("a.go:%d: %s\n", number, line)
		}
		grouped = "a.go\n" + grouped
		if want == nil {
			grouped = noMatches
			flat = noMatches
		}
		if got, err := v.Grep(t.Context(), pattern, ".", MaxResult); got != grouped {
			t.Errorf("Grep %s: got %q, %v", pattern, got, err)
		}
		if got, err := v.Search(t.Context(), pattern, "."); got != flat {
			t.Errorf("Search %s: got %q, %v", pattern, got, err)
		}
	}
	contains(t, answered(t)(v.Search(t.Context(), `\<later\>`, ".")), "a.go:3:")
}

func TestAPatternThatIsNotValidSaysWhy(t *testing.T) {
	v := project(t, map[string]string{"a.go": "call(\n"})
	for pattern, why := range map[string]string{`call(`: "missing closing )", `a(?=b)`: "lookaround", `(a)\1`: `\1`, `*.go`: "repetition", ``: "empty"} {
		_, err := v.Grep(t.Context(), pattern, ".", MaxResult)
		contains(t, fmt.Sprint(err), why)
	}
}

func TestTheQuickTestNeverHidesAMatch(t *testing.T) {
	pieces := []string{"a", "B", "ab", "σ", "k", "|", "(", ")", "?", "*", "+", "{0,2}", "{2}", "(?i)", "[aA]", ".", `\b`}
	rapid.Check(t, func(t *rapid.T) {
		p, err := parsePattern(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pattern"), ""))
		text := rapid.StringOf(rapid.RuneFrom([]rune("aAbB σςΣkK\u212a"))).Draw(t, "text")
		if err == nil && p.MatchString(text) && !p.mayMatch([]byte(text)) {
			t.Fatalf("%s is ruled out for %q", p, text)
		}
	})
}

func TestOneFileGivesAllItsHits(t *testing.T) {
	v := project(t, map[string]string{"a.go": strings.Repeat("needle "+strings.Repeat("x", 400)+"\n", 25)})
	must := answered(t)
	for _, got := range []string{must(v.Search(t.Context(), "needle", ".")), must(v.Grep(t.Context(), "needle", "a.go", MaxResult))} {
		if strings.Count(got, "needle") != 25 || strings.Contains(got, "[cut") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestALongLineIsShownAroundItsMatch(t *testing.T) {
	v := project(t, map[string]string{"a.md": strings.Repeat("word ", 200) + "needle" + strings.Repeat(" word", 200)})
	contains(t, answered(t)(v.Grep(t.Context(), "needle", ".", MaxResult)), "1: [line cut] word", "word needle word")
}

func TestManyFilesShareTheLimitWithSourceFirst(t *testing.T) {
	hits := func(n int) string { return strings.Repeat("a line that has the needle in it\n", n) }
	v := project(t, map[string]string{
		"README.md": hits(300), "a_test.go": hits(7), "locales/de.json": hits(9), "package-lock.json": hits(500),
		"src/big.go": hits(400), "src/small.go": hits(2),
	})
	got := answered(t)(v.Grep(t.Context(), "needle", ".", 2000))
	contains(t, got, "src/big.go\n1: ", " more from line ", "src/small.go\n1: a line that has the needle in it\n2: ",
		"[also in a_test.go (7), README.md (300), locales/de.json (9), package-lock.json (500)]\n")
	if len(got) < 1700 {
		t.Errorf("only %d bytes of 2000 are used", len(got))
	}
}

func TestASearchOfSourceOnlyNamesTheOtherFiles(t *testing.T) {
	v := project(t, map[string]string{
		"a.go": "needle in source\n", "config.toml": "needle in settings\n",
		"a_test.go": "needle elsewhere\nneedle elsewhere\n", "README.md": "needle elsewhere\n",
	})
	got := answered(t)(v.GrepSource(t.Context(), "needle", ".", MaxResult))
	contains(t, got, "a.go\n1: needle in source\n", "config.toml\n1: needle in settings\n", "[also in a_test.go (2), README.md (1)]\n", allOfTheSource)
	if strings.Contains(got, "elsewhere") || strings.Contains(got, "[cut") {
		t.Errorf("got:\n%s", got)
	}
}

func TestToolsLookInsideOtherRepositories(t *testing.T) {
	const kept = "needle KEPT\n"
	for _, isSubmodule := range []bool{true, false} {
		t.Run(fmt.Sprint("submodule: ", isSubmodule), func(t *testing.T) {
			v := project(t, map[string]string{
				".gitignore": "*.log\n", "lib/.gitignore": "own.txt\n", "lib/src/a.go": "func needle() {}\n",
				"lib/own.txt": kept, "lib/outer.log": kept, "lib/excluded.txt": kept, "lib/.env": kept, "lib/private/b.go": kept,
			})
			v.KeepBack = []string{"/lib/private/"}
			lib := v.inside("lib")
			git(t, v, "init", "-q")
			git(t, lib, "init", "-q")
			git(t, lib, "add", "-f", ".")
			git(t, lib, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "Start")
			exclude := filepath.Join(lib.Root, ".git", "info", "exclude")
			if err := os.WriteFile(exclude, []byte("excluded.txt\n"), 0o644); err != nil {
				t.Fatal(err)
			}
			if isSubmodule {
				git(t, v, "add", "lib")
				git(t, lib, "init", "-q", "--separate-git-dir", filepath.Join(v.Root, ".git", "lib"))
			}

			for _, dir := range []string{".", "lib", "lib/src", "lib/src/a.go"} {
				if got, err := v.Search(t.Context(), "needle", dir); got != "lib/src/a.go:1: func needle() {}\n" {
					t.Errorf("in %s: got %q, %v", dir, got, err)
				}
			}
			if got, err := v.Glob(t.Context(), "lib/**"); !slices.Equal(got, []string{"lib/.gitignore", "lib/src/a.go"}) {
				t.Errorf("glob: got %q, %v", got, err)
			}
			contains(t, answered(t)(v.ReadRange(t.Context(), "lib/src/a.go", 1, 0, MaxResult)), "needle")
			for _, name := range []string{"lib/own.txt", "lib/outer.log", "lib/excluded.txt"} {
				if got, err := v.ReadRange(t.Context(), name, 1, 0, MaxResult); err == nil {
					t.Errorf("%s gave %q", name, got)
				}
			}
		})
	}
}
