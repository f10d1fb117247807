// Package design owns the workflow in which a writer and a reviewer take turns at a
// design document until no issue is open. docs/design.md describes it for the operator.
package design

import (
	"embed"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/workflow/shared/survey"
	"gatehouse/store/format/designdoc"
)

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// design is the workflow, from the top.
func (s *session) design() (gates.Outcome, error) {
	if err := s.prepare(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.draft(); err != nil {
		return gates.Outcome{}, err
	}
	for {
		end, err := s.reviewAndRevise()
		if err != nil {
			return gates.Outcome{}, err
		}
		if end == stopped {
			return s.report(stopped)
		}
		if err := s.settleQuestions(); err != nil {
			return gates.Outcome{}, err
		}
		if !s.reviewsAnswers || !s.changedSinceReview() {
			return s.report(approved)
		}
	}
}

// reviewAndRevise holds rounds until the writer has nothing left to do, or the operator stops them.
func (s *session) reviewAndRevise() (ending, error) {
	for {
		if err := s.review(); err != nil {
			return stopped, err
		}
		if err := s.settleStalemates(); err != nil {
			return stopped, err
		}
		if len(s.ledger.toWrite()) == 0 {
			if s.changedSinceReview() { // by hand, at a stalemate
				continue
			}
			return approved, nil
		}
		goOn, err := s.checkProgress()
		if err != nil {
			return stopped, err
		}
		if !goOn {
			return stopped, nil
		}
		if err := s.revise(); err != nil {
			return stopped, err
		}
	}
}

// An ending is how the rounds ended.
type ending int

const (
	stopped ending = iota
	approved
)

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	run              *engine.Run
	revision         revision
	caller           agent.Caller
	input            Input
	writer, reviewer agent.Conversation
	// sources is what every prompt starts with.
	sources string
	survey  survey.Survey

	doc designdoc.Document
	// adopted is the first version, if that is the operator's draft.
	adopted designdoc.Document
	// reviewed is the version that the reviewer last saw, and writerKnows the one that the writer has word for word.
	reviewed, writerKnows designdoc.Document
	// authorship tells the operator's lines from the writer's.
	authorship designtext.Authorship
	// summary is the writer's note on its latest version.
	summary string
	// author is the model behind that version, and "" for the operator.
	author string
	// ownKind is true if the latest reviewer has the same maker as the author.
	ownKind bool

	// round counts the reviews that have begun.
	round    int
	ledger   ledger
	progress progress
	// steers are the operator's directions.
	steers []string
	// handEdits are the changes that they made themselves.
	handEdits []handEdit

	answers []answered
	// settled holds each open question that has been answered or left, and questionGates counts the gates that it took.
	settled       []string
	questionGates int
	// folds counts the times that answers were folded in, which the reviewer then looks at if reviewsAnswers is set.
	folds          int
	reviewsAnswers bool
}

func (s *session) changedSinceReview() bool { return s.doc != s.reviewed }

func (s *session) roundKey() string { return fmt.Sprintf("round/%d", s.round) }

const (
	stageSurvey    = "Survey"
	stageDraft     = "Draft"
	stageReview    = "Review"
	stageRevise    = "Revise"
	stageQuestions = "Questions"
	stageReport    = "Report"
)

func (s *session) stage(name string) {
	stages := []string{stageDraft, stageReview, stageRevise, stageQuestions, stageReport}
	if s.revision.surveys {
		stages = slices.Insert(stages, 0, stageSurvey)
	}
	line := gates.Timeline{Stages: stages, Current: slices.Index(stages, name)}
	if name != stageQuestions && name != stageReport {
		line.Pause = "steer or stop"
	}
	s.run.Stage(line)
	if s.doc != "" {
		s.run.Show(s.views)
	}
}
