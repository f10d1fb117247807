package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestE1_AnIncompleteDiscoveryFailsBeforeAnyWork(t *testing.T) {
	w := newWorld(t)
	whole := w.Read(thoughtFile)
	for code, broken := range map[string][2]string{
		"discovery_section_absent": {"# Discovery", "## Discovery"},
		"guiding_policy_missing":   {"## Guiding Policy", "### Guiding Policy"},
		"desired_outcome_missing":  {"## Desired Outcome", "## Desired Outcome\nTODO\n## Scope"},
		"desired_solution_missing": {"## Desired Solution", "## Our idea"},
		"metrics_omtm_missing":     {"OMTM:", "Main:"},
	} {
		w.Write(thoughtFile, strings.Replace(whole, broken[0], broken[1], 1))
		before := w.Disk()
		o := w.start("--json")
		w.ended(o, 2, "failed", code)
		w.Contains(o.stdout, `"alternative_n": null`, thoughtFile+":")
		w.Unchanged(before)
	}
	w.Equal(w.Model.Count(""), 0)
}

func TestE2_CandidatesDraftedAgainstAnOldDiscoveryAreNeverApproved(t *testing.T) {
	w := newWorld(t)
	oldHash := w.hash()
	w.Model.On("/selector", func(*testkit.Call) { w.Edit(thoughtFile, "up to a day", "up to a week") })
	o := w.start()
	w.at(o, "input-changed", "restart", "continue")
	w.Contains(o.shown(), "+Desired Outcome: A customer whose endpoint was down for up to a week")
	w.Equal(w.Read(designFile), "")

	w.Model.Mend()
	spent := o.Usage.Calls
	o = w.finish(w.answer(o, "restart"))
	w.Contains(w.Model.Prompt("/candidate/c1"), "up to a week")
	w.Equal(w.Model.Count("/candidate/"), 4)
	w.Equal(o.Result.Hash, w.hash())
	w.Lacks(w.Read(designFile), oldHash)
	w.Equal(o.Usage.Calls, w.Model.Count(""))
	w.Equal(o.Usage.Calls > spent, true)
}

func TestE2_AChangeOutsideTheHashWithdrawsTheGate(t *testing.T) {
	w := newWorld(t)
	approval := w.until(w.start(), "design-approval")
	w.Edit(thoughtFile, "- Guaranteed ordering between events\n", "")
	o := w.answer(approval, "approve")
	w.at(o, "input-changed")
	w.Contains(o.Message, "was not taken")
	w.ended(w.answer(approval, "approve"), 2, "waiting", "stale_answer")

	o = w.answer(o, "continue")
	w.at(o, "design-approval")
	w.finish(o)
	w.Equal(w.Model.Count("/candidate/"), 2)
	w.Contains(w.Read(designFile), "went on with its earlier requirements")
	w.Lacks(w.Read(thoughtFile), "Guaranteed ordering")
}

func (w *world) hash() string {
	var checked struct {
		Hash string `json:"discovery_src_hash"`
	}
	w.Must(json.Unmarshal([]byte(w.run("check", thoughtFile, "--json").stdout), &checked))
	return checked.Hash
}

func TestE3_WhenAllCandidatesFailNothingIsWritten(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("/candidate/", "I would rather not.")
	o := w.start()
	w.ended(o, 1, "failed", "all_candidates_failed")
	w.Equal(w.Model.Count("/candidate/c1"), 3)
	w.Equal(w.Model.Count("/selector"), 0)
	w.Equal(w.Read(designFile), "")

	w.Model.Mend()
	w.finish(w.run("resume"))
}

func TestE3_OneFailedCandidateIsLeftOutAndShown(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("/candidate/c1", "{}")
	o := w.until(w.start(), "design-approval")
	w.Contains(o.shown(), "Candidates 1 of 2 failed", "Candidate 1 was left out")
	w.Equal(w.finish(o).Result.Totals.Evaluated, 1)
	w.Equal(w.Model.Count("/candidate/c1"), 3)
}

func TestE4_DesignRoundsHaveNoCapAndKeepOneDraft(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.start(), "design-approval")
	for round := range 6 {
		if round%2 == 0 {
			o = w.answer(o, "re-roll")
		} else {
			o = w.answer(o, "request-changes", "--text", "again")
		}
		w.at(o, "design-approval")
		w.Equal(strings.Count(w.Read(designFile), "### Solution Alternative"), 1)
		w.Contains(w.Read(designFile), "### Solution Alternative 1\n", "**Status:** pending-approval")
	}
	w.Equal(w.finish(o).Result.Totals.DesignRounds, 7)
}

