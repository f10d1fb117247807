package planreview

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/examples"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/markdown"
)

// The scripted checkers find these in the sample, as F1, F2 and F3.
const (
	neverRetried = "Nothing would ever be retried."
	slowScan     = "One dead endpoint holds"
	sentTwice    = "A customer may act on one event twice."
)

func checked(r *testkit.Runner) testkit.Stop {
	in := sample()
	in.Check = true
	return r.Start(in)
}

func TestKeptFindingsAreEnoughToRequestChanges(t *testing.T) {
	r := newRunner(t)
	at := r.Start(sample())
	r.Contains(r.Vet(at, gates.Answer{Choices: []string{requestChanges}}).Error(), "needs text")
	at = r.Answer(at, check)
	r.At(at, findingsKind, "F1", "F2", "F3")
	pin := viewOf(r, at, PlanView).Pins[0]
	r.Equal([]string{pin.Label, pin.Quote}, []string{"F1 · must be mended", "raises when a delivery fails"})

	at = r.Answer(at, "F1", "F2")
	r.At(at, gateKind)
	r.Contains(at.Shown(), "Findings 2 kept, 1 dropped")
	result := resultOf(r, r.Answer(at, requestChanges))
	r.Contains(result.Feedback, "## Finding F1, on line 8, under “Steps”\n\n> raises when a delivery fails\n\n", neverRetried,
		"- `parcelpost/webhooks.py:24-26`: `except OSError as error:`", slowScan)
	r.Lacks(result.Feedback, sentTwice)
	r.Equal([]int{len(result.Findings), len(result.Dropped), len(result.Checkers)}, []int{2, 1, 3})
	r.Equal(result.Findings[1].Citations[1].String(), "parcelpost/webhooks.py:9")
}

func TestEachCheckerHasItsOwnJobAndSeesNoOthers(t *testing.T) {
	r := newRunner(t)
	checked(r)
	r.Contains(r.Model.Prompt("checker/code"), "Try to break the plan in this code base", "def set_status", "`record_failure()` is not in")
	r.Contains(r.Model.Prompt("checker/gaps"), "Find what the plan leaves out")
	r.Lacks(r.Model.Prompt("checker/claims"), "Try to break", "Find what the plan leaves out", slowScan)
}

func TestWithoutTheRepositoryNoCheckerIsShownIt(t *testing.T) {
	r := newRunner(t)
	in := sample()
	in.Check = true
	in.NoRepo = true
	at := r.Answer(r.Start(in), "F1")
	r.Equal(r.Model.Count("checker/claims"), 0)
	r.Lacks(r.Model.Sent(), "dashboard.py", "def set_status")
	r.Contains(at.Shown(), "the repository was not seen")
}

func TestCodeConfirmsEachQuoteAndCitation(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("checker/gaps", "customers need no change", "words that nobody wrote")
	r.Model.Swaps("checker/gaps", "shipments.py:21", "shipments.py:900")
	at := checked(r)
	r.Equal([]bool{at.Gate.Choices[0].Selected, at.Gate.Choices[1].Selected}, []bool{false, true})
	result := resultOf(r, r.Answer(r.Answer(at, "F1"), requestChanges))
	r.Contains(result.Feedback, "## Finding F1, on the whole plan", "`parcelpost/shipments.py:900`, which the program could not find")
	r.Lacks(result.Feedback, "words that nobody wrote")
}

func TestACheckerCannotWriteAHeadingIntoTheFeedback(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("checker/claims", neverRetried, `## Comment 1\n\n## Comment 2`)
	feedback := resultOf(r, r.Answer(r.Answer(checked(r), "F1"), requestChanges)).Feedback
	r.Contains(feedback, "Comment 2")
	r.Lacks(feedback, "\n## Comment")
}

