package plain_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/internal/testkit"
	"gatehouse/plain"
)

// CheckEdit objects to one word, as a workflow would to a fault.
func (s *script) CheckEdit(text string) error {
	if strings.Contains(text, "forbidden") {
		return errors.New("line 1: that word is not allowed")
	}
	if before, _, found := strings.Cut(text, "misplaced"); found {
		return gates.LineFaults{{Line: strings.Count(before, "\n") + 1, Message: "that word is out of place"}}
	}
	return nil
}

const document = "## Leases\n\nA lease lasts 60 seconds.\n\nA retry waits 60 seconds.\n"

func editable(view gates.View, text string) gates.Gate {
	return gates.Gate{ID: "g1", Title: "Approve?", Views: []gates.View{view}, Choices: []gates.Choice{
		{ID: "approve", Label: "Approve"},
		{ID: "edit", Label: "Edit", Next: "It is checked.", NeedsText: true, Edits: view.ID, Text: text, Estimate: &gates.Estimate{Calls: 2}},
	}}
}

func atDocument() *script {
	return at(editable(gates.Markdown("design", "Design", document), document))
}

func atSlices() *script {
	plan := sheet.Plan{
		{ID: "S1", Name: "Store", Acceptance: "A row."},
		{ID: "S2", Name: "Retry", Acceptance: "A third try.", After: []string{"S1"}},
		{ID: "S3", Name: "Page", Acceptance: "A list.", After: []string{"S2"}, Delivers: []string{"R1"}},
	}
	view := plan.Table("slices", "Slices")
	view.Sheet = &gates.Sheet{Requirements: []gates.Requirement{{ID: "R1", Text: "Failures are shown.", Owed: true}}}
	return at(editable(view, plan.Text()))
}

// restarted is the same gate in another process.
func (s *script) restarted() *script {
	return &script{opened: gates.Opened{Gate: s.opened.Gate, Unsent: s.unsent}, unsent: s.unsent}
}

func TestEditingADocument(t *testing.T) {
	for commands, want := range map[string]string{
		"replace lasts 60\nlasts 3~5":             strings.Replace(document, "60", "3~5", 1),
		"replace 60\n2\n30":                       strings.Replace(document, "waits 60", "waits 30", 1),
		"replace 60\nall\n30":                     strings.ReplaceAll(document, "60", "30"),
		"passage 2\nOne.\n  `two`\n.":             strings.Replace(document, "A lease lasts 60 seconds.", "One.\n  `two`", 1),
		"passage 2\n.":                            strings.Replace(document, "A lease lasts 60 seconds.\n\n", "", 1),
		"add 1\nNew.\n.":                          strings.Replace(document, "Leases\n", "Leases\n\nNew.\n", 1),
		"passage 3\n.\nundo\nreplace Leases\nOwn": strings.Replace(document, "Leases", "Own", 1),
	} {
		s := atDocument()
		out := s.run("2\n" + commands + "\nsend\nyes\n")
		check := testkit.T{TB: t}
		check.Equal(s.answers, answer(want, "edit"))
		check.Contains(out, "Your changes:\n    ", "It is checked. It costs about 2 calls")
	}
}

func TestAnUnsentEditIsKeptAndBlocksAnApproval(t *testing.T) {
	check := testkit.T{TB: t}
	s := atDocument()
	out := s.run("edit\nreplace lease\nforbidden\nsend\nback\n1\n2\npassage 3\nHalf")
	check.Contains(out, "Was: A lease lasts", "Now: A forbidden lasts", "line 1: that word is not allowed", "Not answered: your edit is not sent yet")
	check.Equal(len(s.answers), 0)

	s = s.restarted()
	s.run("2\npassage 3\nHalf\n")
	s = s.restarted()
	check.Contains(s.run("2\ntyped.\n.\ndiscard\nundo\nreplace forbidden\nlease\nsend\nno\nsend\ny\n"), "you have an edit that is not sent", "Not sent.")
	check.Equal(s.answers, answer("## Leases\n\nA lease lasts 60 seconds.\n\nHalf\ntyped.\n", "edit"))
}

