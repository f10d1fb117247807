package solution

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// A slicerBrief is what each model of a slicing round is given besides the sources.
type slicerBrief struct {
	// Work holds the design, and any plan that is to be changed: for a Request, for Findings,
	// or for a DesignChange since it was cut.
	Work, Notes                     string
	Request, Findings, DesignChange string
	Proposals                       string
	// Decides is true for an assessor who also says whether any slicing is needed.
	Decides bool
}

// sliceOrAdjust slices an approved design. If that was only amended, its slices are brought up to date.
func (s *session) sliceOrAdjust() (verdict, error) {
	if s.carried.plan.design == "" {
		return s.sliceDesign()
	}
	s.plan = s.carried.plan
	return s.amendSlices()
}

// sliceDesign begins a slicing round with rival plans: from nothing, or from the plan that was sent back.
func (s *session) sliceDesign() (verdict, error) {
	steer := s.round.steer
	brief := slicerBrief{Notes: s.notesUnless(steer.reRolled), Work: work(s.draft.Design.exhibit()), Decides: s.effort().oneAssessor}
	var base consolidation
	var baseline review.Baseline
	if requests := steer.Requests(); len(requests) > 0 {
		brief.Work = s.planWork(s.plan)
		brief.Request = requests[len(requests)-1]
		brief.Findings = s.ledger.Open(slicesPart).Brief()
		base = consolidation{Slices: s.plan.Slices, Assumptions: s.plan.Assumptions}
		if len(s.plan.check.Silent) == 0 {
			baseline = s.plan.baseline(brief.Request)
		}
	} else {
		s.ledger.Lapse(slicesPart)
		s.discardSliceEdits()
		s.picks.slices = ""
	}
	return s.slicingRound(func(key string) (plan, error) {
		p, err := s.proposePlans(key, brief, base)
		if err != nil {
			return plan{}, err
		}
		return s.reviewSlices(p, s.slicingReview(key), baseline)
	})
}

// proposePlans finds out whether slices are needed, and if so makes one plan of the assessors'.
func (s *session) proposePlans(key string, brief slicerBrief, base consolidation) (plan, error) {
	p := plan{design: s.draft.text()}
	seats := s.rev.assessors
	if brief.Decides {
		seats = seats[:1]
	} else {
		reply, err := judge(s, agent.Task[assessment]{
			Key:     key + "/assess",
			Role:    "Does it need slicing?",
			Purpose: "Slicing",
			Tier:    llm.Routine,
			Prompt:  prompt("assess", brief),
			Check:   (*assessment).faults,
		})
		p.assessment = reply.Value
		if err != nil || !p.Needed {
			return p, err
		}
	}
	var err error
	p.assessors, err = s.askAssessors(key, seats, func(seat assessorSeat, role string) (agent.Result[proposal], error) {
		reply, err := s.recut(recutting{
			key: key + "/assessor/" + seat.id, role: role, tier: seat.tier,
			prompt: prompt("assessor", brief), base: base, mayBeWhole: brief.Decides,
		})
		if err != nil {
			return agent.Result[proposal]{}, err
		}
		made := reply.Value.Made
		return agent.Result[proposal]{
			Model: reply.Model,
			Value: proposal{Slices: made.Slices, Notes: reply.Value.Notes, Gaps: made.Assumptions, Existing: made.Existing},
		}, nil
	})
	if err != nil {
		return plan{}, err
	}
	return s.mergePlans(key, p, brief)
}

// mergePlans asks a model only if the proposals differ.
func (s *session) mergePlans(key string, p plan, brief slicerBrief) (plan, error) {
	proposals := slices.DeleteFunc(slices.Clone(p.assessors), assessor.failed)
	proposals = slices.CompactFunc(proposals, func(a, b assessor) bool { return reflect.DeepEqual(a.Value.Slices, b.Value.Slices) })
	if len(proposals) == 1 {
		only := proposals[0]
		p.consolidation = consolidation{Slices: only.Value.Slices, Assumptions: only.Value.Gaps, Existing: only.Value.Existing}
		p.assessment = assessment{Needed: len(p.Slices) > 0, Rationale: cmp.Or(p.Rationale, only.Value.Notes)}
		p.model = only.Model
		return p, nil
	}
	for _, a := range proposals {
		brief.Proposals += fmt.Sprintf("# Proposal %s\n\n%s\nNotes: %s\nGaps: %s\n\n",
			a.ID, sliceLines(a.Value.Slices), a.Value.Notes, cmp.Or(strings.Join(a.Value.Gaps, " "), none))
	}
	reply, err := s.recut(recutting{
		key: key + "/consolidate", role: "Merging the slice plans", tier: llm.Capable,
		prompt: prompt("consolidator", brief), proposals: proposals,
	})
	if err != nil {
		return plan{}, err
	}
	p.consolidation = *reply.Value.Made
	p.model = reply.Model
	p.rivals = rivalsOf(p.assessors, reply.Value.StartFrom)
	return p, nil
}

