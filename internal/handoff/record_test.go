package handoff

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

const thoughtText = `# Idea
## Problem
Outages lose events.
# Discovery
## Guiding Policy
Lose no event.
## Desired Outcome
Shops catch up.
## Desired Solution
A queue. A page.
## Metrics
OMTM: events delivered
## Scope
Out:
- Ordering
`

// A project is a folder that a test fills, and then reads a design from.
type project struct {
	testkit.T
	top string
}

func newProject(t *testing.T, files ...string) project {
	p := project{T: testkit.T{TB: t}, top: t.TempDir()}
	for _, name := range files {
		p.write(name, "")
	}
	return p
}

func (p project) write(name, text string) {
	path := filepath.Join(p.top, name)
	p.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.Must(os.WriteFile(path, []byte(text), 0o644))
}

func (p project) tree() Tree {
	find := func(suffix string) (found []string) {
		p.Must(fs.WalkDir(os.DirFS(p.top), ".", func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, suffix) {
				found = append(found, name)
			}
			return err
		}))
		return found
	}
	return Tree{Top: p.top, Find: find}
}

func (p project) read(name string) Design {
	p.Helper()
	d, err := Read(Source{Path: filepath.Join(p.top, name), Name: name, Tree: p.tree()})
	p.Must(err)
	return d
}

func (p project) slice(d Design, id string) Slice {
	p.Helper()
	s, err := d.Find(id)
	p.Must(err)
	return s
}

func (p project) brief(d Design, id string) string { return d.Brief(p.slice(d, id)) }

func (p project) choose(a design.Alternative) Design {
	parsed, err := thought.Parse("x", thoughtText)
	p.Must(err)
	a.Hash = parsed.Hash
	a.Digest = parsed.Digest()
	p.write("my x_THOUGHT.md", thoughtText)
	p.write("my x_DESIGN.md", design.File{Parent: "my x_THOUGHT"}.Choose("", a))
	return p.read("my x_DESIGN.md")
}

func alternative(format int) design.Alternative {
	slice := func(id, name, description string, after []string, targets ...string) design.Slice {
		return design.Slice{
			ID: id, Name: name, Description: description, Type: "implementation", Model: "routine", DependsOn: after, WriteTargets: targets,
		}
	}
	all := []design.Slice{
		slice("S1", "Outbox", "Rows wait.", nil, "db.go", "outbox.go"),
		slice("S2", "Worker", "It waits 1 << n seconds, for ids like ^\\d+\\.\\*.", []string{"S1"}, "worker.go", "outbox.go", "db.go"),
		slice("S3", "Page", "A list is shown.", nil, "page.go"),
		slice("S4", "Verify", "Try it all.", []string{"S2", "S3"}),
	}
	all[1].Delivers = []string{"R3"}
	all[1].Acceptance = "A hanging endpoint times out, and `go test ./...` passes."
	all[2].Delivers = []string{"R4"}
	all[3].Type = "implementation_verification"
	return design.Alternative{
		Format: format, Session: "00000001", Date: "2026-01-02", Description: "Events wait in a Vec<Event>.",
		Architecture: []design.Decision{
			{Area: "Queue", Choice: "A table.", Rationale: "It lasts.", Anchor: "A queue.", Source: "Desired Solution"},
			{Area: "Pool", Choice: "Four at once.", Rationale: "It is there.", File: "db.go:3", Line: "pool"},
		},
		UX:       []design.Decision{{Area: "Look", Choice: "Plain.", Rationale: "It is quick.", Anchor: "A page.", Source: "Desired Solution"}},
		Sketches: []design.Sketch{{Title: "In page.go", Language: "go", Code: "x := a <- b"}},
		Coverage: []design.Coverage{
			{ID: "R1", Tier: 1, Source: "Guiding Policy", Text: "Lose no event.", Status: "covered", How: "Stored."},
			{ID: "R3", Tier: 1, Source: "Desired Solution", Text: "A queue.", Status: "covered", How: "By a table."},
			{ID: "R4", Tier: 1, Source: "Desired Solution", Text: "A page.", Status: "covered", How: "By a list."},
		},
		Rulings:              []string{"Keep a week."},
		HandEdits:            []design.HandEdit{{Of: "design", Where: "D3 · Look", Was: "Fancy.", Now: "Plain."}},
		Comments:             []string{"No new library."},
		TestPlan:             []string{"Render page.go with no rows.", "Have a hanging endpoint, and see that it times out.", "Pull the plug."},
		KnownLimits:          []string{"worker.go may send twice."},
		RejectedAlternatives: []string{"A broker."},
		Findings:             []design.Entry{{Text: "**F1, still open:** D1 may fill the disk."}, {Text: "**F2, mended:** D1 raced."}},
		Verification:         []design.Entry{{Text: "Coverage: check — PASS"}},
		Slices:               all,
		Approvals:            []design.Approval{{Of: "Design", By: "ann", At: "noon", Via: "app", Seen: "abc123"}},
	}
}

// under returns the text of one of a brief's main sections.
func under(brief, title string) string {
	_, rest, _ := strings.Cut(brief, "\n## "+title)
	text, _, _ := strings.Cut(rest, "\n## ")
	return text
}

