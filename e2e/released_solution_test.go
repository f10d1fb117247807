package e2e

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/internal/testkit"
)

// soundDesign takes the planted flaws out of the scripted design, so that its coverage check passes.
func (r *recorder) soundDesign() {
	mended := strings.NewReplacer(
		"deletes delivered events after thirty days", "deletes every event after thirty days",
		"`send` stays as it is", "`send` returns the status",
		"for each that is not disabled", "for each",
	)
	r.model.On("^design/", func(c *testkit.Call) { c.Reply = mended.Replace(c.Reply) })
}

// assumesNothing leaves out the gates about assumptions that follow the slices.
func (r *recorder) assumesNothing() {
	r.sets(`/candidate/c\d+$|/assessor/|/consolidate$`, "assumptions", `[]`)
	r.model.On("/elaborate", func(c *testkit.Call) {
		c.Reply = scriptedAssumption.ReplaceAllString(c.Reply, "")
	})
}

var scriptedAssumption = regexp.MustCompile(`,\{"entry":"assumptions\.\d+","text":"[^"]*"\}`)

// asksNothing takes the open question out of the thought file, so that no gate comes before the drafts.
func (r *recorder) asksNothing() {
	r.edits(thoughtFile, "Q: Should we email a customer when their endpoint is disabled?\n", "")
}

// finds has a seat report a finding that blocks a part of the work.
func (r *recorder) finds(step, about, issue string) {
	const finding = `[{"about": %q, "quote": "", "issue": %q, "places": "none", "requirement": "none", "same_as": "none", "grade": "blocks"}]`
	r.sets(step, "findings", fmt.Sprintf(finding, about, issue))
	r.sets(step, "verdict", `"faulty"`)
}

// upholds has a seat rule that its one finding stands.
func (r *recorder) upholds(step string) {
	r.sets(step, "rulings.0.ruling", `"stands"`)
	r.sets(step, "verdict", `"faulty"`)
}

func (r *recorder) approvesBoth() {
	r.Helper()
	r.answers("design-approval", "approve")
	r.answers("slice-approval", "approve")
}

const scriptedPage = `[{"area": "Failed events page", "choice": "It lists a week.", "rationale": "Scripted: as asked.",
	"anchor": "R1", "file_anchor": "parcelpost/dashboard.py:6"}]`

// The usual panel, each limit of a look, and every gate about a question or an assumption.
func solutionStandard(r *recorder) {
	r.sets("^survey$", "rules", `[{"says": "Scripted: tests use unittest.", "at": ["README.md:15", "AGENTS.md:1"]}]`)
	r.sets("^survey$", "not_read", `"Scripted: the tests."`)
	r.sets("/candidate/c2$", "ux_decisions.0.file_anchor", `"parcelpost/shipments.py:14"`)
	r.needsRepair("/consolidate")
	r.looksUntilOutOfTurns("^survey")
	r.looksUntilOutOfTurns("^design/1/candidate/c1")
	r.looksUntilOutOfTurns("/coverage/check/1/checker/code")
	r.looksUntilOutOfCalls("/coverage/check/1/revise")
	r.starts("solution", thoughtFile)
	r.answers("assumptions", "review")
	r.answers("assumption-pick", "A1")
	r.answers("assumption", "B")
	r.answers("check-escalation", "decide", "--text", "Store them as failed.")
	r.approvesBoth()
	r.answers("locked-conflict", "override")
	r.answers("assumptions", "review")
	r.answers("assumption-pick", "A1")
	r.answers("assumption", "other", "--text", "About 200 a second.")
	r.answers("replacement", "continue")
	r.ends("done")
}

// The largest panel, a failed candidate, a failed hard gate, a silent checker, and a ranking that is sent back.
func solutionThorough(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.asksNothing()
	r.model.Says("/candidate/c3", "Scripted: no design.")
	r.sets("/candidate/c1$", "cockburn_gate_results.abstraction_test.passed", `false`)
	r.sets("/candidate/c1/revise$", "ux_decisions", scriptedPage)
	r.sets("/candidate/c1/revise$", "hard_gates", `[{"test": "abstraction_test", "grounds": "Scripted: it is renamed.", "passed": true}]`)
	r.finds("/ranking/check/1/checker/requirements", "ranking", "Scripted: c1 should be first.")
	r.upholds("/ranking/check/[23]/checker/")
	r.model.Says("/final/check/1/checker/data", "Scripted: no verdict.")
	r.finds("/final/check/1/checker/access", "design", "Scripted: anyone can resend.")
	r.upholds("/final/check/2/checker/access")
	r.starts("solution", thoughtFile, "--rigor", "thorough", "--candidates", "3")
	r.answers("check-escalation", "one-more-round")
	r.answers("check-escalation", "fix")
	r.approvesBoth()
	r.answers("check-escalation", "proceed")
	r.ends("done")
}

