package tui

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/gates"
)

// fewFiles is a project whose files each have 100 lines.
type fewFiles struct{}

func (fewFiles) Has(path string) bool {
	return path == "src/a_b.go" || path == "Makefile" || path == "my notes.md" || path == "設計.md"
}

func (f fewFiles) Read(path string) (gates.Source, error) {
	if !f.Has(path) {
		return gates.Source{}, fmt.Errorf("%s is not in the project", path)
	}
	return gates.Source{Path: path, Lines: strings.Fields(numbered("line%03d ", 100))}, nil
}

func TestCitationsInProse(t *testing.T) {
	for text, want := range map[string]string{
		"See `src/a_b.go:12`.":                       "[src/a_b.go:12]",
		`See src/a\_b.go:12–20, and (Makefile:3).`:   "[src/a_b.go:12-20 Makefile:3]",
		"`a.go:3, 9-12 and 40`":                      "[a.go:3 a.go:9-12 a.go:40]",
		"`a.go:3`, `:9`":                             "[a.go:3 a.go:9]",
		"a.go:12, 3 retries":                         "[a.go:12]",
		"a.go#L3-L9 a.go:5:14 b.go lines 2 to 4":     "[a.go:3-9 a.go:5 b.go:2-4]",
		"a.go:3 and again a.go:3":                    "[a.go:3]",
		"Edit src/a_b.go. Add src/new.go.":           "[src/a_b.go]",
		"`my notes.md:4` `my notes.md` `go test`":    "[my notes.md:4 my notes.md]",
		"詳細はsrc/a_b.go:12を参照、設計.md:2":                "[src/a_b.go:12 設計.md:2]",
		"12:30 localhost:80 example.com:443 1.5:1":   "[]",
		"https://example.org/a.go:3 10.0.0.1:80 a:1": "[]",
	} {
		if got := fmt.Sprint(citationsIn(text, fewFiles{}.Has)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestACitationOpensItsFile(t *testing.T) {
	design := gates.Markdown("design", "Design", "Plain.\n\nOne src/a_b.go:50-51.\n\nTwo Makefile:2 and src/a_b.go:70.\n\n"+
		"Gone gone.go:1.\n\nFar Makefile:500.\n\nPinned.")
	design.Pins = []gates.Pin{{Label: "F1", Text: "See Makefile:9.", Quote: "Pinned."}}
	cases := []struct {
		name, keys   string
		shows, lacks []string
	}{
		{name: "none", lacks: []string{"v open"}},
		{name: "none to open", keys: "v", shows: []string{"This passage cites no file"}},
		{name: "the footer offers it", keys: "j", shows: []string{"v open file"}},
		{name: "a range", keys: "j v", shows: []string{"src/a_b.go:50-51", "line047", "→  50", "→  51", "esc back"}, lacks: []string{"→  52"}},
		{name: "esc goes back", keys: "j v j j esc", shows: []string{"▌One"}},
		{name: "a digit does not choose", keys: "j v 1 enter", shows: []string{"line050"}},
		{name: "a search in it", keys: "j v / 0 9 9 enter esc", shows: []string{"line099"}},
		{name: "help over it", keys: "j v ?", shows: []string{"Keys for reading"}},
		{name: "and back from help", keys: "j v ? esc", shows: []string{"→  50"}},
		{name: "several", keys: "j j v", shows: []string{"› Makefile:2", "src/a_b.go:70"}},
		{name: "one of several", keys: "j j v j enter", shows: []string{"→  70"}},
		{name: "missing", keys: "j j j v", shows: []string{"! gone.go is not in the project"}},
		{name: "past the end", keys: "G k v", shows: []string{"line100", "! Line 500 is past the end: the file has 100 lines."}},
		{name: "a pin's", keys: "f v", shows: []string{"→   9"}},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			gate := approval()
			gate.Views = []gates.View{design}
			run := s.startApp()
			s.model.(*app).session.Sources = fewFiles{}
			run.emit(gates.Opened{Gate: gate})
			s.press("… " + c.keys)
			s.Contains(s.screen(), c.shows...)
			s.Lacks(s.screen(), c.lacks...)
			s.Equal(len(run.answers), 0)
		})
	}
}
