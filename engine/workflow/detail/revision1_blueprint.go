package detail

import (
	"fmt"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/internal/workflow/shared/forecast"
	"gatehouse/store/format/markdown"
)

// checkedBlueprint1 has a panel vote on claims, and the whole blueprint written again for each revision.
func (s *session) checkedBlueprint1() (checked, error) {
	a := s.newAuthor()
	subject, err := a.write1("blueprint/draft", nil)
	if err != nil {
		return checked{}, err
	}
	report, err := s.honourCheck().Run(s.caller, subject, verify.Producer{
		Revise: a.write1,
		Always: true,
		Next:   "The blueprint is revised to close the findings, and fresh checkers look again.",
	})
	if err != nil {
		return checked{}, err
	}
	account := checkLines1(report)
	b := a.latest.assemble(a.basis)
	b.Notes = slices.Concat(b.Notes, []string{s.caller.Sight(s.grounded)}, account, s.notes)
	b.Scripted = s.run.Usage().Scripted
	b.Comments = agent.Lines(s.run.Comments())
	b.OpenItems = append(b.OpenItems, unresolved(report)...)
	return checked{blueprint: b, report: report, account: account}, nil
}

// write1 makes the first draft, or revises the latest to close the findings.
func (a *author) write1(key string, findings []verify.Finding) (verify.Subject, error) {
	a.stage(stageBlueprint)
	task := a.draftTask(key)
	task.Shared = a.sources() + a.researchText()
	if a.latest != nil {
		task.Looks = false
		task.Prompt += "\n\n" + prompt("revision1_reviser", struct {
			Last     *draft
			Findings []verify.Finding
		}{Last: a.latest, Findings: findings})
	}
	reply, err := agent.Do(a.caller, task)
	if err != nil {
		return verify.Subject{}, err
	}
	a.stage(stageCheck)
	a.latest = &reply.Value
	text := a.latest.assemble(a.basis).Text()
	return verify.Subject{Artifact: markdown.Plain(text), Author: reply.Model, Views: verify.Showing(a.workViews(text)...)}, nil
}

// honourCheck asks whether the blueprint does what the operator answered.
func (s *session) honourCheck() verify.Check {
	return verify.Check{
		Key:     "blueprint/check",
		Name:    checkName,
		Class:   verify.GateClass,
		Rigor:   s.input.Rigor,
		Panel:   s.panel(),
		Rounds:  1,
		Sources: s.sources() + s.researchText(),
		Asked:   s.operatorsWords(),
		Against: checkedAgainst,
		Claims:  honourClaims(s.sheet.resolutions()),
	}
}

// honourClaims gives a claim of its own to each answer that the research did not foresee.
func honourClaims(answers []resolution) []verify.Claim {
	const honoured = "Sections 3 and 5, and not only the table in section 4, do what the operator answered for %s wherever it applies, and nothing still follows what it replaced."
	claims := []string{
		"Nothing in sections 3 and 5 contradicts an answer that accepts what the specialist proposed.",
		"Section 5 really satisfies each acceptance criterion, in the part that section 6 names.",
		"Each choice in section 5 traces to the research, an answer or a named standard, or else stands under Open Items.",
	}
	for _, id := range unforeseen(answers) {
		claims = append(claims, fmt.Sprintf(honoured, id))
	}
	return verify.Claims(claims...)
}

const (
	rewriting1 forecast.Job = `^blueprint/check/\d+/revise`
	voting1    forecast.Job = `^blueprint/check/\d+/checker/`
)

func (s *session) checkCosts1() checkCosts {
	vote := voting1.ByPanel(s.panel())
	return checkCosts{
		first: vote,
		again: vote,
		mend:  forecast.InTurn{rewriting1.By(authorTier), vote},
		usual: map[forecast.Job]forecast.Usual{
			rewriting1: {Input: 25_000, Output: 5900},
			voting1:    {Turns: forecast.AllTurns, Uses: 0.3, Input: 25_000, Output: 900},
		},
	}
}
