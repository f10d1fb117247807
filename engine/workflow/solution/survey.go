package solution

import (
	"context"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/internal/workflow/shared/survey"
	"gatehouse/store/format/thought"
)

// A surveyed is the surveyor's reply: its brief, and the questions to ask before drafting.
type surveyed struct {
	survey.Survey
	Questions []question `json:"questions"`
	// open holds the thought file's own open questions, as it has them.
	open []string
}

// A surveyStart is what code finds out for the surveyor.
type surveyStart struct {
	Open []string `json:"open"`
	survey.Leads
}

// surveyProject has the repository read once. Without one, the surveyor is only asked to
// prepare the thought file's open questions, if there are any.
func (s *session) surveyProject() (verdict, error) {
	s.stage(surveyStage)
	start, err := engine.Step(s.run, survey.LeadsKey, func(ctx context.Context) (surveyStart, error) {
		leads, err := survey.FindLeads(ctx, s.caller, s.thought.Brief)
		return surveyStart{Open: thought.OpenQuestions(s.topic.Text), Leads: leads}, err
	})
	if err != nil || (s.caller.Repo == nil && len(start.Open) == 0) {
		return goOn, err
	}
	task := survey.Task[surveyed](s.surveyorPrompt(start))
	task.Turns = s.effort().survey.Turns
	task.BytesInATurn = s.effort().survey.Bytes
	task.Enums = agent.Enums{"open_question": append(openIDs(start.Open), none)}
	task.Check = func(v *surveyed) []string { return slices.Concat(v.settleQuestions(start.Open), v.Settle(s.caller)) }
	reply, err := judge(s, task)
	if err != nil {
		return goOn, err
	}
	s.survey = reply.Value
	s.survey.open = start.Open
	s.survey.Announce(s.run)
	return goOn, nil
}

func (s *session) surveyorPrompt(start surveyStart) string {
	var open strings.Builder
	for i, id := range openIDs(start.Open) {
		open.WriteString(id + ": " + start.Open[i] + "\n")
	}
	brief := struct {
		Role, Open string
		MostOwn    int
	}{Open: open.String(), MostOwn: mostOwnQuestions}
	if s.caller.Repo != nil {
		brief.Role = start.Role(prompt("survey_aim", nil))
	}
	return prompt("surveyor", brief)
}

func (s *session) shownExcerpts() []repo.Passage { return survey.Showable(s.caller, s.survey.Excerpts) }
