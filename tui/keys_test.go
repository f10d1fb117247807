package tui

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/internal/testkit"
)

func TestTheHelpAndTheManualListEveryKey(t *testing.T) {
	check := testkit.T{TB: t}
	manual, err := os.ReadFile("../docs/keys.md")
	check.Must(err)
	listed := append(readingKeys(), answeringKeys()...)
	check.Equal(len(listed), reflect.TypeOf(keys).NumField())
	for _, binding := range listed {
		help := binding.Help()
		check.Contains(string(manual), "| `"+strings.ReplaceAll(help.Key, " ", "` `")+"` | "+help.Desc+" |")
		check.Contains(helpView(question()).Text, "` "+help.Desc+"\n")
	}
}

func TestAFooterDropsHintsFromTheMiddle(t *testing.T) {
	cases := []struct {
		width int
		want  string
	}{
		{width: 56, want: " tab read · ↑↓ move · ←→ view · ? help · q save and quit"},
		{width: 55, want: " tab read · ↑↓ move · ←→ view · ? help · q quit"},
		{width: 46, want: " tab read · ↑↓ move · ? help · q quit"},
		{width: 36, want: " tab read · ? help · q quit"},
		{width: 1, want: " tab read · q quit"},
	}
	for _, c := range cases {
		line := footer(canvas{width: c.width}, readHint, moveHint, viewHint, hintFor(keys.help), hintFor(keys.quit))
		if got := ansi.Strip(line); got != c.want {
			t.Errorf("at %d columns: got %q, want %q", c.width, got, c.want)
		}
	}
}

func TestTypingIntoAPrompt(t *testing.T) {
	cases := []struct{ text, key, want string }{
		{text: "日", key: "本", want: "日本"},
		{text: "日本", key: "backspace", want: "日"},
		{text: "", key: "backspace", want: ""},
		{text: "all of it", key: "ctrl+u", want: ""},
		{text: "same", key: "left", want: "same"},
	}
	for _, c := range cases {
		if got := typeInto(c.text, keyNamed(c.key)); got != c.want {
			t.Errorf("%s after %q: got %q, want %q", c.key, c.text, got, c.want)
		}
	}
}
