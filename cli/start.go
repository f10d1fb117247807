package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/models"
	"gatehouse/internal/interview"
)

func (in *invocation) newCommand() *cobra.Command {
	return &cobra.Command{
		Use: "new", GroupID: runGroup, Args: takes(0, 0, "no argument"),
		Short:   "Choose a workflow, see what it will cost, and start it",
		Long:    "Asks which workflow you need and what its task is, and shows about what it will cost before it starts.",
		Example: "  gatehouse new\n  gatehouse new --plain",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if in.headless() {
				return badUsage("new asks questions, so it needs a terminal or --plain; each workflow has a command that asks none")
			}
			ctx := cmd.Context()
			form := in.newStartForm(ctx)
			if move, err := form.ask(ctx); err != nil || move != interview.Onward {
				in.exit = exitInterrupted
				return err
			}
			e, err := in.app.Take(ctx, form.answers)
			return in.finish(ctx, e, err)
		},
	}
}

// A startForm is the script of the questions that start a workflow.
type startForm struct {
	questioner
	in *invocation
	// wizard joins in if there is no model yet.
	wizard  *wizard
	answers app.Form
	// err says why nothing can start.
	err error
}

func (in *invocation) newStartForm(ctx context.Context) *startForm {
	return &startForm{in: in, questioner: in.questioner(ctx, "new", filepath.Base(in.app.Project().Root))}
}

// ask has filled in the answers if its move is Onward and it has no error.
func (f *startForm) ask(ctx context.Context) (interview.Move, error) {
	var err error
	if f.wizard, err = f.in.newWizard(f.questioner); err != nil {
		return interview.Back, err
	}
	move, err := f.run(ctx, f.script)
	f.in.printSetUp(f.wizard)
	return move, errors.Join(err, f.err)
}

func (f *startForm) script() {
	f.err = nil
	w := f.workflow()
	f.answers = app.Form{Handoff: gates.Handoff{Workflow: w.Name}}
	if w.NeedsPlan {
		f.answers.Plan = f.Input(interview.Question{
			Title: "Which file has the plan?", Subject: "Plan", About: "Give its path. It is never changed, and no model is needed.", Check: f.in.app.CheckPlan,
		})
		return
	}
	if w.NeedsThought {
		f.requirements()
	}
	if w.Question != "" {
		f.answers.Text = f.task(w.Question)
	}
	if w.WeighsApproaches {
		f.answers.Options = f.approaches()
	}
	switch {
	case f.Stopped():
	case f.in.app.LacksModel():
		f.setUp()
	case w.HasRigor:
		f.rigor(w)
	default:
		f.confirm(w)
	}
}

func (f *startForm) workflow() app.Workflow {
	workflows := app.Workflows()
	var options []interview.Option
	for _, w := range workflows {
		options = append(options, interview.Option{Label: w.Name, Note: w.Need})
	}
	picked := f.Choose(interview.Question{
		Title: "Which workflow?", Subject: "Workflow", About: "You will see what it costs before it starts.", Options: options,
	})
	if f.Stopped() {
		return app.Workflow{}
	}
	return workflows[picked]
}

// requirements asks for one of the project's thought files, or for a document to make one from.
func (f *startForm) requirements() {
	thoughts := interview.Await(f.Interview, "Looking for thought files", func(context.Context, func(string)) []interview.Option {
		var found []interview.Option
		for _, c := range f.in.app.Thoughts() {
			found = append(found, interview.Option{Label: c.Label, More: c.Next})
		}
		return found
	})
	const sorted = "Its requirements go into a new thought file, in their own words. That takes one model call more."
	inFile := interview.Option{Label: "A PRD, an issue or a spec, in a file", More: sorted}
	pasted := interview.Option{Label: "A PRD, an issue or a spec, to paste", More: sorted}
	q := interview.Question{Title: "Which thought file or document?", Subject: "Start from", Options: slices.Concat(thoughts, []interview.Option{inFile, pasted})}
	if len(thoughts) == 0 {
		q.Title = "What does the design start from?"
		q.About = "This project has no thought file yet. With only an idea, go back and choose clarify."
	}
	picked := f.Choose(q)
	switch {
	case f.Stopped():
	case picked < len(thoughts):
		f.answers.File = thoughts[picked].Label
	case q.Options[picked].Label == inFile.Label:
		f.answers.Document = f.Input(interview.Question{
			Title: "Which file?", Subject: "Document", About: "Give its path. It is never changed.", Check: f.in.app.CheckDocument,
		})
	default:
		f.answers.Text = f.task("What does the document say?")
	}
}

