package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// shows fails unless the lines read as wanted, without their styles and trailing spaces.
func shows(t *testing.T, lines []string, want ...string) {
	t.Helper()
	got := make([]string, len(lines))
	for i, line := range lines {
		got[i] = strings.TrimRight(ansi.Strip(line), " ")
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
