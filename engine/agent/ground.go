package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/secret"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// Grounding says what a session's models may see besides the task itself.
type Grounding struct {
	// NoRepo keeps the project from the models, and Paths narrows it to some folders.
	NoRepo  bool            `json:"no_repo"`
	Paths   []string        `json:"paths"`
	Context []repo.Document `json:"context"`
}

// Grounded is what the models are first shown of the project, or why nothing.
type Grounded struct {
	Grounding `json:"-"`
	Files     string `json:"files"`
	Off       string `json:"off"`
}

// Project returns the view that g allows, without the paths that start as hidden do.
func (c Caller) Project(g Grounding, hidden ...string) repo.View {
	return repo.View{
		Root: c.Run.Dir(), Within: g.Paths, Hidden: hidden,
		Keys: c.Models.Keys, KeepBack: c.Models.KeepBack, Session: c.Run.Session(),
	}
}

// Ground lists the project once, and lets the caller's judgments look at it.
func (c *Caller) Ground(g Grounding, hidden ...string) (Grounded, error) {
	if g.NoRepo {
		return Grounded{Grounding: g}, nil
	}
	view := c.Project(g, hidden...)
	first, err := engine.Step(c.Run, "grounding", func(ctx context.Context) (sight, error) {
		return c.firstSight(ctx, view), ctx.Err()
	})
	shown := Grounded{Grounding: g, Files: first.Files, Off: first.Off}
	switch {
	case first.Terms == "":
		shown.Files = stillShown(view, first.Files)
	case first.Terms != c.mapTerms():
		shown.Files = c.firstSight(context.Background(), view).Files
	}
	if shown.Off != "" {
		c.Run.Notify(true, "The models cannot see the repository: %s", shown.Off)
	} else {
		c.Repo = &view
	}
	return shown, err
}

// A sight is the journal's record of a Grounded. Every run opens its prompts with the same
// one, for the caches' sake, unless it was made on other terms.
type sight struct {
	Files string `json:"files"`
	Off   string `json:"off"`
	// Terms is empty for the plain list of revision 1.
	Terms string `json:"terms,omitempty"`
}

func (c Caller) mapBytes() int {
	const most = 14_000
	return min(most, c.Room()/10)
}

// mapTerms is a digest of what a map depends on besides the files.
func (c Caller) mapTerms() string { return store.Digest(fmt.Sprint(c.mapBytes(), c.Models.KeepBack)) }

func (c Caller) firstSight(ctx context.Context, view repo.View) sight {
	var s sight
	err := view.Usable()
	switch {
	case err != nil:
	case c.policy().readsAndReplies():
		s.Terms = c.mapTerms()
		s.Files, err = view.Map(ctx, ".", c.mapBytes())
	default:
		s.Files, err = view.List(ctx, ".")
	}
	if err != nil {
		return sight{Off: err.Error()}
	}
	return s
}

// stillShown takes out of a journaled list of files those that are kept back by now.
func stillShown(view repo.View, files string) string {
	var b strings.Builder
	for line := range strings.Lines(files) {
		isFile := !strings.HasSuffix(line, " files)\n")
		if !isFile || !view.KeptBack(strings.TrimSuffix(line, "\n")) {
			b.WriteString(line)
		}
	}
	return b.String()
}

// WarnOfSecrets tells the operator if a text that goes to the models holds any. source names it.
func (c Caller) WarnOfSecrets(source, text string) {
	if warning := secret.Warning(source, secret.Find(text, c.Models.Keys)); warning != "" {
		c.Run.Notify(true, "%s", warning)
	}
}

// Cite returns the words at a citation such as "cmd/main.go:12".
func (c Caller) Cite(citation string) (string, error) {
	if c.Repo == nil {
		return "", errNoRepo
	}
	return c.Repo.Line(context.Background(), citation)
}

var errNoRepo = errors.New("no repository is on show, so give none")

// Passages returns the lines at each place that a citation names, such as "cmd/main.go:12-20, 31".
func (c Caller) Passages(citation string) ([]repo.Passage, error) {
	if c.Repo == nil {
		return nil, errNoRepo
	}
	return c.Repo.Passages(context.Background(), citation)
}

// Background is the part of a prompt that gives the operator's files and the project's.
func (g Grounded) Background() string {
	var b strings.Builder
	for _, doc := range g.Context {
		b.WriteString("\n\nThe operator added this as background. It holds no requirements.\n\n" + Material(doc.Name, doc.Text))
	}
	if g.Files != "" {
		b.WriteString("\n\nThe work will be done in a repository that has these files, among others that are kept from you.\n\n" + Material("repository", g.Files))
	}
	return b.String()
}

// Line is for a record.
func (g Grounded) Line() string {
	line := "Repository: the models could read it"
	switch {
	case g.NoRepo:
		line = "Repository: kept from the models"
	case g.Off != "":
		line = "Repository: not seen, because " + g.Off
	case len(g.Paths) > 0:
		line += ", within " + strings.Join(g.Paths, ", ")
	}
	for _, doc := range g.Context {
		line += "; context: " + doc.Name
	}
	return line
}

// Blinded names each role whose service refused it the tools. Like Run.Comments, it
// must never pick a branch.
func (c Caller) Blinded() []string {
	var roles []string
	for _, e := range engine.RecordedWith[struct{ Role string }](c.Run, `"tools_refused":true`) {
		if !slices.Contains(roles, e.Role) {
			roles = append(roles, e.Role)
		}
	}
	return roles
}

// Sight is g.Line, with the roles that could not look after all.
func (c Caller) Sight(g Grounded) string {
	blinded := c.Blinded()
	if len(blinded) == 0 {
		return g.Line()
	}
	return g.Line() + "; but the service refused the tools to these, which could not look for themselves: " + strings.Join(blinded, "; ")
}

// BlindedNote is for a closing summary. It is "" unless some role was refused the tools.
func (c Caller) BlindedNote() string {
	blinded := c.Blinded()
	if len(blinded) == 0 {
		return ""
	}
	return "The service refused the tools to these, which could not look at the repository for themselves: " + strings.Join(blinded, "; ")
}

// Remarks is the part of a prompt that gives the operator's comments so far.
func (c Caller) Remarks() string {
	comments := slices.Clone(c.Run.Comments())
	if len(comments) == 0 {
		return ""
	}
	for i, comment := range comments {
		comments[i].Quote = markdown.Plain(comment.Quote) // a view's passage has the escapes of a file
	}
	return "\n\nThe operator made these comments on what they were shown, the latest last. Act on those that bear on your step.\n\n" +
		Material("comments", strings.Join(Lines(comments), "\n\n"))
}

// Lines returns each comment with its passage.
func Lines(comments []gates.Comment) []string {
	lines := make([]string, len(comments))
	for i, c := range comments {
		lines[i] = c.String()
	}
	return lines
}
