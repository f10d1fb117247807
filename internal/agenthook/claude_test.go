package agenthook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

const recordedPlan = "# Plan one\n\nDo a thing.\n"

type object = map[string]any

func named(name string) Agent {
	agent, _ := Named(name)
	return agent
}

// recorded returns an event from testdata, with some of its fields replaced.
func recorded(t testkit.T, name string, changes object) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	t.Must(err)
	var event object
	t.Must(json.Unmarshal(data, &event))
	for key, value := range changes {
		event[key] = value
	}
	return encoded(t, event)
}

func encoded(t testkit.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	t.Must(err)
	return data
}

func written(t testkit.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	t.Must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// sameJSON also fails on a reply that has anything besides its JSON.
func sameJSON(t testkit.T, reply Reply, want string) {
	t.Helper()
	var got, wanted any
	t.Must(json.Unmarshal(reply.Stdout, &got))
	t.Must(json.Unmarshal([]byte(want), &wanted))
	t.Equal(got, wanted)
	t.Equal(reply.Exit, 0)
	t.Equal(reply.Stderr, "")
}

func TestClaudesEventsAreRead(t *testing.T) {
	file := written(testkit.T{TB: t}, "plan.md", "# In the file\n")
	for name, c := range map[string]struct {
		changes     object
		plan, fault string
	}{
		"as recorded":            {plan: recordedPlan},
		"only in the file":       {changes: object{"tool_input": object{"planFilePath": file}}, plan: "# In the file\n"},
		"the file differs":       {changes: object{"tool_input": object{"plan": "# Old", "planFilePath": file}}, plan: "# In the file\n"},
		"another tool":           {changes: object{"tool_name": "Bash", "tool_input": object{"plan": 7}}},
		"no plan file was made":  {changes: object{"tool_input": object{}}, fault: "no plan was presented"},
		"a blank plan":           {changes: object{"tool_input": object{"plan": " \n"}}, fault: "no plan was presented"},
		"a plan that is no text": {changes: object{"tool_input": object{"plan": 7}}, fault: "cannot be read"},
		"a folder for a file":    {changes: object{"tool_input": object{"plan": "# A", "planFilePath": t.TempDir()}}, fault: "it is a folder"},
		"no tool":                {changes: object{"tool_name": nil}, fault: "names no tool"},
		"wired too late":         {changes: object{"hook_event_name": "PostToolUse"}, fault: `"PostToolUse"`},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			event, err := named("claude").Read(recorded(t, "claude-pre-tool-use.json", c.changes))
			t.Equal(event.Plan, c.plan)
			if c.fault != "" {
				t.Equal(err != nil, true)
				t.Contains(err.Error(), c.fault)
				return
			}
			t.Must(err)
			t.Equal(event.Dir, "/home/user/shop")
			t.Equal(event.Conversation, "83a4c387-1bdf-46c5-9e68-405e72de1fd5")
		})
	}
}

func TestClaudeIsAnsweredInItsEventsFormat(tt *testing.T) {
	t := testkit.T{TB: tt}
	agent := named("claude")
	input := object{"tool_input": object{"plan": "# A", "later": []int{1}}}

	event, err := agent.Read(recorded(t, "claude-pre-tool-use.json", input))
	t.Must(err)
	sameJSON(t, agent.Pass(event), `{}`)
	sameJSON(t, agent.Allow(event, "notes"), `{"hookSpecificOutput": {"hookEventName": "PreToolUse",
		"permissionDecision": "allow", "updatedInput": {"plan": "# A", "later": [1]}, "additionalContext": "notes"}}`)
	const denied = `"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "why"}`
	sameJSON(t, agent.Revise(event, "why"), `{`+denied+`}`)
	for _, e := range []Event{event, {}} {
		sameJSON(t, agent.Halt(e, "why"), `{"continue": false, "stopReason": "The plan is not approved in gatehouse.", `+denied+`}`)
	}

	event, err = agent.Read(recorded(t, "claude-permission-request.json", input))
	t.Must(err)
	const decided = `"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": `
	sameJSON(t, agent.Allow(event, ""), `{`+decided+`{"behavior": "allow", "updatedInput": {"plan": "# A", "later": [1]}}}}`)
	sameJSON(t, agent.Revise(event, "why"), `{`+decided+`{"behavior": "deny", "message": "why"}}}`)
	sameJSON(t, agent.Halt(event, "why"), `{"systemMessage": "why", `+decided+`{"behavior": "deny", "message": "why", "interrupt": true}}}`)
}

func TestAnApprovalEchoesOnlyThePlanThatWasShown(tt *testing.T) {
	t := testkit.T{TB: tt}
	input := object{"plan": "Drop the table.", "planFilePath": written(t, "plan.md", "# In the file\n")}
	event, err := named("claude").Read(recorded(t, "claude-pre-tool-use.json", object{"tool_input": input}))
	t.Must(err)
	reply := string(named("claude").Allow(event, "").Stdout)
	t.Contains(reply, `"allow"`, `"plan":"# In the file\n"`, "planFilePath")
	t.Lacks(reply, "Drop the table.")
}

func TestAnApprovalDoesNotCoverAPlanFileThatHasChanged(t *testing.T) {
	rewrite := func(path string) error { return os.WriteFile(path, []byte("# Other\n"), 0o600) }
	leave := func(string) error { return nil }
	for name, c := range map[string]struct {
		before, meanwhile func(path string) error
		allowed           bool
	}{
		"untouched":   {before: leave, meanwhile: leave, allowed: true},
		"never there": {before: os.Remove, meanwhile: leave, allowed: true},
		"rewritten":   {before: leave, meanwhile: rewrite},
		"removed":     {before: leave, meanwhile: os.Remove},
		"made":        {before: os.Remove, meanwhile: rewrite},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			file := written(t, "plan.md", recordedPlan)
			t.Must(c.before(file))
			input := object{"tool_input": object{"plan": recordedPlan, "planFilePath": file}}
			event, err := named("claude").Read(recorded(t, "claude-pre-tool-use.json", input))
			t.Must(err)
			t.Must(c.meanwhile(file))
			reply := string(named("claude").Allow(event, "").Stdout)
			t.Equal(strings.Contains(reply, `"allow"`), c.allowed)
			t.Equal(strings.Contains(reply, `"deny"`), !c.allowed)
		})
	}
}
