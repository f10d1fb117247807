package app

import (
	"path/filepath"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/internal/designtext"
	"gatehouse/internal/handoff"
	"gatehouse/internal/secret"
	"gatehouse/internal/stamp"
	"gatehouse/store/format/design"
	"gatehouse/store/format/designdoc"
)

// namesDesign reports whether the first word of a task is the file that a slice is of.
func (a *App) namesDesign(word, slice string) bool {
	if design.Named(word) {
		return true
	}
	text, err := a.file(word).read()
	if err != nil {
		// A mistyped name must not become part of the task of some other document's PR.
		return handoff.NamesPR(slice) && strings.HasSuffix(word, ".md") && !strings.Contains(word, " ")
	}
	return handoff.IsDesign(text)
}

// designFile returns the file that a slice is of. A design file comes before a design document, unless the id is a PR's.
func (d *draft) designFile(s Slice) (file, error) {
	if s.Design != "" {
		return d.app.file(s.Design), nil
	}
	found := d.project.Find("_DESIGN.md")
	if len(found) == 0 || handoff.NamesPR(s.ID) {
		if documents := d.plannedDocuments(); len(documents) > 0 {
			found = documents
		}
	}
	if len(found) == 0 {
		return file{}, gates.Errorf("design_ambiguous", "this project has no design; `gatehouse solution` or `gatehouse design` makes one, and --design names one elsewhere")
	}
	if len(found) > 1 {
		count := gates.Count(len(found), "design file")
		return file{}, gates.Errorf("design_ambiguous", "this project has %s; name one with --design. %s", count, strings.Join(found, ", "))
	}
	return d.app.file(filepath.Join(d.project.Top, found[0])), nil
}

// plannedDocuments returns the project's design documents that have a PR plan. One that was
// never reviewed counts only if there is no other, since it is often the draft that another began as.
func (d *draft) plannedDocuments() []string {
	var reviewed, drafts []string
	for _, name := range d.project.Find(".md") {
		text, err := d.app.file(filepath.Join(d.project.Top, name)).read()
		switch {
		case err != nil || len(designtext.PRs(designdoc.Document(text))) == 0 || !handoff.IsDocument(text):
		case stamp.Read(text).Status == stamp.Unstamped:
			drafts = append(drafts, name)
		default:
			reviewed = append(reviewed, name)
		}
	}
	if len(reviewed) == 0 {
		return drafts
	}
	return reviewed
}

// readDesign moves the draft to the design's project, and returns the design with its path from there.
func (d *draft) readDesign(f file) (handoff.Design, string, error) {
	if _, err := f.read(); err != nil {
		return handoff.Design{}, "", err
	}
	rel, err := d.enter(f)
	if err != nil {
		return handoff.Design{}, "", err
	}
	tree := project.Locate(d.dir, d.app.caller.Env)
	if d.stray { // a file in Downloads is about the project that the caller is in
		tree = d.project
	}
	read, err := handoff.Read(handoff.Source{
		Path: f.path,
		Name: d.app.Shown(filepath.Join(d.dir, rel)),
		Tree: handoff.Tree{Top: tree.Top, Find: tree.Find},
	})
	return read, rel, f.rename(err)
}

// ReadDesign reads a design of either kind, for an export.
func (a *App) ReadDesign(name string) (handoff.Design, error) {
	read, _, err := a.newDraft(a.Project()).readDesign(a.file(name))
	return read, err
}

// Brief returns what detail and solve would be told of a slice, with what the operator should know about it.
func (a *App) Brief(of handoff.Design, id string) (text string, warnings []string, err error) {
	if of.Invalid != nil {
		return "", nil, of.Invalid
	}
	slice, err := of.Piece(id)
	if err != nil {
		return "", nil, err
	}
	text = of.Brief(slice)
	warnings = withoutBlanks(of.Warnings, of.Unbuilt(slice), []string{secret.Warning("the brief", secret.Find(text, a.keys()))})
	return secret.Blank(text, a.keys()), warnings, nil
}
