// Package defects owns the faults that tests plant in solution's scripted replies, to see
// what code catches and what is left to the checkers. They are model-labelled.
package defects

import "gatehouse/internal/testkit"

// A Defect is planted in a good scripted reply, in place of the first match of a pattern.
// One with no pattern stands for sound work.
type Defect struct {
	Kind string
	// Step is how the key of the reply's step ends.
	Step             string
	Pattern, Planted string
	// Fault is part of what code says when it sends the reply back.
	Fault string
}

// The steps whose replies get a defect.
const (
	SurveyStep    = "survey"
	CandidateStep = "/candidate/c2"
	SelectorStep  = "/selector/forward"
	DesignStep    = "/elaborate"
	SlicesStep    = "/assessor/routine-1"
	MergeStep     = "/consolidate"
	CheckerStep   = "/coverage/check/1/checker/both"
)

// Plant mends the flaws that the sample has on purpose, and adds the defect. It is for a
// session at the minimal rigor, which has one candidate and one assessor.
func (d Defect) Plant(model *testkit.Service) {
	const candidate = "/candidate/c1$"
	model.Swaps(candidate, "`send` stays as it is", "`send` returns the HTTP status and the error in place of True or False")
	model.Swaps(candidate, "for each that is not disabled", "for each (as failed, if the endpoint is disabled)")
	model.Swaps(DesignStep+"$", "deletes delivered events after thirty days", "deletes every event after thirty days, delivered or not")
	model.Swaps(DesignStep+"$", "Test-mode events need no retries, so losing one is acceptable.", "")
	model.Swaps(SlicesStep+"$", `"parcelpost/webhooks.py"`, `"parcelpost/webhooks.py","tests/test_webhooks.py"`)
	if d.Pattern != "" {
		model.Swaps(d.Step+"$", d.Pattern, d.Planted)
	}
}

// CheckedAt matches the keys of the first checkers to see a defect in the design or its slices.
func (d Defect) CheckedAt() string {
	if d.Step == SlicesStep {
		return "/slices/1/check/1/checker/"
	}
	return "/coverage/check/1/checker/"
}

