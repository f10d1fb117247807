package repo

import (
	"context"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// An Inventory is a view's files as git listed them once, for many quick questions.
type Inventory struct {
	view View
	// files may have some that are kept back. Judging every name would take longer than most questions do.
	files []string
}

// Inventory lists the view's files.
func (v View) Inventory(ctx context.Context) (Inventory, error) {
	files, err := v.unignored(ctx, ".")
	return Inventory{view: v, files: files}, err
}

// Names yields, sorted, every path that git does not ignore. Pass one through Shows before you name it to anybody.
func (inv Inventory) Names() iter.Seq[string] { return slices.Values(inv.files) }

// Shows reports whether a path's name is on show.
func (inv Inventory) Shows(name string) bool { return inv.view.shows(name) }

// Length returns the number of lines of a listed file, if it is text and on show.
func (inv Inventory) Length(name string) (lines int, ok bool) {
	if _, listed := slices.BinarySearch(inv.files, name); !listed {
		return 0, false
	}
	text, ok := inv.view.ownText(name)
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1, ok
}

// A Hunt is a search for several whole words at once. A word of under four bytes is never found.
type Hunt struct {
	// Words holds each word with its other spellings, which are looked for until the word itself is found.
	Words map[string][]string
	// Except, if it is set, reports whether a file that has some of the words does not count.
	Except func(name, text string) bool
	// MostFiles and MostBytes bound the reading. If there are more files, source is read first.
	MostFiles int
	MostBytes int64
}

// A Catch is what a hunt found.
type Catch struct {
	Found map[string]bool
	// Cut is true if the hunt stopped at a bound, so that a word which it lacks may yet be there.
	Cut bool
}

// Hunt reads the files on show, each at most once.
func (inv Inventory) Hunt(ctx context.Context, hunt Hunt) (Catch, error) {
	h := &hunter{Hunt: hunt, view: inv.view, found: map[string]bool{}}
	if len(hunt.Words) == 0 {
		return Catch{Found: h.found}, nil
	}
	root, err := os.OpenRoot(inv.view.Root)
	if err != nil {
		return Catch{}, err
	}
	defer root.Close()
	files := inv.files
	if len(files) > hunt.MostFiles {
		files = sourceFirst(files)[:hunt.MostFiles]
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	h.stop = stop
	h.note(nil)
	scanBatch(reading, root, files, h.allows, h.examine)
	isBounded := len(files) < len(inv.files) || h.bytes.Load() > hunt.MostBytes
	return Catch{Found: h.found, Cut: isBounded && len(h.left()) > 0}, ctx.Err()
}

// A hunter is a hunt in progress, on several cores.
type hunter struct {
	Hunt
	view  View
	stop  func()
	bytes atomic.Int64
	// wanted finds the words that are still to be found.
	wanted atomic.Pointer[wordFinder]

	mu    sync.Mutex
	found map[string]bool
}

func (h *hunter) allows(name string) bool {
	return !binaryExtensions.Has(path.Ext(name)) && h.view.shows(name)
}

func (h *hunter) examine(name string, data []byte) (none struct{}, ok bool) {
	if h.bytes.Add(int64(len(data))) > h.MostBytes {
		h.stop()
	}
	if isUTF16(data) {
		text, _ := h.view.ownText(name)
		data = []byte(text)
	}
	words := h.wanted.Load().in(data)
	if len(words) == 0 {
		return none, false
	}
	text, shown := h.view.ownText(name)
	if shown && (h.Except == nil || !h.Except(name, text)) {
		h.note(words)
	}
	return none, false
}

// note takes some words off the list.
func (h *hunter) note(words []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, word := range words {
		h.found[word] = true
	}
	left := h.left()
	h.wanted.Store(newWordFinder(left))
	if len(left) == 0 {
		h.stop()
	}
}

func (h *hunter) left() []string {
	var left []string
	for word, spellings := range h.Words {
		if !h.found[word] {
			left = append(left, word)
			left = append(left, spellings...)
		}
	}
	return slices.DeleteFunc(left, func(word string) bool { return h.found[word] })
}
