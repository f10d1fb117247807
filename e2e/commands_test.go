package e2e

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/store"
)

func TestBadInputGetsOneMessageAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.Write("binary_THOUGHT.md", "\x89PNG\x00\x01")
	w.Write("latin1_THOUGHT.md", "# Discovery\ncaf\xe9")
	w.Write("input.json", `{"thought":"x"}`)
	before := w.Disk()
	for _, c := range []struct {
		args       []string
		code, says string
	}{
		{args: w.with("solution", "nope.md"), code: "file_not_found", says: "nope.md does not exist"},
		{args: w.with("solution", "Thoughts"), code: "file_unreadable", says: "it is a folder"},
		{args: w.with("solution", "binary_THOUGHT.md"), code: "file_not_text", says: "not a text file"},
		{args: w.with("solution", "latin1_THOUGHT.md"), code: "file_not_text", says: ":2 is not valid UTF-8"},
		{args: w.solutionArgs("--nope"), code: "bad_usage", says: "unknown flag: --nope"},
		{args: w.solutionArgs("--rigor", "extreme"), code: "bad_usage", says: `"extreme" is not a rigor`},
		{args: w.solutionArgs("--sonnet", "0", "--opus", "0"), code: "bad_usage", says: "1 to 16 candidates"},
		{args: w.solutionArgs("--candidates", "17"), code: "bad_usage", says: "1 to 16 candidates"},
		{args: w.solutionArgs("--rounds", "0"), code: "bad_usage", says: "at least 1"},
		{args: w.solutionArgs("--mend", "-1"), code: "bad_usage", says: "--mend must be 0 to 10, not -1"},
		{args: w.solutionArgs("--mend", "11"), code: "bad_usage", says: "--mend must be 0 to 10, not 11"},
		{args: w.solutionArgs("--mend", "twice"), code: "bad_usage", says: `"twice" for "--mend"`},
		{args: []string{"demo", "--mend", "-1"}, code: "bad_usage", says: "--mend must be 0 to 10, not -1"},
		{args: w.solutionArgs("--inline", "--standalone"), code: "bad_usage", says: "give one of them"},
		{args: w.solutionArgs("--worktree"), code: "bad_usage", says: "needs a git repository"},
		{args: w.solutionArgs("--input", "input.json"), code: "bad_input", says: `unknown field "thought"`},
		{args: w.solutionArgs("--base-url", "localhost:80"), code: "bad_usage", says: "is not an address"},
		{args: []string{"solution", thoughtFile}, code: "model_not_configured", says: "--base-url"},
		{args: []string{"resume", "deadbeef"}, code: "session_not_found", says: "deadbeef"},
		{args: []string{"resume", "../.."}, code: "session_not_found", says: "no session"},
		{args: []string{"resume"}, code: "session_not_found", says: "no unfinished session"},
		{args: []string{"demo", "--dir", "Thoughts"}, code: "bad_usage", says: "new or empty"},
		{args: []string{"demo", "nope"}, code: "bad_usage", says: "no demo"},
		{args: []string{"resume", "-C", "nope"}, code: "bad_usage", says: "chdir nope"},
	} {
		o := w.run(c.args...)
		w.ended(o, 2, "failed", c.code)
		w.Contains(o.stderr, c.says)
		w.Equal(strings.Count(o.stderr, "\n"), 1)
	}
	w.Unchanged(before)
	w.Equal(w.Model.Count(""), 0)
}

func TestAStaleOrInvalidAnswerChangesNothing(t *testing.T) {
	w := newWorld(t)
	closed := w.drafted()
	open := w.answer(closed, "one-more-round")
	before := w.Disk()
	calls := w.Model.Count("")
	for _, answer := range [][]string{
		{}, {"yes"}, {"approve", "re-roll"}, {"request-changes"}, {"request-changes", "--text", " "}, {"approve", "--text", "but"},
		{"amend"}, {"dismiss", "--text", "No finding is open."},
	} {
		w.ended(w.answer(open, answer...), 2, "waiting", "invalid_answer")
	}
	w.ended(w.answer(closed, "proceed"), 2, "waiting", "stale_answer")
	w.ended(w.run("answer", open.Session, "--gate", "0123", "approve"), 2, "waiting", "stale_answer")
	w.Equal(w.answer(closed, "one-more-round").stdout, open.stdout)
	w.Equal(w.run("resume", "--json").stdout, open.stdout)
	w.Unchanged(before)
	w.Equal(w.Model.Count(""), calls)
}

func TestMend0AsksBeforeTheAuthorMendsAnything(t *testing.T) {
	w := newWorld(t)
	o := w.drafted("--mend", "0")
	w.at(o, "check-escalation", "one-more-round", "proceed", "dismiss", "decide")
	w.Equal(o.Gate.Title, "Coverage check did not pass")
	w.Contains(o.shown(), "Findings 3 open", "are never deleted", "returns only False")
	w.Equal(w.Model.Count("/revise"), 0)

	// The flag holds for the whole session, and for a finding that does not block.
	o = w.answer(w.until(o, "design-approval"), "approve")
	w.at(o, "check-escalation")
	w.Equal(o.Gate.Title, "Slicing check did not pass")
	w.Equal(w.Model.Count("/slices/.*/revise"), 0)
}

func TestAnUnreachableModelLeavesASessionThatResumes(t *testing.T) {
	w := newWorld(t)
	gone := httptest.NewServer(nil)
	gone.Close()
	o := w.start("--base-url", gone.URL+"/v1")
	w.ended(o, 1, "failed", "model_unreachable")
	w.Contains(o.Message, gone.URL, "gatehouse resume "+o.Session)
	w.finish(w.run("resume", "--base-url", w.Model.URL))
}

