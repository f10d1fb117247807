package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

var councilArgs = []string{"council", "A status shows within a second", "--approach", "Read from Postgres", "--approach", "Keep a cache"}

func (w *world) convene(flags ...string) outcome {
	w.Helper()
	return w.answer(w.begin(slices.Concat(councilArgs, flags)...), "start")
}

func converges(s *testkit.Service, round string) {
	s.On("^round/"+round+"/facilitator$", func(c *testkit.Call) {
		c.Reply = strings.NewReplacer(`"ANOTHER_ROUND"`, `"CONVERGED"`, `"DEADLOCK"`, `"CONVERGED"`, `"factual"`, `"value"`, `"recommendation":"none"`, `"recommendation":"A"`).Replace(c.Reply)
	})
}

func TestDecliningACouncilCostsNothing(t *testing.T) {
	w := newWorld(t)
	o := w.begin("council", "Add a cache of statuses", "--approach", "Keep a cache", "--approach", "Index the table", "--price", "large=3,15", "--price", "small=1,1")
	w.Contains(o.shown(), "13 turns (3 seats, 3 rounds)", "names an approach", "$0.")
	o = w.answer(w.answer(o, "seats"), "cost")
	w.Contains(o.shown(), "a council has 2 to 8 seats")
	w.ended(w.answer(o, "rounds", "--text", "0"), 2, "waiting", "invalid_answer")
	o = w.answer(w.answer(w.answer(o, "seats"), "cost", "performance"), "rounds", "--text", "2")
	w.Contains(o.shown(), "7 turns (2 seats, 2 rounds)")
	w.ended(w.answer(o, "decline"), 0, "stopped", "")
	w.Equal(w.Model.Count(""), 0)
}

func TestTheFirstRoundIsBlindAndOnlyNamedMembersAreRecalled(t *testing.T) {
	w := newWorld(t)
	w.Write("docs/security-model.md", "Tenants never share a process.")
	o := w.convene()
	for _, c := range w.Model.Made("round/1/member/.*(/look)?") {
		w.Lacks(c.Prompt(), "one-second cache", "One query by key", "starving the scans", `name="transcript"`)
		w.Equal(strings.Contains(c.Prompt(), "Tenants never"), strings.Contains(c.Step, "risk-security"))
	}
	w.Equal([]int{w.Model.Count("round/1/member"), w.Model.Count("round/2/member"), w.Model.Count("round/2/member/maint")}, []int{3, 2, 0})
	w.Contains(w.Model.Prompt("round/2/member/performance"), "One query by key", "learn of a scan")
	w.at(o, "council-decision", "A", "B", "other", "undecided")
	w.Contains(o.shown(), "unresolved: deadlock", "the standing positions follow", "B → A set_status updates", "Conceded:", "Held:")
	w.Equal(len(w.Files()), 8) // nothing is written until the operator decides

	w.Write("docs/decisions/0007-older.md", "x")
	w.ended(w.answer(o, "B", "--text", "Because peaks hurt."), 0, "done", "")
	w.Contains(w.Read("docs/decisions/0008-a-status-shows-within-a-second.md"), `status: "accepted"`, "* Read from Postgres\n", `Chosen option: "Keep a cache", because peaks hurt.`, "unresolved (deadlock)")
}

func TestConvergenceIsARecommendationAndTheOperatorStillDecides(t *testing.T) {
	w := newWorld(t)
	w.Write("PLAN.md", "# Plan\r\n")
	converges(w.Model, "2")
	o := w.convene("--plan", "PLAN.md")
	w.Contains(o.shown(), "recommends A, with a trade-off for you", "Yours to weigh")
	w.ended(w.answer(w.answer(o, "other", "--text", "A replica"), "other", "--text", "it gives both"), 0, "done", "")
	w.Contains(w.Read("PLAN.md"), "# Plan\r\n\r\n## Decision: A status", `"A replica", because it gives both.`)
	w.Equal(w.Model.Count("/challenge"), 0)
}

func TestCodeEnforcesTheRoundCap(t *testing.T) {
	w := newWorld(t)
	w.Contains(w.convene("--rounds", "1").shown(), "unresolved: the round cap is reached", "Still in dispute")
	w.Equal(w.Model.Count("round/2/"), 0)
}

func TestSoftConvergenceIsNotConvergence(t *testing.T) {
	for name, swap := range map[string][3]string{
		"seen by the facilitator": {"round/2/facilitator", "evidence-resolved", "capitulation"},
		"seen by code":            {"round/2/member/risk", `"moved_because":"[^"]*"`, `"moved_because":""`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			converges(w.Model, "2")
			w.Model.Swaps(swap[0], swap[1], swap[2])
			w.Contains(w.convene("--rounds", "2").shown(), "unresolved", "risk-security gave way without evidence")
			w.convene()
			w.Equal(w.Model.Count("round/3/member"), 1)
			w.Contains(w.Model.Prompt("round/3/member/risk-security"), "Name the evidence")
		})
	}
}

func TestAFirstRoundAgreementIsChallenged(t *testing.T) {
	for reply, want := range map[string]string{
		`{"reason":"It stands.","questions":[],"holds":true}`: "recommends A",
		`{"reason":"Untested.","questions":[],"holds":false}`: "failed its challenge",
		`nonsense`: "gave no verdict",
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			converges(w.Model, "1")
			w.Model.Says("/challenge", reply)
			w.Contains(w.convene().shown(), want)
			w.Equal(w.Model.Count("round/2/member") == 0, want == "recommends A")
		})
	}
}

func TestAnInventedCitationIsMarkedForAll(t *testing.T) {
	w := newWorld(t)
	w.Model.Swaps("member/maintainability", `dashboard.py:7`, `cache.py:7`)
	w.Model.Swaps("member/performance", `"db.execute"`, `"redis.get"`)
	w.Contains(w.convene().shown(), "Ungrounded 2 citations", "it cites parcelpost/cache.py:7", "does not have the words quoted")
	w.Contains(w.Model.Prompt("round/1/facilitator"), `"ungrounded": "parcelpost/cache.py is not among`)
}

func TestAMemberThatFailsIsAbsentAndNeverAgrees(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("member/risk-security", "no")
	w.Model.Swaps("^round/1/facilitator$", `"seats":\[`, `"seats":["risk-security",`)
	w.Contains(w.convene().shown(), "Absent 1 member", "! absent", "(performance, maintainability; by evidence)")
	w.Equal(w.Model.Count("round/1/facilitator/repair"), 1)

	w.Model.On("/member/", func(c *testkit.Call) { c.Status = http.StatusUnauthorized })
	o := w.convene()
	w.ended(o, 1, "failed", "model_auth")
	w.Model.Mend()
	w.at(w.run("resume", o.Session), "council-decision")
}

func TestAMemberMayAskTheOperatorAndTheOperatorMayStepIn(t *testing.T) {
	w := newWorld(t)
	w.Model.Swaps("^round/1/member/performance$", `"status":"READY","question":""`, `"status":"NEEDS_CONTEXT","question":"How high is the peak?"`)
	o := w.convene()
	w.at(o, "member-question", "other", "unknown")
	o = w.answer(o, "other", "--text", "900 a second", "--pause")
	w.at(o, "paused", "continue", "seats", "rounds", "stop")
	w.Equal(w.Model.Count("/facilitator"), 0)
	o = w.answer(w.answer(w.answer(o, "seats"), "performance", "maintainability"), "continue")
	w.at(o, "council-decision")
	w.Contains(w.Model.Prompt("round/2/member/performance"), "900 a second")
	w.Equal(w.Model.Count("round/2/member/risk"), 0)
}
