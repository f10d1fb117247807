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
	return WriteNext(r, key, Series{Name: name}, text)
}

// A Series is a folder of files that are named in turn.
type Series struct {
	// Name gives the paths to try, from 1 on.
	Name func(n int) string
	// Taken, if it is set, reports whether a file of another name has the place of a path, as one
	// with the same number does.
	Taken func(file string) bool
}

// WriteNext is WriteNew for the next file of a series.
func WriteNext(r *Run, key string, series Series, text string) (string, error) {
	for try := 1; ; try++ {
		key := fmt.Sprintf("%s/%d", key, try)
		file, err := Guarded(r, key+"/name", func(context.Context) (string, error) { return series.freePath(r.Dir()) })
		if err != nil {
			return "", err
		}
		part := Whole(file, false)
		written, err := Guarded(r, key, func(ctx context.Context) (Written, error) { return series.write(ctx, r, key, part, text) })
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

// write changes nothing if the place has been taken since the name was picked.
func (s Series) write(ctx context.Context, r *Run, key string, file Part, text string) (Written, error) {
	if s.Taken != nil {
		folder, err := store.Confine(r.Dir(), path.Dir(file.Path))
		if err != nil {
			return Written{}, err
		}
		unlock, err := r.session.store.Lock(ctx, folder)
		if err != nil {
			return Written{}, err
		}
		defer unlock()
		// A file that is there may be our own, from just before a crash.
		now, err := r.Read(file.Path)
		if err != nil || now == "" && s.Taken(file.Path) {
			return Written{}, err
		}
	}
	return r.write(ctx, key, file, func(now string) (string, error) { return cmp.Or(now, text), nil })
}

func (s Series) taken(file string) bool { return s.Taken != nil && s.Taken(file) }

// freePath returns the first path of the series that is not taken, and at which dir has nothing.
func (s Series) freePath(dir string) (string, error) {
	for n := 1; ; n++ {
		file := s.Name(n)
		full, err := store.Confine(dir, file)
		if err != nil {
			return "", err
		}
		if _, err := os.Lstat(full); err != nil && !s.taken(file) {
			return file, nil // the write says what is wrong with the place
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