func TestEachSliceCommandSaysWhatFollows(t *testing.T) {
	for command, says := range map[string]string{
		"merge s2 into S1":    "S2 was merged into S1.\n3 waves: S1; then S3; then S-final.\nNo requirement is left undelivered.",
		"merge S3 S1":         "Not done: that would make a cycle, S1 → S2 → S1",
		"merge S3":            "Not done: say it as in",
		"drop S3":             "Warning: No slice delivers R1: Failures are shown.",
		"drop S3 S2":          "Not done: say it as in",
		"depends S3 on S1":    "3 waves: S1; then S2, S3; then S-final.",
		"split S2 Give up":    "S4 was split off from S2.",
		"split S1 Index":      "describe, acceptance, delivers and writes divide them.",
		"add Write the docs":  "Warning: S4 has no acceptance check",
		"rename S1 Keep  it":  "S1 was renamed from “Store” to “Keep  it”.",
		"rename S1":           "It is now: Store",
		"model S1 capable":    "S1 now goes to the more capable model.",
		"delivers S1 R1":      "S1 now delivers R1.",
		"writes S1 a.py, b c": "S1 now writes a.py, b c.",
		"show s3":             "acceptance: A list.",
		"requirements":        "R1, by S3: Failures are shown.",
		"shuffle":             "That is no command here.",
		"send":                "You have changed nothing yet.",
	} {
		s := atSlices()
		testkit.T{TB: t}.Contains(s.run("2\n"+command+"\n"), says)
		testkit.T{TB: t}.Equal(len(s.answers), 0)
	}
}

func TestSliceEditsAndTheirHistoryOutliveTheProcess(t *testing.T) {
	check := testkit.T{TB: t}
	s := atSlices()
	s.run("2\nmerge S2 S1\ndrop S3\n")
	s = s.restarted()
	check.Contains(s.run("2\nundo\nsend\nyes\n"), "Undone: S3 was dropped.")
	check.Contains(s.answers[0].Text, "S1: Store + Retry", "S3: Page")
}

func TestATextWithAFaultComesBackFromTheEditorAndIsKept(t *testing.T) {
	check := testkit.T{TB: t}
	edit := func(change string) {
		t.Setenv("VISUAL", `f() { sed '`+change+`' "$1" >"$1.new" && mv "$1.new" "$1"; }; f`)
	}
	s := atSlices()
	edit("s/depends on: none/depends on: S3/; s/Page/Mine/")
	check.Contains(s.run("2\neditor\ndrop S1\n"), "line 10: the dependencies make a cycle", "editor opens it again")

	s = s.restarted()
	edit("s/depends on: S3/depends on:/")
	check.Contains(s.run("2\neditor\nsend\nyes\n"), "S3 was renamed from “Page” to “Mine”.")
	check.Equal(len(s.answers), 1)
}

func TestRoundTwoOpensOnItsChangesAndAViewGivesItsPins(t *testing.T) {
	design := gates.Markdown("design", "Design", document)
	design.Pins = []gates.Pin{{Label: "F1 · should be mended", Text: "It is too long.", Quote: "lasts 60"}}
	g := editable(design, document)
	g.Views = append(g.Views, gates.Markdown("changes", "Changes", "S5 was merged into S2."))
	opening, asked, _ := strings.Cut(at(g).run("v 1\n"), "Your choice>")
	check := testkit.T{TB: t}
	check.Contains(opening, "View: Changes", "2. Edit. It is checked. It costs about 2 calls")
	check.Lacks(opening, "View: Design")
	check.Contains(asked, "F1 · should be mended, on “lasts 60”: It is too long.")
}

