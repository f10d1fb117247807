package app

import (
	"fmt"
	"os"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/store"
)

// Sight says what the models may see besides the task itself.
type Sight struct {
	// NoRepo keeps the repository from them, and Paths narrows it to some folders.
	NoRepo bool
	Paths  []string
	// Context names files that every model gets as background.
	Context []string
}

// folders returns the sight's paths from the draft's folder.
func (d *draft) folders() ([]string, error) {
	if d.sight.NoRepo && len(d.sight.Paths) > 0 {
		return nil, badUsage("--no-repo shows the models nothing, so it has no use for --path")
	}
	var folders []string
	for _, name := range d.sight.Paths {
		path := d.app.file(name).path
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			return nil, gates.Errorf("file_not_found", "--path %s is not a folder", name)
		}
		rel, inside := store.Within(d.dir, project.RealPath(path))
		if !inside {
			return nil, gates.Errorf("path_outside_project", "--path %s is outside %s; --context takes a file from anywhere", name, d.dir)
		}
		folders = append(folders, rel)
	}
	return folders, nil
}

func (d *draft) documents() ([]repo.Document, error) {
	var documents []repo.Document
	for _, name := range d.sight.Context {
		f := d.app.file(name)
		document, err := d.document(f)
		if err != nil {
			return nil, fmt.Errorf("--context: %w", err)
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// document reads a file that the operator names, and warns of what is blanked in it.
func (d *draft) document(f file) (repo.Document, error) {
	view, err := d.app.filter(d.project, d.dir)
	if err != nil {
		return repo.Document{}, err
	}
	// A session on a thought file elsewhere may still be given a file of this project.
	if _, inside := store.Within(d.dir, f.path); !inside {
		view.Root = d.project.Top
	}
	document, warning, err := view.Document(f.path)
	d.warn(warning)
	return document, f.rename(err)
}

// readPrompt reads a file whose text goes to a model.
func (d *draft) readPrompt(f file) (string, error) {
	document, err := d.document(f)
	if err != nil {
		return "", err
	}
	if gates.Letters(document.Text) == "" {
		return "", gates.Errorf("bad_input", "%s is empty; write in it, or leave it out", f.name)
	}
	return document.Text, nil
}

// promptFolder holds the prompts that a project adds or overrides. Unlike .gatehouse, it
// is meant to be committed.
const promptFolder = ".gatehouse.d"

// projectPrompt returns "" if the project has no such file.
func (d *draft) projectPrompt(kind, name string) (string, error) {
	path, err := store.Confine(d.dir, promptFolder+"/"+kind+"/"+name+".md")
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err != nil {
		return "", nil //nolint:nilerr // there is none
	}
	return d.readPrompt(d.app.file(path))
}
