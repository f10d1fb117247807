package e2e

import (
	"fmt"
	"net/http"
	"strings"

	"gatehouse/examples"
	"gatehouse/internal/testkit"
)

// An idea becomes a thought file, with each answer that a question and a section take.
func clarifyIdea(r *recorder) {
	r.looksUntilOutOfTurns("^interview")
	r.needsRepair("^drafts")
	r.starts("clarify", "Pause webhooks")
	r.answers("question", "A")
	r.answers("question", "skip")
	r.answers("section", "lock")
	r.answers("section", "request-changes", "--text", "Shorter.")
	r.answers("section", "edit", "--text", "Lose nothing.")
	for range 5 {
		r.answers("section", "lock")
	}
	r.ends("done")
}

// The operator edits one section in place, and accepts the rest at once.
func clarifyByHand(r *recorder) {
	const drafts = "^drafts$"
	r.sets(drafts, "removed", `["Secondary: support tickets per month about missing webhooks"]`)
	r.sets(drafts, "problem", `"Scripted: events are lost."`)
	r.sets(drafts, "desired_outcome", `"Scripted: no live event is lost."`)
	r.sets(drafts, "desired_solution", `"Scripted: store live events, and send them again."`)
	r.sets(drafts, "scope", `"In:\n- Live events"`)
	r.sets(drafts, "q_and_a", `"Q: Is test mode retried?\nA: No."`)
	r.sets(drafts, "metrics", `"OMTM: share of live events delivered"`)
	r.starts("clarify", "Allow a loss in test mode", "--from", thoughtFile)
	r.answers("section-pick", "guiding-policy", "scope", "metrics")
	r.rewrites("section", "edit-in-place", "except in test mode", "but not in test mode")
	r.answers("section", "accept-all")
	r.ends("done")
}

// A thought file is edited while it is being revised.
func clarifyFile(r *recorder) {
	r.looksUntilOutOfCalls("^interview")
	r.starts("clarify", "Allow a loss in test mode", "--from", thoughtFile)
	r.edits(thoughtFile, "up to a day", "up to a week")
	r.resumes()
	r.answers("input-changed", "restart")
	r.answers("section-pick", "guiding-policy", "scope")
	r.answers("section", "lock")
	r.answers("section", "keep")
	r.ends("done")
}

// A task becomes a blueprint, with corrected criteria and the largest panel.
func detailTask(r *recorder) {
	r.needsRepair("^stage1/study")
	r.looksUntilOutOfTurns("^blueprint/check/1/checker/code")
	r.looksUntilOutOfCalls("^blueprint/check/1/checker/data")
	r.sets("^blueprint/draft$", "open_items", `["Scripted: who is paged when the worker stops?"]`)
	r.model.Says("^blueprint/check/[123]/checker/access", "Scripted: no verdict.")
	r.starts("detail", "Retry webhooks", "--rigor", "thorough")
	r.rewrites("assumptions", "criteria", "sent again later", "sent again within a minute")
	r.answers("assumptions", "review")
	r.answers("assumption-pick", "A2")
	r.answers("assumption", "other", "--text", "In a package of its own.")
	r.answers("triage", "D1", "D9")
	r.answers("decision", "B")
	r.answers("decision", "other", "--text", "Twice.")
	r.answers("check-escalation", "one-more-round")
	r.ends("done")
}

// faultsBlueprint brings the research, and has two findings outlast two mends.
func (r *recorder) faultsBlueprint() {
	r.put(researchFile, scriptedResearch, 0o644)
	const first = "^blueprint/check/1/checker/both$"
	r.sets(first, "verdict", `"faulty"`)
	r.sets(first, "findings", `[
		{"about": "blueprint", "quote": "", "issue": "Scripted: nobody is paged.", "places": "none", "requirement": "none", "same_as": "none", "grade": "blocks"},
		{"about": "blueprint", "quote": "", "issue": "Scripted: a batch has no limit.", "places": "none", "requirement": "none", "same_as": "none", "grade": "blocks"}]`)
	r.model.On("^blueprint/check/[23]/checker/", func(c *testkit.Call) {
		c.Reply = strings.NewReplacer(`"mended"`, `"stands"`, `"sound"`, `"faulty"`).Replace(c.Reply)
	})
}

