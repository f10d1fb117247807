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
	s.run.Watch(engine.Watch{
		Name:    "thought",
		Choices: []string{gates.Restart, gates.Continue},
		Check:   w.check,
		Resolve: w.resolve,
	})
}

// fingerprint is everything about a thought that a design rests on, as text that
// can be compared line by line.
func fingerprint(t thought.Thought) string {
	return thought.Checklist(t.Requirements) + hashLabel + t.Hash + "\n"
}

// hashLabel is in journals, and so cannot change.
const hashLabel = "Hash of the locked fields: "

// forScreen returns a fingerprint as the operator is shown it.
func (s *session) forScreen(fingerprint string) string {
	return strings.Replace(s.blank(fingerprint), hashLabel, "Fingerprint of the fixed requirements: ", 1)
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
	now, invalid := w.read(text)
	if now == w.original || now == w.accepted || w.untouched(text) {
		return nil, "", nil
	}
	// The journal holds what the reader made of the file when the session began. In case the
	// reader has been mended since, the file is compared with today's reading of the same text.
	was, refused := w.read(s.topic.Text)
	if refused != nil {
		was = w.original
	}
	if now == was {
		return nil, "", nil
	}
	return new(inputChangedGate(path.Base(s.input.Thought), s.forScreen(was), s.forScreen(now), invalid)), now, nil
}

// read returns the fingerprint of the text without the session's own entries. That of an
// invalid text is what is wrong with it.
func (w *thoughtWatch) read(text string) (found string, invalid error) {
	t, invalid := w.s.rev.Thoughts.Parse(w.s.input.Thought, w.s.withoutAnswers(text))
	if invalid != nil {
		return invalid.Error(), invalid
	}
	return fingerprint(t), nil
}

// untouched reports whether nobody but the session has written to the file. It needs no
// reading, so it holds even if the reader has come to refuse the text.
func (w *thoughtWatch) untouched(text string) bool {
	was, err := w.withOwnWrites(w.s.topic.Text)
	if err != nil {
		return false
	}
	now, err := w.withOwnWrites(text)
	return err == nil && now == was
}

// withOwnWrites adds the pointer and the entries, as far as the text lacks them.
func (w *thoughtWatch) withOwnWrites(text string) (string, error) {
	text, err := thought.AddPointer(text, w.s.input.designStem())
	if err != nil {
		return "", err
	}
	return w.s.withAnswers(text)
}

func (w *thoughtWatch) resolve(_, found string, answer gates.Answer) error {
	switch answer.Choice() {
	case gates.Restart:
		return engine.ErrRestart
	case gates.Continue:
		w.accepted = found
		w.s.outdated = true
		w.s.noteFile("The thought file changed during the session, and the operator went on with its earlier requirements", answer)
		return nil
	default:
		return engine.UnknownChoice(answer)
	}
}

func (s *session) noteFile(event string, answer gates.Answer) {
	s.fileLog = append(s.fileLog, event+answer.Mark())
}
