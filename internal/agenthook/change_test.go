package agenthook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/shell"
	"gatehouse/internal/testkit"
)

const usualSettings = `{
    "model": "opus",
    "hooks": {
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "guard && true" }] }
        ]
    },
    "z": 1.50, "a": "\u00e9"
}
`

var settingsFiles = map[string]string{
	"usual":             usualSettings,
	"tabs":              strings.ReplaceAll(usualSettings, "    ", "\t"),
	"CRLF":              strings.ReplaceAll(usualSettings, "\n", "\r\n"),
	"mixed line ends":   strings.Replace(usualSettings, "\n", "\r\n", 3),
	"a byte order mark": "\uFEFF" + usualSettings,
	"one line":          `{"model":"opus","hooks":{"Stop":[{"hooks":[]}]}}`,
	"no hooks":          "{\n  \"model\": \"opus\"\n}",
	"empty":             "",
	"an empty object":   "{ }\n",
	"empty hooks":       "{\n  \"hooks\": {}\n}\n",
	"empty lists":       "{\n  \"hooks\": {\n    \"PreToolUse\": [],\n    \"Stop\": [\n    ]\n  }\n}\n",
	"odd shapes":        `{"hooks": {"Other": 1, "Stop": [null, {"hooks": 2}, {"hooks": [3]}]}}`,
}

// A desk is a user with a home and a project.
type desk struct {
	testkit.T
	agent Agent
	site  Site
	// path is the user's settings file.
	path string
}

func newDesk(tt *testing.T, agent string) *desk {
	t := testkit.T{TB: tt}
	top, err := filepath.EvalSymlinks(t.TempDir())
	t.Must(err)
	d := &desk{T: t, agent: named(agent)}
	d.site = Site{
		Project: filepath.Join(top, "project"), Program: "/opt/bin/gatehouse",
		Receipts: filepath.Join(top, "receipts"), Env: shell.Env{"HOME=" + top},
	}
	d.path = filepath.Join(top, d.agent.wiring.folder, d.agent.wiring.file)
	t.Must(os.Mkdir(d.site.Project, 0o700))
	return d
}

func (d *desk) write(text string) {
	d.Must(os.MkdirAll(filepath.Dir(d.path), 0o700))
	d.Must(os.WriteFile(d.path, []byte(text), 0o600))
}

func (d *desk) read() string {
	d.Helper()
	data, err := os.ReadFile(d.path)
	d.Must(err)
	return string(data)
}

func (d *desk) apply(workOut func(Site) (Change, error)) Change {
	d.Helper()
	change, err := workOut(d.site)
	d.Must(err)
	if change.Diff() != "" {
		d.Must(change.Apply())
	}
	return change
}

func (d *desk) install() Change   { return d.apply(d.agent.Install) }
func (d *desk) uninstall() Change { return d.apply(d.agent.Uninstall) }

func (d *desk) refuses(words string) {
	d.Helper()
	change, err := d.agent.Install(d.site)
	if err == nil {
		err = change.Apply()
	}
	d.Equal(err != nil, true)
	d.Contains(err.Error(), words)
}

func TestUninstallAfterInstallRestoresEveryByte(t *testing.T) {
	for _, agent := range Agents() {
		for name, text := range settingsFiles {
			t.Run(agent.Name+"/"+name, func(t *testing.T) {
				d := newDesk(t, agent.Name)
				d.write(text)
				d.Equal(d.uninstall().Diff(), "")
				d.install()
				d.Equal(json.Valid([]byte(strings.TrimPrefix(d.read(), "\uFEFF"))), true)
				d.Contains(d.read(), "/opt/bin/gatehouse hook "+agent.Name)
				d.Equal(d.install().Diff(), "")
				d.uninstall()
				d.Equal(d.read(), text)
				info, err := os.Stat(d.path)
				d.Must(err)
				d.Equal(info.Mode().Perm(), os.FileMode(0o600))
			})
		}
	}
}

func TestTheEntryFollowsTheFilesLayout(t *testing.T) {
	d := newDesk(t, "claude")
	d.write(usualSettings)
	d.install()
	d.Equal(d.read(), strings.Replace(usualSettings, "}] }\n", `}] },
            {
                "matcher": "ExitPlanMode",
                "hooks": [
                    {
                        "type": "command",
                        "command": "/opt/bin/gatehouse hook claude",
                        "timeout": 345600,
                        "onFailure": "block",
                        "statusMessage": "The plan waits for you: run gatehouse in another terminal"
                    }
                ]
            }
`, 1))
}

func TestOnlyWhatWeMadeIsRemoved(t *testing.T) {
	d := newDesk(t, "codex")
	d.install()
	d.site.Program = "/new/gatehouse"
	d.install()
	d.uninstall()
	_, err := os.Stat(filepath.Dir(d.path))
	d.Equal(os.IsNotExist(err), true)

	d.install()
	d.write(strings.Replace(d.read(), "{", "{\n  \"mine\": 1,", 1))
	d.uninstall()
	d.Equal(d.read(), "{\n  \"mine\": 1\n}\n")

	d.Must(os.Remove(d.path))
	d.install()
	d.Must(os.RemoveAll(d.site.Receipts)) // as for a teammate
	d.uninstall()
	d.Equal(d.read(), "{}\n")
}

