package review

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/policy"
)

// A trial runs one check, by a seat that never gives way.
type trial struct {
	*testkit.Runner
	check Check
	// These are as the latest run left them.
	ledger  *Ledger
	mends   int
	outcome Outcome
}

// newTrial has the seat find one fault of each of the grades.
func newTrial(t *testing.T, grades ...Grade) *trial {
	t.Helper()
	tr := &trial{check: Check{
		Key: "check", Name: checkName, Panel: OneSeat(verify.Standard), Parts: []string{"design"}, Notes: func() string { return "" },
	}}
	tr.Runner = testkit.NewRunner(t, "review", tr.workflow)
	v := vote{Examined: "All of it.", Rulings: []ruling{}, Verdict: faulty}
	for i, grade := range grades {
		v.Findings = append(v.Findings, report{About: "design", Issue: fmt.Sprint("Fault ", i+1), Grade: grade, Places: none, SameAs: none})
	}
	reply, err := json.Marshal(v)
	tr.Must(err)
	tr.Model.Says("/checker/", string(reply))
	return tr
}

func (tr *trial) workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		tr.ledger = new(Ledger)
		tr.check.Ledger = tr.ledger
		tr.mends = 0
		version := func() Subject {
			return Subject{Text: fmt.Sprintln("version", tr.mends), Views: func() []gates.View { return nil }}
		}
		author := Author{Next: "It is mended.", Mend: func(string, Findings) (Subject, error) {
			tr.mends++
			return version(), nil
		}}
		var err error
		tr.outcome, err = tr.check.Run(policy.Second().Caller(run, models), version(), Baseline{}, author)
		return gates.Outcome{Status: gates.Done}, err
	}
}

func (tr *trial) passed() bool { return tr.ledger.Fill(tr.outcome.Report).Passed() }

func TestWhatAFindingSetsOff(t *testing.T) {
	for _, c := range []struct {
		name     string
		grade    Grade
		patience Patience
		mends    int
		asks     bool
	}{
		{name: "one that blocks", grade: Blocks, patience: MendThenShow, mends: 2, asks: true},
		{name: "one that blocks, in a small change", grade: Blocks, patience: Show, mends: 2, asks: true},
		{name: "a lesser one", grade: ShouldMend, patience: MendThenShow, mends: 2},
		{name: "a lesser one, in a small change", grade: ShouldMend, patience: Show},
		{name: "a lesser one, with no approval to follow", grade: ShouldMend, patience: MendThenAsk, mends: 2, asks: true},
		{name: "the operator's", grade: OperatorDecides, patience: MendThenShow, asks: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newTrial(t, c.grade)
			tr.check.Patience = c.patience
			tr.check.Mends = 2
			at := tr.Start(nil)
			tr.Equal(tr.mends, c.mends)
			tr.Equal(at.Gate != nil, c.asks)
			if c.asks {
				at = tr.Answer(at, "proceed")
			}
			tr.Ended(at, gates.Done, "")
			tr.Equal(tr.passed(), !c.asks)
		})
	}
}

func TestOnceTheOperatorIsAskedEachMendIsTheirs(t *testing.T) {
	tr := newTrial(t, OperatorDecides)
	tr.check.Mends = 5
	at := tr.Start(nil)
	tr.At(at, "check-escalation", "one-more-round", "proceed", "fix", "dismiss", "decide")
	tr.Model.Swaps("/checker/", `"operator_decides"`, `"blocks"`)
	tr.Model.Swaps("/checker/", "Fault 1", "Fault 2")
	at = tr.Answer(at, "one-more-round")
	tr.Equal(tr.mends, 0)
	at = tr.Answer(at, "fix")
	tr.Equal(tr.mends, 1)
	at = tr.AnswerText(at, "decide", "Keep both.")
	tr.At(at, "check-escalation")
	tr.Equal(tr.mends, 2)
	tr.Contains(strings.Join(tr.ledger.RulingsInFull(), "\n"), "Decided F1, F2: Keep both.", "Fault 1", "Fault 2")
}
