package tui

import (
	"flag"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"charm.land/bubbles/v2/key"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/internal/testkit"
)

var updateManual = flag.Bool("update-keys", false, "write the tables of docs/keys.md from the bindings")

func TestTheHelpListsEveryKey(t *testing.T) {
	check := testkit.T{TB: t}
	listed := append(readingKeys(), answeringKeys()...)
	check.Equal(len(listed), reflect.TypeOf(keys).NumField())
	for _, binding := range listed {
		check.Contains(helpView(question()).Text, "` "+binding.Help().Desc+"\n")
	}
}

var keyTable = regexp.MustCompile(`\| Key \| Does \|\n(\|.*\n)+`)

func TestTheManualsTablesAreThoseOfTheBindings(t *testing.T) {
	const path = "../docs/keys.md"
	check := testkit.T{TB: t}
	manual, err := os.ReadFile(path)
	check.Must(err)
	tables := [][]key.Binding{answeringKeys(), readingKeys(), sheetKeys(), workKeys()}
	check.Equal(len(keyTable.FindAll(manual, -1)), len(tables))
	want := keyTable.ReplaceAllStringFunc(string(manual), func(string) string {
		table := "| Key | Does |\n|---|---|\n"
		for _, binding := range tables[0] {
			help := binding.Help()
			table += "| `" + strings.ReplaceAll(help.Key, " ", "` `") + "` | " + help.Desc + " |\n"
		}
		tables = tables[1:]
		return table
	})
	switch {
	case *updateManual:
		check.Must(os.WriteFile(path, []byte(want), 0o600))
	case string(manual) != want:
		t.Fatal("docs/keys.md is out of date; run: go test ./tui -run TheManual -update-keys")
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
