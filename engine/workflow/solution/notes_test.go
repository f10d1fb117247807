package solution

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

func commented(choice, comment string) gates.Answer {
	return gates.Answer{Choices: []string{choice}, Comments: []gates.Comment{{Text: comment}}}
}

func TestPromise8_ADismissalHoldsThroughLaterRounds(t *testing.T) {
	const (
		issue  = "A shop with no endpoint gets nothing."
		reason = "we have no such shops"
	)
	s := newSample(t, slicing)
	s.objects("/coverage/|/final/", objection{issue: issue})
	s.objects("/slices/1/check/", objection{issue: "Shops that lack endpoints are left out.", about: slicesPart, sameAs: "F1"})
	at := s.start()
	s.At(at, "check-escalation")
	s.Equal(len(s.callsIn(func() { at = s.AnswerText(at, "dismiss", reason) })), 0)
	s.At(at, "design-approval", "approve", "request-changes", "re-roll", "amend", "edit")

	at = s.AnswerText(at, "request-changes", "Partition the table.")
	s.At(at, "design-approval")
	at = s.Answer(at, "re-roll")
	s.At(at, "design-approval")
	at = s.Answer(at, "approve")
	s.At(at, "slice-approval")
	got := s.finish(s.Answer(at, "approve"))
	s.Equal(len(got.Findings), 1)
	s.Equal(got.Findings[0].State, "dismissed")
	s.Equal(got.Checks["coverage"].Verdict, "PASS")
	s.Contains(s.Read(designFile), "Dismissed F1: "+reason)

	for _, step := range []string{"design/2/candidate/", "design/2/coverage/", "design/3/coverage/", "/assessor/", "/slices/1/check/", "/final/"} {
		s.Contains(s.given(step, "rulings"), issue, reason)
	}
	s.Lacks(s.Model.Prompt("design/3/candidate/"), reason)
}

func TestAFindingThatIsDismissedAtAnApprovalIsNoKnownLimit(t *testing.T) {
	s := newSample(t)
	s.objects("/coverage/", objection{issue: "The page is slow.", grade: review.ShouldMend})
	s.objects("/coverage/", objection{issue: "The job is slow.", grade: review.ShouldMend})
	at := s.AnswerText(s.start(), "dismiss", "nobody minds")
	s.At(at, "finding-pick", "F1", "F2", "back")
	at = s.Answer(at, "F2")
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Open findings F1\n")
	s.Equal(s.finish(at).Totals.DesignRounds, 1)
	s.Contains(s.Read(designFile), "Found in review (F1)", "Dismissed F2: nobody minds")
	s.Lacks(s.Read(designFile), "Found in review (F2)")
}

func TestPromise8_ACommentOnAnApprovalReachesAllLaterWork(t *testing.T) {
	const (
		onDesign = "Mind the index on next_try_at."
		onSlices = "S3 ships last."
	)
	s := newSample(t, slicing, twoSeats, guesses)
	at := s.Give(s.start(), commented("approve", onDesign))
	s.Finish(s.Give(at, commented("approve", onSlices)))
	for _, c := range s.Model.Made("/slices/") {
		s.Contains(material(c.Prompt(), "comments"), onDesign)
	}
	for _, step := range []string{"/triage", "/final/.*requirements", "/final/.*code"} {
		s.Contains(s.given(step, "comments"), onSlices)
	}
	s.Contains(s.given("/final/.*code", "rulings"), "Test-mode events need no retries", "was rejected")
}

func TestPromise8_OnlyTheAuthorsOfAReRollStartWithoutTheNotes(t *testing.T) {
	const (
		request = "Lease for longer."
		comment = "I dislike polling."
	)
	s := newSample(t, rivals, slicing)
	at := s.Give(s.AnswerText(s.start(), "amend", request), commented("re-roll", comment))
	s.Answer(s.Answer(at, "approve"), "re-roll")
	for _, author := range []string{"design/3/candidate/c1", "design/3/candidate/c2", "design/3/elaborate", "slices/2/assessor/"} {
		s.Lacks(s.Model.Prompt(author), request, comment)
	}
	for _, step := range []string{"design/3/selector/", "design/3/ranking/", "design/3/coverage/", "slices/1/assessor/", "slices/2/check/"} {
		s.Contains(s.Model.Prompt(step), request, comment)
	}
}

func TestTriageSeesTheDesign(t *testing.T) {
	s := newSample(t, guesses)
	s.startUntil("locked-conflict")
	s.Contains(s.given("/triage", "design"), "A worker takes a row for 60 seconds")
}
