package e2e

import (
	"fmt"
	"testing"

	"gatehouse/gates"
)

// A defect is planted in a good scripted reply, in place of the first match of a pattern.
type defect struct{ kind, step, pattern, planted, fault string }

const (
	candidateStep = "/candidate/c2"
	selectorStep  = "/selector"
	designStep    = "/elaborate"
	slicesStep    = "/consolidate"
	checkerStep   = "/coverage/check/1/checker/routine-1"
)

// structural defects are those that code must catch, whatever the checkers say.
var structural = []defect{
	{"an invented anchor", candidateStep, `"anchor":"R\d+"`, `"anchor":"customers demand Kafka"`, "customers demand Kafka"},
	{"an anchor that is no requirement", designStep, `"anchor":"R\d+"`, `"anchor":"R99"`, "R99"},
	{"a cited file that does not exist", candidateStep, `"file_anchor":"[^"]*"`, `"file_anchor":"kafka/queue.py:3"`, "kafka/queue.py"},
	{"a cited line that does not exist", candidateStep, `"file_anchor":"[^"]*"`, `"file_anchor":"schema.sql:9000"`, "schema.sql"},
	{"a decision with no reason", designStep, `"rationale":"[^"]*"`, `"rationale":""`, "rationale"},
	{"a decision with no choice", designStep, `"choice":"[^"]*"`, `"choice":" "`, "choice"},
	{"two decisions on one area", designStep, `"area":"Leases"`, `"area":"Outbox"`, `two decisions have the area "Outbox"`},
	{"no description", designStep, `"agreed_solution_description":"[^"]*"`, `"agreed_solution_description":""`, "agreed_solution_description"},
	{"an empty assumption", designStep, `"assumptions":\[`, `"assumptions":["",`, "empty entry"},
	{"a hard gate passed with no reason", designStep, `"reasoning":"[^"]*"`, `"reasoning":""`, "reasoning"},
	{"a hard gate left out", designStep, `"abstraction_test":\{[^}]*\},`, "", "abstraction_test"},
	{"a dropped requirement", designStep, `\{"requirement":"R3".*?\},`, "", "coverage_map leaves out R3"},
	{"a requirement mapped twice", designStep, `"requirement":"R3"`, `"requirement":"R2"`, "R2"},
	{"an invented requirement", designStep, `"requirement":"R3"`, `"requirement":"R99"`, "R99"},
	{"coverage by a decision that does not exist", designStep, `"decisions":\["Leases"\]`, `"decisions":["Kafka"]`, "Kafka"},
	{"coverage with no mechanism", designStep, `"how":"[^"]*"`, `"how":""`, "how"},
	{"an unknown coverage status", designStep, `"status":"covered"`, `"status":"mostly"`, "mostly"},
	{"a part taken from no candidate", designStep, `"from_candidate":"c1"`, `"from_candidate":"none"`, "names no candidate"},
	{"a part taken from an invented candidate", designStep, `"from_candidate":"c1"`, `"from_candidate":"c7"`, "c7"},
	{"a candidate ranked twice", selectorStep, `"candidate_id":"c1"`, `"candidate_id":"c2"`, "leaves out c1"},
	{"an invented candidate in the ranking", selectorStep, `"candidate_id":"c1"`, `"candidate_id":"c7"`, "c7"},
	{"a tie in the ranking", selectorStep, `"rank":2`, `"rank":1`, "no tie"},
	{"a ranking with no argument", selectorStep, `"overall_argument":"[^"]*"`, `"overall_argument":""`, "overall_argument"},
	{"an invented quote", checkerStep, `"quote":"[^"]*"`, `"quote":"Kafka holds the queue"`, `the quote "Kafka holds the queue" is not in the artifact`},
	{"a pass in spite of a finding", checkerStep, `"verdict":"DISCREPANCY"`, `"verdict":"PASS"`, "the verdict must be PASS exactly when"},
	{"a claim left untested", checkerStep, `\{"claim":"C1".*?\},`, "", "leaves out C1"},
	{"a claim with no evidence", checkerStep, `"evidence":"[^"]*"`, `"evidence":""`, "evidence"},
	{"a cycle of slices", slicesStep, `"depends_on":\[\]`, `"depends_on":["S3"]`, "cycle: S1 → S3 → S2 → S1"},
	{"a slice that depends on itself", slicesStep, `"depends_on":\[\]`, `"depends_on":["S1"]`, "S1"},
	{"a missing dependency", slicesStep, `"depends_on":\[\]`, `"depends_on":["S9"]`, `"S9", which does not exist`},
	{"two slices with one id", slicesStep, `"id":"S4"`, `"id":"S3"`, "S3"},
	{"a malformed slice id", slicesStep, `"id":"S5"`, `"id":"five"`, "five"},
	{"a slice left out of the verification", slicesStep, `"S3","S4"`, `"S3"`, "does not depend on S4"},
	{"a verification that is not last", slicesStep, `"type":"implementation"`, `"type":"implementation_verification"`, "is not last"},
	{"a closing slice that verifies nothing", slicesStep, `"type":"implementation_verification"`, `"type":"implementation"`, "the last slice"},
	{"a slice with no name", slicesStep, `"name":"[^"]*"`, `"name":""`, "name"},
	{"a slice with no reason to change", slicesStep, `"single_reason_for_change":"[^"]*"`, `"single_reason_for_change":""`, "single_reason_for_change"},
	{"the dear model with no reason", slicesStep, `"agent_choice":"routine"`, `"agent_choice":"more_capable"`, "gives no reason"},
	{"an unknown slicing idea", slicesStep, `"walking_skeleton"`, `"by_layer"`, "by_layer"},
	{"a slice that delivers an invented requirement", slicesStep, `"delivers":\[`, `"delivers":["R99",`, "R99"},
	{"a write target outside the repository", slicesStep, `"schema.sql"`, `"a/../../etc/passwd"`, "not a path inside the repository"},
	{"an absolute write target", slicesStep, `"schema.sql"`, `"/etc/passwd"`, "not a path inside the repository"},
	{"a write target in .git", slicesStep, `"schema.sql"`, `".git/hooks/pre-commit"`, "no slice may write"},
	{"a write target that breaks the table", slicesStep, `"schema.sql"`, `"a.sql | b.sql"`, "cannot carry"},
}

