package council

import (
	"net/http"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A runner runs the workflow on scripted replies. Left alone, risk-security moves from B
// to A in the second round, which ends in deadlock.
type runner struct {
	*testkit.Runner
	input Input
}

func newRunner(t *testing.T) *runner {
	t.Helper()
	r := testkit.NewRunner(t, "council", Workflow)
	r.Header.Revision = Revisions(r.Model.Models()).Latest()
	return &runner{Runner: r, input: statusFork()}
}

func statusFork() Input {
	return Input{
		Outcome:    "A status shows within a second",
		Approaches: []string{"Read from Postgres", "Keep a cache"},
		Lenses:     Lenses(nil),
		Rounds:     3,
	}
}

func (r *runner) convene() testkit.Stop {
	r.Helper()
	return r.Answer(r.Start(r.input), "start")
}

// converges has the facilitator recommend A in a round, with a question of value left.
func (r *runner) converges(round string) {
	changes := strings.NewReplacer(
		`"ANOTHER_ROUND"`, `"CONVERGED"`,
		`"DEADLOCK"`, `"CONVERGED"`,
		`"factual"`, `"value"`,
		`"recommendation":"none"`, `"recommendation":"A"`,
	)
	r.Model.On("^round/"+round+"/facilitator$", func(c *testkit.Call) { c.Reply = changes.Replace(c.Reply) })
}

// paused gives an answer as an operator who has also asked for a pause.
func (r *runner) paused(at testkit.Stop, answer gates.Answer) testkit.Stop {
	r.Helper()
	r.Prepare = (*engine.Session).Pause
	at = r.Give(at, answer)
	r.Prepare = nil
	r.At(at, "paused", "continue", "seats", "rounds", "stop", "tell")
	return at
}

func TestTheOpeningGateTakesChangesAndDecliningCostsNothing(t *testing.T) {
	r := newRunner(t)
	r.input.Outcome = "Add a cache of statuses"
	at := r.Start(r.input)
	r.At(at, "council-opening", "start", "seats", "rounds", "reframe", "decline", "edit")
	r.Contains(at.Shown(), "13 turns (3 seats, 3 rounds)", "names an approach")

	at = r.Answer(r.Answer(at, "seats"), "cost", "performance")
	r.Equal(at.Gate.Choices[1].Next, "Now: performance, cost.")
	at = r.AnswerText(at, "rounds", "2")
	r.Contains(at.Shown(), "7 turns (2 seats, 2 rounds)")
	at = r.AnswerText(at, "reframe", "Pages load fast")
	r.Contains(at.Shown(), "Pages load fast")
	r.Lacks(at.Shown(), "names an approach")

	at = r.Answer(at, "decline")
	r.Ended(at, gates.Stopped, "")
	r.Contains(at.Outcome.Message, "You declined the council. No model was called.", "`gatehouse rewind "+at.Session+"`")
	r.Contains(string(at.Outcome.Result), `"council_status":null,"recommendation":null`, `"rounds":[],"decision":null`)
	r.Equal(r.Model.Count(""), 0)
}

func TestTheFirstRoundIsBlindAndOnlyNamedMembersAreRecalled(t *testing.T) {
	r := newRunner(t)
	r.Write("docs/security-model.md", "Tenants never share a process.")
	before := r.Files()
	at := r.convene()
	for _, c := range r.Model.Made("round/1/member/.*(/look)?") {
		r.Lacks(c.Prompt(), "one-second cache", "One query by key", "starving the scans", `name="transcript"`)
		r.Equal(strings.Contains(c.Prompt(), "Tenants never"), strings.Contains(c.Step, "risk-security"))
	}
	r.Equal(r.Model.Count("round/1/member"), 3)
	r.Equal(r.Model.Count("round/2/member"), 2)
	r.Equal(r.Model.Count("round/2/member/maintainability"), 0)
	r.Contains(r.Model.Prompt("round/2/member/performance"), "One query by key", "learn of a scan")
	r.At(at, "council-decision", "A", "B", "other", "undecided")
	r.Contains(at.Shown(), "No recommendation evidence cannot settle it", "Where each member stands", "B → A set_status updates", "Conceded:", "Held:")
	r.Equal(r.Files(), before) // nothing is written until the operator decides

	r.Write("docs/decisions/0007-older.md", "x")
	r.Ended(r.AnswerText(at, "B", "Because peaks hurt."), gates.Done, "")
	r.Contains(r.Read("docs/decisions/0008-keep-a-cache-a-status-shows-within-a-second.md"),
		`status: "accepted"`, "* Read from Postgres\n", `Chosen option: "Keep a cache", because peaks hurt.`, "unresolved (deadlock)")
}

func TestConvergenceIsARecommendationAndTheOperatorStillDecides(t *testing.T) {
	r := newRunner(t)
	r.Write("PLAN.md", "# Plan\r\n")
	r.converges("2")
	r.input.Plan = "PLAN.md"
	at := r.convene()
	r.Contains(at.Shown(), "recommends A, with a trade-off for you", "Yours to weigh")

	at = r.AnswerText(at, "other", "A replica")
	r.At(at, "rationale", "other")
	r.Ended(r.AnswerText(at, "other", "it gives both"), gates.Done, "")
	r.Contains(r.Read("PLAN.md"), "# Plan\r\n\r\n## Decision: A replica: A status", `"A replica", because it gives both.`)
	r.Equal(r.Model.Count("/challenge"), 0)
}

func TestCodeEnforcesTheRoundCapAndTheOperatorNeedNotDecide(t *testing.T) {
	r := newRunner(t)
	r.input.Rounds = 1
	before := r.Files()
	at := r.convene()
	r.Contains(at.Shown(), "No recommendation the rounds ran out", "Still in dispute")
	r.Equal(r.Model.Count("round/2/"), 0)

	at = r.Answer(at, "undecided")
	r.Ended(at, gates.Stopped, "")
	r.Contains(string(at.Outcome.Result), `"council_status":"CAP"`, `"decision":null`)
	r.Equal(r.Files(), before)
}

func TestSoftConvergenceIsNotConvergence(t *testing.T) {
	for _, c := range []struct{ name, step, pattern, replacement string }{
		{name: "seen by the facilitator", step: "round/2/facilitator", pattern: "evidence-resolved", replacement: "capitulation"},
		{name: "seen by code", step: "round/2/member/risk", pattern: `"moved_because":"[^"]*"`, replacement: `"moved_because":""`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			r.converges("2")
			r.Model.Swaps(c.step, c.pattern, c.replacement)
			r.input.Rounds = 2
			r.Contains(r.convene().Shown(), "No recommendation", "risk-security gave way without evidence")

			r.input.Rounds = 3
			r.convene()
			r.Equal(r.Model.Count("round/3/member"), 1)
			r.Contains(r.Model.Prompt("round/3/member/risk-security"), "Name the evidence")
		})
	}
}

