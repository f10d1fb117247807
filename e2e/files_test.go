package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPromise5_AThoughtFileKeepsItsBytesAndMode(t *testing.T) {
	w := newWorld(t)
	original := "\ufeff" + strings.ReplaceAll(w.Read(thoughtFile), "\n", "\r\n")
	w.Write(thoughtFile, original)
	w.Must(os.Chmod(filepath.Join(w.Dir, thoughtFile), 0o640))
	w.finish(w.start())

	var theirs strings.Builder
	for _, paragraph := range strings.SplitAfter(w.Read(thoughtFile), "\r\n\r\n") {
		if !strings.Contains(paragraph, "origin: solution-design") && !strings.Contains(paragraph, "_DESIGN]]") {
			theirs.WriteString(paragraph)
		}
	}
	w.Equal(theirs.String(), original)
	w.Equal(strings.Count(w.Read(thoughtFile), "\n"), strings.Count(w.Read(thoughtFile), "\r\n"))
	info, err := os.Stat(filepath.Join(w.Dir, thoughtFile))
	w.Must(err)
	w.Equal(info.Mode().Perm(), os.FileMode(0o640))
}

func TestPromise5_AnEditToTheDraftCanBeSentAsChanges(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.start(), "slice-approval")
	w.Edit(designFile, "for 60 seconds", "for 5 minutes")
	o = w.answer(o, "approve")
	w.at(o, "draft-edited", "send-back", "set-aside")
	w.Contains(w.Read(designFile), "for 5 minutes")
	o = w.answer(o, "send-back")
	w.at(o, "design-approval")
	w.Contains(w.Model.Prompt("design/2/candidate/c1"), "for 5 minutes")
	w.finish(o)
}

func TestPromise5_AnEditToTheDraftCanBeSetAside(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	w.Edit(designFile, "for 60 seconds", "for 5 minutes")
	w.Edit(designFile, "## Agreed", "My own note.\n\n## Agreed")
	o := w.answer(w.run("resume"), "set-aside")
	w.at(o, "design-approval")
	o = w.finish(o)
	w.Contains(w.Read(o.Files[2]), "for 5 minutes")
	w.Contains(w.Read(designFile), "for 60 seconds", "My own note.", "set aside in "+filepath.Base(o.Files[2]))
}

func TestPromise5_AnEditThatIsUndoneAsksNothing(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	w.Edit(thoughtFile, "24 hours an", "48 hours an")
	w.at(w.run("resume"), "input-changed")
	w.Edit(thoughtFile, "48 hours an", "24 hours an")
	w.Edit(thoughtFile, "# Implementation Details", "# Implementation Details\n\nNotes are not requirements.")
	w.finish(w.run("resume"))
}

func TestPromise5_ADeletedDraftIsPutBackOnlyOnRequest(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	w.Must(os.Remove(filepath.Join(w.Dir, designFile)))
	o := w.run("resume")
	w.at(o, "draft-edited", "restore")
	w.Equal(w.Read(designFile), "")
	w.finish(w.answer(o, "restore"))
}

func TestPromise5_AHandWrittenSummaryIsKept(t *testing.T) {
	w := newWorld(t)
	w.finish(w.start())
	w.Edit(designFile, "A shop that was down", "In my own words, a shop that was down")
	w.finish(w.start())
	w.Contains(w.Read(designFile), "#### Replaced Summary", "In my own words")
}

func TestADraftIsRenumberedWhenARivalSessionOvertakesIt(t *testing.T) {
	w := newWorld(t)
	slow := w.until(w.start(), "design-approval")
	w.Equal(w.finish(w.start()).Result.N, 2)
	o := w.answer(slow, "approve") // the rival added answers to the Q&A
	w.at(o, "input-changed")
	w.Equal(w.finish(w.answer(o, "continue")).Result.N, 3)
	w.Contains(w.Read(designFile), "superseded by Alternative 3")
	w.Lacks(w.Read(designFile), "### Solution Alternative 1\n", "pending-approval")
}

