// Package decisions owns the NAME-decisions.json format: the answers given at the gate
// of a stage1 file. Whatever another tool has put into one is kept as it is.
package decisions

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// An Assumption is one that has been answered.
type Assumption struct {
	ID       string  `json:"id"`
	Title    string  `json:"title"`
	Default  string  `json:"default"`
	Status   string  `json:"status"`
	Override *string `json:"user_override"`
	Via      string  `json:"via,omitempty"`
	// AgainstDesign holds the words of an approved design that the answer departs from.
	AgainstDesign string `json:"against_design,omitempty"`
}

// The statuses of an assumption.
const (
	Accepted = "accepted"
	Promoted = "promoted"
)

// A Decision is one that has been answered.
type Decision struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Tier    string   `json:"tier,omitempty"`
	Context string   `json:"context"`
	Options []string `json:"options"`
	Chosen  string   `json:"chosen"`
	Input   *string  `json:"user_input"`
	// By is operator or triage.
	By  string `json:"resolved_by,omitempty"`
	Via string `json:"via,omitempty"`
	// AgainstDesign is as in Assumption.
	AgainstDesign string `json:"against_design,omitempty"`
}

// A Comment is the operator's remark on a passage.
type Comment struct {
	Quote string `json:"quote"`
	Text  string `json:"text"`
}

// A File is what the gate reads of a decisions file. Its methods change it.
type File struct {
	Specialist string  `json:"specialist"`
	Started    string  `json:"gate_started"`
	Completed  *string `json:"gate_completed"`
	// Digest is that of the stage1 file, if gatehouse has worked on this one.
	Digest      string       `json:"stage1_digest"`
	Assumptions []Assumption `json:"assumptions"`
	Decisions   []Decision   `json:"decisions"`
	Comments    []Comment    `json:"comments"`
	// Criteria, if there are any, take the place of the stage1 file's acceptance criteria.
	Criteria []string `json:"corrected_criteria"`

	// members are what Text writes: every key of the file, known to us or not.
	members []member
}

// New returns a file with no answers.
func New(specialist string, started time.Time) File {
	f := File{Specialist: specialist, Started: started.UTC().Format(time.RFC3339)}
	f.set("specialist", f.Specialist)
	f.set("gate_started", f.Started)
	f.Complete(nil)
	f.set("assumptions", []Assumption{})
	f.set("decisions", []Decision{})
	return f
}

func blank(s *string) bool { return s == nil || strings.TrimSpace(*s) == "" }

var (
	lettered    = regexp.MustCompile(`^\(?([A-Za-z])[:)]\s*`)
	bareLetter  = regexp.MustCompile(`^(?i:option\s+)?\(?([A-Za-z])\)?$`)
	recommended = regexp.MustCompile(`(?i)\s*\(recommended\)`)
)

// Custom reports whether the answer is the operator's own words.
func (d Decision) Custom() bool { return strings.EqualFold(strings.TrimSpace(d.Chosen), "other") }

// Words returns the answer, read against the entry's own options: another tool may
// have lettered them differently from the stage1 file. An entry that has no options
// gives its bare letter.
func (d Decision) Words() string {
	if d.Custom() {
		if blank(d.Input) {
			return ""
		}
		return *d.Input
	}
	m := bareLetter.FindStringSubmatch(strings.TrimSpace(d.Chosen))
	if m == nil {
		return optionWords(d.Chosen)
	}
	chosen := m[1]
	if len(d.Options) == 0 {
		return strings.ToUpper(chosen)
	}
	for i, option := range d.Options {
		if strings.EqualFold(optionLetter(option, i), chosen) {
			return optionWords(option)
		}
	}
	return ""
}

// optionLetter returns the letter that an option gives itself, or else that of its position.
func optionLetter(option string, position int) string {
	if m := lettered.FindStringSubmatch(option); m != nil {
		return m[1]
	}
	return string(rune('A' + position))
}

func optionWords(option string) string {
	option = lettered.ReplaceAllString(option, "")
	return strings.TrimSpace(recommended.ReplaceAllString(option, ""))
}

// AddAssumption records an answer.
func (f *File) AddAssumption(a Assumption) {
	f.Assumptions = append(f.Assumptions, a)
	f.push("assumptions", a)
}

// AddDecision records an answer.
func (f *File) AddDecision(d Decision) {
	f.Decisions = append(f.Decisions, d)
	f.push("decisions", d)
}

// AddComment records a comment, once.
func (f *File) AddComment(c Comment) {
	if !slices.Contains(f.Comments, c) {
		f.Comments = append(f.Comments, c)
		f.push("comments", c)
	}
}

// Correct records the operator's own acceptance criteria.
func (f *File) Correct(criteria []string) {
	f.Criteria = criteria
	f.set("corrected_criteria", criteria)
}

// Complete records when the last answer was given, or with nil that it is yet to come.
func (f *File) Complete(at *time.Time) {
	f.Completed = nil
	if at != nil {
		f.Completed = new(at.UTC().Format(time.RFC3339))
	}
	f.set("gate_completed", f.Completed)
}

// Bind records which stage1 file the answers are to, and whether it was scripted.
func (f *File) Bind(digest string, scripted bool) {
	f.Digest = digest
	f.set("stage1_digest", digest)
	if scripted {
		f.set("scripted", true)
	}
}
