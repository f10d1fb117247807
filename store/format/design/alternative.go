// Package design owns the *_DESIGN.md format: how an Alternative is written, and
// the edits that put one into a file beside those of earlier runs.
package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// The record formats. The second adds what sections.go writes, a slice's acceptance and the findings.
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

// A Decision with neither an Anchor nor a File is an assumption. File is a path and
// a line number, and Line is the words there.
type Decision struct {
	Area      string `json:"area"`
	Choice    string `json:"choice"`
	Rationale string `json:"rationale"`
	Anchor    string `json:"anchor"`
	Source    string `json:"anchor_source"`
	File      string `json:"file_anchor"`
	Line      string `json:"file_line"`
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

// An Entry is a list item with details under it.
type Entry struct {
	Text    string   `json:"text"`
	Details []string `json:"details"`
}

// block returns the Alternative as number n of a file.
func (a Alternative) block(n int, status string) string {
	text := a.head(n, status) + a.designParts()
	if status == chosen {
		text += a.chosenParts()
		return text + "\n\n" + sealLabel + sealOf(text)
	}
	if len(a.Unresolved) > 0 {
		text += part("Unresolved Findings", List(a.Unresolved))
	}
	return text
}

func (a Alternative) head(n int, status string) string {
	text := strings.Join([]string{
		fmt.Sprintf("### Solution Alternative %d", n),
		"**Date:** " + markdown.Inline(a.Date),
		"**Status:** " + status,
		"**discovery_src_hash:** " + markdown.Inline(a.Hash),
		"**Selector ranking:** " + markdown.Inline(a.Ranking),
		"**requirements_digest:** " + markdown.Inline(a.Digest),
		"**Session:** " + a.Session,
		fmt.Sprintf("**Record format:** %d", max(a.Format, firstFormat)),
	}, "\n")
	if a.Scripted {
		text += "\n\n" + markdown.Scripted
	}
	return text
}

// part returns a section of a block, with the blank line that goes before it.
func part(title, body string) string {
	return "\n\n#### " + title + "\n\n" + cmp.Or(body, "None.")
}

// designParts are those that a draft has too.
func (a Alternative) designParts() string {
	return part("Chosen Solution Description", markdown.Body(a.Description)) +
		part("Architecture Decisions", decisions(a.Architecture)) +
		part("UX Decisions", decisions(a.UX)) +
		a.extendedParts() +
		part("Assumptions", List(Entries(a.Assumptions))) +
		part("Coverage Map", coverageMap(a.Coverage)) +
		part("Change Log", List(Entries(a.ChangeLog)))
}

func (a Alternative) chosenParts() string {
	text := part("Slices (from B2)", a.slicesText()) + part("Verification", List(a.Verification))
	if a.extended() && len(a.Findings) > 0 {
		text += part(findingsTitle, List(a.Findings))
	}
	text += part("Candidates", candidates(a.Candidates))
	if len(a.Comments) > 0 {
		text += part("Comments", List(Entries(a.Comments)))
	}
	return text + part("Audit Trail", List(a.AuditTrail)) + part("Approval", approvals(a.Approvals))
}

func decisions(all []Decision) string {
	var lines []string
	for _, d := range all {
		// The colon goes inside the scrubbed text, so that an area named Status forges no field.
		lines = append(lines,
			"- "+markdown.Inline("**"+strings.Trim(d.Area, "*_ ")+":** "+d.Choice),
			"  - Why: "+markdown.Inline(d.Rationale))
		if d.Anchor != "" {
			lines = append(lines, fmt.Sprintf(`  - Anchor: "%s" (%s)`, markdown.Inline(d.Anchor), markdown.Inline(d.Source)))
		}
		if d.File != "" {
			lines = append(lines, "  - Code: "+markdown.Inline(markdown.Code(d.Line)+" ("+d.File+")"))
		} else if d.Anchor == "" {
			lines = append(lines, "  - Anchor: none, so this decision is an assumption")
		}
	}
	return strings.Join(lines, "\n")
}

// coverageMap is a list because other tools take the first table for the slices.
func coverageMap(rows []Coverage) string {
	entries := make([]Entry, len(rows))
	for i, r := range rows {
		entries[i] = Entry{
			Text:    fmt.Sprintf(`%s (Tier %d, %s): "%s"`, r.ID, r.Tier, r.Source, r.Text),
			Details: []string{r.Status + ": " + r.How},
		}
		for _, area := range r.Decisions {
			entries[i].Details = append(entries[i].Details, "Decision: "+area)
		}
	}
	return List(entries)
}

func candidates(all []Candidate) string {
	entries := make([]Entry, len(all))
	for i, c := range all {
		entries[i].Text = fmt.Sprintf("Rank %d, %s (%s): %s", c.Rank, c.ID, c.Angle, c.Summary)
		if c.Strongest != "" {
			entries[i].Details = []string{"Strongest on: " + c.Strongest, "Gives up: " + c.GivesUp}
		}
	}
	return List(entries)
}

func approvals(all []Approval) string {
	lines := make([]string, len(all))
	for i, a := range all {
		lines[i] = fmt.Sprintf("%s approved by %s at %s via %s; digest of the gate shown: %s", a.Of, a.By, a.At, a.Via, a.Seen)
	}
	return List(Entries(lines))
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
func List(entries []Entry) string {
	var lines []string
	for _, e := range entries {
		lines = append(lines, "- "+markdown.Inline(e.Text))
		for _, detail := range e.Details {
			lines = append(lines, "  - "+markdown.Inline(detail))
		}
	}
	return strings.Join(lines, "\n")
}
