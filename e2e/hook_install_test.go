package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/shell"
)

const claudeSettings = ".claude/settings.json"

func TestInstallShowsItsChangeAndAsks(t *testing.T) {
	w := newWorld(t)
	const mine = "{\n  \"model\": \"opus\"\n}\n"
	w.Write(claudeSettings, mine)

	unasked := w.run("hook", "install", "claude", "--project")
	w.Equal(unasked.exit, 2)
	w.Contains(unasked.stdout, `+            "command": "gatehouse hook claude",`)
	w.Contains(unasked.stderr, "--yes")
	asJSON := w.run("hook", "install", "claude", "--project", "--json")
	w.ended(asJSON, 2, "failed", "confirmation_required")
	w.Contains(string(asJSON.Raw), "gatehouse hook claude", `"changed": false`)

	answer := func(choice, reply string) {
		asked := w.open(100, 40, "hook", "install", "claude", "--project")
		asked.see("gatehouse hook claude", "Make this change?", "q to quit")
		w.Equal(w.Read(claudeSettings), mine)
		asked.press(choice, enter)
		asked.see(reply)
		w.Equal(asked.exit(), 0)
	}
	answer("2", "Nothing was changed.")
	answer("n", "Nothing was changed.")
	answer("y", "Installed the hook for Claude Code")
	w.Contains(w.Read(claudeSettings), "gatehouse hook claude")
	w.Contains(w.run("hook", "install", "claude", "--project").stdout, "already")

	w.ended(w.run("hook", "uninstall", "claude", "--project", "--yes", "--json"), 0, "done", "")
	w.Equal(w.Read(claudeSettings), mine)

	w.Write(claudeSettings, "{\n  oops\n}")
	w.ended(w.run("hook", "install", "claude", "--project", "--yes", "--json"), 2, "failed", "settings_invalid")
	w.ended(w.run("hook", "install", "gemini", "--json"), 2, "failed", "bad_usage")
}

func TestCodexsCommandEndsTheTurnIfGatehouseIsMissing(t *testing.T) {
	w := newWorld(t)
	w.Contains(w.run("hook", "install", "codex", "--project", "--yes").stdout, "/hooks")
	var settings struct {
		Hooks struct {
			Stop []struct{ Hooks []struct{ Command string } }
		}
	}
	w.Must(json.Unmarshal([]byte(w.Read(".codex/hooks.json")), &settings))

	runWith := func(path string) string {
		cmd := exec.CommandContext(w.Context(), "/bin/sh", "-c", settings.Hooks.Stop[0].Hooks[0].Command)
		cmd.Env = shell.Env(w.program("gatehouse").Env).With("PATH", path)
		cmd.Dir = w.Dir
		cmd.Stdin = strings.NewReader(`{"hook_event_name": "Stop", "last_assistant_message": "Done."}`)
		ran := w.finished(cmd)
		w.Equal(ran.exit, 0)
		return ran.stdout
	}
	w.Equal(runWith(binDir), "{}\n")
	w.Contains(runWith(w.Home), `"continue":false`)
}

func TestInstallForTheUserNamesThisProgram(t *testing.T) {
	w := newWorld(t)
	before := w.Files()
	installed := w.run("hook", "install", "claude", "--yes", "--json")
	w.Equal(installed.Files, []string{filepath.Join(w.Home, claudeSettings)})
	text, err := os.ReadFile(installed.Files[0])
	w.Must(err)
	w.Contains(string(text), `"`+programPath("gatehouse")+` hook claude"`)
	w.Equal(w.Files(), before)

	w.Equal(w.run("hook", "uninstall", "claude", "--yes").exit, 0)
	_, err = os.Stat(filepath.Join(w.Home, ".claude"))
	w.Equal(os.IsNotExist(err), true)
}
