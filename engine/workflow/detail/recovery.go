package detail

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
)

// takeUp goes on from whatever an earlier session, or another tool, has left.
func (s *session) takeUp() error {
	s.stage(stageAssumptions)
	comments, err := s.confirmEarlierAnswers()
	if err != nil {
		return err
	}
	if s.sheet.begun() {
		s.news = "Going on from " + path.Base(s.input.Decisions) + ", which answers " + s.sheet.progress() + ". "
	}
	if s.sheet.finishedElsewhere() && len(comments) == 0 {
		return nil // there is nothing to add, so the other tool's file stays byte for byte
	}
	return s.save("answers/start", s.found.At)
}

// confirmEarlierAnswers asks whether to keep answers that are complete, or were given to
// other research. It returns the comments that the operator made at that gate.
func (s *session) confirmEarlierAnswers() ([]gates.Comment, error) {
	found := s.sheet.answers.Criteria
	var answer gates.Answer
	var err error
	switch {
	case s.sheet.mismatched(s.researchDigest()):
		// Saving a correction here would bind the answers to this research before the operator has.
		answer, err = s.open("recovery", s.mismatchGate())
	case s.sheet.answers.Completed != nil:
		answer, err = s.openWithCriteria("recovery", s.completeGate())
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	switch answer.Choice() {
	case gates.Continue:
		return answer.Comments, nil
	case gates.Restart:
		if err := s.keepCopy("recovery", s.found.Decisions); err != nil {
			return nil, err
		}
		corrected := s.sheet.answers.Criteria
		s.sheet.answers = s.noAnswers()
		if !slices.Equal(corrected, found) { // at this very gate, so the copy lacks them
			s.sheet.answers.Correct(corrected)
		}
		return answer.Comments, nil
	default:
		return nil, engine.UnknownChoice(answer)
	}
}

func (s *session) restartChoice() gates.Choice {
	return gates.Choice{
		ID: gates.Restart, Label: "Answer everything again",
		Next: "Every item is asked again. The answers so far are kept as " + path.Base(s.input.oldDecisions()) + ".",
	}
}

func (s *session) completeGate() gates.Gate {
	answered := s.answeredFact()
	goOn := gates.Choice{ID: gates.Continue}
	switch open := s.sheet.unanswered(); {
	case open > 0:
		answered.Warning = true
		goOn.Label = "Keep these answers, and ask the rest"
		goOn.Next = "The file has no answer to " + gates.Count(open, "item") + " of the research."
	case s.input.GateOnly:
		goOn.Label = "Keep these answers"
		goOn.Next = "The session ends."
	default:
		goOn.Label = "Go on to the blueprint"
		goOn.Next = "It is written from these answers."
	}
	return gates.Gate{
		Kind:    "gate-complete",
		Title:   "Go on with these answers?",
		Why:     path.Base(s.input.Decisions) + " says that every question was answered.",
		Facts:   []gates.Fact{answered},
		Choices: []gates.Choice{goOn, s.restartChoice()},
		Views:   []gates.View{s.answersView(), s.researchView()},
	}
}

func (s *session) mismatchGate() gates.Gate {
	research := path.Base(s.input.Stage1)
	answers := path.Base(s.input.Decisions)
	why := research + " has been edited since the answers in " + answers + " were given."
	if strays := s.sheet.strays(); len(strays) > 0 {
		why = fmt.Sprintf("%s answers %s, which %s does not have.", answers, strings.Join(strays, ", "), research)
	}
	keep := gates.Choice{
		ID: gates.Continue, Label: "Keep the answers",
		Next: "Those that the research still asks about count, and the rest is asked.",
	}
	return gates.Gate{
		Kind:    "input-changed",
		Title:   "The answers do not match the research",
		Why:     why,
		Facts:   []gates.Fact{s.answeredFact()},
		Choices: []gates.Choice{s.restartChoice(), keep},
		Views:   []gates.View{s.answersView(), s.researchView()},
	}
}
