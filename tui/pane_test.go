package tui

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// numbered repeats a format for 1, 2 and so on.
func numbered(format string, count int) string {
	var b strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&b, format, n)
	}
	return b.String()
}

func tableOf(rows int) gates.View {
	v := gates.Table("table", "Table", "ID")
	for n := 1; n <= rows; n++ {
		v.Add("Detail.", fmt.Sprintf("S%02d", n))
	}
	return v
}

func TestScrolling(t *testing.T) {
	short := gates.Markdown("doc", "Doc", numbered("P%02d\n\n", 50))
	tall := gates.Markdown("doc", "Doc", "```\n"+numbered("L%02d\n", 40)+"```\n\nAfter.")
	headed := gates.Markdown("doc", "Doc", numbered("P%02d\n\n", 9)+"## Part\n\n### Area\n\nIts body.\n\n"+numbered("Q%02d\n\n", 20))
	cases := []struct {
		name         string
		view         gates.View
		keys         string
		shows, lacks []string
	}{
		{name: "the top", view: short, shows: []string{"▌P01", "↓ 21%"}},
		{name: "a step", view: short, keys: "j", shows: []string{"P01", "▌P02"}},
		{name: "ten steps", view: short, keys: strings.Repeat("j ", 10), shows: []string{"P02", "▌P11"}, lacks: []string{"P01"}},
		{name: "a heading brings its body", view: headed, keys: strings.Repeat("j ", 9), shows: []string{"Part", "Area", "Its body."}},
		{name: "a page takes the cursor", view: short, keys: "pgdown", shows: []string{"▌P11"}, lacks: []string{"P09"}},
		{name: "the end fills the screen", view: short, keys: "G", shows: []string{"P41", "▌P50", " end "}},
		{name: "a page at the top", view: short, keys: "j j pgup", shows: []string{"▌P01"}},
		{name: "a page at the end", view: short, keys: "G k k pgdown", shows: []string{"▌P50"}},
		{name: "a step within a tall block", view: tall, keys: "j", shows: []string{"L04", "L23"}, lacks: []string{"L03", "After."}},
		{name: "a step back within it", view: tall, keys: "j k", shows: []string{"L01"}},
		{name: "the last row", view: tableOf(60), keys: "G", shows: []string{"S51", "S60 · row 60 of 60"}, lacks: []string{"S50"}},
		{name: "rows stay while they can", view: tableOf(60), keys: "G k", shows: []string{"S60", "row 59 of 60"}},
	}
	for _, c := range cases {
		onStage(t, c.name, func(s *stage) {
			s.startViewer(c.view)
			s.press(c.keys)
			s.Contains(s.screen(), c.shows...)
			s.Lacks(s.screen(), c.lacks...)
		})
	}
}

func TestOnlyWhatIsNearTheScreenIsDrawn(t *testing.T) {
	alone(t, func(s *stage) {
		p := s.startViewer(gates.Markdown("doc", "Doc", numbered("P%d\n\n", 2000)))
		s.press("G")
		s.Contains(s.screen(), "P2000")
		if drawn := len(p.tab().doc.drawn); drawn > 100 {
			s.Fatalf("%d blocks were drawn", drawn)
		}
	})
}

func TestANewVersionOfAViewKeepsTheReadersPlace(t *testing.T) {
	grown := tableOf(6)
	grown.At = 5
	other := gates.Markdown("other", "Other", "Text.")
	cases := []struct {
		name string
		keys string
		want spot
	}{
		{name: "nothing chosen", keys: "", want: spot{tab: 0, at: 0}},
		{name: "a view chosen", keys: "right", want: spot{tab: 1, at: 5}},
		{name: "a row chosen", keys: "right j", want: spot{tab: 1, at: 1}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := newPane(tableOf(3))
			for name := range strings.FieldsSeq(c.keys) {
				p.update(keyNamed(name), canvas{width: 80, height: 20})
			}
			p.show([]gates.View{other, grown})
			testkit.T{TB: t}.Equal(p.here(), c.want)
		})
	}
}

func TestACaptionThatIsCutSaysSo(t *testing.T) {
	alone(t, func(s *stage) {
		table := tableOf(3)
		table.Text = strings.Repeat("caption ", 60)
		g := approval()
		g.Views = []gates.View{table}
		s.openGate(gates.Opened{Gate: g})
		s.resize(80, 24)
		s.Contains(s.screen(), "caption cap…")
	})
}