func TestAnOlderEntryIsUpdated(t *testing.T) {
	const theirs = `{"command":"lint && gatehouse hook claude"},{"command":"other hook claude"},{"command":"gatehouse hook codex"}`
	for name, c := range map[string]struct{ before, after string }{
		"in place, with its flags": {
			before: `"PreToolUse":[{"matcher":"ExitPlanMode","hooks":[{"command":"'/old place/gatehouse' hook claude --check"},` + theirs + `]}]`,
			after:  `"PreToolUse":[{"matcher":"ExitPlanMode","hooks":[OURS,` + theirs + `]}]`,
		},
		"under another event": {
			before: `"PermissionRequest":[{"matcher":"ExitPlanMode","hooks":[{"command":"gatehouse hook claude --check"}]}]`,
			after:  `"PreToolUse":[{"matcher":"ExitPlanMode","hooks":[OURS]}]`,
		},
		"twice": {
			before: `"PreToolUse":[{"hooks":[{"command":"gatehouse hook claude"}]},{"matcher":"ExitPlanMode","hooks":[{"command":"gatehouse hook claude --check"}]}]`,
			after:  `"PreToolUse":[{"matcher":"ExitPlanMode","hooks":[OURS]}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, "claude")
			d.write(`{"a":1,"hooks":{` + c.before + `}}`)
			d.install()
			ours := encoded(d.T, entry{agent: d.agent, program: d.site.Program}.handler(" --check"))
			d.Equal(d.read(), `{"a":1,"hooks":{`+strings.Replace(c.after, "OURS", string(ours), 1)+`}}`)
		})
	}
}

func TestAFileThatCannotBeParsedIsLeftAlone(t *testing.T) {
	for text, fault := range map[string]string{
		"{\n  \"a\": 1,\n}\n":                    "settings.json:3: invalid character '}'",
		"{\n  // mine\n}\n":                      "settings.json:2: invalid character '/'",
		"{\n  \"a\": 1":                          "settings.json:2: unexpected end",
		"\n[]":                                   "settings.json:2: the settings are not an object",
		"{\n\"hooks\": null}":                    `settings.json:2: "hooks" is not an object`,
		"{\"hooks\": {},\n\"hooks\": {}}":        `settings.json:2: "hooks" is given twice`,
		"{\"hooks\": {\n\n\"PreToolUse\": {} }}": `settings.json:3: "PreToolUse" is not a list`,
	} {
		d := newDesk(t, "claude")
		d.write(text)
		d.refuses(fault)
		d.Equal(d.read(), text)
	}
}

func TestALinkedDotfileStaysALink(t *testing.T) {
	d := newDesk(t, "claude")
	target := written(d.T, "dotfile.json", "{}\n")
	d.Must(os.MkdirAll(filepath.Dir(d.path), 0o700))
	d.Must(os.Symlink(target, d.path))
	d.install()
	_, err := os.Readlink(d.path)
	d.Must(err)
	d.Contains(d.read(), "hook claude")

	d.Must(os.Remove(target))
	d.refuses("which does not exist")
}

func TestAProjectsLinkCannotLeadOutside(t *testing.T) {
	d := newDesk(t, "claude")
	d.write("{}")
	d.Must(os.Symlink(filepath.Dir(d.path), filepath.Join(d.site.Project, ".claude")))
	d.site.ForProject = true
	d.refuses("outside")
	d.Equal(d.read(), "{}")
}

func TestAFileThatIsReadOnlyOrHasChangedIsNotWritten(t *testing.T) {
	d := newDesk(t, "claude")
	d.write("{}")
	change, err := d.agent.Install(d.site)
	d.Must(err)
	d.write(`{"a": 1}`)
	d.Equal(change.Apply() != nil, true)
	d.Must(os.Chmod(d.path, 0o400))
	d.refuses("read-only")
	d.Equal(d.read(), `{"a": 1}`)
}

func TestTheEntryNamesAProgramThatWillBeFound(t *testing.T) {
	d := newDesk(t, "codex")
	elsewhere := d.TempDir()
	d.path = filepath.Join(elsewhere, "hooks.json")
	d.site.Env = d.site.Env.With("CODEX_HOME", elsewhere)
	d.site.Program = "/Ada's tools/gh2"
	d.install()
	d.Contains(d.read(), `"'/Ada'\\''s tools/gh2' hook codex || echo '{`)
	d.Equal(d.install().Diff(), "")
	d.uninstall()

	d.site.Program = written(d.T, "gatehouse-0.1.0", "")
	d.Must(os.Chmod(d.site.Program, 0o700))
	link := filepath.Join(elsewhere, "gatehouse")
	d.Must(os.Symlink(d.site.Program, link))
	d.site.Env = d.site.Env.With("PATH", elsewhere)
	d.install()
	d.Contains(d.read(), `"`+link+" hook codex")
}

func TestInstallSaysWhatWouldKeepTheHookFromRunning(t *testing.T) {
	d := newDesk(t, "claude")
	d.Equal(d.install().Notes, []string{claudeWiring.next})
	d.write("\uFEFF" + `{"disableAllHooks": true}`)
	d.Contains(strings.Join(d.install().Notes, "\n"), "disableAllHooks", "byte order mark")
	d.site.ForProject = true
	d.Contains(strings.Join(d.install().Notes, "\n"), "It is not on yours.", "also in "+d.path)
}

func TestThePluginHasTheEntryThatInstallWrites(t *testing.T) {
	d := newDesk(t, "claude")
	d.site.ForProject = true
	d.path = d.install().Path
	plugin, err := os.ReadFile("../../plugins/claude/hooks/hooks.json")
	d.Must(err)
	d.Equal(string(plugin), d.read())
}
