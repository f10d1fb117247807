package e2e

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestBadInputGetsOneMessageAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.Write("binary_THOUGHT.md", "\x89PNG\x00\x01")
	w.Write("latin1_THOUGHT.md", "# Discovery\ncaf\xe9")
	w.Write("input.json", `{"thought":"x"}`)
	model := []string{"--base-url", w.Model.URL, "--model", "any"}
	before := w.Disk()
	for _, c := range []struct {
		args       []string
		code, says string
	}{
		{append([]string{"solution", "nope.md"}, model...), "file_not_found", "nope.md does not exist"},
		{append([]string{"solution", "Thoughts"}, model...), "file_unreadable", "it is a folder"},
		{append([]string{"solution", "binary_THOUGHT.md"}, model...), "file_not_text", "not a text file"},
		{append([]string{"solution", "latin1_THOUGHT.md"}, model...), "file_not_text", ":2 is not valid UTF-8"},
		{w.solutionArgs("--nope"), "bad_usage", "unknown flag: --nope"},
		{w.solutionArgs("--rigor", "extreme"), "bad_usage", `"extreme" is not a rigor`},
		{w.solutionArgs("--sonnet", "0", "--opus", "0"), "bad_usage", "1 to 16 candidates"},
		{w.solutionArgs("--candidates", "17"), "bad_usage", "1 to 16 candidates"},
		{w.solutionArgs("--rounds", "0"), "bad_usage", "at least 1"},
		{w.solutionArgs("--inline", "--standalone"), "bad_usage", "give one of them"},
		{w.solutionArgs("--worktree"), "bad_usage", "needs a git repository"},
		{w.solutionArgs("--input", "input.json"), "bad_input", `unknown field "thought"`},
		{w.solutionArgs("--base-url", "localhost:80"), "bad_usage", "is not an address"},
		{[]string{"solution", thoughtFile}, "model_not_configured", "--base-url"},
		{[]string{"resume", "deadbeef"}, "session_not_found", "deadbeef"},
		{[]string{"resume", "../.."}, "session_not_found", "no session"},
		{[]string{"resume"}, "session_not_found", "no unfinished session"},
		{[]string{"demo", "--dir", "Thoughts"}, "bad_usage", "new or empty"},
		{[]string{"demo", "nope"}, "bad_usage", "no demo"},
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
	closed := w.start()
	open := w.answer(closed, "one-more-round")
	before, calls := w.Disk(), w.Model.Count("")
	for _, answer := range [][]string{{}, {"yes"}, {"approve", "re-roll"}, {"request-changes"}, {"request-changes", "--text", " "}, {"approve", "--text", "but"}} {
		w.ended(w.answer(open, answer...), 2, "waiting", "invalid_answer")
	}
	w.ended(w.answer(closed, "proceed"), 2, "waiting", "stale_answer")
	w.ended(w.run("answer", open.Session, "--gate", "0123", "approve"), 2, "waiting", "stale_answer")
	w.Equal(w.answer(closed, "one-more-round").stdout, open.stdout)
	w.Equal(w.run("resume", "--json").stdout, open.stdout)
	w.Unchanged(before)
	w.Equal(w.Model.Count(""), calls)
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
	o := w.start("--json")
	var object map[string]json.RawMessage
	w.Must(json.Unmarshal([]byte(o.stdout), &object))
	w.Equal(slices.Sorted(maps.Keys(object)), []string{"error", "files", "gate", "message", "next", "parent", "project", "result", "session", "status", "summary", "usage", "workflow"})
	w.Contains(o.stdout, `"result": null`, `"files": []`, `"error": null`, `"cost_usd": null`, `"multiple": false`, `"needs_text": false`, `"calls": 20`)
	w.Equal(o.stderr, "")

	done := w.finish(o)
	w.Equal(w.run("resume", o.Session, "--json").stdout, done.stdout)
	w.Contains(w.Read(designFile), "round 1 → approve (headless answer)")
	w.start()
	w.start()
	w.ended(w.run("resume"), 2, "failed", "session_ambiguous")
	var list []struct{ Session, Workflow, Status string }
	w.Must(json.Unmarshal([]byte(w.run("list", "--json").stdout), &list))
	w.Equal([]string{list[0].Status, list[2].Session, list[2].Workflow, list[2].Status}, []string{"waiting", o.Session, "solution", "done"})
}

