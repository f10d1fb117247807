package agent

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

//go:embed revision1_look.md
var firstLookPrompt string

// FirstPolicy returns the policy of revision 1 of the workflows in 0.1.0. Stored sessions
// replay by its numbers, so other numbers belong in another policy.
func FirstPolicy() Policy {
	return Policy{
		Repairs: 2,
		Look:    Look{Turns: 4, ToolCalls: 16, Bytes: 32_000, Prompt: firstLookPrompt},
	}
}

var firstEscapedTag = regexp.MustCompile(`(?i)<\s*/?\s*material`)

// size is what a result counts for against Look.Bytes: its length in a prompt of 0.1.0.
// It does not call Material, so that a prompt can be mended and a stored look still
// stops where it did.
func (u ToolUse) size() int {
	frame := fmt.Sprintf("<material name=%q>\n\n</material>\n\n", u.Tool)
	text := strings.TrimSpace(u.Result)
	escapes := len(firstEscapedTag.FindAllStringIndex(text, -1)) * (len("&lt;") - len("<"))
	return len(frame) + len(text) + escapes
}
