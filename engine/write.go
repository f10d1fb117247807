package engine

import (
	"context"
	"errors"
	"io/fs"

	"gatehouse/gates"
	"gatehouse/store"
)

// A Part is the piece of an operator's file that a session writes.
type Part struct {
	// Path is relative to the session's folder.
	Path, Name string
	// Find returns the part from the file's text, or "" if it is not there.
	Find func(text string) string
	// Watched says that a Watch asks about edits made by hand, using Edited. An
	// edit to any other part simply stands.
	Watched bool
}

func (p Part) id() partID { return partID{path: p.Path, name: p.Name} }

// Read returns the text of one of the session's files, and "" if it is missing.
// The disk differs in replay, so use it only within a step or a watch.
func (r *Run) Read(path string) (string, error) {
	path, err := store.Confine(r.Dir(), path)
	if err != nil {
		return "", err
	}
	f, err := store.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return f.Text, err
}

// Edited reports whether the part differs from what the session last left there.
func (r *Run) Edited(p Part) (was, now string, edited bool, err error) {
	text, err := r.Read(p.Path)
	if err != nil {
		return "", "", false, err
	}
	now = p.Find(text)
	was, edited = r.edited(p, now)
	return was, now, edited, nil
}

func (r *Run) edited(p Part, now string) (was string, edited bool) {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	was = s.ledger.parts[p.id()]
	for _, w := range s.ledger.writes {
		if w.part() == p.id() && w.Text == now {
			return was, false // ours, from just before a crash
		}
	}
	return was, now != was
}

// Adopt accepts text as the part, so that a later write may replace it.
func Adopt(r *Run, key string, p Part, text string) error {
	_, err := Step(r, key, func(context.Context) (struct{}, error) {
		digest := store.Digest(text)
		unchanged := writeData{Path: p.Path, Part: p.Name, Before: digest, After: digest, Text: text}
		return struct{}{}, r.session.append(writeRecord, key, unchanged)
	})
	return err
}

// Written is the result of a Write.
type Written struct {
	// Text is the part after the write.
	Text    string `json:"text"`
	Changed bool   `json:"changed"`
}

var errEdited = errors.New("edited by hand")

// Write applies edit to the file's text exactly once. The digests of the part
// before and after reach the journal first, so a retry can tell a write that
// never happened from one that did, and both from somebody's edit.
func Write(r *Run, key string, p Part, edit func(text string) (string, error)) (Written, error) {
	return Guarded(r, key, func(ctx context.Context) (Written, error) { return r.write(ctx, key, p, edit) })
}

// Whole returns a part that is all of a file.
func Whole(file string, watched bool) Part {
	return Part{Path: file, Name: "whole", Watched: watched, Find: func(text string) string { return text }}
}

func (r *Run) write(ctx context.Context, key string, p Part, edit func(string) (string, error)) (Written, error) {
	path, err := store.Confine(r.Dir(), p.Path)
	if err != nil {
		return Written{}, err
	}
	begun := read(r.session, func(l *ledger) writeData { return l.writes[key] })
	var written Written
	err = r.session.store.Update(ctx, path, func(text string) (string, error) {
		now := p.Find(text)
		before := store.Digest(now)
		if _, edited := r.edited(p, now); edited && p.Watched {
			return "", errEdited
		}
		if begun.settled(before, p.Watched) {
			written = Written{Text: now, Changed: true}
			return text, nil
		}
		edited, err := edit(text)
		if err != nil {
			return "", gates.Errorf("write_failed", "cannot update %s: %v; it is unchanged, so mend that and resume", p.Path, err)
		}
		written = Written{Text: p.Find(edited), Changed: edited != text}
		return edited, r.session.append(writeRecord, key, writeData{
			Path:    p.Path,
			Part:    p.Name,
			Before:  before,
			After:   store.Digest(written.Text),
			Text:    written.Text,
			Removed: edited == "",
			Undo:    store.Diff(edited, text),
		})
	})
	return written, err
}

// settled reports whether a write that a crash cut short must not be made again, given
// the digest of the part now.
func (d writeData) settled(now string, watched bool) bool {
	// A write that left the part as it was is made again: it may have changed the rest.
	if d.Path == "" || now == d.Before {
		return false
	}
	// Either it landed, or somebody has edited a part whose edits simply stand.
	return now == d.After || !watched
}
