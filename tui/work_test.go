package tui

import (
	"fmt"
	"testing"
	"time"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestLanes(t *testing.T) {
	running := func(key string, since int64) gates.Lane { return gates.Lane{Key: key, Started: time.Unix(since, 0)} }
	ended := func(key string, since int64, problem string) gates.Lane {
		return gates.Lane{Key: key, Started: time.Unix(since, 0), Ended: time.Unix(99, 0), Problem: problem}
	}
	cases := []struct {
		name string
		news []gates.Lane
		want []string
	}{
		{
			name: "numbers sort as numbers",
			news: []gates.Lane{running("c10", 1), running("c2", 2), running("c1", 3)},
			want: []string{"c1 runs since 3", "c2 runs since 2", "c10 runs since 1"},
		},
		{
			name: "an ended call moves up",
			news: []gates.Lane{running("a", 1), running("b", 2), ended("b", 2, "")},
			want: []string{"b ran since 2", "a runs since 1"},
		},
		{
			name: "the calls of a judgment share a clock",
			news: []gates.Lane{ended("a", 1, ""), running("a", 5)},
			want: []string{"a runs since 1"},
		},
		{
			name: "a call that went wrong stays",
			news: []gates.Lane{ended("a", 1, "nonsense"), running("a", 5)},
			want: []string{"a ran since 1", "a runs since 5"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var l lanes
			for _, lane := range c.news {
				l.update(lane)
			}
			var got []string
			for _, event := range l.finished {
				lane := event.(gates.Lane)
				got = append(got, fmt.Sprint(lane.Key, " ran since ", lane.Started.Unix()))
			}
			for _, lane := range l.running {
				got = append(got, fmt.Sprint(lane.Key, " runs since ", lane.Started.Unix()))
			}
			testkit.T{TB: t}.Equal(got, c.want)
		})
	}
}

func TestLanesThatDoNotFitAreCounted(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		s.resize(40, 12)
		run.emit(flood{}.Events()...)
		s.Contains(s.screen(), "and 10 more", "16 calls at once")
	})
}

func TestPausingIsOfferedOnlyWhereItHelps(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.startApp()
		s.press("p")
		s.Equal(run.pauses, 0)
		run.emit(gates.Timeline{Pause: "steer"})
		s.Equal(s.footer(), "p pause: steer · ? help · q save and quit")
		s.press("p")
		s.Equal(run.pauses, 1)
		s.Equal(s.footer(), "Pausing once the work in hand is done · ? help · q save and quit")
	})
}
