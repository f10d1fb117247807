// Package design owns the *_DESIGN.md format: how an Alternative is written, and
// the edits that put one into a file beside those of earlier runs.
package design

import (
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

// The record formats. The second has more sections, and is laid out for a reader on GitHub.
const (
	firstFormat    = 1
	extendedFormat = 2
	// NewestFormat is the highest record format that this package can read.
	NewestFormat = extendedFormat
)

// An Alternative is one design as the file records it. Every string may be
// foreign text: writing makes it safe.
type Alternative struct {
	// Format is the record format, and 0 means 1. Format 1 leaves out the fields that it has no place for.
	Format  int
	Session string
	Date    string
	// Hash covers the locked fields, and Digest every requirement.
	Hash, Digest string
	Ranking      string
	Scripted     bool

	Description      string
	Architecture, UX []Decision

	// These need format 2.
	Sketches             []Sketch
	BehaviourChanges     []string
	FailureAndRollback   []string
	RejectedAlternatives []string
	KnownLimits          []string
	TestPlan             []string
	// Rulings are what the operator decided.
	Rulings []string
	// HandEdits are what the operator wrote themselves.
	HandEdits []HandEdit

	Assumptions []string
	Coverage    []Coverage
	ChangeLog   []string
	// Unresolved lists findings that the operator has gone on from so far.
	Unresolved []Entry

	// Only a chosen Alternative has the rest.
	SlicingRationale string
	Slices           []Slice
	Verification     []Entry
	AuditTrail       []Entry
	Candidates       []Candidate
	Comments         []string
	Approvals        []Approval
	// Findings is the review's ledger, and needs format 2.
	Findings []Entry
}

func (a Alternative) extended() bool { return a.Format >= extendedFormat }

// A HandEdit is one change that the operator made in their own words.
type HandEdit struct {
	// Of is "design" or "slices", and Where names the passage, as in "D2 · Retry delay" or "S2".
	Of    string `json:"of"`
	Where string `json:"where"`
	// Was is empty for an addition, and Now for a removal.
	Was string `json:"was"`
	Now string `json:"now"`
}

// A Candidate is one of the rival designs. Rank is 1 for the one that was taken forward.
type Candidate struct {
	ID        string `json:"id"`
	Rank      int    `json:"rank"`
	Angle     string `json:"angle"`
	Summary   string `json:"summary"`
	Strongest string `json:"strongest_on"`
	GivesUp   string `json:"gives_up"`
}

// An Approval says who approved the design or the slices. Seen is the digest of the gate.
type Approval struct {
	Of   string `json:"of"`
	By   string `json:"by"`
	At   string `json:"at"`
	Via  string `json:"via"`
	Seen string `json:"seen"`
}

// A Decision with neither an Anchor nor a File is an assumption, unless it is the operator's own.
// File is a path and a line number, and Line is the words there.
type Decision struct {
	Area      string `json:"area"`
	Choice    string `json:"choice"`
	Rationale string `json:"rationale"`
	Anchor    string `json:"anchor"`
	Source    string `json:"anchor_source"`
	File      string `json:"file_anchor"`
	Line      string `json:"file_line"`
	// ByOperator is true for one that the operator wrote. It needs format 2.
	ByOperator bool `json:"by_operator,omitempty"`
}

// Meets reports whether the decision is anchored in a requirement, or mapped to it.
func (d Decision) Meets(c Coverage) bool {
	if d.Anchor != "" && d.Anchor == c.Text {
		return true
	}
	return slices.ContainsFunc(c.Decisions, func(area string) bool { return strings.EqualFold(area, d.Area) })
}

// Coverage says how one requirement is met.
type Coverage struct {
	ID     string `json:"id"`
	Tier   int    `json:"tier"`
	Source string `json:"source"`
	Text   string `json:"requirement"`
	Status string `json:"status"`
	How    string `json:"how"`
	// Decisions holds the areas of those that meet it.
	Decisions []string `json:"decisions"`
}

// A Slice is one row of the slice register.
type Slice struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	Type         string   `json:"type"`
	Idea         string   `json:"slicing_idea"`
	Model        string   `json:"model"`
	Description  string   `json:"description"`
	DependsOn    []string `json:"depends_on"`
	WriteTargets []string `json:"write_targets"`
	// Delivers holds ids of requirements.
	Delivers []string `json:"delivers"`
	// Acceptance is a check that would fail without the slice. It needs format 2.
	Acceptance string `json:"acceptance,omitempty"`
}

// DecisionID returns the name of a decision, by its index among the architecture and then the UX decisions.
func DecisionID(index int) string { return "D" + strconv.Itoa(index+1) }

// An Entry is a list item with details under it.
type Entry struct {
	Text    string   `json:"text"`
	Details []string `json:"details"`
}

// Entries returns an entry without details for each text.
func Entries(texts []string) []Entry {
	entries := make([]Entry, len(texts))
	for i, text := range texts {
		entries[i].Text = text
	}
	return entries
}

// List returns entries as a markdown list.
func List(entries []Entry) string { return list(entries, markdown.Inline) }

func list(entries []Entry, escape func(string) string) string {
	var lines []string
	for _, e := range entries {
		lines = append(lines, "- "+escape(e.Text))
		for _, detail := range e.Details {
			lines = append(lines, "  - "+escape(detail))
		}
	}
	return strings.Join(lines, "\n")
}
