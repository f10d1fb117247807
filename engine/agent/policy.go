package agent

// A Policy bounds a judgment. Replay follows its limits to find the steps that a journal
// holds, so each revision of a workflow keeps one policy for good.
type Policy struct {
	// Repairs is how often an invalid reply goes back.
	Repairs int
	// Look is that of revision 1, where a reply is asked for apart from the look. It
	// counts only while Reading is not set.
	Look    Look
	Reading Reading
}

// Reading bounds a look that shares its conversation with the reply.
type Reading struct {
	// Turns is how many a task gets unless it names its own number, and Calls is how
	// many tools one turn may use.
	Turns, Calls int
	// Bytes is how much each turn adds to what may be read in all, if the window has room.
	Bytes int
}

func (p Policy) readsAndReplies() bool { return p.Reading != Reading{} }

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
