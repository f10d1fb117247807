package solve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/engine/repo"
	"gatehouse/engine/snapshot"
	"gatehouse/internal/secret"
	"gatehouse/store"
)

const maxFileSize = 4 << 20

// An edit is a call of editTool, writeTool or deleteTool.
type edit struct {
	tool string
	arguments
}

// doing names the edit of a file, at a gate and in the summary.
func (e edit) doing(file string) string {
	switch e.tool {
	case deleteTool:
		return "deleting " + file
	case writeTool:
		return "writing " + file
	default:
		return "an edit to " + file
	}
}

// madeTo returns what the edit makes of a file's bytes.
func (e edit) madeTo(file string, was []byte) ([]byte, error) {
	text := string(was)
	// Models see and send LF, whatever the file has.
	withLineEnds := func(sent string) string {
		if !strings.Contains(text, "\r\n") {
			return sent
		}
		return strings.ReplaceAll(strings.ReplaceAll(sent, "\r\n", "\n"), "\n", "\r\n")
	}
	switch e.tool {
	case deleteTool:
		return nil, nil
	case writeTool:
		return []byte(withLineEnds(e.Content)), nil
	}
	old := withLineEnds(e.Old)
	if old == "" || strings.Count(text, old) != 1 {
		return nil, fmt.Errorf("the old text must occur exactly once in %s; read the file, and copy more of it", file)
	}
	return []byte(strings.Replace(text, old, withLineEnds(e.New), 1)), nil
}

// A proposal is an edit that has been worked out and not yet made.
type proposal struct {
	// Path is where the edit really lands, with links resolved.
	Path  string `json:"path"`
	Diff  string `json:"diff"`
	Fault string `json:"fault,omitempty"`
	// Secret is true for a file that is kept from the models. The operator can add to those at any time.
	Secret bool `json:"secret,omitempty"`
	// Unseen counts the lines of such a file that the edit would wipe out, and the diff does not show.
	Unseen int `json:"unseen,omitempty"`
}

// An editor works out edits for a workspace, which makes and journals them. Its faults are in words for the model.
type editor struct {
	// tree is where paths are resolved, and version gives a file's content.
	tree    repo.View
	version func(file string) (*snapshot.File, error)
	// undoable reports whether the workspace could undo a change to a file.
	undoable func(ctx context.Context, file string) (bool, error)
}

func (ed editor) propose(ctx context.Context, e edit) (proposal, error) {
	file, was, err := ed.read(ctx, e)
	if err != nil {
		return proposal{Fault: err.Error()}, ctx.Err()
	}
	if ed.tree.KeptBack(file) {
		// The operator sees what would be written, and nobody what is there. Nor is the
		// model told, before the operator is asked, whether its old text is a right guess.
		p := ed.proposal(file, udiff.Unified("a/"+file, "b/"+file, e.Old, e.New+e.Content))
		if e.tool != editTool {
			p.Unseen = len(slices.Collect(bytes.Lines(was.Data)))
		}
		return p, nil
	}
	now, err := ed.madeTo(e, file, was.Data)
	if err != nil {
		return proposal{Fault: err.Error()}, ctx.Err()
	}
	return ed.proposal(file, snapshot.FileDiff(file, was.Data, now)), nil
}

func (ed editor) proposal(file, diff string) proposal {
	return proposal{Path: file, Diff: cutDiff(ed.tree.Blank(diff)), Secret: ed.tree.KeptBack(file)}
}

// madeTo refuses to write a blank back over the secret that it stands for.
func (ed editor) madeTo(e edit, file string, was []byte) ([]byte, error) {
	now, err := e.madeTo(file, was)
	addsBlanks := bytes.Count(now, []byte(secret.Mark)) > bytes.Count(was, []byte(secret.Mark))
	if addsBlanks && ed.tree.Blank(string(was)) != string(was) {
		return nil, fmt.Errorf("%s in %s stands for a value that is kept from you; use edit on the text around it", secret.Mark, file)
	}
	return now, err
}

// change returns what the file is to be. It works the edit out again, since the operator may
// have changed the file while a gate waited.
func (ed editor) change(ctx context.Context, e edit, proposed string) (*snapshot.File, error) {
	file, was, err := ed.read(ctx, e)
	if err != nil {
		return nil, err
	}
	if file != proposed {
		return nil, errors.New("the path leads somewhere else now")
	}
	now, err := ed.madeTo(e, file, was.Data)
	if err != nil || e.tool == deleteTool {
		return nil, err
	}
	return &snapshot.File{Data: now, Mode: was.Mode}, nil
}

// read returns the file that an edit lands on and what it holds, or why it may not be changed.
func (ed editor) read(ctx context.Context, e edit) (file string, was *snapshot.File, err error) {
	full, err := store.Confine(ed.tree.Root, path.Clean(e.Path))
	file, _ = store.Within(ed.tree.Root, full)
	topFolder, _, _ := strings.Cut(file, "/")
	if err != nil || strings.EqualFold(topFolder, ".gatehouse") {
		return "", nil, fmt.Errorf("%s is outside the project, and is never written", e.Path)
	}
	if !ed.chosen(file) {
		return "", nil, fmt.Errorf("%s is outside the folders that the operator chose", file)
	}
	undoable, err := ed.undoable(ctx, file)
	if err != nil {
		return "", nil, err
	}
	if !undoable {
		return "", nil, fmt.Errorf("%s is ignored by git, huge or in another repository, so a change to it could not be undone", file)
	}
	was, err = ed.content(file, full, e.tool == writeTool)
	return file, was, err
}

// content returns an empty file for one that is missing and may be created.
func (ed editor) content(file, full string, mayCreate bool) (*snapshot.File, error) {
	was, err := ed.version(file)
	if err != nil {
		return nil, err
	}
	_, err = os.Lstat(full)
	switch {
	case was != nil && was.Mode.IsRegular() && len(was.Data) <= maxFileSize:
		return was, nil
	case was != nil || err == nil:
		return nil, fmt.Errorf("%s is not a file of at most 4 MiB", file)
	case mayCreate && errors.Is(err, fs.ErrNotExist):
		return &snapshot.File{Mode: 0o644}, nil
	}
	return nil, fmt.Errorf("%s cannot be read", file)
}

// chosen reports whether a file is within --path, if that was given.
func (ed editor) chosen(file string) bool {
	return len(ed.tree.Within) == 0 || slices.ContainsFunc(ed.tree.Within, func(dir string) bool {
		_, ok := store.Within(dir, file)
		return ok
	})
}