func TestE5_ARankingThatDoesNotPassIsPutToTheOperator(t *testing.T) {
	w := newWorld(t)
	w.Model.Objects("/ranking/check/.*routine", "C2", "The note on c1 is untrue.")
	o := w.start()
	w.at(o, "check-escalation", "one-more-round", "proceed", "fix")
	w.Contains(o.shown(), "The note on c1 is untrue.", "confirmed it in round 2")
	w.Contains(w.Model.Prompt("/ranking/check/2/checker/routine-1"), "The note on c1 is untrue.")
	w.Equal(w.Model.Count("/elaborate"), 0)

	o = w.answer(o, "one-more-round")
	w.Equal(w.Model.Count("/ranking/check/3/checker"), 2)
	o = w.answer(o, "fix")
	w.Contains(w.Model.Prompt("/ranking/check/3/revise"), "Your role: selector", "The note on c1 is untrue.")
	o = w.until(w.answer(o, "proceed"), "design-approval")
	w.Contains(o.shown(), "Ranking check ESCALATE")
	check := w.finish(o).Result.Checks["selector_ranking"]
	w.Equal([]any{check.Verdict, check.Rounds, check.Discrepancies[0].Issue}, []any{"ESCALATE", 4, "The note on c1 is untrue."})
	w.Contains(w.Read(designFile), "Selector ranking: check (--sonnet 1 --opus 1) — ESCALATE", "Unresolved: The note on c1 is untrue.")
}

func TestE6_ASlicerErrorEndsTheRunBeforeTheSliceGate(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("/assessor/", `{"error":"plan_path_or_content required"}`)
	w.ended(w.until(w.start(), ""), 1, "failed", "slicing_failed")
	w.Lacks(w.journal(), "slice-approval")
	w.Lacks(w.Read(designFile), "**Status:** chosen")

	w.Model.Mend()
	w.at(w.run("resume"), "slice-approval")
}

func TestE7_ProceedingPastTheFinalCheckIsRecorded(t *testing.T) {
	w := newWorld(t)
	w.Model.Objects("/final/.*routine", "C1", "The OMTM cannot be measured.")
	o := w.until(w.start(), "Final check")
	w.Contains(o.shown(), "The OMTM cannot be measured.")
	w.Equal(w.Model.Count("/final/"), 2)
	w.Lacks(w.Read(designFile), "**Status:** chosen")

	o = w.answer(w.answer(o, "one-more-round"), "proceed")
	w.ended(o, 0, "done", "")
	w.Equal(o.Result.Checks["final_output"].Verdict, "ESCALATE")
	w.Contains(w.Read(designFile), "**Status:** chosen", "Final output: gate (--sonnet 1 --opus 1) — ESCALATE", "Unresolved: The OMTM cannot be measured.")
}

func TestE7_AFixReopensTheApprovalOfWhatItChanges(t *testing.T) {
	for claim, want := range map[string][2]string{"C1": {"design-approval", "design/2/elaborate"}, "C5": {"slice-approval", "slices/2/consolidate"}} {
		t.Run(claim, func(t *testing.T) {
			w := newWorld(t)
			w.Model.Objects("/final/.*routine", claim, "Something is amiss.")
			o := w.until(w.start(), "Final check")
			w.Model.Mend()
			o = w.answer(o, "fix")
			w.at(o, want[0])
			w.Contains(w.Model.Prompt(want[1]), "Something is amiss.")
			w.Equal(w.finish(o).Result.Checks["final_output"].Verdict, "PASS")
			w.Contains(w.Model.Prompt("/final/.*routine"), "Something is amiss.")
			w.Equal(w.Model.Count("/candidate/"), 2)
			w.Equal(strings.Count(w.Read(thoughtFile), "Traffic peaks"), 1)
		})
	}
}

func TestE8_ReviseStopsAndLeavesNoAlternative(t *testing.T) {
	w := newWorld(t)
	before := w.Read(thoughtFile)
	o := w.until(w.start(), "locked-conflict")
	w.at(o, "locked-conflict", "revise", "reject", "override")
	w.Contains(o.shown(), "Test-mode events need no retries, so losing one is acceptable.", "Prefer a duplicate to a loss.")
	o = w.answer(o, "revise")
	w.ended(o, 0, "stopped", "")
	w.Contains(o.Message, "gatehouse clarify --from "+thoughtFile)
	w.Equal(w.Read(designFile), "")
	w.Equal(w.Read(thoughtFile), before)
	w.Contains(w.Read(testkit.JournalOf(o.Session)), "### Solution Alternative 1")
	w.Equal(w.Model.Count("/final/"), 0)
}