// Findings about a blueprint stand until the operator has dismissed, decided and edited.
func detailFindings(r *recorder) {
	r.faultsBlueprint()
	r.starts("detail", "--stage1", researchFile, "--rigor", "light")
	r.answers("decision", "B")
	r.answers("check-escalation", "dismiss", "--text", "We accept that.")
	r.answers("finding-pick", "F1")
	r.answers("check-escalation", "decide", "--text", "Take fifty at a time.")
	r.rewrites("check-escalation", "edit", "sends the due rows", "sends fifty due rows")
	r.ends("done")
}

const researchFile = "notes/api-stage1.md"

const scriptedResearch = `# An API

## Research Findings

There is none yet.

## Key Decisions

### D1: Format
- **Options**:
  - A) XML: the partners have it
  - B) JSON — recommended
- **Recommendation**: B, because every client reads it
- **Risk if wrong**: A second format later
`

// The operator brings the research and the answers, and changes both on the way.
func detailFiles(r *recorder) {
	r.put(researchFile, scriptedResearch, 0o644)
	r.put("notes/api-decisions.json", `{"gate_completed": "2020-01-01T00:00:00Z", "decisions": [{"id": "D1", "options": ["A: XML", "B: JSON"], "chosen": "A"}]}`, 0o644)
	r.starts("detail", "--stage1", researchFile)
	r.answers("gate-complete", "restart")
	r.edits(researchFile, "There is none yet.", "There is a draft.")
	r.resumes()
	r.answers("input-changed", "continue")
	r.edits("notes/api-decisions.json", "{", `{"theirs": true,`)
	r.resumes()
	r.answers("input-changed", "continue")
	r.answers("decision", "B")
	r.ends("done")
}

// scriptedIssue returns a review's list of issues, with one in it.
func scriptedIssue(section, description, sameAs string) string {
	const list = `[{"section": %q, "quote": "", "description": %q, "suggestion": "Mend it.", "severity": "nit", "same_as": %q}]`
	return fmt.Sprintf(list, section, description, sameAs)
}

// A stalemate goes to a council, and comes back.
func designToCouncil(r *recorder) {
	r.looksUntilOutOfTurns("^draft")
	r.looksUntilOutOfCalls("^round/1/review")
	r.needsRepair("^round/2/review")
	r.sets("^round/2/review/repair/1$", "issues", scriptedIssue("Data Model Changes", "Scripted: dumps leak the keys.", "I2"))
	r.converges()
	r.starts("design", "Rotate secrets")
	r.answers("stalemate", "council")
	r.answers("council-opening", "start")
	r.answers("council-decision", "other", "--text", "Encrypt the backups")
	r.answers("rationale", "other", "--text", "backups travel")
	r.answers("stalemate", "adopt")
	r.answers("open-question", "B")
	r.ends("done")
}

const operatorsDraft = `# Rotating a secret

## Proposed Design

An endpoint keeps its previous secret for 24 hours after a rotation. In that time each request is signed with both, and carries two signatures.

## Data Model Changes

Both secrets are stored as plain text, as the one is today.

## Key Decisions

- **Keep one previous secret.** Two columns do it.

## Open Questions

- May a customer end the overlap early?
  - Yes
  - No
`

