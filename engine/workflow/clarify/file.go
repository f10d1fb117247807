package clarify

import (
	"context"
	"path"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// read takes in the file that is to be revised, if there is one, and the repository.
func (s *session) read() error {
	s.stage("Reading")
	var err error
	if s.input.revises() {
		s.original, err = engine.Step(s.run, "original", s.readOriginal)
		if err != nil {
			return err
		}
		s.watch()
	} else {
		s.original = thought.Frame(s.input.Idea)
	}
	s.grounded, err = s.caller.Ground(s.input.Grounding)
	return err
}

func (s *session) readOriginal(context.Context) (string, error) {
	text, err := s.run.Read(s.input.From)
	s.caller.WarnOfSecrets(path.Base(s.input.From), text)
	return text, err
}

// withLocked puts the locked sections into a file's text, and touches nothing else.
func (s *session) withLocked(text string) string {
	for _, l := range s.locked {
		text = thought.WithSection(text, l.name, l.body, l.marker)
	}
	return text
}

// preview returns the file as it would be if every draft were locked.
func (s *session) preview(drafts map[string]string) string {
	text := s.withLocked(s.original)
	for _, section := range s.rev.sections {
		if body := drafts[section.Name]; body != "" && !s.settled(section.Name) {
			text = thought.WithSection(text, section.Name, body, "")
		}
	}
	return text
}

func (s *session) fileView(text string) gates.View {
	var p markdown.Page
	for _, section := range s.rev.sections {
		body := s.rev.Thoughts.Body(text, section.Name)
		if body == "" {
			continue
		}
		heading := section.Name
		if s.settled(section.Name) {
			heading += " ✓"
		}
		p.Heading(2, heading)
		p.Raw(lineByLine(body))
	}
	return gates.Markdown("file", "Whole file", p.String())
}
