package gates

import "time"

// An Event is something that a running session tells its front end: a
// Timeline, Lane, ToolUsed, Notice, Board, Usage, Opened or, last of all, State.
type Event interface{ event() }

// Timeline names a workflow's stages and the one that it is in.
type Timeline struct {
	Stages  []string
	Current int
	// Flagged stages were left behind with something unresolved.
	Flagged []int
	// Pause says what the operator can do by pausing here, if anything.
	Pause string
}

// A Board is what a workflow keeps on screen while it works.
type Board struct{ Views []View }

// A Lane is the latest picture of one model call. The calls of one judgment share
// a Key, and follow one another.
type Lane struct {
	Key, Role, Model string
	// Purpose is the heading that the cost is summed under.
	Purpose string
	Started time.Time
	// Ended is zero while the call runs.
	Ended time.Time
	// Tokens counts the reply so far. It is an estimate until the call ends.
	Tokens int
	// Words is the end of the reply so far, or what the call is waiting for.
	Words string
	// Said is the whole reply so far, or the end of a very long one, laid out for reading. A line may
	// start with an indent, and then with a label that LabelEnd follows.
	Said string
	// Problem says why a call that has ended was of no use.
	Problem string
	// Output is a command's, while it runs.
	Output Output
}

// LabelEnd parts a label from its words in Lane.Said, which has no other tab.
const LabelEnd = ":\t"

// ToolUsed says that the model of a lane has read, searched or done something.
type ToolUsed struct {
	// Lane is the lane's Key, and What is a line such as "read main.go:10-40".
	Lane, What string
}

// Output is the end of what a command has printed.
type Output struct {
	// Tail holds its latest whole lines, and Lines counts all that it has had.
	Tail  string
	Lines int
}

// A Notice is a result worth a line, such as a check's verdict.
type Notice struct {
	Text    string
	Warning bool
}

// Opened says that a gate waits for its answer.
type Opened struct {
	Gate   Gate
	Unsent Unsent
	Asides []Aside
	// Surprise is true for a gate that cuts in, and is not the expected next question.
	Surprise bool
	// Untaken is true when it cuts in ahead of an answer, which therefore does not count.
	Untaken bool
}

func (Timeline) event() {}
func (Lane) event()     {}
func (ToolUsed) event() {}
func (Notice) event()   {}
func (Board) event()    {}
func (Usage) event()    {}
func (Opened) event()   {}
func (State) event()    {}