func TestReplacedAssumptionsCanBeSentBack(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.until(w.start(), "locked-conflict"), "override")
	w.at(o, "assumptions", "accept-all", "review")
	w.Lacks(w.Read(thoughtFile), "origin:")
	o = w.answer(o, "review")
	w.at(o, "assumption-pick", "A1", "A2")
	o = w.answer(o, "A2", "A1")
	w.at(o, "assumption", "keep", "other")
	o = w.answer(w.answer(o, "other", "--text", "About 200 a second.\n# Solution Design"), "keep")
	o = w.answer(o, "send-back")
	w.at(o, "design-approval")
	w.Contains(w.Model.Prompt("design/2/candidate/c1"), "The truth is: About 200 a second.", "R17 [Tier 3, Q&A]")
	o = w.finish(o)
	text := w.Read(thoughtFile)
	w.Contains(text, "About 200 a second. # Solution Design [origin: solution-design SID:"+o.Session+"]", "may resend their events.")
	w.Lacks(text, "Traffic peaks", "Test-mode")
	w.Equal(len(o.Result.Totals.Overrides), 1)
	w.Equal(w.Model.Count("/triage"), 1)
}

func TestWorktreeIsMadeOnceAndLeavesTheMainTreeAlone(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	w.Edit(thoughtFile, "Thirty days", "Thirty days exactly")
	w.Write(".git/hooks/post-checkout", "#!/bin/sh\necho $GATEHOUSE_SESSION > "+w.Dir+"/.git/seen\n")
	w.Must(os.Chmod(w.Dir+"/.git/hooks/post-checkout", 0o755))
	o := w.finish(w.start("--worktree"))
	w.Equal(w.Read(".git/seen"), o.Session+"\n")
	w.Equal(o.Files[0], ".gatehouse/worktrees/webhook-retries/"+designFile)
	w.Contains(w.Read(o.Files[0]), "Thirty days exactly")
	w.Equal(w.Git("status", "--porcelain"), " M "+thoughtFile+"\n")

	w.Equal(w.finish(w.start("--worktree")).Result.N, 2)
	w.Equal(strings.Count(w.Git("worktree", "list"), "\n"), 2)
	w.Contains(w.run("-C", ".gatehouse/worktrees/webhook-retries/Thoughts", "list").stdout, o.Session)
}

func TestADesignFileThatLinksOutOfTheProjectIsRefused(t *testing.T) {
	w := newWorld(t)
	w.Write("../home/private", "mine\n")
	w.Must(os.Symlink(filepath.Join(w.Home, "private"), filepath.Join(w.Dir, designFile)))
	before := w.Disk()
	w.ended(w.start(), 2, "failed", "path_outside_project")
	w.Unchanged(before)
}

func TestASessionFromACloneNamesNoAddressAndNoFolder(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"GATEHOUSE_API_KEY=secret-key"}
	o := w.start()
	w.Equal(w.Model.Made("")[0].Request.Header.Get("Authorization"), "Bearer secret-key")
	for _, text := range w.Disk() {
		w.Lacks(text, "secret-key")
	}
	w.Write("../elsewhere/x_THOUGHT.md", w.Read(thoughtFile))
	outside := w.run("solution", "../elsewhere/x_THOUGHT.md", "--base-url", w.Model.URL, "--model", "any")
	w.at(w.run("resume", outside.Session), "check-escalation")

	calls := w.Model.Count("")
	w.Home = t.TempDir()
	w.at(w.run("resume", o.Session), "check-escalation")
	w.ended(w.answer(o, "one-more-round"), 1, "failed", "model_not_configured")
	w.ended(w.run("resume", outside.Session), 2, "failed", "path_outside_project")
	w.Equal(w.Model.Count(""), calls)
}

func TestAnEditThatBreaksTheThoughtFileOffersNoRestart(t *testing.T) {
	w := newWorld(t)
	w.start()
	w.Edit(thoughtFile, "## Guiding Policy", "### Guiding Policy")
	o := w.run("resume")
	w.at(o, "input-changed", "continue")
	w.Contains(o.shown(), `must be written "## Guiding Policy"`)
}
