package council

import (
	"testing"

	"gatehouse/gates"
)

func (r *runner) asks(step, question string) {
	r.Model.Swaps(step, `"status":"READY","question":""`, `"status":"NEEDS_CONTEXT","question":"`+question+`"`)
}

func TestAQuestionIsPutToTheOperatorOnce(t *testing.T) {
	r := newRunner(t)
	r.asks("^round/1/member/maintainability$", "What is the load at peak?")
	r.asks("^round/1/member/risk-security$", "How high is the peak?")
	r.asks("^round/2/member/performance$", "how high is the peak")
	at := r.AnswerText(r.asksForContext(), "other", "900 a second")
	r.At(at, "council-decision")
	r.Contains(r.Model.Prompt("once_told/maintainability"), "900 a second")
	r.Contains(r.Model.Prompt("round/2/member/performance/repair/1"), "has been asked that already")
	r.Contains(r.decide(at, "A"), "A member asked: How high is the peak? The answer: 900 a second")
}

func TestAQuestionThatTheAnswerLeavesOpenIsStillAsked(t *testing.T) {
	r := newRunner(t)
	r.asks("^round/1/member/(once_told/)?maintainability$", "Who is on call?")
	at := r.AnswerText(r.asksForContext(), "other", "900 a second")
	r.At(at, "member-question")
	r.Contains(at.Shown(), "Who is on call?")
	r.At(r.Answer(at, "unknown"), "council-decision")
}

func TestASteerAndACommentReachEveryLaterCall(t *testing.T) {
	r := newRunner(t)
	at := r.paused(r.Start(r.input), gates.Answer{Choices: []string{"start"}, Comments: []gates.Comment{{Text: "We are a team of two."}}})
	at = r.AnswerText(at, "tell", "No new service.")
	r.Contains(at.Shown(), "You told it No new service.")
	at = r.Answer(at, "continue")
	for _, c := range r.Model.Made("") {
		r.Contains(c.Prompt(), "We are a team of two.")
	}
	for _, c := range r.Model.Made("facilitator|round/2/") {
		r.Contains(c.Prompt(), "No new service.")
	}
	r.Contains(r.decide(at, "A"), "The operator told the council: No new service.", "We are a team of two.")
}

func TestTheRecordSaysWhatWasToldTooLateToBeHeard(t *testing.T) {
	r := newRunner(t)
	at := r.paused(r.Start(r.input), gates.Answer{Choices: []string{"start"}})
	at = r.AnswerText(at, "tell", "No new service.")
	at = r.paused(at, gates.Answer{Choices: []string{"continue"}})
	at = r.AnswerText(r.AnswerText(at, "tell", "No new table."), "rounds", "1")
	record := r.decide(r.Answer(at, "continue"), "A")
	r.Equal(r.Model.Count("round/2/"), 0)
	r.Contains(record, "The operator told the council: No new service.", "no model heard it: No new table.")
}

func TestModelsAreShownTheTextItself(t *testing.T) {
	const awkward = "when a << b, Vec<T> is x[i](y z) | none"
	r := newRunner(t)
	r.input.Outcome += " " + awkward
	r.input.Approaches[0] += " " + awkward
	for field, step := range map[string]string{`"argument":"`: "^round/1/member/performance$", `"crux":"`: "^round/1/facilitator$"} {
		r.Model.Swaps(step, field, field+awkward+" ")
	}
	r.At(r.Answer(r.Start(r.input), "start"), "council-decision")
	for _, call := range r.Model.Made("") {
		r.Contains(call.Prompt(), awkward)
		r.Lacks(call.Prompt(), "&lt;", `]\(`, "¦", `\u003c`)
	}
}
