package solution

import (
	"strings"
	"testing"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/review"
)

const (
	longerLease = "Lease for 90 seconds."
	// noChange is an author's reply that leaves the design as it is.
	noChange = `{"contradicts":[],"swaps":[],"entries":[],"architecture_decisions":[],"ux_decisions":[],"sketches":[],"dropped":[],` +
		`"hard_gates":[],"coverage_map":[],"change_log":["Leases: as you asked."]}`
)

// lengthensTheLease has the author at that step change one number, and nothing else.
func (s *sample) lengthensTheLease(step string) {
	s.Model.Says(step, noChange)
	s.changes(step, swap{In: "Leases", Old: "60 seconds", New: "90 seconds"})
}

func TestAmendingTheDesignChangesWhatWasAskedAndNothingElse(t *testing.T) {
	s := newSample(t, rivals, twoSeats, repository)
	s.lengthensTheLease("design/2/amend")
	s.Model.On("design/2/", usesEveryTurn)
	before := s.start()
	var at testkit.Stop
	calls := s.callsIn(func() { at = s.AnswerText(before, "amend", longerLease) })
	s.At(at, "design-approval")
	s.Equal(len(calls), 4)
	s.Equal(s.given("design/2/amend", "request"), longerLease)
	s.Equal(s.given("design/2/coverage/", "request"), longerLease)
	_, added := changedLines(s.given("design/2/coverage/", "change"))
	s.Equal(len(added), 1)
	s.Contains(added[0], "90 seconds")

	s.Equal(s.view(at, "design"), strings.Replace(s.view(before, "design"), "60 seconds", "90 seconds", 1))
	s.Equal(s.view(at, "coverage"), s.view(before, "coverage"))
	s.Equal(s.view(at, "candidates"), s.view(before, "candidates"))
	s.Contains(s.view(at, "coverage"), "Clean-up")
	s.Contains(s.view(at, "change-log"), "Event id: taken from candidate c1", "Leases: as you asked.")
	s.Contains(s.Read(designFile), "for 90 seconds", "pulled-from-candidate-1", "Event id: taken from candidate c1")
}

func TestAnAmendmentThatChangesNothingSaysSoAndIsNotChecked(t *testing.T) {
	s := newSample(t)
	s.Model.Says("design/2/amend", noChange)
	at := s.start()
	s.Equal(s.callsIn(func() { at = s.AnswerText(at, "amend", longerLease) }), []string{"design/2/amend"})
	s.Contains(at.Shown(), "Nothing changed Leases: as you asked.", "Coverage check passed")
}

func TestAfterAnAmendmentOnlyAFindingThatBlocksIsMendedUnasked(t *testing.T) {
	for grade, mends := range map[review.Grade]int{review.Blocks: 1, review.ShouldMend: 0} {
		t.Run(string(grade), func(t *testing.T) {
			s := newSample(t)
			s.objects("design/2/coverage/check/1/", objection{issue: "The lease outlasts a deploy.", grade: grade})
			at := s.AnswerText(s.start(), "amend", longerLease)
			s.At(at, "design-approval")
			s.Contains(at.Shown(), "The lease outlasts a deploy.")
			s.Equal(s.Model.Count("/revise"), mends)
		})
	}
}

func TestAmendingTheSlicesChangesWhatWasAskedAndNothingElse(t *testing.T) {
	const request = "Verify it on staging."
	s := newSample(t, slicing, twoSeats, repository)
	s.Model.On("slices/2/(amend|check)", usesEveryTurn)
	before := s.startUntil("slice-approval")
	draft := s.Read(designFile)
	var at testkit.Stop
	calls := s.callsIn(func() { at = s.AnswerText(before, "amend", request) })
	s.At(at, "slice-approval")
	s.Equal(len(calls), 4)
	s.Equal(s.Read(designFile), draft)

	was := s.rows(before, "slices")
	now := s.rows(at, "slices")
	last := len(was) - 1
	s.Equal(now[:last], was[:last])
	s.Contains(now[last], request)
	_, added := changedLines(s.given("slices/2/check/", "change"))
	s.Equal(len(added), 1)
	s.Contains(added[0], request)
}

