package jsonfile

import (
	"os"
	"path/filepath"
	"testing"
)

type pair struct {
	Name  string
	Count int
}

func TestAValueComesBackFromAPrivateFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "pair.json")
	want := pair{Name: "a", Count: 2}
	if err := Save(path, want); err != nil {
		t.Fatal(err)
	}
	if got, ok := Load[pair](path); !ok || got != want {
		t.Errorf("loaded %v, %v; want %v", got, ok, want)
	}
	for _, made := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(made); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", made, info, err)
		}
	}
}

func TestAFileIsNeverLoadedInPart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pair.json")
	if err := os.WriteFile(path, []byte(`{"Name": "a", "Count": "two"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, unreadable := range []string{path, path + ".missing", ""} {
		if got, ok := Load[pair](unreadable); ok || got != (pair{}) {
			t.Errorf("loaded %v, %v from %q", got, ok, unreadable)
		}
	}
}