// The operator's own draft is edited by hand and reviewed again. Its one PR goes to detail and to solve.
func designFromDraft(r *recorder) {
	const document = "docs/rotation.md"
	r.put("draft.md", operatorsDraft, 0o644)
	r.hasGoal()
	r.sets("^round/1/revise/1$", "pr_plan.0.files", `["schema.sql"]`)
	r.sets("^round/1/revise/1$", "replaces_operators_lines", `"Scripted: the review asks for it."`)
	r.starts("design", "--from", "draft.md", "--out", document)
	r.rewrites("stalemate", "edit", "Two columns do it.", "Two columns are enough.")
	r.answers("stalemate", "writer")
	r.answers("open-question", "review")
	r.answers("open-question", "A")
	r.ends("done")

	r.starts("detail", document, "--slice", "PR1", "--rigor", "minimal")
	r.answers("assumptions", "accept-all")
	r.answers("triage")
	r.ends("done")

	r.buildsSlice(document, "--slice", "PR1")
}

// A review never ends, outgrows the model's window, and is steered, paused and stopped.
func designStalled(r *recorder) {
	r.model.On(`^round/\d+/review(/compacted)?$`, func(c *testkit.Call) {
		issues := scriptedIssue("Overview", "Scripted: something new at "+c.Step+".", "none")
		c.Reply = `{"rulings": [], "issues": ` + issues + `, "verdict": "approve"}`
	})
	r.model.On("^round/3/review$", func(c *testkit.Call) {
		c.Status = http.StatusBadRequest
		c.Reply = "scripted: the maximum context length is exceeded"
	})
	r.starts("design", "Rotate secrets")
	r.answers("no-progress", "steer", "--text", "Stop polishing.", "--pause")
	r.answers("paused", "stop")
	r.ends("stopped")
}

// The budget runs out, the writer asks, and an issue comes back in other words.
func designBudget(r *recorder) {
	const first = "^round/1/revise/1$"
	r.sets(first, "responses.0.status", `"needs-user-input"`)
	r.sets(first, "responses.0.options", `["Add a second header", "Version the signature"]`)
	r.sets(first, "remove_sections", `["Alternatives Considered"]`)
	r.sets(first, "key_decisions", `[{"decision": "Leave Signature as it is", "rationale": "Scripted: receivers compare it whole."}]`)
	r.sets(first, "open_questions", `[{"question": "Is a day long enough?", "options": ["Yes", "No, a week"]}]`)
	r.sets(first, "pr_plan", `[
		{"number": 1, "title": "Add the columns", "files": ["schema.sql"], "depends_on": [], "description": "Scripted.", "acceptance": "Scripted."},
		{"number": 2, "title": "Sign twice", "files": ["parcelpost/webhooks.py"], "depends_on": [1], "description": "Scripted.", "acceptance": "Scripted."}]`)
	r.sets("^round/2/review$", "rulings", `[{"issue": "I2", "reason": "Scripted.", "ruling": "closed"}]`)
	r.sets("^round/2/review$", "issues", scriptedIssue("Data Model Changes", "Scripted: dumps leak the keys.", "none"))
	r.sets("/match/", "same_as", `"I2"`)
	r.starts("design", "Rotate secrets", "--budget-tokens", "1k")
	r.answers("budget", "raise", "--text", "900k")
	r.answers("decision", "A")
	r.answers("stalemate", "other", "--text", "Encrypt the new column only.")
	r.answers("open-question", "leave")
	r.answers("open-question", "other", "--text", "Two days.")
	r.ends("done")
}

func (r *recorder) startsCouncil(flags ...string) {
	args := []string{"council", "A status shows within a second", "--approach", "Read from Postgres", "--approach", "Keep a cache"}
	r.starts(append(args, flags...)...)
}

// converges has the facilitator find agreement in every round.
func (r *recorder) converges() {
	agreed := strings.NewReplacer(
		`"ANOTHER_ROUND"`, `"CONVERGED"`, `"DEADLOCK"`, `"CONVERGED"`, `"factual"`, `"value"`,
		`"recommendation":"none"`, `"recommendation":"A"`,
	)
	r.model.On("/facilitator$", func(c *testkit.Call) { c.Reply = agreed.Replace(c.Reply) })
}

