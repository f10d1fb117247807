package council

import (
	"fmt"
	"strings"

	"gatehouse/store/format/markdown"
)

// findings is what the council has come to, as markdown. It leads with whatever is the operator's to settle.
func (s *session) findings() string {
	var p markdown.Page
	s.writeAdvice(&p)
	for _, seat := range s.input.seats() {
		p.Labelled("! "+seat+" was absent:", s.rounds.absence(seat))
	}
	r := s.rounds.lastFacilitated()
	if r == nil {
		s.writeLateStands(&p)
		return p.String()
	}
	if !r.overruled() {
		p.Paragraph(r.Synthesis.Rationale)
	}
	for _, d := range r.Synthesis.Disagreements {
		writeDisagreement(&p, d)
	}
	p.List(3, "What each approach is for", s.tradeOffLines(r.Synthesis.Options))
	s.writeLateStands(&p)
	p.List(3, "Agreed", append(agreementLines(r.Synthesis.Agreements), r.Corrections...))
	writeChallenge(&p, s.rounds.challenge())
	return p.String()
}

// overruled reports whether the facilitator's status did not stand, and so neither does its rationale.
func (r *round) overruled() bool {
	failedChallenge := r.Challenge != nil && !r.Challenge.Holds
	return failedChallenge || len(r.Corrections) > 0
}

func (s *session) writeAdvice(p *markdown.Page) {
	if letter := s.recommendation(); letter != "" {
		p.Heading(3, "The council recommends "+letter+": "+s.input.approach(letter))
		return
	}
	p.Heading(3, s.revision.unresolved)
	if s.revision.standsFirst {
		p.Items(s.stands())
	}
}

// writeLateStands puts the members' arguments, which are long, after what the operator must settle.
func (s *session) writeLateStands(p *markdown.Page) {
	if s.recommendation() == "" && !s.revision.standsFirst {
		p.List(3, "Where each member stands", s.stands())
	}
}

func (s *session) stands() []string {
	var stands []string
	for _, t := range s.standing() {
		stands = append(stands, fmt.Sprintf("**%s, for %s:** %s", t.Seat, t.Position.Approach, t.Position.Argument))
	}
	return stands
}

func writeDisagreement(p *markdown.Page, d disagreement) {
	lead := "Yours to weigh: "
	if d.Kind == ofFact {
		lead = "Still in dispute: "
	}
	var sides []string
	for _, side := range d.Sides {
		sides = append(sides, "**"+side.Seat+":** "+side.View)
	}
	p.Heading(3, lead+d.Crux)
	p.Items(sides)
}

func (s *session) tradeOffLines(options []tradeOff) []string {
	var lines []string
	for _, o := range options {
		approach := strings.TrimRight(s.input.approach(o.Approach), ".")
		lines = append(lines, fmt.Sprintf("**%s: %s.** Best for: %s Gives up: %s", o.Approach, approach, o.Optimizes, o.GivesUp))
	}
	return lines
}

func agreementLines(agreements []agreement) []string {
	var lines []string
	for _, a := range agreements {
		basis := "by evidence"
		if a.Basis == byCapitulation {
			basis = "! somebody gave way without evidence"
		}
		lines = append(lines, fmt.Sprintf("%s (%s; %s) %s", a.Point, strings.Join(a.Seats, ", "), basis, a.Evidence))
	}
	return lines
}

// writeChallenge takes nil if there was none.
func writeChallenge(p *markdown.Page, c *challenge) {
	switch {
	case c == nil:
	case c.Holds:
		p.Labelled("The early agreement stood up to a challenge:", c.Reason)
	default:
		p.Labelled("The early agreement failed its challenge:", c.Reason)
	}
}
