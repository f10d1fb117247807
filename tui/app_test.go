package tui

import (
	"errors"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

var failed = gates.State{Status: gates.Failed, Err: &gates.Error{Code: "auth", Message: "a *starred* key"}}

func TestOnlyASmallQuestionAfterAGateListensAtOnce(t *testing.T) {
	next := gates.Opened{Gate: question()}
	restored := gates.Opened{Gate: question(), Unsent: gates.Unsent{Choice: "change", Text: "half"}}
	cases := []struct {
		name   string
		events []gates.Event
		deaf   bool
	}{
		{name: "a small question", events: []gates.Event{next}},
		{name: "an approval", events: []gates.Event{gates.Opened{Gate: approval()}}, deaf: true},
		{name: "a surprise", events: []gates.Event{gates.Opened{Gate: question(), Surprise: true}}, deaf: true},
		{name: "restored text", events: []gates.Event{restored}, deaf: true},
		{name: "after a call", events: []gates.Event{gates.Lane{Key: "call"}, next}, deaf: true},
		{name: "a failure", events: []gates.Event{failed}, deaf: true},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: listOf(2)})
			s.press("1 enter")
			run.emit(c.events...)
			s.Equal(s.model.(*app).gate.keyboard.deaf, c.deaf)
		})
	}
}

func TestTheBellRingsAfterAWait(t *testing.T) {
	cases := []struct {
		name    string
		wait    time.Duration
		setting string
		rings   int
	}{
		{name: "a short wait", wait: 1900 * time.Millisecond},
		{name: "two seconds", wait: 2 * time.Second, rings: 1},
		{name: "turned off", wait: 2 * time.Second, setting: "off"},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			s.Setenv("GATEHOUSE_BELL", c.setting)
			run := s.startApp()
			s.wait(c.wait)
			run.emit(gates.Opened{Gate: question()})
			s.Equal(count[tea.RawMsg](s), c.rings)
		})
	}
}

func TestNothingRunsWhileAGateWaits(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter x …")
		s.sent = nil
		s.wait(10 * time.Second)
		s.Equal(len(s.sent), 0)
	})
}

func TestHowARunEnds(t *testing.T) {
	over := failed
	over.Over = true
	cases := []struct {
		name   string
		state  gates.State
		keys   string
		starts int
		quits  bool
	}{
		{name: "done", state: gates.State{Status: gates.Done}, starts: 1, quits: true},
		{name: "failed for good", state: over, starts: 1, quits: true},
		{name: "a failure waits", state: failed, keys: "… enter", starts: 1},
		{name: "retry", state: failed, keys: "… 1 enter", starts: 2},
		{name: "save and quit", state: failed, keys: "… 2 enter", starts: 1, quits: true},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			run := s.startApp()
			run.emit(c.state)
			s.press(c.keys)
			s.Equal(run.starts, c.starts)
			s.Equal(s.hasQuit(), c.quits)
			s.Equal(len(run.answers), 0)
		})
	}
}

func TestAFailureIsShownAsItWasWritten(t *testing.T) {
	alone(t, func(s *stage) {
		s.startApp().emit(failed)
		s.Contains(s.screen(), "Try again?", "a *starred* key", "auth")
	})
}

func TestARefusedAnswerReopensTheForm(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: listOf(2)})
		run.answerErr = errors.New("not that one")
		s.press("1 enter")
		s.Contains(s.screen(), "! not that one")
		s.press("2 enter")
		s.Equal(run.said(), []string{"c1", "c2"})
	})
}

func TestRewinding(t *testing.T) {
	earlier := []gates.Closed{{Gate: question(), Answer: gates.Answer{Choices: []string{"keep"}}}}
	onStage(t, "nothing earlier", func(s *stage) {
		s.openGate(gates.Opened{Gate: approval()})
		s.press("tab R")
		s.Contains(s.screen(), "! There is no earlier gate to go back to.")
	})
	onStage(t, "staying keeps a reply that came meanwhile", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: approval()})
		run.answered = earlier
		s.press("a x enter R")
		s.Contains(s.screen(), "1 Keep this? — Keep it", "2 Stay where I am")
		s.press("… 2 enter")
		s.Contains(s.screen(), "Approve this design?", "A scripted reply.")
		s.Equal(run.starts, 1)
		s.Equal(len(run.answers), 0)
	})
	onStage(t, "esc stays", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: approval()})
		run.answered = earlier
		s.press("R esc 1 enter")
		s.Equal(run.rewoundTo, "")
		s.Equal(run.said(), []string{"keep"})
	})
	for _, back := range []bool{true, false} {
		onStage(t, "esc leaves only a gate that says so", func(s *stage) {
			gate := approval()
			gate.Approval = false
			gate.Back = back
			run := s.openGate(gates.Opened{Gate: gate})
			run.answered = earlier
			s.press("2 enter x esc / x enter esc")
			s.Equal(run.rewoundTo, "")
			s.press("esc")
			s.Equal(run.rewoundTo == "question", back)
			s.Equal(len(run.answers), 0)
		})
	}
	onStage(t, "going back", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: approval()})
		run.answered = earlier
		stopped := run.events
		s.press("R 1 enter")
		s.Equal(run.rewoundTo, "question")
		stopped <- []gates.Event{gates.State{Status: gates.Interrupted}}
		run.emit(gates.Opened{Gate: question()})
		s.Contains(s.screen(), "Keep this?", "! A file was left as it is.")
		s.Equal(s.hasQuit(), false)
	})
}
