package solution

import (
	"fmt"
	"strings"

	"gatehouse/engine/agent"
)

// A designerBrief is what a designer gets besides the sources.
type designerBrief struct {
	Notes     string
	Variation variation
	// Earlier is the Alternative in force.
	Earlier string
	// Work is the design to be reworked, with the Request and the Findings that it is reworked for.
	Work, Request, Findings string
	// MayContradict has the Request carried out even against a locked field.
	MayContradict bool
}

// draftRivals begins a round whose designers start from the requirements and the survey.
func (s *session) draftRivals() (verdict, error) { return goOn, s.draftFromNothing(false) }

// reRollRivals is draftRivals with a clean sheet.
func (s *session) reRollRivals() (verdict, error) { return goOn, s.draftFromNothing(true) }

func (s *session) draftFromNothing(reRolled bool) error {
	s.ledger.Lapse(rankingPart, designPart, slicesPart)
	s.startAfresh()
	s.opening = new(s.thought)
	s.shared = s.sourcesWith(s.grounding.Background(), s.shownExcerpts())
	brief := designerBrief{Notes: s.notesUnless(reRolled)}
	if !s.input.Fresh {
		brief.Earlier = s.topic.Earlier
	}
	err := s.holdContest(func(c candidate, angle variation) (candidate, error) { return s.draftRival(c, angle, brief) })
	s.round.reRolled = reRolled
	return err
}

func (s *session) draftRival(c candidate, angle variation, brief designerBrief) (candidate, error) {
	brief.Variation = angle
	list := s.checklist()
	var err error
	c.Attempt, err = agent.Try(judge(s, agent.Task[design]{
		Key:          s.candidateKey(c),
		Role:         c.name() + ": " + c.Variation,
		Purpose:      "Candidates",
		Tier:         c.Tier,
		Looks:        true,
		Turns:        s.effort().draft.Turns,
		BytesInATurn: s.effort().draft.Bytes,
		Prompt:       prompt("designer", brief),
		Asks:         buildNoteFields,
		Enums:        agent.Enums{"anchor": list.anchors(), "file_anchor": s.citable()},
		Check:        func(d *design) []string { return s.settleDesign(d, list) },
	}))
	if err != nil {
		return candidate{}, err
	}
	return s.passHardGates(c, brief)
}

func (s *session) candidateKey(c candidate) string { return s.round.key + "/candidate/" + c.ID }

// passHardGates gives a design that fails a hard gate one revision. If that is unusable,
// the first try stands.
func (s *session) passHardGates(c candidate, brief designerBrief) (candidate, error) {
	if c.failed() || c.Value.passesHardGates() {
		return c, nil
	}
	brief.Work = work(c.Value.exhibit())
	second, err := agent.Try(s.rework(reworking{
		key: s.candidateKey(c) + "/revise", role: c.name() + ": revision", purpose: "Candidates", tier: c.Tier,
		prompt: prompt("hard_gates", brief), base: elaboration{Design: c.Value}, unmapped: true,
	}))
	if err != nil {
		return candidate{}, err
	}
	if second.Failure == "" {
		c.Value = second.Value.Made.Design
	}
	return c, nil
}

// reworkRivals begins a round in which each designer makes the requested changes to the draft.
func (s *session) reworkRivals() (verdict, error) {
	s.amendment = ""
	if s.draft.Design.Description == "" { // after a restart there may be no draft yet
		return s.draftRivals()
	}
	s.ledger.Lapse(rankingPart, slicesPart)
	s.carried = carried{}
	brief := designerBrief{
		Notes:    s.notes(),
		Work:     s.draft.work(s.checklist()),
		Request:  s.latestRequest(),
		Findings: s.ledger.Open(designPart).Brief(),
	}
	return goOn, s.holdContest(func(c candidate, angle variation) (candidate, error) { return s.reworkRival(c, angle, brief) })
}

func (s *session) latestRequest() string { return s.requests[len(s.requests)-1] }

func (s *session) reworkRival(c candidate, angle variation, brief designerBrief) (candidate, error) {
	brief.Variation = angle
	reply, err := agent.Try(s.rework(reworking{
		key: s.candidateKey(c), role: c.name() + ": " + c.Variation, purpose: "Candidates", tier: c.Tier,
		prompt: prompt("redesigner", brief), base: s.draft.elaboration,
	}))
	c.Failure = reply.Failure
	if err != nil || c.failed() {
		return c, err
	}
	c.Model = reply.Model
	c.Reworked = reply.Value.Made
	c.Value = c.Reworked.Design
	return s.passHardGates(c, brief)
}

// start returns what the candidate brings to its completion.
func (c candidate) start() elaboration {
	var e elaboration
	if c.Reworked != nil {
		e = *c.Reworked
	}
	e.Design = c.Value
	return e
}

// rivalsExhibit shows the candidates without saying which model wrote which.
func rivalsExhibit(candidates []candidate) exhibit {
	var b strings.Builder
	for _, c := range candidates {
		fmt.Fprintf(&b, "# Candidate %s\n%s\n", c.ID, c.Value.labelled())
	}
	return exhibit{Name: "candidates", Text: b.String()}
}
