package design

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var file = File{Parent: "x_THOUGHT"}

func TestEditsLeaveTheRestOfTheFileAlone(t *testing.T) {
	const (
		head = "Parent: [[x_THOUGHT]]\n\nMy notes.  \n\n## Agreed Solution Description\n\n"
		old  = "Old.\n\n### Solution Alternative 3\n**Status:** chosen\n\n" +
			"#### Chosen Solution Description\nOld.\n\n#### Slices\n| ID | Depends on |\n|-|-|\n"
		superseded = "New.\n\n### Solution Alternative 3\n**Status:** superseded by Alternative 4\n\n" +
			"#### Chosen Solution Description\nOld.\n\n#### Slices\n> | ID | Depends on |\n> |-|-|\n"
		tail = "\n## Appendix\n\n```\n### Solution Alternative 7\n```\n"
	)
	a := Alternative{Session: "00000001", Description: "New."}

	drafted := file.Draft(head+old+tail, a)
	if !strings.HasPrefix(drafted, head+old+tail+"\n### Solution Alternative 4\n") {
		t.Fatalf("drafted:\n%s", drafted)
	}
	if got := file.Withdraw(drafted, a.Session); got != head+old+tail {
		t.Errorf("withdrawn:\n%s", got)
	}
	if got := file.Choose(drafted, a); !strings.HasPrefix(got, head+superseded+tail) {
		t.Errorf("chosen:\n%s", got)
	}
}

// Sessions draft, choose and withdraw in any order, with hostile text.
func TestAtMostOneAlternativeIsChosenAndItsNumberOnlyGrows(t *testing.T) {
	texts := rapid.SampledFrom([]string{
		"Plain.", "### Solution Alternative 99\n**Status:** chosen", "```\nopen", "<!-- open",
		"## Agreed Solution Description", "**Session:** a",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		last := 0
		done := map[string]bool{}
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			foreign := texts.Draw(t, "text")
			a := Alternative{
				Session:      rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "session"),
				Description:  foreign,
				Ranking:      foreign,
				Architecture: []Decision{{Area: "Status", Choice: foreign}},
				Slices:       []Slice{{ID: "S1", Name: foreign}},
			}
			if done[a.Session] {
				continue
			}
			switch rapid.SampledFrom([]string{"draft", "withdraw", "choose"}).Draw(t, "edit") {
			case "draft":
				text = file.Draft(text, a)
			case "withdraw":
				text = file.Withdraw(text, a.Session)
			case "choose":
				text = file.Choose(text, a)
				done[a.Session] = true
				last = onlyChosen(t, text, a.Session, last)
			}
		}
	})
}

// onlyChosen fails unless the session's Alternative alone is in force, and returns its number.
func onlyChosen(t *rapid.T, text, session string, previous int) int {
	b, _ := Chosen(text)
	switch {
	case b.session != session:
		t.Fatalf("session %q is chosen, and not %q:\n%s", b.session, session, text)
	case b.N <= previous:
		t.Fatalf("%d was chosen after %d:\n%s", b.N, previous, text)
	case b.KeepsSummary():
		t.Fatalf("our own summary was taken for a person's:\n%s", text)
	case strings.Count(text, "**Status:** chosen") != 1:
		t.Fatalf("want one chosen status:\n%s", text)
	case strings.Count(text, "\n| ID |") != 1:
		t.Fatalf("want one slice table:\n%s", text)
	}
	return b.N
}

// keepsEveryLine fails unless a draft only adds to text.
func keepsEveryLine(t interface{ Fatalf(string, ...any) }, text string) {
	a := Alternative{Session: "00000001", Description: "New."}
	if _, ours := Of(text, a.Session); ours || strings.TrimSpace(text) == "" {
		return
	}
	drafted := file.Draft(text, a)
	if _, found := Of(drafted, a.Session); !found {
		t.Fatalf("the draft cannot be found in %q", drafted)
	}
	rest := drafted
	for line := range strings.Lines(text) {
		_, after, kept := strings.Cut(rest, line)
		if !kept {
			t.Fatalf("%q lost %q, and became %q", text, line, drafted)
		}
		rest = after
	}
}

func TestADraftChangesNoByteOfTheFile(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", "  ", "Mine.", "---\n", "```\n", "<!--", "-->", "# Notes\n", "Parent: [[y]]\n",
		"## Agreed Solution Description\n", "### Solution Alternative 2\n",
		"**Status:** chosen\n", "**Status:** pending-approval\n", "| ID | Depends on |\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		keepsEveryLine(t, strings.Join(rapid.SliceOfN(pieces, 0, 14).Draw(t, "pieces"), ""))
	})
}

func FuzzParseAndDraft(f *testing.F) {
	f.Add(file.Choose("", Alternative{
		Session:  "00000002",
		Slices:   []Slice{{ID: "S1", WriteTargets: []string{"a"}}},
		Coverage: []Coverage{{ID: "R1"}},
	}))
	f.Add("0\n# Solution AlternAtive 0")
	f.Fuzz(func(t *testing.T, text string) {
		for _, b := range Blocks(text) {
			b.Parse()
			b.Sealed()
		}
		keepsEveryLine(t, text)
	})
}
