package design

import (
	"gatehouse/internal/recordtitle"
)

// The headings of the sections that record format 2 adds, beside those in recordtitle.
const (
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
		rulingsTitle:                     &a.Rulings,
		recordtitle.KnownLimits:          &a.KnownLimits,
		assumptionsTitle:                 &a.Assumptions,
		recordtitle.RejectedAlternatives: &a.RejectedAlternatives,
		recordtitle.BehaviourChanges:     &a.BehaviourChanges,
		recordtitle.FailureAndRollback:   &a.FailureAndRollback,
		recordtitle.TestPlan:             &a.TestPlan,
		changeLogTitle:                   &a.ChangeLog,
		commentsTitle:                    &a.Comments,
	}
}
