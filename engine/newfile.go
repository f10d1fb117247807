package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"strings"

	"gatehouse/store"
)

// WriteNew writes a file that replaces no other. name gives the paths to try, from
// 1 on, and the first that is free is returned.
func WriteNew(r *Run, key string, name func(n int) string, text string) (string, error) {
	for try := 1; ; try++ {
		key := fmt.Sprintf("%s/%d", key, try)
		file, err := Guarded(r, key+"/name", func(context.Context) (string, error) { return freePath(r.Dir(), name) })
		if err != nil {
			return "", err
		}
		part := Whole(file, false)
		written, err := Write(r, key, part, func(now string) (string, error) { return cmp.Or(now, text), nil })
		if err != nil {
			return "", err
		}
		// Somebody may have taken the name meanwhile.
		ours, err := Step(r, key+"/ours", func(context.Context) (bool, error) {
			left := read(r.session, func(l *ledger) string { return l.parts[part.id()] })
			return written.Changed && written.Text == left, nil
		})
		if err != nil || ours {
			return file, err
		}
	}
}

// freePath returns the first of the paths that name gives at which dir has nothing.
func freePath(dir string, name func(n int) string) (string, error) {
	for n := 1; ; n++ {
		full, err := store.Confine(dir, name(n))
		if err != nil {
			return "", err
		}
		if _, err := os.Lstat(full); err != nil {
			return name(n), nil //nolint:nilerr // the write says what is wrong with the place
		}
	}
}

// Numbered names a file, and then its namesakes: a.md, a-2.md, a-3.md.
func Numbered(file string) func(n int) string {
	return func(n int) string {
		if n == 1 {
			return file
		}
		return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(file, path.Ext(file)), n, path.Ext(file))
	}
}