// The design and the slices are each sent back to rivals in both ways.
func solutionLight(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.asksNothing()
	r.finds("/slices/1/check/1/checker/", "slices", "Scripted: S2 is too large.")
	r.upholds("/slices/1/check/2/checker/")
	r.starts("solution", thoughtFile, "--rigor", "light")
	r.edits("../home/comments.json", "", `[{"view": "design", "quote": "Every event is stored", "text": "Say where."}]`)
	r.answers("design-approval", "request-changes", "--text", "Partition the table.", "--comments", "../home/comments.json")
	r.answers("design-approval", "re-roll")
	r.answers("design-approval", "approve")
	r.answers("check-escalation", "proceed")
	r.answers("slice-approval", "request-changes", "--text", "Merge S2 and S5.")
	r.answers("slice-approval", "re-roll")
	r.answers("slice-approval", "approve")
	r.ends("done")
}

// Nothing is mended unasked. The operator dismisses findings in both ways, and has the last one mended.
func solutionFindings(r *recorder) {
	r.assumesNothing()
	r.asksNothing()
	r.sets("^design/1/coverage/check/1/checker/both$", "findings.0.same_as", `"F9"`)
	r.starts("solution", thoughtFile, "--rigor", "minimal", "--mend", "0")
	r.answers("check-escalation", "dismiss", "--text", "A shop that answers 410 has left.")
	r.answers("finding-pick", "back")
	r.answers("check-escalation", "dismiss", "--text", "A shop that answers 410 has left.")
	r.answers("finding-pick", "F2")
	r.answers("check-escalation", "proceed")
	r.answers("design-approval", "dismiss", "--text", "F1: Failed events are few.")
	r.answers("design-approval", "fix")
	r.answers("design-approval", "approve")
	r.answers("check-escalation", "fix")
	r.answers("slice-approval", "approve")
	r.ends("done")
}

// The design and the slices are each amended, and a replaced assumption goes the same way.
func solutionAmended(r *recorder) {
	r.soundDesign()
	r.asksNothing()
	r.sets("^design/2/amend$", "ux_decisions", scriptedPage)
	r.sets("/slices/2/amend$", "dropped", `["S4"]`)
	r.starts("solution", thoughtFile, "--rigor", "minimal")
	r.answers("design-approval", "amend", "--text", "List only a week.")
	r.answers("design-approval", "approve")
	r.answers("slice-approval", "amend", "--text", "Leave out the clean-up.")
	r.answers("slice-approval", "approve")
	r.answers("locked-conflict", "reject")
	r.answers("assumptions", "review")
	r.answers("assumption-pick", "A1")
	r.answers("assumption", "other", "--text", "About 200 a second.")
	r.answers("replacement", "send-back")
	r.approvesBoth()
	r.ends("done")
}

// The operator edits the thought file and the draft while gates wait.
func solutionEdits(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.starts("solution", thoughtFile, "--rigor", "minimal")
	r.answers("assumptions", "accept-all")
	r.edits(designFile, "60 seconds", "90 seconds")
	r.answers("design-approval", "approve")
	r.answers("draft-edited", "send-back")
	r.edits(thoughtFile, "- Guaranteed ordering between events\n", "")
	r.edits(designFile, "60 seconds", "45 seconds")
	r.resumes()
	r.answers("input-changed", "continue")
	r.answers("draft-edited", "set-aside")
	r.approvesBoth()
	r.ends("done")
}

// A conflict sends the operator to clarify, which hands back to a new solution.
func solutionToClarify(r *recorder) {
	r.soundDesign()
	r.starts("solution", thoughtFile, "--rigor", "minimal")
	r.answers("assumptions", "accept-all")
	r.approvesBoth()
	r.answers("locked-conflict", "revise")
	r.ends("stopped")
	r.followsHandOff()
	r.answers("section-pick", "guiding-policy")
	r.assumesNothing()
	r.answers("section", "lock")
	r.approvesBoth()
	r.ends("done")
}

// A final check sends the slices back. One of them is then worked out against the design, and built from its blueprint.
func solutionToDetail(r *recorder) {
	r.hasGoal()
	r.soundDesign()
	r.assumesNothing()
	r.asksNothing()
	r.finds("/slices/1/final/.*/checker/", "slices", "Scripted: S3 comes too early.")
	r.starts("solution", thoughtFile, "--rigor", "minimal")
	r.approvesBoth()
	r.answers("check-escalation", "fix")
	r.answers("slice-approval", "approve")
	r.ends("done")

	r.starts("detail", "--slice", "S2", "--rigor", "light")
	r.answers("assumptions", "accept-all")
	r.answers("triage", "D1")
	r.answers("decision", "other", "--text", "Three days, and an hour.")
	r.answers("decision", "depart")
	r.ends("done")

	const blueprint = "docs/detail/blueprints/webhook-retries-s2.md"
	r.buildsSlice("Build what "+blueprint+" specifies.", "--context", blueprint, "--design", designFile, "--slice", "S2")
}

