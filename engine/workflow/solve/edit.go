package solve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/snapshot"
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
}

// An editor makes edits in a tree, for a workspace, which journals them. Its faults are in words for the model.
type editor struct {
	tree repo.View
	// undoable reports whether the workspace could undo a change to a file.
	undoable func(ctx context.Context, file string) (bool, error)
}

func (ed editor) propose(ctx context.Context, e edit) (proposal, error) {
	file, was, err := ed.read(ctx, e)
	if err != nil {
		return proposal{Fault: err.Error()}, ctx.Err()
	}
	if repo.Secret(file) {
		// The operator sees what would be written, and nobody what is there. Nor is the
		// model told, before the operator is asked, whether its old text is a right guess.
		return ed.proposal(file, udiff.Unified("a/"+file, "b/"+file, e.Old, e.New+e.Content)), nil
	}
	now, err := e.madeTo(file, was)
	if err != nil {
		return proposal{Fault: err.Error()}, ctx.Err()
	}
	return ed.proposal(file, snapshot.FileDiff(file, was, now)), nil
}

func (ed editor) proposal(file, diff string) proposal {
	return proposal{Path: file, Diff: cutDiff(repo.Redact(diff, ed.tree.Keys))}
}

func (ed editor) apply(ctx context.Context, e edit, p proposal) agent.ToolUse {
	use := agent.ToolUse{Tool: e.tool + " " + p.Path, Result: "done"}
	if err := ed.change(ctx, e, p.Path); err != nil {
		use.Result = toolError(err.Error())
	}
	return use
}

// change works the edit out again, since the operator may have changed the file while a gate waited.
func (ed editor) change(ctx context.Context, e edit, proposed string) error {
	file, was, err := ed.read(ctx, e)
	if err != nil {
		return err
	}
	now, err := e.madeTo(file, was)
	if err != nil {
		return err
	}
	if file != proposed {
		return errors.New("the path leads somewhere else now")
	}
	root, err := os.OpenRoot(ed.tree.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if e.tool == deleteTool {
		return root.Remove(file)
	}
	mode := fs.FileMode(0o644)
	if info, err := root.Lstat(file); err == nil {
		mode = info.Mode().Perm()
	}
	return snapshot.Put(root, file, now, mode)
}

// read returns the file that an edit lands on and its bytes, or why it may not be changed.
func (ed editor) read(ctx context.Context, e edit) (file string, was []byte, err error) {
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
	if info, err := os.Stat(full); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize) {
		return "", nil, fmt.Errorf("%s is not a file of at most 4 MiB", file)
	}
	was, err = os.ReadFile(full)
	creates := e.tool == writeTool && errors.Is(err, fs.ErrNotExist)
	if err != nil && !creates {
		return "", nil, fmt.Errorf("%s cannot be read", file)
	}
	return file, was, nil
}

// chosen reports whether a file is within --path, if that was given.
func (ed editor) chosen(file string) bool {
	return len(ed.tree.Within) == 0 || slices.ContainsFunc(ed.tree.Within, func(dir string) bool {
		_, ok := store.Within(dir, file)
		return ok
	})
}
