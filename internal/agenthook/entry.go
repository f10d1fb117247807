package agenthook

import (
	"encoding/json"
	"regexp"
	"strings"

	"gatehouse/internal/shell"
)

// A wiring is where an agent keeps its hooks, and what ours looks like there.
type wiring struct {
	// folder is in the home folder or the project. For the user, folderVariable can name another.
	folder, folderVariable, file string
	event, matcher               string
	// status is shown beside the agent's spinner.
	status string
	// orElse ends the command.
	orElse string
	// next is what the user must still do.
	next string
}

var claudeWiring = wiring{
	folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR", file: "settings.json",
	event: preToolUse, matcher: planTool,
	status: "The plan waits for you: run gatehouse in another terminal",
	next:   "Start Claude Code afresh, and ask for a plan in plan mode.",
}

var codexWiring = wiring{
	folder: ".codex", folderVariable: "CODEX_HOME", file: "hooks.json",
	event: stopEvent,
	// This one is run at the end of every turn, with a plan or without.
	status: "If a plan waits, run gatehouse in another terminal",
	// Codex answers each failure of a blocking hook with another call to the model, without limit.
	// So a gatehouse that is missing or dies has to end the turn.
	orElse: ` || echo '{"continue":false,"stopReason":"The gatehouse hook failed, so no plan of this turn is approved."}'`,
	next:   "Start Codex afresh and trust the hook, when it asks or in /hooks. Until then it is not run, and no plan is stopped.",
}

// A handler is our entry, as both agents spell it.
type handler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Seconds   int    `json:"timeout"`
	OnFailure string `json:"onFailure"`
	Status    string `json:"statusMessage"`
}

// A group is the handlers that share a matcher.
type group struct {
	Matcher  string    `json:"matcher,omitempty"`
	Handlers []handler `json:"hooks"`
}

// An entry is the hook of one agent, as it runs one copy of gatehouse.
type entry struct {
	agent   Agent
	program string
}

// handler takes the flags that the user has given the command, each after a space.
func (e entry) handler(flags string) handler {
	return handler{
		Type:      "command",
		Command:   shell.Quote(e.program) + " hook " + e.agent.Name + flags + e.agent.wiring.orElse,
		Seconds:   int(Timeout.Seconds()),
		OnFailure: "block",
		Status:    e.agent.wiring.status,
	}
}

var (
	// hookCommand matches one word, "hook", an agent, flags, and perhaps an orElse.
	hookCommand = regexp.MustCompile(`^((?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+) hook (\w+)((?: +[\w=.-]+)*)(?: \|\| echo '[^']*')?$`)
	ourProgram  = regexp.MustCompile(`(^|[/\\'"])gatehouse[\w.-]*['"]?$`)
)

// recognise reports whether a handler is ours, from any version or place, and returns its flags.
// A longer command that the user has built around ours is theirs.
func (e entry) recognise(text []byte) (flags string, ours bool) {
	parts := hookCommand.FindStringSubmatch(commandOf(text))
	if parts == nil {
		return "", false
	}
	program := parts[1]
	agent := parts[2]
	return parts[3], agent == e.agent.Name && (ourProgram.MatchString(program) || program == shell.Quote(e.program))
}

// commandOf returns "" for a handler that has none.
func commandOf(text []byte) string {
	var found struct {
		Command string `json:"command"`
	}
	_ = json.Unmarshal(text, &found) // what has another shape is not ours
	return strings.TrimSpace(found.Command)
}
