//go:build agents

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gatehouse/internal/testkit/realagent"
)

// A pairing is an operator with a real agent in one terminal. Its model's replies are scripted.
type pairing struct {
	*world
	box   *realagent.Box
	model *realagent.Model
	agent *terminal
}

func newPairing(t *testing.T) *pairing {
	w := newWorld(t)
	w.CommitAll()
	box := realagent.NewBox(t, w.Home, w.Dir, filepath.Dir(programPath("gatehouse")))
	box.Env = []string{"GATEHOUSE_PROBE=none", "GATEHOUSE_BELL=off"}
	return &pairing{world: w, box: box}
}

func (p *pairing) install(args ...string) {
	p.Helper()
	installed := p.run(append([]string{"hook", "install", "--yes"}, args...)...)
	p.Contains(installed.stdout, "Installed the hook")
}

func (p *pairing) startClaude(script []realagent.Step, args ...string) {
	p.Helper()
	p.model = realagent.NewModel(p, script...)
	p.agent = p.attach(160, 60, p.box.Claude(p.model, append(args, "--permission-mode", "plan")...))
	p.agent.see("plan mode on")
	p.say("Plan the retries")
}

func (p *pairing) startCodex(script ...realagent.Step) {
	p.Helper()
	const shiftTab = "\x1b[Z"
	p.model = realagent.NewModel(p, script...)
	p.agent = p.attach(160, 60, p.box.Codex(p.model))
	p.agent.see("Trust all and continue")
	p.choose("2", enter)
	p.agent.see("Ask Codex to do anything", "scripted default")
	p.choose(shiftTab)
	p.agent.see("Plan mode")
	p.say("Plan the retries")
}

// choose pauses before each key, because both agents take keys that come at once for a paste.
func (p *pairing) choose(keys ...string) {
	p.Helper()
	for _, key := range keys {
		time.Sleep(time.Second)
		p.agent.press(key)
	}
}

func (p *pairing) say(words string) {
	p.Helper()
	p.choose(words)
	p.agent.see(words)
	p.choose(enter)
}

// desk is bare gatehouse in a second terminal, at a plan that has the words.
func (p *pairing) desk(words string) *terminal {
	p.Helper()
	desk := p.open(100, 30)
	desk.planGate(words)
	return desk
}

func (t *terminal) rejectPlan(reason string) {
	t.Helper()
	t.press("3", enter)
	t.see("Why?")
	t.press(reason, enter)
}

func (t *terminal) approveWithNote(passage, note string) {
	t.Helper()
	t.commentOn(passage, note)
	t.press(esc, "1", enter)
}

// heard waits for the model's nth request, counting from 1, and returns it.
func (p *pairing) heard(n int) string {
	p.Helper()
	p.eventually("the model got request "+strconv.Itoa(n), func() bool { return len(p.model.Requests()) >= n })
	return p.model.Requests()[n-1]
}

// restsAfter fails if the agent goes on to more than n requests.
func (p *pairing) restsAfter(n int) {
	p.Helper()
	time.Sleep(2 * time.Second)
	p.Equal(len(p.model.Requests()), n)
}

// killHook kills the one hook that has this world's home, and with it the shell that runs it if asked.
func (p *pairing) killHook(withShell bool) {
	p.Helper()
	processes, err := filepath.Glob("/proc/[0-9]*")
	p.Must(err)
	for _, process := range processes {
		args := nulSeparated(filepath.Join(process, "cmdline"))
		isHook := len(args) > 1 && filepath.Base(args[0]) == "gatehouse" && args[1] == "hook"
		if !isHook || !slices.Contains(nulSeparated(filepath.Join(process, "environ")), "HOME="+p.Home) {
			continue
		}
		id, err := strconv.Atoi(filepath.Base(process))
		p.Must(err)
		if withShell {
			group, err := syscall.Getpgid(id) // Codex gives each hook a group of its own
			p.Must(err)
			id = -group
		}
		p.Must(syscall.Kill(id, syscall.SIGKILL))
		return
	}
	p.Fatal("no hook is running")
}

func nulSeparated(path string) []string {
	data, _ := os.ReadFile(path) // a process may have ended
	return strings.Split(string(data), "\x00")
}

var claudePlanFile = regexp.MustCompile(`/[^\s"]+/plans/[\w-]+\.md`)

// writesPlan has the model write the file that Claude Code has named to it.
func writesPlan(plan string) realagent.Step {
	return func(request string) realagent.Reply {
		return realagent.Reply{Tool: "Write", Input: map[string]string{"file_path": claudePlanFile.FindString(request), "content": plan}}
	}
}

var presentsPlan = realagent.Calls("ExitPlanMode", nil)

func proposes(plan string) realagent.Step {
	return realagent.Says("<proposed_plan>\n" + plan + "</proposed_plan>")
}
