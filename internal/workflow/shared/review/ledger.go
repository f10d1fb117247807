// Package review owns checks that hunt for faults, and the one ledger in which a session
// keeps what they find. Seats with different jobs look at the work, its author mends it, and
// the seats look at the mend. The operator is asked only about what is left. A seat that
// gives no verdict is never a pass.
package review

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// A Grade says how much a finding matters, and to whom.
type Grade string

// The grades.
const (
	Blocks          Grade = "blocks"
	ShouldMend      Grade = "should_mend"
	OperatorDecides Grade = "operator_decides"
)

// A state says whether a finding is open, or what closed it.
type state string

const (
	open       state = "open"
	mended     state = "mended"
	mistaken   state = "mistaken"
	knownLimit state = "known_limit"
	dismissed  state = "dismissed"
	// lapsed is the state of a finding about work that has been thrown away.
	lapsed state = "lapsed"
)

// A Finding is one thing that is wrong with a part of the work, or was said to be.
type Finding struct {
	ID string
	// Check names the check that answers for it, and Part what it is about.
	Check, Part string
	Grade       Grade
	Issue       string
	// Quote is the work's own words, if the finding is about some.
	Quote string
	// Requirement is the id of one that it breaks, and Required is its words.
	Requirement, Required string
	// Places are in the repository, and code has confirmed them. Unconfirmed is a citation that it could not.
	Places      []repo.Passage
	Unconfirmed string
	By          string

	// seat raised it, and rules on it. It is empty for what code found.
	seat    string
	state   state
	history []string
	// raisedOn is the work as its seat was shown it.
	raisedOn string
	// heardBy names each check that has held a round with it open.
	heardBy []string
	// leftToOperator is true if its author's last word was that no mend avoids a cost.
	leftToOperator bool
	// overruled is true once the operator has gone on despite it.
	overruled bool
	// unlisted is true for a known limit that the work itself does not mention.
	unlisted bool
}

func (f *Finding) close(as state, why string) {
	f.state = as
	f.note(why)
}

func (f *Finding) note(event string) { f.history = append(f.history, event) }

// stands reports whether what the finding says may still be true of the work.
func (f *Finding) stands() bool {
	return f.state == open || f.state == knownLimit || f.state == dismissed
}

// fails reports whether the finding keeps its check from a pass.
func (f *Finding) fails() bool {
	switch f.state {
	case open:
		return f.overruled || f.Grade != ShouldMend
	case knownLimit:
		return f.overruled
	}
	return false
}

// countsIn reports whether a check's report lists the finding: the check answers for it, or
// has heard it and cannot pass for it.
func (f *Finding) countsIn(check string) bool {
	return f.state != lapsed && (f.Check == check || (f.fails() && slices.Contains(f.heardBy, check)))
}

// Findings are in the order in which they were raised.
type Findings []*Finding

func (all Findings) where(wanted func(*Finding) bool) Findings {
	var some Findings
	for _, f := range all {
		if wanted(f) {
			some = append(some, f)
		}
	}
	return some
}

func (all Findings) graded(grades ...Grade) Findings {
	return all.where(func(f *Finding) bool { return slices.Contains(grades, f.Grade) })
}

// IDs returns each finding's.
func (all Findings) IDs() []string {
	var ids []string
	for _, f := range all {
		ids = append(ids, f.ID)
	}
	return ids
}

func (all Findings) get(id string) *Finding {
	if i := slices.Index(all.IDs(), id); i >= 0 {
		return all[i]
	}
	return nil
}

// A Ledger holds every finding of a session, and the operator's rulings on them. Replay
// rebuilds it. The zero value is empty.
type Ledger struct {
	findings Findings
	rulings  []operatorRuling
}

// An operatorRuling is the operator's word on some findings.
type operatorRuling struct {
	// verb is what they did, and words are their own, if they gave any.
	verb, words string
	about       Findings
}

func (r operatorRuling) line() string {
	line := r.verb + " " + strings.Join(r.about.IDs(), ", ")
	if r.words == "" {
		return line + "."
	}
	return line + ": " + r.words
}

func (l *Ledger) add(f Finding) {
	f.ID = fmt.Sprintf("F%d", len(l.findings)+1)
	f.state = open
	l.findings = append(l.findings, &f)
}

// Open returns the open findings about those parts.
func (l *Ledger) Open(parts ...string) Findings {
	return l.findings.where(func(f *Finding) bool { return f.state == open && slices.Contains(parts, f.Part) })
}

