// Package repo owns what models may see of the operator's project: a read-only
// view that stays inside its root, and leaves out whatever git ignores, binary
// files and secrets. git says which files there are, and which it ignores.
package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/safetext"
	"gatehouse/store"
)

const (
	maxFileSize = 2 << 20
	// MaxResult is the most bytes that List, Read and Search give, apart from a notice.
	MaxResult  = 8000
	maxLineLen = 300
)

// A View is the part of a project that is on show. Paths have forward slashes and
// are relative to Root.
type View struct {
	Root string
	// Within narrows the view to these folders, if there are any.
	Within []string
	// Hidden holds prefixes of paths that are left out.
	Hidden []string
	// Keys are blanked wherever they stand.
	Keys []string
	// KeepBack holds the operator's patterns for more files of secrets, as in a .gitignore.
	KeepBack []string
	// Session is passed to git as GATEHOUSE_SESSION.
	Session string
	// GitDir is set when Root is a copy of a work tree. That repository's ignore rules
	// apply, and its index does not.
	GitDir string
}

func under(rel, dir string) bool { return dir == "." || rel == dir || strings.HasPrefix(rel, dir+"/") }

// shows judges a path by its name alone.
func (v View) shows(rel string) bool {
	inside := len(v.Within) == 0 || slices.ContainsFunc(v.Within, func(dir string) bool { return under(rel, dir) })
	return inside && !v.KeptBack(rel) && !slices.ContainsFunc(v.Hidden, func(prefix string) bool { return strings.HasPrefix(rel, prefix) })
}

// resolve returns where a path really leads, relative to the root.
func (v View) resolve(name string) (string, error) {
	full, err := store.Confine(v.Root, path.Clean(name))
	root, rootErr := filepath.EvalSymlinks(v.Root)
	rel, ok := store.Within(root, full)
	if err != nil || rootErr != nil || !ok {
		return "", fmt.Errorf("%s is outside the project; give a path relative to its top", name)
	}
	return rel, nil
}

// Exists reports whether a path is there, shown or not. It fails for one that
// leads out of the project.
func (v View) Exists(name string) (bool, error) {
	rel, err := v.resolve(name)
	if err != nil {
		return false, err
	}
	_, err = os.Lstat(filepath.Join(v.Root, rel))
	return err == nil, nil
}

// ErrNotShown is the answer for a file that is missing, and for one that is kept back.
var ErrNotShown = errors.New("not among the files on show: it is missing, ignored, secret or outside the chosen folders")

func notShown(name string) error { return fmt.Errorf("%s is %w", name, ErrNotShown) }

// A keyFileError is the answer for a file that holds a private key. It reads like any other.
type keyFileError struct{ error }

func (e keyFileError) Unwrap() error { return e.error }

// content returns a file's text if everything but git's ignore rules allows it.
func (v View) content(name string) (rel, text string, err error) {
	if rel, err = v.resolve(name); err != nil {
		return "", "", err
	}
	info, err := os.Stat(filepath.Join(v.Root, rel))
	switch {
	case err == nil && info.IsDir():
		return "", "", fmt.Errorf("%s is a folder; list it", name)
	case err != nil || !info.Mode().IsRegular() || !v.shows(rel) || !v.shows(path.Clean(name)):
		return "", "", notShown(name)
	case info.Size() > maxFileSize:
		return "", "", fmt.Errorf("%s is over %d MiB, and is not shown", name, maxFileSize>>20)
	}
	// os.Root holds even if a link is swapped in after resolve has looked.
	root, err := os.OpenRoot(v.Root)
	if err != nil {
		return "", "", err
	}
	defer root.Close()
	data, err := fs.ReadFile(root.FS(), rel)
	if err != nil {
		return "", "", notShown(name)
	}
	f, err := store.DecodeText(name, data)
	switch {
	case err == nil:
		text = f.Text
	case bytes.IndexByte(data, 0) >= 0:
		return "", "", fmt.Errorf("%s is a binary file, and is not shown", name)
	default:
		text = string(data) // an old encoding; Clean marks what it cannot read
	}
	if HoldsPrivateKey(text) {
		return "", "", keyFileError{error: notShown(name)}
	}
	return rel, text, nil
}

func (v View) lines(ctx context.Context, name string) ([]string, error) {
	rel, text, err := v.content(name)
	if err != nil {
		return nil, err
	}
	ignored, err := v.ignores(ctx, rel)
	if err != nil {
		return nil, err
	}
	if ignored {
		return nil, notShown(name)
	}
	return v.blankedLines(text), nil
}

// blankedLines blanks a file as a whole, since one line may say that the next is a secret.
func (v View) blankedLines(text string) []string {
	return splitLines(v.Blank(text))
}

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// tidy makes a line safe to send. It must be blanked first, since the cut could split a secret.
func tidy(line string) string { return shorten(clean(line), maxLineLen, " [line cut]") }

func clean(line string) string {
	return strings.ReplaceAll(safetext.Clean(strings.TrimRight(line, "\r")), "\n", " ")
}

// shorten keeps the first bytes of a text that is too long, and puts a notice after them.
func shorten(text string, keep int, notice string) string {
	if len(text) <= keep {
		return text
	}
	return strings.ToValidUTF8(text[:max(keep, 0)], "") + notice
}

// label makes a path safe to send.
func (v View) label(name string) string { return safetext.Line(v.Blank(name)) }

// within holds an answer to a limit that is too small even for its notices.
func within(limit int, answer string) string {
	const notice = "[cut]\n"
	if len(answer) <= limit {
		return answer
	}
	if limit < len(notice) {
		return ""
	}
	kept := answer[:limit-len(notice)]
	return kept[:strings.LastIndexByte(kept, '\n')+1] + notice
}

// scope returns the pathspecs for a folder that a model asks about.
func (v View) scope(dir string) ([]string, error) {
	rel, err := v.resolve(dir)
	if err != nil {
		return nil, err
	}
	if len(v.Within) == 0 {
		return []string{rel}, nil
	}
	var specs []string
	for _, within := range v.Within {
		if under(rel, within) {
			return []string{rel}, nil
		}
		if under(within, rel) {
			specs = append(specs, within)
		}
	}
	if len(specs) == 0 {
		return nil, notShown(dir)
	}
	return specs, nil
}
