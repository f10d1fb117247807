package solve

import (
	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	rev      revision
	run      *engine.Run
	caller   agent.Caller
	means    Means
	input    Input
	grounded agent.Grounded

	tree workspace
	// whole is what the attempts that stand have changed.
	whole whole

	criterion criterion
	// failure is the criterion's latest output.
	failure  string
	redLines []*redLine
	// lineCount is the highest id that a red line has had.
	lineCount int
	checks    []lineCheck

	reading reading

	plans []*plan
	// draft is the plan that waits at its gate.
	draft *plan
	// planCount starts again after an escalation.
	planCount   int
	attempts    []*attempt
	constraints []constraint
	// directions are what the operator has said since the start.
	directions []string

	// always holds the commands that may run unasked.
	always map[string]bool
	// blanket is applyAll or skipAll, once the operator has chosen one.
	blanket   string
	approvals []string
	// answered says, by a request's subject, whether the operator allowed it.
	answered map[string]bool
	// refusals name what was not allowed, for later calls.
	refusals []string
	// hasAsked is true once the session has opened a gate of its own.
	hasAsked bool
	// filesBefore are those that the attempt in hand started from, if the work is a slice.
	filesBefore []string
	// foundBuilt is what a planner said who saw nothing left of the slice to build.
	foundBuilt string

	pauses, escalations int
	// report is that of the latest escalation.
	report string
	// diagnosis says what blocks the work, until the operator has answered it.
	diagnosis string
	notes     []string
	// emptied names the files that commands find empty, if there are any.
	emptied string
	// ending is goOn until the work is over.
	ending verdict
	// windUp says why the session was ended from outside, and unfit why it could not begin.
	windUp engine.WindUp
	unfit  *gates.Error

	phase phase
	// mayAudit is nil until this process has looked.
	mayAudit *bool
	lastRan  ran
	// lastOutput is that of the latest command, which may still be running.
	lastOutput string
}

func (s *session) achieved() bool { return s.ending == reached }

// note adds a line to the summary.
func (s *session) note(text string) { s.notes = append(s.notes, text) }
