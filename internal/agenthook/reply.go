package agenthook

import "encoding/json"

// exitBlocks is the exit code that both agents take for a refusal, with its reason on stderr.
const exitBlocks = 2

// A Reply is what the hook prints, and its exit code.
type Reply struct {
	Stdout []byte
	Exit   int
	Stderr string
}

func replyWith(output any) Reply {
	line, err := json.Marshal(output)
	if err != nil {
		return Reply{Exit: exitBlocks, Stderr: "gatehouse could not write its reply: " + err.Error()}
	}
	return Reply{Stdout: append(line, '\n')}
}
