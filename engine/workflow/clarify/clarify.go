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

	// original is the operator's file, or a frame for a new one.
	original string
	// reading is what the interviewer found in the repository.
	reading reading
	asked   []exchange
	// requests are all that the operator has asked to have changed, in order.
	requests []request
	// removed names the blocks of the operator's that the drafter has left out on purpose.
	removed []string
	// drafts holds the text proposed for each section, by its name.
	drafts map[string]string
	// locked holds the sections that are settled, in the order in which they were.
	locked []lockedSection
	// left names the sections that stay as the file has them.
	left []string
	// overtaken holds those that were accepted here and then edited in the file, where that edit stands.
	overtaken []lockedSection
	// acceptedAll is the answer that took every section from there on, if there was one.
	acceptedAll *gates.Answer
}

type lockedSection struct {
	name, body string
	// marker is the comment that says where and when, for a locked field.
	marker string
	// dropped holds the operator's lines that body does not have.
	dropped []string
}

func (s *session) settled(name string) bool {
	return slices.ContainsFunc(s.locked, func(l lockedSection) bool { return l.name == name })
}

// closed reports whether a section can no longer change.
func (s *session) closed(name string) bool { return s.settled(name) || slices.Contains(s.left, name) }

// leave closes a section with no change, so that no view shows a draft which will not be written.
func (s *session) leave(name string) {
	s.left = append(s.left, name)
	delete(s.drafts, name)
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

// sources is what every prompt starts with.
func (s *session) sources() string {
	problems := ""
	if _, err := s.rev.Thoughts.Parse("the file", s.original); err != nil {
		problems = err.Error()
	}
	return prompt("sources", struct {
		Input
		Text, Problems string
	}{Input: s.input, Text: markdown.Plain(s.original), Problems: problems}) + s.grounded.Background()
}
