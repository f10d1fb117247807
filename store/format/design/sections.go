package design

// The headings of the sections that record format 2 adds.
const (
	SketchesTitle             = "Data and Interfaces"
	BehaviourChangesTitle     = "Changes to Existing Behaviour"
	FailureAndRollbackTitle   = "Failure and Rollback"
	RejectedAlternativesTitle = "Rejected Alternatives"
	KnownLimitsTitle          = "Known Limits"
	TestPlanTitle             = "Test Plan"

	rulingsTitle   = "Operator's Rulings"
	evidenceTitle  = "Evidence for the Decisions"
	findingsTitle  = "Findings"
	handEditsTitle = "Hand Edits"
)

// The headings that both formats have.
const (
	descriptionTitle  = "Chosen Solution Description"
	architectureTitle = "Architecture Decisions"
	uxTitle           = "UX Decisions"
	assumptionsTitle  = "Assumptions"
	coverageTitle     = "Coverage Map"
	changeLogTitle    = "Change Log"
	unresolvedTitle   = "Unresolved Findings"
	slicesTitle       = "Slices (from B2)"
	verificationTitle = "Verification"
	candidatesTitle   = "Candidates"
	commentsTitle     = "Comments"
	auditTrailTitle   = "Audit Trail"
	approvalTitle     = "Approval"
)

// plainLists returns the sections that are a list of sentences, by their headings.
func (a *Alternative) plainLists() map[string]*[]string {
	return map[string]*[]string{
		rulingsTitle:              &a.Rulings,
		KnownLimitsTitle:          &a.KnownLimits,
		assumptionsTitle:          &a.Assumptions,
		RejectedAlternativesTitle: &a.RejectedAlternatives,
		BehaviourChangesTitle:     &a.BehaviourChanges,
		FailureAndRollbackTitle:   &a.FailureAndRollback,
		TestPlanTitle:             &a.TestPlan,
		changeLogTitle:            &a.ChangeLog,
		commentsTitle:             &a.Comments,
	}
}
