package solution

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// These follow a finding from one check into another, where it could be lost or miscounted.

func TestAnAuthorCannotCloseAFindingAboutBuildingInOnePiece(t *testing.T) {
	const issue = "The migration and its reader ship together, and rows are lost."
	s := newSample(t)
	s.objects("/final/", objection{issue: issue, about: slicesPart})
	s.Model.Says("/slices/2/amend", `{"responses":[{"finding":"F1","action":"disputed","note":"Scripted."}],`+
		`"slices":[],"dropped":[],"notes":"Scripted: one piece.","assumptions":[]}`)
	at := s.Answer(s.startUntil("check-escalation"), "fix")
	s.At(at, "slice-approval")
	s.Contains(s.view(at, "findings"), issue, "The author disputes it")
	at = s.Answer(at, "approve")
	s.At(at, "check-escalation")
	s.Contains(s.view(at, "findings"), issue)
}

func TestAKnownLimitDoesNotHideAGraverFinding(t *testing.T) {
	s := newSample(t)
	s.objects("/coverage/", objection{issue: "The log is noisy.", grade: review.ShouldMend})
	s.objects("/final/", objection{issue: "The log holds signing secrets.", sameAs: "F1"})
	s.Contains(s.view(s.startUntil("check-escalation"), "findings"), "F2 · must be mended", "The log holds signing secrets.")
}

func TestAFindingAboutTheRankingDoesNotHideOneAboutTheDesign(t *testing.T) {
	s := newSample(t, rivals)
	s.objects("/ranking/", objection{issue: "Both rivals lose rows.", about: rankingPart, grade: review.ShouldMend})
	s.objects("/coverage/", objection{issue: "It loses rows.", sameAs: "F1", grade: review.ShouldMend})
	s.Contains(s.view(s.startUntil("design-approval"), "design"), "It loses rows.")
	s.Equal(s.given("/coverage/check/1/checker/", "earlier findings"), "")
}

// failsHardGates has the author at that step say that the design fails them.
func (s *sample) failsHardGates(step string, tests ...string) {
	var edits []string
	for _, test := range tests {
		edits = append(edits, `{"test":"`+test+`","grounds":"Scripted: it does.","passed":false}`)
	}
	s.Model.Swaps(step, `"hard_gates":\[\]`, `"hard_gates":[`+strings.Join(edits, ",")+`]`)
}

func TestEachFailedHardGateOfEachDesignIsAFinding(t *testing.T) {
	s := newSample(t)
	s.failsHardGates("design/1/elaborate", abstractionTest, responsibilityTest)
	s.failsHardGates("design/2/elaborate", abstractionTest)
	at := s.start()
	s.Contains(s.view(at, "findings"), "The abstraction test fails", "The responsibility test fails")
	at = s.AnswerText(at, "dismiss", "F1 and F2: those names are ours")
	s.At(at, "design-approval")
	at = s.Answer(at, "re-roll")
	s.At(at, "check-escalation")
	s.Contains(s.view(at, "findings"), "F3 · must be mended", "The abstraction test fails")
}

func TestADecisionAboutTheRankingReachesTheDesignsAuthor(t *testing.T) {
	const decision = "Keep the winner, but take the other's single loop."
	s := newSample(t, rivals)
	s.objects("/ranking/check/1/", objection{issue: "Simple or fair?", about: rankingPart, grade: review.OperatorDecides})
	s.At(s.AnswerText(s.startUntil("check-escalation"), "decide", decision), "design-approval")
	s.Contains(s.given("/elaborate/", "rulings"), decision)
}

func TestACheckThatUpholdsALateFindingIsNotShownAsPassed(t *testing.T) {
	s := newSample(t)
	s.objects("/final/|design/2/coverage/", objection{issue: "Rows are lost."})
	at := s.Answer(s.startUntil("check-escalation"), "fix")
	s.Equal(at.Gate.Title, "Coverage check did not pass")
	at = s.Answer(at, "proceed")
	s.At(at, "design-approval")
	s.Contains(s.view(at, "checks"), "Coverage check did not pass", "Rows are lost.")
	s.Lacks(at.Shown(), "Coverage check passed")
}

