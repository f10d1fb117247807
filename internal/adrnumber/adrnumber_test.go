package adrnumber

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withFiles returns a project whose folder of records has the named files.
func withFiles(t *testing.T, names string) string {
	t.Helper()
	root := t.TempDir()
	for name := range strings.FieldsSeq(names) {
		file := filepath.Join(root, "docs/decisions", name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestNamesGoOnFromTheHighestRecord(t *testing.T) {
	for existing, want := range map[string]string{
		"":                                    "0001",
		"0001-a.md 0007-b.md":                 "0008",
		"README.md 20260102-a.md":             "0001",
		"0003-cache.md 2025-01-02-meeting.md": "0004",
		"0003-a.md 2025_1_2.md 02-01-2025-b.md 25.01.02-c.md":   "0004",
		"0003-a.md 2024-plans.md 2025-q1.md 2025-01-notes.md":   "0004",
		"0003-a.md ADR-2025-01-02-b.md 202501021530-c.md":       "0004",
		"0003-2025-roadmap.md 0004-12-factor-app.md":            "0005",
		"1899-a.md 1900-b.md":                                   "1901",
		"001-a.md 002-b.md":                                     "003",
		"9-a.md 12-b.md":                                        "13",
		"9-a.md":                                                "10",
		"98-a.md 99-b.md":                                       "100",
		"0999-a.md":                                             "1000",
		"0001-ours.md 012-theirs.md":                            "013",
		"ADR-0007-a.md":                                         "ADR-0008",
		"adr007_a.adoc":                                         "adr008",
		"0002.md":                                               "0003",
		"000-template.md":                                       "001",
		"0003-a.md 9999-template.md NNNN-title.md":              "0004",
		"0003-a.md archive/0009-b.md":                           "0010",
		"0003-a.md 0004-b/README.md":                            "0005",
		"0003-a.md 2025/notes.md 2025/12/x.md .trash/0040-b.md": "0004",
		"0003-a.md 0800-diagram.png img/1024-wide.svg":          "0004",
	} {
		root := withFiles(t, existing)
		got := Names(root, "docs/decisions", "Use Ann's queue!")(1)
		if got != "docs/decisions/"+want+"-use-anns-queue.md" || Taken(root, got) {
			t.Errorf("beside %q: got %s, want %s and free", existing, got, want)
		}
	}
}

func TestASecondTryTakesTheNumberAfter(t *testing.T) {
	if got := Names(withFiles(t, "0001-a.md"), "docs/decisions", "B")(2); got != "docs/decisions/0003-b.md" {
		t.Errorf("got %s", got)
	}
}

func TestANumberIsTakenInAnySpelling(t *testing.T) {
	for existing, want := range map[string]bool{
		"0004-b.md": true, "4-b.md": true, "old/ADR-004-b.md": true, "0005-b.md": false, "04-01-2025-b.md": false,
	} {
		if got := Taken(withFiles(t, existing), "docs/decisions/0004-a.md"); got != want {
			t.Errorf("beside %s: got %v", existing, got)
		}
	}
}
