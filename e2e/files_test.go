package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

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
	o := w.drafted()
	w.Equal(w.Model.Made("")[0].Request.Header.Get("Authorization"), "Bearer secret-key")
	for _, text := range w.Disk() {
		w.Lacks(text, "secret-key")
	}
	w.Write("../elsewhere/x_THOUGHT.md", w.Read(thoughtFile))
	outside := w.run("solution", "../elsewhere/x_THOUGHT.md", "--base-url", w.Model.URL, "--model", "any")
	w.at(w.run("resume", outside.Session), "assumptions")

	calls := w.Model.Count("")
	w.Home = t.TempDir()
	w.at(w.run("resume", o.Session), "check-escalation")
	w.ended(w.answer(o, "one-more-round"), 1, "failed", "model_not_configured")
	w.ended(w.run("resume", outside.Session), 2, "failed", "path_outside_project")
	w.Equal(w.Model.Count(""), calls)
}

func TestPathAndContextSayWhatModelsSee(t *testing.T) {
	w := newWorld(t)
	w.Write("../home/incident.md", "The March outage lasted six hours.")
	w.Write(".env", "KEY=1")
	for flag, code := range map[string]string{
		"--path=nope":    "file_not_found",
		"--path=../home": "path_outside_project",
		"--context=.env": "bad_input",
		"--context=nope": "file_not_found",
	} {
		w.ended(w.start(flag), 2, "failed", code)
	}
	w.drafted("--path", "tests", "--path", "Thoughts", "--context", "../home/incident.md")
	w.Equal(w.mapShownTo("/checker/"), "tests/: test_webhooks.py\nThoughts/: webhook-retries_THOUGHT.md\n")
	w.Contains(w.Model.Prompt("/checker/"), "The March outage")
	// The scripted survey cites files that it was never shown, and code must not fill in their lines.
	w.Lacks(w.Model.Prompt("^survey"), "schema.sql")
	w.Lacks(w.Model.Sent(), "CREATE TABLE endpoints", "def set_status")
}

// mapShownTo returns the map of the repository that a step's latest call was given.
func (w *world) mapShownTo(step string) string {
	w.Helper()
	_, rest, found := strings.Cut(w.Model.Prompt(step), "<material name=\"repository\">\n")
	w.Equal(found, true)
	files, _, _ := strings.Cut(rest, "</material>")
	return files
}

func TestNoRepoKeepsTheProjectFromTheModels(t *testing.T) {
	w := newWorld(t)
	w.at(w.drafted("--no-repo"), "check-escalation")
	w.Equal(w.Model.Count("/look"), 0)
	for _, c := range w.Model.Made("") {
		w.Equal(string(c.Offered), "")
	}
	w.Lacks(w.Model.Sent(), `name="repository"`, "def set_status")
}

func TestTheFolderOfAStrayThoughtFileIsNotShown(t *testing.T) {
	w := newWorld(t)
	w.Write("../downloads/x_THOUGHT.md", w.Read(thoughtFile))
	w.Write("../downloads/tax-return.txt", "private")
	questions := w.run("solution", "../downloads/x_THOUGHT.md", "--base-url", w.Model.URL, "--model", "any")
	w.at(w.answer(questions, "accept-all"), "check-escalation")
	w.Lacks(w.Model.Sent(), "tax-return")
}