func TestTheDesignGateOffersNoChoiceAboutTheSlicesFindings(t *testing.T) {
	s := newSample(t, slicing)
	s.objects("/slices/1/final/", objection{issue: "Rows are lost."})
	s.objects("/slices/1/final/", objection{issue: "S2 cannot be built first.", about: slicesPart})
	at := s.Answer(s.startUntil("check-escalation"), "fix")
	s.At(at, "design-approval", "approve", "request-changes", "re-roll", "amend", "edit")
	s.Lacks(at.Shown(), "Open findings")
}

func TestAGapThatIsClosedLaterIsNoLongerAKnownLimit(t *testing.T) {
	s := newSample(t)
	s.Model.Swaps("design/1/elaborate", `\{"requirement":"R2".*?\}`,
		`{"requirement":"R2","how":"It needs a broker.","decisions":[],"status":"gap","from_candidate":"none"}`)
	s.Model.Swaps("design/2/amend", `"coverage_map":\[\]`,
		`"coverage_map":[{"requirement":"R2","how":"Now met.","decisions":[],"status":"covered","from_candidate":"none"}]`)
	s.objects("design/1/slices/1/final/", objection{issue: "Rows are lost."})
	at := s.Until(s.Answer(s.startUntil("check-escalation"), "proceed"), "check-escalation")
	got := s.finish(s.Answer(at, "fix"))
	s.Equal(got.Findings[0].State, "mended")
	s.Contains(s.Read(designFile), "Now met.")
	s.Lacks(s.Read(designFile), "ESCALATE", "left as it is")
}

func TestTheSliceGateSaysThatApprovingLeavesABlockingFindingOpen(t *testing.T) {
	s := newSample(t, slicing)
	s.objects("/slices/1/check/1/|/final/", objection{issue: "Rows are lost."})
	at := s.startUntil("slice-approval")
	s.Contains(at.Gate.Why, "the final check takes up F")
	s.At(s.Answer(at, "approve"), "check-escalation")
}

func TestASilentSeatIsAskedAgainWhereNoMendIsDue(t *testing.T) {
	s := newSample(t)
	s.Model.Says("/final/check/1/", `{"examined":"Scripted: nothing.","rulings":[],"findings":[],"verdict":"could_not_check"}`)
	at := s.Answer(s.startUntil("slice-approval"), "approve")
	s.Ended(at, gates.Done, "")
	s.Equal(s.Model.Count("/final/check/2/"), 1)
}

func TestOnlyANewAndGraveFaultEarnsTheSpareMend(t *testing.T) {
	for name, c := range map[string]struct {
		rounds string
		grade  review.Grade
		breaks string
		mends  int
		gate   string
	}{
		"it is mended":            {rounds: "2", grade: review.Blocks, mends: 2, gate: "design-approval"},
		"it stands":               {rounds: "[23]", grade: review.Blocks, mends: 2, gate: "check-escalation"},
		"it breaks a requirement": {rounds: "2", grade: review.ShouldMend, breaks: "R2", mends: 2, gate: "design-approval"},
		"it does not block":       {rounds: "2", grade: review.ShouldMend, mends: 1, gate: "design-approval"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSample(t, flaw)
			s.objects("/coverage/check/"+c.rounds+"/", objection{issue: "Pending events are deleted too.", grade: c.grade, requirement: c.breaks})
			s.objects("/coverage/check/3/", objection{issue: "Resent events are slow.", grade: review.ShouldMend})
			s.At(s.start(), c.gate)
			s.Equal(s.Model.Count("/revise"), c.mends)
		})
	}
}

func TestAFindingThatTheAuthorLeavesToTheOperatorIsPutToThem(t *testing.T) {
	s := newSample(t)
	s.objects("/coverage/", objection{issue: "Quiet pushes raise a notice.", grade: review.ShouldMend})
	s.objects("/coverage/check/2/", objection{issue: "The mend loses rows."})
	s.Model.Swaps("/coverage/check/1/revise", `"action":"disputed"`, `"action":"for_the_operator"`)
	s.changes("/coverage/check/1/revise", swap{In: "description.1", New: "It says so."})
	at := s.start()
	s.Equal(at.Gate.Title, "Coverage check: yours to decide")
	s.Contains(s.view(at, "findings"), "F1 · yours to decide")
	s.Contains(s.given("/coverage/check/2/revise", "findings"), "The mend loses rows.")
	s.Lacks(s.given("/coverage/check/2/revise", "findings"), "Quiet pushes")
}
