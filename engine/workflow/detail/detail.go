// Package detail owns the workflow from a task, through a specialist's research and
// the operator's answers, to a blueprint. docs/detail.md describes it for the operator.
package detail

import (
	"embed"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

//go:embed prompts specialists
var files embed.FS

var prompt = agent.PromptsIn(files).Fill

// detail is the workflow, from the top.
func (s *session) detail() (gates.Outcome, error) {
	if err := s.research(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.load(); err != nil {
		return gates.Outcome{}, err
	}
	if s.found.Blueprint {
		return s.nothingToDo()
	}
	if err := s.takeUp(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.compareItems(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.askAssumptions(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.askDecisions(); err != nil {
		return gates.Outcome{}, err
	}
	if s.input.GateOnly {
		return s.gateComplete()
	}
	return s.writeBlueprint()
}

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	run      *engine.Run
	revision revision
	caller   agent.Caller
	input    Input
	grounded agent.Grounded

	found found
	sheet sheet
	// criteriaSeen is true once a gate has shown the criteria, and criteriaOffered once one has let them be corrected.
	criteriaSeen, criteriaOffered bool
	conflicts                     conflicts
	ledger                        review.Ledger
	handEdits                     []handEdit
	// news opens the next gate.
	news string
	// notes go into the blueprint and the summary.
	notes []string
}

const (
	stageResearch    = "Research"
	stageAssumptions = "Assumptions"
	stageDecisions   = "Decisions"
	stageBlueprint   = "Blueprint"
	stageCheck       = "Check"
)

func (s *session) stage(name string) {
	stages := []string{stageResearch, stageAssumptions, stageDecisions}
	if !s.input.GateOnly {
		stages = append(stages, stageBlueprint, stageCheck)
	}
	s.run.Stage(gates.Timeline{Stages: stages, Current: slices.Index(stages, name)})
}

// warn tells the operator now, and again at the next gate, which may cover the notice at once.
func (s *session) warn(text string) {
	s.run.Notify(true, "%s", text)
	s.news += text + " "
}
