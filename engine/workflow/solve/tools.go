package solve

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/safetext"
)

// The tools that change things. The rest only read.
const (
	editTool   = "edit"
	writeTool  = "write"
	deleteTool = "delete"
	runTool    = "run"
)

// blockedTool ends an attempt, and goes to the operator.
const blockedTool = "blocked"

var blockedSpec = tool(blockedTool, "Stop, because something outside the project's files is missing or broken. "+
	"The operator is shown the diagnosis: say what you saw, and what they must do.", "diagnosis")

// finishTool ends an attempt in the turn of its last edit, which saves a call that would only say so.
const finishTool = "finish"

var finishSpec = tool(finishTool, "End your work, and have it checked. Call it last, in the same turn as your last edit. "+
	"The operator is shown the summary: say what you changed, and any side effect.", "summary")

var changingTools = []llm.ToolSpec{
	tool(editTool, "Replace a piece of a file. The old text must occur exactly once, and has no line numbers.", "path", "old", "new"),
	tool(writeTool, "Create a file, or replace all of one.", "path", "content"),
	tool(deleteTool, "Delete a file.", "path"),
	tool(runTool, "Run one line of shell at the top of the repository. There may be no network.", "command"),
}

// tool describes one whose arguments are all strings, and all required. Its schema keeps their order.
func tool(name, description string, arguments ...string) llm.ToolSpec {
	var properties, required []string
	for _, argument := range arguments {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"string"}`, argument))
		required = append(required, fmt.Sprintf("%q", argument))
	}
	schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(required, ","))
	return llm.ToolSpec{Name: name, Description: description, Schema: json.RawMessage(schema)}
}

type arguments struct{ Path, Old, New, Content, Command, Diagnosis, Summary string }

func toolError(fault string) string { return "[error: " + fault + "]" }

// useChanging carries out one call of a tool that changes things.
func (s *session) useChanging(key string, a *attempt, call llm.ToolCall) (use agent.ToolUse, v verdict, err error) {
	var args arguments
	invalid := json.Unmarshal([]byte(call.Arguments), &args)
	use.Tool = agent.ToolName(call.Name + " " + args.Path + args.Command)
	switch {
	case invalid != nil || strings.TrimSpace(args.Path+args.Command) == "":
		use.Result = toolError("the arguments do not fit the tool's schema")
	case call.Name == runTool:
		use.Result, v, err = s.useRun(key, a, args.Command)
	default:
		use.Result, v, err = s.useEdit(key, a, edit{tool: call.Name, arguments: args})
	}
	return use, v, err
}

func (a *attempt) useBlocked(call llm.ToolCall) (agent.ToolUse, verdict) {
	var args arguments
	_ = json.Unmarshal([]byte(call.Arguments), &args) // what does not fit has no diagnosis
	a.diagnosis = strings.TrimSpace(safetext.Clean(args.Diagnosis))
	if a.diagnosis == "" {
		return agent.ToolUse{Tool: blockedTool, Result: toolError("give a diagnosis")}, goOn
	}
	return agent.ToolUse{Tool: blockedTool, Result: "done"}, blocked
}

func vetoed(file string, r risk) string {
	return fmt.Sprintf("all its changes were undone, because it changed %s. %s "+
		"Use edit or write for that file, so that the operator is asked first", file, r.why)
}

// useRun undoes a command that changed a file which needs approval: that comes first.
func (s *session) useRun(key string, a *attempt, line string) (string, verdict, error) {
	veto := func(file string) string {
		r := s.riskOf(file, a.step)
		if r.none() || slices.Contains(a.approved, file) {
			return ""
		}
		return vetoed(file, r)
	}
	r, v, err := s.command(key, line, func(c command) (ran, error) { return s.tree.try(c, veto) })
	return r.String(), v, err
}

// useEdit works an edit out, asks about it if it is risky, and makes it.
func (s *session) useEdit(key string, a *attempt, e edit) (string, verdict, error) {
	p, err := s.tree.propose(key+"/proposal", e)
	if err != nil {
		return "", goOn, err
	}
	if p.Fault != "" {
		return toolError(p.Fault), goOn, nil
	}
	r := s.riskOf(p.Path, a.step)
	if p.Secret {
		r = secretRisk
	}
	if p.Unseen > 0 {
		r.why += " This wipes out the " + gates.Count(p.Unseen, "line") + " that it holds, which the model has not seen."
	}
	if !r.none() {
		allowed, v, err := s.approve(key+"/approval", request{
			what:    e.doing(p.Path),
			view:    gates.View{ID: "edit", Title: "The change", Kind: gates.DiffView, Text: p.Diff},
			risk:    r,
			subject: fmt.Sprintf("%q", []string{e.doing(p.Path), r.why, p.Diff, e.Old, e.New, e.Content}),
		})
		if err != nil {
			return "", goOn, err
		}
		if !allowed {
			a.refused = true
			return "[refused: this needs the operator's approval, and did not get it. " + r.why + " Do not try to get around that.]", v, nil
		}
		a.approved = append(a.approved, p.Path)
	}
	result, err := s.tree.apply(key, e, p)
	return result, goOn, err
}
