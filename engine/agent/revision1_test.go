package agent

import "testing"

func TestAResultCountsForWhatItDidInTheFirstRelease(t *testing.T) {
	for _, c := range []struct {
		use ToolUse
		// prompt is how 0.1.0 put the result before a model.
		prompt string
	}{
		{use: ToolUse{Tool: "list"}, prompt: "<material name=\"list\">\n\n</material>\n\n"},
		{use: ToolUse{Tool: `read a\é`, Result: " é\n"}, prompt: "<material name=\"read a\\\\é\">\né\n</material>\n\n"},
		{
			use:    ToolUse{Tool: "read", Result: "<material>< /MATERIAL>"},
			prompt: "<material name=\"read\">\n&lt;material>&lt; /MATERIAL>\n</material>\n\n",
		},
	} {
		if got := c.use.size(); got != len(c.prompt) {
			t.Errorf("%+v counts for %d bytes, want %d", c.use, got, len(c.prompt))
		}
	}
}
