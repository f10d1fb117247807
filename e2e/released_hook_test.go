package e2e

// A story is headless, and a hook's gate takes no headless answer. So a release leaves one more fixture for
// each agent: a plan that waits in its second round, with a half-typed comment, after hook and app have died.

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A waitingPlan has its files by their paths from the project.
type waitingPlan struct {
	Agent, Session string
	Files          map[string]string
}

const halfTyped = "Half a thou"

func TestKeepWaitingPlans(t *testing.T) {
	version := os.Getenv("KEEP_FIXTURES")
	if version == "" {
		t.Skip("`make fixtures` adds the waiting plans of a new version")
	}
	forEachAgent(t, func(w *world, turn plannedTurn) {
		path := filepath.Join("testdata", version, "hook-"+turn.agent+".json")
		if _, err := os.Stat(path); err == nil {
			w.Skip("a fixture is never rewritten")
		}
		w.binary = os.Getenv("RELEASED")
		hook := w.callHook(turn)
		hook.waits()
		desk := w.otherTerminal()
		desk.planGate("")
		desk.commentOn("in memory", "A restart loses them.")
		desk.press(esc)
		desk.requestChanges("Say where they are kept.")
		hook.sentBack()

		desk.see("Nothing waits for you")
		hook = w.callHook(turn.with(secondPlan))
		session := hook.waits()
		desk.planGate("round 2")
		desk.commentOn("for ever", halfTyped)
		desk.killOnceSaved(halfTyped)
		hook.signal(syscall.SIGKILL)

		data, err := json.MarshalIndent(waitingPlan{Agent: turn.agent, Session: session, Files: w.keptFiles()}, "", " ")
		w.Must(err)
		w.Lacks(string(data), w.Home, binDir)
		w.Must(os.WriteFile(path, append(data, '\n'), 0o644))
	})
}

// keptFile matches the journals, and the JSON beside them and in the account's state.
var keptFile = regexp.MustCompile(`(/\.gatehouse|/\.local/state/gatehouse)/.*\.jsonl?$`)

func (w *world) keptFiles() map[string]string {
	files := map[string]string{}
	w.Must(filepath.WalkDir(filepath.Dir(w.Dir), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !keptFile.MatchString(path) {
			return err
		}
		name, err := filepath.Rel(w.Dir, path)
		files[name] = w.portable(w.Read(name))
		return err
	}))
	return files
}

func TestEveryStoredPlanStillWaitsForItsAgent(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*/hook-*.json")
	succeeds(t, err)
	if len(paths) == 0 && !slices.Contains(unreleased, "review") {
		t.Fatal("testdata holds no waiting plan")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			w := newWorld(t)
			w.CommitAll()
			data, err := os.ReadFile(path)
			w.Must(err)
			var plan waitingPlan
			w.Must(json.Unmarshal(data, &plan))
			for name, text := range plan.Files {
				w.Write(name, strings.ReplaceAll(text, projectMark, w.Dir))
			}

			hook := w.callHook(plannedTurn{agent: plan.Agent, conversation: "first", plan: secondPlan})
			w.Equal(hook.waits(), plan.Session)
			desk := w.otherTerminal()
			desk.see("Comment on this passage", halfTyped)
			desk.press("ght.", esc)
			desk.planGate("round 2")
			desk.requestChanges("")
			w.Contains(hook.sentBack(), "Retry each for ever.", "Half a thought.")
		})
	}
}
