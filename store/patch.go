package store

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Patch turns one text into another, even after edits elsewhere in it.
type Patch struct {
	// From and To are digests of the two texts.
	From  string `json:"from"`
	To    string `json:"to"`
	Hunks []hunk `json:"hunks"`
}

// A hunk includes a line on each side of what it changes.
type hunk struct {
	At  int    `json:"at"`
	Old string `json:"old"`
	New string `json:"new"`
}

// Diff returns the patch from one text to another.
func Diff(from, to string) Patch {
	p := Patch{From: Digest(from), To: Digest(to)}
	end := -1 // where the last hunk ends in from
	for _, edit := range udiff.Lines(from, to) {
		start := startOfLineBefore(from, edit.Start)
		if start > end {
			p.Hunks = append(p.Hunks, hunk{At: start})
			end = start
		}
		h := &p.Hunks[len(p.Hunks)-1]
		// The lines after the last edit are this one's too, or lie between the two.
		if edit.Start < end {
			h.New = h.New[:len(h.New)-(end-edit.Start)]
		} else {
			h.New += from[end:edit.Start]
		}
		end = endOfLineAfter(from, edit.End)
		h.Old = from[h.At:end]
		h.New += edit.New + from[edit.End:end]
	}
	return p
}

// startOfLineBefore returns where the last line before offset that is not empty starts.
func startOfLineBefore(text string, offset int) int {
	return strings.LastIndex(strings.TrimRight(text[:offset], "\n"), "\n") + 1
}

// endOfLineAfter returns where the first line from offset on that is not empty ends.
func endOfLineAfter(text string, offset int) int {
	_, rest, _ := strings.Cut(strings.TrimLeft(text[offset:], "\n"), "\n")
	return len(text) - len(rest)
}

// Apply fails unless each hunk has exactly one place in text. A text that the patch
// has been applied to already comes back as it is.
func (p Patch) Apply(text string) (patched string, fits bool) {
	digest := Digest(text)
	if digest == p.To {
		return text, true
	}
	for _, h := range slices.Backward(p.Hunks) {
		if digest != p.From {
			// A whole file that has grown since is somebody's work.
			if h.Old == "" || h.New == "" || strings.Count(text, h.Old) != 1 {
				return "", false
			}
			// Lines that are there already must not be added twice.
			if strings.Contains(h.New, h.Old) && strings.Contains(text, h.New) {
				return "", false
			}
			h.At = strings.Index(text, h.Old)
		}
		if h.At < 0 || h.At > len(text) || !strings.HasPrefix(text[h.At:], h.Old) {
			return "", false
		}
		text = text[:h.At] + h.New + text[h.At+len(h.Old):]
	}
	return text, true
}
