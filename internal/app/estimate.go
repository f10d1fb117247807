package app

import (
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/engine/workflow/clarify"
	"gatehouse/engine/workflow/council"
	"gatehouse/engine/workflow/design"
	"gatehouse/engine/workflow/detail"
	"gatehouse/engine/workflow/solution"
	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/models"
	"gatehouse/internal/workflow/planreview"
)

// Estimate returns about what a new session of a workflow spends from start to finish, on the
// models that it would get. An empty rigor is the project's, and only solution and detail heed it.
// It calls no service. If no model has been chosen yet, the cost is unknown.
func (a *App) Estimate(workflow, rigor string) (gates.Estimate, error) {
	w, err := a.workflow(workflow)
	if err != nil {
		return gates.Estimate{}, err
	}
	local, err := config.LoadProject(a.Project().Top)
	if err != nil {
		return gates.Estimate{}, err
	}
	chosenRigor, _, err := config.ChooseRigor(rigor, a.caller.Env, local)
	if err != nil {
		return gates.Estimate{}, err
	}
	chosen, err := a.provide(supply{}, Settings{}, false)
	if models.Missing(err) {
		chosen = chosen.lacking(err)
	} else if err != nil {
		return gates.Estimate{}, err
	}
	return w.estimate(prospect{rigor: chosenRigor, project: local, models: chosen.models}), nil
}

// estimateOf prices a whole session on this one's models, which a hand-off inherits. It returns nil if it cannot.
func (s *Session) estimateOf(workflow string) *gates.Estimate {
	local, _ := config.LoadProject(s.project.Top) // a fault of the config is reported when the session starts
	rigor, _, err := config.ChooseRigor("", s.app.caller.Env, local)
	w, unknown := s.app.workflow(workflow)
	if err != nil || unknown != nil || w.estimate == nil {
		return nil
	}
	return new(w.estimate(prospect{rigor: rigor, project: local, models: s.supply.models}))
}

// A prospect is what is known of a session before its task is.
type prospect struct {
	rigor   verify.Rigor
	project config.Project
	models  llm.Models
}

func estimateClarify(p prospect) gates.Estimate { return clarify.Estimate(clarify.Input{}, p.models) }

func estimateSolution(p prospect) gates.Estimate {
	routine, capable := Tuning{}.candidates(p.rigor)
	return solution.Estimate(solution.Input{Rigor: p.rigor, Routine: routine, Capable: capable}, p.models)
}

func estimateDetail(p prospect) gates.Estimate {
	return detail.Estimate(detail.Input{Rigor: p.rigor}, p.models)
}

func estimateDesign(p prospect) gates.Estimate { return design.Estimate(design.Input{}, p.models) }

func estimateCouncil(p prospect) gates.Estimate {
	return council.Estimate(council.Input{Lenses: council.Lenses(p.project.Lenses), Rounds: DefaultRounds}, p.models)
}

func estimateSolve(p prospect) gates.Estimate { return solve.Estimate(solve.Input{}, p.models) }

func estimateReview(p prospect) gates.Estimate {
	return planreview.Estimate(planreview.Input{Check: true}, p.models)
}
