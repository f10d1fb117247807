package council

import "slices"

// A transcript is the rounds so far, the one under way included.
type transcript []*round

type round struct {
	Turns []turn `json:"members"`
	// Synthesis is nil until the facilitator has been over the round.
	Synthesis *synthesis `json:"facilitator"`
	Challenge *challenge `json:"challenge,omitempty"`
	// Corrections say where code did not count what the facilitator took for agreement.
	Corrections []string `json:"corrections,omitempty"`
}

// A turn is one seat's part in a round: its position, or why it gave none.
type turn struct {
	Seat     string    `json:"seat"`
	Position *position `json:"position,omitempty"`
	Absent   string    `json:"absent,omitempty"`
}

// asks reports whether the turn is only a question for the operator.
func (t turn) asks() bool { return t.Position != nil && t.Position.Status == needsContext }

// current returns the latest round. There must be one.
func (t transcript) current() *round { return t[len(t)-1] }

// earlier returns the rounds before the current one.
func (t transcript) earlier() transcript { return t[:len(t)-1] }

// lastFacilitated returns the last round that the facilitator has been over, or nil.
func (t transcript) lastFacilitated() *round {
	for _, r := range slices.Backward(t) {
		if r.Synthesis != nil {
			return r
		}
	}
	return nil
}

// challenge returns the test of an early agreement, or nil if there was none.
func (t transcript) challenge() *challenge {
	for _, r := range t {
		if r.Challenge != nil {
			return r.Challenge
		}
	}
	return nil
}

// position returns the last one that a seat took, or nil.
func (t transcript) position(seat string) *position {
	for _, r := range slices.Backward(t) {
		for _, turn := range r.Turns {
			if turn.Seat == seat && turn.Position != nil {
				return turn.Position
			}
		}
	}
	return nil
}

// absence returns why a seat gave nothing when it was last called on, or "".
func (t transcript) absence(seat string) string {
	for _, r := range slices.Backward(t) {
		for _, turn := range r.Turns {
			if turn.Seat == seat {
				return turn.Absent
			}
		}
	}
	return ""
}

// moved reports whether a seat changed its position in the current round.
func (t transcript) moved(seat string) bool {
	was := t.earlier().position(seat)
	return was != nil && was.Approach != t.position(seat).Approach
}

// standing returns the last position of each seat that has taken one.
func (s *session) standing() []turn {
	var all []turn
	for _, seat := range s.input.seats() {
		if p := s.rounds.position(seat); p != nil {
			all = append(all, turn{Seat: seat, Position: p})
		}
	}
	return all
}

// present returns the seats that answered when they were last called on.
func (s *session) present() []string {
	return slices.DeleteFunc(s.input.seats(), func(seat string) bool { return s.rounds.absence(seat) != "" })
}

// ungrounded counts the citations in the standing positions that do not hold.
func (s *session) ungrounded() int {
	n := 0
	for _, t := range s.standing() {
		for _, e := range t.Position.Evidence {
			if e.Ungrounded != "" {
				n++
			}
		}
	}
	return n
}

// recommendation returns a letter if the debate has converged, and otherwise "".
func (s *session) recommendation() string {
	if s.status != converged {
		return ""
	}
	return s.rounds.lastFacilitated().Synthesis.Recommendation
}
