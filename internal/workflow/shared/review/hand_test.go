package review

import (
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/policy"
)

// checkHandEdit has the trial check a change of one number, by a check that would otherwise mend and look at length.
func (tr *trial) checkHandEdit() {
	tr.check.Panel = Panel(verify.Thorough, verify.GateClass)
	tr.check.Mends = 3
	tr.check.Code.Look = Look{Turns: 6, Bytes: 10_000}
	tr.check.Recheck = Look{Turns: 3, Bytes: 10_000}
	tr.Workflow = func(models llm.Models) engine.Workflow {
		return func(run *engine.Run) (gates.Outcome, error) {
			tr.ledger = new(Ledger)
			tr.check.Ledger = tr.ledger
			caller := policy.Second().Caller(run, models)
			caller.Repo = &repo.View{Root: tr.Dir}
			edited := Subject{Text: "Wait 30 seconds.\n", Views: func() []gates.View { return nil }}
			author := Author{Mend: func(string, Findings) (Subject, error) {
				tr.mends++
				return edited, nil
			}}
			_, err := tr.check.OfHandEdit(verify.Thorough).Run(caller, edited, Baseline{Text: "Wait 60 seconds.\n"}, author)
			return gates.Outcome{Status: gates.Done}, err
		}
	}
}

func TestAHandEditCostsTwoCallsAtMost(t *testing.T) {
	read := []llm.ToolCall{{ID: "read", Name: "read", Arguments: `{"path":"README.md"}`}}
	readsForEver := func(c *testkit.Call) {
		if c.Format == nil {
			c.Tools = read
		}
	}
	for _, c := range []struct {
		name  string
		grade Grade
		does  func(*testkit.Call)
		calls int
		// asks holds words of the gate that opens, if one does.
		asks string
	}{
		{name: "a lesser finding is left for the approval", grade: ShouldMend, does: func(*testkit.Call) {}, calls: 1},
		{name: "one that blocks is not mended unasked", grade: Blocks, does: func(*testkit.Call) {}, calls: 1, asks: "Fault 1"},
		{name: "a seat that would read on", grade: ShouldMend, does: readsForEver, calls: 2},
		{name: "a seat that talks nonsense", does: func(c *testkit.Call) { c.Reply = "Hmm." }, calls: 2, asks: "No verdict"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newTrial(t, c.grade)
			tr.checkHandEdit()
			tr.Model.On("", c.does)
			at := tr.Start(nil)
			tr.Equal(tr.Model.Count(""), c.calls)
			tr.Equal(tr.mends, 0)
			tr.Contains(tr.Model.Prompt(""), "wrote this change by hand", "-Wait 60 seconds.", "+Wait 30 seconds.")
			if c.asks == "" {
				tr.Ended(at, gates.Done, "")
				return
			}
			tr.At(at, "check-escalation")
			tr.Contains(at.Shown(), c.asks)
		})
	}
}
