package agenthook

import (
	"github.com/aymanbagabas/go-udiff"

	"gatehouse/store"
)

// A receipt holds what taking our entry out of a file cannot tell: whether we made the file, and
// whether it had an empty list or object where the entry went. It has none of the user's settings.
type receipt struct {
	MadeFile   bool `json:"made_file"`
	MadeFolder bool `json:"made_folder"`
	// Bare is the digest of the text without our entry, and Edits turn that into the text that we found.
	Bare  string       `json:"bare"`
	Edits []udiff.Edit `json:"edits"`
}

func (r receipt) isNeeded() bool { return r.MadeFile || len(r.Edits) > 0 }

// restore returns the text that we found, unless the user has changed the file since.
func (r receipt) restore(bare string) (found string, ok bool) {
	if store.Digest(bare) != r.Bare {
		return "", false
	}
	found, err := udiff.Apply(bare, r.Edits)
	return found, err == nil
}
