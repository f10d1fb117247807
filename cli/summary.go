package cli

import (
	"os"
	"path/filepath"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/project"
	"gatehouse/internal/shell"
	"gatehouse/render"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// shellProject returns the root of the project that the operator's shell is in.
func (in *invocation) shellProject() string {
	if in.dir == "" {
		return in.app.Project().Root
	}
	return project.Locate(in.shellDir, in.env).Root
}

// program returns how a command must start, from the operator's shell, to reach a project.
func (in *invocation) program(root string) string {
	program := "gatehouse"
	if strings.Contains(os.Args[0], "go-build") {
		program = "go run ."
	}
	if in.shellProject() != root {
		program += " -C " + shell.Quote(root)
	}
	return program
}

// filesWritten returns an ending's files as they are reached from the operator's shell.
func (in *invocation) filesWritten(e app.Ending) []string {
	var files []string
	for _, file := range e.Files {
		files = append(files, in.app.Shown(filepath.Join(e.Dir, file)))
	}
	return files
}

// printSummary leaves the ending in the terminal's scrollback once the app has closed.
func (in *invocation) printSummary(e app.Ending, theme render.Theme) {
	width := textWidth(readerOut())
	var lines []string
	if e.Note != "" {
		lines = render.Wrap(e.Note, width, theme.Warning())
	}
	lines = append(lines, in.outcomeLines(e, theme, width)...)
	if len(e.Files) > 0 {
		lines = append(lines, labelled(theme, "Files written:", in.filesWritten(e)...))
	} else if e.Demo {
		lines = append(lines, labelled(theme, "The demo project is in:", e.Project))
	}
	if !e.Over && !e.Unsaved {
		lines = append(lines, labelled(theme, "To go on:", in.program(e.Project)+" resume "+e.Session))
	}
	lines = append(lines, render.Wrap(spent(e), width, theme.Muted())...)
	in.println(strings.Join(lines, "\n"))
	if e.Outcome.PrintResult {
		in.print(func() { printJSON(e.Outcome.Result) })
	}
}

// spent names the session, and says what it has cost.
func spent(e app.Ending) string {
	usage := e.Usage.Parts()
	if share := e.Usage.CachedShare(); share != "" {
		usage = append(usage, share)
	}
	if e.Usage.Scripted {
		usage = append(usage, "scripted replies")
	}
	return "Session " + e.Session + " · " + strings.Join(usage, " · ")
}

func (in *invocation) outcomeLines(e app.Ending, theme render.Theme, width int) []string {
	switch {
	case e.Over && in.prompted():
		return []string{safetext.Clean(markdown.Plain(e.Outcome.Summary))}
	case e.Over:
		lines := append(theme.Markdown(e.Outcome.Summary, width), "")
		for _, v := range e.Outcome.Views {
			if v.Kind == gates.GraphView && len(v.Nodes) > 0 && len(e.Outcome.Offers) == 0 {
				lines = append(lines, theme.View(v, width)...)
				lines = append(lines, "")
			}
		}
		return lines
	case e.Status == gates.Failed:
		return render.Wrap("! "+e.Err.Message, width, theme.Warning())
	case e.Status == gates.Waiting:
		return render.Wrap("Saved. Waiting for you: "+e.Gate.Title, width, lipgloss.NewStyle())
	}
	return render.Wrap("Saved. Finished calls will not be made again.", width, lipgloss.NewStyle())
}

// labelled does not wrap, so that paths and commands can be copied whole.
func labelled(theme render.Theme, label string, items ...string) string {
	text := theme.Muted().Render(label)
	for _, item := range items {
		text += "\n  " + safetext.Line(item)
	}
	return text
}

func (in *invocation) println(text string) {
	if in.prompted() {
		text = ansi.Strip(text)
	}
	in.print(func() {
		_, _ = lipgloss.Fprintln(readerOut(), text) // the terminal may have been closed
	})
}
