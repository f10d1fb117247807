package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/history"
	"gatehouse/internal/interview"
	"gatehouse/store/format/markdown"
	"gatehouse/tui"
)

// homeScreen comes back after each thing that only looks, or that could not start.
func (in *invocation) homeScreen(ctx context.Context) error {
	desktop := tui.Desktop{
		Project: filepath.Base(in.app.Project().Root),
		Columns: []string{"Status", "Topic", "Workflow", "Updated", "Session"},
		List:    in.homeEntries,
	}
	form := in.newStartForm(ctx) // it keeps its answers from one try to the next
	var chosen string
	if plan := in.onlyAwaitedPlan(); plan != "" {
		chosen = planVerb + " " + plan
	}
	for ; ctx.Err() == nil; chosen = "" {
		var err error
		if chosen == "" {
			chosen, err = tui.Home(in.terminal(), desktop, ctx.Done())
		}
		if chosen == "" {
			return terminalFailed(err)
		}
		desktop.Visited = append(desktop.Visited, chosen)
		visit, err := in.openEntry(ctx, chosen, form)
		if visit.leaves {
			return err
		}
		desktop.Note = visit.note
		desktop.Visited = append(desktop.Visited, visit.passed...)
		if err != nil && !errors.Is(err, app.ErrDeclined) {
			desktop.Note = "! " + err.Error()
		}
		in.exit = exitDone
	}
	return nil
}

// A visit is what came of opening an entry.
type visit struct {
	// leaves is true if a session ran, or the operator quit. Otherwise home comes back, with the note.
	leaves bool
	note   string
	// passed holds entries that are not to open by themselves.
	passed []string
}

// openEntry does what an entry stands for.
func (in *invocation) openEntry(ctx context.Context, entry string, form *startForm) (visit, error) {
	verb, id, _ := strings.Cut(entry, " ")
	var e app.Ending
	var err error
	switch verb {
	case planVerb:
		return in.openPlan(ctx, id)
	case "show":
		return visit{}, in.show(ctx, id)
	case "setup":
		return in.setUpFromHome(ctx)
	case "demo":
		return visit{leaves: true}, in.demo(ctx, app.Demo{Workflow: app.MainWorkflow}, app.Settings{})
	case "resume":
		e, err = in.app.Resume(ctx, id, app.Settings{})
	case "resume-demo":
		e, err = in.app.ResumeDemo(ctx, id)
	default:
		var move interview.Move
		if move, err = form.ask(ctx); err != nil || move != interview.Onward {
			return visit{leaves: move == interview.Quit}, err
		}
		e, err = in.app.Take(ctx, form.answers)
	}
	return visit{leaves: err == nil}, in.finish(ctx, e, err)
}

func (in *invocation) setUpFromHome(ctx context.Context) (visit, error) {
	s, err := in.setUpByAsking(ctx, (*wizard).setUp)
	if s.saved {
		return visit{note: "Your models are saved. Press n to start a workflow."}, err
	}
	return visit{leaves: s.move == interview.Quit}, err
}

// homeEntries puts agents' plans first, then waiting gates, then unfinished sessions, each the latest first.
func (in *invocation) homeEntries() []tui.Entry {
	states, err := history.List(in.app.Project().Store())
	slices.SortStableFunc(states, func(a, b gates.State) int { return cmp.Compare(urgency(b), urgency(a)) })
	var entries []tui.Entry
	plans := in.app.WaitingPlans()
	for _, p := range plans {
		entries = append(entries, planEntry(p))
	}
	for _, s := range states {
		if !slices.ContainsFunc(plans, func(p app.WaitingPlan) bool { return p.Session == s.Session }) {
			entries = append(entries, sessionEntry(s))
		}
	}
	for _, demo := range in.app.UnfinishedDemos() {
		entries = append(entries, demoEntry(demo))
	}
	if err != nil {
		entries = append(entries, actionEntry("", "The sessions cannot be listed", markdown.Inline(err.Error())))
	}
	if len(states) == 0 {
		entries = append(entries,
			actionEntry("demo", "Try the demo", "This project has no sessions yet.\n\n"+
				"The demo runs the main job on a sample project and scripted replies. It needs no account, and touches nothing here."),
			actionEntry("setup", "Set up your models", "It finds your keys and local servers, makes a few small test calls, and saves your choice."),
		)
	}
	var deeds []string
	for _, w := range app.Workflows() {
		deeds = append(deeds, w.Deed)
	}
	last := len(deeds) - 1
	about := capitalised(strings.Join(deeds[:last], ", ")) + ", or " + deeds[last] + "."
	return append(entries, actionEntry(tui.New, "Start a workflow", about))
}

func urgency(s gates.State) int {
	switch {
	case s.Status == gates.Waiting:
		return 2
	case !s.Over:
		return 1
	}
	return 0
}

// capitalised is for our own words, which start with an ASCII letter.
func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func sessionEntry(s gates.State) tui.Entry {
	status := cmp.Or(s.Outcome.Verdict, string(s.Status))
	label := capitalised(string(s.Status)) + ":"
	if s.Gate != nil {
		status = "! " + status
		label = "Waiting for you:"
	}
	var detail markdown.Page
	detail.Labelled(label, history.Standing(s))
	detail.Paragraph(fmt.Sprintf("%s · %s · session %s · %s", s.Workflow, s.Title, s.Session, s.Usage))
	verb := "resume"
	if s.Over || s.Status == gates.Running {
		verb = "show"
	}
	return tui.Entry{
		ID: verb + " " + s.Session, Opens: verb, Waiting: s.Gate != nil,
		Row: gates.Row{Cells: []string{status, s.Title, s.Workflow, ago(s.Updated), s.Session}, Detail: detail.String()},
	}
}

// demoEntry is for a session in a sample project. One that another process is at work on says so when it is opened.
func demoEntry(d app.DemoSession) tui.Entry {
	d.Title = "Demo: " + d.Title
	entry := sessionEntry(d.State)
	entry.ID = "resume-demo " + d.Session
	entry.Opens = "resume"
	entry.Detail += "\n" + markdown.Inline("The demo project is in "+d.Project+".")
	return entry
}

func actionEntry(id, label, about string) tui.Entry {
	return tui.Entry{ID: id, Opens: "start", Row: gates.Row{Cells: []string{"+", label}, Detail: about}}
}
