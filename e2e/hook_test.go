package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"gatehouse/examples"
	"gatehouse/internal/agenthook"
	"gatehouse/internal/testkit"
)

func TestAnAgentsPlanGoesThroughTwoRoundsOfChangesToApproval(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		before := w.Files()
		hook := w.callHook(turn)
		first := hook.waits()
		desk := w.otherTerminal()
		desk.planGate("")
		desk.commentOn("in memory", "A restart loses them.")
		desk.press(esc)
		desk.requestChanges("Say where they are kept.")
		w.Contains(hook.sentBack(), "Say where they are kept.", "line 5, under “Steps”", "> - Keep failed events in memory.", "A restart loses them.")

		desk.see("Nothing waits for you")
		hook = w.callHook(turn.with(secondPlan))
		desk.planGate("round 2")
		desk.see("[Changes]", "- • Keep failed events in memory.", "+ • Keep failed events in a table.", "A restart loses them.", "Say where they are kept.")
		desk.received("\a", 1)
		desk.requestChanges("Give up after a day.")
		feedback := hook.sentBack()
		w.Contains(feedback, "Give up after a day.")
		w.Lacks(feedback, "A restart loses them.")

		desk.see("Nothing waits for you")
		hook = w.callHook(turn.with(thirdPlan))
		last := hook.waits()
		desk.planGate("round 3")
		desk.see("+ • Retry each for a day.", "Give up after a day.")
		desk.press("1", enter)
		hook.allowed(thirdPlan)

		var result struct {
			Review   string
			Round    int
			Approval struct {
				Via    string
				Digest string `json:"plan_digest"`
			}
		}
		w.result(w.run("resume", last, "--json"), &result)
		w.Equal(result.Review, first)
		w.Equal(result.Round, 3)
		w.Equal(result.Approval.Via, "app")
		w.Equal(len(result.Approval.Digest), 64)

		// The approval is spent, and what the agent plans next is other work.
		desk.see("Nothing waits for you")
		hook = w.callHook(turn.with(thirdPlan))
		desk.planGate("")
		w.Lacks(desk.text(), "round")
		desk.press("3", enter)
		desk.see("Why?")
		desk.press("Not now.", enter)
		w.Contains(hook.halted(), "rejected", "Not now.")
		desk.see("The plan is rejected.")
		desk.press("q")
		w.Equal(desk.exit(), 0)
		w.Equal(w.Files(), before)
	})
}

func TestCommentsGoWithAnApproval(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		hook := w.callHook(turn)
		app := w.open(100, 30, "resume", hook.waits())
		app.planGate("")
		app.commentOn("None are", "Add one anyway.")
		app.press(esc, "1", enter)
		w.Equal(app.exit(), 0)
		notes := hook.reply()
		if turn.agent == "claude" {
			hook.allowed(firstPlan)
			w.Contains(notes.Claude.AdditionalContext, "approved", "Add one anyway.")
		} else { // only a block reaches its model
			w.Contains(notes.Reason, "approved, with notes", "Add one anyway.")
		}
	})
}

func TestOnlyAPersonAtATerminalAnswersAHooksGate(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		hook := w.callHook(turn)
		session := hook.waits()
		gate := w.run("resume", session, "--json")
		w.at(gate, "plan-review")
		w.Equal(gate.Gate.NeedsPerson, true)
		w.Lacks(gate.Message, "gatehouse answer")
		journal := w.journal()

		refusedAll := func() {
			w.ended(w.answer(gate, "approve"), 2, "waiting", "person_required")
			w.ended(w.answer(gate, "reject"), 2, "waiting", "person_required")
			w.ended(w.run("-C", w.Home, "answer", session, "--gate", gate.Gate.ID, "approve"), 2, "waiting", "person_required")
			w.ended(w.run("rewind", session, "--gate", gate.Gate.ID), 2, "waiting", "person_required")
			piped := w.program("gatehouse", "resume", session, "--plain")
			piped.Stdin = strings.NewReader("approve\n")
			refused := w.finished(piped)
			w.Equal(refused.exit, 2)
			w.Contains(refused.stderr, "only a person at a terminal", "person_required")
			w.Equal(w.journal(), journal)
		}
		refusedAll()

		// A review of the same words from a file is anybody's to approve, and is no word to the hook.
		w.Write("plan.md", firstPlan)
		ofFile := w.answer(w.run("review", "plan.md"), "approve")
		w.ended(ofFile, 0, "done", "")
		w.Equal(w.run("rm", ofFile.Session).exit, 0)

		lines := w.otherTerminal("--plain")
		lines.see(planTitle, "Your choice> ")
		refusedAll()
		hook.stillWaits()
		lines.press("approve", enter)
		hook.allowed(firstPlan)
	})
}

