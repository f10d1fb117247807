package agenthook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/gates"
	"gatehouse/internal/jsonfile"
	"gatehouse/store"
)

// A Change is an edit of an agent's settings, which is shown before it is applied.
type Change struct {
	// Path is the file, with its links followed.
	Path string
	// Notes are what the user should know or do once the change is made.
	Notes []string

	before store.TextFile
	// existed and exists are about the file, before and after.
	existed, exists bool
	after           string

	receipt     receipt
	receiptPath string
	uninstalls  bool
}

// Install works out the change that gives the agent our hook, or brings it up to date.
func (a Agent) Install(site Site) (Change, error) {
	c, s, err := a.open(site)
	if err != nil {
		return Change{}, err
	}
	isFirst := len(s.places()) == 0
	s.install()
	c.after = s.String()
	c.exists = true
	c.Notes = a.installNotes(site, c)
	if isFirst {
		s.uninstall()
		bare := s.String()
		_, err := os.Stat(filepath.Dir(c.Path))
		c.receipt = receipt{MadeFile: !c.existed, MadeFolder: err != nil, Bare: store.Digest(bare), Edits: udiff.Strings(bare, c.before.Text)}
	}
	return c, nil
}

// Uninstall works out the change that takes our hook away.
func (a Agent) Uninstall(site Site) (Change, error) {
	c, s, err := a.open(site)
	if err != nil {
		return Change{}, err
	}
	c.uninstalls = true
	c.Notes = a.otherEntryNote(site)
	if len(s.places()) == 0 {
		return c, nil
	}
	s.uninstall()
	c.after = s.String()
	c.receipt, _ = jsonfile.Load[receipt](c.receiptPath) // without one, an empty object is left behind
	if found, ok := c.receipt.restore(c.after); ok {
		c.after = found
		c.exists = !c.receipt.MadeFile
	}
	return c, nil
}

// open returns a change that changes nothing yet.
func (a Agent) open(site Site) (Change, settings, error) {
	path, err := site.settingsPath(a.wiring)
	if err != nil {
		return Change{}, settings{}, err
	}
	file, existed, err := readSettings(path)
	if err != nil {
		return Change{}, settings{}, err
	}
	ours := entry{agent: a, program: site.program()}
	s, err := parseSettings(file.Text, ours)
	if err != nil {
		return Change{}, settings{}, gates.Errorf("settings_invalid", "%s:%v; the file is unchanged, so mend that and try again", path, err)
	}
	c := Change{Path: path, before: file, existed: existed, exists: existed, after: file.Text}
	if site.Receipts != "" {
		c.receiptPath = filepath.Join(site.Receipts, store.Digest(path)+".json")
	}
	return c, s, nil
}

func readSettings(path string) (file store.TextFile, exists bool, err error) {
	file, err = store.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return store.TextFile{}, false, nil
	}
	return file, true, err
}

// Diff returns the change as a unified diff, or "" if there is nothing to change.
func (c Change) Diff() string {
	label := func(exists bool) string {
		if exists {
			return c.Path
		}
		return "/dev/null"
	}
	return udiff.Unified(label(c.existed), label(c.exists), c.before.Text, c.after)
}

// Apply makes the change atomically, unless the file is no longer the one that it was worked out for.
func (c Change) Apply() error {
	now, exists, err := readSettings(c.Path)
	if err != nil {
		return err
	}
	if exists != c.existed || now.Text != c.before.Text {
		return gates.Errorf("file_changed", "%s changed in the meantime, so nothing was written; run the command again", c.Path)
	}
	if err := c.write(); err != nil {
		return gates.Errorf("write_failed", "cannot write %s: %v; it is unchanged", c.Path, err)
	}
	// The hook is as the user wants it now. A receipt that is lost costs them an empty object at most.
	switch {
	case c.uninstalls:
		_ = os.Remove(c.receiptPath)
	case c.receipt.isNeeded() && c.receiptPath != "":
		_ = jsonfile.Save(c.receiptPath, c.receipt)
	}
	return nil
}

func (c Change) write() error {
	folder := filepath.Dir(c.Path)
	if !c.exists {
		if err := os.Remove(c.Path); err != nil {
			return err
		}
		if c.receipt.MadeFolder {
			_ = os.Remove(folder) // it stays if it has other files by now
		}
		return nil
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(c.Path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return store.WriteFile(c.Path, c.before.Encode(c.after), mode)
}
