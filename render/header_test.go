package render

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

func TestTheHeaderAlwaysHasTheCost(t *testing.T) {
	for _, scripted := range []bool{false, true} {
		h := Header{
			Workflow: "solution",
			Title:    strings.Repeat("a long title 日本語 ", 8),
			Usage:    gates.Usage{Calls: 1234, InputTokens: 1_250_000, Estimated: true, CostUSD: new(112.5), Scripted: scripted},
			Worked:   time.Hour,
		}
		for width := 24; width <= 200; width++ {
			line := ansi.Strip(Theme{}.Header(h, width))
			hasTitle := width < 80 || strings.Contains(line, "solution · a long")
			if !strings.Contains(line, "$112.50") || !hasTitle || ansi.StringWidth(line) != width {
				t.Fatalf("at %d: %q", width, line)
			}
		}
	}
}
