package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestHowAGateSharesTheScreen(t *testing.T) {
	cases := []struct {
		gate          gates.Gate
		width, height int
		shape         shape
		formWidth     int
	}{
		{gate: question(), width: 200, height: 50, shape: oneBox, formWidth: 200},
		{gate: approval(), width: 99, height: 16, shape: oneBox, formWidth: 99},
		{gate: approval(), width: 99, height: 17, shape: stacked, formWidth: 99},
		{gate: approval(), width: 100, height: 11, shape: beside, formWidth: 42},
		{gate: approval(), width: 141, height: 40, shape: beside, formWidth: 47},
		{gate: approval(), width: 200, height: 50, shape: beside, formWidth: 52},
	}
	for _, c := range cases {
		t.Run(fmt.Sprintf("%s at %dx%d", c.gate.ID, c.width, c.height), func(t *testing.T) {
			g, _ := newGateScreen(gates.Opened{Gate: c.gate}, expected)
			l := g.arrange(canvas{width: c.width, height: c.height})
			check := testkit.T{TB: t}
			check.Equal(l.shape, c.shape)
			check.Equal(l.form.width, c.formWidth)
		})
	}
}

func TestAFormLeavesOutItsWarningsLast(t *testing.T) {
	const (
		why     = "It was assumed."
		fact    = "15 of 15"
		warning = "two are open"
		choice  = "1 Keep it"
		note    = "Press 1 to 3"
	)
	gate := question()
	gate.Facts = []gates.Fact{{Label: "Coverage of it all", Value: fact}, {Label: "Findings", Value: warning, Warning: true}}
	cases := []struct {
		lines        int
		shows, lacks []string
	}{
		{lines: 10, shows: []string{why, fact, warning, choice, note}},
		{lines: 9, shows: []string{fact, warning, choice, note}, lacks: []string{why}},
		{lines: 6, shows: []string{fact, warning, choice, note}, lacks: []string{why}},
		{lines: 5, shows: []string{warning, choice, note}, lacks: []string{fact}},
		{lines: 4, shows: []string{choice, note}, lacks: []string{warning}},
		{lines: 2, shows: []string{choice, note}, lacks: []string{"3 Edit it"}},
	}
	for _, c := range cases {
		t.Run(fmt.Sprint(c.lines, " lines"), func(t *testing.T) {
			g, _ := newGateScreen(gates.Opened{Gate: gate}, expected)
			lines := g.formLines(canvas{width: 44, height: c.lines + borderLines}, oneBox)
			text := ansi.Strip(strings.Join(lines, "\n"))
			check := testkit.T{TB: t}
			check.Contains(text, c.shows...)
			check.Lacks(text, c.lacks...)
		})
	}
}

func TestWhereOneBoxFitsTheEvidenceComesFirst(t *testing.T) {
	alone(t, func(s *stage) {
		gate := approval()
		gate.Approval = false
		gate.Title = "Is this question too long for the border?"
		run := s.startApp()
		s.resize(40, 12)
		run.emit(gates.Opened{Gate: gate})
		s.wait(quietTime)
		s.Contains(s.screen(), "First passage.", "tab answer")
		s.Lacks(s.screen(), "Keep it")
		s.press("tab")
		s.Contains(s.screen(), "┏ Question ", "Is this question too long", "Keep it", "tab read")
		s.press("?")
		s.Contains(s.screen(), "It was assumed.")
	})
}

func TestAGateFillsAnyScreenExactly(t *testing.T) {
	g, _ := newGateScreen(gates.Opened{Gate: approval()}, expected)
	for _, name := range []string{"j", "2", "enter"} {
		g.update(keyNamed(name), canvas{width: 80, height: 22})
		for _, width := range []int{0, 1, 40, 80, 99, 100, 200} {
			for _, height := range []int{0, 1, 11, 17, 22, 48} {
				c := canvas{width: width, height: height}
				g.update(nil, c)
				lines := g.view(c)
				// On a smaller screen, it is enough that nothing breaks.
				if width >= 40 && height >= 11 && !fills(lines, c) {
					t.Fatalf("at %dx%d:\n%s", width, height, strings.Join(lines, "\n"))
				}
			}
		}
	}
}

