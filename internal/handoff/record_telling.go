package handoff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

const rulingsLead = "The operator is the person in charge of the design. What they said beats anything else here."

func (c chosen) tell(d Design, s Slice) telling {
	v := d.sieve(s)
	served := c.served(s)
	decisions, otherDecisions, ties := c.decisions(v, served)
	v.own.add(ties...)
	bearing := []section{
		{title: "Why", text: list(c.stated(isPurpose))},
		{title: "The design in outline", text: c.Description},
		{title: "Guiding Policy", lead: "No change may break these.", text: list(d.Policy)},
		{title: "Requirements that it serves", text: list(servedLines(served))},
		{title: "The operator's rulings, comments and edits", lead: rulingsLead, text: list(c.rulings())},
		{title: "Decisions to carry out", text: list(decisions)},
	}
	doubtful := []section{
		{title: "Other requirements", text: list(c.standing(served))},
		{title: "Other decisions", text: list(otherDecisions)},
	}
	for _, part := range []struct {
		title    string
		passages []string
		sort     func([]string) (bearing, rest []string)
	}{
		{title: "Data and interfaces", passages: c.sketches(), sort: v.split},
		{title: "Changes to existing behaviour", passages: c.BehaviourChanges, sort: v.sift},
		{title: "Failure and rollback", passages: c.FailureAndRollback, sort: v.split},
		{title: "Test plan", passages: c.TestPlan, sort: v.sift},
		{title: "Assumptions", passages: c.Assumptions, sort: v.split},
		{title: "Known limits", passages: c.KnownLimits, sort: v.split},
		{title: "Findings that are still open", passages: c.openFindings(), sort: v.split},
	} {
		own, rest := part.sort(part.passages)
		bearing = append(bearing, section{title: part.title, text: list(own)})
		doubtful = append(doubtful, section{title: part.title, text: list(rest)})
	}
	return telling{
		bearing: bearing,
		outOfScope: []section{
			{title: "Left out by the requirements", text: list(c.stated(isLeftOut))},
			{title: "Rejected alternatives", text: list(c.RejectedAlternatives)},
		},
		rest: []section{{
			title: "Included in case it bears on this slice",
			lead:  "The record does not tie these to this slice. They still hold, so do nothing against them.",
			under: doubtful,
		}},
	}
}

var outOfScope = regexp.MustCompile(`(?i)^[\s*_-]*(?:out\b|not in\b|non.?goals?\b|exclu|won.t\b)`)

func isPolicy(r thought.Requirement) bool { return r.Section() == "Guiding Policy" }

func isPurpose(r thought.Requirement) bool {
	return r.Section() == "Problem" || r.Section() == "Desired Outcome"
}

func isLeftOut(r thought.Requirement) bool {
	_, lead, _ := strings.Cut(r.Source, ", ")
	return r.Section() == "Scope" && outOfScope.MatchString(cmp.Or(lead, r.Words()))
}

// stated returns the words of the requirements of one kind.
func (c chosen) stated(isWanted func(thought.Requirement) bool) []string {
	var lines []string
	for _, r := range c.requirements {
		if isWanted(r) {
			lines = append(lines, inFull(r))
		}
	}
	return lines
}

// inFull spells out the one label of a thought file that a builder would not know.
func inFull(r thought.Requirement) string {
	return strings.Replace(r.InContext(), "OMTM:", "The one metric that matters:", 1)
}

// served returns the requirements that a slice delivers. A design in one piece delivers all that ask for something.
func (c chosen) served(s Slice) []design.Coverage {
	return slices.DeleteFunc(slices.Clone(c.Coverage), func(covered design.Coverage) bool {
		if s.ID == "" {
			return isToldApart(requirementOf(covered))
		}
		return !slices.Contains(s.delivers, covered.ID)
	})
}

// isToldApart is true for a requirement of a kind that has a heading of its own in the brief.
func isToldApart(r thought.Requirement) bool { return isPolicy(r) || isPurpose(r) || isLeftOut(r) }

func servedLines(served []design.Coverage) []string {
	var lines []string
	for _, c := range served {
		line := c.ID + ": " + inFull(requirementOf(c))
		if c.How != "" {
			line += "\nHow the design meets it: " + c.How
		}
		lines = append(lines, line)
	}
	return lines
}

// standing returns the requirements that the brief has no other place for. Any of them may limit how a slice is built.
func (c chosen) standing(served []design.Coverage) []string {
	told := map[string]bool{}
	for _, covered := range served {
		told[gates.Letters(covered.Text)] = true
	}
	return c.stated(func(r thought.Requirement) bool { return !isToldApart(r) && !told[gates.Letters(r.Text)] })
}

// decisions gives the reasons only for those that bear on the slice. ties are their ids and their
// names from the code, by which other passages bear on it too.
func (c chosen) decisions(v sieve, served []design.Coverage) (bearing, rest, ties []string) {
	named := token.FindAllString(v.slice.Description+" "+v.slice.Acceptance, -1)
	for i, d := range slices.Concat(c.Architecture, c.UX) {
		id := design.DecisionID(i)
		line := id + " · " + d.Area + ": " + d.Choice
		if d.ByOperator {
			line += " (The operator wrote this.)"
		}
		if !slices.ContainsFunc(served, d.Meets) && !slices.Contains(named, id) && v.of(d.Choice+" "+d.File) != direct {
			rest = append(rest, line)
			continue
		}
		if d.Rationale != "" {
			line += "\nWhy: " + d.Rationale
		}
		if d.File != "" {
			line += "\nIt rests on the code at " + d.File + "."
		}
		bearing = append(bearing, line)
		ties = append(ties, id)
		ties = append(ties, codeName.FindAllString(d.Choice, -1)...)
	}
	return bearing, rest, ties
}

// rulings returns them all: they are few, and the operator says a thing once.
func (c chosen) rulings() []string {
	lines := slices.Clone(c.Rulings)
	for _, comment := range c.Comments {
		lines = append(lines, "Comment: "+comment)
	}
	for _, e := range c.HandEdits {
		line := "Edited by hand in the " + e.Of
		if e.Where != "" {
			line += " (" + e.Where + ")"
		}
		if e.Was != "" {
			line += "\nNo longer: " + e.Was
		}
		if e.Now != "" {
			line += "\nNow: " + e.Now
		}
		lines = append(lines, line)
	}
	return lines
}

func (c chosen) sketches() []string {
	var items []string
	for _, s := range c.Sketches {
		fence := markdown.FenceFor(s.Code)
		items = append(items, s.Title+"\n"+fence+s.Language+"\n"+strings.Trim(s.Code, "\n")+"\n"+fence)
	}
	return items
}

// openFindings returns those of the ledger, or what the checks left unresolved in a record that has none.
func (c chosen) openFindings() []string {
	var lines []string
	for _, e := range c.Findings {
		if lead, _, _ := strings.Cut(e.Text, ":"); strings.HasSuffix(lead, "still open") {
			lines = append(lines, strings.Join(append([]string{e.Text}, e.Details...), "\n"))
		}
	}
	if len(c.Findings) > 0 {
		return lines
	}
	for _, e := range c.Verification {
		for _, detail := range e.Details {
			if strings.HasPrefix(detail, "Unresolved: ") || strings.HasPrefix(detail, "Advisory: ") {
				lines = append(lines, detail)
			}
		}
	}
	return lines
}
