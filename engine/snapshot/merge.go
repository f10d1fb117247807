package snapshot

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"

	"gatehouse/internal/git"
)

// Sides names two snapshots, and the one that both came from.
type Sides struct{ Base, One, Other string }

// Merge returns a text file with the changes of both sides, or nil if they overlap or it is no such file.
func (s *Store) Merge(ctx context.Context, sides Sides, name string) (*File, error) {
	dir, err := os.MkdirTemp("", "gatehouse-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	files := map[string]*File{}
	for side, id := range map[string]string{"base": sides.Base, "one": sides.One, "other": sides.Other} {
		f, err := s.Read(id, name)
		if err != nil || f == nil || !f.Mode.IsRegular() || binary(f.Data) {
			return nil, err
		}
		files[side] = f
		if err := os.WriteFile(filepath.Join(dir, side), f.Data, 0o600); err != nil {
			return nil, err
		}
	}
	data, _, err := git.Guarded(dir, os.Environ()).Read(ctx, "", math.MaxInt64, "merge-file", "--stdout", "one", "base", "other")
	// The exit status counts the conflicts, up to 127.
	if failed, ok := errors.AsType[*git.Error](err); ok && failed.Status > 0 && failed.Status < 128 {
		return nil, nil
	}
	merged := &File{Data: data, Mode: files["one"].Mode}
	if merged.Mode == files["base"].Mode {
		merged.Mode = files["other"].Mode
	}
	return merged, err
}