// Rulings returns what the operator has said of findings, oldest first, each with the start of
// what those said. It is for a reader who can look the rest up.
func (l *Ledger) Rulings() []string {
	const enough = 140
	return l.rulingsWith(func(issue string) string { return agent.Shorten(issue, enough) })
}

// RulingsInFull is Rulings with all that each finding said.
func (l *Ledger) RulingsInFull() []string {
	return l.rulingsWith(func(issue string) string { return issue })
}

func (l *Ledger) rulingsWith(quote func(issue string) string) []string {
	var lines []string
	for _, r := range l.rulings {
		line := r.line()
		for _, f := range r.about {
			line += fmt.Sprintf(` (%s: "%s")`, f.ID, quote(f.Issue))
		}
		lines = append(lines, line)
	}
	return lines
}

// Lapse sets aside the findings about parts that are being made afresh. A dismissal holds.
func (l *Ledger) Lapse(parts ...string) {
	for _, f := range l.findings {
		// What a design says of itself is about that design alone, unless it names a requirement.
		isOfThatWork := f.seat == "" && f.Requirement == ""
		if (f.state != dismissed || isOfThatWork) && slices.Contains(parts, f.Part) {
			f.state = lapsed
		}
	}
}

// Accept records the open findings about approved parts as known limits. It leaves open
// one that blocks, unless the operator has already gone on despite it.
func (l *Ledger) Accept(parts ...string) {
	for _, f := range l.Open(parts...).where((*Finding).isAcceptable) {
		f.unlisted = true
		f.close(knownLimit, "The operator approved the work with it open.")
	}
}

func (f *Finding) isAcceptable() bool { return f.overruled || f.Grade == ShouldMend }

// Grave returns those that an approval leaves open.
func (all Findings) Grave() Findings {
	return all.where(func(f *Finding) bool { return !f.isAcceptable() })
}

// Limits returns a line for each known limit of those parts that the work itself does not list.
func (l *Ledger) Limits(parts ...string) []string {
	var lines []string
	for _, f := range l.findings {
		if f.state == knownLimit && f.unlisted && slices.Contains(parts, f.Part) {
			lines = append(lines, fmt.Sprintf("Found in review (%s), and left as it is: %s", f.ID, f.Line()))
		}
	}
	return lines
}

// A Response is what an author says of one finding.
type Response struct {
	Finding string `json:"finding"`
	Action  string `json:"action"`
	Note    string `json:"note" jsonschema:"one sentence: what you changed, or the evidence for leaving it"`
}

const forTheOperator = "for_the_operator"

// Actions returns the values of Response.Action.
func Actions() []string { return []string{"mended", "disputed", "known_limit", forTheOperator} }

var actionWords = map[string]string{
	"mended":       "The author changed the work: ",
	"disputed":     "The author disputes it: ",
	"known_limit":  "The author would keep it as a known limit: ",
	forTheOperator: "The author leaves it to the operator: ",
}

// Hear notes an author's responses. Only a checker or the operator closes a finding.
func (l *Ledger) Hear(responses []Response) {
	for _, r := range responses {
		if f := l.findings.get(r.Finding); f != nil && f.state == open {
			f.note(actionWords[r.Action] + r.Note)
			f.leftToOperator = r.Action == forTheOperator
		}
	}
}

// Fill returns a check's report with its findings as they stand now.
func (l *Ledger) Fill(r verify.Report) verify.Report {
	for _, f := range l.of(r.Name) {
		entry := verify.Finding{ID: f.ID, Claim: f.Requirement, Quote: f.Quote, Issue: f.Issue, Citation: f.citation(), By: f.By}
		switch {
		case f.fails():
			r.Open = append(r.Open, entry)
		case f.state == open || f.state == knownLimit:
			r.Advisory = append(r.Advisory, entry)
		default:
			r.Dismissed = append(r.Dismissed, entry)
		}
	}
	return r
}

// repeats reports whether a new finding adds nothing to one that stands. The operator's
// dismissal covers any part and grade. One that was mended can be found again.
func (l *Ledger) repeats(found report) bool {
	return slices.ContainsFunc(l.findings, func(f *Finding) bool {
		if !f.stands() {
			return false
		}
		isSame := f.ID == found.SameAs || gates.Letters(f.Issue) == gates.Letters(found.Issue)
		isGraver := f.Grade == ShouldMend && found.Grade != ShouldMend
		return isSame && (f.state == dismissed || (f.Part == found.About && !isGraver))
	})
}
