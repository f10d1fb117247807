package review

import (
	"fmt"
	"testing"

	"gatehouse/engine/verify"
	"gatehouse/internal/testkit"
)

const (
	checkName = "Coverage"
	leak      = "The page shows another shop's events."
)

// ledgerOf holds one finding about the design, as F1.
func ledgerOf(grade Grade, st state) (*Ledger, *Finding) {
	l := new(Ledger)
	l.add(Finding{Check: checkName, Part: "design", Grade: grade, Issue: leak, seat: codeSeat})
	l.findings[0].state = st
	return l, l.findings[0]
}

func TestWhatKeepsACheckFromAPass(t *testing.T) {
	for _, c := range []struct {
		grade     Grade
		state     state
		overruled bool
		passes    bool
		standing  string
	}{
		{grade: Blocks, state: open, standing: "1 open"},
		{grade: OperatorDecides, state: open, standing: "1 open"},
		{grade: ShouldMend, state: open, passes: true, standing: "passed, 1 open"},
		{grade: ShouldMend, state: open, overruled: true, standing: "1 open"},
		{grade: ShouldMend, state: knownLimit, passes: true, standing: "passed, 1 accepted"},
		{grade: Blocks, state: knownLimit, overruled: true, standing: "1 accepted"},
		{grade: Blocks, state: mended, overruled: true, passes: true, standing: "passed, 1 mended"},
		{grade: Blocks, state: mistaken, passes: true, standing: "passed, 1 withdrawn"},
		{grade: Blocks, state: dismissed, passes: true, standing: "passed, 1 dismissed"},
		{grade: Blocks, state: lapsed, passes: true, standing: "passed"},
	} {
		t.Run(fmt.Sprint(c.grade, " ", c.state, " ", c.overruled), func(t *testing.T) {
			is := testkit.T{TB: t}
			l, f := ledgerOf(c.grade, c.state)
			f.overruled = c.overruled
			report := l.Fill(verify.Report{Name: checkName, Rounds: 1})
			is.Equal(report.Passed(), c.passes)
			is.Equal(l.Standing(report), c.standing)
			is.Equal(l.Fill(verify.Report{Name: "Slicing", Rounds: 1}).Passed(), true)
		})
	}
}

func TestAnApprovalAcceptsOnlyWhatCannotStopTheWork(t *testing.T) {
	for _, c := range []struct {
		name      string
		grade     Grade
		overruled bool
		approved  string
		want      state
	}{
		{name: "a lesser finding", grade: ShouldMend, approved: "design", want: knownLimit},
		{name: "one about another part", grade: ShouldMend, approved: "slices", want: open},
		{name: "one that blocks", grade: Blocks, approved: "design", want: open},
		{name: "one that is the operator's", grade: OperatorDecides, approved: "design", want: open},
		{name: "one that they went on from", grade: Blocks, overruled: true, approved: "design", want: knownLimit},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			l, f := ledgerOf(c.grade, open)
			f.overruled = c.overruled
			l.Accept(c.approved)
			is.Equal(f.state, c.want)
			is.Equal(len(l.Limits("design")) == 1, c.want == knownLimit)
		})
	}
}

func TestOnlyADismissalOutlivesTheWorkThatItWasAbout(t *testing.T) {
	is := testkit.T{TB: t}
	for was, want := range map[state]state{open: lapsed, mended: lapsed, knownLimit: lapsed, dismissed: dismissed} {
		l, f := ledgerOf(Blocks, was)
		l.Lapse("slices")
		is.Equal(f.state, was)
		l.Lapse("design")
		is.Equal(f.state, want)
		is.Equal(len(l.Summaries()), 1)
	}
}

func TestOnlyADismissalCoversAGraverFindingOrAnotherPart(t *testing.T) {
	is := testkit.T{TB: t}
	for st, want := range map[state]bool{open: false, knownLimit: false, dismissed: true} {
		l, _ := ledgerOf(ShouldMend, st)
		is.Equal(l.repeats(report{About: "design", Grade: Blocks, SameAs: "F1"}), want)
		is.Equal(l.repeats(report{About: "slices", Grade: ShouldMend, SameAs: "F1"}), want)
	}
}

func TestARepeatIsDroppedOnlyWhileTheFindingStands(t *testing.T) {
	for st, want := range map[state]bool{open: true, knownLimit: true, dismissed: true, mended: false, mistaken: false, lapsed: false} {
		t.Run(string(st), func(t *testing.T) {
			is := testkit.T{TB: t}
			l, _ := ledgerOf(Blocks, st)
			repeats := func(issue, sameAs string) bool {
				return l.repeats(report{About: "design", Grade: Blocks, Issue: issue, SameAs: sameAs})
			}
			is.Equal(repeats("the page shows  another shops events", none), want)
			is.Equal(repeats("Events leak.", "F1"), want)
			is.Equal(repeats("Events leak.", none), false)
			is.Equal(repeats("Events leak.", "F9"), false)
		})
	}
}

func TestAnAuthorIsHeardAndClosesNothing(t *testing.T) {
	is := testkit.T{TB: t}
	for _, action := range Actions() {
		l, f := ledgerOf(Blocks, open)
		l.Hear([]Response{{Finding: "F1", Action: action, Note: "It is fine."}, {Finding: "F9", Action: action}})
		is.Equal(f.state, open)
		is.Equal(len(f.history), 1)
		is.Contains(l.Open("design").Brief(), "The author", "It is fine.")
	}
}
