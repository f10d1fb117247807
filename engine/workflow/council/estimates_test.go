package council

import (
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
)

func TestTheOpeningEstimateFollowsTheSeatsAndTheCap(t *testing.T) {
	r := newRunner(t)
	r.input.NoRepo = true
	at := r.Start(r.input)
	r.Equal(at.Gate.Choices[0].Estimate.Calls, 8)
	at = r.AnswerText(at, changeRounds, "1")
	r.Equal(at.Gate.Choices[0].Estimate.Calls, 4)
	at = r.Answer(r.Answer(at, changeSeats), "cost", "steelman")
	r.Equal(at.Gate.Choices[0].Estimate.Calls, 3)
	for _, choice := range at.Gate.Choices[1:] {
		r.Equal(choice.Estimate, (*gates.Estimate)(nil))
	}
}

func TestGoingOnFromAPauseSpendsAboutWhatItSays(t *testing.T) {
	r := newRunner(t)
	at := r.Start(r.input)
	r.Prepare = (*engine.Session).Pause
	at = r.Answer(at, start)
	r.Prepare = nil
	r.At(at, "paused")
	r.TryEstimates(at, changeRounds)
}
