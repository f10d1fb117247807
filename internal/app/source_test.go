package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyWhatModelsMaySeeIsOpenedFromACitation(t *testing.T) {
	w := newWorld(t)
	w.Write("deep/down/only.go", "one\ntwo\n")
	w.Write("picture.bin", "a\x00b")
	w.Write(".env", "TOKEN=1\n")
	w.Write(".gitignore", "built.txt\n")
	w.Write("built.txt", "built\n")
	w.Write("private/notes.txt", "private\n")
	w.Write(userConfig, "keep_back = [\"private/\"]\n")
	w.Write("../outside.txt", "outside\n")
	outside := filepath.Join(w.Dir, "../outside.txt")
	w.Must(os.Symlink(outside, filepath.Join(w.Dir, "link.txt")))

	sources := w.app().Sources()
	for path, want := range map[string]string{
		"deep/down/only.go": "deep/down/only.go: one two",
		"only.go":           "deep/down/only.go: one two",
		"gone.go":           "gone.go is not in the project",
		"picture.bin":       "is a binary file",
		".env":              "may hold secrets",
		"built.txt":         "is ignored by git",
		"private/notes.txt": "may hold secrets",
		"../outside.txt":    "is outside the project",
		"link.txt":          "is outside the project",
		outside:             "is outside the project",
	} {
		source, err := sources.Read(path)
		got := source.Path + ": " + strings.Join(source.Lines, " ")
		if err != nil {
			got = err.Error()
		}
		w.Contains(got, want)
	}
	for path, want := range map[string]bool{"deep/down/only.go": true, "deep": false, "link.txt": false, "../outside.txt": false} {
		w.Equal(sources.Has(path), want)
	}
}
