package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

const tempPattern = ".gatehouse-*.tmp"

// WriteFile replaces a file atomically, and returns once the file and its
// folder are synced.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	tmp, err := os.CreateTemp(filepath.Dir(path), tempPattern)
	if err != nil {
		return err
	}
	return replace(tmp, path, bytes.NewReader(data), mode)
}

func replace(tmp *os.File, path string, content io.Reader, mode fs.FileMode) error {
	_, err := io.Copy(tmp, content)
	if mode != 0 {
		err = errors.Join(err, tmp.Chmod(mode))
	}
	err = errors.Join(err, tmp.Sync(), tmp.Close())
	if err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
		return err
	}
	return syncDir(filepath.Dir(path))
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // folders cannot be synced there
	}
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// Update rewrites a text file under a lock that every session of the project
// honours. change gets the text, which is empty for a missing file, and returns
// the new text; an empty one removes the file. The file keeps its encoding,
// line ends and mode.
func (s Store) Update(ctx context.Context, path string, change func(text string) (string, error)) error {
	unlock, err := s.Lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()

	old, err := ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := change(old.Text)
	if err != nil || text == old.Text {
		return err
	}
	if err := old.save(path, text); err != nil {
		return errorf("write_failed", "cannot write %s: %v; it is unchanged, so mend that and resume", path, cause(err))
	}
	return nil
}

func (f TextFile) save(path, text string) error {
	if f.mode != 0 && f.mode&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	if text == "" {
		return errors.Join(os.Remove(path), syncDir(filepath.Dir(path)))
	}
	data := f.Encode(text)
	if len(data) > maxTextSize {
		return fmt.Errorf("it would grow past the limit of %d MiB, and could not be read again", maxTextSize>>20)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// The lock makes a fixed name safe, and a retry then clears what a crash left.
	name := filepath.Join(filepath.Dir(path), ".gatehouse-"+Digest(path)+".tmp")
	_ = os.Remove(name)
	mode := f.mode
	if mode == 0 {
		mode = 0o666 // a new file: the umask decides
	}
	tmp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return replace(tmp, path, bytes.NewReader(data), f.mode)
}
