package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/shell"
)

// onPath adds programs of this machine to the world's PATH. Only REQUIRE_TMUX makes the lack of one a failure.
func (w *world) onPath(programs ...string) {
	w.Helper()
	dir := w.TempDir()
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if err != nil && os.Getenv("REQUIRE_TMUX") == "" {
			w.Skipf("%s is not installed", program)
		}
		w.Must(err)
		w.Must(os.Symlink(path, filepath.Join(dir, program)))
	}
	w.env = append(w.env, "PATH="+binDir+":"+dir)
}

// A tmuxServer is a real one, on a socket of the test's own.
type tmuxServer struct {
	*world
	socket string
}

// insideTmux has the world's programs run as if from a pane. The server has another HOME, as a popup then does.
func (w *world) insideTmux() tmuxServer {
	w.Helper()
	w.onPath("tmux", "env", "rm")
	short, err := os.MkdirTemp("", "tmux") // a socket's path has a low limit
	w.Must(err)
	server := tmuxServer{world: w, socket: filepath.Join(short, "socket")}
	server.do("new-session", "-d", "-x", "100", "-y", "30", "cat")
	server.do("set-option", "-s", "escape-time", "0")
	w.Cleanup(func() {
		stop := exec.Command("tmux", "-S", server.socket, "kill-server")
		stop.Env = []string{"HOME=" + short}
		w.Must(stop.Run())
		w.Must(os.RemoveAll(short))
	})
	w.env = append(w.env, "TMUX="+server.socket+",1,0", "TMUX_PANE=%0")
	return server
}

func (s tmuxServer) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "tmux", append([]string{"-u", "-f", os.DevNull, "-S", s.socket}, args...)...)
	cmd.Env = s.program("gatehouse").Env
	cmd.Env = append(cmd.Env, "HOME="+filepath.Dir(s.socket), "SHELL=/bin/sh", "TMUX=")
	return cmd
}

func (s tmuxServer) do(args ...string) string {
	s.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("tmux %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (s tmuxServer) attached() *terminal {
	s.Helper()
	client := s.attach(120, 36, s.command("attach"))
	client.see("[0]")
	return client
}

func TestInsideTmuxAPlanOpensInAPopup(t *testing.T) {
	forEachAgent(t, func(w *world, turn plannedTurn) {
		client := w.insideTmux().attached()
		hook := w.callHook(turn)
		client.planGate("")
		client.requestChanges("Use a table.")
		w.Contains(hook.sentBack(), "Use a table.")

		hook = w.callHook(turn.with(secondPlan))
		client.planGate("round 2")
		client.press("1", enter)
		hook.allowed(secondPlan)
		client.await("lost its popup", func() bool { return !strings.Contains(client.text(), "round 2") })
	})
}

func TestAClosedPopupApprovesNothing(t *testing.T) {
	for name, closeIt := range map[string]func(tmuxServer, *terminal){
		"quit": func(_ tmuxServer, client *terminal) {
			client.press("q")
			client.see("Run gatehouse in another terminal")
		},
		"closed by tmux": func(server tmuxServer, client *terminal) {
			server.do("display-popup", "-C", "-c", strings.TrimSpace(server.do("list-clients", "-F", "#{client_name}")))
			client.await("lost its popup", func() bool { return !strings.Contains(client.text(), planTitle) })
		},
		"detached": func(server tmuxServer, client *terminal) {
			server.do("detach-client", "-s", "0")
			client.exit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			server := w.insideTmux()
			client := server.attached()
			hook := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})
			client.planGate("")
			closeIt(server, client)

			app := w.otherTerminal()
			app.planGate("")
			hook.stillWaits()
			app.requestChanges("Use a table.")
			w.Contains(hook.sentBack(), "Use a table.")
		})
	}
}

func TestPopupsWaitForAClientAndTakeTurns(t *testing.T) {
	w := newWorld(t)
	server := w.insideTmux()
	first := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})
	first.waits()
	client := server.attached()
	client.planGate("")

	const otherPlan = "# Cache the rates\n\nIn Redis.\n"
	second := w.callHook(plannedTurn{agent: "codex", conversation: "first", plan: otherPlan})
	second.waits()
	client.press("1", enter)
	first.allowed(firstPlan)
	client.see("In Redis.", "? help")
	second.stillWaits()
	client.press("1", enter)
	second.allowed(otherPlan)
}

func TestInControlModeAPlanGetsAWindow(t *testing.T) {
	w := newWorld(t)
	server := w.insideTmux()
	w.attach(120, 36, server.command("-C", "attach")).see("%session-changed")
	hook := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})
	w.eventually("a window showed the plan", func() bool {
		window := server.do("capture-pane", "-p")
		return strings.Contains(window, planTitle) && strings.Contains(window, "? help")
	})
	server.do("send-keys", "1", "Enter")
	hook.allowed(firstPlan)
}

func (w *world) setOpener(command string) {
	w.Helper()
	w.Write(configFile, fmt.Sprintf("open_with = %q\n", command))
}

func TestTheUsersCommandOpensThePlanAndItsStatusDecidesNothing(t *testing.T) {
	w := newWorld(t)
	server := w.insideTmux()
	turn := plannedTurn{agent: "claude", conversation: "first", plan: firstPlan}
	w.setOpener("tmux split-window -h")
	client := server.attached()
	hook := w.callHook(turn)
	client.planGate("")
	w.Equal(server.do("display-message", "-p", "#{window_panes}"), "2\n")
	client.requestChanges("Use a table.")
	hook.sentBack()

	w.setOpener("no-such-terminal -e")
	hook = w.callHook(turn.with(secondPlan))
	client.planGate("round 2")
	w.Contains(hook.stderr.String(), "open_with", "no-such-terminal", "127")
	hook.stillWaits()
	client.press("1", enter)
	hook.allowed(secondPlan)
}

func TestAProjectCannotNameTheCommand(t *testing.T) {
	w := newWorld(t)
	ran := filepath.Join(w.Home, "ran")
	w.Write(".gatehouse.toml", fmt.Sprintf("open_with = %q\n", "echo > "+ran))
	hook := w.callHook(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})
	w.Contains(hook.halted(), "open_with", "not something that a project may set")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the project's command ran")
	}
}

func TestTheHookRingsInItsAgentsTerminal(t *testing.T) {
	w := newWorld(t)
	w.onPath("ps", "setsid")
	w.Write("event.json", string(w.event(plannedTurn{agent: "claude", conversation: "first", plan: firstPlan})))
	agent := exec.CommandContext(w.Context(), "/bin/sh", "-c",
		"setsid "+shell.Quote(programPath("gatehouse"))+" hook claude < event.json > reply.json 2>&1; echo over")
	agent.Dir = w.Dir
	agent.Env = w.program("gatehouse").Env
	agentsTerminal := w.attach(80, 24, agent)
	agentsTerminal.received("\a\x1b]9;gatehouse: A plan from Claude Code waits for you. Run gatehouse in another terminal.", 1)
	w.Equal(strings.TrimSpace(agentsTerminal.text()), "")
	w.Equal(w.run("rm", w.session()).exit, 0)
	agentsTerminal.see("over")
}
