package e2e

import (
	"slices"
	"testing"
)

var councilArgs = []string{"council", "A status shows within a second", "--approach", "Read from Postgres", "--approach", "Keep a cache"}

func (w *world) council(flags ...string) outcome {
	w.Helper()
	return w.begin(slices.Concat(councilArgs, flags)...)
}

func TestACouncilQuotesItsPriceAndDecliningIsNoFailure(t *testing.T) {
	w := newWorld(t)
	o := w.council("--price", "large=3,15", "--price", "small=1,1")
	w.Contains(o.shown(), "13 turns (3 seats, 3 rounds)", "$0.")
	w.ended(w.answer(o, "rounds", "--text", "0"), 2, "waiting", "invalid_answer")
	w.ended(w.answer(o, "decline"), 0, "stopped", "")
	w.Equal(w.Model.Count(""), 0)
}

func TestACouncilTakesItsCapItsPlanAndAPauseFromFlags(t *testing.T) {
	w := newWorld(t)
	w.Write("PLAN.md", "# Plan\n")
	o := w.answer(w.council("--rounds", "1", "--plan", "PLAN.md"), "start", "--pause")
	w.at(o, "paused")
	o = w.answer(o, "continue")
	w.Contains(o.shown(), "unresolved: the round cap is reached")
	w.ended(w.answer(o, "B", "--text", "peaks hurt"), 0, "done", "")
	w.Contains(w.Read("PLAN.md"), "# Plan\n\n## Decision: A status")
}
