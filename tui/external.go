package tui

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// An editedMsg is what came back from the operator's own editor.
type editedMsg struct {
	editor *editor
	text   string
	err    error
}

// external hands the text to the operator's own editor. What comes back is not yet sent.
func (e *editor) external(env []string) tea.Cmd {
	path, err := writeDraft(e.text)
	if err != nil {
		return func() tea.Msg { return editedMsg{editor: e, err: err} }
	}
	cmd := editorCommand(path)
	cmd.Env = append(os.Environ(), env...)
	return tea.ExecProcess(cmd, func(err error) tea.Msg {
		defer os.Remove(path)
		if err != nil {
			return editedMsg{editor: e, err: err}
		}
		text, err := readDraft(path)
		return editedMsg{editor: e, text: text, err: err}
	})
}

func editorCommand(path string) *exec.Cmd {
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if runtime.GOOS == "windows" {
		return exec.CommandContext(context.Background(), cmp.Or(program, "notepad"), path)
	}
	// Through the shell, as git does, so that the variable may hold arguments and quotes.
	script := cmp.Or(program, "vi") + ` "$1"`
	return exec.CommandContext(context.Background(), "/bin/sh", "-c", script, "editor", path)
}

// writeDraft returns the path of a temporary file that holds the text.
func writeDraft(text string) (string, error) {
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

// readDraft drops what editors add to a file: a byte order mark, and last line ends.
func readDraft(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text := strings.TrimPrefix(string(data), "\uFEFF")
	return strings.TrimRight(text, "\r\n"), nil
}
