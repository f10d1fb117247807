package export

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/store"
	"gatehouse/store/format/design"
	"gatehouse/store/format/madr"
	"gatehouse/store/format/markdown"
)

func (s source) adr() map[string]string {
	r := madr.Record{
		Title:          s.title(),
		Date:           s.Date,
		DecisionMakers: s.lastApprover(),
		Scripted:       s.Scripted,
		Context:        s.adrContext(),
		Drivers:        s.from("Guiding Policy"),
		Options:        s.adrOptions(),
		Chosen:         s.title(),
		Because:        "it covers the requirements, and was approved",
		Details:        s.adrDetails(),
		Neutral:        labelled("existing behaviour changes: ", s.BehaviourChanges),
		Confirmation:   s.adrConfirmation(),
		More:           s.adrMore(),
	}
	if len(s.Candidates) > 1 {
		r.Because = "it was ranked first, and was approved once it had been completed: " + s.Ranking
	}
	for _, c := range s.Candidates {
		if c.Rank != 1 {
			continue
		}
		winner := adrOption(c)
		r.Chosen = winner.Title
		r.Good = winner.Good
		if c.GivesUp != "" {
			r.Bad = []string{"of what it gave up as a candidate, before it was completed: " + c.GivesUp}
		}
	}
	r.Bad = append(r.Bad, labelled("of a known limit: ", s.KnownLimits)...)
	return map[string]string{s.adrPath(): r.Text()}
}

// adrPath finds an earlier export of this Alternative. A later one gets a record of its own.
func (s source) adrPath() string {
	for _, name := range s.entries(madr.Folder) {
		f, err := store.ReadText(filepath.Join(s.root, madr.Folder, name))
		if err == nil && holds(f.Text, s.plainOrigin()) {
			return path.Join(madr.Folder, name)
		}
	}
	nextFree := madr.Names(s.root, madr.Folder, s.slug())
	return nextFree(1)
}

func (s source) lastApprover() string {
	if len(s.Approvals) == 0 {
		return ""
	}
	return s.Approvals[len(s.Approvals)-1].By
}

func (s source) adrContext() string {
	context := strings.Join(s.from("Problem", "Desired Outcome"), "\n\n")
	if caveat := s.caveat(); caveat != "" {
		return "**" + caveat + "**\n\n" + context
	}
	return context
}

func (s source) adrOptions() []madr.Option {
	if len(s.Candidates) == 0 {
		return []madr.Option{{Title: s.title(), About: s.opening()}}
	}
	var options []madr.Option
	for _, c := range s.Candidates {
		options = append(options, adrOption(c))
	}
	return options
}

func adrOption(c design.Candidate) madr.Option {
	o := madr.Option{Title: fmt.Sprintf("Candidate %s: %s", c.ID, c.Angle), About: c.Summary}
	if c.Strongest != "" {
		o.Good = []string{"it is strongest on " + c.Strongest}
		o.Bad = []string{"of what it gives up: " + c.GivesUp}
	}
	return o
}

// adrDetails marks its lists with asterisks, as the rest of a MADR file does.
func (s source) adrDetails() string {
	var p markdown.Page
	p.Raw(s.Description)
	s.decisions(&p)
	s.sketches(&p)
	return strings.ReplaceAll("\n"+p.String(), "\n- ", "\n* ")
}

func (s source) adrConfirmation() string {
	work := s.work()
	verification := work[len(work)-1]
	paragraphs := []string{verification.Description}
	for _, sl := range work {
		if sl.Acceptance != "" {
			paragraphs = append(paragraphs, "Acceptance of "+sl.ID+": "+sl.Acceptance)
		}
	}
	return strings.Join(slices.Concat(paragraphs, labelled("Test: ", s.TestPlan), s.from("Metrics")), "\n\n")
}

func (s source) adrMore() []string {
	more := []string{s.origin()}
	for _, a := range s.Approvals {
		more = append(more, fmt.Sprintf("%s approved by %s at %s via %s.", a.Of, a.By, a.At, a.Via))
	}
	return slices.Concat(more,
		labelled("It assumes: ", s.Assumptions),
		labelled("Failure and rollback: ", s.FailureAndRollback),
		labelled("Rejected: ", s.RejectedAlternatives))
}
