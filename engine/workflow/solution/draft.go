package solution

import (
	"gatehouse/engine/verify"
)

// A draft is the design as the operator is asked to approve it.
type draft struct {
	elaboration
	// contest is the latest, and origin the one in which the candidates were drafted from nothing.
	contest, origin contest
	list            checklist
	// requests are those that this draft was made with.
	requests []string
	model    string
	coverage verify.Report
	// unchanged is what the author said on leaving the design as it was, when asked to change it.
	unchanged string
	// rewritten names the passages in which a model has just changed what the operator wrote.
	rewritten []string
	// date is empty until the draft goes into the design file.
	date string
}

// rivals returns the contest that the record keeps. Candidates that only reworked one draft
// mostly open alike, and then it is those of the first round that really differed.
func (d draft) rivals() contest {
	openings := map[string]bool{}
	for _, c := range d.contest.distinct() {
		openings[c.Value.opening()] = true
	}
	if len(openings) > 1 || !d.origin.ranked() {
		return d.contest
	}
	return d.origin
}

// source returns the candidate that the change log starts from.
func (d draft) source() candidate {
	if len(d.origin.candidates) == 0 { // in revision 1, each contest starts a new log
		return d.contest.winner()
	}
	return d.origin.winner()
}