func TestCommentsOutliveTheHookAndTheApp(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		hook := w.callHook(turn)
		session := hook.waits()
		app := w.otherTerminal()
		app.planGate("")
		app.commentOn("for ever", "Half a thou")
		app.killOnceSaved("Half a thou")
		hook.stillWaits()
		hook.signal(syscall.SIGKILL)
		w.Equal(hook.stdout.String(), "")

		// The agent has been started afresh.
		hook = w.callHook(turn.inAnotherConversation())
		w.Equal(hook.waits(), session)
		app = w.otherTerminal()
		app.see("Comment on this passage", "Half a thou")
		app.press("ght.", esc)
		app.requestChanges("")
		w.Contains(hook.sentBack(), "Retry each for ever.", "Half a thought.")
	})
}

func TestAVerdictThatNoHookWaitedForReachesTheAgentOnce(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		hook := w.callHook(turn)
		session := hook.waits()
		hook.signal(syscall.SIGKILL)
		app := w.otherTerminal("resume", session)
		app.see(planTitle, "has stopped waiting")
		app.requestChanges("Use a table.")
		w.Equal(app.exit(), 0)
		w.Contains(w.callHook(turn).sentBack(), "Use a table.")

		w.callHook(turn).waits()
		app = w.otherTerminal()
		app.see("round 2", "has not changed")
	})
}

func TestARevisedPlanGetsTheCommentsThatTheAgentNeverHeard(t *testing.T) {
	for name, leave := range map[string]func(app *terminal){
		"left open on a screen": func(*terminal) {},
		"sent to nobody": func(app *terminal) {
			app.requestChanges("")
			app.exit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
			hook := w.callHook(turn)
			app := w.otherTerminal("resume", hook.waits())
			app.planGate("")
			hook.signal(syscall.SIGKILL)
			app.see("has stopped waiting")
			app.commentOn("for ever", "Set a limit.")
			app.press(esc)
			app.see("(1 comment)")
			leave(app)

			hook = w.callHook(turn.with(secondPlan))
			hook.waits()
			app.exit()
			w.Equal(strings.Count(w.run("list", "--json").stdout, `"waiting"`), 1)
			app = w.otherTerminal()
			app.planGate("round 2")
			app.requestChanges("")
			w.Contains(hook.sentBack(), "line 6", "Set a limit.")
		})
	}
}

// approvedUnheard has a person approve the plan after its hook has been killed.
func (w *world) approvedUnheard(turn plannedTurn) (session string) {
	w.Helper()
	hook := w.callHook(turn)
	session = hook.waits()
	hook.signal(syscall.SIGKILL)
	app := w.open(100, 30, "resume", session)
	app.planGate("")
	app.press("1", enter)
	w.Equal(app.exit(), 0)
	return session
}

func TestTheHookFinishesARoundWhoseAppDiedAfterTheAnswer(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		journal := testkit.JournalOf(w.approvedUnheard(turn))
		records := strings.SplitAfter(strings.TrimSpace(w.Read(journal)), "\n")
		w.Contains(records[len(records)-1], `"type":"end"`)
		w.Write(journal, strings.Join(records[:len(records)-1], ""))
		w.callHook(turn).allowed(firstPlan)
	})
}

func TestAnApprovalCoversOnlyItsOwnPlanInItsOwnConversation(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		approved := w.approvedUnheard(turn)
		for _, other := range []plannedTurn{turn.inAnotherConversation(), turn.with(firstPlan + "\nThen drop the database.\n")} {
			if session := w.callHook(other).waits(); session == approved {
				w.Errorf("%+v got the approved session", other)
			}
		}
	})
}

func TestAnApprovalThatCameWithACloneCountsForNothing(t *testing.T) {
	w := newWorld(t)
	turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
	approved := w.approvedUnheard(turn)
	w.Must(os.RemoveAll(filepath.Join(w.Home, ".local")))
	if w.callHook(turn).waits() == approved {
		t.Error("the hook took up a session that this account knows nothing of")
	}
}

