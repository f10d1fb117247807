// Package solution owns the main workflow: from a thought file, through rival
// candidates and independent checks, to an approved, sliced and recorded design.
// docs/solution.md describes it for the operator.
package solution

import (
	"embed"
	"errors"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

//go:embed prompts
var promptFiles embed.FS

// Workflow returns the workflow on the given models.
func Workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		s := &session{run: run, caller: agent.Caller{Run: run, Models: models}}
		if err := s.discover(); err != nil {
			return gates.Outcome{}, err
		}
		for next := (steer{}); ; {
			outcome, err := s.designRound(next)
			if back, ok := errors.AsType[*sentBack](err); ok {
				next = back.steer
				continue
			}
			return outcome, err
		}
	}
}

// designRound takes one design as far as it gets. The operator can send it back
// from any gate, which comes out as a *sentBack error.
func (s *session) designRound(next steer) (gates.Outcome, error) {
	s.designRounds.count++
	s.plan, s.final = plan{}, verify.Report{} // they were made for another design
	key := fmt.Sprintf("design/%d", s.designRounds.count)
	if err := s.draftDesign(key, next); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.approveDesign(key); err != nil {
		return gates.Outcome{}, err
	}
	var slicing sliceSteer
	for n := 1; ; n++ {
		key := fmt.Sprintf("%s/slices/%d", key, n)
		if err := s.slice(key, slicing); err != nil {
			return gates.Outcome{}, err
		}
		if approved, err := s.approveSlices(key, &slicing); err != nil {
			return gates.Outcome{}, err
		} else if !approved {
			continue
		}
		if ending, err := s.settleAssumptions(key); err != nil {
			return gates.Outcome{}, err
		} else if ending != nil {
			return *ending, s.withdrawDraft(key)
		}
		if err := s.finalCheck(key, &slicing); errors.Is(err, errFixSlices) {
			continue
		} else if err != nil {
			return gates.Outcome{}, err
		}
		return s.recordChosen(key)
	}
}

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	run       *engine.Run
	caller    agent.Caller
	input     Input
	topic     topic
	grounding agent.Grounded
	// thought includes the Q&A entries that this session has appended.
	thought thought.Thought
	entries []string

	draft   draft
	plan    plan
	final   verify.Report
	rulings rulings
	// requests are all the changes to the design that the operator has asked for.
	requests  []string
	approvals approvals
	// unfixed are findings of a final check that was sent back.
	unfixed []verify.Finding

	designRounds, sliceRounds history
	fileLog                   []string
	pointerAdded, recorded    bool
}

// A steer is what the next design round starts from. The zero value is a fresh start.
type steer struct {
	// revise gives the candidates the current draft and all requests so far.
	revise bool
	// findings, when there are any, go to the current draft with no new candidates.
	findings []verify.Finding
}

type sentBack struct{ steer }

func (*sentBack) Error() string { return "the design was sent back" }

func (s *session) requestChanges(text string) error {
	s.requests = append(s.requests, text)
	return &sentBack{steer{revise: true}}
}

// A history counts the rounds of the design or of its slices, and says for the audit
// trail what came of each.
type history struct {
	count int
	log   []string
}

// note adds what happened in the latest round.
func (h *history) note(event string) {
	h.log = append(h.log, fmt.Sprintf("round %d → %s", h.count, event))
}

// The stages of the timeline.
const (
	discoveryStage   = "Discovery"
	candidatesStage  = "Candidates"
	rankingStage     = "Ranking"
	coverageStage    = "Coverage"
	designStage      = "Design"
	slicesStage      = "Slices"
	assumptionsStage = "Assumptions"
	finalStage       = "Final check"
	recordStage      = "Record"
)

var stages = []string{
	discoveryStage, candidatesStage, rankingStage, coverageStage, designStage,
	slicesStage, assumptionsStage, finalStage, recordStage,
}

// stage shows where the workflow is, and flags each stage whose check was overruled.
func (s *session) stage(name string) {
	line := gates.Timeline{Stages: stages, Current: slices.Index(stages, name)}
	for _, c := range s.checks().all() {
		if c.escalated() {
			line.Flagged = append(line.Flagged, slices.Index(line.Stages, c.stage))
		}
	}
	s.run.Stage(line)
}

var prompt = agent.PromptsIn(promptFiles).Fill

// sources is what every prompt starts with.
func (s *session) sources() string { return prompt("sources", s.thought) + s.grounding.Background() }

// judge has a model do a task on the session's sources.
func judge[T any](s *session, t agent.Task[T]) (agent.Result[T], error) {
	t.Shared = s.sources()
	return agent.Do(s.caller, t)
}
