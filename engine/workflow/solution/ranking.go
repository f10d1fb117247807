package solution

import (
	"cmp"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
)

type ranking struct {
	Ranked   []rank `json:"ranked_candidates" jsonschema:"every candidate once, best first"`
	Argument string `json:"overall_argument" jsonschema:"two or three sentences on why the first is best; the first sentence must stand alone"`
}

type rank struct {
	Candidate   string    `json:"candidate_id"`
	Notes       rankNotes `json:"per_criterion_notes" jsonschema:"one sentence each"`
	StrongestOn string    `json:"strongest_on" jsonschema:"a short phrase in plain words"`
	TradeOffs   string    `json:"trade_offs" jsonschema:"one or two sentences on what it gives up"`
	Rank        int       `json:"rank" jsonschema:"1 is best"`
}

type rankNotes struct {
	HardGates string `json:"cockburn_gates"`
	Anchors   string `json:"anchor_coverage"`
	Parsimony string `json:"assumption_parsimony"`
	Fit       string `json:"discovery_fit"`
}

// A contest is the candidates of one round, and how they were ranked. With one
// usable candidate there is no ranking and no check.
type contest struct {
	candidates []candidate
	ranking    ranking
	check      verify.Report
}

func (c contest) ranked() bool { return len(c.ranking.Ranked) > 0 }

func (c contest) candidate(id string) candidate {
	return c.candidates[slices.IndexFunc(c.candidates, func(c candidate) bool { return c.ID == id })]
}

func (c contest) winner() candidate {
	if !c.ranked() {
		return usable(c.candidates)[0]
	}
	return c.candidate(c.ranking.Ranked[0].Candidate)
}

func (c contest) summary() string {
	if !c.ranked() {
		return "None: " + c.winner().ID + " was the only candidate, so nothing was ranked."
	}
	var order []string
	for _, r := range c.ranking.Ranked {
		order = append(order, r.Candidate)
	}
	return strings.Join(order, " > ") + ". " + strings.Join(strings.Fields(c.ranking.Argument), " ")
}

func (s *session) rank(key string, candidates []candidate, requests []string) (c contest, err error) {
	s.stage("Ranking")
	c.candidates = candidates
	rivals := usable(candidates)
	if len(rivals) == 1 {
		s.run.Notify(len(candidates) > 1, "One candidate, so there is nothing to rank")
		return c, nil
	}
	list := checklist(s.thought.Requirements)
	blind := blindCandidates(rivals, list)
	ids := candidateIDs(rivals)
	selector := func(key string, findings []verify.Finding) (verify.Subject, error) {
		reply, err := judge(s, agent.Task[ranking]{
			Key: key, Role: "Selector", Purpose: "Ranking", Tier: llm.Capable,
			Prompt: prompt("selector", struct {
				Candidates string
				Requests   []string
				Ranking    ranking
				Findings   []verify.Finding
			}{blind, requests, c.ranking, findings}),
			Enums: agent.Enums{"candidate_id": ids},
			Check: func(r *ranking) []string { return r.settle(c, ids) },
		})
		if err != nil {
			return verify.Subject{}, err
		}
		c.ranking = reply.Value
		return verify.Subject{Artifact: blind + "\n\n# The ranking\n\n" + agent.JSON(c.ranking), Author: reply.Model, Views: verify.Showing(c.view(list))}, nil
	}
	subject, err := selector(key+"/selector", nil)
	if err != nil {
		return c, err
	}
	check := s.newCheck(key+"/ranking", "Ranking", verify.CheckClass, requests)
	check.Rounds = cmp.Or(s.input.Rounds, 2)
	check.Against = s.input.against(s.thought.Outcome + "; ranked first by the hard gates, then by anchored decisions, then by fewer assumptions, then by fit to Discovery")
	check.Claims = verify.Claims(
		"No candidate that fails the abstraction test or the responsibility test, on its merits, ranks above one that passes both.",
		"What the ranking says of each candidate's anchors, assumptions and fit is true of that candidate.",
		"The order follows from the criteria, taken in their order of priority. A close call that is honestly argued holds.",
		"The first candidate serves the Desired Outcome, and is no further from the Guiding Policy than its rivals.",
	)
	c.check, err = check.Run(s.caller, subject, verify.Producer{Revise: selector, Next: "The selector ranks again with the findings, and fresh checkers look at the result."})
	return c, err
}

func candidateIDs(candidates []candidate) (ids []string) {
	for _, c := range candidates {
		ids = append(ids, c.ID)
	}
	return ids
}

// settle puts the ranking in order, and returns what keeps it from being one.
func (r *ranking) settle(c contest, ids []string) agent.Faults {
	var faults agent.Faults
	slices.SortStableFunc(r.Ranked, func(a, b rank) int { return a.Rank - b.Rank })
	var got []string
	for i, entry := range r.Ranked {
		got = append(got, entry.Candidate)
		if entry.Rank != i+1 {
			faults.Addf("%s has rank %d, but the ranks must run from 1 to %d with no tie", entry.Candidate, entry.Rank, len(ids))
		}
	}
	faults.Once("ranked_candidates", ids, got)
	faults.Need("the ranking", "overall_argument", r.Argument)
	for i := 1; i < len(got) && len(faults) == 0; i++ {
		if !c.candidate(got[i-1]).Value.passesHardGates() && c.candidate(got[i]).Value.passesHardGates() {
			faults.Addf("%s fails a hard gate, so it must rank below %s, which passes both", got[i-1], got[i])
		}
	}
	return faults
}
