package solution

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// An errand is what one author is to do to a draft: carry out a request, or mend findings.
type errand struct {
	key      string
	request  string
	findings review.Findings
	// mayContradict has the request carried out even against a locked field.
	mayContradict bool
}

// amendDesign is a round with no contest: one author changes the draft, and one seat checks the change.
func (s *session) amendDesign() (verdict, error) {
	request := s.takeAmendment()
	s.beginSmallRound()
	e := errand{key: s.round.key + "/amend", request: request, mayContradict: request != ""}
	if request == "" {
		e.findings = s.ledger.Open(designPart)
	}
	d, next, err := s.amended(e)
	if err != nil || next != goOn {
		return next, err
	}
	if request != "" {
		d.requests = append(slices.Clip(d.requests), request)
	}
	check := s.ofAmendment(s.coverageReview())
	return designChecked, s.reviewDesign(d.unlessSameAs(s.draft), check, s.draft.baseline(request))
}

// beginSmallRound begins a design round that leaves the slices to be brought up to date.
func (s *session) beginSmallRound() {
	if s.plan.design != "" {
		s.carried.plan = s.plan
	}
	s.beginDesignRound()
	s.stage(coverageStage)
}

func (s *session) takeAmendment() string {
	request := s.amendment
	s.amendment = ""
	return request
}

// amended returns the draft as the errand leaves it. For each locked field that it is against, the
// operator says which gives way, so that their request is neither dropped nor slipped in.
// Any other requirement gives way unasked.
func (s *session) amended(e errand) (draft, verdict, error) {
	d := s.draft
	against, err := s.change(&d, e)
	if err != nil {
		return d, goOn, err
	}
	locked, others := s.conflicts(e.request, against)
	for n := range locked {
		r := &locked[n]
		if r.answer, err = engine.Ask(s.run, conflictKey(e.key, n), s.requestConflictGate(*r, d)); err != nil {
			return d, goOn, err
		}
		switch r.answer.Choice() {
		case revise:
			s.ending = s.reviseEnding(*r)
			return d, fieldsNeedWork, nil
		case override:
			r.outcome = overridden
		case reject:
			r.outcome = rejected
		default:
			return d, goOn, engine.UnknownChoice(r.answer)
		}
	}
	s.rulings = append(s.rulings, locked...)
	if len(locked.with(rejected)) == 0 {
		s.rulings = append(s.rulings, others...)
		return d.overriding(slices.Concat(locked, others)), goOn, nil
	}
	d = s.draft
	against, err = s.change(&d, errand{key: e.key + "/within", request: e.request})
	_, others = s.conflicts(e.request, against)
	s.rulings = append(s.rulings, others...)
	return d.overriding(slices.Concat(locked.with(overridden), others)), goOn, err
}

// conflicts returns a ruling for each requirement that a request is against. The locked ones
// have no outcome until the operator gives one.
func (s *session) conflicts(request string, ids []string) (locked, others rulings) {
	for _, required := range s.checklist() {
		if !slices.Contains(ids, required.ID) {
			continue
		}
		r := ruling{assumption: assumption{Category: requestedChange, Text: request}, locked: required}
		if isLocked(required) {
			locked = append(locked, r)
			continue
		}
		r.outcome = overridden
		others = append(others, r)
	}
	return locked, others
}

func conflictKey(errand string, n int) string { return fmt.Sprintf("%s/conflict/%d", errand, n+1) }

const overriddenLead = "The operator overrode it: "

// overriding has the map say that a request beats these requirements, whatever its author wrote there.
func (d draft) overriding(all rulings) draft {
	d.Coverage = slices.Clone(d.Coverage)
	for _, r := range all {
		for i := range d.Coverage {
			if row := &d.Coverage[i]; row.Requirement == r.locked.ID {
				row.Status = covered
				row.From = none
				row.How = overriddenLead + oneLine(r.Text)
			}
		}
	}
	return d
}

func (s *session) requestConflictGate(r ruling, amended draft) gates.Gate {
	return gates.Gate{
		Kind:  "locked-conflict",
		Title: "This contradicts your " + r.locked.Section(),
		Why:   "Both cannot hold, and only you can say which gives way.",
		Choices: []gates.Choice{
			s.reviseChoice(),
			{
				ID: reject, Label: "Keep to the requirement",
				Next: "The author starts again, and does only what the requirement allows of your request.",
			},
			{
				ID: override, Label: "Make my change all the same",
				Next: "It overrides the requirement for this design, and the record says so. The thought file is not edited.",
			},
		},
		Views: []gates.View{gates.Markdown("conflict", "Conflict", r.conflictText()), amended.designView()},
	}
}

// change has one author do the errand, in d. It returns the ids of the requirements that
// a request has made the result contradict.
func (s *session) change(d *draft, e errand) (contradicts []string, err error) {
	d.list = s.checklist()
	role := "Mending the design"
	if e.request != "" {
		role = "Amending the design"
	}
	brief := designerBrief{
		Notes: s.notes(), Work: d.work(d.list), Request: e.request, Findings: e.findings.Brief(), MayContradict: e.mayContradict,
	}
	reply, err := s.rework(reworking{
		key: e.key, role: role, purpose: role, tier: llm.Capable, prompt: prompt("mender", brief),
		base: d.elaboration, responds: len(e.findings) > 0, mayContradict: e.request != "",
	})
	if err != nil {
		return nil, err
	}
	s.ledger.Hear(reply.Value.Responses)
	d.elaboration = *reply.Value.Made
	d.model = reply.Model
	if e.request == "" {
		return nil, nil
	}
	return reply.Value.Contradicts, nil
}
