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
	{"fewest parts", "Use as few moving parts as the requirements allow. Make every new component, table or process earn its place."},
	{"failure first", "Start from what goes wrong: crashes, partial work, overload and bad input. Shape the design so that recovery is its ordinary path."},
	{"reuse", "Build from what the material says already exists. Prefer extending a familiar mechanism to introducing a better one."},
	{"people in control", "Keep people in charge of whatever matters: visible state, deliberate actions, and automation that can be stopped and undone."},
	{"in sequence", "Prefer a plain sequence of steps that one person can follow and debug. Allow background work only where a requirement demands it."},
	{"data first", "Settle the data and its invariants first, so that wrong states cannot be stored. Let behaviour follow from them."},
	{"built to change", "Name the two likeliest future changes, and draw the boundaries so that each touches one part. Build neither of them."},
	{"from the user inward", "Begin with what the user sees and does, the awkward cases included, and add only the machinery that this needs."},
	{"safe to roll out", "Make it shippable in small steps beside the current behaviour, each of which can be taken back."},
	{"easy to run", "Design for whoever is on call: few things to configure, faults that announce themselves, and obvious repairs."},
	{"metric first", "Work backwards from the one metric that matters. Spend complexity only where it moves that number."},
	{"least privilege", "Give each part the least access and the least data that it needs, and make every trust boundary explicit."},
	{"easy to test", "Keep decisions apart from effects, so that each rule can be tested quickly and without real services."},
	{"lean on resources", "Spend the least compute, storage and network that meets the requirements, and say what grows with use."},
	{"loosely coupled", "Let parts fail and change on their own, behind narrow contracts that run one way."},
	{"against the obvious", "Find the approach that most engineers would take first, then make the best design that meets the requirements in a different way."},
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

// usable returns the candidates that have a design.
func usable(all []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.Failure != "" })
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

func (s *session) draftCandidates(key string, brief designBrief) ([]candidate, error) {
	s.stage("Candidates")
	return engine.Step(s.run, key+"/candidates", func(context.Context) ([]candidate, error) {
		all, err := engine.Parallel(s.input.Routine+s.input.Capable, func(i int) (c candidate, err error) {
			brief := brief
			brief.Variation = variations[i]
			c = candidate{ID: fmt.Sprintf("c%d", i+1), Tier: llm.Routine, Variation: brief.Variation.Name, Hash: s.thought.Hash}
			if i >= s.input.Routine {
				c.Tier = llm.Capable
			}
			c.Attempt, err = s.draftCandidate(key+"/candidate/"+c.ID, c, brief)
			return c, err
		})
		if err == nil && len(usable(all)) == 0 {
			return nil, gates.Errorf("all_candidates_failed", "no candidate design came back, so nothing was written. %s. Try again, or use a stronger model", all[0].Failure)
		}
		return all, err
	})
}

// draftCandidate allows one revision of a design that fails a hard gate, and then
// lets it stand.
func (s *session) draftCandidate(key string, c candidate, brief designBrief) (agent.Attempt[design], error) {
	list := checklist(s.thought.Requirements)
	task := agent.Task[design]{
		Key: key, Role: c.name() + ": " + c.Variation, Tier: c.Tier, Purpose: "Candidates", Looks: true,
		Prompt: prompt("designer", brief),
		Enums:  agent.Enums{"anchor": list.anchors(), "file_anchor": fileAnchors(brief.Current)}, Cites: "file_anchor",
		Check: func(d *design) []string { return s.settleDesign(d, list) },
	}
	first, err := agent.Try(judge(s, task))
	if err != nil || first.Failure != "" || first.Value.passesHardGates() {
		return first, err
	}
	brief.Failed = &first.Value
	task.Enums["file_anchor"] = fileAnchors(brief.Current, brief.Failed)
	task.Key, task.Role, task.Prompt, task.Looks = key+"/revise", c.name()+": revision", prompt("designer", brief), false
	second, err := agent.Try(judge(s, task))
	if second.Failure != "" {
		return first, nil
	}
	return second, err
}

func (c candidate) failed() bool { return c.Failure != "" }
