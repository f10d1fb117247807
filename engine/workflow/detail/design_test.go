package detail

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const (
	noBroker = "add no message broker"
	oneDay   = "The last attempt is at 24 hours"
)

func onSlice() Input {
	input := onStage1()
	input.Design = "## Decisions\n\n" + oneDay + ".\n\n## Guiding Policy\n\nUse Postgres; " + noBroker + "."
	input.Slice = "S2"
	input.DesignFile = "API_DESIGN.md"
	return input
}

func (r runner) showsTheDesign(at testkit.Stop) {
	r.Helper()
	r.Equal(slices.ContainsFunc(at.Gate.Views, func(v gates.View) bool { return v.Text == onSlice().Design }), true)
}

func TestAnOptionAgainstTheDesignIsMarkedAndItsChoiceRecorded(t *testing.T) {
	r := newRunner(t)
	r.Write(stage1File, strings.Replace(researchText(0, 2), "Left 1", "Three days", 1))
	at := r.Start(onSlice())
	r.showsTheDesign(at)
	r.Equal(at.Gate.Choices[0].Label, "! Against the design: Three days")
	r.Contains(at.Gate.Choices[0].Next, oneDay)
	r.Contains(at.Gate.Views[0].Text, oneDay)
	r.Equal(at.Gate.Choices[1].Label, "Right 1 (recommended)")

	at = r.Answer(at, "A")
	r.Contains(at.Gate.Why, "D1 departs from the approved design")
	want := []departure{{ID: "D1", Title: "Fork 1", Answer: "Three days", Design: oneDay}}
	r.Equal(r.outcome(r.Finish(at)).Departures, want)
	r.Contains(r.Read(blueprintFile), "against the approved design", "D1 (Fork 1) departs from the approved design", oneDay)
	r.Contains(r.Model.Prompt("/checker/requirements"), `"against_design": "`+oneDay)

	// The files alone still know of it.
	r.Equal(r.outcome(r.Answer(r.gateOnly(), "continue")).Departures, want)
}

func TestOwnWordsAgainstTheDesignBringTheQuestionBackOnce(t *testing.T) {
	for _, c := range []struct {
		name, choice, text, said string
		departures, comparisons  int
	}{
		{name: "kept", choice: "depart", said: "D1=other Use Redis", departures: 1, comparisons: 2},
		{name: "a script says the same", choice: "other", text: "Use Redis", said: "D1=other Use Redis", departures: 1, comparisons: 2},
		{name: "a script says more of it", choice: "other", text: "More Redis", said: "D1=other More Redis", departures: 1, comparisons: 3},
		{name: "other words", choice: "other", text: "Use a table", said: "D1=other Use a table", comparisons: 3},
		{name: "an option", choice: "B", said: "D1=B", comparisons: 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			r.writeStage1(0, 1)
			at := r.AnswerText(r.Start(onSlice()), "other", "Use Redis")
			r.At(at, "decision", "A", "B", "C", "other", "depart")
			r.showsTheDesign(at)
			r.Contains(at.Gate.Views[0].Text, "Use Redis", noBroker)
			r.Equal(r.operatorsWords(), "")

			r.Equal(len(r.outcome(r.AnswerText(at, c.choice, c.text)).Departures), c.departures)
			r.Equal(r.operatorsWords(), c.said)
			r.Equal(r.Model.Count("/compare$"), c.comparisons)
		})
	}
}

func TestAssumptionsAreHeldAgainstTheDesign(t *testing.T) {
	r := newRunner(t)
	r.Write(stage1File, strings.Replace(researchText(2, 0), "Usual way 1", "Three days", 1))
	at := r.Start(onSlice())
	r.Contains(at.Gate.Views[0].Text, "The default of A1", oneDay)
	at = r.AnswerText(r.Answer(r.Answer(at, "review"), "A2"), "other", "In Redis")
	r.At(at, "assumption", "keep", "other", "depart")
	r.Equal(r.outcome(r.Answer(at, "depart")).Departures, []departure{
		{ID: "A1", Title: "Habit 1", Answer: "Three days", Design: oneDay},
		{ID: "A2", Title: "Habit 2", Answer: "In Redis", Design: noBroker},
	})
}

func TestTriageTicksARecommendationAgainstTheDesign(t *testing.T) {
	r := newRunner(t)
	r.Write(stage1File, strings.Replace(researchText(0, 8), "Right 3", "Three days", 1))
	for _, choice := range r.Start(onSlice()).Gate.Choices {
		r.Equal(choice.Selected, choice.ID == "D3")
	}
}

func TestAnswersOnDiskAreHeldAgainstTheDesign(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.AnswerText(r.gateOnly(), "other", "Use Redis")
	at := r.Start(onSlice())
	r.showsTheDesign(at)
	r.Equal(r.outcome(r.Answer(at, "continue")).Departures[0].Design, noBroker)
}

func TestAQuoteThatTheDesignLacksMarksNothingAndIsNoPass(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.Model.Says("^design/items", `{"conflicts":[{"statement":"D1.A","quote":"Never turn left","why":"It does."}]}`)
	at := r.Start(onSlice())
	r.Contains(r.Model.Prompt("compare/repair/1"), `the design does not say "Never turn left"`)
	r.Equal(at.Gate.Choices[0].Label, "Left 1")
	r.Contains(at.Gate.Why, "nobody compared the options")
	r.Finish(at)
	r.Contains(r.Read(blueprintFile), "nobody compared the options")
}

func TestTheSpecialistIsToldWhatIsSettledAndOnlyTrueQuotesAreKept(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("^stage1/study$", `"settled":\[[^\]]*\]`, `"settled":["`+oneDay+`","Never turn left"]`)
	input := onSlice()
	input.Task = "Retry webhooks"
	r.Start(input)
	r.Contains(r.Model.Prompt("^stage1/study$"), "must not be asked again")
	r.Contains(r.Read(stage1File), "## Settled by the Design\n\n- "+oneDay+"\n\n")
}

func TestTheDesignIsAViewAtEveryGate(t *testing.T) {
	for revision := 1; revision <= 2; revision++ {
		t.Run(fmt.Sprint("revision ", revision), func(t *testing.T) {
			r := newRunner(t)
			r.Header.Revision = revision
			r.writeStage1(1, 8)
			r.Model.Says("/checker/", "Hm.")
			at := r.Start(onSlice())
			r.Edit(stage1File, "none yet", "one now")
			at = r.Resume(at)
			for _, choice := range []string{"continue", "review", "A1", "keep", "D1", "A", "proceed"} {
				r.showsTheDesign(at)
				at = r.Answer(at, choice)
			}
			r.Ended(at, gates.Done, "")
		})
	}
}
