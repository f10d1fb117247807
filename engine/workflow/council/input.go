package council

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// Input is what a session is started with.
type Input struct {
	Outcome    string   `json:"outcome"`
	Approaches []string `json:"approaches"`
	Lenses     []Lens   `json:"lenses"`
	Rounds     int      `json:"rounds"`
	// Title names the question in the record. Without one, the outcome does.
	Title string `json:"title,omitempty"`
	// Delegated is true if another session called the council, and goes on when it ends.
	Delegated bool `json:"delegated,omitempty"`
	// Plan is the file that the decision is added to. Without one it gets a record of its own.
	Plan string `json:"plan"`
	agent.Grounding
}

// Validate says what is wrong with the input of a new session, in terms of the flags.
func (in Input) Validate() error { return latest().validate(in) }

func (r revision) validate(in Input) error {
	switch {
	case !r.approaches.allows(len(in.Approaches)):
		return fmt.Errorf("a council weighs %s approaches, and was given %d; give --approach once for each",
			r.approaches, len(in.Approaches))
	case !distinct(in.Approaches, wordsAndSigns):
		return errors.New("an approach is empty, or the same as another")
	case !r.seats.allows(len(in.Lenses)):
		return fmt.Errorf("a council has %s seats, and was given %d; give --lens once for each", r.seats, len(in.Lenses))
	case !distinct(in.seats(), gates.Letters):
		return errors.New("a lens has no name, or the same as another")
	case in.Rounds < 1 || in.Rounds > r.maxRounds:
		return fmt.Errorf("--rounds must be 1 to %d, not %d", r.maxRounds, in.Rounds)
	}
	return nil
}

// A storedInput is held to the limits of its own session's revision.
type storedInput struct {
	Input
	revision revision
}

func (in storedInput) Validate() error { return in.revision.validate(in.Input) }

// distinct reports whether each text has letters or digits, and no two come to the same.
func distinct(texts []string, reduced func(string) string) bool {
	seen := map[string]bool{}
	for _, text := range texts {
		if gates.Letters(text) == "" || seen[reduced(text)] {
			return false
		}
		seen[reduced(text)] = true
	}
	return true
}

// wordsAndSigns keeps what tells C++ from C#, and drops case, spacing and a closing stop.
func wordsAndSigns(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(text)), " "), ".!")
}

// seats returns the names of the lenses.
func (in Input) seats() []string { return names(in.Lenses) }

// letters returns the letter of each approach.
func (in Input) letters() []string {
	var letters []string
	for i := range in.Approaches {
		letters = append(letters, gates.Letter(i))
	}
	return letters
}

// lettered returns each approach after its letter.
func (in Input) lettered() []string {
	var lines []string
	for i, approach := range in.Approaches {
		lines = append(lines, gates.Letter(i)+": "+approach)
	}
	return lines
}

// approach returns "" for anything but a letter in use.
func (in Input) approach(letter string) string {
	if i := slices.Index(in.letters(), letter); i >= 0 {
		return in.Approaches[i]
	}
	return ""
}
