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

// order returns the candidates' ids, best first.
func (r ranking) order() []string {
	var ids []string
	for _, entry := range r.Ranked {
		ids = append(ids, entry.Candidate)
	}
	return ids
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
	return strings.Join(c.ranking.order(), " > ") + ". " + oneLine(c.ranking.Argument)
}

// rankCandidates has the round's candidates ranked, and the ranking checked.
func (s *session) rankCandidates() (verdict, error) {
	s.stage(rankingStage)
	c := &s.round.contest
	if len(usable(c.candidates)) == 1 {
		someFailed := len(c.candidates) > 1
		s.run.Notify(someFailed, "One candidate, so there is nothing to rank")
		return goOn, nil
	}
	subject, err := s.rank(s.round.key+"/selector", nil)
	if err != nil {
		return goOn, err
	}
	c.check, err = s.rankingCheck().Run(s.caller, subject, verify.Producer{
		Revise: s.rank,
		Next:   "The selector ranks again with the findings, and fresh checkers look at the result.",
	})
	return goOn, err
}

// A selectorBrief has the earlier Ranking only to go with Findings about it.
type selectorBrief struct {
	Candidates string
	Requests   []string
	Ranking    ranking
	Findings   []verify.Finding
}

// rank replaces the round's ranking, and returns it as the checkers see it.
func (s *session) rank(key string, findings []verify.Finding) (verify.Subject, error) {
	c := &s.round.contest
	rivals := usable(c.candidates)
	blind := blindCandidates(rivals, s.checklist())
	brief := selectorBrief{Candidates: blind, Requests: s.round.requests, Ranking: c.ranking, Findings: findings}
	reply, err := judge(s, agent.Task[ranking]{
		Key:     key,
		Role:    "Selector",
		Purpose: "Ranking",
		Tier:    llm.Capable,
		Prompt:  prompt("selector", brief),
		Enums:   agent.Enums{"candidate_id": candidateIDs(rivals)},
		Check:   func(r *ranking) []string { return r.settle(rivals) },
	})
	if err != nil {
		return verify.Subject{}, err
	}
	c.ranking = reply.Value
	return verify.Subject{
		Artifact: blind + "\n\n# The ranking\n\n" + agent.JSON(c.ranking),
		Author:   reply.Model,
		Views:    verify.Showing(c.view(s.checklist())),
	}, nil
}

func (s *session) rankingCheck() verify.Check {
	check := s.newCheck(s.round.key+"/ranking", "Ranking", verify.CheckClass, s.round.requests)
	check.Rounds = cmp.Or(s.input.Rounds, s.rev.rounds.ranking)
	check.Against = s.input.against(s.thought.Outcome +
		"; ranked first by the hard gates, then by anchored decisions, then by fewer assumptions, then by fit to Discovery")
	check.Claims = verify.Claims(
		"No candidate that fails the abstraction test or the responsibility test, on its merits, ranks above one that passes both.",
		"What the ranking says of each candidate's anchors, assumptions and fit is true of that candidate.",
		"The order follows from the criteria, taken in their order of priority. A close call that is honestly argued holds.",
		"The first candidate serves the Desired Outcome, and is no further from the Guiding Policy than its rivals.",
	)
	return check
}

// settle puts the ranking in order, and returns what keeps it from being one.
func (r *ranking) settle(rivals []candidate) agent.Faults {
	var faults agent.Faults
	slices.SortStableFunc(r.Ranked, func(a, b rank) int { return a.Rank - b.Rank })
	for i, entry := range r.Ranked {
		if entry.Rank != i+1 {
			faults.Addf("%s has rank %d, but the ranks must run from 1 to %d with no tie", entry.Candidate, entry.Rank, len(rivals))
		}
	}
	order := r.order()
	faults.Once("ranked_candidates", candidateIDs(rivals), order)
	faults.Need("the ranking", "overall_argument", r.Argument)
	if len(faults) > 0 {
		return faults
	}
	passes := map[string]bool{}
	for _, c := range rivals {
		passes[c.ID] = c.Value.passesHardGates()
	}
	for i := 1; i < len(order); i++ {
		above := order[i-1]
		below := order[i]
		if !passes[above] && passes[below] {
			faults.Addf("%s fails a hard gate, so it must rank below %s, which passes both", above, below)
			break
		}
	}
	return faults
}
