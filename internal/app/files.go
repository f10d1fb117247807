package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/store"
)

const separator = string(filepath.Separator)

// A file has the name that the caller gave it, which is for messages, and a path that
// does not depend on the process's working folder.
type file struct{ name, path string }

func (a *App) file(name string) file {
	if name == "" || filepath.IsAbs(name) {
		return file{name: name, path: name}
	}
	// Join would clean the name, and link/.. is not where it seems to be.
	return file{name: name, path: a.caller.Dir + separator + name}
}

// A renamedError is its cause in other words.
type renamedError struct {
	message string
	cause   error
}

func (e *renamedError) Error() string { return e.message }

func (e *renamedError) Unwrap() error { return e.cause }

// rename words an error about the file, or one beside it, as if it had been read by its name.
func (f file) rename(err error) error {
	if err == nil || f.name == f.path {
		return err
	}
	folder := strings.TrimPrefix(filepath.Dir(f.name)+separator, "."+separator)
	names := strings.NewReplacer(f.path, f.name, filepath.Dir(f.path)+separator, folder)
	return &renamedError{message: names.Replace(err.Error()), cause: err}
}

func (f file) read() (string, error) {
	read, err := store.ReadText(f.path)
	return read.Text, f.rename(err)
}

// parseFile reads a file with one of the formats' Parse functions.
func parseFile[T any](f file, parse func(name, text string) (T, error)) (T, error) {
	text, err := f.read()
	if err != nil {
		var none T
		return none, err
	}
	return parse(f.name, text)
}

// own returns a file by its path from the session's folder.
func (d *draft) own(rel string) file { return d.app.file(filepath.Join(d.dir, rel)) }

// enter returns the path of the file that a session is about, which exists. If the caller has
// named one outside the draft's folder, the draft moves to the file's own project.
func (d *draft) enter(f file) (string, error) {
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return "", gates.Errorf("file_unreadable", "cannot read %s: %v", f.name, err)
	}
	if rel, inside := store.Within(d.dir, path); inside {
		return rel, nil
	}
	if err := d.refuseLinkOut(f, path); err != nil {
		return "", err
	}
	other := project.Locate(filepath.Dir(path), d.app.caller.Env)
	d.dir = other.Top
	d.moved = true
	d.stray = !other.InGit
	rel, _ := store.Within(d.dir, path)
	return rel, nil
}

// place returns the path from the draft's folder of what a flag names. It need not exist.
func (d *draft) place(flag, name string) (string, error) {
	existing := d.app.file(name).path
	rest := ""
	for !exists(existing) && existing != filepath.Dir(existing) {
		rest = filepath.Join(filepath.Base(existing), rest)
		existing = filepath.Dir(existing)
	}
	rel, inside := store.Within(d.dir, filepath.Join(project.RealPath(existing), rest))
	if !inside {
		return "", gates.Errorf("path_outside_project", "%s %s is outside %s, and a session writes only inside its project", flag, name, d.dir)
	}
	return rel, nil
}

// exists counts a link that leads nowhere.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// writable refuses a place that a session could never write to.
func (d *draft) writable(rel string) error {
	path, err := store.Confine(d.dir, rel)
	if err != nil {
		return err
	}
	refuse := func(why error) error {
		return gates.Errorf("output_unwritable", "cannot write %s: %v; mend that, or name another place", rel, why)
	}
	if info, err := os.Stat(path); err == nil {
		if _, err := store.ReadText(path); err != nil {
			return err
		}
		if readOnly(info) {
			return refuse(errors.New("the file is read-only"))
		}
	}
	if err := tryWriting(filepath.Dir(path)); err != nil {
		return refuse(err)
	}
	return nil
}

// readOnly goes by the mode, so that it holds for root too.
func readOnly(info fs.FileInfo) bool { return info.Mode().Perm()&0o222 == 0 }

// tryWriting makes and removes a file in a folder, or in the nearest above it that exists.
func tryWriting(dir string) error {
	info, err := os.Stat(dir)
	for err != nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		info, err = os.Stat(dir)
	}
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		return errors.New(dir + " is not a folder")
	case readOnly(info):
		return errors.New("the folder " + dir + " is read-only")
	}
	probe, err := os.CreateTemp(dir, ".gatehouse-*.tmp")
	if err != nil {
		return errors.Unwrap(err) // the probe's name would say nothing
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
