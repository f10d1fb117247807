package tui

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"gatehouse/internal/texteditor"
)

// The editors that are known to take a line, by the way in which they take it.
var (
	plusEditors = []string{
		"vi", "vim", "nvim", "gvim", "mvim", "view", "vis", "nvi", "nano", "pico", "emacs", "emacsclient", "mg",
		"micro", "kak", "joe", "jed", "ne", "mcedit", "gedit", "geany", "bbedit", "editor", "sensible-editor",
	}
	colonEditors = []string{"hx", "helix", "subl", "sublime_text", "zed", "zeditor", "atom", "pulsar"}
	gotoEditors  = []string{"code", "code-insiders", "code-oss", "codium", "cursor", "windsurf"}
	flagEditors  = []string{"idea", "goland", "pycharm", "webstorm", "phpstorm", "clion", "rubymine", "rider", "kate", "mate"}
)

// editorAt opens a file, whose path is absolute, at a line.
func editorAt(path string, line int) *exec.Cmd {
	return texteditor.Command(lineArguments(texteditor.Program(), path, line)...)
}

// lineArguments gives an editor that is not known the path alone, since it might make a file of anything else.
func lineArguments(program, path string, line int) []string {
	number := strconv.Itoa(line)
	for word := range strings.FieldsSeq(strings.ToLower(program)) {
		word = strings.Trim(word, `"'`)
		name, _, _ := strings.Cut(word[strings.LastIndexAny(word, `/\`)+1:], ".") // as in code.exe and vim.tiny
		switch {
		case slices.Contains(plusEditors, name):
			return []string{"+" + number, path}
		case slices.Contains(colonEditors, name):
			return []string{path + ":" + number}
		case slices.Contains(gotoEditors, name):
			return []string{"--goto", path + ":" + number}
		case slices.Contains(flagEditors, name):
			return []string{"--line", number, path}
		}
	}
	return []string{path}
}
