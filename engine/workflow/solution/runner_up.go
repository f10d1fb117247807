package solution

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// picks say, for the record, which rivals the operator took to get the present design and slices.
type picks struct{ design, slices string }

func (p picks) lines() []string { return without([]string{p.design, p.slices}, []string{""}) }

// shownContest is the latest in which candidates were ranked.
func (d draft) shownContest() contest {
	if !d.contest.ranked() && d.origin.ranked() {
		return d.origin
	}
	return d.contest
}

// runnerUp returns the best ranked candidate that has not gone forward.
func (c contest) runnerUp() candidate {
	order := c.ranking.order()
	if order[0] == c.winner().ID {
		return c.candidate(order[1])
	}
	return c.candidate(order[0])
}

// overruled reports whether the operator has taken another candidate than the first.
func (c contest) overruled() bool { return c.ranked() && c.winner().ID != c.first().ID }

// runnerUpChoices offers the runner-up, and any other candidate if there are more.
func (d draft) runnerUpChoices() []gates.Choice {
	c := d.shownContest()
	if !c.ranked() {
		return nil
	}
	const follows = " is completed with all that you have said, and checked. It replaces this draft, which a rewind brings back."
	next := c.runnerUp()
	label := "Take the runner-up"
	if c.overruled() {
		label = "Complete the first-ranked again"
	}
	choices := []gates.Choice{{ID: runnerUp, Label: label, Next: fmt.Sprintf("%s (%s)%s", next.name(), next.Variation, follows)}}
	if count := len(c.ranking.Ranked); count > 2 {
		choices = append(choices, gates.Choice{
			ID: otherCandidate, Label: "Take another candidate", NeedsText: true, Most: count,
			Prompt: fmt.Sprintf("Its rank in Candidates, from 1 to %d", count),
			Next:   "The one that you name" + follows,
		})
	}
	return choices
}

// pickedBy returns the id of the candidate whose rank is an answer's text, or else of the runner-up.
func (c contest) pickedBy(text string) string {
	rank, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return c.runnerUp().ID
	}
	return c.ranking.order()[rank-1]
}

// takeRunnerUp is a round with no new contest: the candidate that the operator picked is completed and checked.
func (s *session) takeRunnerUp() (verdict, error) {
	c := s.draft.shownContest()
	if s.picked == c.winner().ID {
		s.beginSmallRound()
		s.draft.unchanged = "This draft was made from " + c.winner().name() + " already."
		return designChecked, nil
	}
	c.pick = s.picked
	s.ledger.Lapse(designPart, slicesPart)
	s.startAfresh()
	s.picks.design = c.pickRuling()
	s.beginDesignRound()
	s.round.contest = c
	s.stage(coverageStage)
	d, err := s.complete(s.round.key + "/elaborate")
	if err != nil {
		return goOn, err
	}
	d.requests = s.draft.requests
	err = s.reviewDesign(d, s.coverageReview(), review.Baseline{})
	s.draft.rewritten = s.editsMissingFrom(s.draft.Design)
	return designChecked, err
}

func (c contest) pickRuling() string {
	taken := c.winner()
	rank := slices.Index(c.ranking.order(), taken.ID) + 1
	return fmt.Sprintf("Took %s (%s), which was ranked %d of %d.", taken.name(), taken.Variation, rank, len(c.ranking.Ranked))
}
