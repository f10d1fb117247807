package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// This file plays a coding agent's side of a hook. The real agents are in `make test-agents`.

const (
	firstPlan = "# Retry webhooks\n\n## Steps\n\n- Keep failed events in memory.\n- Retry each for ever.\n\n## Tests\n\nNone are needed.\n"
	planTitle = "Approve this plan?"
)

var (
	secondPlan = strings.Replace(firstPlan, "in memory", "in a table", 1)
	thirdPlan  = strings.Replace(secondPlan, "for ever", "for a day", 1)
)

// A plannedTurn is what an agent tells its hook.
type plannedTurn struct{ agent, conversation, plan string }

func forEachAgent(t *testing.T, story func(w *world, turn plannedTurn)) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex"} {
		t.Run(agent, func(t *testing.T) {
			w := newWorld(t)
			w.CommitAll()
			story(w, plannedTurn{agent: agent, conversation: "first", plan: firstPlan})
		})
	}
}

func (turn plannedTurn) with(plan string) plannedTurn {
	turn.plan = plan
	return turn
}

func (turn plannedTurn) inAnotherConversation() plannedTurn {
	turn.conversation = "second"
	return turn
}

type object = map[string]any

func (w *world) encoded(value any) []byte {
	w.Helper()
	data, err := json.Marshal(value)
	w.Must(err)
	return data
}

// event has the agent's own shape. In Codex's Plan mode, only the transcript has the plan.
func (w *world) event(turn plannedTurn) []byte {
	w.Helper()
	files, err := os.MkdirTemp(w.Home, "turn")
	w.Must(err)
	transcript := filepath.Join(files, "transcript.jsonl")
	if turn.agent == "claude" {
		planFile := filepath.Join(files, "plan.md")
		w.Must(os.WriteFile(planFile, []byte(turn.plan), 0o600))
		return w.encoded(object{
			"session_id": turn.conversation, "transcript_path": transcript, "cwd": w.Dir, "permission_mode": "plan",
			"hook_event_name": "PreToolUse", "tool_name": "ExitPlanMode", "tool_use_id": "toolu_1",
			"tool_input": object{"plan": turn.plan, "planFilePath": planFile},
		})
	}
	const turnID = "turn-1"
	lines := [][]byte{
		w.encoded(object{"type": "event_msg", "payload": object{"type": "task_started", "turn_id": turnID, "collaboration_mode_kind": "plan"}}),
		w.encoded(object{"type": "response_item", "payload": object{
			"type": "message", "role": "assistant",
			"content": []object{{"type": "output_text", "text": "<proposed_plan>\n" + turn.plan + "</proposed_plan>"}},

			"internal_chat_message_metadata_passthrough": object{"turn_id": turnID},
		}}),
		nil,
	}
	w.Must(os.WriteFile(transcript, bytes.Join(lines, []byte("\n")), 0o600))
	return w.encoded(object{
		"session_id": turn.conversation, "turn_id": turnID, "transcript_path": transcript, "cwd": w.Dir, "model": "scripted",
		"hook_event_name": "Stop", "permission_mode": "default", "stop_hook_active": false, "last_assistant_message": nil,
	})
}

// A runningHook has no terminal, as under a real agent.
type runningHook struct {
	*world
	agent  string
	cmd    *exec.Cmd
	stdout bytes.Buffer
	stderr sharedText
	ended  chan struct{}
}

type sharedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *sharedText) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *sharedText) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (w *world) hookProgram(agent string, event []byte, flags ...string) *exec.Cmd {
	cmd := w.program("gatehouse", append([]string{"hook", agent}, flags...)...)
	cmd.Dir = w.Home // the event says where the project is
	cmd.Stdin = bytes.NewReader(event)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func (w *world) callHook(turn plannedTurn, flags ...string) *runningHook {
	w.Helper()
	return w.startHook(turn.agent, w.hookProgram(turn.agent, w.event(turn), flags...))
}

func (w *world) startHook(agent string, cmd *exec.Cmd) *runningHook {
	w.Helper()
	h := &runningHook{world: w, agent: agent, cmd: cmd, ended: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &h.stdout
	}
	cmd.Stderr = &h.stderr
	w.Must(cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(h.ended)
	}()
	w.Cleanup(func() { <-h.ended })
	return h
}

var namedSession = regexp.MustCompile(`session ([0-9a-f]{8})`)

// waits returns the review's session, once the hook has said where to look.
func (h *runningHook) waits() string {
	h.Helper()
	h.eventually("the hook said where to look", func() bool { return namedSession.MatchString(h.stderr.String()) || h.isOver() })
	h.stillWaits()
	h.Contains(h.stderr.String(), "Run gatehouse in another terminal")
	return namedSession.FindStringSubmatch(h.stderr.String())[1]
}

func (h *runningHook) isOver() bool {
	select {
	case <-h.ended:
		return true
	default:
		return false
	}
}

func (h *runningHook) stillWaits() {
	h.Helper()
	if h.isOver() {
		h.Fatalf("the hook has ended: %s%s", &h.stdout, h.stderr.String())
	}
}

func (h *runningHook) signal(s syscall.Signal) {
	h.Helper()
	h.Must(h.cmd.Process.Signal(s))
	h.end()
}

func (h *runningHook) end() {
	h.Helper()
	select {
	case <-h.ended:
	case <-time.After(patience):
		h.Fatalf("the hook never answered: %s", h.stderr.String())
	}
}

// A hookReply has the fields of either agent's.
type hookReply struct {
	Continue      *bool
	StopReason    string
	Decision      string
	Reason        string
	SystemMessage string
	Claude        struct {
		HookEventName, PermissionDecision, PermissionDecisionReason, AdditionalContext string

		UpdatedInput struct{ Plan string }
	} `json:"hookSpecificOutput"`
}

func (h *runningHook) reply() hookReply {
	h.Helper()
	h.end()
	h.Equal(h.cmd.ProcessState.ExitCode(), 0)
	var reply hookReply
	h.Must(json.Unmarshal(h.stdout.Bytes(), &reply))
	return reply
}

func (r hookReply) stopsTheTurn() bool { return r.Continue != nil && !*r.Continue }

func (h *runningHook) allowed(plan string) {
	h.Helper()
	reply := h.reply()
	h.Equal(reply.stopsTheTurn(), false)
	if h.agent == "codex" {
		h.Equal(reply.Decision, "")
		h.Contains(reply.SystemMessage, "is approved")
		return
	}
	h.Equal(reply.Claude.HookEventName, "PreToolUse")
	h.Equal(reply.Claude.PermissionDecision, "allow")
	h.Equal(reply.Claude.UpdatedInput.Plan, plan)
}

// sentBack returns the feedback that the model is to plan again with.
func (h *runningHook) sentBack() string {
	h.Helper()
	reply := h.reply()
	h.Equal(reply.stopsTheTurn(), false)
	if h.agent == "codex" {
		h.Equal(reply.Decision, "block")
		h.Contains(reply.Reason, "changes requested")
		return reply.Reason
	}
	h.Equal(reply.Claude.PermissionDecision, "deny")
	return reply.Claude.PermissionDecisionReason
}

// halted returns all that the agent is told of why its plan stops.
func (h *runningHook) halted() string {
	h.Helper()
	reply := h.reply()
	if h.agent == "claude" {
		h.Equal(reply.Claude.PermissionDecision, "deny")
	} else {
		h.Equal(reply.stopsTheTurn() || reply.Decision == "block" && strings.Contains(reply.Reason, "not approved"), true)
	}
	return strings.Join([]string{reply.Claude.PermissionDecisionReason, reply.StopReason, reply.Reason, reply.SystemMessage}, "\n")
}

// otherTerminal runs gatehouse in a folder that is not the project.
func (w *world) otherTerminal(args ...string) *terminal {
	w.Helper()
	cmd := w.program("gatehouse", args...)
	cmd.Dir = w.Home
	return w.attach(100, 30, cmd)
}

// commentOn leaves the comment's editor open.
func (t *terminal) commentOn(words, comment string) {
	t.Helper()
	t.press("/", words, enter, "c")
	t.see("Comment on this passage")
	t.press(comment)
	t.see(comment)
}

func (t *terminal) requestChanges(text string) {
	t.Helper()
	t.press("2", enter)
	t.see("What should change?")
	t.press(text+" ", enter) // two enters in a row would pass for a held key
}

// planGate waits for the choices too, since the home screen also has the gate's title.
func (t *terminal) planGate(round string) {
	t.Helper()
	t.see(planTitle, round, "3 Reject", "? help")
}
