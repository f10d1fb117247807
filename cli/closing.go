package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/nextcommand"
	"gatehouse/internal/shell"
	"gatehouse/render"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
	"gatehouse/tui"
)

// conclude shows the closing screen, if there is somebody to leave it. It returns the offer
// that is taken there. Otherwise it prints the commands that would start them.
func (in *invocation) conclude(ctx context.Context, e app.Ending) *gates.Handoff {
	offers := e.Outcome.Offers
	if in.lingers() {
		// If the terminal fails here, the session has still ended as it did.
		taken, _ := tui.Conclude(in.terminal(), in.closing(e), ctx.Done())
		if taken >= 0 {
			return &offers[taken].Handoff
		}
	}
	in.printOffers(e, "To go on later:", offers)
	in.printOffers(e, "After git init:", e.AfterGitInit)
	return nil
}

func (in *invocation) printOffers(e app.Ending, label string, offers []gates.Offer) {
	var commands []string
	for _, o := range offers {
		commands = append(commands, in.offerCommand(e, o.Handoff))
	}
	if len(commands) > 0 {
		in.println(labelled(in.theme(), label, commands...))
	}
}

func (in *invocation) closing(e app.Ending) tui.Closing {
	c := tui.Closing{
		Header:  render.Header{Workflow: e.Workflow, Title: e.Title, Usage: e.Usage},
		Message: e.Outcome.Message,
		Sources: in.app.SourcesOf(e),
		Warning: e.Status != gates.Done || e.Outcome.Caution,
		Views:   append(slices.Clone(e.Outcome.Views), in.summaryView(e)),
	}
	for _, o := range e.Outcome.Offers {
		offer := gates.Choice{Label: o.Label, Next: "Starts a " + o.Workflow + " session now."}
		if estimate, known := e.Estimates[o.Workflow]; known {
			offer.Estimate = &estimate
		}
		c.Offers = append(c.Offers, offer)
	}
	return c
}

// summaryView has what is printed on leaving: the summary, the files and the cost.
func (in *invocation) summaryView(e app.Ending) gates.View {
	var page markdown.Page
	page.Paragraph(e.Note)
	if len(e.AfterGitInit) > 0 {
		page.Paragraph("To have this built, run `git init` first: `solve` works only in a git repository. Its command is printed when you leave.")
	}
	page.Raw(e.Outcome.Summary)
	if files := in.filesWritten(e); len(files) > 0 {
		page.Raw("## Files written")
		page.Items(files)
	}
	page.Raw("## Cost")
	page.Paragraph(spent(e))
	return gates.Markdown("closing-summary", "Summary", page.String())
}

// offerCommand returns what starts an offer from the operator's shell.
func (in *invocation) offerCommand(e app.Ending, h gates.Handoff) string {
	words := []string{in.program(e.Project), h.Workflow}
	if app.TakesWholeDesign(h) {
		words = append(words, "--design")
	}
	if h.File != "" {
		words = append(words, in.shellPath(e, h.File))
	}
	if h.Text != "" {
		words = append(words, shell.Quote(h.Text))
	}
	if h.Slice != "" {
		words = append(words, "--slice", shell.Quote(h.Slice))
	}
	if h.Context != "" {
		words = append(words, "--context", in.shellPath(e, h.Context))
	}
	words = append(words, nextcommand.Flags(e.Sight, func(folder string) string { return in.shellPath(e, folder) })...)
	return strings.Join(words, " ")
}

// shellPath returns one of the session's files as a word for the operator's shell.
func (in *invocation) shellPath(e app.Ending, name string) string {
	file := filepath.Join(e.Dir, name)
	if rel, ok := store.Within(in.shellDir, file); ok && in.shellProject() == e.Project {
		file = rel
	}
	return shell.QuotePath(file)
}
