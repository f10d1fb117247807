package solve

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/snapshot"
	"gatehouse/store"
)

// versions is what every workspace has: a snapshot after each change, and the operator's own edits among them.
type versions struct {
	site
	snapshots *snapshot.Store
	commit    string
	// tree is the snapshot that the session's files match now.
	tree string
	// start is where the session started, and base where the attempt in hand did.
	start mark
	base  *mark
	// kept holds the operator's own edits, which no undo touches.
	kept []keep
	// left holds, sorted, the files that count as theirs although they were not asked.
	left []string
	// awake is true once replay is over.
	awake bool
}

// A keep is an edit of the operator's: the files at Paths, as the snapshot Tree has them.
type keep struct {
	Tree  string         `json:"tree"`
	Paths snapshot.Names `json:"paths"`
}

func newSnapshots(tree repo.View, folder string) *snapshot.Store {
	return &snapshot.Store{Tree: tree, Dir: filepath.Join(folder, "snapshots"), Skip: []string{auditFile, auditIgnore}}
}

// UndoneFolder returns where a session's folder keeps the versions that an undo or a hand-over replaced.
func UndoneFolder(folder string) string { return filepath.Join(folder, "undone") }

func snapshotFailed(err error) error { return coded("snapshot_failed", err) }

// openVersions takes the first snapshot.
func openVersions(at site) (versions, error) {
	type origin struct {
		Head string `json:"Head"`
		Tree string `json:"Tree"`
	}
	v := versions{site: at, snapshots: newSnapshots(at.project, at.run.Folder())}
	v.snapshots.Keeper = at.run
	// A replay lists the project anew, which takes long enough for a clean to come in between.
	if err := v.holdFiles(); err != nil {
		return v, snapshotFailed(err)
	}
	o, err := snapshotStep(&v, "origin", func(ctx context.Context) (origin, error) {
		head, err := readHead(ctx, at.project)
		if err != nil {
			return origin{}, err
		}
		tree, err := v.snapshots.Take(ctx, "")
		return origin{Head: head, Tree: tree}, err
	})
	v.commit = o.Head
	v.tree = o.Tree
	v.start = mark{tree: o.Tree}
	return v, err
}

func (v *versions) files() ([]string, error) { return v.snapshots.Paths(v.tree) }
func (v *versions) head() string             { return v.commit }
func (v *versions) origin() mark             { return v.start }
func (v *versions) live() bool               { return v.awake }

func (v *versions) beginAttempt() mark {
	v.base = &mark{tree: v.tree, kept: len(v.kept)}
	return *v.base
}

func (v *versions) endAttempt()      { v.base = nil }
func (v *versions) attempting() bool { return v.base != nil }

// preserved wraps work on the snapshots. They lie beside the journal, and must come
// back with it if the operator cleans their tree.
func preserved[T any](v *versions, do func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (T, error) {
		if err := v.run.Recover(); err != nil {
			var none T
			return none, err
		}
		result, err := do(ctx)
		if err != nil {
			return result, snapshotFailed(err)
		}
		return result, snapshotFailed(v.preserve())
	}
}

func (v *versions) preserve() error {
	if err := v.run.Recover(); err != nil {
		return err
	}
	return v.holdFiles()
}

