package solution

import (
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
)

// A sliceBrief is what each model of a slicing round is given.
type sliceBrief struct {
	Design string
	sliceSteer
	Proposals []proposal
}

// cutSlices begins a slicing round, and replaces the plan with that round's.
func (s *session) cutSlices() (verdict, error) {
	return s.slicingRound(func(key string) (plan, error) {
		return s.planSlices(key, sliceBrief{Design: s.draft.text(), sliceSteer: s.round.steer})
	})
}

func (s *session) planSlices(key string, brief sliceBrief) (plan, error) {
	reply, err := judge(s, agent.Task[assessment]{
		Key:     key + "/assess",
		Role:    "Does it need slicing?",
		Purpose: "Slicing",
		Tier:    llm.Routine,
		Prompt:  prompt("revision1_assess", brief),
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

// propose has each assessor slice the design, and fails only if none can.
func (s *session) propose(key string, brief sliceBrief) ([]assessor, error) {
	return s.askAssessors(key, s.rev.assessors, func(seat assessorSeat, role string) (agent.Result[proposal], error) {
		return judge(s, agent.Task[proposal]{
			Key:     key + "/assessor/" + seat.id,
			Role:    role,
			Purpose: "Slicing",
			Tier:    seat.tier,
			Looks:   true,
			Prompt:  prompt("revision1_assessor", brief),
			Enums:   sliceEnums,
			Check:   func(p *proposal) []string { return settleSlices(&p.Slices, s.draft.list) },
		})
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
		Prompt:  prompt("revision1_consolidator", brief),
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

func (p plan) proposals() []proposal {
	var all []proposal
	for _, a := range p.assessors {
		if !a.failed() {
			all = append(all, a.Value)
		}
	}
	return all
}
