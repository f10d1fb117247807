package examples

import (
	"regexp"
	"slices"
	"strings"
)

// A sorted passage is one of a document, with the place that the script gives it.
type sorted struct{ ID, To string }

// placesByHeading stands in for judgment. The first pattern that a passage's headings match wins.
var placesByHeading = []struct{ headings, to string }{
	{headings: `non-goals|out of scope|removed`, to: "out_of_scope"},
	{headings: `open questions`, to: "open_question"},
	{headings: `clarifications`, to: "answered_question"},
	{headings: `success|metrics`, to: "metrics"},
	{headings: `problem|why|motivation`, to: "problem"},
	{headings: `goals|purpose`, to: "desired_outcome"},
	{headings: `principles|policy`, to: "guiding_policy"},
	{headings: `assumptions|constraints|considerations`, to: "constraints"},
	{headings: `glossary|background|introduction|alternatives`, to: "background"},
	{headings: `status|acknowledg|author|references|checklist`, to: "left_out"},
	{headings: ``, to: "desired_solution"},
}

// Sorted places each passage of the prompt by its headings.
func (s scene) Sorted() []sorted {
	var all []sorted
	headings := ""
	for line := range strings.Lines(s.Material("passages")) {
		if strings.HasPrefix(line, "# ") {
			headings = strings.ToLower(line)
		}
		id := firstID(`^(P\d+) \(line `, line)
		if id == "" {
			continue
		}
		for _, rule := range placesByHeading {
			if regexp.MustCompile(rule.headings).MatchString(headings) {
				all = append(all, sorted{ID: id, To: rule.to})
				break
			}
		}
	}
	return all
}

// MainMetric returns the first passage that is placed among the metrics, or "".
func (s scene) MainMetric() string {
	all := s.Sorted()
	if i := slices.IndexFunc(all, func(p sorted) bool { return p.To == "metrics" }); i >= 0 {
		return all[i].ID
	}
	return ""
}