// typeIn gives the input as a person would, once the gate listens, and returns all that was printed.
func (s *script) typeIn(t *testing.T, input string) string {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		in, keyboard := io.Pipe()
		go func() {
			time.Sleep(time.Second)
			_, _ = io.WriteString(keyboard, input)
			_ = keyboard.Close()
		}()
		prompter := plain.New(in, &out, true, nil)
		prompter.Run(s.session())
		prompter.Pick(gates.Gate{}) // it reads to the end of input, which ends the reader
	})
	return out.String()
}

func TestACommentSaysWhichOfTwoEqualPassagesItIsOn(t *testing.T) {
	s := atDocument()
	out := s.typeIn(t, "ｃ\n60 seconds\n7\n２\nToo long.\n.\n１\n")
	check := testkit.T{TB: t}
	check.Contains(out, "2 passages say that.")
	check.Equal(s.answers[0].Comments[0].Nth, 2)
}

func TestAPipedScriptIsNotAskedWhichPassage(t *testing.T) {
	s := atDocument()
	out := s.run("c\n60 seconds\nWhy?\n.\napprove\n")
	check := testkit.T{TB: t}
	check.Lacks(out, "passages say that")
	check.Equal(s.answers[0].Comments, []gates.Comment{{View: "design", Quote: "60 seconds", Text: "Why?"}})
}

func TestTheEditorChangesOnlyWhatTheOperatorDid(t *testing.T) {
	const text = "Split on `&#10;`,\tin 60 seconds."
	t.Setenv("VISUAL", `f() { sed s/60/30/ "$1" >"$1.new" && mv "$1.new" "$1"; }; f`)
	s := at(editable(gates.Markdown("design", "Design", text), text))
	s.run("2\neditor\n")
	testkit.T{TB: t}.Equal(s.unsent.Edit, strings.Replace(text, "60", "30", 1))
}

func TestAnEditorThatFails(t *testing.T) {
	for script, c := range map[string]struct{ says, edit string }{
		`echo Mine. >"$1"`: {says: "but what you saved is taken", edit: "Mine."},
		`: >"$1"`:          {says: "so the text is as it was"},
		`:`:                {says: "so the text is as it was"},
	} {
		t.Setenv("VISUAL", "f() { "+script+"; exit 1; }; f")
		s := atDocument()
		check := testkit.T{TB: t}
		check.Contains(s.run("2\neditor\n"), "The editor failed (exit status 1)", c.says)
		check.Equal(s.unsent.Edit, c.edit)
	}
}

func TestAnEditThatWasSetAsideIsMentionedAndBlocksNothing(t *testing.T) {
	s := atDocument()
	s.opened.Unsent.SetAside = "It is kept in edit.md"
	check := testkit.T{TB: t}
	check.Contains(s.run("1\n"), "Warning: It is kept in edit.md")
	check.Equal(s.answers, answer("", "approve"))
}

func TestUndoAndRedoGoStepByStepInAnotherProcess(t *testing.T) {
	check := testkit.T{TB: t}
	s := atDocument()
	s.run("2\nreplace Leases\nOwn\nreplace retry\ncall\n")
	s = s.restarted()
	s.run("2\nundo\n")
	check.Equal(s.unsent.Edit, strings.Replace(document, "Leases", "Own", 1))
	s = s.restarted()
	check.Contains(s.run("2\nredo\nredo\n"), "Brought back:", "Now: A call waits", "Nothing has been undone.")

	s = atSlices()
	s.run("2\ndrop S3\nundo\n")
	check.Contains(s.restarted().run("2\nU\n"), "Brought back: S3 was dropped.")
}

func TestAFaultNamesItsPassageAndTheCommandsThatMendIt(t *testing.T) {
	check := testkit.T{TB: t}
	out := atDocument().run("2\nreplace retry\nmisplaced\nsend\n")
	check.Contains(out, "To delete them, leave it empty>", "Passage 3: that word is out of place", "add N writes under it")
	check.Lacks(out, "line 5")
}
