package app

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"

	"gatehouse/engine/workflow/design"
	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// designWindow is stored with a session that began without --window.
const designWindow = 100_000

// Design has a design document written and reviewed.
type Design struct {
	Description []string
	// Title names the session and its file. Without one, the description or the draft does.
	Title string
	// From names the operator's own draft, and Out the new file for the document.
	From, Out string
}

func (Design) workflow() string { return "design" }

func takeDesign(h gates.Handoff, _ string) Task {
	return Design{Title: h.Title, Description: wordsOf(h)}
}

func (t Design) open(_ context.Context, d *draft) (opening, error) {
	input := &design.Input{Window: cmp.Or(d.settings.Models.Window, designWindow)}
	var err error
	if t.From == "" || len(t.Description) > 0 {
		if input.Description, err = d.sentence(t.Description, "the description"); err != nil {
			return opening{}, err
		}
	}
	if t.From != "" {
		if input.Draft, err = d.readPrompt(d.app.file(t.From)); err != nil {
			return opening{}, err
		}
	}
	draftName := strings.TrimSuffix(filepath.Base(t.From), filepath.Ext(t.From))
	title := cmp.Or(d.blank(t.Title, "the title"), input.Description, designdoc.Document(input.Draft).Title(), draftName)
	if input.Out, err = t.out(d, title); err != nil {
		return opening{}, err
	}
	if input.Writer, err = d.projectPrompt("personas", "design-doc-writer"); err != nil {
		return opening{}, err
	}
	if input.Reviewer, err = d.projectPrompt("personas", "design-doc-reviewer"); err != nil {
		return opening{}, err
	}
	return opening{title: title, input: input, grounding: &input.Grounding}, d.writable(input.Out)
}

func (t Design) out(d *draft, title string) (string, error) {
	if t.Out == "" {
		return path.Join("docs/design", cmp.Or(markdown.Slug(title), "design")+".md"), nil
	}
	out, err := d.place("--out", t.Out)
	if err != nil {
		return "", err
	}
	if exists(d.app.file(t.Out).path) {
		return "", gates.Errorf("output_exists", "--out %s exists, and is never overwritten; name a new file", t.Out)
	}
	return out, nil
}
