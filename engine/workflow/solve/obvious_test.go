package solve

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
)

const sayDone = "Say done in goal.txt"

func (w *workshop) seesAnObviousFix() {
	w.facts = []survey.Fact{{Says: "The goal is not met.", At: []string{"goal.txt:1"}}}
	w.plans(stepReply{Description: "Reach it", Verification: verifyDone, ObviousFix: sayDone})
}

func (w *workshop) stepsCalled() []string {
	var steps []string
	for _, c := range w.Model.Made("") {
		steps = append(steps, c.Step)
	}
	return steps
}

func TestAnObviousFixTakesFourCalls(t *testing.T) {
	w := newWorkshop(t)
	w.input.Web = true
	w.seesAnObviousFix()
	w.acts("1", reachesGoal, finishes) // with no read
	at := w.solve()
	w.Ended(at, gates.Done, "")
	w.Equal(w.stepsCalled(), []string{"setup/survey", "plan/1/draft/1", "plan/1/step/1/attempt/1/act/1", "plan/1/step/1/attempt/1/post/judge"})
	w.Contains(w.Model.Prompt("/act/1"), sayDone, "1: not yet")
	w.Contains(at.Outcome.Summary, "Attempts: 1, at the obvious fix, with no research")
	w.Equal(w.Read("goal.txt"), done)
}

func TestAnObviousFixThatFailsLeavesTheWholeBudget(t *testing.T) {
	w := newWorkshop(t)
	w.input.Budget = Budget{P: 1, R: 2, A: 2}
	w.seesAnObviousFix()
	w.acts(`\d+`, writes("junk.txt", "TURN"))
	at := w.solve()
	w.At(at, "solve-escalation")
	w.Equal(w.Model.Count("/research$"), 2)
	w.Equal(w.Model.Count("/act/1$"), 1+2*2)
	w.Equal(w.Model.Count("/judge"), 0) // each had failed its check already
	w.Contains(w.Model.Prompt("round/1/research"), "round-0/alt-1: "+sayDone)
	w.Contains(at.Shown(), "Obvious fix: "+sayDone, "was not researched or rated")
	w.Contains(w.Read(auditFile), `"id": "round-0"`, `"craap_score": null`, `"id": "round-2"`, `"not_judged"`)
	w.Contains(w.Answer(at, "abort").Outcome.Summary, "Attempts: 5, which is 1 at the obvious fix and 4 of the 4 that --budget 1x2x2 allows")
}

func TestObviousFixes(t *testing.T) {
	stories{
		"a dry run lists one with no rating": func(w *workshop) {
			w.input.DryRun = true
			w.seesAnObviousFix()
			summary := w.solve().Outcome.Summary
			w.Contains(summary, sayDone+" (the fix that came with the plan, and was not researched or rated)")
			w.Lacks(summary, "of 100")
			w.Equal(w.Model.Count("/research|/act/"), 0)
		},
		"only the other steps are researched": func(w *workshop) {
			w.input.DryRun = true
			w.plans(stepReply{Description: "One", Verification: "false", ObviousFix: sayDone}, stepReply{Description: "Two", Verification: verifyDone})
			w.solve()
			w.Equal(w.stepsCalled()[2:], []string{"plan/1/step/2/round/1/research"})
		},
		"one that is refused is followed by research": func(w *workshop) {
			w.input.Auto = true
			w.seesAnObviousFix()
			w.acts("1", deletes("tests/test_goal.py"))
			w.acts("2", reachesGoal)
			w.Ended(w.solve(), gates.Done, "")
		},
		"a step whose research finds nothing has still failed": func(w *workshop) {
			w.input.Auto = true
			w.seesAnObviousFix()
			w.Model.Says("/research$", `{"alternatives": []}`)
			w.Equal(w.solved(w.solve()).Dispositions["failed"], 1)
		},
		"the plan's gate shows one, and what it will spend": func(w *workshop) {
			w.input.Confirm = true
			w.seesAnObviousFix()
			w.acts("1", reachesGoal)
			at := w.solve()
			w.Contains(at.Shown(), sayDone)
			w.Contains(at.Gate.Choices[0].Next, "Research follows only if that fails")
			w.SpendsAsEstimated(at, gates.Answer{Choices: []string{"approve"}})
		},
	}.run(t)
}