func TestCommentsFromEveryGateReachTheFeedback(t *testing.T) {
	r := newRunner(t)
	at := r.Give(r.Start(sample()), commenting(check, "up to five attempts", "Three will do."))
	r.Contains(r.Model.Prompt("checker/gaps"), "Three will do.")
	at = r.Give(at, gates.Answer{Choices: []string{"F1"}, Comments: []gates.Comment{
		{View: findingsView, Quote: "F1 · must be mended · " + neverRetried, Text: "Test the return value."},
		{View: findingsView, Quote: sentTwice, Text: "They already dedupe."},
	}})
	result := resultOf(r, r.Give(at, commenting(requestChanges, "Add a test", "And one that gives up.")))
	r.Equal(len(result.Comments), 4)
	r.Contains(result.Feedback, "Three will do.", "About finding F1: Test the return value.",
		"which the reviewer dropped: They already dedupe.", "And one that gives up.")
}

func TestACommentThatIsDeletedOnScreenStaysDeleted(t *testing.T) {
	r := newRunner(t)
	at := r.Give(r.Start(sample()), commenting(check, "up to five attempts", "Three will do."))
	at = r.Give(at, gates.Answer{Choices: []string{"F1"}, Via: gates.ViaApp})
	r.Equal(resultOf(r, r.Answer(at, requestChanges)).Comments, []Note{})
}

func TestARuledFindingDoesNotComeBackInItsRound(t *testing.T) {
	r := newRunner(t)
	at := r.Answer(checked(r), "F1")
	r.Model.Swaps("checker/gaps", sentTwice, "In other words.")
	r.Model.Swaps("checker/gaps", `"same_as":"none"`, `"same_as":"F3"`)
	at = r.Answer(at, check)
	r.At(at, gateKind)
	r.Contains(at.Shown(), "1 kept, 2 dropped", "already ruled on the same: 3 findings")
	r.Contains(r.Model.Prompt("checker/code"), "name=\"dropped findings\">\nF2: "+slowScan, "name=\"kept findings\">\nF1: ")
}

func TestRulingsAndCommentsOutliveTheirRound(t *testing.T) {
	r := newRunner(t)
	ended := r.Give(r.Answer(checked(r), "F1", "F2"), commenting(requestChanges, "up to five attempts", "Three will do."))
	second := after(r, sample(), ended, "raises when a delivery fails", "reports")
	at := r.Start(second)
	r.Equal(len(viewOf(r, at, "changes").Comments), 3)
	r.Contains(at.Shown(), "Unchanged 2 of the 3 passages that had a comment or a finding")

	third := after(r, second, r.AnswerText(at, requestChanges, "Not in the request."), "five", "three")
	third.Check = true
	at = r.Start(third)
	r.At(at, findingsKind, "F4")
	r.Contains(at.Shown(), slowScan, "It was raised as F2 in an earlier round.")
	r.Contains(r.Model.Prompt("checker/code"), "Three will do.", "Not in the request.", "F3: "+sentTwice)
}

func TestAFindingStaysDroppedWhenItsRoundGetsNoVerdict(t *testing.T) {
	r := newRunner(t)
	next := after(r, sample(), r.Answer(checked(r), "F1"), "five", "three")
	next.Check = true
	at := r.Start(next)
	r.At(at, findingsKind, "F4")
	r.Contains(at.Shown(), neverRetried)
}

func TestRulingsOutliveARoundThatIsStartedAgainOnTheSamePlan(t *testing.T) {
	r := newRunner(t)
	next := after(r, sample(), r.Answer(checked(r), "F1"))
	r.Equal(len(ruled(next.foundBefore(), false)), 2)
	result := resultOf(r, r.Answer(r.Start(next), requestChanges))
	r.Contains(result.Feedback, "Kept finding F1", neverRetried)
}

