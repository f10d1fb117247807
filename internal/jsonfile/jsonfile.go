// Package jsonfile owns the small private files in which an account keeps a value between runs.
package jsonfile

import (
	"encoding/json"
	"os"
	"path/filepath"

	"gatehouse/store"
)

// Load returns the zero value, and false, unless all of the file can be read as a T.
func Load[T any](path string) (T, bool) {
	var value, none T
	f, err := store.ReadText(path)
	if err != nil || json.Unmarshal([]byte(f.Text), &value) != nil {
		return none, false
	}
	return value, true
}

// Save writes the file atomically, and makes its folder. Only the account can read either.
func Save(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return store.WriteFile(path, data, 0o600)
}
