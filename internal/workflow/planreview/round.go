package planreview

import (
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// A Round is what the next round is told of one.
type Round struct {
	// Review is the id of the first round's session.
	Review string `json:"review"`
	Number int    `json:"number"`
	// Plan is as it was shown.
	Plan string `json:"plan"`
	// Verdict is "" for a round that had none.
	Verdict  Verdict         `json:"verdict,omitempty"`
	Comments []gates.Comment `json:"comments,omitempty"`
	// Before is what the operator said in the rounds before it.
	Before []gates.Comment `json:"before,omitempty"`
	// Findings are those of all rounds so far, kept or dropped.
	Findings []Finding `json:"findings,omitempty"`
}

// Showed reports whether a plan is the round's own.
func (r Round) Showed(plan string) bool { return r.Plan == safetext.Visible(plan) }

// unheeded counts the passages that were commented on in the round, and those that a later plan still has.
func (r Round) unheeded(plan string) (unchanged, all int) {
	if len(r.Comments) == 0 {
		return 0, 0
	}
	index := newIndex(r.Plan)
	now := unwrapped(safetext.Visible(plan))
	seen := map[Place]bool{}
	for _, c := range r.Comments {
		place := index.find(c.Quote, c.Nth)
		if place.Line == 0 || seen[place] {
			continue
		}
		seen[place] = true
		if strings.Contains(now, index.wordsAt(place)) {
			unchanged++
		}
	}
	return unchanged, len(seen)
}

// A Past is a round's session as it was found.
type Past struct {
	Store store.Store
	Input Input
	State gates.State
	// Unheard is true if its verdict never reached the plan's author.
	Unheard bool
}

// Showed reports whether a plan is the round's own.
func (p Past) Showed(plan string) bool { return p.round().Showed(plan) }

// Resembles reports whether a plan may be a revision of the round's own: one title starts with
// the other, and they have half of their words in common.
func (p Past) Resembles(plan string) bool {
	earlier := p.round().Plan
	oldTitle := gates.Letters(Title(earlier))
	newTitle := gates.Letters(Title(plan))
	if !strings.HasPrefix(newTitle, oldTitle) && !strings.HasPrefix(oldTitle, newTitle) {
		return false
	}
	was := wordsOf(earlier)
	now := wordsOf(plan)
	shared := 0
	for word := range now {
		if was[word] {
			shared++
		}
	}
	return 2*shared >= len(was)+len(now)-shared
}

// wordsOf leaves out the headings, which plans for different tasks have in common.
func wordsOf(plan string) map[string]bool {
	words := map[string]bool{}
	for _, line := range markdown.Scan(plan) {
		if line.Level > 0 {
			continue
		}
		for word := range strings.FieldsSeq(line.Text) {
			words[gates.Letters(word)] = true
		}
	}
	delete(words, "")
	return words
}

// PassOn adds what was said in a round to what the next has to send, unless that has it or has
// sent it. It is for a round that the operator went on with after another had taken its place.
func (p Past) PassOn(next *Input) {
	known := slices.Concat(next.Unsent.Comments, next.saidBefore())
	for _, c := range p.said() {
		if !isAmong(known, c) {
			c.View = PlanView
			next.Unsent.Comments = append(next.Unsent.Comments, c)
		}
	}
}

func (p Past) said() []gates.Comment {
	if result, decided := ResultOf(p.State); decided {
		return result.asComments()
	}
	return asComments(engine.Unheard(p.Store, p.State.Session))
}

// asComments has the text first, as a comment on the whole.
func asComments(said gates.Unsent) []gates.Comment {
	return gates.Answer{Text: said.Text, Comments: said.Comments}.AsComments()
}

// round has all that is known without a verdict.
func (p Past) round() Round {
	in := p.Input
	round := Round{
		Review: in.review(p.State.Session), Number: in.Round(), Plan: safetext.Visible(in.Plan),
		Before: in.saidBefore(), Findings: in.foundBefore(),
	}
	views := p.State.Outcome.Views
	if p.State.Gate != nil {
		views = p.State.Gate.Views
	}
	if at := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == PlanView }); at >= 0 {
		round.Plan = views[at].Text
	}
	return round
}

// LeadTo tells the next round of this one, and passes on whatever the plan's author has not heard.
func (p Past) LeadTo(next *Input) {
	round := p.round()
	next.Earlier = &round
	if result, decided := ResultOf(p.State); decided {
		round.Verdict = result.Verdict
		round.Comments = result.asComments()
		round.Findings = slices.Concat(round.Findings, result.Findings, result.Dropped)
		if p.Unheard {
			next.Unsent = result.asUnsent()
		}
		return
	}
	rulings := ruledIn(p.Store, p.State.Session)
	next.Unsent = engine.Unheard(p.Store, p.State.Session)
	if neverOpened := p.State.Gate == nil && next.Unsent.Empty(); neverOpened {
		next.Unsent = p.Input.Unsent
	}
	next.Unsent.Comments = slices.Concat(next.Unsent.Comments, keptAsComments(rulings))
	round.Comments = asComments(next.Unsent)
	round.Findings = slices.Concat(round.Findings, rulings)

	// What matters is how the plan differs from the last that the operator had something to say about.
	// An agent's first plan may never have been opened, and its changes alone would hide the rest.
	passedOver := len(round.Comments) == 0 && (p.Input.Earlier != nil || p.Input.Agent != "")
	if len(rulings) == 0 && (passedOver || round.Showed(next.Plan)) {
		next.Earlier = p.Input.Earlier
	}
}
