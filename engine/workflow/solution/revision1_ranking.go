package solution

import (
	"cmp"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/store/format/markdown"
)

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
		Prompt:  prompt("revision1_selector", brief),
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

// blindCandidates shows the candidates without saying which model wrote which.
func blindCandidates(candidates []candidate, list checklist) string {
	var p markdown.Page
	for _, c := range candidates {
		p.Heading(1, "Candidate "+c.ID)
		p.Paragraph("Counted by the program: " + c.Value.tally())
		p.WriteString(c.Value.markdown(list, 2))
	}
	return p.String()
}
