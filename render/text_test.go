package render

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestALineOfTextWrapsUnderItsOwnStart(t *testing.T) {
	for line, want := range map[string][]string{
		"one two three four five":  {"one two three", "four five"},
		"\tone two three four":     {"    one two", "    three four"},
		"  │ one two three four":   {"  │ one two", "  │ three four"},
		"  │ - one two three four": {"  │ - one two", "  │   three four"},
		"  │         one two":      {"  │         one", "  │ two"},
		"  │ ":                     {"  │ "},
	} {
		testkit.T{TB: t}.Equal(Theme{}.View(gates.View{Kind: gates.TextView, Text: line}, 16), want)
	}
}
