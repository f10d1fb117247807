package detail

import (
	"testing"

	"gatehouse/internal/testkit"
)

const twoCriteria = "## Acceptance Criteria\n\n- It is quick\n- It is safe\n"

func TestCriteriaAreCorrectedAtTheFirstGateAndRecoveredFromTheFiles(t *testing.T) {
	r := newRunner(t)
	research := researchText(1, 1) + twoCriteria
	r.Write(stage1File, research)
	at := r.Start(onStage1())
	r.At(at, "assumptions", "accept-all", "review", "criteria")
	r.Equal(r.AnswerText(at, "criteria", "- \n").Untaken, true)

	at = r.AnswerText(at, "criteria", r.editing(at, "It is safe\n", "It is safe when a << b,\n  and after\nIt is small\n"))
	r.At(at, "assumptions")
	at = r.Answer(at, "accept-all")
	r.At(at, "decision", "A", "B", "C", "other")
	r.Contains(at.Shown(), "AC3: It is small")

	got := r.outcome(r.Finish(r.Start(onStage1()))) // a new session, from the files alone
	r.Equal(got.Criteria, []string{"It is quick", "It is safe when a << b, and after", "It is small"})
	r.Equal(got.CriteriaStatus, "corrected")
	r.Contains(r.Model.Prompt("/checker/requirements"), "AC3: It is small", "has corrected them")
	r.Contains(r.Read(blueprintFile), "| AC3: It is small |", "corrected the acceptance criteria")
	r.Equal(r.Read(stage1File), research)
}

func TestCriteriaAreShownAtTriageAndCorrectedAtTheNextGate(t *testing.T) {
	r := newRunner(t)
	r.Write(stage1File, researchText(0, 8)+twoCriteria)
	at := r.gateOnly()
	r.At(at, "triage", "D1", "D2", "D3", "D4", "D5", "D6", "D7", "D8")
	r.Contains(at.Shown(), "It is quick")
	r.At(r.Answer(at, "D1"), "decision", "A", "B", "C", "other", "criteria")
}

func TestCorrectedCriteriaOutliveARestart(t *testing.T) {
	t.Run("of the answers, at the same gate", func(t *testing.T) {
		r := newRunner(t)
		r.Write(stage1File, researchText(0, 1)+twoCriteria)
		r.Finish(r.gateOnly())
		at := r.gateOnly()
		r.At(at, "gate-complete", "continue", "restart", "criteria")
		at = r.Answer(r.AnswerText(at, "criteria", "It is mine"), "restart")
		r.Equal(r.outcome(r.Finish(at)).Criteria, []string{"It is mine"})
	})
	t.Run("with other research, as a copy", func(t *testing.T) {
		r := newRunner(t)
		r.Write(stage1File, researchText(0, 1)+twoCriteria)
		at := r.AnswerText(r.gateOnly(), "criteria", "It is mine")
		r.Edit(stage1File, "It is safe", "It is sound")
		r.At(r.Answer(r.Resume(at), "restart"), "decision")
		r.Contains(r.Read(oldFile), "It is mine")
	})
}

func TestCriteriaThatNoGateShowedOpenTheClosingScreen(t *testing.T) {
	for name, research := range map[string]string{
		"It is quick":      researchText(0, 0) + twoCriteria,
		"The task is done": researchText(0, 1), // the author has to write them
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.Write(stage1File, research)
			at := r.Finish(r.Start(onStage1()))
			r.Equal(r.outcome(at).CriteriaStatus, "unseen")
			r.Contains(at.Outcome.Views[0].Text, "have not seen before", name)
			r.Contains(at.Outcome.Summary, "have not seen before", name)
		})
	}
}

func TestHowTypedCriteriaAreRead(t *testing.T) {
	for text, want := range map[string][]string{
		"- AC1: One\n- AC2: Two":         {"One", "Two"},
		"\uFEFFOne\r\nTwo\r\n":           {"One", "Two"},
		"1. One\n   more\n\n2) ac7. Two": {"One more", "Two"},
		"# Mine\n* One <!-- too -->":     {"# Mine", "One <!-- too -->"},
	} {
		testkit.T{TB: t}.Equal(readCriteria(text), want)
	}
}
