package app

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/planreview"
	"gatehouse/store"
)

var revisedPlan = strings.Replace(samplePlan, "for ever", "for a day", 1)

func (w *world) submit(conversation, plan string) *Submitted {
	w.Helper()
	s, err := w.app().Submit(w.Context(), Submission{Agent: "An agent", Conversation: conversation, Plan: plan})
	w.Must(err)
	w.Cleanup(s.Close)
	return s
}

// abandoned is submit with a hook that is then killed.
func (w *world) abandoned(conversation, plan string) string {
	w.Helper()
	s := w.submit(conversation, plan)
	s.Close()
	return s.Session()
}

// screen holds a round as a person's screen would. What it returns gives the verdict, with a comment.
func (w *world) screen(id string) func(choice, comment string) {
	w.Helper()
	held := w.holdRound(id)
	return func(choice, comment string) { w.decide(held, choice, comment) }
}

func (w *world) holdRound(id string) *Session {
	w.Helper()
	s, err := w.app().reopen(w.app().Project(), id, Settings{}, nil)
	w.Must(err)
	return s
}

func (w *world) decide(s *Session, choice, comment string) {
	w.Helper()
	s.answer = &gates.Answer{
		Gate: s.State().Gate.ID, Choices: []string{choice}, Via: gates.ViaApp,
		Comments: []gates.Comment{{View: planreview.PlanView, Quote: "in memory", Text: comment}},
	}
	_, err := s.runAndRelease(w.Context())
	w.Must(err)
}

func (w *world) hears(s *Submitted) Verdict {
	w.Helper()
	verdict, err := s.Await(w.Context(), 1000)
	w.Must(err)
	s.Heard()
	s.Close()
	return verdict
}

// opensWith checks the number of a round that waits, and the comments that are ready to send there.
func (w *world) opensWith(s *Submitted, round int, comments ...string) {
	w.Helper()
	st := store.At(w.app().Project().Root)
	state, err := engine.Peek(st, s.Session())
	w.Must(err)
	w.Equal(state.Status, gates.Waiting)
	w.Equal(w.reviewInput(Ending{State: state}).Round(), round)
	var unsent []string
	for _, c := range engine.Unheard(st, s.Session()).Comments {
		unsent = append(unsent, c.Text)
	}
	w.Equal(unsent, comments)
}

func TestWordsThatNoAgentHeardFindTheirPlanAgain(t *testing.T) {
	for name, c := range map[string]struct {
		choice, conversation, plan string
		meanwhile                  func(w *world)
	}{
		"a restarted agent revises it": {choice: "request-changes", conversation: "second", plan: revisedPlan},
		"it was approved for another":  {choice: "approve", conversation: "second", plan: samplePlan},
		"the project is renamed": {choice: "request-changes", conversation: "first", plan: revisedPlan, meanwhile: func(w *world) {
			w.Must(os.Rename(w.Dir, w.Dir+"-renamed"))
			w.Dir += "-renamed"
			w.caller.Dir = w.Dir
		}},
		"the agent enters a work tree": {choice: "request-changes", conversation: "first", plan: samplePlan, meanwhile: func(w *world) {
			w.caller.Dir = w.Dir + "-tree"
			w.Git("worktree", "add", "-q", w.caller.Dir)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.CommitAll()
			w.screen(w.abandoned("first", samplePlan))(c.choice, "Use a table.")
			w.opensWith(w.submit("third", "# Cache the rates\n\nIn Redis.\n"), 1)
			if c.meanwhile != nil {
				c.meanwhile(w)
			}
			w.opensWith(w.submit(c.conversation, c.plan), 2, "Use a table.")
			w.Equal(len(w.app().inbox().Waiting()), 2)
		})
	}
}

func TestAPlanThatNobodyMayHaveReadIsNoBaseForADiff(t *testing.T) {
	w := newWorld(t)
	w.abandoned("first", samplePlan)
	w.opensWith(w.submit("first", revisedPlan), 1)
	w.Equal(len(w.app().WaitingPlans()), 1)
}

