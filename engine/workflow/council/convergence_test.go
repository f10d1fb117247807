package council

import (
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func holds(seat, approach string) turn {
	return turn{Seat: seat, Position: &position{Approach: approach}}
}

func movesFor(seat, approach, reason string) turn {
	return turn{Seat: seat, Position: &position{Approach: approach, Moved: reason}}
}

func absent(seat string) turn { return turn{Seat: seat, Absent: "it timed out"} }

// afterFirstRound returns a first round in which only cost is for A, and then the rounds given.
func afterFirstRound(later ...[]turn) transcript {
	rounds := transcript{{Turns: []turn{holds("cost", "A"), holds("speed", "B"), holds("risk", "B")}}}
	for _, turns := range later {
		rounds = append(rounds, &round{Turns: turns})
	}
	return rounds
}

func TestWhoGaveWayWithoutEvidence(t *testing.T) {
	agreed := func(basis string, seats ...string) []agreement {
		return []agreement{{Point: "It is fast", Seats: seats, Basis: basis}}
	}
	for _, c := range []struct {
		name       string
		rounds     transcript
		agreements []agreement
		want       []capitulation
	}{
		{
			name:       "a move with a reason",
			rounds:     afterFirstRound([]turn{movesFor("speed", "A", "the benchmark")}),
			agreements: agreed("evidence-resolved", "cost", "speed"),
		},
		{name: "no move needs no reason", rounds: afterFirstRound([]turn{holds("speed", "B")})},
		{name: "an absence is no move", rounds: afterFirstRound([]turn{absent("risk")})},
		{name: "a first position is no move", rounds: afterFirstRound()},
		{name: "a move in an earlier round", rounds: afterFirstRound([]turn{holds("speed", "A")}, []turn{holds("risk", "B")})},
		{
			name:       "a move with no reason, which the facilitator missed",
			rounds:     afterFirstRound([]turn{holds("speed", "A")}),
			agreements: agreed("evidence-resolved", "cost", "speed"),
			want:       []capitulation{{seat: "speed", point: "its position"}},
		},
		{
			name:   "a move with no reason, after a round of absence",
			rounds: afterFirstRound([]turn{absent("speed")}, []turn{holds("speed", "A")}),
			want:   []capitulation{{seat: "speed", point: "its position"}},
		},
		{
			name:   "code calls back only the first of two",
			rounds: afterFirstRound([]turn{holds("speed", "A"), holds("risk", "A")}),
			want:   []capitulation{{seat: "speed", point: "its position"}},
		},
		{
			name:       "the facilitator's word counts against the seats that moved, whatever their reason",
			rounds:     afterFirstRound([]turn{movesFor("speed", "A", "the others")}),
			agreements: agreed("capitulation", "cost", "speed"),
			want:       []capitulation{{seat: "speed", point: "“It is fast”"}},
		},
		{
			name:       "and against all its seats if none moved",
			rounds:     afterFirstRound(),
			agreements: agreed("capitulation", "cost", "speed"),
			want:       []capitulation{{seat: "cost", point: "“It is fast”"}, {seat: "speed", point: "“It is fast”"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.rounds.current().Synthesis = &synthesis{Agreements: c.agreements}
			testkit.T{TB: t}.Equal(c.rounds.capitulations(), c.want)
		})
	}
}

func TestASeatIsAbsentUntilItAnswersAgain(t *testing.T) {
	for _, c := range []struct {
		name    string
		rounds  transcript
		present []string
	}{
		{name: "all answered", rounds: afterFirstRound(), present: []string{"cost", "speed", "risk"}},
		{name: "one failed", rounds: afterFirstRound([]turn{absent("risk")}), present: []string{"cost", "speed"}},
		{
			name:    "it was not called again",
			rounds:  afterFirstRound([]turn{absent("speed")}, []turn{holds("risk", "B")}),
			present: []string{"cost", "risk"},
		},
		{
			name:    "it came back",
			rounds:  afterFirstRound([]turn{absent("speed")}, []turn{holds("speed", "B")}),
			present: []string{"cost", "speed", "risk"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := session{rounds: c.rounds, input: Input{Lenses: Lenses([]string{"cost", "speed", "risk"})}}
			testkit.T{TB: t}.Equal(s.present(), c.present)
		})
	}
}

func TestAFailedChallengeAlwaysLeavesSomebodyToAsk(t *testing.T) {
	const general = "The early agreement was not confirmed. What evidence about speed would show it wrong, and did you look for it?"
	for _, c := range []struct {
		name      string
		questions []question
		want      agenda
	}{
		{
			name:      "its own question",
			questions: []question{{Seat: "risk", Question: "Why?"}},
			want:      agenda{"cost": "How much?", "risk": "Why?"},
		},
		{name: "no question", want: agenda{"cost": "How much?", "speed": general}},
		{name: "an empty question", questions: []question{{Seat: "speed"}}, want: agenda{"cost": "How much?", "speed": general}},
	} {
		t.Run(c.name, func(t *testing.T) {
			next := agenda{"cost": "How much?"} // the facilitator's question stays
			next.put((&challenge{Questions: c.questions}).followUp([]string{"cost", "speed"})...)
			testkit.T{TB: t}.Equal(next, c.want)
		})
	}
}

func convergedOnA() synthesis {
	return synthesis{
		Agreements:     []agreement{{Point: "It is fast", Seats: []string{"cost"}, Basis: "evidence-resolved"}},
		Disagreements:  []disagreement{{Point: "Worth", Sides: []side{{Seat: "cost"}}, Crux: "Is it worth it?", Kind: "value"}},
		Options:        []tradeOff{{Approach: "A", Optimizes: "Truth"}, {Approach: "B", Optimizes: "Speed"}},
		Rationale:      "The facts are agreed.",
		Status:         "CONVERGED",
		Recommendation: "A",
	}
}

func TestASynthesisIsChecked(t *testing.T) {
	const badRecommendation = "give a recommendation exactly when the status is CONVERGED"
	unresolved := func(status string, questions ...question) func(*synthesis) {
		return func(y *synthesis) {
			y.Status = status
			y.Recommendation = "none"
			y.Disagreements[0].Kind = "factual"
			y.Questions = questions
		}
	}
	for _, c := range []struct {
		name   string
		change func(*synthesis)
		want   string
	}{
		{name: "convergence with a question of value left", change: func(*synthesis) {}},
		{name: "deadlock on a fact", change: unresolved("DEADLOCK")},
		{name: "another round", change: unresolved("ANOTHER_ROUND", question{Seat: "cost", Question: "Why?"})},
		{
			name:   "convergence with a question of fact left",
			change: func(y *synthesis) { y.Disagreements[0].Kind = "factual" },
			want:   "the status cannot be CONVERGED while a factual crux is open",
		},
		{name: "convergence on nothing", change: func(y *synthesis) { y.Recommendation = "none" }, want: badRecommendation},
		{name: "a recommendation out of deadlock", change: func(y *synthesis) { y.Status = "DEADLOCK" }, want: badRecommendation},
		{
			name: "another round for nobody", change: unresolved("ANOTHER_ROUND"),
			want: "ANOTHER_ROUND needs a question for at least one member",
		},
		{
			name:   "an empty question",
			change: unresolved("ANOTHER_ROUND", question{Seat: "cost"}),
			want:   "the question for cost has an empty question",
		},
		{name: "no rationale", change: func(y *synthesis) { y.Rationale = "" }, want: "the reply has an empty rationale"},
		{
			name:   "an approach weighed twice",
			change: func(y *synthesis) { y.Options[1].Approach = "A" },
			want:   "options lists A more than once\noptions leaves out B",
		},
		{name: "good for nothing", change: func(y *synthesis) { y.Options[1].Optimizes = "" }, want: "option B has an empty optimizes_for"},
		{name: "nobody's agreement", change: func(y *synthesis) { y.Agreements[0].Seats = nil }, want: "an agreement names no seat"},
		{
			name: "nobody's dispute", change: func(y *synthesis) { y.Disagreements[0].Sides = nil },
			want: "a disagreement is attributed to no seat",
		},
		{name: "no crux", change: func(y *synthesis) { y.Disagreements[0].Crux = "" }, want: "a disagreement has an empty crux"},
	} {
		t.Run(c.name, func(t *testing.T) {
			y := convergedOnA()
			c.change(&y)
			testkit.T{TB: t}.Equal(strings.Join(y.faults([]string{"A", "B"}), "\n"), c.want)
		})
	}
}
