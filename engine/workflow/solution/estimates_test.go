package solution

import (
	"slices"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestEveryChoiceSpendsAboutWhatItSays(t *testing.T) {
	for name, c := range map[string]struct {
		revision int
		features []feature
	}{
		"standard":   {revision: 2, features: append([]feature{openQuestion, traps}, everything...)},
		"minimal":    {revision: 2, features: []feature{slicing}},
		"revision 1": {revision: 1, features: everything},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSample(t, c.features...)
			s.Header.Revision = c.revision
			s.mend()
			// The scripted rivals make the same change, which would leave nothing to rank.
			s.Model.On(`^design/2/candidate/c2$`, func(c *testkit.Call) {
				c.Reply = strings.Replace(c.Reply, "a script cannot", "no script can", 1)
			})
			s.FinishAsEstimated(s.start(), edit)
		})
	}
}

func TestAnEditByHandIsEstimatedAtOneLook(t *testing.T) {
	s := newSample(t, rivals, twoSeats, repository)
	at := s.startUntil("design-approval")
	choice := at.Gate.Choices[slices.Index(testkit.ChoiceIDs(at.Gate), edit)]
	s.Equal(choice.Estimate.Calls, 1)
	s.SpendsAsEstimated(at, gates.Answer{Choices: []string{edit}, Text: strings.Replace(choice.Text, "60 seconds", "30 seconds", 1)})
}

func TestOnlyTheLastOfSeveralAnswersSpends(t *testing.T) {
	s := newSample(t, openQuestion, flaw)
	at := s.Answer(s.start(), reviewEach)
	at = s.Answer(at, testkit.ChoiceIDs(at.Gate)...)
	for at.Gate.Kind == "assumption" {
		at = s.SpendsAsEstimated(at, gates.Answer{Choices: []string{keep}})
	}
	s.At(at, "design-approval")
}

func TestEditsToTheFilesHaveEstimates(t *testing.T) {
	s := newSample(t, rivals)
	at := s.start()
	s.Edit(designFile, "for 60 seconds", "for 5 minutes")
	at = s.Resume(at)
	s.At(at, "draft-edited")
	at = s.SpendsAsEstimated(at, gates.Answer{Choices: []string{sendBack}})

	s.Edit(thoughtFile, "## Desired Outcome\n", "## Desired Outcome\n\nIt is quick.\n")
	at = s.Resume(at)
	s.At(at, "input-changed")
	s.SpendsAsEstimated(at, gates.Answer{Choices: []string{gates.Restart}})
}

func TestAReRollIsPricedByWhatTheFirstRoundCost(t *testing.T) {
	s := newSample(t, rivals, twoSeats)
	s.Workflow = func(models llm.Models) engine.Workflow {
		models.Routine.(*llm.Client).Price = &llm.Price{Input: 1, Output: 5}
		models.Capable.(*llm.Client).Price = &llm.Price{Input: 10, Output: 50}
		return Workflow(models)
	}
	at := s.start()
	estimate := at.Gate.Choices[2].Estimate
	s.Equal(estimate.Calls, at.Usage.Calls)
	if share := *estimate.CostUSD / *at.Usage.CostUSD; share < 0.9 || share > 1.1 {
		t.Errorf("the first round took %s, and a second is %s", at.Usage, estimate)
	}
}

func TestRaisingTheBudgetIsEstimatedToTheNextGate(t *testing.T) {
	s := newSample(t, rivals, twoSeats)
	first := s.start()
	s.Prepare = func(session *engine.Session) {
		s.Must(session.SetBudget(gates.Budget{Tokens: first.Usage.Tokens() + 1}))
		s.Prepare = nil
	}
	at := s.Answer(first, reRoll)
	s.At(at, "budget", "raise", "stop")
	s.Equal(at.Gate.Choices[1].Estimate, (*gates.Estimate)(nil))
	next := s.AnswerText(at, "raise", "10m")
	s.Equal(at.Gate.Choices[0].Estimate.Calls, next.Usage.Calls-at.Usage.Calls)
}

func TestANewSessionsEstimateFollowsItsSettings(t *testing.T) {
	models := llm.Models{Routine: llm.Unavailable{}, Capable: llm.Unavailable{}}
	blind := Input{Rigor: verify.Light, Routine: 1}
	blind.NoRepo = true
	last := 0
	for _, in := range []Input{
		blind,
		{Rigor: verify.Light, Routine: 1},
		{Rigor: verify.Standard, Routine: 1, Capable: 1, Mend: new(0)},
		{Rigor: verify.Standard, Routine: 1, Capable: 1},
		{Rigor: verify.Thorough, Routine: 1, Capable: 1},
		{Rigor: verify.Thorough, Routine: 2, Capable: 2},
	} {
		estimate := Estimate(in, models)
		if estimate.Calls <= last || estimate.CostUSD != nil {
			t.Errorf("%+v is %s, after %d calls for less", in, estimate, last)
		}
		last = estimate.Calls
	}
}