func TestE9_TheFirstRunCreatesTheDesignFileAndThePointer(t *testing.T) {
	w := newWorld(t)
	w.Edit(thoughtFile, "# Solution Design\n\n", "")
	hash := w.hash()
	o := w.finish(w.start())
	w.Equal([]any{o.Result.N, o.Result.Status, o.Result.Superseded, o.Result.Hash}, []any{1, "chosen", false, hash})
	w.Equal(o.Files, []string{designFile, thoughtFile})
	w.Equal(strings.HasPrefix(w.Read(designFile), "Parent: [[webhook-retries_THOUGHT]]\n\n## Agreed Solution Description\n"), true)
	w.Contains(w.Read(thoughtFile), "# Solution Design\n\n- [[webhook-retries_DESIGN]]\n\n# Implementation Details")
	w.Equal(w.hash(), hash)
	w.Equal([]string{o.Result.Chosen, o.Result.Candidate.ModelUsed, o.Result.Candidate.ModelID}, []string{"c2", "opus", "large"})
	w.Equal(o.Result.Totals.Counts, map[string]int{"category_i": 1, "category_ii": 1, "category_iii": 1})
	for _, d := range o.Result.Candidate.Decisions {
		w.Equal(d.Anchor != "" && strings.Contains(w.Read(thoughtFile), d.Anchor), true)
	}
}

func TestE10_ALaterRunSupersedesAndStartsFromTheLast(t *testing.T) {
	w := newWorld(t)
	w.finish(w.start())
	w.Model.Swaps("/elaborate|/revise", "Every event is stored", "Each event is kept")
	o := w.until(w.start(), "design-approval")
	w.Contains(w.Model.Prompt("/candidate/c1"), "### Solution Alternative 1")
	w.Contains(w.Read(designFile), "**Status:** chosen", "**Status:** pending-approval", "Description\n\nEvery event is stored")
	o = w.finish(o)
	w.Equal([]any{o.Result.N, o.Result.Superseded}, []any{2, true})
	w.Contains(w.Read(designFile), "superseded by Alternative 2", "## Agreed Solution Description\n\nEach event is kept")

	w.Equal(w.finish(w.start("--fresh")).Result.N, 3)
	w.Lacks(w.Model.Prompt("/candidate/c1"), "Solution Alternative")
	w.Equal(strings.Count(w.Read(designFile), "**Status:** chosen"), 1)
	w.Equal(strings.Count(w.Read(designFile), "\n| ID |"), 1)
	w.Equal(strings.Count(w.Read(thoughtFile), "[[webhook-retries_DESIGN]]"), 1)
}

func TestE10_AnInlineAlternativeCounts(t *testing.T) {
	w := newWorld(t)
	w.Edit(thoughtFile, "# Solution Design\n", "# Solution Design\n\n### Solution Alternative 4\n**Status:** chosen\n\nRetry in the request.\n")
	o := w.finish(w.start())
	w.Equal([]any{o.Result.N, o.Result.Superseded}, []any{5, true})
	w.Contains(w.Read(thoughtFile), "- [[webhook-retries_DESIGN]]\n\n### Solution Alternative 4\n**Status:** superseded by Alternative 5\n\nRetry in the request.\n")
}

func TestE11_TheThirdConflictIsAHardStop(t *testing.T) {
	w := newWorld(t)
	before := w.Read(thoughtFile)
	w.Model.On("/triage", func(c *testkit.Call) {
		c.Reply = strings.NewReplacer("new_information", "locked_conflict", "scope_refinement", "locked_conflict", `"none"`, `"R2"`).Replace(c.Reply)
	})
	o := w.answer(w.until(w.start(), "locked-conflict"), "reject")
	w.at(o, "locked-conflict")
	o = w.answer(o, "override")
	w.ended(o, 1, "failed", "reclarification_limit")
	w.Contains(o.Message, "gatehouse clarify --from "+thoughtFile)
	w.Equal(w.Read(designFile), "")
	w.Equal(w.Read(thoughtFile), before)
	w.ended(w.run("resume", o.Session), 1, "failed", "reclarification_limit")

	w.Contains(w.until(w.start(), "locked-conflict").shown(), "Conflict 1 of at most 2")
}

func TestE12_AProgramThatASessionStartedCanNeitherRunNorAnswer(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	before, calls := w.Disk(), w.Model.Count("")
	w.env = []string{"GATEHOUSE_SESSION=" + o.Session}
	for _, nested := range []outcome{w.start(), w.answer(o, "proceed"), w.run("resume"), w.run("demo")} {
		w.ended(nested, 2, "failed", "nested_session")
	}
	w.Unchanged(before)
	w.Equal(w.Model.Count(""), calls)
	w.Equal(w.run("list").exit, 0)
}

func TestE13_InlineWritesAndReturnsTheAlternative(t *testing.T) {
	w := newWorld(t)
	o := w.finish(w.start("--inline"))
	w.Equal([]any{o.Result.N, len(o.Result.Slices), len(o.Result.Checks)}, []any{1, 6, 4})
	w.Contains(w.Read(designFile), "**Status:** chosen", o.Result.Hash)

	app := w.open(200, 50, "resume", o.Session)
	w.Equal(app.exit(), 0)
	w.Contains(app.output(), `"alternative_n": 1`)
}

