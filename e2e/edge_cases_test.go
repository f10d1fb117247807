package e2e

// These are the parts of solution's edge cases that need the command line or a terminal.
// The rest run in process, in engine/workflow/solution.

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestE1_AnIncompleteDiscoveryFailsBeforeAnyWork(t *testing.T) {
	w := newWorld(t)
	whole := w.Read(thoughtFile)
	for _, c := range []struct{ code, old, broken string }{
		{code: "discovery_section_absent", old: "# Discovery", broken: "## Discovery"},
		{code: "guiding_policy_missing", old: "## Guiding Policy", broken: "### Guiding Policy"},
		{code: "desired_outcome_missing", old: "## Desired Outcome", broken: "## Desired Outcome\nTODO\n## Scope"},
		{code: "desired_solution_missing", old: "## Desired Solution", broken: "## Our idea"},
		{code: "metrics_omtm_missing", old: "OMTM:", broken: "Main:"},
	} {
		w.Write(thoughtFile, strings.Replace(whole, c.old, c.broken, 1))
		before := w.Disk()
		o := w.start("--json")
		w.ended(o, 2, "failed", c.code)
		w.Contains(o.stdout, `"alternative_n": null`, thoughtFile+":")
		w.Unchanged(before)
	}
	w.Equal(w.Model.Count(""), 0)
}

func TestE2_AnAnswerThatAnEditOvertakesIsNotTaken(t *testing.T) {
	w := newWorld(t)
	approval := w.until(w.start("--rigor", "minimal"), "design-approval")
	w.Edit(thoughtFile, "- Guaranteed ordering between events\n", "")
	o := w.answer(approval, "approve")
	w.ended(o, 3, "waiting", "answer_not_taken")
	w.Equal(o.Gate.Kind, "input-changed")
	w.Contains(o.Message, "was not taken")
	w.ended(w.answer(approval, "approve"), 2, "waiting", "stale_answer")

	// A restart voids its own answer with the rest, but it was taken.
	w.at(w.answer(o, "restart"), "assumptions")
}

// hash returns the thought file's, as check prints it.
func (w *world) hash() string {
	var checked struct {
		Hash string `json:"discovery_src_hash"`
	}
	w.Must(json.Unmarshal([]byte(w.run("check", thoughtFile, "--json").stdout), &checked))
	return checked.Hash
}

func TestE3_E6_AStepThatFailsExitsWith1AndResumes(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("^survey", "I would rather not.")
	w.ended(w.start("--rigor", "minimal"), 1, "failed", "invalid_reply")

	w.Model.Mend()
	w.Model.Says("/candidate/", "I would rather not.")
	w.ended(w.answer(w.run("resume"), "accept-all"), 1, "failed", "all_candidates_failed")

	w.Model.Mend()
	w.Model.On("/checker/", func(c *testkit.Call) { c.Status = http.StatusBadRequest })
	w.ended(w.run("resume"), 1, "failed", "model_error")

	w.Model.Mend()
	w.Model.Says("/assessor/", "{}")
	w.ended(w.until(w.run("resume"), ""), 1, "failed", "slicing_failed")

	w.Model.Mend()
	w.finish(w.run("resume"))
}

func TestE8_ReviseExitsWith0(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.until(w.start("--rigor", "minimal"), "locked-conflict"), "revise")
	w.ended(o, 0, "stopped", "")
	w.Contains(o.Message, "gatehouse clarify --from "+thoughtFile)
}

func TestE10_FreshKeepsTheLastAlternativeFromTheCandidates(t *testing.T) {
	w := newWorld(t)
	w.Edit(thoughtFile, "# Solution Design\n", "# Solution Design\n\n### Solution Alternative 4\n**Status:** chosen\n\nRetry in the request.\n")
	w.drafted("--rigor", "minimal")
	w.Contains(w.Model.Prompt("/candidate/c1"), "Solution Alternative 4")
	w.drafted("--rigor", "minimal", "--fresh")
	w.Lacks(w.Model.Prompt("/candidate/c1"), "Solution Alternative")
}

func TestE11_TheHardStopExitsWith1ForGood(t *testing.T) {
	w := newWorld(t)
	allConflict := strings.NewReplacer("new_information", "locked_conflict", "scope_refinement", "locked_conflict", `"none"`, `"R2"`)
	w.Model.On("/triage", func(c *testkit.Call) { c.Reply = allConflict.Replace(c.Reply) })
	o := w.until(w.start("--rigor", "minimal"), "")
	w.ended(o, 1, "failed", "reclarification_limit")
	w.Contains(o.Message, "gatehouse clarify --from "+thoughtFile)
	w.ended(w.run("resume", o.Session), 1, "failed", "reclarification_limit")
}

func TestE12_AProgramThatASessionStartedCanNeitherRunNorAnswer(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	before := w.Disk()
	calls := w.Model.Count("")
	w.env = []string{"GATEHOUSE_SESSION=" + o.Session}
	for _, nested := range []outcome{w.start(), w.answer(o, "accept-all"), w.run("resume"), w.run("demo")} {
		w.ended(nested, 2, "failed", "nested_session")
	}
	w.Unchanged(before)
	w.Equal(w.Model.Count(""), calls)
	w.Equal(w.run("list").exit, 0)
}

func TestE13_InlineWritesAndReturnsTheAlternative(t *testing.T) {
	w := newWorld(t)
	hash := w.hash()
	o := w.finish(w.start("--inline"))
	w.Equal(o.Result.N, 1)
	w.Equal(len(o.Result.Slices), 6)
	w.Equal(len(o.Result.Checks), 4)
	w.Equal(o.Result.Hash, hash)
	w.Equal(o.Files, []string{designFile, thoughtFile})
	w.Equal(o.Usage.Calls, w.Model.Count(""))
	w.Contains(w.Read(designFile), "**Status:** chosen", hash)

	app := w.open(200, 50, "resume", o.Session)
	w.Equal(app.exit(), 0)
	w.Contains(app.output(), `"alternative_n": 1`)
}

func TestE14_StandaloneLeavesTheRepositoryClean(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	o := w.finish(w.start("--standalone", "--rigor", "minimal"))
	w.Equal(o.Result.N, 1)
	w.Equal(o.Result.Status, "chosen")
	w.Equal(o.Files, []string{})
	w.Equal(w.Git("status", "--porcelain"), "")
	info, err := os.Stat(w.Dir + "/.gatehouse")
	w.Must(err)
	w.Equal(info.Mode().Perm(), os.FileMode(0o700))
}
