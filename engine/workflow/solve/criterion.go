package solve

import (
	"fmt"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
)

// A criterion is the command whose exit status says that the objective is reached.
type criterion struct {
	Command string `json:"command" jsonschema:"one line of shell; empty only if nothing at all could show it"`
	// Assumption is set when the command is only a proxy.
	Assumption string `json:"assumption" jsonschema:"if the command is a proxy for a vague objective, what you assumed; otherwise empty"`
}

// tryCriterion returns reached if it passes.
func (s *session) tryCriterion(key string) (verdict, error) {
	r, v, err := s.check(key, s.criterion.Command)
	if err != nil || v != goOn {
		return v, err
	}
	if r.passed() {
		return reached, nil
	}
	s.failure = r.String()
	return goOn, nil
}

// takeCriterion settles on the criterion that a model found, or on the operator's answer to it, and tries it.
func (s *session) takeCriterion(found criterion) (verdict, error) {
	s.criterion = found
	proxy := found.Assumption != ""
	if proxy {
		s.note(s.rev.words.proxy + found.Assumption)
	}
	if found.Command == "" || proxy && s.input.Confirm {
		if v, err := s.askCriterion("setup/criterion", ""); err != nil || v != goOn {
			return v, err
		}
	}
	return s.startCriterion("setup/quick-check")
}

// startCriterion tries a new criterion, and asks for another for as long as it cannot start.
func (s *session) startCriterion(key string) (verdict, error) {
	v, err := s.tryCriterion(key)
	for n := 1; err == nil && v == goOn; n++ {
		why := s.whyCannotStart()
		if why == "" {
			break
		}
		if s.input.Auto {
			s.unfit = &gates.Error{Code: cannotStartCode, Message: why}
			return stopped, nil
		}
		again := fmt.Sprintf("%s/again/%d", key, n)
		if v, err := s.askCriterion(again+"/criterion", why); err != nil || v != goOn {
			return v, err
		}
		if _, err := s.tree.catchUp(again + "/catch-up"); err != nil {
			return goOn, err
		}
		v, err = s.tryCriterion(again)
	}
	return v, err
}

const keepCriterion = "keep"

// askCriterion takes why the criterion cannot start, if that is why it asks.
func (s *session) askCriterion(key, cannotStart string) (verdict, error) {
	g := criterionGate(s.criterion)
	if cannotStart != "" {
		g.Why = cannotStart
		g.Choices[0].Next = "It is tried again, with your files as they are now."
	}
	answer, err := s.ask(key, g)
	if err != nil {
		return goOn, err
	}
	switch answer.Choice() {
	case keepCriterion:
		return goOn, nil
	case gates.Other:
		s.criterion = criterion{Command: answer.Text}
		s.always[answer.Text] = true
		return goOn, nil
	case abort:
		return aborted, nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

func criterionGate(c criterion) gates.Gate {
	const next = "Only its exit status counts as success."
	g := gates.Gate{Kind: "criterion", Title: "What counts as success?", Why: "No command could be found that would show it."}
	if c.Command != "" {
		g.Why = strings.TrimSpace(fmt.Sprintf("So far it is: %s. %s", c.Command, c.Assumption))
		g.Choices = []gates.Choice{{ID: keepCriterion, Label: "Keep that command", Next: next}}
	}
	own := gates.Choice{
		ID:        gates.Other,
		Label:     "Give a command",
		NeedsText: true,
		Text:      c.Command,
		Prompt:    "Which command exits 0 once it is done?",
		Next:      next,
	}
	g.Choices = append(g.Choices, own, abortChoice)
	return g
}