func TestALateFindingGoesTheCheapWay(t *testing.T) {
	const issue = "A lease of 60 seconds runs out during a deploy."
	s := newSample(t, rivals, twoSeats, slicing)
	s.objects("design/1/.*/final/.*code", objection{issue: issue})
	s.changes("design/2/amend", swap{In: "Leases", Old: "60 seconds", New: "90 seconds"})
	at := s.startUntil("Final check")
	calls := s.callsIn(func() {
		at = s.Answer(at, "fix")
		s.At(at, "design-approval")
		at = s.Answer(at, "approve")
		s.At(at, "slice-approval")
		at = s.Answer(at, "approve")
	})
	s.Equal(calls, []string{
		"design/2/amend", "design/2/coverage/check/1/checker/both",
		"design/2/slices/1/amend", "design/2/slices/1/check/1/checker/both",
		"design/2/slices/1/final/check/1/checker/both",
	})
	s.Contains(s.given("design/2/slices/1/amend", "change to the design"), "90 seconds")
	s.Contains(s.given("design/2/.*/final/", "change"), "90 seconds")
	got := s.finish(at)
	s.Equal(len(got.Slices), 6)
	s.Equal(got.Checks["final_output"].Verdict, "PASS")
}

func TestAFaultInTheDesignThatTheSlicesShowIsLeftToTheFinalCheck(t *testing.T) {
	const issue = "No slice can build this, since the table has no lease column."
	s := newSample(t, slicing)
	s.objects("/slices/1/", objection{issue: issue, about: designPart})
	at := s.startUntil("slice-approval")
	s.Equal(s.Model.Count("/revise"), 0)
	s.Contains(s.view(at, "findings"), issue)
	at = s.Answer(at, "approve")
	s.At(at, "check-escalation")
	s.Equal(at.Gate.Title, "Final check did not pass")
	s.Contains(s.given("/final/", "open findings"), issue)
}

func TestAReplacedAssumptionGoesTheCheapWay(t *testing.T) {
	s := newSample(t, rivals, twoSeats, slicing, guesses)
	at := s.Answer(s.Answer(s.startUntil("assumptions"), "review"), "A1")
	at = s.AnswerText(at, "other", "About 200 a second.")
	calls := s.callsIn(func() { at = s.Answer(at, "send-back") })
	s.Equal(calls, []string{"design/2/amend", "design/2/coverage/check/1/checker/both"})
	s.Contains(s.view(at, "coverage"), "About 200 a second.")

	s.Equal(len(s.finish(at).Slices), 6)
	s.Equal(s.Model.Count("design/2/.*/(assess|consolidate)"), 0)
}

// The session has one amendment, and one mend each of the design and of the slices.
func TestASessionKeepsToItsCallsWhenModelsUseEveryTurn(t *testing.T) {
	for _, c := range []struct {
		rigor            verify.Rigor
		candidates, most int
	}{
		{rigor: verify.Standard, candidates: 2, most: 50},
		{rigor: verify.Light, candidates: 1, most: 25},
	} {
		t.Run(string(c.rigor), func(t *testing.T) {
			s := newSample(t, repository, openQuestion, flaw, slicing, guesses)
			s.input.Rigor = c.rigor
			s.input.Capable = c.candidates - 1
			s.objects("/slices/1/check/1/", objection{issue: "No slice edits the test.", about: slicesPart})
			s.Model.On("", usesEveryTurn)
			keys := s.callsIn(func() { s.Finish(s.AnswerText(s.startUntil("design-approval"), "amend", longerLease)) })

			s.Contains(strings.Join(keys, "\n"), "survey/turn/4", "coverage/check/1/revise/turn/", "slices/1/check/1/revise/turn/")
			if len(keys) > c.most {
				t.Errorf("it took %d calls, and may take %d:\n%s", len(keys), c.most, strings.Join(keys, "\n"))
			}
		})
	}
}

