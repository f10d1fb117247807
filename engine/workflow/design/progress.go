package design

import (
	"fmt"
	"strconv"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
)

// progress tells whether the review is getting closer to its end.
type progress struct {
	// open holds the number of open issues after each review.
	open []int
	// lowest is the best of those since the operator was last asked, stalled rounds ago.
	lowest, stalled int
}

// add takes the number of open issues after a review.
func (p *progress) add(open int) {
	p.open = append(p.open, open)
	if len(p.open) == 1 || open < p.lowest {
		p.startAgain()
	} else {
		p.stalled++
	}
}

// startAgain makes the latest round the one to beat.
func (p *progress) startAgain() {
	p.lowest = p.open[len(p.open)-1]
	p.stalled = 0
}

// trend returns the open issues after each review, such as "4 → 2 → 0".
func (p *progress) trend() string {
	const most = 12
	var counts []string
	shown := p.open
	if len(shown) > most {
		counts = append(counts, "…")
		shown = shown[len(shown)-(most-1):]
	}
	for _, n := range shown {
		counts = append(counts, strconv.Itoa(n))
	}
	return strings.Join(counts, " → ")
}

// The choices at a gate between rounds, beside gates.Continue.
const (
	steer = "steer"
	stop  = "stop"
)

// checkProgress asks after so many rounds that set no new low, or when the operator has paused.
// It reports whether the rounds go on.
func (s *session) checkProgress() (bool, error) {
	paused, err := engine.Paused(s.run, s.roundKey()+"/paused")
	if err != nil {
		return false, err
	}
	var gate gates.Gate
	switch {
	case s.progress.stalled >= s.revision.maxStalled:
		gate = noProgressGate(s.revision.maxStalled)
	case paused:
		gate = pausedGate()
	default:
		return true, nil
	}
	answer, err := s.ask(s.roundKey()+"/progress", func() gates.Gate { return gate })
	if err != nil {
		return false, err
	}
	s.progress.startAgain()
	switch answer.Choice() {
	case gates.Continue:
		return true, nil
	case steer:
		s.steers = append(s.steers, answer.Feedback())
		return true, nil
	case stop:
		return false, nil
	default:
		return false, engine.UnknownChoice(answer)
	}
}

func noProgressGate(rounds int) gates.Gate {
	return gates.Gate{
		Kind:    "no-progress",
		Title:   "The review is not getting closer",
		Why:     fmt.Sprintf("%d rounds in a row have not lowered the number of open issues.", rounds),
		Choices: progressChoices(),
	}
}

func pausedGate() gates.Gate {
	return gates.Gate{Kind: "paused", Title: "Go on with the review?", Why: "You paused it.", Choices: progressChoices()}
}

func progressChoices() []gates.Choice {
	return []gates.Choice{
		{ID: gates.Continue, Label: "Go on", Next: "The writer answers the open issues, and the reviewer looks again."},
		{
			ID: steer, Label: "Give them a direction", NeedsText: true, Feedback: true, Prompt: "What should the writer and the reviewer know?",
			Next: "Both get your words in every round from now on.",
		},
		{ID: stop, Label: "Stop here", Next: "The document is written as it stands, marked unapproved, with its open issues."},
	}
}
