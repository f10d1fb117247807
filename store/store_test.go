package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestAnAppendAfterATornLineLeavesAWholeJournal(t *testing.T) {
	s := At(t.TempDir())
	j, _, err := s.Create("00000001", "header")
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := s.Open("00000001"); codeOf(err) != "session_busy" {
		t.Fatalf("opening a held session gave %v, want session_busy", err)
	}
	if !s.Held("00000001") {
		t.Fatal("the session is not said to be held")
	}
	if _, err := j.file.WriteAt([]byte(strings.Repeat(`{"torn`, 100)), j.size()); err != nil {
		t.Fatal(err)
	}
	_ = j.Close()
	if j, _, err = s.Open("00000001"); err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	if _, err := j.Append("step", "k", "<b>&\u2028"); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(j.file.Name())
	if records, err := s.Read("00000001"); err != nil || len(records) != 2 || strings.Contains(string(data), "torn") {
		t.Fatalf("got %v, %v from %s", records, err, data)
	}
}

func TestUpdateKeepsTheEncoding(t *testing.T) {
	wide := func(s string) (out string) {
		for _, u := range utf16.Encode([]rune("\ufeff" + s)) {
			out += string([]byte{byte(u), byte(u >> 8)})
		}
		return out
	}
	for before, want := range map[string]string{
		"a\nb\n":             "a\nnew\nb\n",
		"\ufeffa\r\nb":       "\ufeffa\r\nnew\r\nb",
		"a\rb\r":             "a\rnew\rb\r",
		"a\r\nb\nc\r\n":      "a\r\nnew\r\nb\nc\r\n",
		wide("a\r\nb 🔒\r\n"): wide("a\r\nnew\r\nb 🔒\r\n"),
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "f.md")
		if err := os.WriteFile(path, []byte(before), 0o644); err != nil {
			t.Fatal(err)
		}
		err := At(dir).Update(t.Context(), path, func(text string) (string, error) { return strings.Replace(text, "a\n", "a\nnew\n", 1), nil })
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
	}
}

func TestAnInsertChangesNoOtherByte(t *testing.T) {
	line := rapid.SampledFrom([]string{"a\n", "a\r\n", "b\r\n", "c\n", "\r\n", "é\r\n"})
	rapid.Check(t, func(t *rapid.T) {
		head := strings.Join(rapid.SliceOf(line).Draw(t, "head"), "")
		tail := strings.Join(rapid.SliceOf(line).Draw(t, "tail"), "")
		f, _ := DecodeText("f", []byte(head+tail))
		got := string(f.Encode(toLF.Replace(head) + "ours\n" + toLF.Replace(tail)))
		if got != head+"ours\n"+tail && got != head+"ours\r\n"+tail {
			t.Fatalf("got %q", got)
		}
	})
}

func TestConfine(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for link, target := range map[string]string{"out": t.TempDir(), "dangling": "/nowhere/x", "in": "."} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, rel := range []string{"../x", "/etc/passwd", "a/../../x", "out/new/x", "dangling", ".git/config", "in/.GIT/config", ""} {
		if path, err := Confine(root, rel); codeOf(err) != "path_outside_project" {
			t.Errorf("%q gave %q and %v, want path_outside_project", rel, path, err)
		}
	}
	if path, err := Confine(root, "in/new/x"); err != nil || path != filepath.Join(root, "new", "x") {
		t.Errorf("got %s, %v", path, err)
	}
}

func TestAnUpdateNeverMakesAFileTooLargeToRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f.md")
	err := At(dir).Update(t.Context(), path, func(string) (string, error) { return strings.Repeat("x", maxTextSize+1), nil })
	if _, missing := os.Stat(path); codeOf(err) != "write_failed" || missing == nil {
		t.Errorf("got %v, and the file gives %v", err, missing)
	}
}
