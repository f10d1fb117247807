package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

// Preserve has a file in the session's folder written again whenever the folder is restored. The
// file is held open, so what is appended to it is preserved too. Call it again after replacing the file.
// It fails with fs.ErrNotExist for a file that it is too late for.
func (j *Journal) Preserve(path string) error {
	name, inside := Within(j.dir, path)
	if !inside {
		return fmt.Errorf("%s is not in the folder of session %s", path, j.id)
	}
	held, known := j.preserved[name]
	if known && isOpenAt(held, path) {
		return nil
	}
	err := j.holdOpen(name, path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return readFailed(err)
	case known:
		return nil // it has just been deleted, and what is held is all that is left of it
	}
	return err
}

// Recover is Check, and also writes again each preserved file that alone has been deleted.
func (j *Journal) Recover() error {
	if err := j.Check(); err != nil {
		return err
	}
	for name := range j.preserved {
		if _, err := os.Lstat(filepath.Join(j.now, name)); err == nil {
			continue
		}
		if err := j.writeAgain(name); err != nil {
			return writeFailed(err)
		}
		j.restorations++
	}
	return nil
}

func (j *Journal) holdOpen(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	if old, known := j.preserved[name]; known {
		_ = old.Close() // it was only read
	}
	j.preserved[name] = file
	return nil
}

func isOpenAt(file *os.File, path string) bool {
	info, err := file.Stat()
	return err == nil && isFile(path, info)
}

func (j *Journal) restorePreserved() error {
	for name, held := range j.preserved {
		if isOpenAt(held, filepath.Join(j.now, name)) {
			continue
		}
		if err := j.writeAgain(name); err != nil {
			return err
		}
	}
	return nil
}

// writeAgain copies a preserved file from its descriptor, and then holds the copy.
func (j *Journal) writeAgain(name string) error {
	folder, err := Confine(j.now, filepath.Dir(name))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(folder, tempPattern)
	if err != nil {
		return err
	}
	path := filepath.Join(j.now, name)
	content := io.NewSectionReader(j.preserved[name], 0, math.MaxInt64)
	if err := replace(tmp, path, content, 0o600); err != nil {
		return err
	}
	return j.holdOpen(name, path)
}
