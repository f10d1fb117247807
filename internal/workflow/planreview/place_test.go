package planreview

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const twins = "# Plan\n\n```sh\nmake test\n\nmake test\n```\n\n## One\n\n- make test\n\n## Two\n\n- make test\n- Then wait,\n  and make test again.\n"

func TestAQuoteIsPlacedInThePassageThatWasMeant(t *testing.T) {
	for name, c := range map[string]struct {
		quote string
		nth   int
		want  Place
	}{
		"code is one passage": {quote: "- make test", nth: 2, want: Place{Line: 11, EndLine: 11, Under: "One"}},
		"its twin":            {quote: "- make test", nth: 3, want: Place{Line: 15, EndLine: 15, Under: "Two"}},
		"over a line break":   {quote: "wait, and make", want: Place{Line: 16, EndLine: 17, Under: "Two"}},
		"not there":           {quote: "make lint"},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal(newIndex(twins).find(c.quote, c.nth), c.want) })
	}
}

func TestACommentOnOneOfTwinsKeepsItsPlaceInTheNextRound(t *testing.T) {
	r := newRunner(t)
	first := Input{Plan: twins, Name: "standard input"}
	comment := gates.Comment{View: PlanView, Quote: "- make test", Text: "Too slow.", Nth: 3}
	ended := r.Give(r.Start(first), gates.Answer{Choices: []string{requestChanges}, Comments: []gates.Comment{comment}})
	next := Input{Plan: twins + "\nMore.\n", Name: "standard input"}
	Past{Input: first, State: ended.State, Unheard: true}.LeadTo(&next)
	r.Contains(resultOf(r, r.Answer(r.Start(next), requestChanges)).Feedback, "line 15, under “Two”")
}

func TestAPassageIsUnchangedOnlyIfEveryMarkIs(t *testing.T) {
	round := Round{Plan: "1. Stop once n < 3.\n", Comments: []gates.Comment{{Quote: "Stop once n < 3."}}}
	for plan, want := range map[string]int{"1. Start.\n2. Stop once\n   n < 3.\n": 1, "1. Stop once n > 3.\n": 0} {
		unchanged, _ := round.unheeded(plan)
		testkit.T{TB: t}.Equal(unchanged, want)
	}
}
