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

// A candidate is one rival design, or the reason that there is none.
type candidate struct {
	ID        string   `json:"id"`
	Tier      llm.Tier `json:"tier"`
	Variation string   `json:"variation"`
	// Hash is that of the Discovery that the candidate was drafted against.
	Hash string `json:"discovery_src_hash"`
	agent.Attempt[design]
	// Reworked is set for a candidate that began as the current draft. It carries on that
	// draft's coverage map and change log.
	Reworked *elaboration `json:"reworked,omitempty"`
	// twin is the id of an earlier candidate that has the very same design.
	twin string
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

// holdContest begins a design round, and has its candidates drafted side by side. The routine ones come first.
func (s *session) holdContest(write func(candidate, variation) (candidate, error)) error {
	s.beginDesignRound()
	s.stage(candidatesStage)
	candidates, err := engine.Step(s.run, s.round.key+"/candidates", func(context.Context) ([]candidate, error) {
		all, err := engine.Parallel(s.input.Routine+s.input.Capable, func(i int) (candidate, error) {
			angle := s.rev.variations[i]
			c := candidate{ID: fmt.Sprintf("c%d", i+1), Tier: llm.Routine, Variation: angle.Name, Hash: s.thought.Hash}
			if i >= s.input.Routine {
				c.Tier = llm.Capable
			}
			return write(c, angle)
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
	s.round.contest = contest{candidates: candidates}
	return err
}

// markTwins has each candidate that repeats an earlier one say so.
func (c *contest) markTwins() {
	first := map[string]string{}
	for i, cand := range c.candidates {
		if cand.failed() {
			continue
		}
		words := oneLine(cand.Value.labelled())
		c.candidates[i].twin = first[words]
		if first[words] == "" {
			first[words] = cand.ID
		}
	}
}

// distinct returns the usable candidates that repeat no other.
func (c contest) distinct() []candidate {
	return slices.DeleteFunc(usable(c.candidates), func(cand candidate) bool { return cand.twin != "" })
}
