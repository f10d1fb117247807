package detail

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gatehouse/gates"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

// Who settled a decision.
const (
	byOperator = "operator"
	byTriage   = "triage"
)

// A resolution is how one item of the research was settled.
type resolution struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Chosen is accepted or promoted for an assumption. For a decision it is the letter
	// in the stage1 file, or other.
	Chosen string `json:"chosen"`
	Answer string `json:"answer"`
	Note   string `json:"note,omitempty"`
	// Instead is what the specialist had proposed, if the answer departs from that.
	Instead string `json:"instead_of,omitempty"`
	By      string `json:"resolved_by"`
	Via     string `json:"via,omitempty"`
	// Against holds the words of the approved design that the answer departs from, if it does.
	Against string `json:"against_design,omitempty"`
}

func resolveAssumption(a stage1.Assumption, given decisions.Assumption) resolution {
	r := resolution{
		ID: a.ID, Title: a.Title, Chosen: decisions.Accepted, Answer: a.Default, By: byOperator, Via: given.Via,
		Against: given.AgainstDesign,
	}
	if given.Override != nil {
		r.Chosen = decisions.Promoted
		r.Answer = *given.Override
		r.Instead = a.Default
	}
	return r
}

func resolveDecision(d stage1.Decision, given decisions.Decision) resolution {
	r := resolution{
		ID: d.ID, Title: d.Title, Chosen: gates.Other, Answer: given.Words(), By: cmp.Or(given.By, byOperator), Via: given.Via,
		Against: given.AgainstDesign,
	}
	if !given.Custom() {
		// A file of 0.1.0 has each label with the escapes of the research.
		if plain := markdown.Plain(r.Answer); slices.ContainsFunc(d.Options, func(o stage1.Option) bool { return o.Label == plain }) {
			r.Answer = plain
		}
		// An entry that lists no options of its own has a letter of the research.
		if o := d.Option(r.Answer); o.ID != "" && len(given.Options) == 0 {
			r.Answer = o.Label
		}
		r.Chosen = cmp.Or(closest(d.Options, r.Answer), gates.Other)
		if given.Input != nil {
			r.Note = *given.Input
		}
	}
	if r.Chosen != d.Recommended {
		r.Instead = d.Option(d.Recommended).Label
	}
	return r
}

// closest returns the option that another tool's words stand for, or "" if that is
// not clear. The words themselves stay the answer.
func closest(options []stage1.Option, answer string) string {
	said := keywords(answer)
	leader := ""
	best := 0
	for _, o := range options {
		if o.Label == answer {
			return o.ID
		}
		switch score := likeness(o, said); {
		case score > best:
			leader = o.ID
			best = score
		case score == best:
			leader = "" // a tie is not clear
		}
	}
	if best < len(said) {
		return "" // less than a point for each word
	}
	return leader
}

// likeness gives two points for each word in the option's label, and one for each in its reason.
func likeness(o stage1.Option, said []string) int {
	label := keywords(o.Label)
	why := keywords(o.Why)
	score := 0
	for _, word := range said {
		switch {
		case slices.Contains(label, word):
			score += 2
		case slices.Contains(why, word):
			score++
		}
	}
	return score
}

// keywords returns the words of a text in lower case, without the very short ones.
func keywords(text string) []string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(text), separates)
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 })
}

// how says where the answer came from.
func (r resolution) how() string {
	var how string
	switch {
	case r.Chosen == decisions.Accepted:
		how = "The default, accepted"
	case r.Chosen == decisions.Promoted:
		how = "The operator's own answer, in place of the default"
	case r.Chosen == gates.Other:
		how = "The operator's own answer"
	case r.By == byTriage:
		how = "Left to the recommendation"
	case r.Instead != "":
		how = "Chosen over the recommendation"
	default:
		how = "Chosen as recommended"
	}
	if r.Against != "" {
		how += ", against the approved design"
	}
	return how + gates.Answer{Via: r.Via}.Mark()
}

// words returns the answer with its note.
func (r resolution) words() string {
	if r.Note != "" {
		return r.Answer + " (note: " + r.Note + ")"
	}
	return r.Answer
}