func TestTheHeadlessObjectHasItsFields(t *testing.T) {
	w := newWorld(t)
	w.Equal(w.run("list", "--json").stdout, "[]\n")
	o := w.drafted("--json")
	var object map[string]json.RawMessage
	w.Must(json.Unmarshal([]byte(o.stdout), &object))
	w.Equal(slices.Sorted(maps.Keys(object)), []string{
		"error", "files", "gate", "message", "next", "parent", "project", "result", "session", "status", "summary", "usage", "workflow",
	})
	w.Contains(o.stdout, `"result": null`, `"files": []`, `"error": null`, `"cost_usd": null`)
	w.Contains(o.stdout, `"multiple": false`, `"needs_text": false`, `"calls": 14`)
	w.Equal(o.stderr, "")

	done := w.finish(o)
	w.Equal(w.run("resume", o.Session, "--json").stdout, done.stdout)
	w.Contains(w.Read(designFile), "round 1 → approve (headless answer)")
	w.start()
	w.start()
	w.ended(w.run("resume"), 2, "failed", "session_ambiguous")
	type entry struct{ Session, Workflow, Status string }
	var list []entry
	w.Must(json.Unmarshal([]byte(w.run("list", "--json").stdout), &list))
	w.Equal(list[0].Status, "waiting")
	w.Equal(list[2], entry{Session: o.Session, Workflow: "solution", Status: "done"})
}

func TestCheckAndVersion(t *testing.T) {
	w := newWorld(t)
	w.Contains(w.run("--version").stdout, "gatehouse 0.")
	o := w.run("check", thoughtFile)
	w.Equal(o.exit, 0)
	w.Contains(o.stdout, "15 requirements", w.hash())
	w.Edit(thoughtFile, "## Metrics", "### Metrics")
	o = w.run("check", thoughtFile, "--json")
	w.Equal(o.exit, 2)
	w.Equal(o.Error, "metrics_omtm_missing")
	w.Contains(o.stdout, `"type": "thought"`, `"ok": false`, `"line": 49`, `must be written \"## Metrics\"`)
}

func TestANewerRevisionCanBeReadAndDeletedButNotRun(t *testing.T) {
	w := newWorld(t)
	const id = "1a2b3c4d"
	session, err := engine.Create(store.At(w.Dir), id, engine.Header{Workflow: "solution", Revision: 99, Title: "later", Dir: "."})
	w.Must(err)
	w.Must(session.Close())
	before := w.Disk()
	for _, args := range [][]string{{"resume", id}, {"answer", id, "--gate", "0123", "approve"}, {"rewind", id}} {
		o := w.begin(append(args, "--budget-tokens", "5k")...)
		w.ended(o, 1, "failed", "journal_too_new")
		w.Equal(o.Session, id)
		w.Contains(o.stderr, "revision 99 of solution", "upgrade gatehouse")
	}
	w.Unchanged(before)
	w.Contains(w.run("list").stdout, id, "later")
	for _, command := range []string{"show", "log", "rm"} {
		w.Equal(w.run(command, id).exit, 0)
	}
}

func TestTheInputContractAndTheConfigFiles(t *testing.T) {
	w := newWorld(t)
	w.Write(configFile, "base_url = '"+w.Model.URL+"'\nmodel = 'from-config'\nrigor = 'thorough'\n")
	w.Write(".gatehouse.toml", "base_url = 'http://example.invalid'\n")
	w.ended(w.run("solution"), 2, "failed", "bad_config")

	w.Write(".gatehouse.toml", "rigor = 'minimal'\n")
	w.Write("input.json", `{"thought_path": "`+thoughtFile+`", "sonnet_agents": 2, "opus_agents": 1, "rounds": 1, "against_supplement": "no cron"}`)
	w.env = []string{"GATEHOUSE_CAPABLE_MODEL=from-env"}
	o := w.finish(w.run("solution", "--input", "input.json"))
	w.Equal(w.Model.Made("/candidate/c2")[0].Model, "from-config")
	w.Equal(w.Model.Made("/candidate/c3")[0].Model, "from-env")
	w.Contains(w.Model.Prompt("/final/"), "no cron")
	w.Contains(o.Result.Checks["selector_ranking"].Against, "; no cron")
	w.Contains(w.Read(designFile), "minimal (from .gatehouse.toml)")
}

func TestTheDemoNeedsNoAccountAndUsesNone(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"GATEHOUSE_BASE_URL=" + w.Model.URL, "GATEHOUSE_MODEL=paid"}
	o := w.run("demo")
	w.Contains(o.Message, "The demo project is in "+w.Home)
	info, err := os.Stat(o.Project)
	w.Must(err)
	w.Equal(info.Mode().Perm(), os.FileMode(0o700))
	w.Dir = o.Project
	w.Equal(w.Git("status", "--porcelain"), "")
	w.finish(o)
	w.Contains(w.Read(designFile), "scripted replies")
	w.Contains(w.Read(thoughtFile), "scripted")
	w.Equal(w.Model.Count(""), 0)

	o = w.run("demo", "--dir", "again", "--base-url", w.Model.URL, "--model", "real")
	w.Dir = o.Project
	w.answer(o, "accept-all")
	w.Equal(w.Model.Made("/candidate/c1")[0].Model, "real")
}
