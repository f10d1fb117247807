package solution

import (
	"fmt"
	"slices"

	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

// What the operator can do with an assumption.
const (
	kept       = "kept"
	replaced   = "replaced"
	rejected   = "rejected"
	overridden = "overridden"
)

// A ruling is the operator's word on one assumption, or on a request of theirs that a requirement is against.
type ruling struct {
	assumption
	outcome string
	// locked is the requirement that it contradicts, if any.
	locked thought.Requirement
	answer gates.Answer
}

func (r ruling) line() string {
	line := fmt.Sprintf(`"%s" was %s`, r.Text, r.outcome)
	switch r.outcome {
	case replaced:
		line += ` by "` + r.answer.Text + `"`
	case rejected:
		if r.Category == requestedChange {
			line += " only where it contradicts a fixed requirement"
		}
		line += fmt.Sprintf(`; the %s stands: "%s"`, r.locked.Source, r.locked.Text)
	case overridden:
		line = fmt.Sprintf(`"%s" overrides the %s: "%s"`, r.Text, r.locked.Source, r.locked.Text)
	}
	return line + r.answer.Mark()
}

// rulings are in the order in which they were given.
type rulings []ruling

// on returns the ruling on the assumption with that text.
func (all rulings) on(text string) (ruling, bool) {
	for _, r := range all {
		if r.Text == text {
			return r, true
		}
	}
	return ruling{}, false
}

func (all rulings) where(wanted func(ruling) bool) rulings {
	var some rulings
	for _, r := range all {
		if wanted(r) {
			some = append(some, r)
		}
	}
	return some
}

func (all rulings) with(outcome string) rulings {
	return all.where(func(r ruling) bool { return r.outcome == outcome })
}

func (all rulings) of(category string) rulings {
	return all.where(func(r ruling) bool { return r.Category == category })
}

// untagged returns the rulings without the bookkeeping marks of the thought file.
func (all rulings) untagged() rulings {
	all = slices.Clone(all)
	for i := range all {
		all[i].locked.Text = all[i].locked.Words()
	}
	return all
}

func (all rulings) count(category string) int { return len(all.of(category)) }

// words returns what stands as the answer to the ruling's question.
func (r ruling) words() string {
	if r.outcome == replaced {
		return r.answer.Text
	}
	return r.Text
}

func (all rulings) lines() []string {
	var lines []string
	for _, r := range all {
		subject := "The assumption "
		if r.Category == requestedChange {
			subject = "The request "
		}
		lines = append(lines, subject+r.line())
	}
	return lines
}
