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
	end, err := s.reviewAndRevise()
	if err != nil {
		return gates.Outcome{}, err
	}
	if end == approved {
		if err := s.settleQuestions(); err != nil {
			return gates.Outcome{}, err
		}
	}
	return s.report(end)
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

	doc designdoc.Document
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
	steers  []string
	answers []answered
}

func (s *session) roundKey() string { return fmt.Sprintf("round/%d", s.round) }

const (
	stageDraft     = "Draft"
	stageReview    = "Review"
	stageRevise    = "Revise"
	stageQuestions = "Questions"
	stageReport    = "Report"
)

func (s *session) stage(name string) {
	stages := []string{stageDraft, stageReview, stageRevise, stageQuestions, stageReport}
	line := gates.Timeline{Stages: stages, Current: slices.Index(stages, name)}
	if name != stageQuestions && name != stageReport {
		line.Pause = "steer or stop"
	}
	s.run.Stage(line)
	if s.doc != "" {
		s.run.Show(s.views)
	}
}

// prepare opens a conversation for each of the two roles.
func (s *session) prepare() error {
	s.stage(stageDraft)
	s.caller.Models.Window = s.window()
	grounded, err := s.caller.Ground(s.input.Grounding)
	if err != nil {
		return err
	}
	s.sources = prompt("task", s.input) + grounded.Background()
	conversation := func(role, ownPersona string) agent.Conversation {
		persona := cmp.Or(ownPersona, prompt(role, nil))
		return agent.Conversation{Window: s.window(), Shared: s.sources, Persona: "# Your role: " + role + "\n\n" + persona}
	}
	s.writer = conversation("writer", s.input.Writer)
	s.reviewer = conversation("reviewer", s.input.Reviewer)
	return nil
}

// window may differ in a later run, because a step records whether each turn fitted.
func (s *session) window() int {
	if s.revision.followsWindow {
		return cmp.Or(s.caller.Models.Window, s.input.Window)
	}
	return s.input.Window
}

// ask adds the ledger and the document to a gate.
func (s *session) ask(key string, g gates.Gate) (gates.Answer, error) {
	g.Views = slices.Concat(g.Views, s.views())
	g.Tracks = documentViewID
	g.Facts = append(g.Facts, gates.Fact{Label: "Open issues", Value: s.progress.trend() + ", round by round"})
	if s.ownKind {
		g.Facts = append(g.Facts, gates.Fact{Label: "Reviewer", Value: "same model family as the writer"})
	}
	return engine.Ask(s.run, key, g)
}