// A second design supersedes the first. Its session fails once, and is rewound once it is done.
func solutionAgain(r *recorder) {
	r.soundDesign()
	r.put(designFile, "Parent: [[webhook-retries_THOUGHT]]\n\n### Solution Alternative 1\n**Status:** chosen\n\nRetry in the request.\n", 0o644)
	r.model.Says("/candidate/", "Scripted: no design.")
	r.starts("solution", thoughtFile, "--rigor", "minimal", "--inline")
	r.answers("assumptions", "accept-all")
	r.ends("failed")
	r.model.Mend()
	r.soundDesign()
	r.sets("/assessor/", "slices", `[]`)
	r.resumes()
	r.approvesBoth()
	r.answers("locked-conflict", "override")
	r.answers("assumptions", "accept-all")
	r.ends("done")
	r.rewindsTo("locked-conflict")
	r.answers("locked-conflict", "reject")
	r.answers("assumptions", "accept-all")
	r.ends("done")
}

// The operator edits the design at its gate and in its file, deletes the draft, and edits the slices.
func solutionByHand(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.asksNothing()
	r.starts("solution", thoughtFile, "--rigor", "minimal")
	r.rewrites("design-approval", "edit", "60 seconds", "75 seconds")
	r.edits(designFile, "Endpoints take turns", "Endpoints go in turn")
	r.resumes()
	r.answers("draft-edited", "keep")
	r.edits(designFile, "", "Parent: [[webhook-retries_THOUGHT]]\n")
	r.resumes()
	r.answers("draft-edited", "restore")
	r.answers("design-approval", "approve")
	r.finds("/slices/2/check/1/checker/", "slices", "Scripted: S3 has two jobs.")
	r.sets("/slices/2/check/1/checker/", "findings.0.grade", `"should_mend"`)
	r.rewrites("slice-approval", "edit", "S3: Failed events page", "S3: A page of failures")
	r.answers("slice-approval", "fix")
	r.finds("/slices/4/check/1/checker/", "slices", "Scripted: nobody would know what S4 is for.")
	r.sets("/slices/4/check/1/checker/", "findings.0.grade", `"should_mend"`)
	r.rewrites("slice-approval", "edit", "S4: Clean-up and delivery rate", "S4: Housekeeping")
	r.answers("slice-approval", "dismiss", "--text", "We all know.")
	r.answers("slice-approval", "approve")
	r.ends("done")
}

// The operator overrules both rankings, and has the design amended against a requirement.
func solutionRivals(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.asksNothing()
	r.sets("/candidate/c3$", "known_limits", `["Scripted: it differs from c1 in these words."]`)
	const amend = "^design/4/amend$"
	r.sets(amend, "contradicts", `["R3"]`)
	r.sets(amend, "swaps", `[{"in": "Leases", "old": "60 seconds", "new": "90 seconds"}]`)
	r.sets(amend, "architecture_decisions",
		`[{"area": "Broker", "choice": "Redis wakes the worker.", "rationale": "Scripted: as asked.", "anchor": "R1", "file_anchor": "schema.sql:1"}]`)
	r.sets(amend, "sketches", `[{"title": "The channel", "language": "text", "code": "events:due"}]`)
	r.sets(amend, "dropped", `["sketch: The table"]`)
	r.sets(amend, "hard_gates", `[{"test": "abstraction_test", "grounds": "Scripted: the broker is named for its job.", "passed": true}]`)
	r.sets(amend, "coverage_map", `[{"requirement": "R1", "how": "Scripted.", "decisions": ["Broker"], "status": "pulled", "from_candidate": "c1"}]`)
	r.starts("solution", thoughtFile, "--candidates", "3")
	r.answers("design-approval", "runner-up")
	r.answers("design-approval", "other-candidate", "--text", "1")
	r.answers("design-approval", "amend", "--text", "Wake the worker through Redis.")
	r.answers("locked-conflict", "override")
	r.answers("design-approval", "approve")
	r.answers("slice-approval", "runner-up")
	r.answers("slice-approval", "approve")
	r.ends("done")
}

// A document becomes a thought file, with each answer to that, and then a design.
func solutionImport(r *recorder) {
	r.put("spec.md", testkit.Spec, 0o644)
	r.soundDesign()
	r.assumesNothing()
	r.sets("^import/2/sort$", "guesses.0.asked_for", `true`)
	r.starts("solution", "--from", "spec.md", "--rigor", "minimal")
	r.answers("import-approval", "request-changes", "--text", "Say that nothing may break.")
	r.answers("import-approval", "carry-flagged")
	r.answers("import-approval", "write-only")
	r.ends("stopped")
	r.rewindsTo("import-approval")
	r.rewrites("import-approval", "edit", "within a day", "within an hour")
	r.answers("assumptions", "accept-all")
	r.approvesBoth()
	r.ends("done")
}

// A document becomes a design that needs no slices, and solve builds all of it.
func solutionInOnePiece(r *recorder) {
	r.put("spec.md", testkit.Spec, 0o644)
	r.hasGoal()
	r.soundDesign()
	r.assumesNothing()
	r.sets("/assessor/", "slices", `[]`)
	r.starts("solution", "--from", "spec.md", "--rigor", "minimal")
	r.answers("import-approval", "accept-all")
	r.answers("assumptions", "accept-all")
	r.approvesBoth()
	r.ends("done")
	r.findsObviousFix()
	r.starts("solve", "--design", "Thoughts/retry-webhooks_DESIGN.md", "--verify", goalCheck)
	r.ends("done")
}
