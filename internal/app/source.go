package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/store"
)

// Sources reads cited files for the operator. The paths come from models, so it gives only
// what a model could have been shown: nothing outside the project, ignored or kept back.
type Sources struct {
	app     *App
	project project.Project
	dir     string
}

// Sources returns the files of the folder that the session works in.
func (s *Session) Sources() *Sources { return &Sources{app: s.app, project: s.project, dir: s.dir} }

// Sources returns the files of the project, for a document that is read with no session.
func (a *App) Sources() *Sources {
	p := a.Project()
	return &Sources{app: a, project: p, dir: p.Top}
}

// Has reports whether the project has a file at exactly this path. It is quick, and reads nothing.
func (s *Sources) Has(path string) bool {
	file, err := store.Confine(s.dir, path)
	if err != nil {
		return false
	}
	info, err := os.Stat(file)
	return err == nil && !info.IsDir()
}

// Read returns a file, which may be named by the end of its path. An error is a sentence for the operator.
func (s *Sources) Read(path string) (gates.Source, error) {
	view, err := s.app.filter(s.project, s.dir)
	if err != nil {
		return gates.Source{}, err
	}
	if _, err := view.Exists(path); err != nil {
		return gates.Source{}, fmt.Errorf("%s is outside the project, so it is not opened", path)
	}
	whole, lines, err := view.Whole(context.Background(), path)
	switch {
	case errors.Is(err, repo.ErrNotShown) && s.Has(path):
		return gates.Source{}, fmt.Errorf("%s is ignored by git or may hold secrets, so it is not opened", path)
	case errors.Is(err, repo.ErrNotShown):
		return gates.Source{}, fmt.Errorf("%s is not in the project; it may be yet to be written", path)
	case err != nil:
		return gates.Source{}, err
	}
	return gates.Source{Path: whole, File: filepath.Join(s.dir, filepath.FromSlash(whole)), Lines: lines}, nil
}
