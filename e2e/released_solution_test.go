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
	r.sets("/candidate/c1/revise$", "hard_gates", `[{"test": "abstraction_test", "grounds": "Scripted: it is renamed.", "passed": true}]`)
	r.finds("/ranking/check/1/checker/requirements", "ranking", "Scripted: c1 should be first.")
	r.upholds("/ranking/check/[23]/checker/requirements")
	r.model.Says("/final/check/1/checker/data", "Scripted: no verdict.")
	r.finds("/final/check/1/checker/access", "design", "Scripted: anyone can resend.")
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
	r.sets("^design/2/amend$", "ux_decisions",
		`[{"area": "Failed events page", "choice": "It lists a week.", "rationale": "Scripted: as asked.", "anchor": "R1", "file_anchor": "parcelpost/dashboard.py:6"}]`)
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

// A final check sends the slices back, and one of them is then worked out in detail.
func solutionToDetail(r *recorder) {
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
	r.answers("triage")
	r.ends("done")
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
