package solution

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
)

// A variation pushes one candidate in its own direction, so that rivals differ.
type variation struct{ Name, Brief string }

// A candidate is one rival design, or the reason that there is none.
type candidate struct {
	ID        string   `json:"id"`
	Tier      llm.Tier `json:"tier"`
	Variation string   `json:"variation"`
	// Hash is that of the Discovery that the candidate was drafted against.
	Hash string `json:"discovery_src_hash"`
	agent.Attempt[design]
}

func (c candidate) name() string { return "Candidate " + strings.TrimPrefix(c.ID, "c") }

func (c candidate) failed() bool { return c.Failure != "" }

// usable returns the candidates that have a design.
func usable(all []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(all), candidate.failed)
}

func candidateIDs(candidates []candidate) []string {
	var ids []string
	for _, c := range candidates {
		ids = append(ids, c.ID)
	}
	return ids
}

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
	s.beginDesignRound()
	s.stage(candidatesStage)
	candidates, err := engine.Step(s.run, s.round.key+"/candidates", func(context.Context) ([]candidate, error) {
		all, err := engine.Parallel(s.input.Routine+s.input.Capable, func(i int) (candidate, error) {
			return s.draftCandidate(i, brief)
		})
		if err != nil {
			return nil, err
		}
		if len(usable(all)) == 0 {
			return nil, gates.Errorf("all_candidates_failed",
				"no candidate design came back, so nothing was written. %s. Try again, or use a stronger model", all[0].Failure)
		}
		return all, nil
	})
	if err != nil {
		return err
	}
	s.round.requests = brief.Requests
	s.round.contest = contest{candidates: candidates}
	return nil
}

// draftCandidate drafts the round's candidate with that index. The routine ones come first.
func (s *session) draftCandidate(index int, brief designBrief) (candidate, error) {
	brief.Variation = s.rev.variations[index]
	c := candidate{ID: fmt.Sprintf("c%d", index+1), Tier: llm.Routine, Variation: brief.Variation.Name, Hash: s.thought.Hash}
	if index >= s.input.Routine {
		c.Tier = llm.Capable
	}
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
		Prompt:  prompt("designer", brief),
		Enums:   agent.Enums{"anchor": list.anchors(), "file_anchor": fileAnchors(brief.Current, brief.Failed)},
		Cites:   "file_anchor",
		Check:   func(d *design) []string { return s.settleDesign(d, list) },
	}
}
