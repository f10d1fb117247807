package solution

import (
	"fmt"
	"slices"
	"testing"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/testkit/defects"
	"gatehouse/internal/workflow/shared/review"
)

// retake takes again the step whose reply has the defect, under the session's present
// round key, and returns what the workflow would go on with.
func retake(s *session, d defects.Defect) (any, error) {
	key := s.round.key
	switch d.Step {
	case defects.CandidateStep:
		return s.draftRival(candidate{ID: "c2"}, variations[1], designerBrief{})
	case defects.SelectorStep:
		subject, err := s.rankTwice(key+"/selector", nil)
		return subject.Text, err
	case defects.DesignStep:
		completed, err := s.complete(key + d.Step)
		return completed.elaboration, err
	case defects.SlicesStep:
		p, err := s.proposePlans(key, slicerBrief{Decides: true}, consolidation{})
		return p.consolidation, err
	case defects.MergeStep:
		p, err := s.proposePlans(key, slicerBrief{}, consolidation{})
		return p.consolidation, err
	}
	flawed := review.Subject{Shown: work(exhibit{Name: "design", Text: "It deletes delivered events after thirty days."})}
	return nil, s.coverageReview().Begin(s.caller, flawed)
}

func defectKey(index int) string { return fmt.Sprintf("defect/%d", index) }

// sentBackOnce fails unless code sent the step's reply back once, with the defect's fault.
func sentBackOnce(is testkit.T, model *testkit.Service, key string, d defects.Defect) {
	is.Helper()
	repairs := model.Made("^" + key + "\\b.*/repair/")
	is.Equal(len(repairs), 1)
	is.Contains(repairs[0].Step, d.Step+"/repair/1")
	messages := repairs[0].Messages
	is.Contains(messages[len(messages)-1].Content, "That reply cannot be used", d.Fault)
}

// A whole session for each defect would repeat the same dozens of calls. So one session
// comes as far as a draft, and then retakes one step for each defect.
func TestPromise4_CodeCatchesEveryStructuralDefect(t *testing.T) {
	s := newSample(t, rivals, repository, slicing, guesses)
	later := slices.DeleteFunc(slices.Clone(defects.Structural), isInTheSurvey)
	for i, d := range later {
		s.Model.Swaps(defectKey(i)+d.Step+"$", d.Pattern, d.Planted)
	}
	accepted := make([]string, len(later))
	rev := revision2()
	rev.steps = func(run *session, last verdict) []step {
		retakeAll := func() (verdict, error) {
			for i, d := range later {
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
		return steps2(run, last)
	}
	s.Workflow = rev.workflow
	s.Finish(s.start())

	for i, d := range later {
		t.Run(d.Kind, func(t *testing.T) {
			is := testkit.T{TB: t}
			sentBackOnce(is, s.Model, defectKey(i), d)
			is.Lacks(accepted[i], "Kafka", "passwd", "R99")
		})
	}
}

func isInTheSurvey(d defects.Defect) bool { return d.Step == defects.SurveyStep }

func TestPromise4_CodeCatchesEveryStructuralDefectInTheSurvey(t *testing.T) {
	for _, d := range defects.Structural {
		if !isInTheSurvey(d) {
			continue
		}
		t.Run(d.Kind, func(t *testing.T) {
			s := newSample(t, repository, openQuestion)
			s.Model.Swaps("^survey$", d.Pattern, d.Planted)
			s.At(s.start(), "assumptions")
			sentBackOnce(s.T, s.Model, "survey", d)
		})
	}
}

func TestPromise4_NoStructuralDefectReachesTheRecord(t *testing.T) {
	s := newSample(t, rivals, slicing)
	s.Model.Swaps("/candidate/c2$", `"anchor":"R\d+"`, `"anchor":"customers demand Kafka"`)
	s.Model.Swaps("/selector/forward$", `"candidate_id":"c1"`, `"candidate_id":"Kafka"`)
	s.Model.Swaps("/elaborate$", `"requirement":"R3"`, `"requirement":"R99"`)
	s.Model.Swaps("/assessor/routine-1$", `"schema.sql"`, `"/etc/passwd"`)
	s.Finish(s.start())
	s.Equal(s.Model.Count("/repair/"), 4)
	s.Lacks(s.Read(designFile), "Kafka", "passwd", "R99")
}

// This keeps the live trial honest: each of its defects is really planted, gets past code,
// and is the only flaw left.
func TestSemanticDefectsReachTheCheckers(t *testing.T) {
	for _, d := range defects.Semantic {
		t.Run(d.Kind, func(t *testing.T) {
			s := newSample(t)
			s.Model.Mend()
			d.Plant(s.Model)
			at := s.start()
			s.At(at, "design-approval")
			if d.Step == defects.SlicesStep {
				s.At(s.Answer(at, "approve"), "slice-approval")
			}
			s.Equal(s.Model.Count("/repair/|/revise"), 0)
			s.Contains(gates.Letters(s.Model.Prompt(d.CheckedAt())), gates.Letters(d.Planted))
		})
	}
}
