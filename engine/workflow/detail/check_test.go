package detail

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

var openFinding = regexp.MustCompile(`(?m)^(F\d+) \[`)

// objects has checkers report one finding, and uphold it in later rounds.
func (r runner) objects(grade, issue string) {
	r.Model.On("/checker/", func(c *testkit.Call) {
		var rulings []string
		for _, m := range openFinding.FindAllStringSubmatch(c.Prompt(), -1) {
			rulings = append(rulings, fmt.Sprintf(`{"finding":%q,"reason":"It is so.","ruling":"stands"}`, m[1]))
		}
		c.Reply = fmt.Sprintf(`{"examined":"All.","rulings":[%s],"verdict":"faulty","findings":[
			{"about":"blueprint","quote":%s,"issue":%[2]s,"places":"none","requirement":"none","same_as":"none","grade":%q}]}`,
			strings.Join(rulings, ","), agent.JSON(issue), grade)
	})
}

// escalated returns a session whose checkers will not give up one finding.
func escalated(t *testing.T) (runner, testkit.Stop) {
	r := newRunner(t)
	r.Write(stage1File, researchText(0, 1)+twoCriteria)
	r.objects("blocks", "It turns left.")
	at := r.Answer(r.Start(onStage1()), "B")
	r.At(at, "check-escalation", "one-more-round", "proceed", "dismiss", "decide", "edit")
	return r, at
}

type outcome struct {
	Verdict        string
	OpenItems      []string `json:"open_items"`
	Criteria       []string `json:"acceptance_criteria"`
	CriteriaStatus string   `json:"criteria_status"`
	Departures     []departure
	NextCommand    string `json:"next_command"`
}

func (r runner) outcome(at testkit.Stop) outcome {
	r.Helper()
	r.Ended(at, gates.Done, "")
	var got outcome
	r.Result(at, &got)
	return got
}

func (r runner) editing(at testkit.Stop, was, now string) string {
	r.Helper()
	choice, _ := at.Gate.Editing()
	r.Contains(choice.Text, was)
	return strings.Replace(choice.Text, was, now, 1)
}

func TestAFindingIsMendedBeforeAnybodyIsAskedAndOnlyTheChangeIsChecked(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.Equal(r.outcome(r.Answer(r.Start(onStage1()), "B")).Verdict, "PASS")
	r.Lacks(r.Model.Made("check/1/revise")[0].Reply, "run_once")
	r.Contains(r.Model.Prompt("check/2/checker/code"), "+    tries integer")
	r.Equal(r.Model.Count("check/2/checker/"), 1)
	r.Contains(r.Read(blueprintFile), "tries integer", "check passed, 1 mended", "The whole was not checked again")
}

func TestNoTwoCheckersGetTheSameRequest(t *testing.T) {
	for revision := 1; revision <= 2; revision++ {
		t.Run(fmt.Sprint("revision ", revision), func(t *testing.T) {
			r := newRunner(t)
			r.Header.Revision = revision
			r.writeStage1(0, 1)
			input := onStage1()
			input.Rigor = verify.Thorough
			r.Finish(r.Start(input))
			requests := map[string]bool{}
			for _, call := range r.Model.Made("check/1/checker/") {
				requests[call.Prompt()] = true
			}
			r.Equal(len(requests), 4)
		})
	}
}

func TestProceedingWithoutAPassListsTheFindingsAsOpenItems(t *testing.T) {
	r, at := escalated(t)
	r.Equal(r.Read(blueprintFile), "")
	at = r.Answer(at, "proceed")
	got := r.outcome(at)
	r.Equal(got.Verdict, "ESCALATE")
	r.Contains(strings.Join(got.OpenItems, "\n"), "Unresolved by the check: It turns left.")
	r.Contains(at.Outcome.Message, "did not pass its check")
	r.Contains(r.Read(blueprintFile), "Unresolved by the check: It turns left.", "the operator went on without a pass")
	r.Lacks(r.Read(blueprintFile), "check passed")
}