func TestAFirstRoundAgreementIsChallenged(t *testing.T) {
	for _, c := range []struct {
		reply, shown string
		recalled     int
	}{
		{reply: `{"reason":"It stands.","questions":[],"holds":true}`, shown: "recommends A"},
		{reply: `{"reason":"Untested.","questions":[],"holds":false}`, shown: "failed its challenge", recalled: 3},
		{reply: `nonsense`, shown: "gave no verdict", recalled: 3},
	} {
		t.Run(c.shown, func(t *testing.T) {
			r := newRunner(t)
			r.converges("1")
			r.Model.Says("/challenge", c.reply)
			r.Contains(r.convene().Shown(), c.shown)
			r.Equal(r.Model.Count("round/2/member"), c.recalled)
		})
	}
}

func TestAnInventedCitationIsMarkedForAll(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("member/maintainability", `dashboard.py:7`, `cache.py:7`)
	r.Model.Swaps("member/performance", `"db.execute"`, `"redis.get"`)
	r.Contains(r.convene().Shown(), "2 citations that the code does not bear out", "it cites parcelpost/cache.py:7", "does not have the words quoted")
	r.Contains(r.Model.Prompt("round/1/facilitator"), `"ungrounded": "parcelpost/cache.py is not among`)
}

func TestAMembersOwnApproachGetsTheNextLetter(t *testing.T) {
	r := newRunner(t)
	r.input.Rounds = 1
	r.Model.Swaps("member/performance", `"position":"B","new_approach":""`, `"position":"new","new_approach":"Push updates"`)
	r.Model.Swaps("member/performance", `"objections":\[`, `"objections":[{"approach":"B","objection":"It goes stale."},`)
	at := r.convene()
	r.At(at, "council-decision", "A", "B", "C", "other", "undecided")
	r.Contains(at.Shown(), "**For C:** Push updates")
}

func TestAMemberThatFailsIsAbsentAndNeverAgrees(t *testing.T) {
	r := newRunner(t)
	r.Model.Says("member/risk-security", "no")
	r.Model.Swaps("^round/1/facilitator$", `"seats":\[`, `"seats":["risk-security",`)
	r.Contains(r.convene().Shown(), "Absent 1 member", "! absent", "(performance, maintainability; by evidence)")
	r.Equal(r.Model.Count("round/1/facilitator/repair"), 1)
}

func TestARoundNeedsItsQuorum(t *testing.T) {
	for _, c := range []struct {
		name, failing string
		quorate       bool
	}{
		{name: "nobody at first", failing: "/member/"},
		{name: "one member at first", failing: "/member/(performance|risk)"},
		{name: "nobody later", failing: "round/2/member/"},
		{name: "one member later", failing: "round/2/member/performance", quorate: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			r.Model.On(c.failing, func(c *testkit.Call) { c.Status = http.StatusUnauthorized })
			at := r.convene()
			if !c.quorate {
				r.Ended(at, gates.Failed, "model_auth")
				r.Model.Mend()
				at = r.Resume(at)
			}
			r.At(at, "council-decision")
		})
	}
}

func (r *runner) asksForContext() testkit.Stop {
	r.Helper()
	const asks = `"status":"NEEDS_CONTEXT","question":"How high is the peak?"`
	r.Model.Swaps("^round/1/member/performance$", `"status":"READY","question":""`, asks)
	at := r.convene()
	r.At(at, "member-question", "other", "unknown")
	return at
}

