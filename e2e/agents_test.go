//go:build agents

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/internal/testkit/realagent"
)

// These stories run the real Claude Code and Codex on scripted replies: make test-agents.
// What docs/agents.md says that an agent does is what they show.

const (
	planInMemory = "# Retry webhooks\n\nKeep failed events in memory.\n"
	planInTable  = "# Retry webhooks\n\nKeep failed events in a table.\n"

	claudesDialog = "Would you like to proceed?"
	codexsDialog  = "Implement this plan?"
)

func TestRealClaudePlansAgainAndGoesOnOnceApproved(t *testing.T) {
	p := newPairing(t)
	p.install("claude")
	p.startClaude([]realagent.Step{
		writesPlan(planInMemory), presentsPlan,
		writesPlan(planInTable), presentsPlan,
		realagent.Calls("Write", map[string]string{"file_path": filepath.Join(p.Dir, "retries.txt"), "content": "Scripted work\n"}),
	})
	p.agent.see("run gatehouse in another terminal")
	desk := p.desk("in memory")
	p.restsAfter(2)

	desk.requestChanges("A restart loses them.")
	p.Contains(p.heard(3), "A restart loses them.")
	desk.planGate("in a table")
	p.restsAfter(4)
	p.agent.see("plan mode on")

	desk.approveWithNote("in a table", "Call it outbox.")
	p.Contains(p.heard(5), "User has approved your plan", "Call it outbox.")
	// Claude Code does not ask about the plan again, but it does ask about each edit.
	p.agent.see("Do you want to create retries.txt?")
	p.Lacks(p.agent.output(), claudesDialog)
	p.choose("1")
	p.eventually("the work was done", func() bool { return p.Read("retries.txt") == "Scripted work\n" })
}

func TestRealClaudeStopsAtARejection(t *testing.T) {
	p := newPairing(t)
	p.install("claude", "--project")
	p.startClaude([]realagent.Step{writesPlan(planInMemory), presentsPlan})
	p.desk("in memory").rejectPlan("Not this quarter.")
	p.agent.see("Not this quarter.", "not approved in gatehouse", "plan mode on")
	p.restsAfter(2)
	p.Lacks(p.agent.text(), claudesDialog)

	p.say("What happened")
	p.Contains(p.heard(3), "Not this quarter.")
}

func TestRealClaudeIsBlockedByADeadHook(t *testing.T) {
	p := newPairing(t)
	p.install("claude")
	p.startClaude([]realagent.Step{writesPlan(planInMemory), presentsPlan, presentsPlan})
	desk := p.desk("in memory")
	p.killHook(false)
	told := p.heard(3)
	p.Contains(told, "blocking because onFailure")
	p.Lacks(told, "User has approved")
	p.restsAfter(3)

	desk.planGate("in memory")
	desk.press("1", enter)
	p.Contains(p.heard(4), "User has approved your plan")
}

func TestRealClaudeIsBlockedIfGatehouseIsMissing(t *testing.T) {
	p := newPairing(t)
	p.install("claude", "--project")
	p.box.Programs = t.TempDir()
	p.startClaude([]realagent.Step{writesPlan(planInMemory), presentsPlan, realagent.Says("It failed.")})
	p.Contains(p.heard(3), "blocking because onFailure", "not found")
	p.agent.see("It failed.", "plan mode on")
}

func TestRealClaudeDoesNotRunAPlanThatChangedUnderReview(t *testing.T) {
	p := newPairing(t)
	p.install("claude")
	p.startClaude([]realagent.Step{writesPlan(planInMemory), presentsPlan, presentsPlan})
	desk := p.desk("in memory")
	p.Must(os.WriteFile(claudePlanFile.FindString(p.heard(1)), []byte(planInTable), 0o600))
	desk.press("1", enter)
	told := p.heard(3)
	p.Contains(told, "The plan file changed")
	p.Lacks(told, "User has approved")
	desk.planGate("in a table")
}

// marketplace copies the plugin's files to where the agent can see them.
func (p *pairing) marketplace() string {
	market := filepath.Join(p.Home, "market")
	for _, folder := range []string{".claude-plugin", "plugins"} {
		p.Must(os.CopyFS(filepath.Join(market, folder), os.DirFS(filepath.Join("..", folder))))
	}
	return market
}

func (p *pairing) claudePlugin(args ...string) string {
	p.Helper()
	ran := p.finished(p.box.Claude(realagent.NewModel(p), append([]string{"plugin"}, args...)...))
	if ran.exit != 0 {
		p.Fatalf("claude plugin %v: %s%s", args, ran.stdout, ran.stderr)
	}
	return ran.stdout
}

