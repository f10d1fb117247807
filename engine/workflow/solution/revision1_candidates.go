package solution

import (
	"maps"
	"slices"

	"gatehouse/engine/agent"
)

// A designBrief is what a designer gets besides the requirements.
type designBrief struct {
	Variation variation
	// Earlier is the Alternative in force, and Current the draft that was sent back.
	Earlier  string
	Current  *design
	Requests []string
	// Failed is the designer's own first try, when it failed a hard gate.
	Failed *design
}

// draftAfresh begins a round whose designers get neither a draft nor the operator's notes.
func (s *session) draftAfresh() (verdict, error) {
	var brief designBrief
	if !s.input.Fresh {
		brief.Earlier = s.topic.Earlier
	}
	return goOn, s.draftCandidates(brief)
}

// draftFromRequests begins a round whose designers get the draft and all requests so far.
func (s *session) draftFromRequests() (verdict, error) {
	brief := designBrief{Requests: s.requests}
	if s.draft.Design.Description != "" { // after a restart there may be no draft yet
		brief.Current = new(s.draft.Design)
	}
	return goOn, s.draftCandidates(brief)
}

func (s *session) draftCandidates(brief designBrief) error {
	err := s.holdContest(func(c candidate, angle variation) (candidate, error) { return s.draftCandidate(c, angle, brief) })
	s.round.requests = brief.Requests
	return err
}

func (s *session) draftCandidate(c candidate, angle variation, brief designBrief) (candidate, error) {
	brief.Variation = angle
	first, err := agent.Try(judge(s, s.designerTask(c, brief)))
	if err != nil {
		return candidate{}, err
	}
	c.Attempt = first
	if c.failed() || c.Value.passesHardGates() {
		return c, nil
	}
	return s.reviseCandidate(c, brief)
}

// reviseCandidate gives a design that fails a hard gate one revision. If that is
// unusable, the first try stands.
func (s *session) reviseCandidate(c candidate, brief designBrief) (candidate, error) {
	brief.Failed = new(c.Value)
	task := s.designerTask(c, brief)
	task.Key += "/revise"
	task.Role = c.name() + ": revision"
	task.Looks = false
	second, err := agent.Try(judge(s, task))
	if err != nil {
		return candidate{}, err
	}
	if second.Failure == "" {
		c.Attempt = second
	}
	return c, nil
}

func (s *session) designerTask(c candidate, brief designBrief) agent.Task[design] {
	list := s.checklist()
	return agent.Task[design]{
		Key:     s.round.key + "/candidate/" + c.ID,
		Role:    c.name() + ": " + c.Variation,
		Purpose: "Candidates",
		Tier:    c.Tier,
		Looks:   true,
		Prompt:  prompt("revision1_designer", brief),
		Enums:   agent.Enums{"anchor": list.anchors(), "file_anchor": fileAnchors(brief.Current, brief.Failed)},
		Cites:   "file_anchor",
		Check:   func(d *design) []string { return s.settleDesign(d, list) },
	}
}

// fileAnchors returns the lines that a model may cite without reading them, because
// the designs that it is given cite them.
func fileAnchors(given ...*design) []string {
	anchors := []string{none}
	for _, d := range given {
		if d != nil {
			anchors = append(anchors, slices.Collect(maps.Keys(d.Lines))...)
		}
	}
	slices.Sort(anchors)
	return slices.Compact(anchors)
}

// Reply returns the design without what code added, as a model is shown it.
func (d design) Reply() design {
	d.Lines = nil
	return d
}
