package solve

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

func replacing(path, old, replacement string) edit {
	return edit{tool: editTool, arguments: arguments{Path: path, Old: old, New: replacement}}
}

func writing(path, content string) edit {
	return edit{tool: writeTool, arguments: arguments{Path: path, Content: content}}
}

func TestWhatAnEditMakesOfAFile(t *testing.T) {
	const notOnce = "the old text must occur exactly once in f; read the file, and copy more of it"
	for name, c := range map[string]struct {
		edit             edit
		was, want, fault string
	}{
		"a replacement":       {edit: replacing("f", "b", "x\ny"), was: "a\nb\n", want: "a\nx\ny\n"},
		"CRLF is kept":        {edit: replacing("f", "a\nb", "x\r\ny\nz"), was: "a\r\nb\r\n", want: "x\r\ny\r\nz\r\n"},
		"CRLF is written":     {edit: writing("f", "x\n"), was: "a\r\n", want: "x\r\n"},
		"a new file":          {edit: writing("f", "x\n"), want: "x\n"},
		"old text is missing": {edit: replacing("f", "c", "x"), was: "a\nb\n", fault: notOnce},
		"old text is twice":   {edit: replacing("f", "a", "x"), was: "a\na\n", fault: notOnce},
		"old text is empty":   {edit: replacing("f", "", "x"), fault: notOnce},
	} {
		t.Run(name, func(t *testing.T) {
			is := testkit.T{TB: t}
			got, err := c.edit.madeTo("f", []byte(c.was))
			is.Equal(message(err), c.fault)
			is.Equal(string(got), c.want)
		})
	}
}

func TestProposals(t *testing.T) {
	w := testkit.NewWorld(t)
	w.Write("app/a.txt", "a\n")
	w.Write("app/.env", password)
	w.Must(os.Symlink("a.txt", filepath.Join(w.Dir, "app/link")))
	w.Write("app/keyed.txt", "key = a-private-key\n")
	view := repo.View{Root: w.Dir, Within: []string{"app"}, Keys: []string{"a-private-key"}}
	snapshots := newSnapshots(view, w.Home)
	tree, err := snapshots.Take(t.Context(), "")
	w.Must(err)
	ed := editor{
		tree:     view,
		version:  (&versions{snapshots: snapshots, tree: tree}).version,
		undoable: func(_ context.Context, file string) (bool, error) { return file != "app/ignored", nil },
	}
	for name, c := range map[string]struct {
		edit edit
		want proposal
	}{
		"through a link, with a key": {
			edit: writing("app/link", "a-private-key\n"),
			want: proposal{Path: "app/a.txt", Diff: "--- a/app/a.txt\n+++ b/app/a.txt\n@@ -1 +1 @@\n-a\n+[secret]\n"},
		},
		"a wrong guess at a secret": {
			edit: replacing("app/.env", "guess\n", "mine\n"),
			want: proposal{Path: "app/.env", Diff: "--- a/app/.env\n+++ b/app/.env\n@@ -1 +1 @@\n-guess\n+mine\n", Secret: true},
		},
		"a blank written over its secret": {
			edit: writing("app/keyed.txt", "key = [secret]\nmore\n"),
			want: proposal{Fault: "[secret] in app/keyed.txt stands for a value that is kept from you; use edit on the text around it"},
		},
		"outside":        {edit: writing("../x", "x"), want: proposal{Fault: "../x is outside the project, and is never written"}},
		"our own folder": {edit: writing(".GateHouse/x", "x"), want: proposal{Fault: ".GateHouse/x is outside the project, and is never written"}},
		"not chosen":     {edit: writing("x", "x"), want: proposal{Fault: "x is outside the folders that the operator chose"}},
		"a folder":       {edit: writing("app", "x"), want: proposal{Fault: "app is not a file of at most 4 MiB"}},
		"missing":        {edit: replacing("app/b.txt", "a", "b"), want: proposal{Fault: "app/b.txt cannot be read"}},
		"ignored": {
			edit: writing("app/ignored", "x"),
			want: proposal{Fault: "app/ignored is ignored by git, huge or in another repository, so a change to it could not be undone"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			is := testkit.T{TB: t}
			got, err := ed.propose(t.Context(), c.edit)
			is.Must(err)
			is.Equal(got, c.want)
		})
	}
}
