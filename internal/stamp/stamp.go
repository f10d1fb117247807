// Package stamp owns the Review line under a design document's title, which says how much of
// the document a reviewer has approved.
package stamp

import (
	"regexp"
	"strings"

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
	Session  string
}

var line = regexp.MustCompile(`^\*\*Review:\*\* (.*?)(?: · \d{4}-\d\d-\d\d)? · session ([0-9a-f]{8})\s*$`)

// Read returns a document's first stamp. An example of one in a code block is none.
func Read(document string) Stamp {
	for _, l := range markdown.Scan(document) {
		if s := Of(l); s.Status != Unstamped {
			return s
		}
	}
	return Stamp{}
}

// Of returns the stamp that a line is. A standing in unknown words is no approval.
func Of(l markdown.Line) Stamp {
	m := line.FindStringSubmatch(l.Text)
	if m == nil || l.Code {
		return Stamp{}
	}
	s := Stamp{Status: Unapproved, Standing: m[1], Session: m[2]}
	switch {
	case strings.HasPrefix(s.Standing, ApprovedWords):
		s.Status = Approved
	case strings.HasPrefix(s.Standing, PartlyWords):
		s.Status = PartlyReviewed
	}
	return s
}