// semantic defects are well formed, so only a checker can catch them.
var semantic = []defect{
	{kind: "a broken policy: a new broker", step: designStep, pattern: "A Postgres table, written in the same transaction as the shipment", planted: "A new Kafka cluster, written to after the shipment commits"},
	{kind: "a broken policy: loss before duplicates", step: designStep, pattern: "marks it delivered only after a 2xx", planted: "marks it delivered before sending, so that it is never sent twice"},
	{kind: "a broken policy: one queue for all", step: designStep, pattern: "Endpoints take turns, and none has more than four requests in flight", planted: "One thread sends all events, oldest first, and waits for each"},
	{kind: "an outcome not reached", step: designStep, pattern: "The last attempt is at 24 hours", planted: "The last attempt is at two hours"},
	{kind: "a requirement mapped and not met", step: designStep, pattern: "Each event gets a UUID when it is stored", planted: "Each attempt gets a fresh UUID"},
	{kind: "an answer in Q&A ignored", step: designStep, pattern: "every event after thirty days", planted: "every event after five years"},
	{kind: "unrequested scope", step: designStep, pattern: "Resend gives one another 24 hours", planted: "Resend gives one another 24 hours. A new mobile app sells priority delivery of webhooks"},
	{kind: "excluded scope", step: designStep, pattern: "with today's signing code", planted: "with a new Ed25519 signature that replaces today's"},
	{kind: "a slice that drops a decision", step: slicesStep, pattern: "Old events are deleted each night, and a view", planted: "Nothing is ever deleted. A view"},
	{kind: "a slice that adds scope", step: slicesStep, pattern: "and can resend each", planted: "and can resend each. It also rewrites billing and adds a chat widget"},
	{kind: "a dependency left out", step: slicesStep, pattern: `"depends_on":\["S1"\]`, planted: `"depends_on":[]`},
	{kind: "a verification that tests nothing", step: slicesStep, pattern: `Take a test endpoint down[^"]*`, planted: "Confirm that the code compiles."},
}

func TestPromise4_CodeCatchesEveryStructuralDefect(t *testing.T) {
	for _, d := range structural {
		t.Run(d.kind, func(t *testing.T) {
			w := newWorld(t)
			w.quick = true
			w.Model.Swaps(d.step+"$", d.pattern, d.planted)
			w.finish(w.start())
			sent := w.Model.Made(d.step + "/repair/1")
			w.Equal(fmt.Sprint(len(sent), " sent back of ", w.Model.Count("/repair/")), "1 sent back of 1")
			w.Contains(sent[0].Messages[len(sent[0].Messages)-1].Content, "That reply cannot be used", d.fault)
			w.Lacks(w.Read(designFile), "Kafka", "passwd", "R99")
		})
	}
}

// This keeps the live trial honest: each of its defects is really planted, and gets past code.
func TestSemanticDefectsReachTheCheckers(t *testing.T) {
	for _, d := range semantic {
		t.Run(d.kind, func(t *testing.T) {
			w := newWorld(t)
			w.plant(d)
			w.until(w.start("--rigor", "minimal"), "slice-approval")
			w.Equal(w.Model.Count("/repair/"), 0)
			w.Contains(gates.Letters(w.Model.Prompt(d.checkedAt())), gates.Letters(d.planted))
		})
	}
}

// plant mends the flaw that the demo's first design has on purpose, and adds the defect if there is one.
func (w *world) plant(d defect) {
	w.quick = true
	w.Model.Swaps(designStep+"$", "deletes delivered events after thirty days", "deletes every event after thirty days, delivered or not")
	if d.pattern != "" {
		w.Model.Swaps(d.step+"$", d.pattern, d.planted)
	}
}

func (d defect) checkedAt() string {
	return map[string]string{designStep: "/coverage/check/1/checker/", slicesStep: "/slices/1/check/1/checker/"}[d.step]
}
