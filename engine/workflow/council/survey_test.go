package council

import "testing"

func TestEveryRoleStartsFromOneSurvey(t *testing.T) {
	r := newRunner(t)
	r.converges("1")
	at := r.Start(r.input)
	r.Contains(at.Shown(), "13 turns (3 seats, 3 rounds) and a survey")
	r.Equal(r.Model.Count(""), 0)
	at = r.Answer(at, "start")
	r.Contains(r.Model.Prompt("^survey$"), "Take no side.", "B: Keep a cache", "- risk-security: What can go wrong")
	for _, role := range []string{"member/performance", "member/maintainability", "member/risk-security", "facilitator", "challenge"} {
		r.Contains(r.Model.Prompt("^round/1/"+role+"$"), `name="cited lines"`, `7:     rows = db.execute(`)
	}
	r.Equal(at.Gate.Views[len(at.Gate.Views)-1].ID, "survey")
	r.Lacks(at.Shown(), "does not bear out")
}

func TestWithNoRepositoryThereIsNoSurvey(t *testing.T) {
	r := newRunner(t)
	withSurvey := r.Start(r.input).Gate.Choices[0].Estimate
	r.input.NoRepo = true
	at := r.Start(r.input)
	r.Lacks(at.Shown(), "survey")
	r.Equal(at.Gate.Choices[0].Estimate.Tokens < withSurvey.Tokens, true)
	r.Answer(at, "start")
	r.Equal(r.Model.Count("^survey"), 0)
}

func TestAModelIsShownTheTextItselfAndMayQuoteIt(t *testing.T) {
	const text = "a << b | 2*3 in __init__ of List<T>"
	r := newRunner(t)
	r.Write("odd.py", text+"\n")
	r.input.Outcome = "Outcome " + text
	r.input.Approaches[0] = "Approach " + text
	r.Model.Swaps("^survey$", `"overview":"`, `"overview":"Survey `+text+` `)
	r.Model.Swaps("member/performance", `"source":"parcelpost/dashboard.py:7","quote":"db.execute"`, `"source":"odd.py:1","quote":"`+text+`"`)
	r.Lacks(r.convene().Shown(), "does not show")
	r.Contains(r.Model.Prompt("round/1/facilitator"), "Outcome "+text, "Approach "+text, "Survey "+text, `"quote": "`+text)
}

func TestTwoSeatsWithOneBriefGetDifferentJobs(t *testing.T) {
	r := newRunner(t)
	r.input.Lenses = Lenses([]string{"bill=What it costs", "money=what it costs."})
	r.convene()
	r.Lacks(r.Model.Prompt("round/1/member/bill"), "Your brief is also")
	r.Contains(r.Model.Prompt("round/1/member/money"), "Your brief is also that of: bill.")
}