// The operator changes the seats, answers a member, steps in, and decides against both approaches.
func councilSteered(r *recorder) {
	r.sets("^round/1/member/performance$", "status", `"NEEDS_CONTEXT"`)
	r.sets("^round/1/member/performance$", "question", `"How high is the peak?"`)
	r.looksUntilOutOfTurns("^round/1/member/risk-security")
	r.needsRepair("^round/2/facilitator")
	r.sets("^survey$", "rules", `[{"says": "Scripted: tests use unittest.", "at": ["README.md:15"]}]`)
	r.sets("^survey$", "not_read", `"Scripted: the tests."`)
	r.startsCouncil("--rounds", "2")
	r.rewrites("council-opening", "edit", "Keep a cache", "Keep a cache for a second")
	r.answers("council-opening", "seats")
	r.answers("council-seats", "performance", "risk-security")
	r.answers("council-opening", "start")
	r.answers("member-question", "other", "--text", "900 a second", "--pause")
	r.answers("paused", "tell", "--text", "Nobody here has run a cache.")
	r.answers("paused", "continue")
	r.answers("council-decision", "other", "--text", "A replica")
	r.answers("rationale", "other", "--text", "it gives both")
	r.ends("done")
}

// A first agreement fails its challenge, a member is absent, and the decision is taken back.
func councilChallenged(r *recorder) {
	r.put("PLAN.md", "# Plan\n", 0o644)
	r.converges()
	r.model.Says("^round/1/challenge$",
		`{"reason": "Scripted: it is untested.", "questions": [{"seat": "performance", "question": "What was measured?"}], "holds": false}`)
	r.sets("^round/2/member/performance$", "position", `"new"`)
	r.sets("^round/2/member/performance$", "new_approach", `"Read from a replica"`)
	r.sets("^round/2/member/performance$", "moved_because", `"Scripted: a replica is never far behind."`)
	r.model.Says("/member/risk-security", "Scripted: no position.")
	r.looksUntilOutOfCalls("^round/1/member/maintainability")
	r.startsCouncil("--plan", "PLAN.md")
	r.answers("council-opening", "start")
	r.answers("council-decision", "A", "--text", "it is always right")
	r.ends("done")
	r.rewindsTo("council-decision")
	r.answers("council-decision", "B", "--text", "peaks hurt")
	r.ends("done")
}

// A plan is checked while one checker talks nonsense, checked again, edited and approved.
func reviewChecked(r *recorder) {
	r.edits(examples.Plan, "", examples.SamplePlan())
	r.looksUntilOutOfTurns("^plan-check/1/1/checker/code")
	r.model.Says("^plan-check/1/1/checker/gaps", "A scripted reply that is no JSON.")
	r.starts("review", examples.Plan)
	r.answers("plan-review", "check")
	r.answers("plan-findings", "F2")
	r.answers("plan-review", "check")
	r.answers("plan-findings", "F3")
	r.edits(examples.Plan, "five", "three")
	r.resumes()
	r.answers("input-changed", "restart")
	r.answers("plan-review", "approve")
	r.ends("done")
}

// One plan is sent back, rejected in its second round, and handed to solution in its third.
func reviewRounds(r *recorder) {
	r.edits(examples.Plan, "", examples.SamplePlan())
	r.starts("review", examples.Plan, "--check")
	r.answers("plan-findings", "F1")
	r.edits("../home/comments.json", "", `[{"view": "plan", "quote": "five attempts", "text": "Why five?"}]`)
	r.answers("plan-review", "request-changes", "--text", "Retry from a worker.", "--comments", "../home/comments.json")
	r.ends("done")

	r.edits(examples.Plan, "five", "three")
	r.starts("review", examples.Plan)
	r.edits(examples.Plan, "three", "four")
	r.resumes()
	r.answers("input-changed", "continue")
	r.answers("plan-review", "reject", "--text", "It still sleeps in the request.")
	r.ends("done")

	r.starts("review", examples.Plan)
	r.answers("plan-review", "solution", "--text", "No shop loses an event to a short outage.")
	r.answers("import-approval", "write-only")
	r.ends("stopped")
}