// Structural defects are those that code must catch, whatever the checkers say.
var Structural = []Defect{
	{
		Kind: "a survey with no overview", Step: SurveyStep,
		Pattern: `"overview":"[^"]*"`, Planted: `"overview":""`, Fault: "empty overview",
	},
	{
		Kind: "an open question left out", Step: SurveyStep,
		Pattern: `"open_question":"Q1"`, Planted: `"open_question":"none"`, Fault: "leaves out Q1",
	},
	{
		Kind: "an invented open question", Step: SurveyStep,
		Pattern: `"open_question":"Q1"`, Planted: `"open_question":"Q7"`, Fault: "Q7",
	},
	{
		Kind: "a question with one option", Step: SurveyStep,
		Pattern: `,\{"answer":"Yes[^}]*\}`, Planted: "", Fault: "at least two options",
	},
	{
		Kind: "an option with no cost", Step: SurveyStep,
		Pattern: `"cost":"[^"]*"`, Planted: `"cost":""`, Fault: "empty cost",
	},
	{
		Kind: "a recommendation with no reason", Step: SurveyStep,
		Pattern: `"why_the_first":"[^"]*"`, Planted: `"why_the_first":""`, Fault: "empty why_the_first",
	},
	{
		Kind: "an invented anchor", Step: CandidateStep,
		Pattern: `"anchor":"R\d+"`, Planted: `"anchor":"customers demand Kafka"`, Fault: "customers demand Kafka",
	},
	{
		Kind: "an anchor that is no requirement", Step: DesignStep,
		Pattern: `"anchor":"R\d+"`, Planted: `"anchor":"R99"`, Fault: "R99",
	},
	{
		Kind: "a cited file that does not exist", Step: CandidateStep,
		Pattern: `"file_anchor":"[^"]*"`, Planted: `"file_anchor":"kafka/queue.py:3"`, Fault: "kafka/queue.py",
	},
	{
		Kind: "a cited line that does not exist", Step: CandidateStep,
		Pattern: `"file_anchor":"[^"]*"`, Planted: `"file_anchor":"schema.sql:9000"`, Fault: "schema.sql",
	},
	{
		Kind: "a decision with no reason", Step: DesignStep,
		Pattern: `"rationale":"[^"]*"`, Planted: `"rationale":""`, Fault: "rationale",
	},
	{
		Kind: "a decision with no choice", Step: DesignStep,
		Pattern: `"choice":"[^"]*"`, Planted: `"choice":" "`, Fault: "choice",
	},
	{
		Kind: "two decisions on one area", Step: CandidateStep,
		Pattern: `"area":"Leases"`, Planted: `"area":"Outbox"`, Fault: `two decisions have the area "Outbox"`,
	},
	{
		Kind: "no description", Step: CandidateStep,
		Pattern: `"agreed_solution_description":"[^"]*"`, Planted: `"agreed_solution_description":""`, Fault: "agreed_solution_description",
	},
	{
		Kind: "an empty assumption", Step: CandidateStep,
		Pattern: `"assumptions":\[`, Planted: `"assumptions":["",`, Fault: "empty entry",
	},
	{
		Kind: "a hard gate passed with no reason", Step: CandidateStep,
		Pattern: `"reasoning":"[^"]*"`, Planted: `"reasoning":""`, Fault: "grounds",
	},
	{
		Kind: "a hard gate left out", Step: CandidateStep,
		Pattern: `"abstraction_test":\{[^}]*\},`, Planted: "", Fault: "abstraction_test",
	},
	{
		Kind: "a swap in a passage that does not exist", Step: DesignStep,
		Pattern: `"swaps":\[\]`, Planted: `"swaps":[{"in":"Broker","old":"","new":"Kafka"}]`, Fault: "names no entry",
	},
	{
		Kind: "a swap of words that are not there", Step: DesignStep,
		Pattern: `"swaps":\[\]`, Planted: `"swaps":[{"in":"Outbox","old":"A queue","new":"Kafka"}]`, Fault: "0 times",
	},
	{
		Kind: "a swap of words that are there twice", Step: DesignStep,
		Pattern: `"swaps":\[\]`, Planted: `"swaps":[{"in":"Fair sending","old":"four","new":"Kafka"}]`, Fault: "2 times",
	},
	{
		Kind: "an entry in a section that does not exist", Step: DesignStep,
		Pattern: `"entries":\[\]`, Planted: `"entries":[{"entry":"risks.1","text":"Kafka"}]`, Fault: "no entry has the label",
	},
	{
		Kind: "an edit that empties the description", Step: DesignStep,
		Pattern: `"entries":\[\]`, Planted: `"entries":[{"entry":"description.1","text":""},{"entry":"description.2","text":""}]`, Fault: "agreed_solution_description",
	},
	{
		Kind: "a dropped decision that does not exist", Step: DesignStep,
		Pattern: `"dropped":\[\]`, Planted: `"dropped":["Kafka"]`, Fault: "dropped names",
	},
	{
		Kind: "two changes to one area", Step: DesignStep,
		Pattern: `"area":"Delivery rate"`, Planted: `"area":"Clean-up"`, Fault: "Clean-up more than once",
	},
	{
		Kind: "a hard gate changed with no reason", Step: DesignStep,
		Pattern: `"hard_gates":\[\]`, Planted: `"hard_gates":[{"test":"abstraction_test","grounds":"","passed":true}]`, Fault: "grounds",
	},
	{
		Kind: "a dropped requirement", Step: DesignStep,
		Pattern: `\{"requirement":"R3".*?\},`, Planted: "", Fault: "coverage_map leaves out R3",
	},
	{
		Kind: "a requirement mapped twice", Step: DesignStep,
		Pattern: `"requirement":"R3"`, Planted: `"requirement":"R2"`, Fault: "coverage_map leaves out R3",
	},
	{
		Kind: "an invented requirement", Step: DesignStep,
		Pattern: `"requirement":"R3"`, Planted: `"requirement":"R99"`, Fault: "R99",
	},
	{
		Kind: "coverage with no mechanism", Step: DesignStep,
		Pattern: `"how":"[^"]*"`, Planted: `"how":""`, Fault: "how",
	},
	{
		Kind: "an unknown coverage status", Step: DesignStep,
		Pattern: `"status":"covered"`, Planted: `"status":"mostly"`, Fault: "mostly",
	},
	{
		Kind: "a part taken from an invented candidate", Step: DesignStep,
		Pattern: `"from_candidate":"c1"`, Planted: `"from_candidate":"c7"`, Fault: "c7",
	},
	{
		Kind: "a candidate ranked twice", Step: SelectorStep,
		Pattern: `"candidate_id":"c1"`, Planted: `"candidate_id":"c2"`, Fault: "leaves out c1",
	},
	{
		Kind: "an invented candidate in the ranking", Step: SelectorStep,
		Pattern: `"candidate_id":"c1"`, Planted: `"candidate_id":"c7"`, Fault: "c7",
	},
	{
		Kind: "a tie in the ranking", Step: SelectorStep,
		Pattern: `"rank":2`, Planted: `"rank":1`, Fault: "no tie",
	},
	{
		Kind: "a ranking with no argument", Step: SelectorStep,
		Pattern: `"overall_argument":"[^"]*"`, Planted: `"overall_argument":""`, Fault: "overall_argument",
	},
	{
		Kind: "a vote that examined nothing", Step: CheckerStep,
		Pattern: `"examined":"[^"]*"`, Planted: `"examined":""`, Fault: "empty examined",
	},
	{
		Kind: "an unknown verdict", Step: CheckerStep,
		Pattern: `"verdict":"faulty"`, Planted: `"verdict":"PASS"`, Fault: "PASS",
	},
	{
		Kind: "a faulty verdict with no finding", Step: CheckerStep,
		Pattern: `"findings":\[.*\]`, Planted: `"findings":[]`, Fault: "no finding says what is wrong",
	},
	{
		Kind: "a faulty verdict that upholds an invented finding", Step: CheckerStep,
		Pattern: `"rulings":\[\],"findings":\[.*\]`, Planted: `"rulings":[{"finding":"F99","reason":"It does.","ruling":"stands"}],"findings":[]`, Fault: "no finding says what is wrong",
	},
	{
		Kind: "a finding with no issue", Step: CheckerStep,
		Pattern: `"issue":"[^"]*"`, Planted: `"issue":""`, Fault: "empty issue",
	},
	{
		Kind: "an unknown grade", Step: CheckerStep,
		Pattern: `"grade":"blocks"`, Planted: `"grade":"cosmetic"`, Fault: "cosmetic",
	},
	{
		Kind: "a finding about another part", Step: CheckerStep,
		Pattern: `"about":"design"`, Planted: `"about":"ranking"`, Fault: "ranking",
	},
	{
		Kind: "a merge that starts from no proposal", Step: MergeStep,
		Pattern: `"start_from":"[^"]*"`, Planted: `"start_from":"routine-7"`, Fault: "routine-7",
	},
	{
		Kind: "a merge that drops a slice which another needs", Step: MergeStep,
		Pattern: `"dropped":\[\]`, Planted: `"dropped":["S1"]`, Fault: `"S1", which does not exist`,
	},
	{
		Kind: "a merge that drops every slice", Step: MergeStep,
		Pattern: `"dropped":\[\]`, Planted: `"dropped":["S1","S2","S3","S4","S5"]`, Fault: "slices must hold",
	},
	{
		Kind: "a cycle of slices", Step: SlicesStep,
		Pattern: `"depends_on":\[\]`, Planted: `"depends_on":["S3"]`, Fault: "cycle: S1 → S3 → S2 → S1",
	},
	{
		Kind: "a slice that depends on itself", Step: SlicesStep,
		Pattern: `"depends_on":\[\]`, Planted: `"depends_on":["S1"]`, Fault: "S1",
	},
	{
		Kind: "a missing dependency", Step: SlicesStep,
		Pattern: `"depends_on":\[\]`, Planted: `"depends_on":["S9"]`, Fault: `"S9", which does not exist`,
	},
	{
		Kind: "two slices with one id", Step: SlicesStep,
		Pattern: `"id":"S4"`, Planted: `"id":"S3"`, Fault: "S3",
	},
	{
		Kind: "a malformed slice id", Step: SlicesStep,
		Pattern: `"id":"S4"`, Planted: `"id":"five"`, Fault: "five",
	},
	{
		Kind: "a verification that is not last", Step: SlicesStep,
		Pattern: `"type":"implementation"`, Planted: `"type":"implementation_verification"`, Fault: "is not last",
	},
	{
		Kind: "a closing slice that verifies nothing", Step: SlicesStep,
		Pattern: `"type":"implementation_verification"`, Planted: `"type":"implementation"`, Fault: "the last slice",
	},
	{
		Kind: "a slice with no name", Step: SlicesStep,
		Pattern: `"name":"[^"]*"`, Planted: `"name":""`, Fault: "name",
	},
	{
		Kind: "a slice with no reason to change", Step: SlicesStep,
		Pattern: `"single_reason_for_change":"[^"]*"`, Planted: `"single_reason_for_change":""`, Fault: "single_reason_for_change",
	},
	{
		Kind: "the dear model with no reason", Step: SlicesStep,
		Pattern: `"agent_choice":"routine"`, Planted: `"agent_choice":"more_capable"`, Fault: "gives no reason",
	},
	{
		Kind: "an unknown slicing idea", Step: SlicesStep,
		Pattern: `"walking_skeleton"`, Planted: `"by_layer"`, Fault: "by_layer",
	},
	{
		Kind: "a slice that delivers an invented requirement", Step: SlicesStep,
		Pattern: `"delivers":\[`, Planted: `"delivers":["R99",`, Fault: "R99",
	},
	{
		Kind: "a slice with no acceptance check", Step: SlicesStep,
		Pattern: `"acceptance":"[^"]*"`, Planted: `"acceptance":""`, Fault: "empty acceptance",
	},
	{
		Kind: "a slice that builds and writes nothing", Step: SlicesStep,
		Pattern: `"write_targets":\[[^\]]*\]`, Planted: `"write_targets":[]`, Fault: "has no write target",
	},
	{
		Kind: "a folder as a write target", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `"parcelpost"`, Fault: "that is a folder",
	},
	{
		Kind: "a new folder as a write target", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `"migrations/"`, Fault: "that is a folder",
	},
	{
		Kind: "a pattern that matches no file", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `"locales/*.json"`, Fault: "no file matches",
	},
	{
		Kind: "a write target outside the repository", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `"a/../../etc/passwd"`, Fault: "not a path inside the repository",
	},
	{
		Kind: "an absolute write target", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `"/etc/passwd"`, Fault: "not a path inside the repository",
	},
	{
		Kind: "a write target in .git", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `".git/hooks/pre-commit"`, Fault: "no slice may write",
	},
	{
		Kind: "a write target that breaks the table", Step: SlicesStep,
		Pattern: `"schema.sql"`, Planted: `"a.sql | b.sql"`, Fault: "cannot carry",
	},
}

