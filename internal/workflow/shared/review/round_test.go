package review

import (
	"strings"
	"testing"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/internal/testkit"
)

// hearingOf returns one by the two standard seats, before its first round.
func hearingOf(l *Ledger) *hearing {
	check := Check{
		Name: checkName, Panel: Panel(verify.Standard, verify.CheckClass), Ledger: l,
		Parts: []string{"design"}, Settled: "ranking", Later: "Final", Required: map[string]string{"R1": "Lose no event."},
	}
	return check.begin(agent.Caller{}, Subject{Text: "the work"}, Baseline{})
}

func TestASeatCannotAcceptWhatOnlyTheOperatorCan(t *testing.T) {
	for _, c := range []struct {
		grade  Grade
		ruling string
		want   state
	}{
		{grade: Blocks, ruling: "mended", want: mended},
		{grade: Blocks, ruling: "mistaken", want: mistaken},
		{grade: Blocks, ruling: "stands", want: open},
		{grade: Blocks, ruling: "known_limit", want: open},
		{grade: OperatorDecides, ruling: "known_limit", want: open},
		{grade: ShouldMend, ruling: "known_limit", want: knownLimit},
	} {
		t.Run(string(c.grade)+" "+c.ruling, func(t *testing.T) {
			is := testkit.T{TB: t}
			_, f := ledgerOf(c.grade, open)
			f.rule(ruling{Ruling: c.ruling, Reason: "I looked."}, "checker")
			is.Equal(f.state, c.want)
			is.Contains(f.history[0], "I looked.")
		})
	}
}

func TestWhoIsCalledToARound(t *testing.T) {
	for _, c := range []struct {
		name  string
		round int
		// raisedBy is the seat whose finding is open, if one is.
		raisedBy, silent string
		justMended       bool
		want             []string
	}{
		{name: "all to the first", round: 1, want: []string{"requirements", "code"}},
		{name: "a seat rules on its own finding", round: 2, raisedBy: codeSeat, want: []string{"code F1"}},
		{name: "the code seat alone looks at a mend", round: 2, raisedBy: requirementsSeat, justMended: true, want: []string{"code F1"}},
		{name: "a mend of what code found is looked at", round: 2, justMended: true, want: []string{"code"}},
		{name: "a silent seat is asked again", round: 2, silent: codeSeat, want: []string{"code"}},
		{name: "and beside a mend", round: 2, silent: requirementsSeat, justMended: true, want: []string{"requirements", "code"}},
		{name: "the first seat stands in for an absent one", round: 2, raisedBy: bothSeat, want: []string{"requirements F1"}},
		{name: "a round is never empty", round: 2, want: []string{"requirements"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, f := ledgerOf(Blocks, open)
			f.seat = c.raisedBy
			h := hearingOf(l)
			h.round = c.round
			h.justMended = c.justMended
			if c.silent != "" {
				h.silent[c.silent] = "It timed out."
			}
			var got []string
			for _, a := range h.assignments() {
				got = append(got, strings.Join(append([]string{a.seat.Name}, a.findings.IDs()...), " "))
			}
			testkit.T{TB: t}.Equal(got, c.want)
		})
	}
}

func TestCountingABallot(t *testing.T) {
	closes := []ruling{{Finding: "F1", Reason: "I looked.", Ruling: "mended"}}
	for _, c := range []struct {
		name        string
		vote        vote
		failure     string
		notAssigned bool
		open        []string
		silent      bool
	}{
		{name: "a ruling closes a finding", vote: vote{Verdict: sound, Rulings: closes}},
		{name: "a sound verdict alone does not", vote: vote{Verdict: sound}, open: []string{"F1"}},
		{name: "nor does a seat that was not asked", vote: vote{Verdict: sound, Rulings: closes}, notAssigned: true, open: []string{"F1"}},
		{name: "nor one that could not check", vote: vote{Verdict: couldNotCheck, Rulings: closes}, open: []string{"F1"}, silent: true},
		{name: "an unusable reply is a silence", failure: "It timed out.", open: []string{"F1"}, silent: true},
		{
			name: "a finding counts whatever the verdict",
			vote: vote{Verdict: sound, Findings: []report{{About: "design", Issue: "Another."}}},
			open: []string{"F1", "F2"},
		},
		{
			name: "what a mend left can be found again",
			vote: vote{Verdict: faulty, Rulings: closes, Findings: []report{{About: "design", Issue: leak, SameAs: "F1"}}},
			open: []string{"F2"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			l, _ := ledgerOf(Blocks, open)
			h := hearingOf(l)
			a := assignment{seat: h.Panel[1], findings: h.open()}
			if c.notAssigned {
				a.findings = nil
			}
			b := ballot{Failure: c.failure}
			b.Value = c.vote
			h.count(a, b)
			is.Equal(h.open().IDs(), c.open)
			is.Equal(len(h.outcome().Report.Silent) == 1, c.silent)
		})
	}
}

func TestAFindingIsFiledUnderTheCheckThatAnswersForIt(t *testing.T) {
	is := testkit.T{TB: t}
	h := hearingOf(new(Ledger))
	h.raise(codeSeat, report{About: "design", Issue: "One.", Requirement: "R1"})
	h.raise(codeSeat, report{About: "ranking", Issue: "Two.", Requirement: "R99"})
	own := h.Ledger.findings[0]
	is.Equal([]string{own.Check, own.Requirement, own.Required}, []string{checkName, "R1", "Lose no event."})
	later := h.Ledger.findings[1]
	is.Equal([]string{later.Check, later.Requirement}, []string{"Final", ""})
}

func TestWhatCodeFindsOnlyCodeOrTheOperatorCloses(t *testing.T) {
	is := testkit.T{TB: t}
	h := hearingOf(new(Ledger))
	openAfter := func(issues ...string) []string {
		h.subject.Faults = nil
		for _, issue := range issues {
			h.subject.Faults = append(h.subject.Faults, Finding{Grade: Blocks, Issue: issue, Requirement: "R1", By: "the coverage map"})
		}
		h.takeFaults()
		return h.open().IDs()
	}
	is.Equal(openAfter("It is not covered."), []string{"F1"})
	is.Equal(openAfter("It is still not covered."), []string{"F1"})
	is.Equal(len(openAfter()), 0)
	is.Equal(openAfter("It is not covered."), []string{"F2"})
	h.open()[0].close(dismissed, "The operator dismissed it.")
	is.Equal(len(openAfter("It is not covered.")), 0)
}

func TestNothingIsCalledMendedInWorkThatHasNotChanged(t *testing.T) {
	for shown, want := range map[string]state{"the work": mistaken, "better work": mended} {
		l := &Ledger{}
		h := hearingOf(l)
		h.subject.Shown = "the work"
		h.raise(codeSeat, report{About: "design", Grade: Blocks, Issue: "It loses events."})
		h.subject.Shown = shown
		var b ballot
		b.Value.Rulings = []ruling{{Finding: "F1", Ruling: "mended", Reason: "I see no loss."}}
		h.count(assignment{seat: h.Panel[1], findings: l.findings}, b)
		testkit.T{TB: t}.Equal(l.findings[0].state, want)
	}
}
