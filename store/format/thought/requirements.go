package thought

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// A Requirement is one statement of a thought file that a design must cover.
type Requirement struct {
	ID string `json:"id"`
	// Tier is 1 for the locked fields, 2 for Problem, Scope, rules and secondary
	// metrics, and 3 for resolved Q&A.
	Tier int `json:"tier"`
	// Source names the place for a person, such as "Scope, Out".
	Source string `json:"source"`
	// Field is the locked field that holds the statement, if one does.
	Field string `json:"field,omitempty"`
	// Text is the file's own words, byte for byte.
	Text string `json:"text"`
	// OwnID is the id in brackets that Text starts with, in a file that has the ItemMarker.
	OwnID string `json:"own_id,omitempty"`
}

// Anchors reports whether a decision may rest on r: it is part of Discovery.
func (r Requirement) Anchors() bool { return !strings.HasPrefix(r.Source, "Problem") }

var bookkeeping = regexp.MustCompile(`\s*(?:\(origin: [^)]*\)|\[origin: [^\]]*\]|\[✓\])`)

// Words returns what r says, on one line and without the tags of a Q&A entry.
func (r Requirement) Words() string {
	text := r.Text
	if strings.ContainsAny(text, "([") {
		text = bookkeeping.ReplaceAllString(text, "")
	}
	return strings.Join(strings.Fields(text), " ")
}

// Section returns the heading that r stands under.
func (r Requirement) Section() string {
	section, _, _ := strings.Cut(r.Source, ", ")
	return section
}

// InContext is Words with any lead-in or subheading that they depend on.
func (r Requirement) InContext() string {
	_, context, ok := strings.Cut(r.Source, ", ")
	switch {
	case !ok:
		return r.Words()
	case r.OwnID != "": // people look for the id, so it stays in front
		return r.Words() + " (under " + context + ")"
	}
	return context + ": " + r.Words()
}

// Checklist returns requirements one to a line, without their ids, so that two
// readings of a file can be compared.
func Checklist(requirements []Requirement) string {
	var b strings.Builder
	for _, r := range requirements {
		fmt.Fprintf(&b, "%s: %s\n", r.Source, r.Words())
	}
	return b.String()
}

// Policy returns the statements of the Guiding Policy.
func (t Thought) Policy() []string {
	var rules []string
	for _, r := range t.Requirements {
		if r.Field == guidingPolicy {
			rules = append(rules, r.InContext())
		}
	}
	return rules
}

// Digest covers every requirement, where the hash covers the locked fields only.
func (t Thought) Digest() string { return store.Digest(Checklist(t.Requirements)) }

var (
	rulesHeading = regexp.MustCompile(`(?i)\b(rules?|constraints?)\b`)
	struckOut    = regexp.MustCompile(`^~~[^~]*~~[.\s]*$`)
	toolHeading  = regexp.MustCompile(`(?i)^(sessions|next session prompt)$`)
)

// The tiers of a Requirement.
const (
	lockedTier   = 1
	contextTier  = 2
	answeredTier = 3
)

func (d document) requirements() []Requirement {
	var all []Requirement
	for _, f := range lockedFields {
		for _, b := range d.blocks(d.content(d.fields[f.name])) {
			all = append(all, f.requirements(b)...)
		}
	}
	eachWhole := func(tier int, source string, blocks []block) {
		for _, b := range blocks {
			all = append(all, b.requirements(Requirement{Tier: tier, Source: source}, b.text)...)
		}
	}
	eachWhole(contextTier, "Problem", d.blocks(d.content(d.problem)))
	eachWhole(contextTier, "Scope", d.blocks(d.content(d.fields["Scope"])))
	eachWhole(contextTier, "Discovery", d.blocks(d.unclaimed()))
	eachWhole(answeredTier, "Q&A", d.resolved())

	slices.SortStableFunc(all, func(a, b Requirement) int { return a.Tier - b.Tier })
	for i := range all {
		all[i].ID = fmt.Sprintf("R%d", i+1)
	}
	return all
}

// requirements takes each sentence of a locked field by itself, but a metric whole.
func (f field) requirements(b block) []Requirement {
	r := Requirement{Tier: lockedTier, Source: f.name, Field: f.key}
	if f.key != metrics {
		return b.requirements(r, b.sentences()...)
	}
	if firstLine, _, _ := strings.Cut(b.text, "\n"); !omtmLine.MatchString(firstLine) {
		r.Tier = contextTier
	}
	return b.requirements(r, b.text)
}

// requirements returns one like r for each of b's texts that says something. The headings
// and the lead-in above b go into its source.
func (b block) requirements(r Requirement, texts ...string) []Requirement {
	if toolHeading.MatchString(b.section) {
		return nil
	}
	if rulesHeading.MatchString(b.section) {
		r.Tier = contextTier
		r.Source = b.section
	}
	for _, context := range []string{b.heading, b.lead} {
		if context != "" && context != r.Source {
			r.Source += ", " + context
		}
	}
	var all []Requirement
	for _, text := range texts {
		if !isPlaceholder(text) && !struckOut.MatchString(text) {
			r.Text = text
			r.OwnID = b.ownID()
			all = append(all, r)
		}
	}
	return all
}

// unclaimed returns the lines of Discovery that no field holds: those before the
// first field, and those under a repeated heading.
func (d document) unclaimed() []markdown.Line {
	var lines []markdown.Line
	for i := d.discovery.heading + 1; i < d.discovery.end; i++ {
		claimed := d.problem.holds(i)
		for _, s := range d.fields {
			claimed = claimed || s.holds(i)
		}
		if !claimed {
			lines = append(lines, d.lines[i])
		}
	}
	return lines
}

// Numbered returns the requirements one to a line, each with its id, tier and source.
func (t Thought) Numbered() string {
	var b strings.Builder
	for _, r := range t.Requirements {
		fmt.Fprintf(&b, "%s [Tier %d, %s] %s\n", r.ID, r.Tier, r.Source, r.Words())
	}
	return b.String()
}
