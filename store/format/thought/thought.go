// Package thought owns the *_THOUGHT.md format: reading and validating its
// Discovery, hashing it, listing its requirements, and our few edits to it.
package thought

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// The locked fields, by the names that the JSON formats use.
const (
	guidingPolicy   = "guiding_policy"
	desiredOutcome  = "desired_outcome"
	desiredSolution = "desired_solution"
	metrics         = "metrics"
)

// A field is a heading that a file must have, with something under it.
type field struct {
	key, name string
	// code is that of the problem if it is missing, and wanted says what to write.
	code, wanted string
}

// lockedFields is in hash order.
var lockedFields = []field{
	{
		key: guidingPolicy, name: "Guiding Policy",
		code: "guiding_policy_missing", wanted: "the rules that any design must keep",
	},
	{
		key: desiredOutcome, name: "Desired Outcome",
		code: "desired_outcome_missing", wanted: "what will be true for users afterwards",
	},
	{
		key: desiredSolution, name: "Desired Solution",
		code: "desired_solution_missing", wanted: "the shape of the solution you have in mind",
	},
	{
		key: metrics, name: "Metrics",
		code: "metrics_omtm_missing", wanted: `a line "OMTM: ..." with the one metric that matters`,
	},
}

var discoveryField = field{name: "Discovery", code: "discovery_section_absent", wanted: "the Guiding Policy, Desired Outcome, Desired Solution and Metrics"}

// A Thought is a valid thought file.
type Thought struct {
	// Hash is the discovery_src_hash of the four locked fields.
	Hash string `json:"discovery_src_hash"`
	// Outcome is the Desired Outcome on one line.
	Outcome string `json:"outcome"`
	// Brief is the Idea and the Discovery, and any Background of an itemised file, without comments.
	Brief        string        `json:"brief"`
	Requirements []Requirement `json:"requirements"`
	// Warnings name sections that look like requirements and were not read as such.
	Warnings []markdown.Problem `json:"warnings"`
}

// Parse reads the text of the named thought file. Its error is a *markdown.Invalid.
func Parse(name, text string) (Thought, error) {
	refuse := func(problems ...markdown.Problem) (Thought, error) {
		return Thought{}, &markdown.Invalid{Name: name, Problems: problems}
	}
	if tooLong(text) {
		return refuse(tooLarge(1, "the file is larger than the limit of 1 MiB"))
	}
	d := outline(text)
	if !d.discovery.found {
		return refuse(d.missing(discoveryField, 1, d.lines))
	}
	if problems := d.validate(); len(problems) > 0 {
		return refuse(problems...)
	}
	requirements := d.requirements()
	if n := countTheirs(requirements); n > MostRequirements {
		what := fmt.Sprintf("the file holds %d requirements, and the limit is %d", n, MostRequirements)
		return refuse(tooLarge(d.discovery.heading+1, what))
	}
	return Thought{
		Hash:         d.hash(),
		Outcome:      d.outcome(),
		Brief:        d.brief(),
		Requirements: requirements,
		Warnings:     d.strays(),
	}, nil
}

func tooLarge(line int, what string) markdown.Problem {
	return markdown.Problem{Line: line, Message: what + "; split the topic", Code: "thought_too_large"}
}

func (d document) hash() string {
	// Other tools work out this hash too, and take the four ASCII separators for space.
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1C && r <= 0x1F }
	bodies := make([]string, len(lockedFields))
	for i, f := range lockedFields {
		s := d.fields[f.name]
		bodies[i] = strings.TrimFunc(d.text[s.body:d.offset(s.end)], isSpace)
	}
	return store.Digest(strings.Join(bodies, "\n---\n"))
}

func (d document) outcome() string {
	var words []string
	for _, l := range d.content(d.fields["Desired Outcome"]) {
		words = append(words, strings.Fields(l.Text)...)
	}
	return strings.Join(words, " ")
}

func (d document) brief() string {
	idea := d.idea
	if !idea.found {
		idea = d.problem
	}
	var b strings.Builder
	for _, s := range []section{idea, d.discovery, d.background()} {
		for _, l := range d.lines[s.heading:s.end] {
			onlyComment := l.Blank() && l.Text != d.text[l.Start:l.End]
			if !onlyComment {
				b.WriteString(strings.TrimRight(l.Text, " \t") + "\n")
			}
		}
	}
	return strings.TrimSpace(b.String())
}

// Suffix ends the name of each thought file that gatehouse makes.
const Suffix = "_THOUGHT.md"

// Path returns where a new thought file goes, from the top of the project.
func Path(base string) string { return "Thoughts/" + base + Suffix }

var thoughtSuffix = regexp.MustCompile(`(?i)(_THOUGHT)?(\.md|\.markdown|\.txt)?$`)

// Base returns the part of a thought file's name that its design file shares.
func Base(path string) string { return thoughtSuffix.ReplaceAllString(filepath.Base(path), "") }

// Named reports whether path is named as thought files are.
func Named(path string) bool { return strings.HasSuffix(strings.ToLower(path), "_thought.md") }
