package clarify

import (
	"path"
	"slices"

	"gatehouse/engine"
	"gatehouse/gates"
)

// watch asks about an edit to the file that is being revised.
func (s *session) watch() {
	accepted := s.original
	s.run.Watch(engine.Watch{
		Name:    "thought",
		Choices: []string{gates.Restart, gates.Continue},
		Check: func() (*gates.Gate, string, error) {
			now, err := s.run.Read(s.input.From)
			if err != nil {
				return nil, "", err
			}
			// The last is our own write, from just before a crash.
			if now == accepted || now == s.original || now == s.withLocked(accepted) {
				return nil, "", nil
			}
			return s.changedGate(now), now, nil
		},
		Resolve: func(_, now string, answer gates.Answer) error {
			switch answer.Choice() {
			case gates.Restart:
				return engine.ErrRestart
			case gates.Continue:
				accepted = now
				if s.rev.guardsText {
					s.adopt(now)
				}
				return nil
			default:
				return engine.UnknownChoice(answer)
			}
		},
	})
}

func (s *session) changedGate(now string) *gates.Gate {
	next := "A section that you accept here replaces that section, edit and all. The rest of your edit stays."
	if s.rev.guardsText {
		next = "All of your edit stays. In a section that it changes, it takes the place of what was drafted or accepted here."
	}
	return &gates.Gate{
		Kind:  "input-changed",
		Title: "The thought file has changed",
		Why:   path.Base(s.input.From) + " was edited after this session read it.",
		Choices: []gates.Choice{
			{ID: gates.Restart, Label: "Restart with the new text", Next: "The interview and the drafts start again."},
			{ID: gates.Continue, Label: "Continue", Next: next},
		},
		Views: []gates.View{engine.Changes("What changed", s.original, now)},
	}
}

// adopt goes on from the file as the operator has edited it. A draft was made without that
// edit, so it is set aside wherever the two meet.
func (s *session) adopt(now string) {
	before := s.original
	s.original = now
	for _, section := range s.rev.sections {
		name := section.Name
		if s.was(name) == s.rev.Thoughts.Body(before, name) {
			continue
		}
		if i := slices.IndexFunc(s.locked, func(l lockedSection) bool { return l.name == name }); i >= 0 {
			s.overtaken = append(s.overtaken, s.locked[i])
			s.locked = slices.Delete(s.locked, i, i+1)
			s.leave(name)
		}
		_, drafted := s.drafts[name]
		delete(s.drafts, name)
		if drafted && name == qaSection {
			s.draftQA()
		}
	}
}