// fills reports whether the lines are as many as the canvas has, and all but the footer as wide.
func fills(lines []string, c canvas) bool {
	for _, line := range lines[:len(lines)-1] {
		if ansi.StringWidth(line) != c.width {
			return false
		}
	}
	return len(lines) == c.height
}

// crowdedApproval has as many choices as any approval, and most of them spend.
func crowdedApproval() gates.Gate {
	g := approval()
	g.Views = []gates.View{gates.Markdown("design", "Design", numbered("- P%02d\n", 50))}
	g.Choices = nil
	labels := []string{
		"Approve the design", "Request changes", "Start again with new designs", "Amend the requirements",
		"Edit it yourself", "Take the runner-up", "Fix the open findings", "Dismiss a finding",
	}
	for i, label := range labels {
		choice := gates.Choice{ID: fmt.Sprint("c", i+1), Label: label, Next: strings.Repeat("More follows. ", i+1)}
		if i < len(labels)-1 {
			choice.Estimate = &gates.Estimate{Calls: i + 2, Tokens: 30000, CostUSD: new(0.25 * float64(i+1)), Seconds: 120}
		}
		g.Choices = append(g.Choices, choice)
	}
	return g
}

func TestAFormFoldsWhileTheDesignIsRead(t *testing.T) {
	alone(t, func(s *stage) {
		gate := crowdedApproval()
		s.openGate(gates.Opened{Gate: gate})
		s.Contains(s.screen(), "P13", "15 of 15", "1 Approve the design   2 Request changes", "8 Dismiss a finding")
		s.resize(60, 24)
		s.Contains(s.screen(), "P13", " more")
		s.resize(80, 24)

		s.press("tab")
		first := s.cell("1 Approve")
		for _, choice := range gate.Choices {
			s.press("down")
			s.Contains(s.screen(), "P01", "15 of 15", "8 Dismiss a finding", "More follows.")
			s.Contains(s.screen(), choice.Label)
			s.Equal(s.cell("1 Approve"), first)
		}
	})
}

func TestPricesCanBeComparedBeforeChoosing(t *testing.T) {
	cases := []struct {
		width, height int
		shows         []string
	}{
		{width: 80, height: 24, shows: []string{"~2 calls, $0.25", "~3 calls, $0.50"}},
		{width: 120, height: 30, shows: []string{"~$0.25", "~$0.50"}},
		{width: 40, height: 12, shows: []string{"~$0.25", "~$0.50"}},
	}
	for _, c := range cases {
		onStage(t, fmt.Sprint(c.width), func(s *stage) {
			gate := crowdedApproval()
			s.openGate(gates.Opened{Gate: gate})
			s.resize(c.width, c.height)
			s.press("2")
			s.Contains(s.screen(), c.shows...)
			for word := range strings.FieldsSeq("Takes " + gate.Choices[1].Estimate.String()) {
				s.Contains(s.screen(), word)
			}
		})
	}
}

func TestAListOfTicksSharesTheScreenWithItsEvidence(t *testing.T) {
	alone(t, func(s *stage) {
		gate := ticks(21)
		gate.Views = []gates.View{gates.Markdown("all", "All", numbered("### c%[1]d · Title\n\nAbout the choice %[1]d.\n\n", 21))}
		s.openGate(gates.Opened{Gate: gate})
		s.Contains(s.screen(), "1 [ ] Choice 01", "8 [ ] Choice 08")
		s.press("２")
		s.Contains(s.screen(), "› 2 [x] Choice 02", "About the choice 2.")
		s.Lacks(s.screen(), "About the choice 1.")
	})
}

func TestAFoldedFormKeepsItsFirstFactsAndEveryWarning(t *testing.T) {
	alone(t, func(s *stage) {
		gate := approval()
		for n := range 12 {
			gate.Facts = append(gate.Facts, gates.Fact{Label: fmt.Sprintf("Fact %02d", n), Value: "of some length", Warning: n == 11})
		}
		s.openGate(gates.Opened{Gate: gate})
		s.Contains(s.screen(), "15 of 15", "Fact 01", "Fact 11")
		s.Lacks(s.screen(), "Fact 10")
	})
}
