package solution

import (
	"strings"
	"testing"

	"gatehouse/internal/workflow/shared/review"
)

func TestTheAuthorMendsBeforeTheOperatorIsAsked(t *testing.T) {
	s := newSample(t, flaw, twoSeats)
	at := s.start()
	s.At(at, "design-approval", "approve", "request-changes", "re-roll", "amend", "edit")
	s.Contains(s.given("/coverage/check/1/revise", "findings"), "F1 [blocks", "Failed events are never deleted")
	s.Contains(s.view(at, "design"), "deletes every event after thirty days")
	s.Contains(at.Shown(), "Coverage check passed, 1 mended")

	rechecks := s.Model.Made("/coverage/check/2/")
	s.Equal(len(rechecks), 1)
	s.Equal(rechecks[0].Step, "design/1/coverage/check/2/checker/code")
	s.Contains(material(rechecks[0].Prompt(), "open findings"), "Failed events are never deleted", "Clean-up goes by age alone.")
	removed, added := changedLines(material(rechecks[0].Prompt(), "change"))
	s.Equal(len(removed), 1)
	s.Equal(len(added), 1)
	s.Contains(removed[0], "deletes delivered events")
	s.Contains(added[0], "deletes every event")
	s.Equal(s.given("/coverage/check/1/checker/code", "change"), "")
}

// changedLines returns those that a diff takes out, and those that it puts in.
func changedLines(diff string) (removed, added []string) {
	_, hunks, _ := strings.Cut(diff, "@@")
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '-':
			removed = append(removed, line)
		case '+':
			added = append(added, line)
		}
	}
	return removed, added
}

func TestMendSaysHowOftenTheAuthorTriesFirst(t *testing.T) {
	for _, c := range []struct {
		name  string
		mend  int
		grade review.Grade
	}{
		{name: "never", mend: 0, grade: review.Blocks},
		{name: "never, for a lesser finding", mend: 0, grade: review.ShouldMend},
		{name: "three times", mend: 3, grade: review.Blocks},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSample(t)
			s.input.Mend = &c.mend
			s.objects("/coverage/", objection{issue: "The page leaks.", grade: c.grade})
			s.At(s.start(), "check-escalation")
			s.Equal(s.Model.Count("/revise"), c.mend)
		})
	}
}

func TestWhatAMendBrokeIsANewFinding(t *testing.T) {
	s := newSample(t, flaw)
	s.objects("/coverage/check/[23]/", objection{issue: "Pending events are now deleted too."})
	at := s.start()
	s.At(at, "check-escalation")
	s.Contains(s.view(at, "findings"), "F2 · must be mended", "Pending events are now deleted too.", "F1 · mended")
}

func TestALesserFindingThatStandsBecomesAKnownLimitOnApproval(t *testing.T) {
	const issue = "The page is slow with a million rows."
	s := newSample(t)
	s.objects("/coverage/", objection{issue: issue, grade: review.ShouldMend})
	at := s.start()
	s.At(at, "design-approval", "approve", "request-changes", "re-roll", "amend", "edit", "fix", "dismiss")
	s.Equal(s.Model.Count("/revise"), 1)
	s.Contains(s.view(at, "design"), issue)

	got := s.finish(at)
	s.Equal(got.Checks["coverage"].Verdict, "PASS")
	s.Equal(got.Findings[0].State, "known_limit")
	s.Contains(s.Read(designFile), "Found in review (F1), and left as it is: "+issue)
}

func TestAFindingCanBeFixedFromTheApproval(t *testing.T) {
	const issue = "The page is slow with a million rows."
	s := newSample(t)
	s.objects("design/1/coverage/", objection{issue: issue, grade: review.ShouldMend})
	s.changes("design/2/amend$", swap{In: "description.1", New: "The page shows fifty rows at a time."})
	at := s.Answer(s.start(), "fix")
	s.At(at, "design-approval", "approve", "request-changes", "re-roll", "amend", "edit")
	s.Contains(s.given("design/2/amend", "findings"), issue)
	s.Equal(s.finish(at).Findings[0].State, "mended")
}

func TestOnlyARealChoiceIsLeftForTheOperator(t *testing.T) {
	const decided = "Keep them, as failed."
	s := newSample(t, traps, twoSeats, repository)
	at := s.start()
	s.At(at, "check-escalation")
	s.Equal(at.Gate.Title, "Coverage check: yours to decide")
	s.Contains(at.Shown(), "Findings 1 open, 1 mended", "`parcelpost/webhooks.py:24-26` `except OSError as error:`")

	at = s.AnswerText(at, "decide", decided)
	s.At(at, "design-approval")
	s.Contains(s.given("/coverage/check/2/revise", "findings"), decided)
	s.Finish(at)
	s.Contains(s.given("/final/.*/checker/", "rulings"), decided)
	s.Contains(s.Read(designFile), "Decided F1: "+decided)
}

func TestASeatThatAnswersWhenAskedAgainLetsTheWorkPass(t *testing.T) {
	s := newSample(t, twoSeats)
	s.Model.Says("/coverage/check/1/checker/code", "Looks fine to me.")
	at := s.start()
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Coverage check passed")
	s.Equal(s.given("/coverage/check/2/checker/code", "change"), "")
}

func TestPromise3_ALookAtAnAmendmentDoesNotMakeUpForASilentSeat(t *testing.T) {
	s := newSample(t)
	s.Model.Swaps("design/1/coverage/", `"sound"`, `"could_not_check"`)
	at := s.AnswerText(s.Answer(s.start(), "proceed"), "amend", "Lease for longer.")
	s.At(at, "design-approval")
	s.Equal(s.finish(at).Checks["coverage"].Verdict, "ESCALATE")
}

func TestEachFailedHardGateIsAFindingOfItsOwn(t *testing.T) {
	s := newSample(t)
	s.Model.Swaps("/candidate/c1$", `"passed":true`, `"passed":false`)
	s.Model.Swaps("/candidate/c1$", `"passed":true`, `"passed":false`)
	at := s.AnswerText(s.start(), "dismiss", "F1: the names are ours")
	s.At(at, "check-escalation")
	s.Contains(s.view(at, "findings"), "F2 · must be mended", "The responsibility test fails")
}