func TestABriefSortsTheDesignForItsSlice(t *testing.T) {
	p := newProject(t, "db.go", "outbox.go")
	brief := p.brief(p.choose(alternative(2)), "S2")
	for title, want := range map[string][]string{
		"Acceptance check":             {"`go test ./...` passes."},
		"Files":                        {"`worker.go` (new)", "`db.go` (exists)"},
		"What it rests on":             {"S1 (Outbox): Rows wait."},
		"Why":                          {"Outages lose events.", "Shops catch up."},
		"Guiding Policy":               {"Lose no event."},
		"Requirements that it serves":  {"R3: A queue.", "By a table."},
		"The operator's rulings":       {"Keep a week.", "No new library.", "No longer: Fancy.", "Now: Plain."},
		"Decisions to carry out":       {"D1 · Queue: A table.", "It lasts.", "D2 · Pool", "db.go:3"},
		"Test plan":                    {"Have a hanging endpoint"},
		"Known limits":                 {"may send twice"},
		"Findings that are still open": {"may fill the disk"},
		"Out of scope":                 {"Ordering", "A broker.", "S3 (Page)", "`page.go`"},
		"Included in case":             {"D3 · Look: Plain.", "x := a <- b", "Pull the plug.", "The one metric that matters"},
	} {
		p.Contains(under(brief, title), want...)
	}
	p.Lacks(under(brief, "Decisions to carry out"), "D3")
	p.Lacks(brief, "Render page.go", "raced", "Read this first")
}

func TestTheClosingSliceAndAWholeDesignGetEverything(t *testing.T) {
	p := newProject(t)
	a := alternative(2)
	p.Contains(under(p.brief(p.choose(a), "S4"), "Test plan"), "Render page.go", "Pull the plug.")

	a.Slices = nil
	d := p.choose(a)
	whole, err := d.Piece("")
	if err != nil {
		t.Fatal(err)
	}
	brief := d.Brief(whole)
	p.Contains(under(brief, "Decisions to carry out"), "D1", "D2", "D3")
	p.Contains(under(brief, "Requirements that it serves"), "A queue.", "A page.")
	p.Contains(brief, "in one piece")
}

func TestABriefIsTheTextItselfInBothFormats(t *testing.T) {
	for _, format := range []int{1, 2} {
		p := newProject(t)
		d := p.choose(alternative(format))
		p.Contains(p.brief(d, "S2"), `1 << n seconds, for ids like ^\d+\.\*.`, "Vec<Event>", "D1 · Queue", "No new library.")
		p.Equal(len(d.Warnings), 0)
	}
}

func TestABriefOwnsUpAndCannotDriveATerminal(t *testing.T) {
	p := newProject(t)
	a := alternative(2)
	a.Scripted = true
	a.Verification = []design.Entry{{Text: "Coverage: check — ESCALATE"}}
	p.choose(a)
	text, err := os.ReadFile(filepath.Join(p.top, "my x_DESIGN.md"))
	p.Must(err)
	p.write("my x_DESIGN.md", strings.ReplaceAll(string(text), "Rows wait.", "Rows \x1b[2J\u202ewait."))
	p.Must(os.Remove(filepath.Join(p.top, "my x_THOUGHT.md")))

	brief := p.brief(p.read("my x_DESIGN.md"), "S1")
	p.Contains(under(brief, "Read this first"), "not as approved", "thought file cannot be read", "scripted replies", "coverage check did not pass")
	p.Contains(under(brief, "Guiding Policy"), "Lose no event.")
	p.Lacks(brief, "\x1b", "\u202e")
}

func TestMissingFilesOfEarlierSlicesAreNamed(t *testing.T) {
	p := newProject(t, "db.go", "page.go")
	d := p.choose(alternative(2))
	const first = "S4 rests on S1 (Outbox), which seems not to be built: outbox.go is missing. " +
		"Build it first with `gatehouse solve 'my x_DESIGN.md' --slice S1`."
	warnings := d.Unbuilt(p.slice(d, "S4"))
	p.Equal(len(warnings), 2)
	p.Equal(warnings[0], first)
	p.Equal(warnings[1], "Then build S2 (worker.go).")
	p.Contains(p.brief(d, "S4"), first)
	p.Contains(p.brief(d, "S2"), "`outbox.go` (missing: S1 should have made it)")
	p.Equal(len(d.Unbuilt(p.slice(d, "S3"))), 0)

	p.write("outbox.go", "")
	p.Equal(len(d.Unbuilt(p.slice(d, "S2"))), 0)
}

func TestAFileThatASliceRemovesIsNotMissing(t *testing.T) {
	for words, want := range map[string]bool{
		"Delete `pkg/old.go`.":            true,
		"It renames old.go to new.go":     true,
		"pkg/old.go (deleted)":            true,
		"old.go is removed.":              true,
		"Remove expired rows, in old.go.": false,
		"old.go removes expired rows.":    false,
	} {
		if got := (Slice{Description: words}).removes("pkg/old.go"); got != want {
			t.Errorf("%q: got %v", words, got)
		}
	}
}

func TestAChangeToAnotherSlicesFileIsNotThisSlicesWork(t *testing.T) {
	p := newProject(t)
	a := alternative(2)
	const pageChange = "page.go (new): lists the rows of outbox.go."
	a.BehaviourChanges = []string{pageChange}
	d := p.choose(a)
	own, inCase, _ := strings.Cut(p.brief(d, "S1"), "## Included in case")
	p.Lacks(own, pageChange)
	p.Contains(inCase, pageChange)
	p.Contains(under(p.brief(d, "S3"), "Changes to existing behaviour"), pageChange)
}

func TestADesignInOnePieceIsAcceptedByItsTestPlan(t *testing.T) {
	p := newProject(t)
	a := alternative(2)
	a.Slices = nil
	d := p.choose(a)
	whole, err := d.Piece("")
	p.Must(err)
	p.Contains(under(d.Brief(whole), "Acceptance check"), "Each case of the design's test plan holds.")
	p.Lacks(d.Brief(whole), "OMTM")
}