// holdFiles puts the files beside the journal into the run's care.
func (v *versions) holdFiles() error {
	folder := v.run.Folder()
	files, _ := v.snapshots.Files() // the store has already preserved those that this process made
	for _, file := range slices.Concat(files, undoneFiles(folder), []string{flightPath(folder), handedOverPath(folder)}) {
		if err := v.run.Preserve(file); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// writeSide writes a file beside the journal.
func (v *versions) writeSide(path string, value any) error {
	data, _ := json.Marshal(value) // plain data
	return v.snapshots.WriteKept(path, data)
}

// undoneFiles returns only so many, since each that is preserved is held open.
func undoneFiles(folder string) (files []string) {
	const most = 1000
	_ = filepath.WalkDir(UndoneFolder(folder), func(file string, d fs.DirEntry, err error) error { // there may be none
		if err == nil && d.Type().IsRegular() {
			files = append(files, file)
		}
		if len(files) == most {
			return fs.SkipAll
		}
		return nil
	})
	return files
}

func snapshotStep[T any](v *versions, key string, do func(context.Context) (T, error)) (T, error) {
	return engine.Step(v.run, key, preserved(v, do))
}

// guardedStep is a snapshotStep that first asks about whatever the workspace watches for.
func guardedStep[T any](v *versions, key string, do func(context.Context) (T, error)) (T, error) {
	return engine.Guarded(v.run, key, preserved(v, do))
}

// A touched is the result of a step that may change the session's files, with the snapshot that it leaves.
type touched[T any] struct {
	Value T      `json:"value"`
	Tree  string `json:"tree"`
	// Left holds the files in it that a check wrote, if they count as the operator's.
	Left snapshot.Names `json:"left,omitempty"`
}

func touch[T any](v *versions, key string, do func(context.Context) (touched[T], error)) (T, error) {
	t, err := guardedStep(v, key, do)
	if err != nil {
		return t.Value, err
	}
	v.tree = t.Tree
	if len(t.Left) > 0 {
		v.kept = append(v.kept, keep{Tree: t.Tree, Paths: t.Left})
		if first := without(t.Left, v.left); len(first) > 0 {
			v.note("These files appeared while a check ran. With --auto they count as yours, and were left as they are: " + nameSome(first))
		}
		v.left = sortedUnion(v.left, t.Left)
	}
	return t.Value, nil
}

// resolve returns the marked snapshot with the operator's later edits in it.
func (v *versions) resolve(m mark) (string, error) {
	id := m.tree
	for _, k := range v.kept[m.kept:] {
		var err error
		if id, err = v.snapshots.Overlay(id, k.Tree, k.Paths); err != nil {
			return "", err
		}
	}
	return id, nil
}

func (v *versions) changeSince(key string, from mark) (change, error) {
	c, err := guardedStep(v, key, func(context.Context) (change, error) {
		before, err := v.resolve(from)
		if err != nil {
			return change{}, err
		}
		diff, err := v.snapshots.Diff(before, v.tree)
		if err != nil {
			return change{}, err
		}
		all, err := v.sinceOrigin(v.tree)
		return change{Diff: diff[:min(len(diff), maxDiff+1)], Whole: all}, err
	})
	c.tree = v.tree
	return c, err
}

func (v *versions) sinceOrigin(to string) (whole, error) {
	from, err := v.resolve(v.start)
	if err != nil {
		return whole{}, err
	}
	files, err := v.snapshots.Changed(from, to)
	if err != nil {
		return whole{}, err
	}
	diff, err := v.snapshots.Diff(from, to)
	return whole{Diff: cutDiff(diff), Files: files}, err
}

// undoing works out an undo, and keeps a copy of what it will replace. It changes none of the session's files.
func (v *versions) undoing(to mark) (touched[undone], error) {
	id, err := v.resolve(to)
	if err != nil {
		return touched[undone]{}, err
	}
	names, err := v.snapshots.Changed(v.tree, id)
	if err != nil {
		return touched[undone]{}, err
	}
	kept, err := v.keepCopy(v.tree, names)
	if err != nil {
		return touched[undone]{}, err
	}
	all, err := v.sinceOrigin(id)
	return touched[undone]{Value: undone{Kept: kept, Whole: all}, Tree: id}, err
}

// keepCopy returns the folder that now holds a snapshot's version of the files, or "" if it has none of them.
func (v *versions) keepCopy(id string, names []string) (string, error) {
	kept, err := v.snapshots.Keep(id, names, UndoneFolder(v.run.Folder()))
	if relative, ok := store.Within(v.run.Dir(), kept); ok {
		return relative, err
	}
	return kept, err
}

// editing works out an edit. It changes none of the session's files.
func (v *versions) editing(ctx context.Context, ed editor, e edit, p proposal) (touched[agent.ToolUse], error) {
	t := touched[agent.ToolUse]{Value: agent.ToolUse{Tool: e.tool + " " + p.Path, Result: "done"}, Tree: v.tree}
	file, fault := ed.change(ctx, e, p.Path)
	if fault != nil {
		t.Value.Result = toolError(fault.Error())
		return t, ctx.Err()
	}
	var err error
	t.Tree, err = v.snapshots.With(v.tree, map[string]*snapshot.File{p.Path: file})
	return t, err
}

// version reads a file as the session has it.
func (v *versions) version(name string) (*snapshot.File, error) {
	return v.snapshots.Read(v.tree, name)
}
