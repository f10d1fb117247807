package planreview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// A Finding is a fault that a checker found in the plan.
type Finding struct {
	// ID is F1, F2 and so on, through all rounds of a review.
	ID    string       `json:"id"`
	Grade review.Grade `json:"grade"`
	Issue string       `json:"issue"`
	// Quote is words that the plan really has. It is empty if the checker gave none that it does.
	Quote string `json:"quote"`
	Place
	// Citations are in the repository, and code has confirmed them. Unconfirmed is one that it could not.
	Citations   []repo.Passage `json:"citations"`
	Unconfirmed string         `json:"unconfirmed,omitempty"`
	By          string         `json:"by"`
	// Repeats is the id of a finding that was sent in an earlier round, and is not mended.
	Repeats string `json:"repeats,omitempty"`
	Kept    bool   `json:"kept"`
}

// line returns the issue, and what it cites that it does not name itself.
func (f Finding) line() string { return (&review.Finding{Issue: f.Issue, Places: f.Citations}).Line() }

// briefly is line with only the first few citations. The view of findings has them all.
func (f Finding) briefly() string {
	const most = 3
	f.Citations = f.Citations[:min(len(f.Citations), most)]
	return f.line()
}

func linesOf(findings []Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.ID+": "+f.line())
	}
	return lines
}

// evidence returns a line of markdown for each citation, with its first words, and for each caveat.
func (f Finding) evidence() []string {
	var lines []string
	for _, cited := range f.Citations {
		line := markdown.Code(cited.String())
		if at := slices.IndexFunc(cited.Lines, func(code string) bool { return strings.TrimSpace(code) != "" }); at >= 0 {
			line += ": " + markdown.Code(strings.TrimSpace(cited.Lines[at]))
		}
		lines = append(lines, line)
	}
	return append(lines, f.caveats()...)
}

func (f Finding) caveats() []string {
	var lines []string
	if f.Unconfirmed != "" {
		lines = append(lines, "It cites "+markdown.Code(f.Unconfirmed)+", which the program could not find.")
	}
	if f.Repeats != "" {
		lines = append(lines, "It was raised as "+f.Repeats+" in an earlier round.")
	}
	return lines
}

// subject names the finding for somebody who may not be shown it.
func (f Finding) subject() string {
	if f.Kept {
		return "finding " + f.ID
	}
	return fmt.Sprintf("finding %s (“%s”), which the reviewer dropped", f.ID, agent.Shorten(f.Issue, 200))
}

func ruled(findings []Finding, kept bool) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Kept != kept })
}

func (s *session) kept() []Finding    { return ruled(s.findings, true) }
func (s *session) dropped() []Finding { return ruled(s.findings, false) }

func (s *session) allFindings() []Finding { return slices.Concat(s.input.foundBefore(), s.findings) }

// placed returns the findings with their places in a plan. The list is [] in JSON, and never null.
func placed(plan string, findings []Finding) []Finding {
	all := []Finding{}
	if len(findings) == 0 {
		return all
	}
	index := newIndex(plan)
	for _, f := range findings {
		f.Place = index.find(f.Quote, 0)
		all = append(all, f)
	}
	return all
}

// newFindings returns those that the operator has not yet ruled on. They are in the order of
// the plan, so that two checkers' accounts of one fault stand together.
func (s *session) newFindings(opinions []review.Opinion) []Finding {
	settled := slices.Concat(ruled(s.input.foundBefore(), false), s.findings)
	sent := ruled(s.input.foundBefore(), true)
	var fresh []Finding
	for _, o := range opinions {
		for _, found := range o.Found {
			if sameAs(found, settled) != nil {
				s.repeats++
				continue
			}
			if sameAs(found, fresh) != nil {
				continue
			}
			f := Finding{
				Grade: found.Grade, Issue: safetext.Line(found.Issue), Quote: found.Quote, By: o.Checker(),
				Citations: append([]repo.Passage{}, found.Places...), Unconfirmed: found.Unconfirmed,
			}
			if earlier := sameAs(found, sent); earlier != nil {
				f.Repeats = earlier.ID
			}
			fresh = append(fresh, f)
		}
	}
	fresh = placed(s.plan, fresh)
	slices.SortStableFunc(fresh, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	last := lastNumber(s.allFindings())
	for i := range fresh {
		fresh[i].ID = "F" + strconv.Itoa(last+1+i)
	}
	return fresh
}

// sameAs returns the finding that another says it repeats, or has the words of. It is nil if there is none.
func sameAs(found review.Found, findings []Finding) *Finding {
	for i, f := range findings {
		if f.ID != "" && strings.EqualFold(f.ID, found.SameAs) || gates.Letters(f.Issue) == gates.Letters(found.Issue) {
			return &findings[i]
		}
	}
	return nil
}

func lastNumber(findings []Finding) int {
	last := 0
	for _, f := range findings {
		number, _ := strconv.Atoi(strings.TrimPrefix(f.ID, "F"))
		last = max(last, number)
	}
	return last
}
