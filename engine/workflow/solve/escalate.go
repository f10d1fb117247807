package solve

import (
	"context"
	"fmt"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

type analysis struct {
	Patterns []string `json:"patterns" jsonschema:"each recurring blocker, with how many attempts it stopped"`
	Relax    string   `json:"relax_a_red_line" jsonschema:"which, and the approach that would then work; or empty"`
	Reduce   string   `json:"reduce_scope" jsonschema:"what could be had, and what left out; or empty"`
	External string   `json:"external_action" jsonschema:"what a person must do first; or empty"`
}

// The choices that only solve-escalation has.
const (
	reduceScope  = "reduce-scope"
	newDirection = "new-direction"
	retry        = "retry"
)

// block gives up a plan, because no plan could work on this machine.
func (s *session) block(p *plan, diagnosis string) verdict {
	s.diagnosis = diagnosis
	s.giveUp(p, "the environment blocks it")
	return blocked
}

// escalate asks the operator what to do, now that every plan has failed or the environment
// blocks the work. goOn starts the plan budget again.
func (s *session) escalate() (verdict, error) {
	s.enter(escalating)
	s.escalations++
	key := fmt.Sprintf("escalation/%d", s.escalations)
	analysed, err := s.analyse(key)
	if err != nil {
		return goOn, err
	}
	s.report = s.escalationReport(analysed)
	if s.input.Auto {
		return stopped, nil
	}
	answer, err := s.ask(key, s.escalationGate())
	if err != nil {
		return goOn, err
	}
	switch answer.Choice() {
	case stop:
		return stopped, nil
	case abort:
		return aborted, nil
	}
	// The operator may have done what the report asks of them.
	if _, err := s.tree.catchUp(key + "/catch-up"); err != nil {
		return goOn, err
	}
	return s.goOnAs(key, answer)
}

func (s *session) goOnAs(key string, answer gates.Answer) (verdict, error) {
	diagnosis := s.diagnosis
	s.diagnosis = ""
	switch answer.Choice() {
	case changeRedLines:
		return s.changeLines(key, answer.Text)
	case reduceScope:
		return s.narrow(key, answer.Text)
	case newDirection:
		s.direct(answer)
		return goOn, nil
	case retry:
		s.directions = append(s.directions, "This was reported, and the operator has seen to it since: "+diagnosis)
		return s.startCriterion(key + "/quick-check")
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

// narrow takes a smaller objective, asks what counts as success for it, and tries that.
func (s *session) narrow(key, objective string) (verdict, error) {
	s.note("You reduced the scope from: " + s.input.Objective)
	s.input.Objective = objective
	// What is left is not the whole slice.
	s.input.Acceptance = ""
	s.input.NextCommand = ""
	if v, err := s.askCriterion(key+"/criterion", ""); err != nil || v != goOn {
		return v, err
	}
	return s.startCriterion(key + "/quick-check")
}

// analyse calls no model if one has given its diagnosis already.
func (s *session) analyse(key string) (agent.Attempt[analysis], error) {
	if s.diagnosis != "" {
		return agent.Attempt[analysis]{}, nil
	}
	return engine.Step(s.run, key+"/analysed", func(context.Context) (agent.Attempt[analysis], error) {
		return agent.Try(agent.Do(s.caller, agent.Task[analysis]{
			Key:     key + "/analysis",
			Role:    "What stands in the way",
			Purpose: "Escalation",
			Tier:    llm.Capable,
			Looks:   s.rev.glanceTurns > 0,
			Turns:   s.rev.glanceTurns,
			Shared:  s.sources(),
			Prompt:  s.situation(nil) + "\n\n" + prompt("escalation", s.memory()),
		}))
	})
}

func (s *session) escalationGate() gates.Gate {
	choices := []gates.Choice{
		s.changeLinesChoice(),
		{
			ID:        reduceScope,
			Label:     "Reduce the scope",
			NeedsText: true,
			Text:      s.input.Objective,
			Prompt:    "What is the objective now?",
			Next:      "You then say what counts as success.",
		},
		{
			ID:        newDirection,
			Label:     "Give a new direction",
			NeedsText: true,
			Feedback:  true,
			Prompt:    "What should it try?",
			Next:      "Every later plan is told.",
		},
	}
	if s.whole.Diff != "" {
		choices = append(choices, stopChoice)
	}
	tried := gates.Count(len(s.plans), "plan") + ", " + gates.Count(len(s.attempts), "attempt")
	g := gates.Gate{
		Kind:     "solve-escalation",
		Approval: true,
		Title:    "Every plan has failed. What now?",
		Why:      fmt.Sprintf("Each of the first three choices allows up to %s more.", gates.Count(s.input.Budget.P, "plan")),
		Facts:    []gates.Fact{{Label: "Tried", Value: tried, Warning: true}},
		Choices:  append(choices, abortChoice),
		Views:    []gates.View{s.reportView()},
	}
	if s.diagnosis != "" {
		g.Title = "The environment blocks the work. What now?"
		g.Why = "No change to the code could get past this, going by the diagnosis in the report."
		g.Choices = append(g.Choices, gates.Choice{
			ID:    retry,
			Label: "I have mended it; try again",
			Next:  "The success criterion is run on your files as they are now, and then a new plan is made.",
		})
	}
	return g
}

func (s *session) escalationReport(analysed agent.Attempt[analysis]) string {
	var p markdown.Page
	if s.diagnosis != "" {
		p.Heading(3, "Diagnosis")
		p.Body(s.diagnosis)
	} else {
		p.Heading(3, "Paths forward")
	}
	if s.emptied != "" {
		p.Paragraph(s.emptied)
	}
	p.Labelled("Relax a red line:", analysed.Value.Relax)
	p.Labelled("Reduce the scope:", analysed.Value.Reduce)
	p.Labelled("Do this first:", analysed.Value.External)
	p.Labelled("No analysis came back:", analysed.Failure)
	p.List(3, "Failure patterns", analysed.Value.Patterns)
	if rows := s.planRows(); len(rows) > 1 {
		p.Heading(3, "Attempts")
		p.Table(rows...)
	}
	p.List(3, "Red lines", s.lineStatuses())
	p.Heading(3, "Objective")
	p.Body(s.input.Objective)
	return p.String()
}

func (s *session) planRows() [][]string {
	rows := [][]string{{"Plan", "Approach", "Steps done", "Attempts", "Primary failure"}}
	for _, p := range s.plans {
		if len(p.steps) == 0 { // it is only a diagnosis
			continue
		}
		attempts := 0
		for _, st := range p.steps {
			attempts += len(s.attemptsAt(st))
		}
		done := fmt.Sprintf("%d of %d", p.fixedSteps(), len(p.steps))
		rows = append(rows, []string{fmt.Sprint(p.n), p.summary, done, fmt.Sprint(attempts), p.failure})
	}
	return rows
}

func (s *session) lineStatuses() []string {
	var lines []string
	for _, l := range s.redLines {
		lines = append(lines, fmt.Sprintf("#%d %s: %s (%s)", l.ID, s.statusOf(l), l.Description, l.how()))
	}
	return lines
}
