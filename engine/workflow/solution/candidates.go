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

var variations = []variation{
	{Name: "fewest parts", Brief: "Use as few moving parts as the requirements allow. Make every new component, table or process earn its place."},
	{Name: "failure first", Brief: "Start from what goes wrong: crashes, partial work, overload and bad input. Shape the design so that recovery is its ordinary path."},
	{Name: "reuse", Brief: "Build from what the material says already exists. Prefer extending a familiar mechanism to introducing a better one."},
	{Name: "people in control", Brief: "Keep people in charge of whatever matters: visible state, deliberate actions, and automation that can be stopped and undone."},
	{Name: "in sequence", Brief: "Prefer a plain sequence of steps that one person can follow and debug. Allow background work only where a requirement demands it."},
	{Name: "data first", Brief: "Settle the data and its invariants first, so that wrong states cannot be stored. Let behaviour follow from them."},
	{Name: "built to change", Brief: "Name the two likeliest future changes, and draw the boundaries so that each touches one part. Build neither of them."},
	{Name: "from the user inward", Brief: "Begin with what the user sees and does, the awkward cases included, and add only the machinery that this needs."},
	{Name: "safe to roll out", Brief: "Make it shippable in small steps beside the current behaviour, each of which can be taken back."},
	{Name: "easy to run", Brief: "Design for whoever is on call: few things to configure, faults that announce themselves, and obvious repairs."},
	{Name: "metric first", Brief: "Work backwards from the one metric that matters. Spend complexity only where it moves that number."},
	{Name: "least privilege", Brief: "Give each part the least access and the least data that it needs, and make every trust boundary explicit."},
	{Name: "easy to test", Brief: "Keep decisions apart from effects, so that each rule can be tested quickly and without real services."},
	{Name: "lean on resources", Brief: "Spend the least compute, storage and network that meets the requirements, and say what grows with use."},
	{Name: "loosely coupled", Brief: "Let parts fail and change on their own, behind narrow contracts that run one way."},
	{Name: "against the obvious", Brief: "Find the approach that most engineers would take first, then make the best design that meets the requirements in a different way."},
}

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
	brief.Variation = variations[index]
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
