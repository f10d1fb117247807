package solution

import (
	"fmt"

	"gatehouse/internal/secret"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

const secretBlanked = "secret_blanked"

func (s *session) blank(text string) string { return secret.Blank(text, s.caller.Models.Keys) }

// readThought returns the thought that prompts and the record are made from: its secrets are
// blanked, each with a warning. Its hash is still the file's. Call it within a step, because
// a later run may have other keys.
func (s *session) readThought(text string) (thought.Thought, error) {
	asWritten, err := s.rev.Thoughts.Parse(s.input.Thought, text)
	if err != nil {
		return thought.Thought{}, err
	}
	found := secret.Find(text, s.caller.Models.Keys)
	if len(found) == 0 {
		return asWritten, nil
	}
	blanked, err := s.rev.Thoughts.Parse(s.input.Thought, s.blank(text))
	if err != nil {
		return thought.Thought{}, fmt.Errorf("once its secrets are blanked, the file is not complete: %w", err)
	}
	blanked.Hash = asWritten.Hash
	for _, f := range found {
		message := fmt.Sprintf("a secret (%s) is blanked for the models and in the design file; take it out of the thought file", f.Kind)
		blanked.Warnings = append(blanked.Warnings, markdown.Problem{Line: f.Line, Message: message, Code: secretBlanked})
	}
	return blanked, nil
}

// thoughtWarnings returns a line on each section that was not read, and on each secret.
func (s *session) thoughtWarnings() (unread, blanked []string) {
	for _, w := range s.thought.Warnings {
		line := fmt.Sprintf("Line %d: %s", w.Line, w.Message)
		if w.Code == secretBlanked {
			blanked = append(blanked, line)
		} else {
			unread = append(unread, line)
		}
	}
	return unread, blanked
}

// requirementsDigest is of the requirements as the file has them, since `gatehouse check`
// works it out from there, and knows no keys.
func (s *session) requirementsDigest() string {
	if _, blanked := s.thoughtWarnings(); len(blanked) == 0 {
		return s.thought.Digest()
	}
	// Neither can fail: a step has done both to this text.
	text, _ := s.withAnswers(s.topic.Text)
	asWritten, _ := s.rev.Thoughts.Parse(s.input.Thought, text)
	return asWritten.Digest()
}
