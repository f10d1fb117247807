package tui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestTheListIsDrawnAroundItsCursor(t *testing.T) {
	long := listOf(2)
	long.Choices[0].Label = "A label that is too long"
	longTick := long
	longTick.Multiple = true

	cases := []struct {
		name   string
		gate   gates.Gate
		keys   string
		height int
		want   []string
	}{
		{
			name: "nothing is selected", gate: listOf(2), height: 5,
			want: []string{"  1 Choice 01", "  2 Choice 02"},
		},
		{
			name: "a long label wraps", gate: long, keys: "1", height: 5,
			want: []string{"› 1 A label that", "    is too long", "  2 Choice 02"},
		},
		{
			name: "a long tick wraps", gate: longTick, keys: "2", height: 6,
			want: []string{"  1 [ ] A label", "        that is", "        too long", "› 2 [x] Choice 02", "  3 [ ] None of", "        these"},
		},
		{
			name: "more below", gate: listOf(10), height: 3,
			want: []string{"  Choice 01", "  Choice 02", "  Choice 03        ↓"},
		},
		{
			name: "more on both sides", gate: listOf(10), keys: "j j j j j", height: 3,
			want: []string{"  Choice 04        ↑", "› Choice 05", "  Choice 06        ↓"},
		},
		{
			name: "more above", gate: listOf(10), keys: "j k", height: 3,
			want: []string{"  Choice 08        ↑", "  Choice 09", "› Choice 10"},
		},
		{
			name: "one line", gate: listOf(3), keys: "2", height: 1,
			want: []string{"› 2 Choice 02      ↓"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := newForm(gates.Opened{Gate: c.gate})
			room := canvas{width: 20, height: 10}
			f.field(room, 1) // the list has to grow again from this
			for name := range strings.FieldsSeq(c.keys) {
				f.press(keyNamed(name))
			}
			var got []string
			for _, line := range f.field(room, c.height) {
				got = append(got, strings.TrimRight(ansi.Strip(line), " "))
			}
			testkit.T{TB: t}.Equal(got, c.want)
		})
	}
}

func TestATinyScreenReachesEveryChoice(t *testing.T) {
	for name, gate := range map[string]gates.Gate{"one": listOf(30), "several": ticks(30)} {
		onStage(t, name, func(s *stage) {
			s.openGate(gates.Opened{Gate: gate})
			s.resize(40, 12)
			s.press("up")
			for _, choice := range gate.Choices {
				_, fromCursor, _ := strings.Cut(s.screen(), cursorMark)
				line, _, _ := strings.Cut(fromCursor, "\n")
				s.Contains(line, choice.Label)
				s.press("down")
			}
		})
	}
}

func TestAListOfTicksSaysWhatEnterWaitsFor(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: ticks(3, 0)})
		s.Contains(s.footer(), "↑↓ review, then enter")
		s.Lacks(s.footer(), "enter confirm")
		s.press("down")
		s.Contains(s.footer(), "enter confirm")
		s.press("1")
		s.Contains(s.footer(), "enter after a tick")
	})
}

func TestAListWithALimitSaysItAndOffersNothingBeyondIt(t *testing.T) {
	is := testkit.T{TB: t}
	gate := ticks(4)
	gate.Least = 2
	gate.Most = 3
	f := newForm(gates.Opened{Gate: gate})
	is.Equal(f.list.rows(), 4) // there is no "None of these"
	is.Contains(f.guidance(f.selected()), "0 ticked; it takes 2 to 3.")
	for row, taken := range []bool{false, true, true, false} {
		f.list.pick(row)
		is.Equal(f.confirm(false) != nil, taken)
		is.Equal(f.list.confirmHint().does == "with 2 to 3 ticked", !taken)
	}
	is.Equal(f.problem, "Tick 2 to 3 with space, then press enter.")
}
