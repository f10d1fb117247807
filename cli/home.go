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
	var task gates.Handoff // what was typed for a workflow that could not start is offered again
	for ctx.Err() == nil {
		chosen, err := tui.Home(terminal(), desktop, ctx.Done())
		switch chosen {
		case "":
			return terminalFailed(err)
		case "demo":
			return in.demo(ctx, app.Demo{Workflow: app.MainWorkflow}, app.Settings{})
		}
		ran, err := in.openEntry(ctx, chosen, &task)
		if ran || errors.Is(err, app.ErrDeclined) {
			return nil
		}
		desktop.Note = ""
		if err != nil {
			desktop.Note = "! " + err.Error()
		}
		in.exit = exitDone
	}
	return nil
}

// openEntry does what an entry stands for, and reports whether that ran a session.
func (in *invocation) openEntry(ctx context.Context, entry string, task *gates.Handoff) (ran bool, err error) {
	verb, id, _ := strings.Cut(entry, " ")
	switch verb {
	case "show":
		return false, in.show(ctx, id)
	case "setup":
		_, err := in.setUpByAsking(ctx)
		return false, err
	case "resume":
		err := in.resume(ctx, id, app.Settings{})
		return err == nil, err
	}
	form := tui.NewForms(ctx, terminal())
	*task = askTask(form, *task)
	if form.Quit() {
		return false, nil
	}
	e, err := in.app.Take(ctx, *task)
	return err == nil, in.finish(ctx, e, err)
}

// homeEntries puts waiting gates first, then unfinished sessions, each the latest first.
func (in *invocation) homeEntries() []tui.Entry {
	states, err := history.List(in.app.Project().Store())
	slices.SortStableFunc(states, func(a, b gates.State) int { return cmp.Compare(urgency(b), urgency(a)) })
	var entries []tui.Entry
	for _, s := range states {
		entries = append(entries, sessionEntry(s))
	}
	if err != nil {
		entries = append(entries, actionEntry("", "The sessions cannot be listed", markdown.Inline(err.Error())))
	}
	if len(states) == 0 {
		entries = append(entries,
			actionEntry("demo", "Try the demo", "This project has no sessions yet.\n\n"+
				"The demo runs the main job on a sample project and scripted replies. It needs no account, and touches nothing here."),
			actionEntry("setup", "Set up your models", "It finds your keys and local servers, makes one small test call, and saves your choice."),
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
	status := string(s.Status)
	label := capitalised(status) + ":"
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

func actionEntry(id, label, about string) tui.Entry {
	return tui.Entry{ID: id, Opens: "start", Row: gates.Row{Cells: []string{"+", label}, Detail: about}}
}

// askTask starts from what was typed before. If the operator quits, form.Quit says so.
func askTask(form *tui.Forms, before gates.Handoff) gates.Handoff {
	workflows := app.Workflows()
	var options []tui.Option
	for _, w := range workflows {
		options = append(options, tui.Option{Label: w.Name, Note: w.Need})
	}
	picked := form.Choose("Which workflow?", "esc goes back.", options...)
	if picked < 0 {
		return before
	}
	w := workflows[picked]
	task := gates.Handoff{Workflow: w.Name}
	if w.Question != "" {
		task.Text = form.Input(w.Question, "", before.Text, needWords)
	}
	if w.WeighsApproaches {
		task.Options = askApproaches(form, before.Options)
	}
	return task
}

func needWords(text string) error {
	if gates.Letters(text) == "" {
		return errors.New("say it in a few words")
	}
	return nil
}

func askApproaches(form *tui.Forms, before []string) []string {
	var approaches []string
	for n := 0; !form.Quit(); n++ {
		enough := n >= 2
		var about, was string
		if enough {
			about = "Leave it empty if there are no more."
		}
		if n < len(before) {
			was = before[n]
		}
		approach := form.Input("Approach "+gates.Letter(n), about, was, func(text string) error {
			if slices.ContainsFunc(approaches, func(other string) bool { return gates.Letters(other) == gates.Letters(text) }) {
				return errors.New("that is the same as an earlier one")
			}
			if text == "" && enough {
				return nil
			}
			return needWords(text)
		})
		if approach == "" {
			break
		}
		approaches = append(approaches, approach)
	}
	return approaches
}
