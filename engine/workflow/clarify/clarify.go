// Package clarify owns the workflow from an idea, through a short interview, to a
// thought file whose fields the operator has locked. docs/clarify.md describes it.
package clarify

import (
	"cmp"
	"embed"
	"errors"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// Input is what a session is started with.
type Input struct {
	// Idea is the new idea, or what is to change in From.
	Idea string `json:"idea"`
	// From is the path of a thought file to complete or revise.
	From  string `json:"from"`
	Blank bool   `json:"blank"`
	agent.Grounding
}

// Validate says what is wrong with the input, in terms of the flags.
func (in Input) Validate() error {
	switch {
	case in.revises() && in.Blank:
		return errors.New("--blank makes a new file, and --from revises one; give one of them")
	case !in.revises() && in.Idea == "":
		return errors.New("there is neither an idea nor a file")
	}
	return nil
}

func (in Input) revises() bool { return in.From != "" }

// Path returns the nth place for the file: the first, and then those for its namesakes.
func (in Input) Path(n int) string {
	if in.revises() {
		return in.From
	}
	slug := cmp.Or(markdown.Slug(in.Idea), "idea-"+store.Digest(in.Idea)[:6])
	return thought.Path(engine.Numbered(slug)(n))
}

// clarify is one pass of the workflow, from its input to the file.
func (s *session) clarify() (gates.Outcome, error) {
	if err := s.run.Input(&s.input); err != nil {
		return gates.Outcome{}, err
	}
	if s.input.Blank {
		return s.writeTemplate()
	}
	if err := s.read(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.interview(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.draft(); err != nil {
		return gates.Outcome{}, err
	}
	if err := s.lock(); err != nil {
		return gates.Outcome{}, err
	}
	return s.write()
}

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	rev      revision
	run      *engine.Run
	caller   agent.Caller
	input    Input
	grounded agent.Grounded

	// original is the file as it was, or a frame for a new one.
	original string
	// learned is what the interviewer read in the repository.
	learned string
	asked   []exchange
	// drafts holds the text proposed for each section, by its name.
	drafts map[string]string
	// locked holds the sections that are settled, in the order in which they were.
	locked []lockedSection
	// acceptedAll is the answer that took every section from there on, if there was one.
	acceptedAll *gates.Answer
}

type lockedSection struct {
	name, body string
	// marker is the comment that says where and when, for a locked field.
	marker string
}

func (s *session) settled(name string) bool {
	return slices.ContainsFunc(s.locked, func(l lockedSection) bool { return l.name == name })
}

func (s *session) settledNames() []string {
	names := []string{}
	for _, l := range s.locked {
		names = append(names, l.name)
	}
	return names
}

func (s *session) stage(name string) {
	stages := []string{"Reading", "Interview", "Drafts", "Sections", "File"}
	s.run.Stage(gates.Timeline{Stages: stages, Current: slices.Index(stages, name)})
}
