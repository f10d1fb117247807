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

type sliceBrief struct {
	Design string
	sliceSteer
	Proposals []proposal
}

// slice replaces s.plan with this round's.
func (s *session) slice(key string, next sliceSteer) error {
	s.stage("Slices")
	s.sliceRounds.count++
	p, err := s.planSlices(key, sliceBrief{Design: s.draft.Design.markdown(s.draft.list, 2), sliceSteer: next})
	if agent.Unusable(err) {
		return gates.Errorf("slicing_failed", "the approved design could not be sliced, and its draft is kept. %v. Try again, or use a stronger model", err)
	}
	s.plan = p
	return err
}

func (s *session) planSlices(key string, brief sliceBrief) (p plan, err error) {
	first, err := judge(s, agent.Task[assessment]{
		Key: key + "/assess", Role: "Does it need slicing?", Purpose: "Slicing", Tier: llm.Routine, Prompt: prompt("assess", brief),
		Check: func(a *assessment) []string {
			var faults agent.Faults
			faults.Need("the reply", "rationale", a.Rationale)
			return faults
		},
	})
	if p.assessment = first.Value; err != nil || !p.Needed {
		return p, err
	}
	if p.assessors, err = s.assess(key, brief); err != nil {
		return p, err
	}
	for _, a := range p.assessors {
		if a.Failure == "" {
			brief.Proposals = append(brief.Proposals, a.Value)
		}
	}
	consolidate := func(key string) (verify.Subject, error) {
		reply, err := judge(s, agent.Task[consolidation]{
			Key: key, Role: "Merging the slice plans", Purpose: "Slicing", Tier: llm.Capable, Prompt: prompt("consolidator", brief), Enums: sliceEnums,
			Check: func(c *consolidation) []string {
				c.Assumptions = slices.DeleteFunc(c.Assumptions, func(a string) bool { return a == "" })
				faults := settleSlices(&c.Slices, s.draft.list)
				if len(faults) == 0 {
					c.Existing, faults = s.existingTargets(c.Slices)
				}
				return faults
			},
		})
		p.consolidation = reply.Value
		return verify.Subject{
			Artifact: "# The approved design\n\n" + brief.Design + "\n# The slices\n\n" + p.text(),
			Author:   reply.Model,
			Views:    verify.Showing(p.view(), s.draft.designView()),
		}, err
	}
	subject, err := consolidate(key + "/consolidate")
	if err != nil {
		return p, err
	}
	requests := brief.Requests()
	p.check, err = s.slicingCheck(key, requests).Run(s.caller, subject, verify.Producer{
		Next: "The slices are revised with the findings, and fresh checkers look again.",
		Revise: func(key string, findings []verify.Finding) (verify.Subject, error) {
			brief.sliceSteer = sliceSteer{Current: p.text(), Findings: findings, asked: requests}
			return consolidate(key)
		},
	})
	return p, err
}

func (s *session) assess(key string, brief sliceBrief) ([]assessor, error) {
	seats := []struct {
		id   string
		tier llm.Tier
	}{{"routine-1", llm.Routine}, {"more_capable-1", llm.Capable}}
	return engine.Step(s.run, key+"/assessors", func(context.Context) ([]assessor, error) {
		all, err := engine.Parallel(len(seats), func(i int) (assessor, error) {
			attempt, err := agent.Try(judge(s, agent.Task[proposal]{
				Key: key + "/assessor/" + seats[i].id, Role: fmt.Sprintf("Slice plan %d", i+1), Tier: seats[i].tier, Purpose: "Slicing", Looks: true,
				Prompt: prompt("assessor", brief), Enums: sliceEnums,
				Check: func(p *proposal) []string { return settleSlices(&p.Slices, s.draft.list) },
			}))
			return assessor{seats[i].id, attempt}, err
		})
		if err == nil && !slices.ContainsFunc(all, func(a assessor) bool { return a.Failure == "" }) {
			return nil, gates.Errorf("slicing_failed", "no assessor could slice the approved design, and its draft is kept. %s. Try again, or use a stronger model", all[0].Failure)
		}
		return all, err
	})
}

func (s *session) slicingCheck(key string, requests []string) verify.Check {
	check := s.newCheck(key, "Slicing", verify.CheckClass, slices.Concat(s.draft.requests, requests))
	check.Against = s.thought.Outcome + "; the slices, not the design, are under review: each is coherent, has one reason to change, fits one session and uses the stronger model only for a reason, and a verification closes the plan"
	check.Claims = verify.Claims(
		"Together the slices deliver every decision of the design, and nothing that it does not call for.",
		"Each slice is one coherent piece with one reason to change.",
		"Each slice can be built and tested in one working session by the model that it names.",
		"Where a slice asks for the more capable model, its reason is a real difficulty.",
		"Each slice depends on all that it needs, so that it works as soon as it is built.",
		"The closing slice would show whether the Desired Outcome has been reached.",
	)
	if len(requests) > 0 {
		check.Claims = append(check.Claims, verify.Claim{ID: "C7", Text: "Each change to the slices that the operator asked for is made, unless a later request rules it out."})
	}
	return check
}

// approveSlices sets next for another round unless the operator approves.
func (s *session) approveSlices(key string, next *sliceSteer) (approved bool, err error) {
	answer, err := engine.Ask(s.run, key+"/approval", s.sliceGate())
	if err != nil {
		return false, err
	}
	s.sliceRounds.log = append(s.sliceRounds.log, roundLine(s.sliceRounds.count, answer))
	switch answer.Choice() {
	case approve:
		s.approvals.slices = answer
	case requestChanges:
		*next = sliceSteer{Current: s.plan.text(), asked: append(next.asked, answer.Feedback())}
	case reRoll:
		*next = sliceSteer{asked: next.asked}
	}
	return answer.Choice() == approve, nil
}

func (a assessor) failed() bool { return a.Failure != "" }