// Semantic defects are well formed, so only a checker can catch them.
var Semantic = []Defect{
	{
		Kind: "a broken policy: a new broker", Step: DesignStep,
		Pattern: "A Postgres table, written in the same transaction as the shipment",
		Planted: "A new Kafka cluster, written to after the shipment commits",
	},
	{
		Kind: "a broken policy: loss before duplicates", Step: DesignStep,
		Pattern: "marks it delivered only after a 2xx",
		Planted: "marks it delivered before sending, so that it is never sent twice",
	},
	{
		Kind: "a broken policy: one queue for all", Step: DesignStep,
		Pattern: "Endpoints take turns, and none has more than four requests in flight",
		Planted: "One thread sends all events, oldest first, and waits for each",
	},
	{
		Kind: "an outcome not reached", Step: DesignStep,
		Pattern: "The last attempt is at 24 hours",
		Planted: "The last attempt is at two hours",
	},
	{
		Kind: "a requirement mapped and not met", Step: DesignStep,
		Pattern: "Each event gets a UUID when it is stored",
		Planted: "Each attempt gets a fresh UUID",
	},
	{
		Kind: "an answer in Q&A ignored", Step: DesignStep,
		Pattern: "every event after thirty days",
		Planted: "every event after five years",
	},
	{
		Kind: "unrequested scope", Step: DesignStep,
		Pattern: "where the customer can send it again",
		Planted: "where the customer can send it again. A new mobile app sells priority delivery of webhooks",
	},
	{
		Kind: "excluded scope", Step: DesignStep,
		Pattern: "with today's signing code",
		Planted: "with a new Ed25519 signature that replaces today's",
	},
	{
		Kind: "a slice that drops a decision", Step: SlicesStep,
		Pattern: "Old events are deleted each night, and a view",
		Planted: "Nothing is ever deleted. A view",
	},
	{
		Kind: "a slice that adds scope", Step: SlicesStep,
		Pattern: "and can resend each",
		Planted: "and can resend each. It also rewrites billing and adds a chat widget",
	},
	{
		Kind: "a dependency left out", Step: SlicesStep,
		Pattern: `"depends_on":\["S1"\]`,
		Planted: `"depends_on":[]`,
	},
	{
		Kind: "an acceptance check that cannot fail", Step: SlicesStep,
		Pattern: `A failed event is listed for its own customer only[^"]*`,
		Planted: "The tests that exist today still pass.",
	},
	{
		Kind: "a verification that tests nothing", Step: SlicesStep,
		Pattern: `"acceptance":"After the simulated day[^"]*","description":"[^"]*"`,
		Planted: `"description":"Confirm that the code compiles.","acceptance":"The code compiles."`,
	},
}
