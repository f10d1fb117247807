// Package recordtitle owns the headings of a design file that its exports use too.
package recordtitle

// Only record format 2 has these sections.
const (
	Sketches             = "Data and Interfaces"
	BehaviourChanges     = "Changes to Existing Behaviour"
	FailureAndRollback   = "Failure and Rollback"
	RejectedAlternatives = "Rejected Alternatives"
	KnownLimits          = "Known Limits"
	TestPlan             = "Test Plan"
)