func TestARoundThatIsFinishedLateAddsItsWordsToTheLatest(t *testing.T) {
	w := newWorld(t)
	finishFirst := w.screen(w.abandoned("first", samplePlan))
	second := w.submit("first", revisedPlan)
	finishFirst("request-changes", "Said late.")
	w.screen(second.Session())("request-changes", "Said in time.")
	w.Contains(w.hears(second).Feedback, "Said in time.")

	third := w.submit("first", revisedPlan+"\nAnd log it.\n")
	w.opensWith(third, 2, "Said late.")
	w.Equal(len(w.app().inbox().Waiting()), 1)
}

func TestAnApprovalThatWasNeverHeardDoesNotOutliveALaterVerdict(t *testing.T) {
	w := newWorld(t)
	finishFirst := w.screen(w.abandoned("first", samplePlan))
	second := w.submit("first", revisedPlan)
	finishFirst("approve", "Said late.")
	w.screen(second.Session())("reject", "No.")
	w.Equal(w.hears(second).Course, Halt)
	w.opensWith(w.submit("first", samplePlan), 2, "Said late.")
}

func TestAConversationGetsItsOwnRoundOfAPlanThatTwoHavePresented(t *testing.T) {
	w := newWorld(t)
	own := w.submit("first", samplePlan)
	w.abandoned("second", samplePlan)
	own.Close()
	w.Equal(w.submit("first", samplePlan).Session(), own.Session())
}

func TestOtherWorkInTheSameFormGetsNobodysComments(t *testing.T) {
	const form = "# %s\n\n## Steps\n\nChange the handler, keep it in memory, add the tests and run them.\n"
	w := newWorld(t)
	orders := fmt.Sprintf(form, "Limit the orders")
	w.screen(w.abandoned("first", orders))("request-changes", "Use a table.")
	w.opensWith(w.submit("second", fmt.Sprintf(form, "Cache the users")), 1)
	w.Contains(w.hears(w.submit("first", orders)).Feedback, "Use a table.")
}

func TestNothingFromBeforeAnApprovalGoesWithTheNextWork(t *testing.T) {
	for name, leave := range map[string]func(w *world, held *Session){
		"finished late": func(w *world, held *Session) { w.decide(held, "request-changes", "Said late.") },
		"left open":     func(w *world, held *Session) { w.Must(held.release(nil)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			held := w.holdRound(w.abandoned("first", samplePlan))
			second := w.submit("first", revisedPlan)
			leave(w, held)
			w.screen(second.Session())("approve", "Go on.")
			w.Equal(w.hears(second).Course, Proceed)
			w.opensWith(w.submit("first", "# Logo\n\nMake it blue.\n"), 1)
			w.Equal(len(w.app().inbox().Waiting()), 1)
		})
	}
}

func TestAHookThatJoinedTakesOverTheWaiting(t *testing.T) {
	w := newWorld(t)
	first := w.submit("first", samplePlan)
	second := w.submit("first", samplePlan)
	w.Equal(second.NeedsScreen(), false)
	first.Close()
	heard := make(chan Verdict)
	go func() {
		verdict, _ := second.Await(w.Context(), 1000)
		heard <- verdict
	}()
	for !w.app().WaitingPlans()[0].Awaited {
		w.Must(w.Context().Err())
	}
	w.screen(second.Session())("approve", "Go on.")
	w.Equal((<-heard).Course, Proceed)
}

func TestAnAnswerToADamagedRoundIsToldOfTheDamage(t *testing.T) {
	w := newWorld(t)
	id := w.abandoned("first", samplePlan)
	at := w.resume(id)
	_, err := w.try(at, gates.Answer{Choices: []string{"approve"}})
	w.refused(err, "person_required", "at a terminal")

	w.Write(testkit.JournalOf(id), w.Read(testkit.JournalOf(id))+"nonsense\n")
	_, err = w.try(at, gates.Answer{Choices: []string{"approve"}})
	w.refused(err, "journal_damaged", "not a record")
}