func TestE14_StandaloneChangesNoFile(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	o := w.finish(w.start("--standalone"))
	w.Equal([]any{o.Result.N, o.Result.Status, o.Files}, []any{1, "chosen", []string{}})
	w.Equal(w.Git("status", "--porcelain"), "")
	info, err := os.Stat(w.Dir + "/.gatehouse")
	w.Must(err)
	w.Equal(info.Mode().Perm(), os.FileMode(0o700))
}

func TestE15_CoverageGapsAreNeverPassedInSilence(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	w.at(o, "check-escalation", "one-more-round", "proceed")
	w.Contains(o.shown(), "Failed events are never deleted", "R15 ! disputed")
	w.Equal([]int{w.Model.Count("/coverage/.*checker/routine"), w.Model.Count("/revise")}, []int{2, 0})
	w.Equal(w.Read(designFile), "")

	o = w.answer(o, "proceed")
	w.Contains(o.shown(), "Coverage check ESCALATE, 1 open finding", "! disputed")
	w.Contains(w.Read(designFile), "#### Unresolved Findings")
	check := w.finish(o).Result.Checks["coverage"]
	w.Equal([]any{check.Verdict, check.Gaps}, []any{"ESCALATE", 1})
	w.Contains(w.Read(designFile), "ESCALATE, 1 gap", "Unresolved: Payloads must be deleted")
}

func TestE15_OneMoreRoundRevisesBeforeItChecks(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.start(), "one-more-round")
	w.Contains(w.Model.Prompt("/coverage/check/2/revise"), "Failed events are never deleted")
	w.Contains(o.shown(), "Coverage check passed", "dismissed it in round 3:** Clean-up now deletes every event")
}

func TestE16_RequestedChangesReachEveryCandidate(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.until(w.start(), "design-approval"), "request-changes", "--text", "Partition the table.")
	w.Model.Swaps("design/3/elaborate", "Every event is stored", "The third draft stores")
	o = w.answer(o, "request-changes", "--text", "Drop the view.")
	for _, c := range []string{"c1", "c2"} {
		w.Contains(w.Model.Prompt("design/3/candidate/"+c), "Partition the table.", "Drop the view.", `name="current draft"`, "Delivery rate", "Your angle:")
	}
	w.Contains(o.Gate.Title, "round 3")
	w.Contains(w.Read(designFile), "The third draft stores")
	w.Lacks(w.Read(designFile), "Every event is stored")
}

func TestE17_AReRollGetsNeitherDraftNorFeedback(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.until(w.start(), "design-approval"), "request-changes", "--text", "Partition the table.")
	w.Equal(w.finish(w.answer(o, "re-roll")).Result.Totals.DesignRounds, 3)
	for _, c := range []string{"c1", "c2"} {
		w.Equal(w.Model.Prompt("design/3/candidate/"+c), w.Model.Prompt("design/1/candidate/"+c))
	}
}

func TestE18_SliceFeedbackReachesTheSlicer(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.until(w.start(), "slice-approval"), "request-changes", "--text", "Merge S2 and S5.")
	for _, step := range []string{"assess$", "assessor/routine-1", "assessor/more_capable-1", "consolidate"} {
		w.Contains(w.Model.Prompt("slices/2/"+step), "Merge S2 and S5.", "Fair turns between customers", "without contacting support")
	}
	w.Contains(w.Model.Prompt("slices/2/check/1/checker/routine-1"), "Merge S2 and S5.")
	w.Equal(w.finish(o).Result.Totals.SliceRounds, 2)
}

func TestE19_ASliceReRollRepeatsTheOriginalInputs(t *testing.T) {
	w := newWorld(t)
	o := w.answer(w.until(w.start(), "slice-approval"), "request-changes", "--text", "Merge S2 and S5.")
	w.Equal(w.finish(w.answer(o, "re-roll")).Result.Totals.SliceRounds, 3)
	for _, step := range []string{"assess$", "assessor/routine-1", "consolidate"} {
		w.Equal(w.Model.Prompt("slices/3/"+step), w.Model.Prompt("slices/1/"+step))
	}
}

func TestE20_RejectingSlicesNeverReopensTheDesign(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.start(), "slice-approval")
	draft := w.Read(designFile)
	for i := range 4 {
		o = w.answer(o, "request-changes", "--text", fmt.Sprint("constraint ", i))
		w.at(o, "slice-approval", "approve", "request-changes", "re-roll")
	}
	w.Equal(w.Read(designFile), draft)
	w.Contains(w.Model.Prompt("slices/5/consolidate"), "constraint 0", "constraint 3")
	totals := w.finish(o).Result.Totals
	w.Equal([]int{totals.DesignRounds, totals.SliceRounds, w.Model.Count("/candidate/")}, []int{1, 5, 2})
}