func TestARulingReachesEveryLaterCallAndTheBlueprint(t *testing.T) {
	r, at := escalated(t)
	at = r.Give(at, gates.Answer{Choices: []string{"decide"}, Text: "Turn right.", Comments: []gates.Comment{{Text: "Mind the kerb."}}})
	at = r.AnswerText(r.Answer(at, "one-more-round"), "dismiss", "Left is fine here.")
	r.Equal(r.outcome(at).Verdict, "PASS")
	for _, step := range []string{"check/2/revise", "check/3/checker/", "check/3/revise", "check/4/checker/"} {
		r.Contains(r.Model.Prompt(step), "Turn right.", "Mind the kerb.", `"answer": "Right 1"`)
	}
	r.Contains(r.Read(blueprintFile), "passed, 1 dismissed", "Decided F1: Turn right.", "Dismissed F1: Left is fine here.")
}

func TestAHandEditGoesInAsWrittenAndIsLookedAt(t *testing.T) {
	r, at := escalated(t)
	const mine = "It turns right when `a << b`.\n\n### My part\n\n- One\n  - Two"
	edit := r.editing(at, "which sends the due rows.", mine)
	r.Equal(r.AnswerText(at, "edit", edit+"\n## Mine\n\nWords.").Untaken, true)
	r.Model.Mend()
	before := r.Model.Count("")
	at = r.AnswerText(at, "edit", strings.Replace(edit, "It is quick", "It is very quick", 1))

	r.Equal(r.outcome(at).Criteria, []string{"It is very quick", "It is safe"})
	r.Equal(r.Model.Count(""), before+1)
	r.Contains(r.Model.Prompt("check/3/checker/code"), "wrote this change by hand", "+### My part")
	r.Contains(r.Read(blueprintFile), "It turns right when `a << b`.\n\n### 5.3 My part\n\n- One\n  - Two", "1 edit by hand")
	r.Contains(r.Read(decisionsFile), "It is very quick")
}

func TestHandWrittenWordsThatTheAuthorReplacesStayOnRecord(t *testing.T) {
	r, at := escalated(t)
	at = r.AnswerText(at, "edit", r.editing(at, "## Open Items\n", "## Open Items\n\nAsk Kim first.\n"))
	r.Model.Says("check/3/revise", `{"responses":[],"edits":[{"old":"Ask Kim first.","new":"Ask nobody."}]}`)
	r.Answer(r.Answer(at, "one-more-round"), "proceed")
	r.Contains(r.Model.Prompt("check/3/revise"), "hand edits", "+- Ask Kim first.")
	r.Contains(r.Read(blueprintFile), "Ask nobody.", "changed since by the author: - Ask Kim first.")
}

func TestABlueprintClaimsNoCheckThatItDidNotGet(t *testing.T) {
	t.Run("an edit that no checker gave a verdict on", func(t *testing.T) {
		r, at := escalated(t)
		r.Model.Says("check/3/checker/", "Hm.")
		at = r.AnswerText(at, "edit", r.editing(at, "the due rows", "all rows"))
		r.Equal(r.outcome(r.Answer(r.AnswerText(at, "dismiss", "It is gone."), "proceed")).Verdict, "ESCALATE")
		r.Contains(r.Read(blueprintFile), "did not pass (no verdict)", "did not get its check")
		r.Lacks(r.Read(blueprintFile), "looked at each change")
	})
	t.Run("no repository", func(t *testing.T) {
		r := newRunner(t)
		r.writeStage1(0, 1)
		input := onStage1()
		input.NoRepo = true
		at := r.Finish(r.Start(input))
		r.Contains(r.Read(blueprintFile), "nothing here was checked against the code")
		r.Contains(at.Outcome.Summary, "nothing here was checked against the code", "gatehouse solve ")
	})
	t.Run("a file that was edited afterwards", func(t *testing.T) {
		r := newRunner(t)
		r.writeStage1(0, 1)
		r.Finish(r.Start(onStage1()))
		r.Lacks(r.Start(onStage1()).Outcome.Message, "edited")
		r.Edit(blueprintFile, "the due rows", "all rows")
		r.Contains(r.Start(onStage1()).Outcome.Message, "edited since its check")
	})
}