func TestAMemberMayAskTheOperatorAndTheOperatorMayStepIn(t *testing.T) {
	r := newRunner(t)
	at := r.paused(r.asksForContext(), gates.Answer{Choices: []string{"other"}, Text: "900 a second"})
	r.Equal(r.Model.Count("/facilitator"), 0)

	at = r.Answer(at, "seats")
	r.At(at, "council-seats", "performance", "maintainability", "risk-security") // no latecomer is offered
	at = r.Answer(at, "performance", "maintainability")
	r.At(r.Answer(at, "continue"), "council-decision")
	r.Contains(r.Model.Prompt("round/2/member/performance"), "900 a second")
	r.Equal(r.Model.Count("round/2/member/risk"), 0)
}

func TestTheOperatorMayNotKnowAndMayStop(t *testing.T) {
	r := newRunner(t)
	at := r.paused(r.asksForContext(), gates.Answer{Choices: []string{"unknown"}})
	r.Contains(r.Model.Prompt("performance/context/reply"), "Q: How high is the peak?\nA: The operator does not know.")

	at = r.Answer(at, "stop")
	r.Ended(at, gates.Stopped, "")
	r.Contains(at.Outcome.Summary, "no decision was recorded", "Where each member stands")
	r.Contains(string(at.Outcome.Result), `"council_status":null`)
	r.Equal(r.Model.Count("/facilitator"), 0)
}

func TestLoweringTheCapBetweenRoundsEndsTheDebate(t *testing.T) {
	r := newRunner(t)
	afterMembers := r.paused(r.Start(r.input), gates.Answer{Choices: []string{"start"}})
	afterFacilitator := r.paused(afterMembers, gates.Answer{Choices: []string{"continue"}})
	r.Equal(r.Model.Count("/facilitator"), 1)
	at := r.Answer(r.AnswerText(afterFacilitator, "rounds", "1"), "continue")
	r.At(at, "council-decision")
	r.Contains(at.Shown(), "No recommendation the rounds ran out")
	r.Equal(r.Model.Count("round/2/"), 0)
}

func TestADebateEndsWhenOnlyADroppedSeatHasAQuestionToAnswer(t *testing.T) {
	r := newRunner(t)
	r.converges("2")
	r.Model.Swaps("round/2/member/risk", `"moved_because":"[^"]*"`, `"moved_because":""`)
	at := r.paused(r.Start(r.input), gates.Answer{Choices: []string{"start"}})
	at = r.paused(at, gates.Answer{Choices: []string{"continue"}})
	afterRound2Members := r.paused(at, gates.Answer{Choices: []string{"continue"}})
	at = r.Answer(r.Answer(afterRound2Members, "seats"), "performance", "maintainability")
	r.Model.Swaps("^round/2/facilitator$", `"agreements":.*?"disagreements"`, `"agreements":[],"disagreements"`)
	at = r.Answer(at, "continue")
	r.At(at, "council-decision")
	r.Contains(at.Shown(), "No recommendation only dropped seats had a question left")
	r.Equal(r.Model.Count("round/3/"), 0)
}

func TestASessionFollowsItsRevision(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision++
	r.Ended(r.Start(r.input), gates.Failed, "journal_too_new")

	other := revision1()
	other.maxRounds = 20
	other.catalogue = []Lens{{Name: "legal", Brief: "What the law allows."}}
	r.Workflow = func(models llm.Models) engine.Workflow { return append(Revisions(models), other.workflow(models)).Run }
	r.input.Rounds = 20
	r.At(r.Answer(r.Start(r.input), "seats"), "council-seats", "performance", "maintainability", "risk-security", "legal")
}

func TestNoneOfTheseIsNotOfferedForTheSeats(t *testing.T) {
	r := newRunner(t)
	opening := r.Start(r.input)
	seats := r.Answer(opening, "seats")
	r.Equal(seats.Gate.Allows(0), false)
	r.Contains(seats.Gate.Why, "Pick 2 to 8.")
	r.Contains(seats.Gate.Validate(gates.Answer{Gate: seats.Gate.ID, Via: gates.ViaApp}).Error(), "this gate takes 2 to 8 of: performance")

	paused := r.paused(r.Start(r.input), gates.Answer{Choices: []string{"start"}})
	seats = r.Answer(paused, "seats")
	r.Equal(seats.Gate.Allows(0), false)
	r.Contains(seats.Gate.Why, "Pick 2 to 3.")
	paused = r.Answer(seats, "performance", "maintainability")
	r.Equal(paused.Gate.Choices[1].Label, "See the seats")
}

func TestAScriptThatPicksTooFewSeatsIsLedBackWithNoChange(t *testing.T) {
	r := newRunner(t)
	at := r.Start(r.input)
	for _, picked := range [][]string{nil, {"cost"}} {
		at = r.Give(r.Answer(at, "seats"), gates.Answer{Choices: picked, Via: gates.ViaHeadless})
		r.At(at, "council-opening")
		r.Contains(at.Shown(), "a council has 2 to 8 seats", "3 seats")
	}
}