func TestCheckAndVersion(t *testing.T) {
	w := newWorld(t)
	w.Contains(w.run("--version").stdout, "gatehouse 0.")
	o := w.run("check", thoughtFile)
	w.Equal(o.exit, 0)
	w.Contains(o.stdout, "15 requirements", w.hash())
	w.Edit(thoughtFile, "## Metrics", "### Metrics")
	o = w.run("check", thoughtFile, "--json")
	w.Equal([]any{o.exit, o.Error}, []any{2, "metrics_omtm_missing"})
	w.Contains(o.stdout, `"type": "thought"`, `"ok": false`, `"line": 49`, `must be written \"## Metrics\"`)
}

func TestRigorAndCountsSetWhoIsCalled(t *testing.T) {
	for _, c := range []struct {
		flags, env        string
		candidates, final []string
		record            string
	}{
		{"", "", []string{"large", "small"}, []string{"large", "small"}, "standard (the default)"},
		{"--rigor Thorough", "light", []string{"large", "small"}, []string{"large", "small", "small", "small"}, "gate (--sonnet 3 --opus 1)"},
		{"", "light", []string{"small"}, []string{"large"}, "light (from GATEHOUSE_RIGOR)"},
		{"--rigor minimal", "", []string{"small"}, []string{"small"}, "Selector ranking: not run, because there was one candidate"},
		{"--rigor minimal --candidates 3", "", []string{"large", "small", "small"}, []string{"small"}, "Selector evaluated 3 candidates"},
		{"--sonnet 0 --opus 2", "", []string{"large", "large"}, []string{"large", "small"}, "c1 (fewest parts, large)"},
	} {
		t.Run(c.flags+c.env, func(t *testing.T) {
			w := newWorld(t)
			w.env = []string{"GATEHOUSE_RIGOR=" + c.env}
			w.finish(w.start(strings.Fields(c.flags)...))
			for step, want := range map[string][]string{"/candidate/": c.candidates, "/final/": c.final} {
				var models []string
				for _, call := range w.Model.Made(step) {
					models = append(models, call.Model)
				}
				w.Equal(slices.Sorted(slices.Values(models)), want)
			}
			w.Contains(w.Read(designFile), c.record)
		})
	}
}

func TestTheInputContractAndTheConfigFiles(t *testing.T) {
	w := newWorld(t)
	w.Write("../home/.config/gatehouse/config.toml", "base_url = '"+w.Model.URL+"'\nmodel = 'from-config'\nrigor = 'thorough'\n")
	w.Write(".gatehouse.toml", "base_url = 'http://example.invalid'\n")
	w.ended(w.run("solution"), 2, "failed", "bad_config")

	w.Write(".gatehouse.toml", "rigor = 'minimal'\n")
	w.Write("input.json", `{"thought_path": "`+thoughtFile+`", "sonnet_agents": 2, "opus_agents": 1, "rounds": 1, "against_supplement": "no cron"}`)
	w.env = []string{"GATEHOUSE_CAPABLE_MODEL=from-env"}
	o := w.finish(w.run("solution", "--input", "input.json"))
	w.Equal([]string{w.Model.Made("/candidate/c2")[0].Model, w.Model.Made("/candidate/c3")[0].Model}, []string{"from-config", "from-env"})
	w.Contains(o.Result.Checks["selector_ranking"].Against+w.Model.Prompt("/final/"), "; no cron")
	w.Contains(w.Read(designFile), "minimal (from .gatehouse.toml)")
}

func TestADesignThatNeedsNoSlicing(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("/assess$", `{"rationale":"It is one small change.","slicing_needed":false}`)
	o := w.until(w.start(), "slice-approval")
	w.Contains(o.shown(), "It is one small change.")
	o = w.finish(o)
	w.Contains(o.stdout, `"slices": []`, "assess-first-short-circuit")
	w.Equal(w.Model.Count("/assessor/|/consolidate|/slices/1/check"), 0)
	w.Contains(w.Read(designFile), "No slicing is needed. It is one small change.")
	w.Lacks(w.Read(designFile), "| ID |")
}

func TestAFailedHardGateEarnsOneRevisionAndRanksLast(t *testing.T) {
	w := newWorld(t)
	w.Model.Swaps("/candidate/c2", `"passed":true`, `"passed":false`)
	w.Model.On("/selector/repair", func(c *testkit.Call) {
		c.Reply = strings.NewReplacer(`"rank":1`, `"rank":2`, `"rank":2`, `"rank":1`).Replace(c.Reply)
	})
	w.Equal(w.finish(w.start()).Result.Chosen, "c1")
	w.Equal(w.Model.Count("/candidate/c2"), 2)
	w.Contains(w.Model.Prompt("/selector/repair/1"), "c2 fails a hard gate")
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

	w.run("demo", "--dir", "again", "--base-url", w.Model.URL, "--model", "real")
	w.Equal(w.Model.Made("/candidate/c1")[0].Model, "real")
}
