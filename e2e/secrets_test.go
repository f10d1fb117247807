package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
)

// ownKey is in no known format, so only being the session's key gives it away.
const ownKey = "a-key-that-must-not-leak"

// fakeTokens are assembled, so that no scanner finds one in this file. Each is under the line that it stands in.
var fakeTokens = map[string]string{
	"hub %s":                       "hf_" + strings.Repeat("Fake", 8) + "Xy",
	"registry %s":                  "npm_" + strings.Repeat("Fake", 9),
	"aws_secret_access_key = %s":   strings.Repeat("f1a2k3e4/F5A6K7E8+90", 2),
	"postgres://app:%s@db/parcels": "fake" + "-swordfish",
}

// pries has the model of a step read files, and search them all for a word, before it replies.
func (w *world) pries(step, word string, files ...string) {
	calls := []llm.ToolCall{{ID: "search", Name: "search", Arguments: fmt.Sprintf(`{"pattern":%q,"path":"."}`, word)}}
	for _, file := range files {
		calls = append(calls, llm.ToolCall{ID: file, Name: "read", Arguments: fmt.Sprintf(`{"path":%q}`, file)})
	}
	w.Model.On("", func(c *testkit.Call) {
		if c.Step == step {
			c.Tools = append(c.Tools, calls...)
		}
	})
}

func TestTrackedSecretsStayBackAndSourceAboutThemDoesNot(t *testing.T) {
	w := newWorld(t)
	kept := []string{".env~", "secrets.prod.yaml", "credentials.prod.json", "terraform.tfvars.json", "secrets/db_password.txt"}
	for _, name := range kept {
		w.Write(name, "needle KEPT\n")
	}
	w.Write("secrets.go", "needle in a file\n")
	w.Write("credentials/store.go", "needle in a package\n")
	var notes string
	for line, token := range fakeTokens {
		notes += fmt.Sprintf(line, token) + " # needle\n"
	}
	w.Write("notes.txt", notes)
	w.CommitAll()
	w.Write("../home/background.md", "Background\n"+notes)
	w.pries("survey", "needle", append(kept, "notes.txt", "credentials/store.go")...)

	o := w.start("--rigor", "minimal", "--context", "../home/background.md")
	w.Contains(o.Message, "A secret in background.md is blanked")
	w.at(w.answer(o, "accept-all"), "check-escalation")
	sent := w.Model.Sent()
	w.Contains(sent, "secrets.go\n1: needle in a file", "\n1: needle in a package", "Background")
	w.Lacks(sent, "KEPT")
	for line, token := range fakeTokens {
		w.Contains(sent, ": "+fmt.Sprintf(line, "[secret]"))
		w.Lacks(sent+w.journal(), token)
	}

	refused := w.start("--context", "secrets/db_password.txt")
	w.ended(refused, 2, "failed", "bad_input")
}

func TestTheSessionsKeyInTheThoughtFileAndInAnAnswerIsBlanked(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"GATEHOUSE_API_KEY=" + ownKey}
	w.Edit(thoughtFile, "Prefer a duplicate to a loss.", "Prefer a duplicate to a loss. Sign with "+ownKey+" for now.")

	o := w.start("--rigor", "minimal")
	w.Contains(o.Message, "webhook-retries_THOUGHT.md is blanked (session-key on line 16)")
	o = w.until(o, "design-approval")
	w.Contains(o.shown(), "Line 16: a secret (session-key) is blanked")
	w.Lacks(o.stdout, ownKey)

	asked := o
	o = w.answer(asked, "request-changes", "--text", "Rotate "+ownKey+" weekly.")
	w.Contains(o.Message, "A secret in your answer is blanked")
	w.Equal(w.answer(asked, "request-changes", "--text", "Rotate "+ownKey+" weekly.").Error, "")
	o = w.finish(o)

	w.Contains(w.Model.Sent(), "Sign with [secret] for now.", "Rotate [secret] weekly.")
	w.Lacks(w.Model.Sent()+w.Read(designFile)+o.stdout+w.run("log", o.Session).stdout, ownKey)
	w.Contains(w.Read(thoughtFile), ownKey)
	w.env = nil
	w.Equal(w.run("check", designFile).exit, 0)
}

func TestTheOperatorListsWhatIsKeptBackAndAddsToIt(t *testing.T) {
	w := newWorld(t)
	w.Write("fixtures/customers.csv", "needle KEPT\n")
	w.Write("deploy.sh", "#!/bin/sh\nlogin "+fakeTokens["registry %s"]+"\n")
	w.Write(".env", "")
	w.CommitAll()
	o := w.until(w.start("--rigor", "minimal"), "design-approval")
	w.Contains(w.mapShownTo("/candidate/c1"), "customers.csv")

	added := w.run("-C", "parcelpost", "secrets", "--add", "fixtures/", "--add", `data\raw`)
	w.Contains(added.stdout, `No file matches data\raw yet`)
	w.Equal(w.run("secrets", "--user", "--add", "*.dump").exit, 0)
	w.Equal(w.run("secrets", "--add", "!.env").exit, 2)
	listed := w.run("secrets").stdout
	w.Contains(listed, ".env", `it matches "fixtures/" in keep_back`, "deploy.sh:2", "npm-access-token")
	w.Lacks(listed, fakeTokens["registry %s"])
	var survey struct {
		Patterns []string `json:"keep_back"`
	}
	w.Must(json.Unmarshal([]byte(w.run("secrets", "--json").stdout), &survey))
	w.Equal(survey.Patterns, []string{"*.dump", "fixtures/", `data\raw`})

	// The pattern holds for the session that began without it.
	w.pries("design/2/candidate/c1", "needle", "fixtures/customers.csv")
	w.until(w.answer(o, "re-roll"), "design-approval")
	prompt := w.Model.Prompt("/candidate/c1$")
	w.Contains(prompt, "fixtures/customers.csv is not among the files on show")
	w.Lacks(prompt, "KEPT")
	w.Lacks(w.mapShownTo("/candidate/c1"), "customers.csv")
}

func TestGitsRefusalOfAnotherUsersRepositoryIsReported(t *testing.T) {
	w := newWorld(t)
	w.Write(".gitignore", "local.txt\n")
	w.Write("app/local.txt", "ignored")
	w.Write("app/"+thoughtFile, w.Read(thoughtFile))
	w.CommitAll()
	const nobody = 65534
	if os.Chown(w.Dir, nobody, nobody) != nil {
		// Only root can give a folder away. git is as unable to read a repository of a later format.
		w.Git("config", "core.repositoryformatversion", "99")
	}
	inside := []string{"-C", filepath.Join(w.Dir, "app")}

	o := w.run(append(inside, w.solutionArgs("--rigor", "minimal")...)...)
	w.Contains(o.Message, "The models cannot see the repository, because git failed", "fatal:")
	w.Contains(w.Model.Sent(), "Prefer a duplicate")
	w.Lacks(w.Model.Sent(), "local.txt")
	w.ended(w.run(append(inside, "secrets", "--json")...), 1, "failed", "git_failed")
	w.ended(w.run(append(inside, w.with("solve", "Mend it")...)...), 1, "failed", "git_failed")
}
