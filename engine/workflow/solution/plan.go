package solution

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// An assessment says whether the design needs slicing at all.
type assessment struct {
	Rationale string `json:"rationale" jsonschema:"two or three sentences"`
	Needed    bool   `json:"slicing_needed"`
}

// A proposal is one assessor's way of slicing the design.
type proposal struct {
	Slices []slice  `json:"slices"`
	Notes  string   `json:"notes" jsonschema:"why you cut where you did"`
	Gaps   []string `json:"gaps" jsonschema:"facts that your slices need and that neither the requirements nor the design give"`
	// Existing holds the write targets that were there already, as code found.
	Existing []string `json:"existing,omitempty"`
}

// A consolidation is the one plan that is made of the proposals.
type consolidation struct {
	Disagreements []string `json:"disagreements" jsonschema:"each point on which the proposals differed, and which way you went"`
	Slices        []slice  `json:"slices"`
	Assumptions   []string `json:"assumptions" jsonschema:"gaps that still matter, each a statement that the operator can confirm; none that the design already lists"`
	// Existing holds the write targets that were there already, as code found.
	Existing []string `json:"existing,omitempty"`
}

// A plan is the slicing that the operator is asked to approve. When no slicing is
// needed it has no slices and no check.
type plan struct {
	assessment
	consolidation
	assessors []assessor
	check     verify.Report
	// design is the text that the slices were cut for, and model is their last author's.
	design, model string
	// unchanged is what the author said on leaving the plan as it was, when asked to amend it.
	unchanged string
	// rivals are other plans for the same design, best first.
	rivals []rivalPlan
	// owed holds the requirements that were delivered before the operator edited the plan.
	owed []string
}

type assessor struct {
	ID string `json:"id"`
	agent.Attempt[proposal]
}

func (a assessor) failed() bool { return a.Failure != "" }

// text returns the plan as a model is shown it.
func (p plan) text() string {
	if !p.Needed {
		return fmt.Sprintf("The design is to be built in one piece, with no slices. %s", p.Rationale)
	}
	return agent.JSON(p.Slices)
}

// existingBefore returns the write targets that are there by the time of the slice with that index.
func (p plan) existingBefore(index int) []string {
	existing := slices.Clone(p.Existing)
	for _, earlier := range p.Slices[:index] {
		existing = append(existing, earlier.WriteTargets...)
	}
	return existing
}

// confidence says why, if it is low.
func (p plan) confidence(check checkResult) string {
	var counts []string
	for _, a := range p.assessors {
		if n := fmt.Sprint(len(a.Value.Slices)); !a.failed() && !slices.Contains(counts, n) {
			counts = append(counts, n)
		}
	}
	switch {
	case !check.Passed():
		return "low, as the check did not pass"
	case len(counts) > 1:
		return "low, as rival plans had " + strings.Join(counts, " and ") + " slices"
	}
	return "high"
}

// A sliceSteer is what a slicing round starts from.
type sliceSteer struct {
	// Current is the plan that was sent back, and empty for a fresh start.
	Current  string
	Findings []verify.Finding
	// asked holds all requests about this design's slices.
	asked []string
	// reRolled is true if the round's authors are to get no notes.
	reRolled bool
}

// Requests returns those that the round is to honour.
func (st sliceSteer) Requests() []string {
	if st.Current == "" {
		return nil
	}
	return st.asked
}

func (a *assessment) faults() []string {
	var faults agent.Faults
	faults.Need("the reply", "rationale", a.Rationale)
	return faults
}

// An assessorSeat is the place of one of the models that propose a slicing.
type assessorSeat struct {
	id   string
	tier llm.Tier
}

// slicingRound replaces the plan with the one that cut makes under the round's key.
func (s *session) slicingRound(cut func(key string) (plan, error)) (verdict, error) {
	s.stage(slicesStage)
	s.sliceRounds.count++
	s.round.slicings++
	p, err := cut(s.round.slicesKey())
	if agent.Unusable(err) {
		return goOn, gates.Errorf("slicing_failed",
			"the approved design could not be sliced, and its draft is kept. %v. Try again, or use a stronger model", err)
	}
	if err != nil {
		return goOn, err
	}
	s.plan = p
	return goOn, nil
}

// askAssessors has each seat slice the design, and fails only if none can.
func (s *session) askAssessors(key string, seats []assessorSeat, ask func(seat assessorSeat, role string) (agent.Result[proposal], error)) ([]assessor, error) {
	return engine.Step(s.run, key+"/assessors", func(context.Context) ([]assessor, error) {
		all, err := engine.Parallel(len(seats), func(i int) (assessor, error) {
			attempt, err := agent.Try(ask(seats[i], fmt.Sprintf("Slice plan %d", i+1)))
			return assessor{ID: seats[i].id, Attempt: attempt}, err
		})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all, func(a assessor) bool { return !a.failed() }) {
			return nil, gates.Errorf("slicing_failed",
				"no assessor could slice the approved design, and its draft is kept. %s. Try again, or use a stronger model", all[0].Failure)
		}
		return all, nil
	})
}

// settleConsolidation returns the plan's faults, and fills in which write targets exist.
func (s *session) settleConsolidation(c *consolidation) []string {
	c.Assumptions = slices.DeleteFunc(c.Assumptions, func(a string) bool { return a == "" })
	if faults := settleSlices(&c.Slices, s.draft.list); len(faults) > 0 {
		return faults
	}
	existing, faults := s.existingTargets(c.Slices)
	c.Existing = existing
	return faults
}
