package solution

import (
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// A selectionBrief has the earlier Ranking only to go with Findings about it.
type selectionBrief struct {
	Work, Notes       string
	Ranking, Findings string
}

// rankTwice has the candidates ranked in two orders, since a model favours what it reads
// first or last. It replaces the round's ranking, and returns it as the checkers see it.
func (s *session) rankTwice(key string, findings review.Findings) (review.Subject, error) {
	c := &s.round.contest
	rivals := c.distinct()
	backward := slices.Clone(rivals)
	slices.Reverse(backward)
	orders := []struct {
		name       string
		candidates []candidate
	}{{name: "forward", candidates: rivals}, {name: "backward", candidates: backward}}
	replies, err := engine.Parallel(len(orders), func(i int) (agent.Result[ranking], error) {
		brief := selectionBrief{Notes: s.notes(), Work: work(rivalsExhibit(orders[i].candidates)), Findings: findings.Brief()}
		if len(findings) > 0 {
			brief.Ranking = agent.JSON(c.ranking)
		}
		return judge(s, agent.Task[ranking]{
			Key:     key + "/" + orders[i].name,
			Role:    "Ranking, read " + orders[i].name,
			Purpose: "Ranking",
			Tier:    llm.Capable,
			Prompt:  prompt("selector", brief),
			Asks:    []string{"works_in_this_code", "worth_taking"},
			Enums:   agent.Enums{"candidate_id": candidateIDs(orders[i].candidates)},
			Check:   func(r *ranking) []string { return r.settle(rivals) },
		})
	})
	if err != nil {
		return review.Subject{}, err
	}
	c.ranking, c.closeCall = reconcile(replies[0].Value, replies[1].Value, rivals)
	return review.Subject{
		Shown:  work(rivalsExhibit(rivals), exhibit{Name: "ranking", Text: agent.JSON(c.ranking)}),
		Text:   agent.JSON(c.ranking),
		Author: replies[0].Model,
		Views:  func() []gates.View { return []gates.View{c.view(s.checklist())} },
	}, nil
}

// reconcile makes one ranking of two. The winner is one that a reading put first: the one
// with the better sum of ranks, and then that of the more capable model. The rest follow by
// their sums, with the words of the reading that chose the winner.
func reconcile(a, b ranking, rivals []candidate) (agreed ranking, closeCall bool) {
	sum := func(id string) int { return slices.Index(a.order(), id) + slices.Index(b.order(), id) }
	isCapable := func(id string) bool { return contest{candidates: rivals}.candidate(id).Tier == llm.Capable }
	firstOfA := a.Ranked[0].Candidate
	firstOfB := b.Ranked[0].Candidate
	lead := sum(firstOfA) - sum(firstOfB)
	agreed = a
	other := b
	if lead > 0 || (lead == 0 && isCapable(firstOfB) && !isCapable(firstOfA)) {
		agreed = b
		other = a
	}
	agreed.Ranked = slices.Clone(agreed.Ranked)
	slices.SortStableFunc(agreed.Ranked[1:], func(x, y rank) int { return sum(x.Candidate) - sum(y.Candidate) })
	for i := range agreed.Ranked {
		entry := &agreed.Ranked[i]
		entry.Rank = i + 1
		alsoSeen := other.Ranked[slices.Index(other.order(), entry.Candidate)].WorthTaking
		isKnown := func(part string) bool { return slices.Contains(entry.WorthTaking, part) }
		entry.WorthTaking = slices.Concat(entry.WorthTaking, slices.DeleteFunc(slices.Clone(alsoSeen), isKnown))
	}
	return agreed, firstOfA != firstOfB
}

// rankingReview mends only a wrong order: a slip in the selector's words changes nothing that follows.
func (s *session) rankingReview() review.Check {
	check := s.newReview(s.round.key+"/ranking", "Ranking", verify.CheckClass, rankingPart)
	check.Against = s.input.against(s.thought.Outcome +
		"; ranked first by clear names and one job for each part, then by whether a design would work in this code, then by fit to the requirements, then by how many decisions rest on a requirement or on code")
	check.Requirements = job("check_ranking_requirements", s.input.Against, review.Look{})
	check.Code = job("check_ranking_code", nil, review.Look{})
	check.Mends = s.input.mendsInRounds(s.rev.rounds.ranking)
	check.Patience = review.Show
	return check
}

// completeBest ranks the round's candidates, completes the best, and has that checked.
func (s *session) completeBest() (verdict, error) {
	c := &s.round.contest
	c.markTwins()
	s.stage(rankingStage)
	key := s.round.key + "/elaborate"
	if len(c.distinct()) > 1 {
		outdated, err := s.rankBeside(key)
		if err != nil {
			return goOn, err
		}
		if outdated {
			key += "/" + c.winner().ID
		}
	} else {
		someFailed := len(c.candidates) > len(usable(c.candidates))
		s.run.Notify(someFailed, "Ranking: %s", c.summary())
	}
	s.stage(coverageStage)
	d, err := s.complete(key)
	if err != nil {
		return goOn, err
	}
	var baseline review.Baseline
	if c.winner().Reworked != nil && len(s.draft.coverage.Silent) == 0 {
		baseline = s.draft.baseline(s.latestRequest())
	}
	return designChecked, s.reviewDesign(d, s.coverageReview(), baseline)
}

// rankBeside ranks the candidates and has the ranking checked. The check seldom changes
// anything, so the winner is completed meanwhile, under key. That is outdated if the ranking
// is made again, or the operator rules on it.
func (s *session) rankBeside(key string) (outdated bool, err error) {
	c := &s.round.contest
	subject, err := s.rankTwice(s.round.key+"/selector", nil)
	if err != nil {
		return false, err
	}
	guidance := func() string { return c.winner().ID + c.remarks() + s.notes() }
	given := guidance()
	check := s.rankingReview()
	jobs := []func() error{
		func() error { return check.Begin(s.caller, subject) },
		func() error {
			_, err := s.complete(key)
			return err
		},
	}
	if _, err := engine.Parallel(len(jobs), func(i int) (struct{}, error) { return struct{}{}, jobs[i]() }); err != nil {
		return false, err
	}
	outcome, err := check.Run(s.caller, subject, review.Baseline{}, review.Author{
		Mend: s.rankTwice,
		Next: "The candidates are ranked again with the findings, and a fresh checker looks at the result.",
	})
	c.check = outcome.Report
	return guidance() != given, err
}