func (p *pairing) claudeIsGated(args ...string) {
	p.Helper()
	p.startClaude([]realagent.Step{writesPlan(planInMemory), presentsPlan}, args...)
	desk := p.desk("in memory")
	p.restsAfter(2)
	desk.press("1", enter)
	p.Contains(p.heard(3), "User has approved your plan")
}

func TestRealClaudeTakesThePluginFromAFolder(t *testing.T) {
	p := newPairing(t)
	plugin := filepath.Join(p.marketplace(), "plugins", "claude")
	p.Contains(p.claudePlugin("validate", plugin), "Validation passed")
	p.claudeIsGated("--plugin-dir", plugin)
}

func TestRealClaudeTakesThePluginFromTheMarketplace(t *testing.T) {
	p := newPairing(t)
	market := p.marketplace()
	p.Contains(p.claudePlugin("validate", market), "Validation passed")
	p.claudePlugin("marketplace", "add", market)
	p.claudePlugin("install", "gatehouse@gatehouse")
	p.claudeIsGated()
}

func TestRealClaudeWithTheHookTwiceNeedsOneApproval(t *testing.T) {
	p := newPairing(t)
	p.install("claude")
	p.install("claude", "--project")
	p.claudeIsGated()
}

func TestRealCodexPlansAgainAndGoesOnOnceApproved(t *testing.T) {
	p := newPairing(t)
	p.install("codex")
	p.startCodex(proposes(planInMemory), proposes(planInTable), realagent.Says("Scripted work"))
	p.agent.see("run gatehouse in another terminal")
	desk := p.desk("in memory")
	p.restsAfter(1)

	desk.requestChanges("A restart loses them.")
	p.Contains(p.heard(2), "A restart loses them.")
	desk.planGate("in a table")
	p.restsAfter(2)
	p.Lacks(p.agent.text(), codexsDialog)

	desk.press("1", enter)
	p.agent.see("The plan is approved in gatehouse.", codexsDialog)
	p.choose(enter)
	p.Contains(p.heard(3), "Implement the plan")
	// That turn has no plan, so it ends with no review.
	p.agent.see("Scripted work")
	p.say("Thank you")
	p.Contains(p.heard(4), "Thank you")
}

func TestRealCodexHearsTheNotesOnAnApproval(t *testing.T) {
	p := newPairing(t)
	p.install("codex", "--project")
	p.startCodex(proposes(planInTable), realagent.Says("Noted."))
	p.desk("in a table").approveWithNote("in a table", "Call it outbox.")
	p.Contains(p.heard(2), "Call it outbox.")
	p.agent.see("The plan is approved in gatehouse.", codexsDialog)
	p.restsAfter(2)
}

func TestRealCodexStopsAtARejection(t *testing.T) {
	p := newPairing(t)
	p.install("codex")
	p.startCodex(proposes(planInMemory), realagent.Says("I have stopped."))
	p.desk("in memory").rejectPlan("Not this quarter.")
	p.Contains(p.heard(2), "Not this quarter.")
	// No reply of a hook keeps Codex from asking.
	p.agent.see("The plan is not approved in gatehouse.", codexsDialog)
	p.restsAfter(2)
}

func TestRealCodexDoesNotLoopIfItsModelWillNotStop(t *testing.T) {
	p := newPairing(t)
	p.install("codex")
	p.Must(os.WriteFile(filepath.Join(p.Dir, ".gatehouse"), nil, 0o600)) // so no review can be stored
	p.startCodex(proposes(planInMemory), proposes(planInTable), proposes(planInMemory))
	p.agent.see("Hook stopped", "not approved")
	p.restsAfter(2)
}

func TestRealCodexEndsItsTurnAtADeadHook(t *testing.T) {
	p := newPairing(t)
	p.install("codex")
	p.startCodex(proposes(planInMemory))
	p.desk("in memory")
	p.killHook(false)
	p.agent.see("The gatehouse hook failed", codexsDialog)
	p.restsAfter(1)
}

func TestRealCodexEndsItsTurnIfGatehouseIsMissing(t *testing.T) {
	p := newPairing(t)
	p.install("codex", "--project")
	p.box.Programs = t.TempDir()
	p.startCodex(proposes(planInMemory))
	p.agent.see("The gatehouse hook failed", codexsDialog)
	p.restsAfter(1)
}

func TestRealCodexRunsTheHookAgainIfItsShellDies(t *testing.T) {
	p := newPairing(t)
	p.install("codex")
	p.startCodex(proposes(planInMemory), realagent.Says("The plan stands."))
	desk := p.desk("in memory")
	p.killHook(true)
	p.Contains(p.heard(2), "Stop hook failed")
	p.restsAfter(2)
	p.Lacks(p.agent.text(), codexsDialog)

	desk.planGate("in memory")
	desk.press("1", enter)
	p.agent.see("The plan is approved in gatehouse.", codexsDialog)
}
