package solution

import (
	"errors"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/thought"
)

func TestE2_CandidatesDraftedAgainstAnOldDiscoveryAreNeverApproved(t *testing.T) {
	s := newSample(t, rivals)
	oldHash := s.hash()
	s.Model.On("/selector/forward", func(*testkit.Call) { s.Edit(thoughtFile, "up to a day", "up to a week") })
	at := s.start()
	s.At(at, "input-changed", "restart", "continue")
	s.Contains(at.Shown(), "+Desired Outcome: A customer whose endpoint was down for up to a week")
	s.Equal(s.Read(designFile), "")

	s.mend()
	done := s.Finish(s.Answer(at, "restart"))
	s.Contains(s.Model.Prompt("/candidate/c1"), "up to a week")
	s.Equal(s.Model.Count("/candidate/"), 4)
	s.Equal(s.finish(done).Hash, s.hash())
	s.Lacks(s.Read(designFile), oldHash)
	s.Equal(at.Usage.Calls, 7)
	s.Equal(done.Usage.Calls, 16)
	s.Equal(s.Model.Count(""), 16)
}

func TestE2_AChangeOutsideTheHashWithdrawsTheGate(t *testing.T) {
	s := newSample(t)
	approval := s.start()
	s.Edit(thoughtFile, "- Guaranteed ordering between events\n", "")
	at := s.Answer(approval, "approve")
	s.Overtaken(at, "input-changed")

	at = s.Answer(at, "continue")
	s.At(at, "design-approval")
	s.Finish(at)
	s.Equal(s.Model.Count("/candidate/"), 1)
	s.Contains(s.Read(designFile), "went on with its earlier requirements")
	s.Lacks(s.Read(thoughtFile), "Guaranteed ordering")
}

func TestPromise5_AnEditThatIsUndoneAsksNothing(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.Edit(thoughtFile, "24 hours an", "48 hours an")
	s.At(s.Resume(at), "input-changed")
	s.Edit(thoughtFile, "48 hours an", "24 hours an")
	s.Edit(thoughtFile, "# Implementation Details", "# Implementation Details\n\nNotes are not requirements.")
	s.Finish(s.Resume(at))
}

func TestAnEditThatBreaksTheThoughtFileOffersNoRestart(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.Edit(thoughtFile, "## Guiding Policy", "### Guiding Policy")
	at = s.Resume(at)
	s.At(at, "input-changed", "continue")
	s.Contains(at.Shown(), `must be written "## Guiding Policy"`)
}

// readWith has the session go on with another reader, as it would after a mend to the shared one.
func (s *sample) readWith(parse func(name, text string) (thought.Thought, error)) {
	rev := latest()
	rev.Thoughts.Parse = parse
	s.Workflow = rev.workflow
}

func TestAMendedReaderIsNotTakenForAnEdit(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.readWith(func(name, text string) (thought.Thought, error) {
		t, err := thought.Parse(name, text)
		t.Hash = "another hash"
		for i := range t.Requirements {
			t.Requirements[i].Source += " (read anew)"
		}
		return t, err
	})
	s.At(s.Resume(at), "design-approval")
	s.Edit(thoughtFile, "# Implementation Details", "# Implementation Details\n\nNotes are not requirements.")
	s.At(s.Resume(at), "design-approval")

	s.Edit(thoughtFile, "Thirty days", "Ninety days")
	at = s.Resume(at)
	s.At(at, "input-changed", "restart", "continue")
	s.Contains(at.Shown(), "\n-Q&A (read anew): Q: How long", "Ninety days")
	s.Lacks(at.Shown(), "-Guiding Policy", "+Hash")
	s.Finish(s.Answer(at, "continue"))
}

func TestAReaderThatComesToRefuseTheFileAsksOnlyAboutEdits(t *testing.T) {
	s := newSample(t, guesses)
	s.Edit(thoughtFile, "# Solution Design\n\n", "")
	s.objects("/final/", objection{issue: "Something is amiss."})
	at := s.startUntil("Final check")
	s.Contains(s.Read(thoughtFile), "origin: solution-design", "# Solution Design")
	s.readWith(func(string, string) (thought.Thought, error) { return thought.Thought{}, errors.New("it is too long") })
	s.At(s.Resume(at), "check-escalation")

	s.Edit(thoughtFile, "Thirty days", "Ninety days")
	s.At(s.Resume(at), "input-changed", "continue")
	s.Edit(thoughtFile, "Ninety days", "Thirty days")
	s.Ended(s.Answer(s.Resume(at), "proceed"), gates.Done, "")
}

func TestGoingOnAfterAnEditMarksTheChecksAsAboutTheEarlierText(t *testing.T) {
	s := newSample(t, slicing)
	before := s.start()
	s.Lacks(before.Shown(), "earlier text")
	s.Edit(thoughtFile, "up to a day", "up to a week")
	at := s.Answer(s.Resume(before), "continue")
	for _, kind := range []string{"design-approval", "slice-approval"} {
		s.At(at, kind)
		s.Contains(at.Shown(), "Checked against the earlier text, not your edit")
		s.Contains(s.view(at, "checks"), outdatedChecks)
		at = s.Answer(at, approve)
	}
	s.Contains(s.Finish(at).Outcome.Summary, outdatedChecks)
	s.Contains(s.Read(designFile), outdatedChecks)
}
