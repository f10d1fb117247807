package shell

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestQuote(t *testing.T) {
	for text, want := range map[string]string{
		"Thoughts/a-b_THOUGHT.md": "Thoughts/a-b_THOUGHT.md",
		"配送.md":                   "配送.md",
		"":                        "''",
		"two words":               "'two words'",
		"it's":                    `'it'\''s'`,
		"$HOME":                   "'$HOME'",
		"a|b":                     "'a|b'",
		"~":                       "'~'",
		"line\n":                  "'line\n'",
	} {
		if got := Quote(text); got != want {
			t.Errorf("Quote(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestLookup(t *testing.T) {
	env := Env{"A=first", "EMPTY=", "A=x=y", "=C:"}
	for _, c := range []struct {
		name, value string
		set         bool
	}{
		{name: "A", value: "x=y", set: true},
		{name: "EMPTY", set: true},
		{name: "MISSING"},
		{name: ""},
	} {
		if value, set := env.Lookup(c.name); value != c.value || set != c.set {
			t.Errorf("Lookup(%q) = %q, %v; want %q, %v", c.name, value, set, c.value, c.set)
		}
	}
}

func TestAChangedEnvIsACopy(t *testing.T) {
	env := Env{"A=1", "AB=2", "C=3"}
	for _, c := range []struct{ got, want Env }{
		{got: env.With("A", "4"), want: Env{"AB=2", "C=3", "A=4"}},
		{got: env.Without("A", "C"), want: Env{"AB=2"}},
		{got: env.Only("A", "D"), want: Env{"A=1"}},
		{got: env, want: Env{"A=1", "AB=2", "C=3"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestLookPathUsesOnlyAbsoluteFoldersOfItsOwnPath(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "tool")
	if err := os.WriteFile(program, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	if got, err := (Env{"PATH=" + dir}).LookPath("tool"); got != program {
		t.Errorf("got %q, %v; want %q", got, err, program)
	}
	t.Chdir(filepath.Dir(dir))
	if _, err := (Env{"PATH=" + filepath.Base(dir)}).LookPath("tool"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a relative folder gave %v, want %v", err, exec.ErrNotFound)
	}
}
