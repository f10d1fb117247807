package council

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/typedlist"
	"gatehouse/store/format/markdown"
)

// The choices at the opening gate and at a pause, beside gates.Continue.
const (
	start          = "start"
	changeSeats    = "seats"
	changeRounds   = "rounds"
	reframe        = "reframe"
	decline        = "decline"
	stop           = "stop"
	editApproaches = "edit"
	tell           = "tell"
)

// steer lets in an operator who has paused, before the next dispatch.
func (s *session) steer() (verdict, error) {
	s.steers++
	key := fmt.Sprintf("steer/%d", s.steers)
	paused, err := engine.Paused(s.run, key)
	if err != nil {
		return halt, err
	}
	heard := len(s.rulings)
	next := goOn
	if paused {
		next, err = s.adjust(key, s.pausedGate)
		if err != nil {
			return halt, err
		}
	}
	// At this pause or an earlier one, the operator may have lowered the cap, or dropped
	// every seat that has a question to answer.
	betweenRounds := s.rounds.current().Synthesis != nil
	if betweenRounds && (s.atCap() || len(s.called()) == 0) {
		s.status = capped
		for i := heard; i < len(s.rulings); i++ {
			s.rulings[i].late = true
		}
	}
	return next, nil
}

func (s *session) atCap() bool { return len(s.rounds) >= s.input.Rounds }

// adjust shows a gate again after each change, until the operator says yes or no.
func (s *session) adjust(key string, gate func() gates.Gate) (verdict, error) {
	refusal := ""
	for n := 1; ; n++ {
		g := gate()
		if refusal != "" {
			g.Facts = append(g.Facts, gates.Fact{Label: "Not changed", Value: refusal, Warning: true})
			refusal = ""
		}
		gateKey := fmt.Sprintf("%s/%d", key, n)
		answer, err := engine.AskWithEdit(s.run, gateKey, func() gates.Gate { return g }, s.checkApproaches)
		if err != nil {
			return halt, err
		}
		switch answer.Choice() {
		case start, gates.Continue:
			return goOn, nil
		case decline, stop:
			return halt, nil
		case changeSeats:
			refusal, err = s.pickSeats(gateKey + "/seats")
			if err != nil {
				return halt, err
			}
		case changeRounds:
			s.input.Rounds, _ = strconv.Atoi(strings.TrimSpace(answer.Text)) // the gate has checked it
		case reframe:
			s.input.Outcome = answer.Text
		case editApproaches:
			s.input.Approaches = typedlist.Items(answer.Text)
		case tell:
			s.rulings = append(s.rulings, ruling{said: answer.Feedback()})
		default:
			return halt, engine.UnknownChoice(answer)
		}
	}
}

// pickSeats seats the lenses that the operator picks, or says why it cannot.
func (s *session) pickSeats(key string) (refusal string, err error) {
	offered := s.offeredLenses()
	answer, err := engine.Ask(s.run, key, seatsGate(offered, s.input.seats(), s.revision.seats))
	if err != nil {
		return "", err
	}
	picked := slices.DeleteFunc(offered, func(l Lens) bool { return !slices.Contains(answer.Choices, l.Name) })
	if !s.revision.seats.allows(len(picked)) { // the gate does not hold a script to its limit
		return fmt.Sprintf("a council has %s seats", s.revision.seats), nil
	}
	s.input.Lenses = picked
	return "", nil
}

// offeredLenses returns those that have a seat, and then those that could take one.
func (s *session) offeredLenses() []Lens {
	offered := slices.Clone(s.input.Lenses)
	if len(s.rounds) > 0 {
		return offered // a latecomer could not be blind
	}
	for _, l := range s.revision.catalogue {
		if !slices.Contains(s.input.seats(), l.Name) {
			offered = append(offered, l)
		}
	}
	return offered
}

func seatsGate(offered []Lens, seated []string, limit bounds) gates.Gate {
	var choices []gates.Choice
	view := gates.Table("lenses", "Seats", "Seat", "Looks at")
	for _, l := range offered {
		choices = append(choices, gates.Choice{ID: l.Name, Label: l.Name, Next: l.Brief, Selected: slices.Contains(seated, l.Name)})
		view.Add(markdown.Inline(l.Brief), l.Name, l.Brief)
	}
	g := gates.Gate{
		Kind:     "council-seats",
		Back:     true,
		Multiple: true,
		Least:    limit.least,
		Most:     limit.most,
		Title:    "Which seats does the council have?",
		Choices:  choices,
		Views:    []gates.View{view},
	}
	g.Why = "The member in each judges by one concern. Pick " + g.Limit() + "."
	return g
}

func (s *session) seatsChoice() gates.Choice {
	choice := gates.Choice{ID: changeSeats, Label: "Change the seats", Next: "Now: " + strings.Join(s.input.seats(), ", ") + "."}
	if len(s.offeredLenses()) <= s.revision.seats.least {
		// The choice keeps its place, since scripts answer by position.
		choice.Label = "See the seats"
		choice.Next += " A council can have no fewer, and none can be added now."
	}
	return choice
}

func (s *session) roundsChoice() gates.Choice {
	return gates.Choice{
		ID:        changeRounds,
		Label:     "Change the number of rounds",
		NeedsText: true,
		Most:      s.revision.maxRounds,
		Prompt:    fmt.Sprintf("At most how many rounds? (1 to %d)", s.revision.maxRounds),
		Next:      "Fewer rounds cost less, and may leave more unresolved.",
	}
}

func (s *session) pausedGate() gates.Gate {
	g := gates.Gate{
		Kind:  "paused",
		Title: "Go on with the council?",
		Why:   "You paused it. A change holds from the next model call on.",
		Facts: []gates.Fact{
			{Label: "Round", Value: fmt.Sprintf("%d of at most %d", len(s.rounds), s.input.Rounds)},
			{Label: "Seats", Value: strings.Join(s.input.seats(), ", ")},
		},
		Choices: []gates.Choice{
			{ID: gates.Continue, Label: "Go on", Next: "The debate goes on from here."},
			s.seatsChoice(),
			s.roundsChoice(),
			{ID: stop, Label: "Stop the council", Next: "The session ends with the positions as they stand, and no decision is recorded."},
			{
				ID: tell, Label: "Tell the council something", NeedsText: true, Feedback: true, Prompt: "What must it know, or hold to?",
				Next: "Every later turn is held to it. You see this question again.",
			},
		},
		Views: s.debateViews(),
	}
	if n := len(s.rulings); n > 0 {
		g.Facts = append(g.Facts, gates.Fact{Label: "You told it", Value: agent.Shorten(s.rulings[n-1].said, 60)})
	}
	return g
}
