package design

import (
	"cmp"
	"fmt"
)

// block returns the Alternative as number n of a file. isSummarized says that
// the top of the file shows its description.
func (a Alternative) block(n int, status string, isSummarized bool) string {
	if !a.extended() {
		return a.firstFormatBlock(n, status)
	}
	return a.reviewBlock(n, status, isSummarized)
}

// part returns a section of a block, with the blank line that goes before it.
func part(title, body string) string {
	return "\n\n#### " + title + "\n\n" + cmp.Or(body, "None.")
}

func candidates(all []Candidate) []Entry {
	entries := make([]Entry, len(all))
	for i, c := range all {
		entries[i].Text = fmt.Sprintf("Rank %d, %s (%s): %s", c.Rank, c.ID, c.Angle, c.Summary)
		if c.Strongest != "" {
			entries[i].Details = []string{"Strongest on: " + c.Strongest, "Gives up: " + c.GivesUp}
		}
	}
	return entries
}

func approvals(all []Approval) []Entry {
	lines := make([]string, len(all))
	for i, a := range all {
		lines[i] = fmt.Sprintf("%s approved by %s at %s via %s; digest of the gate shown: %s", a.Of, a.By, a.At, a.Via, a.Seen)
	}
	return Entries(lines)
}
