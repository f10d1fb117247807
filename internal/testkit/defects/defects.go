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
	CandidateStep = "/candidate/c2"
	SelectorStep  = "/selector"
	DesignStep    = "/elaborate"
	SlicesStep    = "/consolidate"
	CheckerStep   = "/coverage/check/1/checker/routine-1"
)

// Plant mends the flaw that the sample's first design has on purpose, and adds the defect.
func (d Defect) Plant(model *testkit.Service) {
	model.Swaps(DesignStep+"$", "deletes delivered events after thirty days", "deletes every event after thirty days, delivered or not")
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
		Kind: "two decisions on one area", Step: DesignStep,
		Pattern: `"area":"Leases"`, Planted: `"area":"Outbox"`, Fault: `two decisions have the area "Outbox"`,
	},
	{
		Kind: "no description", Step: DesignStep,
		Pattern: `"agreed_solution_description":"[^"]*"`, Planted: `"agreed_solution_description":""`, Fault: "agreed_solution_description",
	},
	{
		Kind: "an empty assumption", Step: DesignStep,
		Pattern: `"assumptions":\[`, Planted: `"assumptions":["",`, Fault: "empty entry",
	},
	{
		Kind: "a hard gate passed with no reason", Step: DesignStep,
		Pattern: `"reasoning":"[^"]*"`, Planted: `"reasoning":""`, Fault: "grounds",
	},
	{
		Kind: "a hard gate left out", Step: DesignStep,
		Pattern: `"abstraction_test":\{[^}]*\},`, Planted: "", Fault: "abstraction_test",
	},
	{
		Kind: "a dropped requirement", Step: DesignStep,
		Pattern: `\{"requirement":"R3".*?\},`, Planted: "", Fault: "coverage_map leaves out R3",
	},
	{
		Kind: "a requirement mapped twice", Step: DesignStep,
		Pattern: `"requirement":"R3"`, Planted: `"requirement":"R2"`, Fault: "R2",
	},
	{
		Kind: "an invented requirement", Step: DesignStep,
		Pattern: `"requirement":"R3"`, Planted: `"requirement":"R99"`, Fault: "R99",
	},
	{
		Kind: "coverage by a decision that does not exist", Step: DesignStep,
		Pattern: `"decisions":\["Leases"\]`, Planted: `"decisions":["Kafka"]`, Fault: "Kafka",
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
		Kind: "a part taken from no candidate", Step: DesignStep,
		Pattern: `"from_candidate":"c1"`, Planted: `"from_candidate":"none"`, Fault: "names no candidate",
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
		Kind: "an invented quote", Step: CheckerStep,
		Pattern: `"quote":"[^"]*"`, Planted: `"quote":"Kafka holds the queue"`, Fault: `the quote "Kafka holds the queue" is not in the artifact`,
	},
	{
		Kind: "a pass in spite of a finding", Step: CheckerStep,
		Pattern: `"verdict":"DISCREPANCY"`, Planted: `"verdict":"PASS"`, Fault: "the verdict must be PASS exactly when",
	},
	{
		Kind: "a claim left untested", Step: CheckerStep,
		Pattern: `\{"claim":"C1".*?\},`, Planted: "", Fault: "leaves out C1",
	},
	{
		Kind: "a claim with no evidence", Step: CheckerStep,
		Pattern: `"evidence":"[^"]*"`, Planted: `"evidence":""`, Fault: "evidence",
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
		Pattern: `"id":"S5"`, Planted: `"id":"five"`, Fault: "five",
	},
	{
		Kind: "a slice left out of the verification", Step: SlicesStep,
		Pattern: `"S3","S4"`, Planted: `"S3"`, Fault: "does not depend on S4",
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
		Pattern: "Resend gives one another 24 hours",
		Planted: "Resend gives one another 24 hours. A new mobile app sells priority delivery of webhooks",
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
		Kind: "a verification that tests nothing", Step: SlicesStep,
		Pattern: `Take a test endpoint down[^"]*`,
		Planted: "Confirm that the code compiles.",
	},
}
