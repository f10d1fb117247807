package planreview

import (
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/examples"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func workflow(models llm.Models) engine.Workflow { return Revisions(models).Run }

func newRunner(t *testing.T) *testkit.Runner {
	r := testkit.NewRunner(t, "review", workflow)
	r.Write(examples.Plan, examples.SamplePlan())
	return r
}

func sample() Input {
	return Input{Plan: examples.SamplePlan(), Name: examples.Plan, File: examples.Plan}
}

// after returns the input of the round that follows a stop, with some words of the plan replaced.
func after(r *testkit.Runner, in Input, at testkit.Stop, replacements ...string) Input {
	next := Input{Plan: strings.NewReplacer(replacements...).Replace(in.Plan), Name: "standard input"}
	Past{Store: store.At(r.Dir), Input: in, State: at.State}.LeadTo(&next)
	return next
}

func resultOf(r *testkit.Runner, at testkit.Stop) Result {
	r.Helper()
	r.Ended(at, gates.Done, "")
	var result Result
	r.Result(at, &result)
	return result
}

func viewOf(r *testkit.Runner, at testkit.Stop, id string) gates.View {
	r.Helper()
	for _, view := range at.Gate.Views {
		if view.ID == id {
			return view
		}
	}
	r.Fatalf("the gate has no view %q", id)
	return gates.View{}
}

func commenting(choice, quote, text string) gates.Answer {
	return gates.Answer{Choices: []string{choice}, Comments: []gates.Comment{{Quote: quote, Text: text}}}
}

func TestTheGateOpensWithNoModelAndTheMissingNamesPinned(t *testing.T) {
	r := newRunner(t)
	at := r.Start(sample())
	r.At(at, gateKind, "approve", "request-changes", "reject", "check", "solution")
	r.Equal(r.Model.Count(""), 0)
	r.Equal(at.Gate.Facts[0], gates.Fact{Label: "Names", Value: "2 missing, 2 new, 4 found", Warning: true})
	r.Equal(viewOf(r, at, PlanView).Pins, []gates.Pin{
		{Label: "Missing", Text: "`parcelpost/settings.py` is not in the repository.", Quote: planLine(examples.SamplePlan(), 10)},
		{Label: "Missing", Text: "`record_failure()` is not in the repository.", Quote: planLine(examples.SamplePlan(), 11)},
	})
	r.Equal(len(viewOf(r, at, namesView).Rows), 4)

	r.Write("parcelpost/settings.py", "ATTEMPTS = 5\n")
	result := resultOf(r, r.AnswerText(at, requestChanges, "Shorter."))
	r.Contains(result.Feedback, "Shorter.", "- Line 10: `parcelpost/settings.py` is not in the repository.")
	r.Lacks(result.Feedback, "retries.py")
}

func TestNamesAreNotCheckedWithoutTheRepository(t *testing.T) {
	r := newRunner(t)
	in := sample()
	in.NoRepo = true
	at := r.Start(in)
	r.Contains(at.Shown(), "Names not checked: ")
	r.Lacks(at.Shown(), "is not in the repository")
}

func TestManyMissingNamesDoNotDrownThePlan(t *testing.T) {
	r := newRunner(t)
	plan := ""
	for _, letter := range "abcdefghijklmnopqrst" {
		plan += "- Edit `a/" + string(letter) + ".py` and `b/" + string(letter) + ".py`.\n"
	}
	at := r.Start(Input{Plan: plan})
	pins := viewOf(r, at, PlanView).Pins
	r.Equal(len(pins), mostNamePins)
	r.Contains(pins[mostNamePins-1].Text, "a/l.py", "b/l.py", "lists them all")
	r.Equal(len(viewOf(r, at, namesView).Rows), 40)
}

func TestAnEditedPlanIsMarkedAfreshAndApprovedUnderItsOwnDigest(t *testing.T) {
	r := newRunner(t)
	at := r.Start(sample())
	r.Edit(examples.Plan, "parcelpost/settings.py", "parcelpost/webhooks.py")
	at = r.Answer(at, approve)
	r.Overtaken(at, "input-changed")
	at = r.Answer(at, gates.Restart)
	r.Contains(at.Shown(), "1 missing")
	result := resultOf(r, r.Answer(at, approve))
	r.Equal(result.Approval.PlanDigest, Digest(r.Read(examples.Plan)))
	r.Equal(result.Feedback, "The reviewer approved this plan.\n")
}

func TestCommentsComeWithTheirPlacesInThePlansOrder(t *testing.T) {
	r := newRunner(t)
	at := r.Give(r.Start(sample()), gates.Answer{Choices: []string{requestChanges}, Comments: []gates.Comment{
		{Quote: "customers need no change", Text: "Not so."},
		{View: namesView, Quote: "parcelpost/settings.py · missing · 10", Text: "Use a constant."},
	}})
	r.Equal(resultOf(r, at).Comments, []Note{
		{
			Quote: planLine(examples.SamplePlan(), 10), Text: "Use a constant.", About: "the name parcelpost/settings.py",
			Place: Place{Line: 10, EndLine: 10, Under: "Steps"},
		},
		{Quote: "customers need no change", Text: "Not so.", Place: Place{Line: 19, EndLine: 19, Under: "Risks"}},
	})
}

func TestEveryGateOfAnAgentsReviewNeedsAPerson(t *testing.T) {
	r := newRunner(t)
	in := sample()
	in.Agent = "An agent"
	in.Check = true
	at := r.Start(in)
	r.Edit(examples.Plan, "five", "six")
	for _, step := range []struct{ kind, choice string }{{"input-changed", gates.Continue}, {findingsKind, "F1"}, {gateKind, approve}} {
		at = r.Resume(at)
		r.At(at, step.kind)
		r.Equal(gates.AsError(r.Vet(at, gates.Answer{Choices: []string{step.choice}, Via: gates.ViaHeadless}), "").Code, gates.PersonRequired)
		at = r.Give(at, gates.Answer{Choices: []string{step.choice}, Via: gates.ViaApp})
	}
	history := r.History(at)
	r.Equal([]string{history[len(history)-2].Type, history[len(history)-1].Type}, []string{"answer", "end"})
}

func TestEveryChoiceSpendsAboutWhatItSays(t *testing.T) {
	r := newRunner(t)
	r.FinishAsEstimated(r.Start(sample()))
}

func TestHandingOverIsPricedAndCarriesWhatWasKept(t *testing.T) {
	r := newRunner(t)
	whole := gates.Estimate{Calls: 30}
	r.Prepare = func(s *engine.Session) { s.EstimateOf = func(string) *gates.Estimate { return &whole } }
	at := r.Answer(checked(r), "F2")
	r.Equal(at.Gate.Choices[4].Estimate, &whole)
	handoff := r.AnswerText(at, handOver, "Lose no webhook.").Outcome.Handoff
	r.Contains(handoff.Text, "Lose no webhook.", "65 seconds")
	r.Lacks(handoff.Text, "Nothing would ever be retried")
}
