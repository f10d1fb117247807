package solve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
)

// How far a constraint reaches.
const (
	stepScope   = "step"
	planScope   = "plan"
	globalScope = "global"
)

// insufficientSteps is the type of the constraint that a plan leaves when its steps were not enough.
const insufficientSteps = "insufficient_steps"

// A constraint is something learned that later work must respect.
type constraint struct {
	Text   string `json:"constraint"`
	Scope  string `json:"scope"`
	Type   string `json:"type"`
	Source string `json:"source"`
	// step is where it was learned, if an attempt taught it.
	step *step
}

// bearsOn takes nil for work on no one step.
func (c constraint) bearsOn(st *step) bool {
	switch {
	case c.Scope == globalScope:
		return true
	case st == nil:
		return false
	case c.Scope == planScope:
		return c.step.plan == st.plan
	default:
		return c.step == st
	}
}

type lesson struct {
	Reason     string   `json:"reason" jsonschema:"why it failed, in one sentence"`
	Constraint string   `json:"constraint" jsonschema:"what any later attempt must respect; empty if the failure teaches nothing"`
	Type       string   `json:"type"`
	Scope      string   `json:"scope"`
	RulesOut   []string `json:"rules_out" jsonschema:"the ids of remaining alternatives that the constraint makes hopeless"`
}

func alternativeID(index int) string { return fmt.Sprintf("alt-%d", index+1) }

// learn has a model say why an attempt failed, and prunes the alternatives that this rules out.
func (s *session) learn(a *attempt) error {
	defer s.show()
	l, err := s.drawLesson(a)
	if err != nil {
		return err
	}
	a.reason = strings.TrimSpace(a.reason + " " + l.Reason)
	a.learned = l.Constraint
	if l.Constraint == "" {
		return nil
	}
	s.constraints = append(s.constraints, constraint{Text: l.Constraint, Scope: l.Scope, Type: l.Type, Source: a.path(), step: a.step})
	for i, alt := range a.step.round() {
		if alt.untried() && slices.Contains(l.RulesOut, alternativeID(i)) {
			alt.pruned = l.Constraint
		}
	}
	return nil
}

// drawLesson returns an empty lesson if the model gives no usable reply.
func (s *session) drawLesson(a *attempt) (lesson, error) {
	if err := s.reread(a.key() + "/lesson"); err != nil {
		return lesson{}, err
	}
	var left []string
	for i, alt := range a.step.round() {
		if alt.untried() {
			left = append(left, alternativeID(i)+": "+alt.Description)
		}
	}
	tried, err := engine.Step(s.run, a.key()+"/learned", func(context.Context) (agent.Attempt[lesson], error) {
		return agent.Try(agent.Do(s.caller, agent.Task[lesson]{
			Key:     a.key() + "/lesson",
			Role:    "What the failure teaches",
			Purpose: "Learning",
			Tier:    llm.Routine,
			Looks:   s.rev.glanceTurns > 0,
			Turns:   s.rev.glanceTurns,
			Shared:  s.sources(),
			Prompt: s.readSoFar() + s.situation(a.step) + "\n\n" + prompt("lesson", struct {
				Step, Action, Diff, Evidence string
				Left                         []string
			}{Step: a.step.Description, Action: a.action, Diff: cutDiff(a.diff), Evidence: a.reason + "\n\n" + a.evidence, Left: left}),
			Enums: agent.Enums{
				"scope": {stepScope, planScope, globalScope},
				"type": {
					"dependency_conflict", "missing_tool", "permission_denied", "unreachable_service",
					"wrong_platform", "test_regression", "red_line", "other",
				},
			},
		}))
	})
	return tried.Value, err
}
