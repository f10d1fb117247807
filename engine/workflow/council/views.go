package council

import (
	"fmt"
	"strconv"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

var statusWords = map[string]string{
	converged:    "the evidence favours one approach",
	anotherRound: "another round is needed",
	deadlock:     "evidence cannot settle it",
	capped:       "the rounds ran out",
}

// whyUnresolved is for a debate that has ended with no recommendation.
func (s *session) whyUnresolved() string {
	if s.status == capped && !s.atCap() {
		return "only dropped seats had a question left"
	}
	return statusWords[s.status]
}

func (s *session) debateViews() []gates.View {
	return append([]gates.View{s.positionsView(), s.movesView()}, s.survey.Views()...)
}

func (s *session) decisionViews() []gates.View {
	return append([]gates.View{gates.Markdown("findings", "Findings", s.findings())}, s.debateViews()...)
}

// positionsView has a column for each seat. Its rows keep like beside like.
func (s *session) positionsView() gates.View {
	var stands, evidence, objections []string
	for _, seat := range s.input.seats() {
		p := s.rounds.position(seat)
		stands = append(stands, s.standText(seat, p))
		evidence = append(evidence, evidenceText(p))
		objections = append(objections, objectionsText(p))
	}
	v := gates.SideBySide("positions", "Positions", s.input.seats()...)
	v.Add("", stands...)
	v.Add("", evidence...)
	v.Add("", objections...)
	return v
}

// standText and the two below it take nil for a seat that has never had a position.
func (s *session) standText(seat string, p *position) string {
	var page markdown.Page
	page.Labelled("! Absent:", s.rounds.absence(seat))
	if p != nil {
		page.Labelled("For "+p.Approach+":", s.input.approach(p.Approach))
		page.Paragraph(p.Argument)
	}
	return page.String()
}

func evidenceText(p *position) string {
	if p == nil {
		return ""
	}
	var lines []string
	for _, e := range p.Evidence {
		lines = append(lines, e.String())
	}
	var page markdown.Page
	page.Items(lines)
	return page.String()
}

func objectionsText(p *position) string {
	if p == nil {
		return ""
	}
	var page markdown.Page
	for _, o := range p.Objections {
		page.Labelled("Against "+o.Approach+":", o.Objection)
	}
	return page.String()
}

func (e evidence) String() string {
	switch {
	case e.Ungrounded != "":
		return fmt.Sprintf("**! The code does not show this:** %s (it cites %s, but %s)", e.Claim, e.Source, e.Ungrounded)
	case e.Source == noSource:
		return e.Claim + " (reasoning, with no source)"
	default:
		return e.Claim + " (" + markdown.Code(e.Source) + ")"
	}
}

// movesView shows who moved in which round, and why.
func (s *session) movesView() gates.View {
	v := gates.Table("moves", "Rounds", "Round", "Seat", "Position", "Why")
	for n, r := range s.rounds {
		number := strconv.Itoa(n + 1)
		earlier := s.rounds[:n]
		for _, t := range r.Turns {
			if t.Position == nil {
				v.Add(markdown.Inline(t.Absent), number, t.Seat, "! absent", t.Absent)
				continue
			}
			stand, why := move(earlier.position(t.Seat), t.Position)
			v.Add(moveDetail(why, t.Position), number, t.Seat, stand, why)
		}
	}
	return v
}

// move describes the step from one position to the next. was is nil for a seat's first.
func move(was, now *position) (stand, why string) {
	switch {
	case was == nil:
		return now.Approach, now.Argument
	case was.Approach == now.Approach:
		return "holds " + now.Approach, now.Argument
	case now.Moved == "":
		return "! " + was.Approach + " → " + now.Approach, "It gave no reason."
	default:
		return was.Approach + " → " + now.Approach, now.Moved
	}
}

var stanceLabels = map[string]string{concede: "Conceded:", rebut: "Held:", revise: "Revised:"}

func moveDetail(why string, p *position) string {
	var page markdown.Page
	page.Paragraph(why)
	page.Labelled("To the facilitator:", p.Answer)
	for _, r := range p.Responses {
		page.Labelled(stanceLabels[r.Stance], strings.TrimRight(r.Objection, ".")+". "+r.Reason)
	}
	return page.String()
}
