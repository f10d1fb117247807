package solution

import (
	"fmt"
	"testing"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/testkit/defects"
)

// retake takes again the step whose reply has the defect, under the session's present
// round key, and returns what the workflow would go on with.
func retake(s *session, d defects.Defect) (any, error) {
	key := s.round.key + d.Step
	switch d.Step {
	case defects.CandidateStep:
		return s.draftCandidate(candidate{ID: "c2"}, variations[1], designBrief{})
	case defects.SelectorStep:
		_, err := s.rank(key, nil)
		return s.round.contest.ranking, err
	case defects.DesignStep:
		return judge(s, s.elaboratorTask(key, s.draft, nil))
	case defects.SlicesStep:
		var p plan
		_, err := s.consolidate(key, &p, sliceBrief{Design: s.draft.text()})
		return p.consolidation, err
	}
	check := s.coverageCheck(s.draft)
	check.Rounds = 1
	return check.Run(s.caller, s.draft.subject(), verify.Producer{})
}

func defectKey(index int) string { return fmt.Sprintf("defect/%d", index) }

// A whole session for each defect would repeat the same dozens of calls. So one session
// comes as far as a draft, and then retakes one step for each defect.
func TestPromise4_CodeCatchesEveryStructuralDefect(t *testing.T) {
	s := newSample(t, rivals, repository, flaw, guesses)
	for i, d := range defects.Structural {
		s.Model.Swaps(defectKey(i)+d.Step+"$", d.Pattern, d.Planted)
	}
	accepted := make([]string, len(defects.Structural))
	rev := revision1()
	rev.steps = func(run *session, last verdict) []step {
		retakeAll := func() (verdict, error) {
			for i, d := range defects.Structural {
				run.round.key = defectKey(i)
				value, err := retake(run, d)
				if err != nil {
					return goOn, err
				}
				accepted[i] = agent.JSON(value)
			}
			run.ending = gates.Outcome{Status: gates.Done}
			return ended, nil
		}
		if last == designChecked {
			return []step{retakeAll}
		}
		return steps1(run, last)
	}
	s.Workflow = rev.workflow
	at := s.start()
	for at.Gate != nil { // the checkers object to the draft's own flaw
		at = s.Answer(at, "proceed")
	}
	s.Ended(at, gates.Done, "")

	for i, d := range defects.Structural {
		t.Run(d.Kind, func(t *testing.T) {
			is := testkit.T{TB: t}
			repairs := s.Model.Made(defectKey(i) + "/.*repair/")
			is.Equal(len(repairs), 1)
			is.Equal(repairs[0].Step, defectKey(i)+d.Step+"/repair/1")
			messages := repairs[0].Messages
			is.Contains(messages[len(messages)-1].Content, "That reply cannot be used", d.Fault)
			is.Lacks(accepted[i], "Kafka", "passwd", "R99")
		})
	}
}

func TestPromise4_NoStructuralDefectReachesTheRecord(t *testing.T) {
	s := newSample(t, rivals, slicing)
	s.Model.Swaps("/candidate/c2$", `"anchor":"R\d+"`, `"anchor":"customers demand Kafka"`)
	s.Model.Swaps("/selector$", `"candidate_id":"c1"`, `"candidate_id":"Kafka"`)
	s.Model.Swaps("/elaborate$", `"requirement":"R3"`, `"requirement":"R99"`)
	s.Model.Swaps("/consolidate$", `"schema.sql"`, `"/etc/passwd"`)
	s.Finish(s.start())
	s.Equal(s.Model.Count("/repair/"), 4)
	s.Lacks(s.Read(designFile), "Kafka", "passwd", "R99")
}

// This keeps the live trial honest: each of its defects is really planted, and gets past code.
func TestSemanticDefectsReachTheCheckers(t *testing.T) {
	for _, d := range defects.Semantic {
		t.Run(d.Kind, func(t *testing.T) {
			s := newSample(t, flaw, slicing, guesses)
			d.Plant(s.Model)
			at := s.start()
			s.At(at, "design-approval")
			if d.Step == defects.SlicesStep {
				s.At(s.Answer(at, "approve"), "slice-approval")
			}
			s.Equal(s.Model.Count("/repair/"), 0)
			s.Contains(gates.Letters(s.Model.Prompt(d.CheckedAt())), gates.Letters(d.Planted))
		})
	}
}
