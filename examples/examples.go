// Package examples owns the sample project and the scripted replies that stand
// in for a model in the demo and in tests. Nothing here calls a model or judges
// anything: each reply is a template, chosen by the request's step key.
package examples

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"slices"
	"time"

	"gatehouse/engine/llm"
	"gatehouse/gates"
)

//go:embed project broken planned replies
var files embed.FS

// Thought is the path of the sample project's thought file.
const Thought = "Thoughts/webhook-retries_THOUGHT.md"

// Plan is the path of the plan that the demo of review adds to the project.
const Plan = "plans/retry-webhooks.md"

// additions names, by workflow, the folder of files that its demo adds to the project.
var additions = map[string]string{"solve": "broken", "review": "planned"}

// SamplePlan returns the text of that plan.
func SamplePlan() string {
	text, _ := files.ReadFile(additions["review"] + "/" + Plan) // it is embedded
	return string(text)
}

// Project returns the files of the sample project.
func Project() fs.FS {
	project, _ := fs.Sub(files, "project") // the name is valid
	return project
}

// Copy puts the sample project into dir, as a workflow's demo needs it.
func Copy(dir, workflow string) error {
	if err := os.CopyFS(dir, Project()); err != nil {
		return err
	}
	if additions[workflow] == "" {
		return nil
	}
	added, _ := fs.Sub(files, additions[workflow]) // the name is valid
	return os.CopyFS(dir, added)
}

// Task returns what a workflow's demo works on.
func Task(workflow string) (gates.Handoff, bool) {
	task := gates.Handoff{Workflow: workflow}
	switch workflow {
	case "solution":
		task.File = Thought
	case "review":
		task.File = Plan
	case "detail":
		task.Text = "Retry failed webhooks from a background worker"
	case "design":
		task.Text = "Let customers rotate their webhook signing secret without missing an event"
	case "council":
		task.Text = "A customer's dashboard shows a shipment's status within a second, even at peak"
		task.Options = []string{"Read the status from Postgres on every request", "Keep a cache of statuses in each web process"}
	case "solve":
		task.Text = "Make the failing test of delivery estimates pass"
	case "clarify":
		task.Text = "Let customers pause their webhooks during maintenance"
	default:
		return task, false
	}
	return task, true
}

// Scripted is a stand-in for a model.
type Scripted struct {
	// Pace is the pause between the pieces of a reply.
	Pace time.Duration
}

// Name implements llm.Model.
func (Scripted) Name() string { return "scripted" }

// Complete implements llm.Model. Its token counts are estimates.
func (s Scripted) Complete(ctx context.Context, req llm.Request, progress func(llm.Progress)) (llm.Reply, error) {
	reply, err := Reply(req)
	if err != nil {
		return reply, err
	}
	err = s.stream(ctx, reply.Text, func(piece string) { progress(llm.Progress{Text: piece}) })
	return reply, err
}

// stream sends text in at most fifty pieces, with a pause before each.
func (s Scripted) stream(ctx context.Context, text string, send func(piece string)) error {
	runes := []rune(text)
	pause := s.Pace
	if len(runes) < 100 {
		pause *= 12 // long enough to see which tools were used
	}
	for piece := range slices.Chunk(runes, 30+len(runes)/50) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
			send(string(piece))
		}
	}
	return nil
}
