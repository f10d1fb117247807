package app

import (
	"context"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

func TestAChildGetsItsParentsBudgetSightAndModels(t *testing.T) {
	w := newWorld(t)
	settings := w.settings()
	settings.BudgetTokens = "5k"
	sight := Sight{Paths: []string{"parcelpost"}, Context: []string{"README.md"}}
	parent := w.ran(w.app().Start(t.Context(), toy{Role: "offers", Then: "toy"}, sight, settings))

	child := w.throughGates(parent)
	w.Equal(child.Title, "child")
	w.Equal(child.Parent, parent.Session)
	w.Equal(w.header(child.Session).Budget, gates.Budget{Tokens: 5000})
	var input toy
	w.decode(w.header(child.Session).Input, &input)
	w.Equal(input.Paths, []string{"parcelpost"})
	w.Equal(input.Context[0].Name, "README.md")
	w.Contains(w.Read("../home/.local/state/gatehouse/sessions/"+child.Session+".json"), w.Model.URL)

	again := w.resume(parent.Session)
	w.Equal(again.Session, parent.Session)
	w.Equal(again.Next.Session, child.Session)
}

func TestDelegatedWorkComesBackToItsParent(t *testing.T) {
	w := newWorld(t)
	parent := w.start(toy{Role: "delegates"})
	child := w.throughGates(parent)
	w.Equal(w.resume(parent.Session).Session, child.Session)

	// A child that was lost, as in a crash before it was made, is made again under its id.
	w.Must(store.At(w.Dir).Remove(child.Session))
	w.Equal(w.resume(parent.Session).Session, child.Session)

	done := w.throughGates(w.resume(child.Session))
	w.Equal(done.Session, parent.Session)
	w.Equal(done.Outcome.Message, "helped by "+child.Session)
}

func TestAStopWithNobodyWatchingOnlyMakesTheNextSessionReady(t *testing.T) {
	w := newWorld(t)
	stopped := w.throughGates(w.start(toy{Role: "stops"}))
	w.Equal(stopped.Status, gates.Stopped)
	w.Equal(w.ran(w.app().Peek(stopped.Next.Session)).Status, gates.Interrupted)
	w.at(w.resume(stopped.Next.Session), "first")
}

func TestWhatAPersonSeesOfAChain(t *testing.T) {
	for name, c := range map[string]struct {
		task  toy
		offer string
		seen  string
	}{
		"nothing to go on to":   {task: toy{Role: "plain"}, seen: "attend plain, tell plain done"},
		"an offer that is left": {task: toy{Role: "offers"}, seen: "attend offers, tell offers done, offer"},
		"an offer that is taken": {
			task: toy{Role: "offers"}, offer: "More",
			seen: "attend offers, tell offers done, offer, attend child, tell child done",
		},
		"an offer that was asked for": {
			task: toy{Role: "offers", Then: "toy"},
			seen: "attend offers, tell offers done, attend child, tell child done",
		},
		"a stop": {
			task: toy{Role: "stops"},
			seen: "attend stops, tell stops stopped, attend child, tell child done",
		},
		"delegated work": {
			task: toy{Role: "delegates"},
			seen: "attend delegates, attend child, tell child done, attend delegates, tell delegates done",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			person := &standIn{offer: c.offer}
			w.caller.Person = person
			w.Equal(w.start(c.task).Status, gates.Done)
			w.Equal(strings.Join(person.seen, ", "), c.seen)
		})
	}
}

func TestAPersonIsOfferedNothingByAnAnswerOrAnOldEnding(t *testing.T) {
	w := newWorld(t)
	e := w.start(toy{Role: "offers"})
	person := &standIn{offer: "More"}
	w.caller.Person = person
	w.Equal(w.throughGates(e).Status, gates.Done)
	w.Equal(len(person.seen), 0)
	w.resume(e.Session)
	w.Equal(person.seen, []string{"tell offers done"})
}

func TestReviseLeadsToClarifyAndBack(t *testing.T) {
	w := newWorld(t)
	stopped := w.answer(w.until(w.start(Solution{Tuning: Tuning{Rigor: "light"}}), "locked-conflict"), "revise")
	w.Equal(stopped.Status, gates.Stopped)
	before := w.Read(thoughtFile)

	e := w.resume(stopped.Next.Session)
	w.at(e, "section-pick")
	w.Equal(e.Gate.Choices[0].Selected, false)
	w.Equal(e.Gate.Choices[1].Selected, true)
	e = w.answer(e, "guiding-policy", "scope")
	e = w.answer(e, "lock")
	e = w.answer(e, "keep")
	w.Equal(e.Workflow, "solution")

	head, _, _ := strings.Cut(before, "## Guiding Policy")
	_, tail, _ := strings.Cut(before, "## Desired Outcome")
	w.Contains(w.Read(thoughtFile), head, "except in test mode", "## Desired Outcome"+tail)
	w.Contains(w.Read(testkit.JournalOf(e.Session)), `"rigor":"light"`)

	// The scripted replies know the revised policy, so the demo does not go round again.
	e = w.answer(w.until(e, "slice-approval"), "approve")
	w.at(e, "assumptions")
}

// An onlooker keeps the ending that it is offered, and takes nothing.
type onlooker struct {
	standIn
	ending Ending
}

func (p *onlooker) Offer(_ context.Context, e Ending) *gates.Handoff {
	p.ending = e
	return nil
}

func TestSolveIsOfferedOnlyInAGitRepository(t *testing.T) {
	w := newWorld(t)
	person := &onlooker{}
	w.caller.Person = person
	w.start(Detail{Task: []string{"Retry failed webhooks"}})
	w.Equal(len(person.ending.Outcome.Offers), 0)
	w.Equal(person.ending.AfterGitInit[0].Workflow, "solve")

	w.CommitAll()
	w.start(Detail{Task: []string{"Retry them for a day"}})
	w.Equal(person.ending.Outcome.Offers[0].Workflow, "solve")
	w.Equal(len(person.ending.AfterGitInit), 0)
}

func TestOffersKeepToWhatTheModelsCouldSee(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	person := &onlooker{}
	w.caller.Person = person
	_, err := w.app().Start(t.Context(), Design{Description: []string{"Rotate secrets"}}, Sight{NoRepo: true}, w.settings())
	w.Must(err)
	w.Equal(person.ending.Sight.NoRepo, true)
	w.Equal(len(person.ending.AfterGitInit), 0)
	w.Equal(len(person.ending.Outcome.Offers), 1)
	w.Equal(person.ending.Outcome.Offers[0].Workflow, "detail")
	w.Contains(person.ending.Outcome.Summary, " --slice PR1 --no-repo`")
}
