package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A folder in a file's place fails as a file without permission does, and for root too.
func TestAFailureOfTheDiskHasACodeAndNamesTheFile(t *testing.T) {
	const id = "00000001"
	for name, code := range map[string]string{journalName: "read_failed", lockName: "write_failed"} {
		s := At(t.TempDir())
		j, _, err := s.Create(id, "header")
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(j.Dir(), name)
		if err := errors.Join(j.Close(), os.Remove(path), os.Mkdir(path, 0o700)); err != nil {
			t.Fatal(err)
		}
		_, _, err = s.Open(id)
		if codeOf(err) != code || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %s", name, err, code)
		}
	}
}
