package repo

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func citedProject(t *testing.T) View {
	var text strings.Builder
	for n := 1; n <= 20; n++ {
		fmt.Fprintf(&text, "line %d\n", n)
	}
	files := map[string]string{".gitignore": "build/\n", "gaps.go": "\n\n  third\n", "build/feed.go": "ignored"}
	for _, name := range []string{
		"a.go", "b.go", "server/feed.go", "x/util.go", "y/util.go", "my docs/Q and A, old.md", "log:3", "notes (old).md", "app/(shop)/[id]/page.tsx",
	} {
		files[name] = text.String()
	}
	return project(t, files)
}

func TestACitationIsConfirmedInEverySpelling(t *testing.T) {
	v := citedProject(t)
	for citation, want := range map[string]string{
		"a.go:3":                            "[a.go:3]",
		"a.go:3-9":                          "[a.go:3-9]",
		"a.go:3–9":                          "[a.go:3-9]",
		"a.go: 3 — 9.":                      "[a.go:3-9]",
		"a.go:3, 9-12":                      "[a.go:3 a.go:9-12]",
		"a.go:3,9,:11":                      "[a.go:3 a.go:9 a.go:11]",
		"a.go:3, b.go:7":                    "[a.go:3 b.go:7]",
		"a.go:3; b.go:7, and 9":             "[a.go:3 b.go:7 b.go:9]",
		"`a.go:3` and `b.go:7`":             "[a.go:3 b.go:7]",
		"a.go#L3-L9":                        "[a.go:3-9]",
		"a.go:3:14":                         "[a.go:3]",
		"a.go:3:14-18":                      "[a.go:3]",
		"./a.go:3":                          "[a.go:3]",
		"a.go, line 3":                      "[a.go:3]",
		"a.go (lines 3-9)":                  "[a.go:3-9]",
		"a.go:3 (calls f(), and g); b.go:7": "[a.go:3 b.go:7]",
		"a.go:3 [the handler]":              "[a.go:3]",
		"feed.go:14-16":                     "[server/feed.go:14-16]",
		"[id]/page.tsx:2":                   "[app/(shop)/[id]/page.tsx:2]",
		"a.go:18-400":                       "[a.go:18-20]",
		"my docs/Q and A, old.md:3, a.go:1": "[my docs/Q and A, old.md:3 a.go:1]",
		"log:3:14":                          "[log:3:14]",
		"notes (old).md:2 (why)":            "[notes (old).md:2]",
		"a.go and feed.go":                  "[a.go server/feed.go]",
	} {
		if got, err := v.Passages(t.Context(), citation); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", citation, got, err)
		}
	}
	want := []Passage{{Path: "a.go", From: 3, To: 4, Lines: []string{"line 3", "line 4"}}, {Path: "b.go"}}
	if got, err := v.Passages(t.Context(), "a.go:3-4, b.go"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestAFalseCitationIsAnErrorThatNamesThePlace(t *testing.T) {
	v := citedProject(t)
	for citation, want := range map[string]string{
		"a.go:3, c.go:7":             "c.go is not among the files",
		"a.go:3, 21-25":              "a.go:21 is past the end: the file has only 20 lines",
		"a.go:999999999999999999999": "past the end",
		"a.go:0":                     "a.go:0",
		"a.go:9-3":                   "a.go:9-3",
		"util.go:1":                  "x/util.go, y/util.go",
		"eed.go:1":                   "eed.go is not among the files",
		"build/feed.go:1":            "not among the files",
		"../a.go:1":                  "outside the project",
		"12":                         "not a path",
		"":                           "not a path",
	} {
		_, err := v.Passages(t.Context(), citation)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestLineGivesTheFirstWordsOfACitation(t *testing.T) {
	v := citedProject(t)
	for _, c := range []struct{ citation, line, fault string }{
		{citation: "feed.go:14-16", line: "line 14"},
		{citation: "a.go:3, b.go:7", line: "line 3"},
		{citation: "gaps.go:1-3", line: "third"},
		{citation: "gaps.go:2", fault: "blank"},
		{citation: "a.go", fault: "line number"},
	} {
		got, err := v.Line(t.Context(), c.citation)
		if got != c.line || !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%s: got %q, %v", c.citation, got, err)
		}
	}
}