func TestWithoutAVerdictTheAgentIsStopped(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		w.Contains(w.callHook(turn, "--timeout", "1ms").halted(), "not approved", "within 1ms")

		for _, s := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
			hook := w.callHook(turn)
			hook.waits()
			hook.signal(s)
			w.Contains(hook.halted(), "not approved", "interrupted")
		}

		hook := w.callHook(turn)
		w.Equal(w.run("rm", hook.waits()).exit, 0)
		w.Contains(hook.halted(), "not approved", "no session")

		hook = w.callHook(turn)
		journal := testkit.JournalOf(hook.waits())
		w.Write(journal, "nonsense\n"+w.Read(journal))
		w.Contains(hook.halted(), "not approved", "damaged")

		whole := w.event(turn)
		for _, event := range []string{"", "plan", "[]", "null", "{}", string(whole[:len(whole)/2])} {
			w.Contains(w.startHook(turn.agent, w.hookProgram(turn.agent, []byte(event))).halted(), "not approved")
		}

		for variable, cause := range map[string]string{"HOME=": "set HOME", "GATEHOUSE_SESSION=1a2b3c4d": "started by gatehouse"} {
			cmd := w.hookProgram(turn.agent, whole)
			cmd.Env = append(cmd.Env, variable)
			w.Contains(w.startHook(turn.agent, cmd).halted(), cause)
		}
	})
}

func TestAMistypedHookNeverExitsWithZero(t *testing.T) {
	w := newWorld(t)
	for _, args := range [][]string{{"hook"}, {"hook", "gemini"}, {"hook", "claude", "--wait"}, {"hook", "codex", "now"}} {
		o := w.run(args...)
		w.Equal(o.exit, 2)
		w.Equal(o.stdout, "")
	}
}

func TestAHookWhoseAgentHasDiedLetsGoOfItsPlan(t *testing.T) {
	w := newWorld(t)
	turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
	agentsEnd, hooksEnd, err := os.Pipe()
	w.Must(err)
	cmd := w.hookProgram(turn.agent, w.event(turn))
	cmd.Stdout = hooksEnd
	orphan := w.startHook(turn.agent, cmd)
	w.Must(hooksEnd.Close())
	session := orphan.waits()
	w.Must(agentsEnd.Close())
	orphan.end()
	w.Equal(w.callHook(turn.inAnotherConversation()).waits(), session)
}

func TestSeveralAgentsWaitAtOnceAndEachGetsItsOwnVerdict(t *testing.T) {
	w := newWorld(t)
	elsewhere := &world{World: testkit.NewWorld(t)}
	elsewhere.Home = w.Home
	turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
	approved := w.callHook(turn)
	ticket := filepath.Join("../home/.local/state/gatehouse/plans/waiting", approved.waits()+".json")
	ofOneHook := w.Read(ticket)
	installedTwice := w.callHook(turn)
	w.eventually("the second hook had joined the first", func() bool { return w.Read(ticket) != ofOneHook })
	samePlan := w.callHook(turn.inAnotherConversation())
	samePlan.waits()
	farAway := elsewhere.callHook(plannedTurn{agent: "codex", conversation: "first", plan: "# Cache the rates\n\nIn Redis.\n"})
	farSession := farAway.waits()
	w.Contains(w.run("list").stdout, "Cache the rates", "gatehouse resume "+farSession)

	desk := w.open(100, 30)
	desk.see("3 gates waiting for you", "Cache the rates")
	desk.press(enter)
	desk.planGate("")
	desk.press("1", enter)
	approved.allowed(firstPlan)
	installedTwice.allowed(firstPlan)
	samePlan.stillWaits()

	desk.see("2 gates waiting for you")
	desk.press(enter)
	desk.planGate("")
	desk.requestChanges("Not twice.")
	w.Contains(samePlan.sentBack(), "Not twice.")

	desk.see("You asked for changes.", "1 gate waiting for you")
	desk.press(enter)
	desk.planGate("In Redis.")
	farAway.stillWaits()
	desk.press("q")
	desk.see("The plan still waits", "1 gate waiting for you", "Codex waits for your verdict")
	desk.press(enter)
	desk.planGate("")
	desk.press(ctrlC)
	desk.exit()
	farAway.stillWaits()
}

func TestAPlanMovesToTheTerminalThatAsksForIt(t *testing.T) {
	w := newWorld(t)
	hook := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})
	forgotten := w.otherTerminal("resume", hook.waits())
	forgotten.planGate("")
	forgotten.commentOn("for ever", "Set a lim")

	app := w.otherTerminal()
	app.see("Comment on this passage", "Set a lim")
	w.Equal(forgotten.exit(), 3)
	w.Contains(forgotten.text(), "moved to another screen")
	hook.stillWaits()
}

