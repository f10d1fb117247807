package app

import (
	"context"
	"path/filepath"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/internal/workflow/planreview"
	"gatehouse/store"
)

// Review puts a plan before the operator, as the next round if it has been reviewed before.
type Review struct {
	// File names the plan. Without it the plan is Text, which came from standard input.
	File, Text string
	// Check has reviewers try to break the plan before the operator sees it.
	Check bool
}

func (Review) workflow() string { return "review" }

func takeReview(_ gates.Handoff, file string) Task { return Review{File: file} }

// Review is Start, unless this very plan has a round that is still open.
func (a *App) Review(ctx context.Context, task Review, sight Sight, settings Settings) (Ending, error) {
	d := a.newDraft(a.Project())
	input, err := task.input(d)
	if err != nil {
		return Ending{}, err
	}
	last := d.lastRound(*input)
	if last != nil && isOpenFor(last, *input) {
		return a.Resume(ctx, last.State.Session, settings)
	}
	return a.Start(ctx, nextRound{input: input, last: last}, sight, settings)
}

func (t Review) open(ctx context.Context, d *draft) (opening, error) {
	input, err := t.input(d)
	if err != nil {
		return opening{}, err
	}
	return nextRound{input: input, last: d.lastRound(*input)}.open(ctx, d)
}

// pipedThread is shared by all the plans that have no file, so their words must tell them apart.
const pipedThread = "standard input"

// input has all but what comes from an earlier round.
func (t Review) input(d *draft) (*planreview.Input, error) {
	input := &planreview.Input{Plan: t.Text, Name: pipedThread, Check: t.Check}
	if t.File == "" {
		input.Thread = pipedThread
	} else if err := d.readPlan(d.app.file(t.File), input); err != nil {
		return nil, err
	}
	if err := input.Validate(); err != nil {
		return nil, gates.Errorf("bad_input", "%s cannot be reviewed: %v", input.Name, err)
	}
	return input, nil
}

// readPlan leaves the draft where it is. Agents keep their plans outside the project that those are for.
func (d *draft) readPlan(f file, input *planreview.Input) error {
	var err error
	if input.Plan, err = f.read(); err != nil {
		return err
	}
	// Any gate can lead to a model, by a check, a question or a hand-over.
	view, err := d.app.filter(d.project, d.dir)
	if err != nil {
		return err
	}
	if err := view.RefuseSecrets(f.path, input.Plan); err != nil {
		return f.rename(err)
	}
	path := project.RealPath(f.path)
	input.Name = d.app.Shown(path)
	input.Thread = "file " + path
	if rel, inside := store.Within(d.dir, path); inside {
		input.File = filepath.ToSlash(rel)
		input.Name = input.File
		input.Thread = "file " + input.File
		return nil
	}
	return d.refuseLinkOut(f, path)
}

// nextRound is the task of a review whose plan has been read. last is nil if there was no round before.
type nextRound struct {
	input *planreview.Input
	last  *planreview.Past
	// late are rounds before that, in which the operator may have said more since.
	late []*planreview.Past
}

func (nextRound) workflow() string { return Review{}.workflow() }

func (t nextRound) open(ctx context.Context, d *draft) (opening, error) {
	input := t.input
	o := opening{input: input, grounding: &input.Grounding, noModel: !input.Check || input.Agent != ""}
	if t.last != nil {
		d.settle(ctx, t.last)
		t.last.LeadTo(input)
		o.made = func() { d.giveWay(t.last.State.Session, d.id) }
	}
	for _, round := range t.late {
		round.PassOn(input)
	}
	o.title = gates.Titled(planreview.Title(input.Plan), input.Round())
	return o, nil
}

// fromAgent reports whether a coding agent's hook opened a session.
func fromAgent(header engine.Header) bool {
	var input planreview.Input
	return header.Workflow == Review{}.workflow() && decodeInput(header.Input, &input) == nil && input.Agent != ""
}

// refuseIfAgentWaits is for a caller who is not at a terminal. It takes no hold of the session,
// so the refusal is the same while a person has that open.
func refuseIfAgentWaits(p project.Project, id string) error {
	header, _ := engine.BareHeader(p.Store(), id) // opening it says what is wrong
	if !fromAgent(header) {
		return nil
	}
	state, err := engine.Peek(p.Store(), id)
	if err != nil {
		return nil //nolint:nilerr // opening it says what is wrong
	}
	const why = "this review gates a coding agent, so only a person at a terminal may answer it. They open it with `gatehouse` (%s)"
	return &Refusal{Err: gates.Errorf(gates.PersonRequired, why, gates.PersonRequired), State: state}
}

// FeedbackOf returns what a review that has ended says to the plan's author, or "" for any other ending.
func FeedbackOf(e Ending) string { return reviewResult(e).Feedback }

func hasFeedbackToPassOn(e Ending) bool { return reviewResult(e).HasRemarks() }

func reviewResult(e Ending) planreview.Result {
	if e.Workflow != (Review{}).workflow() {
		return planreview.Result{}
	}
	result, _ := planreview.ResultOf(e.State)
	return result
}
