package solution

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

func (s *session) today(key string) (string, error) {
	return engine.Step(s.run, key+"/date", func(context.Context) (string, error) { return time.Now().Format(time.DateOnly), nil })
}

func (s *session) file() designfile.File {
	name := path.Base(s.input.Thought)
	return designfile.File{Parent: strings.TrimSuffix(name, path.Ext(name)), Floor: s.topic.Inline}
}

// block is this session's Alternative in the design file.
func (s *session) block() engine.Part {
	return engine.Part{Path: s.input.DesignPath(), Name: "alternative", Watched: true, Find: func(text string) string {
		b, _ := designfile.Of(text, s.run.Session())
		return b.Text
	}}
}

func (s *session) pointer() engine.Part {
	return engine.Part{Path: s.input.Thought, Name: "pointer", Find: linesWith("[[" + s.input.designStem())}
}

func linesWith(mark string) func(string) string {
	return func(text string) (found string) {
		for line := range strings.Lines(text) {
			if strings.Contains(line, mark) {
				found += line
			}
		}
		return found
	}
}

// writeDraft is the first stage of the record: the design, pending approval.
func (s *session) writeDraft(key string) (err error) {
	if s.input.Surface == Standalone {
		return nil
	}
	if s.draft.date, err = s.today(key + "/draft"); err != nil {
		return err
	}
	if err := s.putDraft(key + "/draft"); err != nil {
		return err
	}
	return s.addPointer(key)
}

func (s *session) putDraft(key string) error {
	_, err := engine.Write(s.run, key, s.block(), func(text string) (string, error) {
		return s.file().Draft(text, s.alternative(s.draft.date)), nil
	})
	return err
}

func (s *session) addPointer(key string) error {
	written, err := engine.Write(s.run, key+"/pointer", s.pointer(), func(text string) (string, error) {
		return thought.AddPointer(text, s.input.designStem())
	})
	s.pointerAdded = s.pointerAdded || written.Changed
	return err
}

// A stamp is what the design file says about the Alternative once it is chosen.
type stamp struct {
	n                        int
	date                     string
	superseded, keptASummary bool
}

// recordChosen is the second stage: the chosen design, with its slices and its history.
func (s *session) recordChosen(key string) (gates.Outcome, error) {
	s.stage("Record")
	key += "/record"
	date, err := s.today(key)
	st := stamp{n: s.topic.Highest + 1, date: date}
	if err == nil && s.input.Surface != Standalone {
		err = s.writeChosen(key, &st)
	}
	if err != nil {
		return gates.Outcome{}, err
	}
	return s.chosenEnding(st)
}

func (s *session) writeChosen(key string, st *stamp) error {
	if err := s.addPointer(key); err != nil {
		return err
	}
	written, err := engine.Write(s.run, key, s.block(), func(text string) (string, error) {
		return s.file().Choose(text, s.chosenAlternative(st.date)), nil
	})
	if err != nil {
		return err
	}
	s.recorded = true
	block, _ := designfile.Of(written.Text, s.run.Session())
	st.n, st.keptASummary = block.N, block.KeepsSummary()
	if s.topic.Inline > 0 {
		part := engine.Part{Path: s.input.Thought, Name: "inline", Find: linesWith(fmt.Sprintf("superseded by Alternative %d", st.n))}
		if _, err := engine.Write(s.run, key+"/inline", part, func(text string) (string, error) { return designfile.Supersede(text, st.n), nil }); err != nil {
			return err
		}
	}
	st.superseded, err = engine.Step(s.run, key+"/superseded", func(context.Context) (bool, error) {
		for _, name := range []string{s.input.DesignPath(), s.input.Thought} {
			if text, err := s.run.Read(name); err != nil || designfile.Supersedes(text, st.n) {
				return true, err
			}
		}
		return false, nil
	})
	return err
}

// withdrawDraft takes the draft out of the design file, and the pointer with it
// if no file is left to point at.
func (s *session) withdrawDraft(key string) error {
	if s.input.Surface == Standalone {
		return nil
	}
	if _, err := engine.Write(s.run, key+"/withdraw", s.block(), func(text string) (string, error) {
		return s.file().Withdraw(text, s.run.Session()), nil
	}); err != nil || !s.pointerAdded {
		return err
	}
	s.recorded = true
	_, err := engine.Write(s.run, key+"/withdraw/pointer", s.pointer(), func(text string) (string, error) {
		if record, err := s.run.Read(s.input.DesignPath()); err != nil || record != "" {
			return text, err
		}
		return thought.RemovePointer(text, s.input.designStem()), nil
	})
	return err
}

// watchDraft keeps an edit made by hand to the draft from being overwritten, and
// from being approved unseen.
func (s *session) watchDraft() {
	s.run.Watch(engine.Watch{
		Name: "draft",
		Check: func() (*gates.Gate, string, error) {
			was, now, edited, err := s.run.Edited(s.block())
			if err != nil || !edited || s.recorded {
				return nil, "", err
			}
			return new(draftEditedGate(path.Base(s.input.DesignPath()), was, now, path.Base(s.copyPath(now)))), now, nil
		},
		Resolve: s.resolveEdit,
	})
}

func (s *session) copyPath(edit string) string {
	return strings.TrimSuffix(s.input.DesignPath(), ".md") + ".edited-" + store.Digest(edit)[:6] + ".md"
}

func (s *session) resolveEdit(key, edit string, answer gates.Answer) error {
	changes, err := engine.Step(s.run, key+"/diff", func(context.Context) (string, error) {
		was, _, _, err := s.run.Edited(s.block())
		return engine.Diff(was, edit), err
	})
	if err == nil {
		err = engine.Adopt(s.run, key+"/adopt", s.block(), edit)
	}
	if err != nil {
		return err
	}
	if answer.Choice() == "send-back" {
		s.designRounds.log = append(s.designRounds.log, fmt.Sprintf("round %d → the draft was edited by hand, and the edit sent as requested changes%s", s.designRounds.count, answer.Mark()))
		return s.requestChanges("I edited the draft by hand. Make the design say what my edit says:\n\n" + changes)
	}
	if edit != "" {
		whole := engine.Whole(s.copyPath(edit), false)
		if _, err := engine.Write(s.run, key+"/copy", whole, func(text string) (string, error) {
			if strings.Contains(text, edit) {
				return text, nil
			}
			return text + edit + "\n", nil
		}); err != nil {
			return err
		}
		s.fileLog = append(s.fileLog, "An edit made by hand to the draft was set aside in "+path.Base(whole.Path)+answer.Mark())
	}
	if s.draft.date == "" {
		return nil // a newer draft is about to be written
	}
	return s.putDraft(key + "/restore")
}
