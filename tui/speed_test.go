package tui

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/glamour/v2"

	"gatehouse/gates"
)

func longDocument(lines int) string {
	var b strings.Builder
	for i := range lines / 20 {
		fmt.Fprintf(&b, "## Section %d\n\n", i)
		b.WriteString("A worker leases **due rows**, sends each with `deliver`, and records what came back.\n")
		b.WriteString("If it dies, the lease runs out and the event goes again.\n\n")
		b.WriteString("- The first wait is thirty seconds.\n- Each wait is twice the last.\n- The last attempt is at 24 hours.\n\n")
		b.WriteString("| Status | Then |\n|---|---|\n| 2xx | done |\n| 410 | disabled |\n\n")
		b.WriteString("```go\nfor row := range due() {\n\tsend(row)\n}\n```\n\n")
	}
	return b.String()
}

// settle gives the viewer a message, and does the drawing that it asks for.
func settle(v *viewer, msg tea.Msg) string {
	_, cmd := v.Update(msg)
	for cmd != nil {
		_, cmd = v.Update(cmd())
	}
	return v.View().Content
}

// median returns the middle time of n runs, in milliseconds.
func median(n int, do func(i int)) float64 {
	times := make([]time.Duration, n)
	for i := range times {
		start := time.Now()
		do(i)
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[n/2].Seconds() * 1000
}

func opened(b *testing.B, text string) *viewer {
	v := &viewer{pane: newPane(gates.Markdown("doc", "Doc", text))}
	if screen := settle(v, tea.WindowSizeMsg{Width: 80, Height: 24}); !strings.Contains(screen, "thirty") {
		b.Fatal(screen)
	}
	return v
}

func BenchmarkFirstScreen(b *testing.B) {
	for _, lines := range []int{2000, 20000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			text := longDocument(lines)
			whole := median(3, func(int) {
				if _, err := glamour.Render(text, "dark"); err != nil {
					b.Fatal(err)
				}
			})
			first := median(11, func(int) { opened(b, text) })
			b.ReportMetric(first, "ms")
			b.ReportMetric(whole/first, "x-faster-than-whole")
		})
	}
}

func BenchmarkLongAgainstShort(b *testing.B) {
	messages := map[string]func(i int) tea.Msg{
		"key":    func(int) tea.Msg { return tea.KeyPressMsg{Code: 'j', Text: "j"} },
		"resize": func(i int) tea.Msg { return tea.WindowSizeMsg{Width: 70 + i%10, Height: 24} },
	}
	for name, msg := range messages {
		b.Run(name, func(b *testing.B) {
			cost := func(lines int) float64 {
				v := opened(b, longDocument(lines))
				return median(41, func(i int) { settle(v, msg(i)) })
			}
			short := cost(200)
			long := cost(20000)
			b.ReportMetric(long, "ms")
			b.ReportMetric(long/short, "x-short")
		})
	}
}

// A flood always has news of sixteen lanes.
type flood struct{ Live }

func (flood) Events() []gates.Event {
	var events []gates.Event
	for i := range 16 {
		events = append(events, gates.Lane{Key: fmt.Sprint(i), Role: "Designer", Started: time.Now()})
	}
	return events
}

// counted is an app that counts its redraws.
type counted struct {
	*app
	views int
}

func (c *counted) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := c.app.Update(msg)
	return c, cmd
}

func (c *counted) View() tea.View {
	c.views++
	return c.app.View()
}

func BenchmarkSixteenLanes(b *testing.B) {
	stop := make(chan struct{})
	time.AfterFunc(5*time.Second, func() { close(stop) })
	c := &counted{app: &app{live: flood{}, interrupted: stop, canvas: canvas{width: 80, height: 24}}}
	program := tea.NewProgram(c, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithWindowSize(80, 24))
	if _, err := program.Run(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(c.views)/5, "redraws/s")
}
