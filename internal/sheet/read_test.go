package sheet

import (
	"errors"
	"regexp"
	"strings"
	"testing"
)

func TestTextEdits(t *testing.T) {
	block := func(id string) string { return sample().Get(id).Text() }
	for _, c := range []struct {
		name        string
		replace     []string
		shape, says string
	}{
		{"a name", []string{"Sweep", "Tidy: #1"}, sampleShape, "S4 was renamed from “Sweep” to “Tidy: #1”."},
		{"dependencies", []string{"depends on: S2", "Depends-On: s1 and S4"}, "S1 S2<S1 S3<S1<S4 S4<S1 S5<S1<S4",
			"S3 now depends on S1, S4, and no longer depends on S2. S5 now depends on S1, S4, and no longer depends on S2."},
		{"a block deleted", []string{block("S2"), ""}, "S1 S3<S1 S4<S1 S5<S1", "S2 was dropped."},
		{"a chain deleted", []string{block("S1"), "", block("S2"), ""}, "S3 S4 S5", "S1 was dropped. S2 was dropped."},
		{"the closing block deleted", []string{block(ClosingID), ""}, sampleShape, ""},
		{"blocks moved", []string{block("S1"), block("S4"), block("S4"), block("S1")}, sampleShape, ""},
		{"blocks added", []string{"S-final:", "new: A\nNew: B\n after: S6\nS-final:"}, sampleShape + " S6 S7<S6", "S6 was added. S7 was added."},
		{"a merge asked for", []string{"S2: Retry", "S2: Retry\nmerges: S5"}, "S1 S2<S1 S3<S2 S4<S1", "S5 was merged into S2."},
		{"a merge by pasting", []string{block("S5"), "", "It is retried.", "It is retried. They take turns."}, "S1 S2<S1 S3<S2 S4<S1", "S5 was merged into S2."},
		{"a wrapped line", []string{"It is listed.", "It is\n\tlisted."}, sampleShape, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := open(t, sample())
			must(t, e.Replace(strings.NewReplacer(c.replace...).Replace(sample().Text())))
			equal(t, shape(e.Plan()), c.shape)
			equal(t, said(e.Changes()), c.says)
		})
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	text := sample().Text()
	for name, saved := range map[string]string{
		"CRLF and a BOM":  "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"trailing spaces": strings.ReplaceAll(text, "\n", " \t\n"),
		"tabs":            strings.ReplaceAll(text, "\n  ", "\n\t"),
		"no indent":       strings.ReplaceAll(text, "\n  ", "\n"),
		"all indented":    strings.ReplaceAll(text, "\n", "\n    "),
		"no blank lines":  strings.ReplaceAll(text, "\n\n", "\n"),
		"double spaced":   strings.ReplaceAll(text, "\n", "\n\n"),
		"no comments":     strings.TrimSpace(regexp.MustCompile(`(?m)^#.*`).ReplaceAllString(text, "")),
		"wide colons":     strings.ReplaceAll(text, ": ", "："),
	} {
		got, err := open(t, sample()).Read(saved)
		if err != nil || got.Text() != text {
			t.Errorf("%s: got %v and:\n%s", name, err, got.Text())
		}
	}
}

func TestEachFaultNamesItsLineAndCure(t *testing.T) {
	const head = "S1: A\n  description: a\nS2: B\n"
	for text, words := range map[string]string{
		head + "  dependz: S1":                        `line 4: "dependz: S1" starts neither a slice`,
		head + "  model: big":                         `line 4: "big" is not a model; write routine or more capable`,
		head + "  delivers: R1, R77":                  "line 4: R77 is not a requirement; their ids run from R1 to R5",
		head + "  depends on: S9":                     "line 4: S2 depends on S9, and there is no such slice; choose from S1",
		head + "  writes: db.sql, new.py":             "line 4: no new files",
		head + "  model: routine\n  model: routine":   `line 5: this slice has "model" already, at line 4; keep one`,
		head + "  merges: S9":                         "line 4: there is no slice S9",
		head + "S2: C":                                `line 4: S2 is at line 3 too; write "new"`,
		head + "S2b: C":                               `line 4: S2B is not an id like S1; write "new"`,
		head + "S3:":                                  "line 4: a slice needs a name",
		"\n  model: routine":                          `line 2: "model" belongs to no slice`,
		"S2: B\n after: S1\nS1: A\n after: S2":        "line 4: the dependencies make a cycle, in which each waits for the next: S2 → S1 → S2. Take S2 out",
		strings.Repeat("new: A\n", MostSlices):        "line 200: a plan has at most 200 slices",
		"S1: A\n model: x\nS2: B\n oops\n model: y\n": "write routine or more capable\nline 4: ",
	} {
		e := open(t, sample())
		e.CheckFile = func(string) error { return errors.New("no new files") }
		_, err := e.Read(text)
		refused(t, err, words)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample().Text())
	f.Add("S1: A\n merges: S2, S3\nS2: B\n merges: S1\nS3: C\n after: S5\n split from: S1")
	f.Fuzz(func(t *testing.T, text string) {
		e := open(t, sample())
		if e.Replace(text) == nil {
			checkSound(t, e)
		}
	})
}
