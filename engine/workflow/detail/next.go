package detail

import (
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/nextcommand"
)

// building returns the hand-off that has solve build a blueprint.
func (s *session) building(blueprint string) gates.Handoff {
	return gates.Handoff{
		Workflow: "solve", File: s.input.DesignFile, Slice: s.input.Slice, Context: blueprint,
		Text: "Build what " + blueprint + " specifies.",
	}
}

func (s *session) offers(blueprint string) []gates.Offer {
	label := "Have the blueprint built"
	if s.input.Slice != "" {
		label = "Have " + s.input.Slice + " built from the blueprint"
	}
	return []gates.Offer{{Label: label, Handoff: s.building(blueprint)}}
}

// buildCommand is building as a command, to be run in the session's folder.
func (s *session) buildCommand(blueprint string) string {
	h := s.building(blueprint)
	// solve cannot do without the repository, and whoever runs it knows that.
	sight := agent.Grounding{Paths: s.input.Paths}
	return s.command(sight, "solve", h.Text, "--context", h.Context)
}

// blueprintCommand goes on from the files of a session that was only to ask.
func (s *session) blueprintCommand() string {
	words := []string{"detail", "--stage1", s.input.Stage1}
	if s.input.Decisions != s.input.usualDecisions() {
		words = append(words, "--decisions", s.input.Decisions)
	}
	return s.command(s.input.Grounding, words...)
}

// command adds the design and the slice, if the task comes from them.
func (s *session) command(sight agent.Grounding, words ...string) string {
	if s.input.DesignFile != "" {
		words = append(words, "--design", s.input.DesignFile)
	}
	if s.input.Slice != "" {
		words = append(words, "--slice", s.input.Slice)
	}
	return nextcommand.Line(sight, words...)
}
