package e2e

import (
	"strings"
	"testing"
)

// sent returns all that the service has ever been sent.
func (w *world) sent() string {
	var b strings.Builder
	for _, c := range w.Model.Made("") {
		b.WriteString(c.Prompt())
	}
	return b.String()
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
	w.start("--path", "tests", "--path", "Thoughts", "--context", "../home/incident.md")
	w.Contains(w.Model.Prompt("/checker/"), "tests/test_webhooks.py", "The March outage")
	w.Lacks(w.sent(), "schema.sql", "def set_status")
}

func TestNoRepoKeepsTheProjectFromTheModels(t *testing.T) {
	w := newWorld(t)
	w.at(w.start("--no-repo"), "check-escalation")
	w.Equal(w.Model.Count("/look"), 0)
	w.Lacks(w.sent(), `name="repository"`, "def set_status")
}

func TestTheFolderOfAStrayThoughtFileIsNotShown(t *testing.T) {
	w := newWorld(t)
	w.Write("../downloads/x_THOUGHT.md", w.Read(thoughtFile))
	w.Write("../downloads/tax-return.txt", "private")
	w.at(w.run("solution", "../downloads/x_THOUGHT.md", "--base-url", w.Model.URL, "--model", "any"), "check-escalation")
	w.Lacks(w.sent(), "tax-return")
}
