package solution

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/thought"
)

// The tests whose names begin with E1 to E20 hold the workflow's twenty edge cases. Those
// that need the command line or a terminal are in e2e.

const (
	thoughtFile = testkit.ThoughtFile
	designFile  = testkit.DesignFile
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestE9_TheFirstRunCreatesTheDesignFileAndThePointer(t *testing.T) {
	s := newSample(t, everything...)
	s.Edit(thoughtFile, "# Solution Design\n\n", "")
	hash := s.hash()
	done := s.Finish(s.start())
	s.Equal(done.Files, []string{designFile, thoughtFile})
	s.Equal(strings.HasPrefix(s.Read(designFile), "Parent: [[webhook-retries_THOUGHT]]\n\n# Design: Webhook retries\n"), true)
	s.Contains(s.Read(thoughtFile), "# Solution Design\n\n- [[webhook-retries_DESIGN]]\n\n# Implementation Details")
	s.Equal(s.hash(), hash)

	got := s.finish(done)
	s.Equal(got.N, 1)
	s.Equal(got.Status, "chosen")
	s.Equal(got.Superseded, false)
	s.Equal(got.Hash, hash)
	s.Equal(got.Chosen, "c2")
	s.Equal(got.Candidate.ModelUsed, "opus")
	s.Equal(got.Candidate.ModelID, "large")
	s.Equal(len(got.Slices), 6)
	s.Equal(got.Totals.Counts, map[string]int{"category_i": 1, "category_ii": 1, "category_iii": 1})
	s.Equal(len(got.Candidate.Decisions), 7)
	for _, d := range got.Candidate.Decisions {
		s.Equal(d.Anchor == "", false)
		s.Contains(s.Read(thoughtFile), d.Anchor)
	}
}

func TestE14_StandaloneChangesNoFile(t *testing.T) {
	s := newSample(t, guesses)
	s.input.Surface = Standalone
	before := s.Files()
	at := s.startUntil("assumptions")
	s.Contains(at.Gate.Why, "no file is changed")
	done := s.Finish(at)
	s.Equal(s.Files(), before)
	s.Equal(done.Outcome.Message, "Alternative 1 is approved. No file was changed.")
	s.Equal(done.Outcome.PrintResult, true)
	s.Equal(len(done.Outcome.Offers), 0)
}

func TestStepsThatLeadNowhereFailTheSession(t *testing.T) {
	s := newSample(t)
	rev := latest()
	rev.steps = func(s *session, _ verdict) []step { return []step{s.readInput, s.discover} }
	s.Workflow = rev.workflow
	at := s.start()
	s.Ended(at, gates.Failed, "internal_error")
	s.Equal(at.Err.Message, `the steps after the verdict "started" lead nowhere`)
}

func TestAThoughtFileJustUnderTheLimitIsTakenToTheEnd(t *testing.T) {
	s := newSample(t, guesses, openQuestion)
	read, err := thought.Parse(thoughtFile, s.Read(thoughtFile))
	s.Must(err)
	var rules strings.Builder
	for n := len(read.Requirements); n < thought.MostRequirements-1; n++ {
		fmt.Fprintf(&rules, "- Rule %d holds\n", n)
	}
	s.Edit(thoughtFile, "## Scope\n", "## Scope\n"+rules.String()+"\n")
	s.Finish(s.start())
	grown, err := thought.Parse(thoughtFile, s.Read(thoughtFile))
	s.Must(err)
	s.Equal(len(grown.Requirements) > thought.MostRequirements, true)
}

func TestEachDecisionOfTheTraceHasItsNumberInTheDesign(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.Contains(s.view(at, "trace"), "D2")
	s.Contains(s.view(at, "design"), "# D1 · ", "# D2 · ")
}
