package agent

// A Policy bounds a judgment. Replay follows its limits to find the steps that a journal
// holds, so each revision of a workflow keeps one policy for good.
type Policy struct {
	// Repairs is how often an invalid reply goes back.
	Repairs int
	Look    Look
}

// A Look bounds one judgment's look at the repository.
type Look struct {
	Turns, ToolCalls int
	// Bytes is how much a model may have seen before its tools stop.
	Bytes int
	// Prompt asks for the look, and states its limits.
	Prompt string
}

func (c Caller) policy() Policy {
	if c.Policy == (Policy{}) {
		return FirstPolicy()
	}
	return c.Policy
}
