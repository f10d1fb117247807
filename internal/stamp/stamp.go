// Package stamp owns the Review line under a design document's title, which says how much of
// the document a reviewer has approved.
package stamp

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// A Status is what a document says of its review.
type Status int

// A document with no Review line is Unstamped. One that changed after its approval is PartlyReviewed.
const (
	Unstamped Status = iota
	Unapproved
	PartlyReviewed
	Approved
)

// The words that a Review line's standing starts with.
const (
	ApprovedWords   = "approved by the reviewer"
	PartlyWords     = "PARTLY REVIEWED"
	UnapprovedWords = "UNAPPROVED"
)

// A Stamp is a Review line.
type Stamp struct {
	Status Status
	// Standing is the line's own account, such as "approved by the reviewer after 2 rounds".
	Standing string
	// Digest is that of the document as it was written. Release 0.1.0 wrote none.
	Digest  string
	Session string
	// Start and End are the offsets of the line, which a formatter may have wrapped.
	Start, End int
}

const (
	label       = "**Review:**"
	digestLabel = " · digest "
)

var line = regexp.MustCompile(`^\*\*Review:\*\* (.*?)(?: · digest ([0-9a-f]{12}))?(?: · \d{4}-\d\d-\d\d)? · session ([0-9a-f]{8})\b`)

// Line returns the stamp as it stands in a document. Its Standing must be escaped already.
func (s Stamp) Line(written time.Time) string {
	words := label + " " + s.Standing
	if s.Digest != "" {
		words += digestLabel + s.Digest
	}
	return words + " · " + written.Format(time.DateOnly) + " · session " + s.Session
}

// DigestOf returns that of a document whose Review line has none yet. What a formatter changes does not count.
func DigestOf(document string) string { return store.Digest(tidy(document)) }

// Outdated reports whether the document that has this stamp was edited after it was written.
func (s Stamp) Outdated(document string) bool {
	return s.Digest != "" && s.Digest != store.Digest(strings.Replace(tidy(document), digestLabel+s.Digest, "", 1))
}

func tidy(text string) string { return markdown.Tidy(strings.ReplaceAll(text, "\u00a0", " ")) }

// Read returns a document's first stamp.
func Read(document string) Stamp {
	if all := All(document); len(all) > 0 {
		return all[0]
	}
	return Stamp{}
}

// All returns a document's stamps. An example of one in a code block is none.
func All(document string) []Stamp {
	var all []Stamp
	lines := markdown.Scan(document)
	for i, l := range lines {
		if l.Code || !strings.HasPrefix(l.Text, label) {
			continue
		}
		if s, found := startOf(lines[i:]); found {
			all = append(all, s)
		}
	}
	return all
}

// startOf returns the stamp that some lines start with, if its words end within their first paragraph.
func startOf(lines []markdown.Line) (Stamp, bool) {
	var words []string
	for n, l := range lines {
		if n > 0 && (l.Blank() || l.Code || l.Level > 0 || strings.HasPrefix(l.Text, label)) {
			break
		}
		words = slices.AppendSeq(words, strings.FieldsSeq(l.Text))
		if m := line.FindStringSubmatch(strings.Join(words, " ")); m != nil {
			return Stamp{Status: statusOf(m[1]), Standing: m[1], Digest: m[2], Session: m[3], Start: lines[0].Start, End: l.End}, true
		}
	}
	return Stamp{}, false
}

// statusOf takes a standing in unknown words for no approval.
func statusOf(standing string) Status {
	switch {
	case strings.HasPrefix(standing, ApprovedWords):
		return Approved
	case strings.HasPrefix(standing, PartlyWords):
		return PartlyReviewed
	}
	return Unapproved
}
