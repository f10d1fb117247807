package solution

import (
	"context"
	"fmt"
	"slices"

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

func (p plan) proposals() []proposal {
	var all []proposal
	for _, a := range p.assessors {
		if !a.failed() {
			all = append(all, a.Value)
		}
	}
	return all
}

func (p plan) confidence() string {
	counts := map[int]bool{}
	for _, a := range p.assessors {
		counts[len(a.Value.Slices)] = true
	}
	switch {
	case !p.check.Passed():
		return "low"
	case len(counts) > 1:
		return "low, as the plans differed"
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
}

// Requests returns those that the round is to honour.
func (st sliceSteer) Requests() []string {
	if st.Current == "" {
		return nil
	}
	return st.asked
}

// A sliceBrief is what each model of a slicing round is given.
type sliceBrief struct {
	Design string
	sliceSteer
	Proposals []proposal
}

// cutSlices begins a slicing round, and replaces the plan with that round's.
func (s *session) cutSlices() (verdict, error) {
	s.stage(slicesStage)
	s.sliceRounds.count++
	s.round.slicings++
	p, err := s.planSlices(s.round.slicesKey(), sliceBrief{Design: s.draft.text(), sliceSteer: s.round.steer})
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

func (s *session) planSlices(key string, brief sliceBrief) (plan, error) {
	reply, err := judge(s, agent.Task[assessment]{
		Key:     key + "/assess",
		Role:    "Does it need slicing?",
		Purpose: "Slicing",
		Tier:    llm.Routine,
		Prompt:  prompt("assess", brief),
		Check:   (*assessment).faults,
	})
	if err != nil {
		return plan{}, err
	}
	p := plan{assessment: reply.Value}
	if !p.Needed {
		return p, nil
	}
	p.assessors, err = s.propose(key, brief)
	if err != nil {
		return plan{}, err
	}
	brief.Proposals = p.proposals()
	return s.consolidateAndCheck(key, p, brief)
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

// propose has each assessor slice the design, and fails only if none can.
func (s *session) propose(key string, brief sliceBrief) ([]assessor, error) {
	seats := s.rev.assessors
	assess := func(i int) (assessor, error) {
		attempt, err := agent.Try(judge(s, agent.Task[proposal]{
			Key:     key + "/assessor/" + seats[i].id,
			Role:    fmt.Sprintf("Slice plan %d", i+1),
			Purpose: "Slicing",
			Tier:    seats[i].tier,
			Looks:   true,
			Prompt:  prompt("assessor", brief),
			Enums:   sliceEnums,
			Check:   func(p *proposal) []string { return settleSlices(&p.Slices, s.draft.list) },
		}))
		return assessor{ID: seats[i].id, Attempt: attempt}, err
	}
	return engine.Step(s.run, key+"/assessors", func(context.Context) ([]assessor, error) {
		all, err := engine.Parallel(len(seats), assess)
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

// consolidateAndCheck completes p with slices that are made of its proposals.
func (s *session) consolidateAndCheck(key string, p plan, brief sliceBrief) (plan, error) {
	subject, err := s.consolidate(key+"/consolidate", &p, brief)
	if err != nil {
		return plan{}, err
	}
	requests := brief.Requests()
	p.check, err = s.slicingCheck(key, requests).Run(s.caller, subject, verify.Producer{
		Next: "The slices are revised with the findings, and fresh checkers look again.",
		Revise: func(key string, findings []verify.Finding) (verify.Subject, error) {
			brief.sliceSteer = sliceSteer{Current: p.text(), Findings: findings, asked: requests}
			return s.consolidate(key, &p, brief)
		},
	})
	return p, err
}

// consolidate replaces the slices of p, and returns them as the checkers see them.
func (s *session) consolidate(key string, p *plan, brief sliceBrief) (verify.Subject, error) {
	reply, err := judge(s, agent.Task[consolidation]{
		Key:     key,
		Role:    "Merging the slice plans",
		Purpose: "Slicing",
		Tier:    llm.Capable,
		Prompt:  prompt("consolidator", brief),
		Enums:   sliceEnums,
		Check:   s.settleConsolidation,
	})
	if err != nil {
		return verify.Subject{}, err
	}
	p.consolidation = reply.Value
	return verify.Subject{
		Artifact: "# The approved design\n\n" + brief.Design + "\n# The slices\n\n" + p.text(),
		Author:   reply.Model,
		Views:    verify.Showing(p.view(), s.draft.designView()),
	}, nil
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

func (s *session) slicingCheck(key string, requests []string) verify.Check {
	check := s.newCheck(key, "Slicing", verify.CheckClass, slices.Concat(s.draft.requests, requests))
	check.Rounds = s.rev.rounds.slicing
	check.Against = s.thought.Outcome +
		"; the slices, not the design, are under review: each is coherent, has one reason to change, fits one session and uses the stronger model only for a reason, and a verification closes the plan"
	claims := []string{
		"Together the slices deliver every decision of the design, and nothing that it does not call for.",
		"Each slice is one coherent piece with one reason to change.",
		"Each slice can be built and tested in one working session by the model that it names.",
		"Where a slice asks for the more capable model, its reason is a real difficulty.",
		"Each slice depends on all that it needs, so that it works as soon as it is built.",
		"The closing slice would show whether the Desired Outcome has been reached.",
	}
	if len(requests) > 0 {
		claims = append(claims, "Each change to the slices that the operator asked for is made, unless a later request rules it out.")
	}
	check.Claims = verify.Claims(claims...)
	return check
}
