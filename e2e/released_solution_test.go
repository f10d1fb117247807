package e2e

// soundDesign takes the planted flaw out of the scripted design, so that its coverage check passes.
func (r *recorder) soundDesign() {
	r.model.Swaps("^design/1/elaborate$", "deletes delivered events after thirty days", "deletes every event after thirty days")
}

// assumesNothing leaves out the gates about assumptions.
func (r *recorder) assumesNothing() {
	r.sets(`/elaborate$|/coverage/check/\d+/revise$`, "design.assumptions", `[]`)
	r.sets(`/consolidate$|/slices/\d+/check/\d+/revise$`, "assumptions", `[]`)
}

func (r *recorder) approvesBoth() {
	r.Helper()
	r.answers("design-approval", "approve")
	r.answers("slice-approval", "approve")
}

// The usual panel, each limit of a look, and every gate about an assumption.
func solutionStandard(r *recorder) {
	r.looksUntilOutOfTurns("^design/1/candidate/c1")
	r.looksUntilOutOfCalls("/ranking/check/1/checker/advisory-1")
	r.looksAtBytes("/coverage/check/1/checker/routine-1", lookBytes)
	r.looksAtBytes("/coverage/check/1/checker/advisory-1", lookBytes-1)
	r.sets("/assessor/routine-1$", "gaps", `["Scripted: nothing says who watches the worker."]`)
	r.sets("/final/.*/advisory-1$", "scope_coverage", `"PARTIAL"`)
	r.sets("/final/.*/advisory-1$", "scope_notes", `"Scripted: no claim asks about monitoring."`)
	r.sets("/candidate/c2$", "ux_decisions.0.file_anchor", `"parcelpost/shipments.py:14"`)
	r.sets(`/elaborate$|/coverage/check/\d+/revise$`, "design.ux_decisions.0.file_anchor", `"parcelpost/shipments.py:14"`)
	r.needsRepair("/consolidate")
	r.starts("solution", thoughtFile)
	r.answers("check-escalation", "one-more-round")
	r.approvesBoth()
	r.answers("locked-conflict", "override")
	r.answers("assumptions", "review")
	r.answers("assumption-pick", "A1")
	r.answers("assumption", "other", "--text", "About 200 a second.")
	r.answers("replacement", "continue")
	r.ends("done")
}

// The largest panel, a failed candidate, a silent checker, and each answer to an escalation.
func solutionThorough(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.model.Says("/candidate/c3", "Scripted: no design.")
	r.model.Objects("/ranking/check/[123]/checker/routine", "C2", "Scripted: the note on c1 is untrue.")
	r.model.Says("/final/check/1/checker/routine-2", "Scripted: no verdict.")
	r.model.Objects("/final/check/1/checker/routine-3", "C1", "Scripted: the OMTM cannot be measured.")
	r.starts("solution", thoughtFile, "--rigor", "thorough", "--candidates", "3")
	r.answers("check-escalation", "one-more-round")
	r.answers("check-escalation", "fix")
	r.approvesBoth()
	r.answers("check-escalation", "proceed")
	r.ends("done")
}

// The design and the slices are each sent back in both ways.
func solutionLight(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.model.Objects("/slices/1/check/.*/checker/", "C1", "Scripted: S2 is too large.")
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

// The operator edits the thought file and the draft while gates wait.
func solutionEdits(r *recorder) {
	r.soundDesign()
	r.assumesNothing()
	r.starts("solution", thoughtFile, "--rigor", "minimal")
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
	r.model.Objects("/slices/1/final/.*/checker/", "C5", "Scripted: S3 comes too early.")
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
	r.ends("failed")
	r.model.Mend()
	r.soundDesign()
	r.sets("/assess$", "slicing_needed", `false`)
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
