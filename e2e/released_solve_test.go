package e2e

import (
	"slices"
	"strconv"

	"gatehouse/engine/llm"
)

const goalCheck = "grep -q done goal.txt"

// hasGoal makes a repository whose commands need only a shell and grep, and print no path.
func (r *recorder) hasGoal() {
	r.put("goal.txt", "not yet\n", 0o644)
	r.git("init", "-q", "--template=", "--initial-branch=main")
	r.git("add", "-A")
	r.git("commit", "-qm", "Start")
	r.put("mine.txt", "The operator's own work.\n", 0o644)
}

func writing(path, content string) llm.ToolCall {
	return toolCall("write", map[string]string{"path": path, "content": content})
}

func reachingTheGoal() llm.ToolCall {
	return toolCall("edit", map[string]string{"path": "goal.txt", "old": "not yet", "new": "done"})
}

func finishing() llm.ToolCall {
	return toolCall("finish", map[string]string{"summary": "Scripted: the goal now says done."})
}

// findsObviousFix has each plan name its fix, so that nothing is researched, and one turn make it.
func (r *recorder) findsObviousFix() {
	const plans = `^plan/\d+/draft/1$`
	r.sets(plans, "steps.0.obvious_fix", `"Scripted: write the word."`)
	r.sets(plans, "steps.0.files", `["goal.txt"]`)
	r.sets(plans, "facts", `[{"says": "Scripted: the goal is one line.", "at": ["goal.txt:1"]}]`)
	r.uses("/attempt/1/act/1$", reachingTheGoal(), finishing())
}

// buildsSlice has solve propose a criterion for a slice, and edit a file that is not the slice's.
func (r *recorder) buildsSlice(args ...string) {
	r.Helper()
	r.findsObviousFix()
	r.sets("^setup/survey$", "criterion.command", strconv.Quote(goalCheck))
	r.starts(slices.Concat([]string{"solve", "--allow", "grep"}, args)...)
	r.answers("criterion", "keep")
	r.answers("needs-approval", "apply")
	r.ends("done")
}

// Each kind of approval, a red line that a model judges, and a second attempt that passes.
func solveApprovals(r *recorder) {
	r.hasGoal()
	r.looksUntilOutOfTurns("^setup/survey")
	r.model.Says("^setup/survey$", `{
		"red_lines": [{"description": "Keep the README.", "file": "README.md", "check": "grep -q . README.md"}],
		"conflicts": ["Scripted: two rules overlap, and the first is stricter."],
		"criterion": {"command": "grep -q done goal.txt", "assumption": "Scripted: the word shows the goal."},
		"facts": [{"says": "Scripted: the goal is not reached.", "at": ["goal.txt:1"]}]}`)
	r.uses("/attempt/1/act/1$", writing("junk.txt", "forbidden\n"), reachingTheGoal())
	r.sets("/attempt/1/.*(judge|second-look)$", "red_lines.0.holds", `false`)
	r.sets("/attempt/1/.*(judge|second-look)$", "red_lines.0.quote", `"forbidden"`)
	r.sets("/lesson$", "rules_out", `["alt-2"]`)
	r.uses("/attempt/2/act/1$", writing("tests/test_goal.py", "pass\n"))
	r.uses("/attempt/2/act/2$", toolCall("run", map[string]string{"command": "cat goal.txt"}), reachingTheGoal())
	r.needsRepair("/research")
	r.starts("solve", "Reach the goal", "--confirm", "--allow", "grep", "--red-line", "Write nothing forbidden")
	r.answers("criterion", "keep")
	r.answers("plan-approval", "request-changes", "--text", "Touch less.")
	r.rewrites("plan-approval", "edit", "leaves out", "skips")
	r.answers("needs-approval", "apply")
	r.answers("command-approval", "run")
	r.ends("done")
}