// amendSlices is a slicing round with no rival plans: one author changes the plan, and one seat checks the change.
func (s *session) amendSlices() (verdict, error) {
	request := s.takeAmendment()
	var findings review.Findings
	if request == "" {
		findings = s.ledger.Open(slicesPart)
	}
	return s.slicingRound(func(key string) (plan, error) {
		p := s.plan
		if request == "" && len(findings) == 0 && p.design == s.draft.text() {
			return p, nil
		}
		if err := s.changeSlices(&p, key+"/amend", request, findings); err != nil {
			return plan{}, err
		}
		return s.reviewSlices(p, s.ofAmendment(s.slicingReview(key)), s.plan.baseline(request))
	})
}

// changeSlices has one author carry out a request, mend findings or follow an amended design, in p.
func (s *session) changeSlices(p *plan, key, request string, findings review.Findings) error {
	was := p.lines()
	brief := slicerBrief{
		Work: s.planWork(*p), Notes: s.notes(),
		Request: request, Findings: findings.Brief(), DesignChange: review.Changes(p.design, s.draft.text()),
	}
	role := "Mending the slices"
	if len(findings) == 0 {
		role = "Amending the slices"
	}
	reply, err := s.recut(recutting{
		key: key, role: role, tier: llm.Capable, prompt: prompt("slice_mender", brief), base: p.consolidation,
		responds: len(findings) > 0, mayBeWhole: request != "" || !p.Needed,
	})
	if err != nil {
		return err
	}
	s.ledger.Hear(reply.Value.Responses)
	p.consolidation = *reply.Value.Made
	if needed := len(p.Slices) > 0; needed != p.Needed {
		p.assessment = assessment{Needed: needed, Rationale: reply.Value.Notes}
	}
	if p.design != s.draft.text() {
		p.rivals = nil // they were cut for the design as it was
	}
	p.design = s.draft.text()
	p.model = reply.Model
	p.unchanged = ""
	if request != "" && p.lines() == was {
		p.unchanged = cmp.Or(reply.Value.Notes, noReason)
	}
	return nil
}

// reviewSlices returns p once it has been checked and mended.
func (s *session) reviewSlices(p plan, check review.Check, baseline review.Baseline) (plan, error) {
	if !p.Needed {
		// A finding about building in one piece is still true of a plan that does so.
		if s.plan.Needed {
			s.ledger.Lapse(slicesPart)
		}
		p.check = verify.Report{}
		return p, nil
	}
	subject := func() review.Subject {
		return review.Subject{
			Shown:  s.planWork(p),
			Text:   p.checkedText(),
			Author: p.model,
			Views:  func() []gates.View { return []gates.View{p.view(), s.draft.designView()} },
		}
	}
	outcome, err := check.Run(s.caller, subject(), baseline, review.Author{
		Next: "The slices are mended, and a fresh checker looks at the change.",
		Mend: func(key string, findings review.Findings) (review.Subject, error) {
			err := s.changeSlices(&p, key, "", findings)
			return subject(), err
		},
	})
	p.check = outcome.Report
	return p, err
}

func (p plan) checkedText() string { return p.design + p.lines() }

// planWork shows the design and a plan for it, and then whatever more is given.
func (s *session) planWork(p plan, more ...exhibit) string {
	return work(append([]exhibit{s.draft.Design.exhibit(), {Name: "current plan", Text: p.lines()}}, more...)...)
}

// lines returns the plan with a line to each slice, and says which of its files are new.
func (p plan) lines() string {
	if !p.Needed {
		return p.text() + "\n"
	}
	var created []string
	for i, sl := range p.Slices {
		created = append(created, sl.creates(p.existingBefore(i))...)
	}
	var b strings.Builder
	b.WriteString(sliceLines(p.Slices))
	for i, text := range p.Assumptions {
		fmt.Fprintf(&b, "[%s] %s\n", planAssumptionLabel(i), text)
	}
	fmt.Fprintf(&b, "The program found that these write targets do not exist yet: %s\n", cmp.Or(strings.Join(created, ", "), none))
	return b.String()
}

func sliceLines(all []slice) string {
	var b strings.Builder
	for _, sl := range all {
		b.WriteString(oneLine(agent.JSON(sl)) + "\n")
	}
	return b.String()
}

// baseline is what has been checked of the plan, for a change that was asked for in those words.
func (p plan) baseline(asked string) review.Baseline {
	if !p.Needed {
		return review.Baseline{}
	}
	return review.Baseline{Text: p.checkedText(), Report: p.check, Asked: asked}
}

func (s *session) slicingReview(key string) review.Check {
	check := s.newReview(key, "Slicing", verify.CheckClass, slicesPart)
	check.Settled = designPart
	check.Later = finalName
	check.Against = s.thought.Outcome +
		"; the slices deliver the whole design: each is coherent, has one reason to change, fits one session, has an acceptance check and names the files that it writes, and a verification closes the plan"
	check.Requirements = job("check_slices_requirements", nil, review.Look{})
	check.Code = job("check_slices_code", nil, s.effort().probe)
	check.SpareMend = true
	return check
}
