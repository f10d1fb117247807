// Package design owns the workflow in which a writer and a reviewer take turns at a
// design document until no issue is open. docs/design.md describes it for the operator.
package design

import (
	"cmp"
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

// forModels returns a version as it was written, with none of a file's escapes.
func (s *session) forModels(doc designdoc.Document) designdoc.Document {
	return s.revision.write.forModels(&s.authorship, doc)
}

// operatorsWords is all that the operator has said so far. It goes with every turn of both
// roles, so that it does not depend on what a conversation still holds.
func (s *session) operatorsWords() string {
	return "\n\n" + prompt("operator", struct {
		Ruled   ledger
		Steers  []string
		Answers []answered
		Edits   []handEdit
	}{Ruled: s.ledger.with(ruled), Steers: s.steers, Answers: s.answers, Edits: s.handEdits}) + s.caller.Remarks()
}

// recap stands in for the turns that no longer fit a conversation. It has the document, unless the next turn does.
func (s *session) recap(turnHasDocument bool) string {
	if turnHasDocument {
		return s.ledger.recap()
	}
	return s.ledger.recap() + "\n\n" + s.currentDocument()
}

func (s *session) currentDocument() string {
	return "The document as it stands:\n\n" + agent.Material("document", string(s.forModels(s.doc)))
}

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

// prepare opens a conversation for each of the two roles. Both start from the same sources.
func (s *session) prepare() error {
	s.caller.Models.Window = s.window()
	grounded, err := s.caller.Ground(s.input.Grounding)
	if err != nil {
		return err
	}
	s.sources = prompt("task", s.input) + grounded.Background()
	if s.revision.surveys {
		if err := s.surveyProject(); err != nil {
			return err
		}
	}
	conversation := func(role, ownPersona string) agent.Conversation {
		persona := cmp.Or(ownPersona, prompt(role, nil))
		return agent.Conversation{Window: s.window(), Shared: s.sources, Persona: "# Your role: " + role + "\n\n" + persona}
	}
	s.writer = conversation("writer", s.input.Writer)
	s.reviewer = conversation("reviewer", s.input.Reviewer)
	return nil
}

func (s *session) surveyProject() (err error) {
	s.stage(stageSurvey)
	in := s.input
	in.Draft = string(s.revision.write.adopt(&designtext.Authorship{}, designdoc.Document(in.Draft))) // without a file's escapes
	request := survey.Request{Shared: s.sources, Task: cmp.Or(in.Description, in.Draft), Aim: prompt("survey_aim", in)}
	s.survey, err = survey.Take(s.caller, request)
	s.sources += s.survey.Background(s.caller)
	return err
}

// window may differ in a later run, because a step records whether each turn fitted.
func (s *session) window() int {
	if s.revision.followsWindow {
		return cmp.Or(s.caller.Models.Window, s.input.Window)
	}
	return s.input.Window
}