// Two plans fail, after attempts that use up their turns and their calls. A new direction then works.
func solveEscalation(r *recorder) {
	r.hasGoal()
	r.story.SearchReply = `{"results": [{"url": "https://docs.example/days", "title": "Days", "content": "A scripted hit."}]}`
	r.offerSearch(r.story.SearchReply)
	r.sets("/research$", "alternatives.0.url", `"https://docs.example/days"`)
	unknown := toolCall("guess", nil) // it counts as a call, and starts no program
	r.uses("/attempt/1/act/", unknown)
	r.uses("/attempt/1/act/1$", toolCall("delete", map[string]string{"path": "mine.txt"}))
	r.uses("/attempt/2/act/", slices.Repeat([]llm.ToolCall{unknown}, 31)...)
	r.sets("/analysis$", "relax_a_red_line", `"Scripted: the first."`)
	r.sets("/analysis$", "reduce_scope", `"Scripted: half of the goal."`)
	r.sets("^plan/2/draft/1$", "steps.0.irreversible", `"Scripted: it tells the customers."`)
	r.sets("^plan/2/draft/1$", "steps.0.verification_is_a_proxy", `true`)
	r.uses("/attempt/3/act/1$", reachingTheGoal())
	r.starts("solve", "Reach the goal", "--verify", goalCheck, "--budget", "1x1x2")
	r.answers("solve-escalation", "new-direction", "--text", "Edit the goal.", "--pause")
	r.answers("paused", "continue")
	r.answers("needs-approval", "apply")
	r.ends("done")
}

// The operator edits and commits while an attempt waits, and then aborts.
func solveEdits(r *recorder) {
	r.hasGoal()
	r.uses("/attempt/1/act/1$", writing("junk.txt", "junk\n"))
	r.uses("/attempt/1/act/2$", toolCall("run", map[string]string{"command": "cat junk.txt"}))
	r.starts("solve", "Reach the goal", "--verify", goalCheck, "--budget", "1x1x2")
	r.edits("schema.sql", "", "-- The operator's, meanwhile.\n")
	r.resumes()
	r.answers("tree-changed", "keep")
	r.edits("notes.txt", "", "The operator's notes.\n")
	r.resumes()
	r.answers("tree-changed", "keep-always")
	r.edits("built.txt", "", "What a command left.\n")
	r.resumes()
	r.answers("tree-changed", "attempt")
	r.next.Git = []string{"commit", "-qm", "Move on", "schema.sql"}
	r.resumes()
	r.answers("input-changed", "continue")
	r.answers("command-approval", "abort")
	r.ends("stopped")
}

// An attempt blames the machine. After the retry an obvious fix fails, and research finds one that works.
func solveObvious(r *recorder) {
	r.hasGoal()
	r.findsObviousFix()
	r.uses("/attempt/1/act/1$", toolCall("blocked", map[string]string{"diagnosis": "Scripted: a library is missing."}))
	r.uses("/attempt/2/act/1$", writing("junk.txt", "junk\n"), finishing())
	r.uses("/attempt/3/act/1$", reachingTheGoal(), finishing())
	r.starts("solve", "Reach the goal", "--verify", goalCheck)
	r.answers("solve-escalation", "retry")
	r.ends("done")
}

// The work is done on a private copy, and merged with what the operator wrote meanwhile.
func solvePrivate(r *recorder) {
	r.story.Sandboxed = true
	r.offerSandbox()
	r.hasGoal()
	r.put("goal.txt", "not yet\n\none\ntwo\nthree\nfour\n", 0o644)
	r.findsObviousFix()
	r.uses("/attempt/1/act/1$", toolCall("run", map[string]string{"command": "cat goal.txt > copy.txt"}))
	r.uses("/attempt/1/act/2$", reachingTheGoal(), finishing())
	r.starts("solve", "Reach the goal", "--verify", goalCheck, "--confirm")
	r.edits("goal.txt", "four", "five")
	r.answers("plan-approval", "approve")
	r.answers("tree-changed", "merge")
	r.ends("done")
}
