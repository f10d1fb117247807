package detail

import (
	"context"
	"errors"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/internal/workflow/shared/survey"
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

// study is the session's one deep reading of the repository.
func (s *session) study() (study, error) {
	leads, err := s.leads()
	if err != nil {
		return study{}, err
	}
	task := agent.Task[study]{
		Key:     "stage1/study",
		Role:    "Research by the " + s.input.Specialist,
		Purpose: "Research",
		Tier:    authorTier,
		Looks:   true,
		Shared:  s.sources(),
		Prompt: prompt("specialist", struct {
			Input
			Leads   string
			Surveys bool
			Longest int
		}{Input: s.input, Leads: leads, Surveys: s.revision.surveys, Longest: survey.LongestExcerpt}),
		Enums: agent.Enums{"tier": {tierUser, tierSpec, tierSilent}, "source": {noSource}},
		Cites: "source",
		Check: func(st *study) []string {
			// A misquote would pass for the design's words, and is not worth a repair.
			st.Settled = slices.DeleteFunc(st.Settled, func(quote string) bool { return !s.designSays(quote) })
			return st.faults(s.caller.Passages)
		},
	}
	if s.revision.surveys {
		task.Asks = []string{"traps"}
	}
	if s.guardsDesign() {
		task.Asks = append(task.Asks, "settled")
	}
	reply, err := agent.Do(s.caller, task)
	return reply.Value, err
}

// leads returns what code can tell the specialist of the repository, as part of a prompt.
func (s *session) leads() (string, error) {
	if !s.revision.surveys || s.caller.Repo == nil {
		return "", nil
	}
	leads, err := survey.TakeLeads(s.caller, "stage1/leads", s.input.Task)
	if s.input.Design != "" {
		leads = leads.WithoutDesigns()
	}
	return leads.Text(), err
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
