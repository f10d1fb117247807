package app

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

// called returns the model of each call for a step, sorted.
func (w *world) called(step string) []string {
	var names []string
	for _, call := range w.Model.Made(step) {
		names = append(names, call.Model)
	}
	slices.Sort(names)
	return names
}

func TestRigorAndCountsSetWhoIsCalled(t *testing.T) {
	for name, c := range map[string]struct {
		tuning            Tuning
		variable          string
		candidates, final string
		record            string
	}{
		"the default": {candidates: "large small", final: "large small", record: "standard (the default)"},
		"thorough": {
			tuning: Tuning{Rigor: "Thorough"}, variable: "light",
			candidates: "large small", final: "large small small small", record: "gate (--sonnet 3 --opus 1)",
		},
		"light": {variable: "light", candidates: "small", final: "large", record: "light (from GATEHOUSE_RIGOR)"},
		"minimal": {
			tuning:     Tuning{Rigor: "minimal"},
			candidates: "small", final: "small", record: "Selector ranking: not run, because there was one candidate",
		},
		"a total beats the cap": {
			tuning:     Tuning{Rigor: "minimal", Candidates: new(3)},
			candidates: "large small small", final: "small", record: "Selector evaluated 3 candidates",
		},
		"a count for each tier": {
			tuning:     Tuning{Routine: new(0), Capable: new(2)},
			candidates: "large large", final: "large small", record: "c1 (fewest parts, large)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.setenv("GATEHOUSE_RIGOR", c.variable)
			w.finish(w.start(Solution{Tuning: c.tuning}))
			w.Equal(w.called("/candidate/"), strings.Fields(c.candidates))
			w.Equal(w.called("/final/"), strings.Fields(c.final))
			w.Contains(w.Read(designFile), c.record)
		})
	}
}

func TestADesignThatNeedsNoSlicing(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("/assess$", `{"rationale":"It is one small change.","slicing_needed":false}`)
	e := w.until(w.start(Solution{}), "slice-approval")
	w.Contains(testkit.Shown(e.Gate), "It is one small change.")
	e = w.finish(e)
	w.Contains(string(e.Outcome.Result), `"slices":[]`, "assess-first-short-circuit")
	w.Equal(w.Model.Count("/assessor/|/consolidate|/slices/1/check"), 0)
	w.Contains(w.Read(designFile), "No slicing is needed. It is one small change.")
	w.Lacks(w.Read(designFile), "| ID |")

	_, err := w.app().Start(t.Context(), Detail{Slice: Slice{ID: "S1"}}, Sight{}, w.settings())
	w.refused(err, "bad_usage", "built in one piece")

	offer := e.Outcome.Offers[0].Handoff
	w.Equal(TakesWholeDesign(offer), true)
	detailed := w.finish(w.start(takeDetail(offer, offer.File)))
	w.Contains(w.Model.Prompt("^stage1/study$"), "Build the whole design in webhook-retries_DESIGN.md.", "add no message broker")
	w.Contains(string(detailed.Outcome.Result), "--design "+designFile+`"`, "blueprints/webhook-retries.md")
}

func TestAFailedHardGateEarnsOneRevisionAndRanksLast(t *testing.T) {
	w := newWorld(t)
	w.Model.Swaps("/candidate/c2$", `"passed":true`, `"passed":false`)
	w.Model.On("/selector/.*/repair", func(c *testkit.Call) {
		c.Reply = strings.NewReplacer(`"rank":1`, `"rank":2`, `"rank":2`, `"rank":1`).Replace(c.Reply)
	})
	w.Contains(string(w.finish(w.start(Solution{})).Outcome.Result), `"chosen_candidate_id":"c1"`)
	w.Equal(w.Model.Count("/candidate/c2"), 2)
	w.Contains(w.Model.Prompt("/selector/forward/repair/1"), "c2 fails a hard gate")
	w.Contains(w.Model.Prompt("/selector/backward/repair/1"), "c2 fails a hard gate")
}

func TestASolutionSaysWhenItsWorktreeHasAnotherThoughtFile(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	enter := func() *draft {
		d := w.app().newDraft(w.app().Project())
		o, err := Solution{Worktree: true}.open(t.Context(), d)
		w.Must(err)
		w.Must(o.ready())
		w.Equal(d.dir, filepath.Join(w.Dir, ".gatehouse/worktrees/webhook-retries"))
		return d
	}
	w.Equal(enter().note, "")
	w.Edit(thoughtFile, "Thirty days", "Seven days")
	w.Contains(enter().note, "this session uses that: .gatehouse/worktrees/webhook-retries/"+thoughtFile)
}
