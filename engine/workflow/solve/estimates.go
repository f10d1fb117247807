package solve

import (
	"math"
	"slices"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Estimate returns about what a new session spends from start to finish, if its first plan works.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{rev: rev, input: in, caller: rev.Caller(nil, models)}
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{surveying.By(llm.Capable), planningSteps.By(llm.Capable), s.stepsWork(usualSteps, usualSteps*usualResearched)})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff}
}

func (s *session) openingWork() forecast.Work {
	return forecast.InTurn{surveying.By(llm.Capable), s.planWork()}
}

// setOff says what each choice sets off, up to the next gate that is sure to come. One that
// asks about a command or a risky edit may come sooner.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	switch at.Kind {
	case "plan-approval":
		return forecast.Choices{approvePlan: s.draftWork(), editPlan: s.draftWork(), requestChanges: planningSteps.By(llm.Capable)}
	case "criterion":
		return forecast.Choices{abort: nil, forecast.AnyOther: s.newStart()}
	case "solve-escalation":
		return forecast.Choices{changeRedLines: s.planWork(), newDirection: s.planWork(), retry: s.planWork()}
	case "input-changed":
		return forecast.Choices{gates.Restart: s.openingWork(), gates.Continue: s.workAhead(at)}
	case "paused", "needs-approval", "command-approval", "tree-changed":
		return forecast.Choices{stop: nil, abort: nil, forecast.AnyOther: s.workAhead(at)}
	}
	return nil
}

// workAhead is the rest of the work that a gate has held up.
func (s *session) workAhead(at forecast.Place) forecast.Work {
	if s.ending != goOn {
		return nil
	}
	if len(s.plans) == 0 || s.plans[len(s.plans)-1].failure != "" {
		return s.newStart()
	}
	var ahead forecast.InTurn
	for _, st := range s.plans[len(s.plans)-1].steps {
		isBeingChecked := strings.HasPrefix(at.Key, st.key()+"/") && slices.ContainsFunc(s.attemptsAt(st), (*attempt).isBeingChecked)
		switch {
		case st.over():
		case isBeingChecked:
			ahead = append(ahead, s.judgingWork())
		default:
			ahead = append(ahead, s.stepWork(forecast.If(len(st.rounds) == 0, s.researchWork())))
		}
	}
	return ahead
}

func (a *attempt) isBeingChecked() bool { return a.underWay() && a.tree != "" }

// newStart has the survey first if the session has yet to make it.
func (s *session) newStart() forecast.Work {
	if s.lineCount == 0 {
		return s.openingWork()
	}
	return s.planWork()
}

// usualSteps is how many a plan has, and usualResearched the share of them that have no obvious fix.
const (
	usualSteps      = 2
	usualResearched = 0.5
)

func (s *session) draftWork() forecast.Work {
	return s.stepsWork(len(s.draft.steps), float64(len(s.draft.toResearch())))
}

func (s *session) planWork() forecast.Work {
	steps := usualSteps
	if len(s.plans) > 0 {
		steps = max(len(s.plans[len(s.plans)-1].steps), 1)
	}
	researched := float64(steps)
	if s.rev.handsOnReading && len(s.plans) == 0 { // after a failure, little is obvious
		researched *= usualResearched
	}
	return forecast.InTurn{planningSteps.By(llm.Capable), forecast.If(!s.input.Confirm, s.stepsWork(steps, researched))}
}

// stepsWork takes how many of the steps are researched before any attempt.
func (s *session) stepsWork(steps int, researched float64) forecast.Work {
	attempts := forecast.InTurn{
		forecast.Repeated{Work: s.stepWork(nil), Times: researched},
		forecast.Repeated{Work: s.stepWork(s.researchWork()), Times: float64(steps) - researched},
	}
	return forecast.InTurn{forecast.Several(int(math.Ceil(researched)), s.researchWork()), forecast.If(!s.input.DryRun, attempts)}
}

func (s *session) researchWork() forecast.Work {
	return forecast.InTurn{forecast.If(s.input.Web, searching.By(llm.Routine)), findingWays.By(llm.Capable)}
}

// stepWork is the attempts at one step. One that fails is learned from, and followed by any research that was put off, and another.
func (s *session) stepWork(putOff forecast.Work) forecast.Work {
	const usualFailures = 0.3
	attempt := forecast.InTurn{attempting.By(llm.Capable), s.judgingWork()}
	return forecast.InTurn{attempt, forecast.AsNeeded{
		Work:    forecast.InTurn{learning.By(llm.Routine), putOff, attempt},
		Usually: usualFailures, Check: attempting, Mend: learning, Most: 1,
	}}
}

// judgingWork is for the red lines that no command can check. Most projects have one.
func (s *session) judgingWork() forecast.Work {
	isDue := s.lineCount == 0 || slices.ContainsFunc(s.redLines, (*redLine).judged)
	return forecast.If(isDue, forecast.Judgment{Job: judgingLines, Tier: llm.Capable, Checks: true})
}

const (
	surveying     forecast.Job = `^setup/survey$`
	planningSteps forecast.Job = `^plan/\d+/draft/\d+$`
	searching     forecast.Job = `/queries$`
	findingWays   forecast.Job = `/research$`
	attempting    forecast.Job = `/attempt/\d+$`
	judgingLines  forecast.Job = `/judge$`
	learning      forecast.Job = `/lesson$`
)

// costBasis has guesses, for a bug in a small project.
func (s *session) costBasis() forecast.Basis {
	surveyTurns := 0
	if s.surveyorLooks() {
		surveyTurns = forecast.AllTurns
	}
	acts := 4
	if s.rev.handsOnReading { // an attempt starts with the lines that it needs
		acts = 3
	}
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: map[forecast.Job]forecast.Usual{
		surveying:     {Turns: surveyTurns, Uses: 0.25, Input: 12_000, Output: 800},
		planningSteps: {Turns: forecast.AllTurns, Uses: 0.4, Input: 14_000, Output: 900},
		searching:     {Input: 8000, Output: 100},
		findingWays:   {Turns: forecast.AllTurns, Uses: 0.3, Input: 14_000, Output: 1200},
		attempting:    {Acts: acts, Input: 14_000, Output: 1200},
		judgingLines:  {Turns: s.rev.glanceTurns, Uses: 0.2, Input: 10_000, Output: 300},
		learning:      {Turns: s.rev.glanceTurns, Uses: 0.2, Input: 12_000, Output: 400},
	}}
}
