package solution

import (
	"context"
	"errors"
	"path"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store"
)

// errEditSentBack cuts short the gate or write that an edit to the draft held up, which
// a watch can do only with an error. take turns it into the verdict changesRequested.
var errEditSentBack = errors.New("an edit to the draft was sent as requested changes")

// watchDraft keeps an edit made by hand to the draft from being overwritten, and
// from being approved unseen.
func (s *session) watchDraft() {
	s.run.Watch(engine.Watch{
		Name:    "draft",
		Choices: []string{sendBack, setAside, restore, keep},
		Check:   s.checkDraft,
		Resolve: s.resolveEdit,
	})
}

func (s *session) checkDraft() (*gates.Gate, string, error) {
	was, now, edited, err := s.run.Edited(s.block())
	if err != nil {
		return nil, "", err
	}
	if !edited || s.recorded {
		return nil, "", nil
	}
	copyName := path.Base(s.copyPath(now))
	gate := draftEditedGate(path.Base(s.input.DesignPath()), was, now, copyName)
	if s.rev.hasLedger && now != "" {
		s.offerToKeep(&gate, was, now, copyName)
	}
	return &gate, now, nil
}

// copyPath is where an edit is set aside.
func (s *session) copyPath(edit string) string {
	const digits = 6
	return strings.TrimSuffix(s.input.DesignPath(), ".md") + ".edited-" + store.Digest(edit)[:digits] + ".md"
}

func (s *session) resolveEdit(key, edit string, answer gates.Answer) error {
	if answer.Choice() == keep {
		return s.keepEdit(key, edit, answer)
	}
	changes, err := engine.Step(s.run, key+"/diff", func(context.Context) (string, error) {
		was, _, _, err := s.run.Edited(s.block())
		return engine.Diff(was, edit), err
	})
	if err != nil {
		return err
	}
	if err := engine.Adopt(s.run, key+"/adopt", s.block(), edit); err != nil {
		return err
	}
	switch answer.Choice() {
	case sendBack:
		s.designRounds.note("the draft was edited by hand, and the edit sent as requested changes" + answer.Mark())
		s.requests = append(s.requests, "I edited the draft by hand. Make the design say what my edit says:\n\n"+changes)
		return errEditSentBack
	case setAside:
		if err := s.saveEdit(key+"/copy", edit, answer); err != nil {
			return err
		}
		return s.restoreDraft(key + "/restore")
	case restore:
		return s.restoreDraft(key + "/restore")
	default:
		return engine.UnknownChoice(answer)
	}
}

func (s *session) saveEdit(key, edit string, answer gates.Answer) error {
	file := s.copyPath(edit)
	_, err := engine.Write(s.run, key, engine.Whole(file, false), func(text string) (string, error) {
		if strings.Contains(text, edit) {
			return text, nil
		}
		return text + edit + "\n", nil
	})
	if err != nil {
		return err
	}
	s.noteFile("An edit made by hand to the draft was set aside in "+path.Base(file), answer)
	return nil
}

func (s *session) restoreDraft(key string) error {
	if s.draft.date == "" {
		return nil // a newer draft is about to be written
	}
	return s.putDraft(key)
}