func TestAnAmendmentAgainstALockedFieldIsPutToTheOperator(t *testing.T) {
	const request = "Use Kafka, and lengthen the lease."
	conflict := func(t *testing.T) (*sample, testkit.Stop) {
		t.Helper()
		s := newSample(t)
		s.Model.Swaps("design/2/amend$", `"contradicts":\[\]`, `"contradicts":["R2"]`)
		s.changes("design/2/amend$", swap{In: "description.1", New: "Kafka holds them."})
		s.changes("design/2/amend/within$", swap{In: "description.1", New: "The lease is longer."})
		at := s.AnswerText(s.start(), "amend", request)
		s.At(at, "locked-conflict", "revise", "reject", "override")
		s.Contains(s.view(at, "conflict"), "You asked", request, "add no message broker")
		s.Lacks(s.Read(designFile), "Kafka")
		return s, at
	}
	t.Run("override", func(t *testing.T) {
		s, at := conflict(t)
		calls := s.callsIn(func() { at = s.Answer(at, "override") })
		s.Equal(calls, []string{"design/2/coverage/check/1/checker/both"})
		s.Contains(s.view(at, "design"), "Kafka holds them.")
		s.Contains(at.Shown(), "Overridden R2 of the Guiding Policy")
		s.Contains(s.view(at, "coverage"), "The operator overrode it: "+request)
		got := s.finish(at)
		s.Contains(s.given("/final/", "rulings"), "The request", "overrides the Guiding Policy")
		s.Equal(got.Totals.Overrides[0].Assumption, request)
		s.Equal(got.Totals.Counts["category_iii"], 0)
		s.Contains(s.Read(designFile), `The request "`+request+`" overrides the Guiding Policy`)
	})
	t.Run("reject", func(t *testing.T) {
		s, at := conflict(t)
		at = s.Answer(at, "reject")
		s.Contains(s.given("/amend/within", "rulings"), "only where it contradicts a fixed requirement")
		s.Contains(s.view(at, "design"), "The lease is longer.")
		s.Lacks(s.view(at, "design"), "Kafka holds")
		s.Equal(len(s.finish(at).Totals.Overrides), 0)
	})
	t.Run("revise", func(t *testing.T) {
		s, at := conflict(t)
		at = s.Answer(at, "revise")
		s.Ended(at, gates.Stopped, "")
		s.Contains(at.Outcome.Handoff.Text, request)
	})
}

func TestAnAmendmentBeatsAnyOtherRequirementAndTheRecordSaysSo(t *testing.T) {
	const request = "Keep payloads for ninety days."
	s := newSample(t)
	s.Model.Swaps("design/2/amend$", `"contradicts":\[\]`, `"contradicts":["R15"]`)
	at := s.AnswerText(s.start(), "amend", request)
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Overridden R15 of the Q&A")
	s.Equal(len(s.finish(at).Totals.Overrides), 0)
	s.Contains(s.Read(designFile), "- Requested change 1: "+request, "The operator overrode it: "+request, `The request "`+request+`" overrides the Q&A`)
}

func TestAnAmendmentOverridesEveryRequirementThatItIsAgainst(t *testing.T) {
	const request = "Use Kafka, and keep payloads for ninety days."
	conflict := func(t *testing.T) (*sample, testkit.Stop) {
		t.Helper()
		s := newSample(t)
		s.Model.Swaps("design/2/amend$", `"contradicts":\[\]`, `"contradicts":["R15","R2","R1","R2"]`)
		s.Model.Swaps("design/2/amend/within$", `"contradicts":\[\]`, `"contradicts":["R15"]`)
		at := s.AnswerText(s.start(), "amend", request)
		s.At(at, "locked-conflict")
		at = s.Answer(at, "override")
		s.At(at, "locked-conflict")
		s.Contains(s.view(at, "conflict"), "add no message broker")
		return s, at
	}
	for second, overrides := range map[string]int{"override": 3, "reject": 2} {
		t.Run(second, func(t *testing.T) {
			s, at := conflict(t)
			at = s.Answer(at, second)
			s.At(at, "design-approval")
			s.Equal(strings.Count(s.view(at, "coverage"), "The operator overrode it"), overrides)
			s.Contains(at.Shown(), "R1 of the Guiding Policy", "R15 of the Q&A")
		})
	}
}
