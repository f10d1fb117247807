// Package nextcommand owns the commands that an ending suggests for going on. Whoever copies
// one must not show the models more of the project than the session that ended did.
package nextcommand

import (
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/internal/shell"
)

// Line returns a command that starts a workflow, quoted for a shell, with the flags that keep to a sight.
func Line(sight agent.Grounding, words ...string) string {
	line := []string{"gatehouse"}
	for _, word := range words {
		line = append(line, shell.Quote(word))
	}
	return strings.Join(append(line, Flags(sight, shell.Quote)...), " ")
}

// Flags returns those that keep to a sight. spell turns one of its folders into a word for the shell.
func Flags(sight agent.Grounding, spell func(folder string) string) []string {
	if sight.NoRepo {
		return []string{"--no-repo"}
	}
	var flags []string
	for _, folder := range sight.Paths {
		flags = append(flags, "--path", spell(folder))
	}
	return flags
}
