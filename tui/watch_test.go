package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"gatehouse/gates"
)

func speaking(key, said string) gates.Lane {
	return gates.Lane{Key: key, Role: "Designer " + key, Model: "large", Started: time.Unix(1, 0), Said: said}
}

func finished(lane gates.Lane) gates.Lane {
	lane.Ended = time.Unix(2, 0)
	return lane
}

func numberedLines(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "line %03d\n", i+1)
	}
	return b.String()
}

// tell emits events, and waits until the app listens again.
func (r *scriptedRun) tell(events ...gates.Event) {
	r.emit(events...)
	r.stage.wait(frameTime)
}

func TestALaneShowsItsWordsAndReadsInOrder(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		second := speaking("a", "Area:\tRetry \x1b]0;title\a")
		second.Started = time.Unix(5, 0)
		run.tell(finished(speaking("a", "I will look.")), gates.ToolUsed{Lane: "a", What: "read send.go:1-40"}, second, speaking("b", "Other."))
		s.press("enter")
		s.Contains(s.screen(), "2 calls at once")

		s.press("down enter")
		before, after, _ := strings.Cut(s.screen(), "› read send.go:1-40")
		s.Contains(before, "Lane 1 of 2", "Designer a", "I will look.")
		s.Contains(after, "Area: Retry ␛]0;title␇", "following")
		s.press("right")
		s.Contains(s.screen(), "Designer b", "Other.")
		s.press("esc")
		s.Contains(s.screen(), "2 calls at once", "enter watch")
	})
}

func TestAnOpenLaneFollowsItsEndUntilTheOperatorScrolls(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.tell(speaking("a", numberedLines(50)))
		s.click("Designer a")
		run.tell(speaking("a", numberedLines(60)+"half a li"))
		run.tell(speaking("a", numberedLines(60)+"half a line"))
		s.Contains(s.screen(), "line 060", "half a line")
		s.Equal(strings.Count(s.screen(), "half a li"), 1)

		s.press("up up")
		run.tell(speaking("a", numberedLines(90)))
		s.Contains(s.screen(), "line 059", "31 more lines")
		s.Lacks(s.screen(), "line 060")
		s.press("G")
		run.tell(finished(speaking("a", numberedLines(99))))
		s.Contains(s.screen(), "line 099")
		s.press("g")
		s.Contains(s.screen(), "line 001")
	})
}

func TestATryThatIsVoidLeavesTheLane(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.tell(speaking("a", "first\ntry"))
		s.press("down enter")
		failed := finished(speaking("a", "second"))
		failed.Problem = "it names no file"
		run.tell(failed)
		s.Contains(s.screen(), "second", "! it names no file")
		s.Lacks(s.screen(), "first")
	})
}

func TestEveryLaneCanBeReachedOnASmallScreen(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		s.resize(40, 12)
		for n := range 30 {
			lane := speaking(fmt.Sprintf("%02d", n), "words")
			if n < 15 {
				lane = finished(lane)
			}
			run.tell(lane)
		}
		s.press(strings.Repeat("down ", 15))
		s.Contains(s.screen(), "Designer 29")
		s.press(strings.Repeat("up ", 29))
		s.Contains(s.screen(), "▌✓ Designer 00")
	})
}

func TestWhatIsKeptOfLanesIsBounded(t *testing.T) {
	var l lanes
	for n := range 3 * mostFinished {
		l.update(finished(speaking(fmt.Sprint(n), "words")))
	}
	long := strings.Repeat("x", mostTranscriptBytes/3)
	for n := range 10 {
		lane := speaking("long", long)
		lane.Started = time.Unix(int64(n), 0)
		l.update(lane)
	}
	if kept := l.transcripts["long"]; len(l.transcripts) != mostFinished+1 || len(kept.entries) != 3 || !kept.cut {
		t.Errorf("%d transcripts are kept, and %d entries of the long one", len(l.transcripts), len(kept.entries))
	}
}

func TestTabMovesBetweenTheBoardAndTheLanes(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.tell(gates.Board{Views: approval().Views}, speaking("a", "Its words."))
		s.press("down enter")
		s.Contains(s.screen(), "First passage.", "tab lanes")
		s.press("tab enter")
		s.Contains(s.screen(), "Its words.")
		s.press("esc esc")
		s.Contains(s.screen(), "First passage.", "tab lanes")
	})
}

// resumeApp starts the app on a session that has answered an approval, and a small question since.
func (s *stage) resumeApp(history func() (gates.View, error)) {
	small := question()
	small.Views = []gates.View{gates.Markdown("question", "Question", "A small matter.")}
	run := s.startApp()
	run.answered = []gates.Closed{{Gate: approval()}, {Gate: small}}
	s.model.(*app).session.History = history
	run.tell(speaking("a", "Its words."))
}

func TestTheLastDesignAndTheHistoryCanBeReadDuringTheWork(t *testing.T) {
	alone(t, func(s *stage) {
		table := gates.Table("history", "History", "Gate", "Answer")
		table.Add("As it was shown", "Approve this design?", "Keep it")
		s.resumeApp(func() (gates.View, error) { return table, nil })
		s.Contains(s.footer(), "d design · H history")
		s.press("d")
		s.Contains(s.screen(), "First passage.")
		s.press("?")
		s.Contains(s.screen(), "Keys while models work")
		s.press("esc")
		s.Contains(s.screen(), "First passage.")
		s.press("H")
		s.Contains(s.screen(), "Keep it", "As it was shown")
		s.press("esc")
		s.Contains(s.screen(), "Designer a")
	})
}

func TestAHistoryThatCannotBeReadSaysWhy(t *testing.T) {
	alone(t, func(s *stage) {
		s.resumeApp(func() (gates.View, error) { return gates.View{}, errors.New("the journal is gone") })
		s.press("H")
		s.Contains(s.screen(), "It cannot be read: the journal is gone")
	})
}

func TestAGateThatOpensOverALaneIgnoresWhatWasMeantForIt(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		run.tell(speaking("a", "Its words."))
		s.press("down enter")
		run.emit(gates.Opened{Gate: question()})
		s.click("Keep it")
		s.press("1 enter")
		s.wait(quietTime)
		s.press("… enter")
		s.Equal(run.said(), []string(nil))
		s.Contains(s.screen(), "Keep this?")
	})
}
