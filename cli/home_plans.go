package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
	"gatehouse/tui"
)

// This file has the home screen's share of the plans that coding agents hand in.

const planVerb = "plan"

func planEntry(p app.WaitingPlan) tui.Entry {
	p.Title = filepath.Base(p.Dir) + ": " + p.Title
	entry := sessionEntry(p.State)
	entry.ID = planVerb + " " + p.Session
	entry.Opens = "review"
	entry.Calls = p.Awaited && !p.OnScreen
	entry.Waiting = entry.Waiting || entry.Calls
	standing := p.Agent + " waits for your verdict."
	switch {
	case !p.Awaited:
		standing = app.Unawaited(p.Agent)
	case p.OnScreen && p.Gate != nil:
		standing += " It is open on another screen, and moves here if you open it."
	}
	entry.Detail += "\n" + markdown.Inline(standing+" It works in "+p.Dir+".")
	return entry
}

// onlyAwaitedPlan returns the session that somebody who runs a bare gatehouse has come for, or "".
func (in *invocation) onlyAwaitedPlan() string {
	plans := slices.DeleteFunc(in.app.WaitingPlans(), func(p app.WaitingPlan) bool { return !p.Awaited })
	if len(plans) != 1 {
		return ""
	}
	return plans[0].Session
}

// openPlan comes back to the home screen, where the agent's next round will arrive.
func (in *invocation) openPlan(ctx context.Context, id string) (visit, error) {
	in.comesHome = true
	defer func() { in.comesHome = false }()
	e, err := in.app.Resume(ctx, id, app.Settings{})
	switch {
	case err != nil:
		return visit{}, err
	case e.Session != id: // it was handed over, and that work has had its own ending
		return visit{leaves: true}, in.finish(ctx, e, nil)
	case e.Over:
		next := cmp.Or(e.Note, "Leave this open, and the next plan appears here.")
		return visit{note: e.Outcome.Message + " " + next, passed: in.plansFromBefore(e.Updated)}, nil
	case e.Note != "":
		return visit{note: e.Note}, nil
	}
	return visit{note: "The plan still waits, and what you typed is kept."}, nil
}

// plansFromBefore returns the entries of the plans that were waiting by the time of a verdict. If one of those
// opened by itself, it could pass for the plan that has just been answered.
func (in *invocation) plansFromBefore(answered time.Time) []string {
	var ids []string
	for _, p := range in.app.WaitingPlans() {
		if p.Since.Before(answered) {
			ids = append(ids, planEntry(p).ID)
		}
	}
	return ids
}

// printWaitingPlans names those that a list of the project's own sessions lacks.
func (in *invocation) printWaitingPlans(listed []gates.State) {
	for _, p := range in.app.WaitingPlans() {
		if !slices.ContainsFunc(listed, func(s gates.State) bool { return s.Session == p.Session }) {
			line := fmt.Sprintf("A plan from %s waits in %s: %s. Run `gatehouse resume %s`.", p.Agent, p.Dir, p.Title, p.Session)
			fmt.Println(safetext.Line(line))
		}
	}
}
