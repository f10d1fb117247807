package solution

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"gatehouse/engine"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

func (s *session) today(key string) (string, error) {
	return engine.Step(s.run, key+"/date", func(context.Context) (string, error) {
		return time.Now().Format(time.DateOnly), nil
	})
}

func (s *session) file() designfile.File {
	name := path.Base(s.input.Thought)
	return designfile.File{Parent: strings.TrimSuffix(name, path.Ext(name)), Extension: path.Ext(name), Floor: s.topic.Inline}
}

// block is this session's Alternative in the design file.
func (s *session) block() engine.Part {
	find := func(text string) string {
		b, _ := designfile.Of(text, s.run.Session())
		return b.Text
	}
	return engine.Part{Path: s.input.DesignPath(), Name: "alternative", Watched: true, Find: find}
}

// pointer is the thought file's link to the design file.
func (s *session) pointer() engine.Part { return s.thoughtLines("pointer", "[["+s.input.designStem()) }

// thoughtLines is the part of the thought file that is made of the lines with the mark.
func (s *session) thoughtLines(name, mark string) engine.Part {
	find := func(text string) string {
		var found strings.Builder
		for line := range strings.Lines(text) {
			if strings.Contains(line, mark) {
				found.WriteString(line)
			}
		}
		return found.String()
	}
	return engine.Part{Path: s.input.Thought, Name: name, Find: find}
}

// writeDraft is the first stage of the record: the design, pending approval.
func (s *session) writeDraft() (verdict, error) {
	s.stage(designStage)
	if !s.input.writesFiles() {
		return goOn, nil
	}
	key := s.round.key + "/draft"
	date, err := s.today(key)
	if err != nil {
		return goOn, err
	}
	s.draft.date = date
	if err := s.putDraft(key); err != nil {
		return goOn, err
	}
	s.filedRound = s.designRounds.count
	return goOn, s.addPointer(s.round.key)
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
	if err != nil {
		return err
	}
	if written.Changed {
		s.pointerAdded = true
	}
	return nil
}

// A stamp is what the design file says about the Alternative once it is chosen.
type stamp struct {
	n                        int
	date                     string
	superseded, keptASummary bool
}

// recordChosen is the second stage: the chosen design, with its slices and its history.
func (s *session) recordChosen() (verdict, error) {
	s.stage(recordStage)
	key := s.round.slicesKey() + "/record"
	date, err := s.today(key)
	if err != nil {
		return goOn, err
	}
	st := stamp{n: s.topic.Highest + 1, date: date}
	if s.input.writesFiles() {
		st, err = s.writeChosen(key, date)
		if err != nil {
			return goOn, err
		}
	}
	s.ending, err = s.chosenEnding(st)
	return ended, err
}

func (s *session) writeChosen(key, date string) (stamp, error) {
	if err := s.addPointer(key); err != nil {
		return stamp{}, err
	}
	written, err := engine.Write(s.run, key, s.block(), func(text string) (string, error) {
		return s.file().Choose(text, s.chosenAlternative(date)), nil
	})
	if err != nil {
		return stamp{}, err
	}
	s.recorded = true
	block, _ := designfile.Of(written.Text, s.run.Session())
	if err := s.supersedeInline(key+"/inline", block.N); err != nil {
		return stamp{}, err
	}
	superseded, err := s.supersedesAny(key+"/superseded", block.N)
	if err != nil {
		return stamp{}, err
	}
	return stamp{n: block.N, date: date, superseded: superseded, keptASummary: block.KeepsSummary()}, nil
}

// supersedeInline has Alternative n supersede one that stands in the thought file itself.
func (s *session) supersedeInline(key string, n int) error {
	if s.topic.Inline == 0 {
		return nil
	}
	part := s.thoughtLines("inline", fmt.Sprintf("superseded by Alternative %d", n))
	_, err := engine.Write(s.run, key, part, func(text string) (string, error) {
		return designfile.Supersede(text, n), nil
	})
	return err
}

// supersedesAny reports whether either file marks an Alternative as superseded by n.
func (s *session) supersedesAny(key string, n int) (bool, error) {
	return engine.Step(s.run, key, func(context.Context) (bool, error) {
		for _, name := range []string{s.input.DesignPath(), s.input.Thought} {
			text, err := s.run.Read(name)
			if err != nil {
				return false, err
			}
			if designfile.Supersedes(text, n) {
				return true, nil
			}
		}
		return false, nil
	})
}

// withdrawDraft takes the draft out of the design file, and the pointer with it
// if no file is left to point at.
func (s *session) withdrawDraft() (verdict, error) {
	if !s.input.writesFiles() {
		return ended, nil
	}
	key := s.round.slicesKey() + "/withdraw"
	_, err := engine.Write(s.run, key, s.block(), func(text string) (string, error) {
		return s.file().Withdraw(text, s.run.Session()), nil
	})
	if err != nil {
		return goOn, err
	}
	s.recorded = true
	if !s.pointerAdded {
		return ended, nil
	}
	_, err = engine.Write(s.run, key+"/pointer", s.pointer(), s.dropDeadPointer)
	return ended, err
}

func (s *session) dropDeadPointer(text string) (string, error) {
	record, err := s.run.Read(s.input.DesignPath())
	if err != nil {
		return "", err
	}
	if record != "" {
		return text, nil
	}
	return thought.RemovePointer(text, s.input.designStem()), nil
}
