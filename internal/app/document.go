package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/repo"
	"gatehouse/engine/workflow/solution"
	"gatehouse/gates"
	"gatehouse/internal/shell"
	"gatehouse/internal/spec"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// A Document is a PRD, an issue or the like, for a Solution to start from.
type Document struct {
	// Name is the file. If Given is true it only says where Text came from, such as "standard input".
	Name  string
	Given bool
	Text  string
}

// mostDocument is the size of the largest that is sorted in one call.
const mostDocument = 256 << 10

// openDocument is open for a session that makes its own thought file.
func (t Solution) openDocument(d *draft, input *solution.Input) (opening, error) {
	if t.Thought != "" {
		return opening{}, badUsage("--from makes a new thought file, so name no other")
	}
	source, cut, err := d.cutDocument(t.From)
	if err != nil {
		return opening{}, err
	}
	if _, err := thought.Parse("", source.Text); err == nil && thought.Named(t.From.Name) {
		d.warn(t.From.Name + " is a thought file already, and this makes another. Without --from it is used as it is.")
	}
	topic := t.From.topic(cut)
	input.From = &source
	input.Thought = d.freeThought(topic)
	o := opening{title: thought.Base(input.Thought), input: input, grounding: &input.Grounding}
	switch {
	case t.Standalone:
		return o, nil
	case !t.Worktree:
		return o, d.writable(input.Thought)
	}
	o.ready = func() error {
		dir, err := d.project.Worktree(o.title, d.id)
		if err != nil {
			return err
		}
		d.dir = dir
		input.Thought = d.freeThought(topic)
		return nil
	}
	return o, nil
}

// cutDocument refuses one that has nothing to sort, or too much.
func (d *draft) cutDocument(from Document) (repo.Document, spec.Document, error) {
	source, err := d.source(from)
	cut := spec.Cut(source.Text)
	binding := len(slices.DeleteFunc(slices.Clone(cut.Passages), func(p spec.Passage) bool { return !p.Binding }))
	switch {
	case err != nil:
	case cut.Empty():
		err = gates.Errorf("bad_input", "%s has no text to take requirements from", from.Name)
	case binding > thought.MostRequirements:
		err = gates.Errorf("thought_too_large", "%s has %d passages that read like requirements, and one design takes %d; give the part that you want designed",
			from.Name, binding, thought.MostRequirements)
	}
	return source, cut, err
}

// source returns the document without its secrets. It may lie outside the project, which stays the caller's.
func (d *draft) source(from Document) (repo.Document, error) {
	text := from.Text
	f := d.app.file(from.Name)
	if !from.Given {
		var err error
		if text, err = f.read(); err != nil {
			return repo.Document{}, err
		}
	}
	switch {
	case len(text) > mostDocument:
		return repo.Document{}, gates.Errorf("bad_input", "%s is larger than %d KiB, which is too much for one design; give the part that you want designed", from.Name, mostDocument>>10)
	case !from.Given:
		return d.document(f)
	case repo.HoldsPrivateKey(text):
		return repo.Document{}, gates.Errorf("bad_input", "%s holds a private key, and those are never sent; take it out", from.Name)
	}
	return repo.Document{Name: from.Name, Text: safetext.Clean(d.blank(text, from.Name))}, nil
}

var (
	// kindOfDocument is the part of a title that names no topic.
	kindOfDocument = regexp.MustCompile(`(?i)^(?:feature specification|feature request|product requirements(?: document)?|requirements(?: document)?` +
		`|prd|spec(?:ification)?|proposal|change|rfc)\s*(?:\(prd\)\s*)?(?:$|[:–—-]\s*)|\s+(?:specification|prd)$`)
	usualNames = []string{"spec", "requirements", "proposal", "prd", "readme"}
)

// topic names the thought file: by the title, or else the file, its folder or its first words.
func (from Document) topic(cut spec.Document) string {
	named := ""
	if !from.Given {
		named = strings.TrimSuffix(filepath.Base(from.Name), filepath.Ext(from.Name))
	}
	if folder := markdown.Slug(filepath.Base(filepath.Dir(from.Name))); slices.Contains(usualNames, strings.ToLower(named)) {
		named = cmp.Or(folder, named)
	}
	first := cut.Passages[slices.IndexFunc(cut.Passages, func(p spec.Passage) bool { return p.Aside == "" })]
	title := kindOfDocument.ReplaceAllString(cut.Title, "")
	return cmp.Or(markdown.Slug(title), markdown.Slug(named), markdown.Slug(first.Words()), "document-"+store.Digest(first.Text)[:6])
}

// freeThought returns a path that no thought file has, and no design file that has outlived one.
func (d *draft) freeThought(topic string) string {
	for n := 1; ; n++ {
		input := solution.Input{Thought: thought.Path(engine.Numbered(topic)(n))}
		if !exists(d.own(input.Thought).path) && !exists(d.own(input.DesignPath()).path) {
			return input.Thought
		}
	}
}

func fromCommand(name string) string { return "gatehouse solution --from " + shell.Quote(name) }

// SuggestFrom takes the error for a file that was read in one of our formats and is not named
// as one. It adds the command that takes any document, and keeps the error's code.
func SuggestFrom(name string, err error) error {
	invalid, ok := errors.AsType[*markdown.Invalid](err)
	if !ok || thought.Named(name) {
		return err
	}
	problems := slices.Clone(invalid.Problems)
	first := &problems[0]
	if first.Code == "discovery_section_absent" && strings.HasPrefix(first.Message, "there is no") {
		first.Message = `this is no thought file, as it has no "# Discovery" heading`
	}
	first.Message += ". To design from a PRD, an issue or a spec as it is, run `" + fromCommand(name) + "`"
	return &markdown.Invalid{Name: invalid.Name, Problems: problems}
}

// A redirector is a task that the person may want another in place of.
type redirector interface {
	redirect(ctx context.Context, d *draft) (Task, error)
}

func (d *draft) redirected(ctx context.Context, task Task) (Task, error) {
	if r, ok := task.(redirector); ok && d.parent == "" {
		return r.redirect(ctx, d)
	}
	return task, nil
}

// mayOffer is false for a script behind --plain, whose answers a new question would put out of step.
func (a *App) mayOffer() bool { return a.caller.Person != nil && a.caller.Person.AtTerminal() }

const designFromIt = "from"

func designFromChoice() gates.Choice {
	return gates.Choice{
		ID: designFromIt, Label: "Design from this document",
		Next: "One model call sorts its requirements into a new thought file, in their own words. You see them before the design starts.",
	}
}

// redirect offers --from for a file that is no thought file. If the person declines, open refuses the file.
func (t Solution) redirect(ctx context.Context, d *draft) (Task, error) {
	if !d.app.mayOffer() || t.Thought == "" || t.From.Name != "" || thought.Named(t.Thought) {
		return t, nil
	}
	_, unread := parseFile(d.app.file(t.Thought), thought.Parse)
	if invalid, ok := errors.AsType[*markdown.Invalid](unread); !ok || invalid.ErrorCode() != "discovery_section_absent" {
		return t, nil
	}
	picked, err := d.app.caller.Person.Pick(ctx, gates.Gate{
		Title:   filepath.Base(t.Thought) + " is no thought file. Design from it as it is?",
		Why:     "The document is never changed. `" + fromCommand(t.Thought) + "` does this without asking.",
		Choices: []gates.Choice{designFromChoice(), {ID: "leave", Label: "No, stop here", Next: "Nothing is changed."}},
	})
	if picked == designFromIt {
		t.From = Document{Name: t.Thought}
		t.Thought = ""
	}
	return t, err
}
