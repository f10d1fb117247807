// Package texteditor owns a text while the operator edits it: its working copy with the steps of
// undo, the one way to start their own editor, and the temporary file that takes it there and back.
package texteditor

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// Program returns the operator's editor, with any arguments that they give it.
func Program() string {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), fallback)
}

// Command returns the command that runs the editor on some arguments.
func Command(args ...string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.CommandContext(context.Background(), Program(), args...)
	}
	// Through the shell, as git does, so that the variable may hold arguments and quotes.
	shell := []string{"-c", Program() + ` "$@"`, "editor"}
	return exec.CommandContext(context.Background(), "/bin/sh", append(shell, args...)...)
}

// WriteDraft returns the path of a temporary file that holds the text.
func WriteDraft(text string) (string, error) {
	file, err := os.CreateTemp("", "gatehouse-*.md")
	if err != nil {
		return "", err
	}
	if _, err := file.WriteString(text); err != nil {
		_ = file.Close()
		return "", err
	}
	return file.Name(), file.Close()
}

// ReadDraft returns the text of such a file, as AsDraft has it.
func ReadDraft(path string) (string, error) {
	data, err := os.ReadFile(path)
	return AsDraft(string(data)), err
}

// AsDraft drops what editors add to a file: a byte order mark, and last line ends.
func AsDraft(text string) string {
	return strings.TrimRight(strings.TrimPrefix(text, "\uFEFF"), "\r\n")
}

// Same reports whether two texts differ in no more than the white space around them, which is no edit.
func Same(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// Saved reports whether a draft has come back with new words. They are the operator's even if the
// editor then failed: some exit with an error after no more than a search that found nothing.
func Saved(sent, returned string) bool {
	return strings.TrimSpace(returned) != "" && returned != AsDraft(sent)
}
