package intake

import "slices"

// A place is where a passage can go. Its value is the model's word for it, and is in the result.
type place string

const (
	problem     place = "problem"
	policyRule  place = "guiding_policy"
	outcome     place = "desired_outcome"
	solution    place = "desired_solution"
	inScope     place = "in_scope"
	outOfScope  place = "out_of_scope"
	constraint  place = "constraints"
	metric      place = "metrics"
	answered    place = "answered_question"
	openToAsk   place = "open_question"
	background  place = "background"
	leftOutHere place = "left_out"
)

// A part is a place that is carried over, as the thought file and the screen have it.
type part struct {
	place place
	// section is its heading in the file, and subheading one below that.
	section, subheading string
	// label names it on screen.
	label string
	// needed is true if the file is not complete without it.
	needed bool
}

// parts are in the order of the file. Open questions follow the answered ones, or a statement
// would pass for the answer to one.
var parts = []part{
	{place: problem, section: "Problem", label: "Problem"},
	{place: policyRule, section: "Guiding Policy", label: "Guiding Policy", needed: true},
	{place: outcome, section: "Desired Outcome", label: "Desired Outcome", needed: true},
	{place: solution, section: "Desired Solution", label: "Desired Solution", needed: true},
	{place: inScope, section: "Scope", subheading: "In scope", label: "In scope"},
	{place: outOfScope, section: "Scope", subheading: "Out of scope", label: "Out of scope"},
	{place: constraint, section: "Scope", subheading: "Constraints", label: "Constraints"},
	{place: metric, section: "Metrics", label: "Metrics", needed: true},
	{place: answered, section: "Q&A", label: "Answered questions"},
	{place: openToAsk, section: "Q&A", label: "Open questions"},
}

// part returns the zero part for a place that is not carried over.
func (p place) part() part {
	i := slices.IndexFunc(parts, func(part part) bool { return part.place == p })
	if i < 0 {
		return part{}
	}
	return parts[i]
}

func (p place) carried() bool { return p.part().section != "" }

func carriedPlaces() []string {
	var names []string
	for _, part := range parts {
		names = append(names, string(part.place))
	}
	return names
}