func TestAFindingThatDoesNotBlockAndIsNotMendedIsAnOpenItem(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.objects("should_mend", "It is slow.")
	got := r.outcome(r.Answer(r.Start(onStage1()), "B"))
	r.Contains(strings.Join(got.OpenItems, "\n"), "Found by the check, and not mended: It is slow.")
}

func TestCommentsFromAnEarlierSessionReachTheBlueprint(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.Give(r.gateOnly(), gates.Answer{Choices: []string{"B"}, Comments: []gates.Comment{{Text: "Mind the kerb."}}})
	r.Finish(r.Answer(r.Start(onStage1()), "continue"))
	for _, call := range r.Model.Made("") {
		r.Contains(call.Prompt(), "Mind the kerb.")
	}
	r.Equal(strings.Count(r.Read(blueprintFile), "Mind the kerb."), 1)
}

func TestEveryEndingHasANextStep(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.Contains(r.Finish(r.gateOnly()).Outcome.Summary, "gatehouse detail --stage1 notes/api-stage1.md\n")

	build := gates.Handoff{Workflow: "solve", Text: "Build what " + blueprintFile + " specifies.", Context: blueprintFile}
	written := r.Finish(r.Answer(r.Start(onStage1()), "continue"))
	r.Equal(written.Outcome.Offers[0].Handoff, build)
	r.Equal(r.outcome(written).NextCommand, "gatehouse solve '"+build.Text+"' --context "+blueprintFile)

	build.File = "API_DESIGN.md"
	build.Slice = "S2"
	r.Equal(r.Start(onSlice()).Outcome.Offers[0].Handoff, build)
}

func TestModelsAreShownTheTextItself(t *testing.T) {
	const awkward = "when a << b, Vec<T> is x[i](y z) | none"
	for revision := 1; revision <= 2; revision++ {
		t.Run(fmt.Sprint("revision ", revision), func(t *testing.T) {
			r := newRunner(t)
			r.Header.Revision = revision
			for _, field := range []string{`"default":"`, `"label":"`, `"acceptance_criteria":["`, `"fact":"`} {
				r.Model.Swaps("^stage1/study$", regexp.QuoteMeta(field), field+awkward+" ")
			}
			r.Model.Swaps("^blueprint/draft$", `"approach":"`, `"approach":"Shift `+awkward+" ")
			r.Model.Swaps("^blueprint/draft$", `"choice":"`, `"choice":"Pick `+awkward+" ")
			if revision == 1 {
				r.Model.Objects("check/1/checker/routine", "C1", "Shift "+awkward)
				r.Model.Swaps("check/1/checker/routine", `"quote":""`, `"quote":"Shift `+awkward+`"`)
			} else {
				r.objects("blocks", "Shift "+awkward)
			}
			input := onTask()
			input.Task = "Do it " + awkward
			input.Design = "Keep it when c &lt;< d."
			at := r.Until(r.Start(input), "check-escalation")
			r.Equal(at.Gate.Views[1].Pins[0].Quote, "Shift "+awkward)
			r.Answer(at, "one-more-round")

			r.Equal(r.Model.Count("/repair/"), 0)
			r.Contains(r.Read(stage1File), "a &lt;< b")
			r.Contains(r.Read(decisionsFile), awkward)
			r.Contains(r.Model.Prompt("check/1/checker/"), "Shift "+awkward, "Pick "+awkward, "c << d", `"answer": "`+awkward)
			for _, call := range r.Model.Made("") {
				r.Lacks(call.Prompt(), "&lt;", `]\(`, "¦", `\u003c`)
			}
		})
	}
}

func TestTheNextCommandShowsTheModelsNoMoreThanThisSessionDid(t *testing.T) {
	for want, sight := range map[string]agent.Grounding{" --no-repo": {NoRepo: true}, " --path src --path docs": {Paths: []string{"src", "docs"}}} {
		t.Run(want, func(t *testing.T) {
			r := newRunner(t)
			r.writeStage1(0, 1)
			input := onStage1()
			input.GateOnly = true
			input.Grounding = sight
			r.Equal(r.outcome(r.Finish(r.Start(input))).NextCommand, "gatehouse detail --stage1 "+stage1File+want)
		})
	}
}
