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
	// tooSoon is true from an Enter that was dropped as held until the next key.
	tooSoon bool
}

// record notes a key, and reports whether it may be an Enter that is held down.
func (k *keyboard) record(msg tea.KeyPressMsg) (held bool) {
	if !key.Matches(msg, keys.enter) {
		k.recordOther()
		return false
	}
	k.lastKey = time.Now()
	sinceEnter := k.lastKey.Sub(k.lastEnter)
	k.lastEnter = k.lastKey
	k.tooSoon = false
	return msg.IsRepeat || sinceEnter < repeatTime
}

// recordOther notes a click, or a key that is not Enter.
func (k *keyboard) recordOther() {
	k.lastKey = time.Now()
	k.lastEnter = time.Time{}
	k.tooSoon = false
}

// untilQuiet returns how much longer the keyboard must be left alone.
func (k *keyboard) untilQuiet() time.Duration { return quietTime - time.Since(k.lastKey) }

// notice returns a footer that says why keys do not count, or "" if they do.
func (k *keyboard) notice(c canvas) string {
	const tooSoon = " ! That enter came too soon after the last one. Pause, then press it again."
	switch {
	case k.deaf:
		return c.theme.Muted().Render(" One moment: keys count once the keyboard is still.")
	case k.tooSoon && c.width >= len(tooSoon):
		return c.theme.Warning().Render(tooSoon)
	case k.tooSoon:
		return c.theme.Warning().Render(" ! Too soon. Pause, then enter again.")
	}
	return ""
}