func TestFeedbackThatAnAgentWouldCutIsKeptWhole(t *testing.T) {
	w := newWorld(t)
	hook := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})
	app := w.open(100, 30, "resume", hook.waits())
	app.planGate("")
	app.press("2", enter)
	app.see("What should change?")
	app.paste(numbered(agenthook.MostFeedback/20, "Point %d needs 考え直し. ") + "Lastly.")
	app.see("Lastly.")
	app.press(" ", enter)

	feedback := hook.sentBack()
	if len(feedback) > agenthook.MostFeedback {
		t.Errorf("the feedback has %d bytes", len(feedback))
	}
	named := regexp.MustCompile(`Read all of it in (\S+) `).FindStringSubmatch(feedback)
	if named == nil {
		t.Fatalf("no file is named in %s", feedback)
	}
	whole, err := os.ReadFile(named[1])
	w.Must(err)
	w.Contains(string(whole), "Point 1 needs", "Lastly.")
}

func TestAHookThatIsKilledAtRandomMomentsSaysNothingAndLosesNothing(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		random := seeded(0)
		start := time.Now()
		hook := w.callHook(turn)
		hook.waits()
		startUp := time.Since(start)
		app := w.otherTerminal()
		app.planGate("")
		app.commentOn("for ever", "Set a limit.")
		app.press(esc)
		app.see("(1 comment)")
		app.press(ctrlC)
		app.exit()

		// Each plan is new, so each hook is in the middle of taking the comment over to another round.
		for n := range number("SOAK_KILLS", 20) / 2 {
			hook.signal(syscall.SIGKILL)
			w.Equal(hook.stdout.String(), "")
			hook = w.callHook(turn.with(fmt.Sprintf("%s\nTry %d.\n", secondPlan, n)))
			time.Sleep(time.Duration(random.Float64() * 1.5 * float64(startUp)))
		}
		hook.signal(syscall.SIGKILL)

		hook = w.callHook(turn.with(secondPlan))
		app = w.otherTerminal("resume", hook.waits())
		app.planGate("")
		app.requestChanges("")
		w.Equal(strings.Count(hook.sentBack(), "Set a limit."), 1)
		w.Lacks(w.run("list").stdout, "waiting", "interrupted")
	})
}

func TestAPlanFileThatChangesUnderReviewIsTheNextRound(t *testing.T) {
	w := newWorld(t)
	turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
	hook := w.callHook(turn)
	app := w.otherTerminal("resume", hook.waits())
	app.planGate("")
	planFiles, _ := filepath.Glob(filepath.Join(w.Home, "turn*/plan.md"))
	w.Must(os.WriteFile(planFiles[0], []byte(secondPlan), 0o600))
	app.commentOn("None are", "Add one anyway.")
	app.press(esc, "1", enter)
	w.Contains(hook.sentBack(), "changed while the user was reviewing")

	hook = w.callHook(turn.with(secondPlan))
	app = w.otherTerminal("resume", hook.waits())
	app.planGate("round 2")
	app.see("+ • Keep failed events in a table.")
	app.press("1", enter)
	hook.allowed(secondPlan)
	w.Contains(hook.reply().Claude.AdditionalContext, "Add one anyway.")
}

func TestARewoundVerdictWaitsForThePlanAgain(t *testing.T) {
	w := newWorld(t)
	turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
	session := w.approvedUnheard(turn)
	w.callHook(turn).allowed(firstPlan)

	app := w.open(100, 30, "rewind", session)
	app.gate("Go back to which gate?")
	app.press("1", enter)
	app.planGate("has stopped waiting")
	app.requestChanges("On second thought, no.")
	w.Equal(app.exit(), 0)
	w.Contains(w.callHook(turn).sentBack(), "On second thought, no.")
}

func TestAHookWhoseEventNeverEndsGivesUp(t *testing.T) {
	w := newWorld(t)
	hooksEnd, agentsEnd, err := os.Pipe()
	w.Must(err)
	defer agentsEnd.Close()
	defer hooksEnd.Close()
	cmd := w.hookProgram("claude", nil, "--timeout", "50ms")
	cmd.Stdin = hooksEnd
	w.Contains(w.startHook("claude", cmd).halted(), "within 50ms")
}

func TestAHookCanHaveThePlanCheckedBeforeAnybodyIsCalled(t *testing.T) {
	w := newWorld(t)
	w.configureModel()
	hook := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: examples.SamplePlan()}, "--check")
	gate := w.run("resume", hook.waits(), "--json")
	w.at(gate, "plan-findings")
	w.ended(w.answer(gate), 2, "waiting", "person_required")

	app := w.otherTerminal()
	app.gate("Which findings do you keep?")
	app.press("2", enter)
	app.planGate("")
	app.press("2", enter)
	app.see("Anything else?")
	app.press(" ", enter)
	feedback := hook.sentBack()
	w.Contains(feedback, "Finding F1", "Finding F3")
	w.Lacks(feedback, "Finding F2")
}
