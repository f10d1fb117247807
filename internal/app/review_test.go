package app

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/internal/workflow/planreview"
)

const samplePlan = "# Retry webhooks\n\nKeep them in memory.\n\nRetry for ever.\n"

func (w *world) review(task Review) Ending {
	w.Helper()
	return w.ran(w.app().Review(w.Context(), task, Sight{}, Settings{}))
}

func (w *world) reviewInput(e Ending) planreview.Input {
	w.Helper()
	var input planreview.Input
	w.decode(w.header(e.Session).Input, &input)
	return input
}

func (w *world) sendBack(at Ending, text string) Ending {
	w.Helper()
	return w.ran(w.try(at, gates.Answer{Choices: []string{"request-changes"}, Text: text}))
}

func TestAPlanWhoseRoundIsOpenGoesBackToIt(t *testing.T) {
	w := newWorld(t)
	w.Write("plan.md", samplePlan)
	first := w.review(Review{File: "plan.md"})
	w.Equal(w.review(Review{File: "./plan.md"}).Session, first.Session)

	w.Write("plan.md", "\ufeff# Retry webhooks\r\n\r\nKeep them in memory.\r\n\r\nRetry for ever.\r\n")
	w.Equal(w.review(Review{File: "plan.md"}).Gate.ID, first.Gate.ID)
}

func TestEachFileHasAReviewOfItsOwn(t *testing.T) {
	w := newWorld(t)
	outside := filepath.Join(w.Home, "plan.md")
	w.Write("plan.md", samplePlan)
	w.Must(os.WriteFile(outside, []byte(samplePlan), 0o600))
	tasks := []Review{{File: "plan.md"}, {File: outside}, {Text: samplePlan}, {Text: "# Retry webhooks\n\nAnother task, under the same title.\n"}}
	var reviews []string
	for _, task := range tasks {
		first := w.sendBack(w.review(task), "Shorter.")
		w.Equal(first.Dir, w.Dir)
		w.Equal(w.reviewInput(first).Round(), 1)
		reviews = append(reviews, first.Session)
	}
	for i, task := range tasks {
		next := w.reviewInput(w.review(task))
		w.Equal(next.Round(), 2)
		w.Equal(next.Earlier.Review, reviews[i])
		w.Equal(next.Earlier.Comments, []gates.Comment{{Text: "Shorter."}})
		w.Equal(next.Unsent, gates.Unsent{})
	}
}

func TestARoundThatNobodyCommentedOnIsPassedOver(t *testing.T) {
	w := newWorld(t)
	w.Write("plan.md", samplePlan)
	w.sendBack(w.review(Review{File: "plan.md"}), "Use a table.")
	w.Edit("plan.md", "in memory", "in a table")
	passedOver := w.review(Review{File: "plan.md"})
	for _, limit := range []string{"for a day", "for a week"} {
		w.Write("plan.md", w.Read("plan.md")+"\nStop "+limit+".\n")
		next := w.reviewInput(w.review(Review{File: "plan.md"}))
		w.Equal(next.Round(), 2)
		w.Equal(next.Earlier.Plan, samplePlan)
	}
	w.Equal(w.resume(passedOver.Session).Status, gates.Stopped)

	w.sendBack(w.review(Review{File: "plan.md"}), "Still wrong.")
	w.Equal(w.reviewInput(w.review(Review{File: "plan.md"})).Earlier.Comments, []gates.Comment{{Text: "Still wrong."}})
}

func TestWhatCannotBeReviewedChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.Write("empty.md", " \n---\n")
	w.Write("../home/private.md", samplePlan)
	w.Must(os.Symlink(filepath.Join(w.Home, "private.md"), filepath.Join(w.Dir, "link.md")))
	w.Write(".env.production", "DSN=correcthorse\n")
	before := w.Disk()
	for _, c := range []struct {
		task       Review
		code, says string
	}{
		{task: Review{File: "missing.md"}, code: "file_not_found", says: "missing.md"},
		{task: Review{File: "empty.md"}, code: "bad_input", says: "empty.md cannot be reviewed: the plan is empty"},
		{task: Review{File: ".env.production"}, code: "bad_input", says: "looks like a file of secrets"},
		{task: Review{}, code: "bad_input", says: "standard input"},
		{task: Review{Text: "x" + string(make([]byte, planreview.MostBytes))}, code: "bad_input", says: "longer than 1 MiB"},
		{task: Review{File: "link.md"}, code: "path_outside_project", says: "symbolic link"},
	} {
		_, err := w.app().Review(w.Context(), c.task, Sight{}, Settings{})
		w.refused(err, c.code, c.says)
	}
	w.Unchanged(before)
}

func TestAHandOverWithNoModelSaysHowToGoOn(t *testing.T) {
	w := newWorld(t)
	at := w.review(Review{Text: samplePlan})
	_, err := w.try(at, gates.Answer{Choices: []string{"solution"}, Text: "Lose no webhook."})
	child := w.resume(at.Session).Next.Session
	w.refused(err, "model_not_configured", "`gatehouse resume "+child+"` starts the solution")
	w.at(w.ran(w.app().Resume(w.Context(), child, w.settings())), "import-approval")

	w.Must(w.remove(child, true))
	calls := w.Model.Count("")
	w.Equal(w.ran(w.app().Resume(w.Context(), at.Session, w.settings())).Session, at.Session)
	w.Equal(w.Model.Count(""), calls)
}

func TestTheListOfSessionsHasEachVerdict(t *testing.T) {
	for choice, want := range map[string]string{"approve": "approved", "request-changes": "sent back", "reject": "rejected"} {
		t.Run(choice, func(t *testing.T) {
			w := newWorld(t)
			answer := gates.Answer{Choices: []string{choice}}
			if choice == "request-changes" {
				answer.Text = "Shorter."
			}
			w.ran(w.try(w.review(Review{Text: samplePlan}), answer))
			listed, err := history.List(w.app().Project().Store())
			w.Must(err)
			w.Equal(listed[0].Status, gates.Done)
			w.Equal(listed[0].Outcome.Verdict, want)
		})
	}
}
