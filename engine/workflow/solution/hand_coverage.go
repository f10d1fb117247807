package solution

import (
	"regexp"
	"slices"
	"strings"
)

// coverageOf returns the coverage map as far as code can keep it true of an edited design.
func (d draft) coverageOf(edited design) []mapping {
	rows := slices.Clone(d.Coverage)
	for i, row := range rows {
		now := row.following(d.Design, edited)
		hasLostAll := len(row.Decisions) > 0 && len(now.Decisions) == 0
		switch restsOnIt, isCited := edited.restingOn(row.Requirement); {
		case row.isOverridden():
			now.How = row.How
		case isCited && (hasLostAll || row.Status == gap && !slices.Contains(d.Design.decisions(), restsOnIt)):
			now = mapping{Requirement: row.Requirement, How: oneLine(restsOnIt.Choice), Decisions: []string{restsOnIt.Area}, Status: covered, From: none}
		case hasLostAll:
			how := "The operator removed what met it: " + strings.Join(row.Decisions, ", ") + "."
			now = mapping{Requirement: row.Requirement, How: how, Decisions: []string{}, Status: gap, From: none}
		}
		rows[i] = now
	}
	return rows
}

// following gives a row the new names of its decisions, and a phrase that has changed in one of them.
func (m mapping) following(was, edited design) mapping {
	areas := m.Decisions
	m.Decisions = []string{}
	for _, area := range areas {
		for _, dec := range edited.decisions() {
			old, found := was.forerunner(dec, edited)
			if !found || !strings.EqualFold(old.Area, area) {
				continue
			}
			m.Decisions = append(m.Decisions, dec.Area)
			m.How = withChangedPhrase(m.How, old.Choice, dec.Choice)
		}
	}
	return m
}

func (m mapping) isOverridden() bool { return strings.HasPrefix(m.How, overriddenLead) }

func (d design) restingOn(requirement string) (decision, bool) {
	for _, dec := range d.decisions() {
		if dec.Anchor == requirement {
			return dec, true
		}
	}
	return decision{}, false
}

// withChangedPhrase makes in a text the change of one word that another had, unless the old phrase is still in that.
func withChangedPhrase(text, was, now string) string {
	old, changed := changedPhrase(was, now)
	if old == "" || wholePhrase(old).MatchString(now) {
		return text
	}
	text = replacePhrase(text, old, changed)
	return replacePhrase(text, asAdjective(old), asAdjective(changed))
}

// asAdjective makes "60-second" of "60 seconds".
func asAdjective(phrase string) string {
	return strings.TrimSuffix(strings.ReplaceAll(phrase, " ", "-"), "s")
}

func wholePhrase(phrase string) *regexp.Regexp {
	return regexp.MustCompile(`(^|\s)` + regexp.QuoteMeta(phrase) + `($|[^\pL\pN])`)
}

func replacePhrase(text, old, changed string) string {
	return wholePhrase(old).ReplaceAllString(text, "${1}"+strings.ReplaceAll(changed, "$", "$$")+"${2}")
}

// changedPhrase returns the one word in which two texts differ, with the word after it, as in
// "60 seconds" and "30 seconds". For any other change it returns nothing.
func changedPhrase(was, now string) (old, changed string) {
	before := strings.Fields(was)
	after := strings.Fields(now)
	if len(before) != len(after) {
		return "", ""
	}
	for i := range len(before) - 1 {
		if before[i] != after[i] && slices.Equal(before[i+1:], after[i+1:]) && slices.Equal(before[:i], after[:i]) {
			unit := strings.TrimRight(before[i+1], ".,;:")
			return before[i] + " " + unit, after[i] + " " + unit
		}
	}
	return "", ""
}
