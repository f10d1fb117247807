package detail

import (
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/shell"
)

// building returns the hand-off that has solve build a blueprint.
func (s *session) building(blueprint string) gates.Handoff {
	return gates.Handoff{
		Workflow: "solve", File: s.input.DesignFile, Slice: s.input.Slice, Context: blueprint,
		Text: "Build what " + blueprint + " specifies.",
	}
}

// offers returns none if the project is kept from the models, since solve would read it.
func (s *session) offers(blueprint string) []gates.Offer {
	if s.input.NoRepo {
		return nil
	}
	label := "Have the blueprint built"
	if s.input.Slice != "" {
		label = "Have " + s.input.Slice + " built from the blueprint"
	}
	return []gates.Offer{{Label: label, Handoff: s.building(blueprint)}}
}

// buildCommand is building as a command, to be run in the session's folder.
func (s *session) buildCommand(blueprint string) string {
	h := s.building(blueprint)
	return s.command("solve", h.Text, "--context", h.Context)
}

// blueprintCommand goes on from the files of a session that was only to ask.
func (s *session) blueprintCommand() string {
	words := []string{"detail", "--stage1", s.input.Stage1}
	if s.input.Decisions != s.input.usualDecisions() {
		words = append(words, "--decisions", s.input.Decisions)
	}
	if s.input.NoRepo {
		words = append(words, "--no-repo")
	}
	return s.command(words...)
}

// command adds the folders that the models are kept to, and the slice if the task is one.
func (s *session) command(words ...string) string {
	for _, folder := range s.input.Paths {
		words = append(words, "--path", folder)
	}
	if s.input.Slice != "" {
		words = append(words, "--design", s.input.DesignFile, "--slice", s.input.Slice)
	}
	line := []string{"gatehouse"}
	for _, word := range words {
		line = append(line, shell.Quote(word))
	}
	return strings.Join(line, " ")
}
