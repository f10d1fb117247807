package solution

import (
	"path"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

// A thoughtWatch stops stale work from being shown, approved or written.
type thoughtWatch struct {
	s *session
	// original is the fingerprint of the requirements that the work rests on, and
	// accepted that of an edit which the operator chose to go on from.
	original, accepted string
}

func (s *session) watchThought() {
	original := fingerprint(s.topic.Thought)
	w := &thoughtWatch{s: s, original: original, accepted: original}
	s.run.Watch(engine.Watch{Name: "thought", Check: w.check, Resolve: w.resolve})
}

// fingerprint is everything about a thought that a design rests on, as text that
// can be compared line by line.
func fingerprint(t thought.Thought) string {
	return thought.Checklist(t.Requirements) + "Hash of the locked fields: " + t.Hash + "\n"
}

func (w *thoughtWatch) check() (*gates.Gate, string, error) {
	s := w.s
	text, err := s.run.Read(s.input.Thought)
	if err != nil || s.recorded {
		return nil, "", err
	}
	if text == "" {
		return nil, "", gates.Errorf("file_not_found", "%s is missing or empty now; put it back and resume", s.input.Thought)
	}
	for _, entry := range s.entries {
		text = strings.Replace(text, entry, "", 1)
	}
	now, invalid := w.read(text)
	if now == w.original || now == w.accepted {
		return nil, "", nil
	}
	return new(inputChangedGate(path.Base(s.input.Thought), w.original, now, invalid)), now, nil
}

// read returns the text's fingerprint. That of an invalid text is what is wrong with it.
func (w *thoughtWatch) read(text string) (found string, invalid error) {
	t, invalid := thought.Parse(w.s.input.Thought, text)
	if invalid != nil {
		return invalid.Error(), invalid
	}
	return fingerprint(t), nil
}

func (w *thoughtWatch) resolve(_, found string, answer gates.Answer) error {
	switch answer.Choice() {
	case gates.Restart:
		return engine.ErrRestart
	case gates.Continue:
		w.accepted = found
		w.s.noteFile("The thought file changed during the session, and the operator went on with its earlier requirements", answer)
		return nil
	default:
		return unknownChoice(answer)
	}
}

func (s *session) noteFile(event string, answer gates.Answer) {
	s.fileLog = append(s.fileLog, event+answer.Mark())
}

func unknownChoice(answer gates.Answer) error {
	return gates.Errorf("journal_diverged", "the choice %q is not known", answer.Choice())
}
