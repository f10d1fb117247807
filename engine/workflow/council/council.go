// Package council owns the workflow in which lenses argue a fork through a neutral
// facilitator, and the operator decides. docs/council.md describes it for the operator.
package council

import (
	"embed"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
)

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// council is the workflow, from the top.
func (s *session) council() (gates.Outcome, error) {
	next, err := s.frame()
	if err != nil {
		return gates.Outcome{}, err
	}
	if next != goOn {
		return s.undecided()
	}
	if err := s.convene(); err != nil {
		return gates.Outcome{}, err
	}
	for next == goOn && !s.debateOver() {
		next, err = s.holdRound()
		if err != nil {
			return gates.Outcome{}, err
		}
	}
	if next != goOn {
		return s.undecided()
	}
	return s.decide()
}

// holdRound hears the members and then the facilitator. An operator who has paused is let in after each.
func (s *session) holdRound() (verdict, error) {
	if err := s.hear(); err != nil {
		return halt, err
	}
	next, err := s.steer()
	if err != nil || next != goOn {
		return halt, err
	}
	if err := s.facilitate(); err != nil {
		return halt, err
	}
	if s.debateOver() {
		return goOn, nil
	}
	return s.steer()
}

// A verdict says whether the operator lets the council go on.
type verdict int

const (
	halt verdict = iota
	goOn
)

// How a debate can stand. The facilitator gives one of the first three.
const (
	converged    = "CONVERGED"
	anotherRound = "ANOTHER_ROUND"
	deadlock     = "DEADLOCK"
	capped       = "CAP"
)

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	run      *engine.Run
	revision revision
	caller   agent.Caller
	// input holds the seats and the cap as they are now, and any approach that a member has added.
	input Input
	// convened is the input as it was when the operator started the council.
	convened Input
	grounded agent.Grounded
	// security is the project's security model, if it has one.
	security string
	survey   survey.Survey

	rounds transcript
	// agenda is for the next round.
	agenda agenda
	// rulings are what the operator has told the council, in order.
	rulings []ruling
	// steers counts the points at which a pause could take effect.
	steers int
	// status is empty while the debate goes on.
	status string
}

func (s *session) debateOver() bool { return s.status != "" }

func (s *session) roundKey() string { return fmt.Sprintf("round/%d", len(s.rounds)) }

const (
	stageFraming     = "Set-up"
	stageSurvey      = "Survey"
	stagePositions   = "Positions"
	stageFacilitator = "Facilitator"
	stageCross       = "Debate"
	stageDecision    = "Decision"
)

func (s *session) stage(name string) {
	stages := []string{stageFraming, stagePositions, stageFacilitator, stageCross, stageDecision}
	if s.hasSurvey() {
		stages = slices.Insert(stages, 1, stageSurvey)
	}
	line := gates.Timeline{Stages: stages, Current: slices.Index(stages, name)}
	if name == stagePositions || name == stageFacilitator || name == stageCross {
		line.Pause = "change seats or rounds, or stop"
	}
	s.run.Stage(line)
	switch {
	case len(s.standing()) > 0:
		s.run.Show(func() []gates.View { return []gates.View{s.movesView(), s.positionsView()} })
	case s.survey.Exists():
		s.run.Show(s.survey.Views)
	}
}

// sources is what every prompt starts with. It holds nothing that the debate can change.
func (s *session) sources() string {
	return prompt("sources", s.input.Outcome) + s.grounded.Background() + s.survey.Background(s.caller)
}

// fork follows the sources in every prompt: the approaches, and what the operator has said so far.
func (s *session) fork() string {
	fork := prompt("fork", struct {
		Approaches []string
		Told       []string
	}{Approaches: s.input.lettered(), Told: s.told()})
	return fork + s.caller.Remarks() + "\n\n"
}