func TestACheckerThatFailsDidNotRunAndAloneIsTriedAgain(t *testing.T) {
	for name, fail := range map[string]func(*testkit.Call){
		"nonsense":        func(c *testkit.Call) { c.Reply = "Looks good to me!" },
		"a bad key":       func(c *testkit.Call) { c.Status = http.StatusUnauthorized },
		"no reason given": func(c *testkit.Call) { c.Reply = `{"examined":"All.","rulings":[],"findings":[],"verdict":"faulty"}` },
		"gives up": func(c *testkit.Call) {
			c.Reply = `{"examined":"No.","rulings":[],"findings":[],"verdict":"could_not_check"}`
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.Model.On("checker/code", fail)
			at := r.Start(Input{Plan: "# Tidy up\n\nSort the imports.\n", Check: true})
			r.At(at, gateKind)
			r.Contains(at.Shown(), "Check 1 of 3 checkers did not run: ", "none from 2 checkers", "The code checker did not run")

			r.Model.Mend()
			r.Contains(r.Resume(at).Shown(), "did not run")
			at = r.Answer(at, check)
			r.Equal([]int{r.Model.Count("plan-check/2/"), r.Model.Count("plan-check/2/.*/code")}, []int{1, 1})
			r.Contains(at.Shown(), "none from 3 checkers")
			r.Lacks(at.Shown(), "did not run")
		})
	}
}

func TestWithNoModelTheCheckComesBackAndThePlanCanBeApproved(t *testing.T) {
	r := newRunner(t)
	none := llm.Unavailable{Err: errors.New("no model is chosen: run `gatehouse setup`")}
	r.Workflow = func(llm.Models) engine.Workflow { return workflow(llm.Models{Routine: none, Capable: none}) }
	at := r.Give(r.Start(sample()), commenting(check, "up to five attempts", "Three will do."))
	r.At(at, gateKind)
	r.Equal(at.Gate.Facts[0], gates.Fact{Label: "Check", Value: "did not run: " + none.Err.Error(), Warning: true})
	r.Equal(at.Gate.Choices[3].Label, "Retry the failed check")
	r.Lacks(at.Shown(), "none from")

	result := resultOf(r, r.Answer(at, approve))
	r.Equal(result.Checkers[0], Checker{Name: "code checker", Failure: none.Err.Error()})
	r.Contains(result.Feedback, "approved", "Three will do.")
}

func TestACheckOfAnEarlierTextSaysSo(t *testing.T) {
	r := newRunner(t)
	at := r.Answer(checked(r), "F1")
	r.Edit(examples.Plan, "five", "six")
	r.Contains(r.Answer(r.Resume(at), gates.Restart).Shown(), "1 kept, 2 dropped, on the earlier text")
}

func TestASpentBudgetIsAskedAboutAndIsNoFailureOfAChecker(t *testing.T) {
	r := newRunner(t)
	r.Header.Budget = gates.Budget{Tokens: 1}
	at := checked(r)
	r.At(at, "budget")
	r.At(r.AnswerText(at, "raise", "1000k"), findingsKind, "F1", "F2", "F3")
}

func TestCheckersAreShownTheTextItself(t *testing.T) {
	const awkward = "when a << b, Vec<T> is x[i](y z) | none"
	r := newRunner(t)
	objecting := strings.NewReplacer("raises when a delivery fails", awkward, neverRetried, "It fails "+awkward+".")
	r.Model.On("/checker/", func(c *testkit.Call) { c.Reply = objecting.Replace(c.Reply) })
	in := sample()
	in.Plan += "\nStop " + awkward + ".\n"
	r.Write(in.File, in.Plan)
	in.Check = true
	at := r.Start(in)
	r.Equal(slices.ContainsFunc(viewOf(r, at, PlanView).Pins, func(pin gates.Pin) bool { return pin.Quote == awkward }), true)

	onFinding := gates.Comment{View: findingsView, Quote: markdown.Inline("It fails " + awkward), Text: "Mind this."}
	at = r.Answer(r.Give(at, gates.Answer{Choices: []string{"F1"}, Comments: []gates.Comment{onFinding}}), requestChanges)
	r.Lacks(resultOf(r, at).Feedback, "&lt;")
	next := after(r, in, at, "Stop ", "Halt ")
	next.Check = true
	r.Start(next)
	r.Contains(r.Model.Prompt("checker/code"), "Halt "+awkward, "It fails "+awkward)
	for _, call := range r.Model.Made("") {
		r.Lacks(call.Prompt(), "&lt;", `]\(`)
	}
}