// task keeps its text from one workflow to another, and on disk until a session has it.
func (f *startForm) task(question string) string {
	return f.Input(interview.Question{
		Title: question, Subject: "Task", Key: "task",
		About: "Say it in your own words. What you type is kept until the session starts.",
		Lines: true, Text: f.in.app.KeptTask(), Keep: f.in.app.KeepTask, Check: needWords,
	})
}

func needWords(text string) error {
	if gates.Letters(text) == "" {
		return errors.New("say it in a few words")
	}
	return nil
}

// mostApproaches is how many have a letter.
const mostApproaches = 26

func (f *startForm) approaches() []string {
	var approaches []string
	for n := range mostApproaches {
		enough := n >= 2
		q := interview.Question{Title: "Approach " + gates.Letter(n), About: "One way to get there, in a sentence."}
		if enough {
			q.About = "Leave it empty if there are no more."
		}
		q.Check = func(text string) error {
			same := func(other string) bool { return gates.Letters(other) == gates.Letters(text) }
			switch {
			case slices.ContainsFunc(approaches, same):
				return errors.New("that is the same as an earlier one")
			case text == "" && enough:
				return nil
			}
			return needWords(text)
		}
		approach := f.Input(q)
		if approach == "" {
			break
		}
		approaches = append(approaches, approach)
	}
	return approaches
}

// setUp comes before the cost, which needs the models' prices.
func (f *startForm) setUp() {
	before := f.Mark()
	if f.in.canSetUp() {
		f.wizard.offer()
	}
	if f.wizard.report.OK && !f.in.app.LacksModel() {
		f.Return(before, "") // the script now passes set-up by
		return
	}
	if !f.Stopped() {
		f.err = models.ErrNone
	}
}

// rigors says what each setting buys, from the most work to the least.
var rigors = []struct {
	rigor verify.Rigor
	buys  string
}{
	{rigor: verify.Thorough, buys: "The most checkers, for work that is hard to undo."},
	{rigor: verify.Standard, buys: "Full checks, for most work."},
	{rigor: verify.Light, buys: "Fewer drafts and checks, for a small change."},
	{rigor: verify.Minimal, buys: "The fewest checks, by the cheaper model, for a quick look."},
}

const roughly = "The figures are for a mid-sized project, and a session in which you ask for no changes."

func (f *startForm) rigor(w app.Workflow) {
	usual, err := f.in.app.UsualRigor()
	if err != nil {
		f.err = err
		return
	}
	var options []interview.Option
	for _, r := range rigors {
		options = append(options, interview.Option{Label: string(r.rigor), Note: f.estimate(w, r.rigor), More: r.buys})
	}
	about := "The rigor sets how many models draft and check. Your usual one is " + string(usual) + ". " + roughly
	picked := f.Choose(interview.Question{Title: "Start it with which rigor?", About: about, Options: options, Spends: true})
	if picked >= 0 && rigors[picked].rigor != usual {
		f.answers.Rigor = rigors[picked].rigor
	}
}

func (f *startForm) confirm(w app.Workflow) {
	start := interview.Option{Label: "Start", Note: f.estimate(w, "")}
	f.Choose(interview.Question{Title: "Start it?", About: roughly, Options: []interview.Option{start}, Spends: true})
}

// estimate takes "" for the usual rigor. A fault of the config is reported when the session starts.
func (f *startForm) estimate(w app.Workflow, rigor verify.Rigor) string {
	e, err := f.in.app.Estimate(w.Name, string(rigor))
	if err != nil {
		return "no estimate"
	}
	return e.String()
}
