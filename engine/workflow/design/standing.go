package design

import (
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/stamp"
)

// A coverage is how much of the finished document the review stands behind.
type coverage struct {
	// Review is one of the three values below.
	Review string `json:"review"`
	// NotReviewed names the sections that changed after the last review.
	NotReviewed []string `json:"not_reviewed"`
	// NoVerdict has the ids of issues whose answer the reviewer passed over, and Overruled
	// those that the operator closed against it.
	NoVerdict []string `json:"no_verdict"`
	Overruled []string `json:"overruled"`
	// NotCarriedOut has those that the operator decided for the reviewer, who then found them still there.
	NotCarriedOut []string `json:"not_carried_out"`
	// ReadRepository is false if any review could not look at the code.
	ReadRepository bool `json:"reviewer_could_read_repository"`
}

const (
	fullReview    = "approved"
	partialReview = "partly-reviewed"
	noApproval    = "unapproved"
)

func (s *session) unreviewed() []string { return designtext.ChangedSections(s.reviewed, s.doc) }

func (s *session) coverage(end ending) coverage {
	wasBlinded := slices.ContainsFunc(s.caller.Blinded(), func(role string) bool { return strings.HasPrefix(role, reviewerRole) })
	c := coverage{
		Review:         fullReview,
		NotReviewed:    s.unreviewed(),
		NoVerdict:      append([]string{}, s.ledger.unjudged().ids()...),
		Overruled:      append([]string{}, s.ledger.overruled().ids()...),
		NotCarriedOut:  append([]string{}, s.ledger.undone().ids()...),
		ReadRepository: s.caller.Repo != nil && !wasBlinded,
	}
	switch {
	case end == stopped:
		c.Review = noApproval
	case len(c.NotReviewed)+len(c.NoVerdict)+len(c.NotCarriedOut) > 0:
		c.Review = partialReview
	}
	return c
}

// limits returns a clause for each thing that the review does not cover.
func (c coverage) limits() []string {
	var all []string
	if len(c.NotReviewed) > 0 {
		all = append(all, "changed since, and not reviewed: "+strings.Join(c.NotReviewed, ", "))
	}
	if len(c.NoVerdict) > 0 {
		all = append(all, "the reviewer gave no verdict on the writer's answer to "+strings.Join(c.NoVerdict, ", "))
	}
	if len(c.NotCarriedOut) > 0 {
		all = append(all, "the reviewer does not find the ruling on "+strings.Join(c.NotCarriedOut, ", ")+" carried out")
	}
	if len(c.Overruled) > 0 {
		all = append(all, "the operator overruled the reviewer on "+strings.Join(c.Overruled, ", "))
	}
	if !c.ReadRepository {
		all = append(all, "the reviewer could not read the repository")
	}
	return all
}

// A standing is what the file and the summary say of the review.
type standing struct {
	verdict string
	limits  []string
}

func (s *session) standing(c coverage) standing {
	st := standing{verdict: stamp.ApprovedWords}
	if c.Review == noApproval {
		st.verdict = stamp.UnapprovedWords + ", with " + gates.Count(len(s.ledger.toWrite()), "open issue")
	}
	if !s.revision.qualifies {
		return st
	}
	st.limits = c.limits()
	if c.Review == partialReview {
		st.verdict = stamp.PartlyWords
	}
	return st
}

// after returns the words of the Review line.
func (st standing) after(rounds int) string {
	verdict := st.verdict + " after " + gates.Count(rounds, "round")
	return strings.Join(append([]string{verdict}, st.limits...), "; ")
}
