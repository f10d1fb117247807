package solve

import (
	"cmp"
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

	// ran is true if its latest run got as far as to check anything, and passed if that run passed.
	ran, passed bool
	// passedUnbuilt is true if it passed before anything of a slice was built.
	passedUnbuilt bool
}

// tryCriterion returns reached if it passes, and that counts as success.
func (s *session) tryCriterion(key string) (verdict, error) {
	r, v, err := s.check(key, s.criterion.Command)
	if err != nil || v != goOn {
		return v, err
	}
	s.criterion.ran = r.Refused == "" && s.whyCannotStart() == ""
	s.criterion.passed = r.passed()
	if r.passed() && s.buildsSlice() && s.nothingBuilt() {
		s.criterion.passedUnbuilt = true
	}
	if r.passed() && s.showsItBuilt() {
		return reached, nil
	}
	s.failure = r.String()
	return goOn, nil
}

// takeCriterion settles on the criterion that a model found, or on the operator's answer to it, and tries it.
func (s *session) takeCriterion(found criterion) (verdict, error) {
	s.criterion = found
	proxy := found.Assumption != ""
	if proxy && s.rev.words.proxy != "" {
		s.note(s.rev.words.proxy + found.Assumption)
	}
	if found.Command != "" && s.hasAcceptance() {
		return s.proposeCriterion()
	}
	if found.Command == "" || proxy && s.input.Confirm {
		if v, err := s.askCriterion("setup/criterion", ""); err != nil || v != goOn {
			return v, err
		}
	}
	return s.startCriterion("setup/quick-check")
}

// mostRetries is how often in a row a criterion that cannot run is tried again. A script may give the same answer for ever.
const mostRetries = 3

// startCriterion tries a new criterion, and asks for another for as long as it cannot start.
func (s *session) startCriterion(key string) (verdict, error) {
	v, err := s.tryCriterion(key)
	retries := 0
	for n := 1; err == nil && v == goOn; n++ {
		why := cmp.Or(s.whyCannotStart(), s.whyNotAllowed())
		if why == "" {
			break
		}
		if s.input.Auto || retries == mostRetries {
			return s.stopForCriterion(why), nil
		}
		tried := s.criterion.Command
		again := fmt.Sprintf("%s/again/%d", key, n)
		if v, err := s.askCriterion(again+"/criterion", why); err != nil || v != goOn {
			return v, err
		}
		retries++
		if s.criterion.Command != tried {
			retries = 0
		}
		if _, err := s.tree.catchUp(again + "/catch-up"); err != nil {
			return goOn, err
		}
		v, err = s.tryCriterion(again)
	}
	return v, err
}

// stopForCriterion fails a session that has yet to begin. One that has made plans stops, so that its steps are handed over.
func (s *session) stopForCriterion(why string) verdict {
	if len(s.plans) == 0 {
		s.unfit = &gates.Error{Code: cannotStartCode, Message: why}
	} else {
		s.note(why)
	}
	return stopped
}

// whyNotAllowed returns "" unless the criterion has just been refused. No plan could succeed without it.
func (s *session) whyNotAllowed() string {
	if !s.rev.remembersAnswers || s.lastRan.Refused == "" || s.input.DryRun {
		return ""
	}
	why := fmt.Sprintf("Nothing can show success while the criterion, %s, may not run.", s.criterion.Command)
	if s.input.Auto {
		why += " A model wrote it, there is no sandbox, and --auto asks nothing. Give it as your own with --verify, or cover it with --allow."
	}
	return why
}

const keepCriterion = "keep"

// askCriterion takes why the criterion cannot start, if that is why it asks.
func (s *session) askCriterion(key, cannotStart string) (verdict, error) {
	g := criterionGate(s.criterion)
	if s.hasAcceptance() {
		g.Approval = true
		g.Views = []gates.View{s.acceptanceView()}
		if s.criterion.Command != "" {
			g.Why = "A model made this command from the slice's acceptance check."
		}
	}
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
