package tui

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

const (
	// A gate that appears unasked listens once the keyboard has been quiet this long.
	quietTime = 425 * time.Millisecond
	// An Enter that follows another this closely may be a held key. Keyboards wait
	// up to two thirds of a second before they start to repeat.
	repeatTime = 750 * time.Millisecond
)

// A keyboard tells the keys that are meant for a gate from those that were typed ahead or held down.
type keyboard struct {
	// deaf is true until the keyboard has been quiet.
	deaf    bool
	lastKey time.Time
	// lastEnter is zero once another key has followed it.
	lastEnter time.Time
}

// record notes a key, and reports whether it may be an Enter that is held down.
func (k *keyboard) record(msg tea.KeyPressMsg) (held bool) {
	k.lastKey = time.Now()
	if !key.Matches(msg, keys.enter) {
		k.lastEnter = time.Time{}
		return false
	}
	sinceEnter := k.lastKey.Sub(k.lastEnter)
	k.lastEnter = k.lastKey
	return msg.IsRepeat || sinceEnter < repeatTime
}

// untilQuiet returns how much longer the keyboard must be left alone.
func (k *keyboard) untilQuiet() time.Duration { return quietTime - time.Since(k.lastKey) }
