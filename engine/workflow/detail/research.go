package detail

import (
	"context"
	"errors"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/store/format/markdown"
)

// research writes the stage1 file, unless it is there already.
func (s *session) research() error {
	s.stage(stageResearch)
	exists, err := engine.Step(s.run, "stage1/exists", func(context.Context) (bool, error) {
		text, err := s.run.Read(s.input.Stage1)
		return text != "" || s.input.Task == "", err
	})
	if err != nil {
		return err
	}
	if exists && s.input.GateOnly {
		return nil // no model will be called, so none needs the repository
	}
	// Prompts give these two themselves, and the list of files must not change when they are written.
	s.grounded, err = s.caller.Ground(s.input.Grounding, s.input.Stage1, s.input.Decisions)
	if err != nil {
		return err
	}
	if exists {
		return nil
	}
	st, err := s.study()
	if err != nil {
		return err
	}
	return s.writeStage1(st)
}

func (s *session) study() (study, error) {
	reply, err := agent.Do(s.caller, agent.Task[study]{
		Key:     "stage1/study",
		Role:    "Research by the " + s.input.Specialist,
		Purpose: "Research",
		Tier:    llm.Capable,
		Looks:   true,
		Shared:  s.sources(),
		Prompt:  prompt("specialist", s.input),
		Enums:   agent.Enums{"tier": {tierUser, tierSpec, tierSilent}, "source": {noSource}},
		Cites:   "source",
		Check:   func(st *study) []string { return st.faults(s.caller.Passages) },
	})
	return reply.Value, err
}

func (s *session) writeStage1(st study) error {
	_, err := engine.Write(s.run, "stage1/file", engine.Whole(s.input.Stage1, false), func(now string) (string, error) {
		if now != "" {
			return "", errors.New("somebody else has made a file of that name")
		}
		notice := ""
		if s.run.Usage().Scripted {
			notice = markdown.Scripted
		}
		return st.file(s.input.Task).Text(notice), nil
	})
	return err
}
