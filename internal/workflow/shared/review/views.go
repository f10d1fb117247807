package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

var gradeWords = map[Grade]string{Blocks: "must be mended", ShouldMend: "should be mended", OperatorDecides: "yours to decide"}

// Words returns the grade as the operator reads it.
func (g Grade) Words() string { return gradeWords[g] }

var stateWords = map[state]string{
	mended: "mended", mistaken: "withdrawn as mistaken", knownLimit: "a known limit", dismissed: "dismissed",
	lapsed: "about work that was replaced",
}

// standing is the grade of an open finding, and what became of any other.
func (f *Finding) standing() string { return cmp.Or(stateWords[f.state], gradeWords[f.Grade]) }

func (f *Finding) citation() string {
	var cited []string
	if f.Requirement != "" {
		cited = append(cited, f.Requirement)
	}
	for _, place := range f.Places {
		cited = append(cited, place.String())
	}
	return strings.Join(cited, ", ")
}

// Line returns the issue, and what it cites that it does not name itself.
func (f *Finding) Line() string {
	var more []string
	for cited := range strings.SplitSeq(f.citation(), ", ") {
		if !strings.Contains(f.Issue, cited) {
			more = append(more, cited)
		}
	}
	if len(more) == 0 {
		return f.Issue
	}
	return f.Issue + " (" + strings.Join(more, ", ") + ")"
}

// Brief returns the findings as a model is shown them.
func (all Findings) Brief() string {
	var b strings.Builder
	for _, f := range all {
		fmt.Fprintf(&b, "%s [%s, about the %s]: %s\n", f.ID, f.Grade, f.Part, f.Line())
		if f.Quote != "" {
			fmt.Fprintf(&b, "  At the words: %s\n", f.Quote)
		}
		for _, place := range f.Places {
			for i, line := range place.Lines {
				fmt.Fprintf(&b, "  %s:%d: %s\n", place.Path, place.From+i, strings.TrimSpace(line))
			}
		}
		for _, event := range f.history {
			b.WriteString("  " + event + "\n")
		}
	}
	return b.String()
}

// Markdown returns the findings for the operator, each under a heading of that level.
func (all Findings) Markdown(level int) string {
	var p markdown.Page
	for _, f := range all {
		p.Heading(level, f.ID+" · "+f.standing())
		p.Paragraph(f.Issue)
		if f.Quote != "" {
			p.Raw(markdown.Quote(markdown.Inline("**About:** “" + f.Quote + "”")))
		}
		if f.Required != "" {
			p.Raw(markdown.Quote(markdown.Inline("**Required:** “" + f.Required + "”")))
		}
		var items []string
		for _, place := range f.Places {
			items = append(items, strings.TrimSpace(markdown.Code(place.String())+" "+firstWords(place.Lines)))
		}
		if f.Unconfirmed != "" {
			items = append(items, "! It cites "+f.Unconfirmed+", which the program could not find.")
		}
		p.Items(slices.Compact(slices.Concat(items, []string{"Raised by " + f.By + "."}, f.history)))
	}
	return p.String()
}

func firstWords(lines []string) string {
	for _, line := range lines {
		if words := strings.TrimSpace(line); words != "" {
			return markdown.Code(words)
		}
	}
	return ""
}

// closed returns the findings about the work that are no longer open.
func (h *hearing) closed() Findings {
	return h.Ledger.findings.where(func(f *Finding) bool {
		return f.state != open && f.state != lapsed && slices.Contains(h.Parts, f.Part)
	})
}

// findingsView puts first what the operator is being asked about.
func (h *hearing) findingsView() gates.View {
	stoppers := h.stoppers()
	others := h.open().where(func(f *Finding) bool { return !slices.Contains(stoppers, f) })
	var p markdown.Page
	p.Raw(stoppers.Markdown(3))
	writeSilences(&p, h.silences())
	p.Raw(others.Markdown(3))
	if closed := h.closed(); len(closed) > 0 {
		p.Heading(2, "Closed already")
		p.Raw(closed.Markdown(3))
	}
	return gates.Markdown("findings", "Findings", p.String())
}

func writeSilences(p *markdown.Page, reasons []string) {
	for _, why := range reasons {
		p.Heading(3, "No verdict")
		p.Paragraph(why)
		p.Paragraph("A checker that gives no verdict is never counted as a pass.")
	}
}

func (l *Ledger) of(check string) Findings {
	return l.findings.where(func(f *Finding) bool { return f.countsIn(check) })
}

// Standing says in a few words how a check came out. The report is one that Fill returned.
func (l *Ledger) Standing(r verify.Report) string {
	switch {
	case len(r.Silent) > 0 && len(r.Open) == 0:
		return "no verdict"
	case !r.Passed():
		return l.Tally(r)
	case len(l.of(r.Name)) == 0:
		return "passed"
	}
	return "passed, " + l.Tally(r)
}

// Tally counts a check's findings by what became of them.
func (l *Ledger) Tally(r verify.Report) string {
	var words []string
	for _, s := range []state{mended, mistaken, dismissed, knownLimit, open} {
		if n := len(l.of(r.Name).where(func(f *Finding) bool { return f.state == s })); n > 0 {
			words = append(words, fmt.Sprintf("%d %s", n, tallyWords[s]))
		}
	}
	return cmp.Or(strings.Join(words, ", "), "no findings")
}

var tallyWords = map[state]string{mended: "mended", mistaken: "withdrawn", dismissed: "dismissed", knownLimit: "accepted", open: "open"}

// Markdown returns a check's whole report for the operator, with the open findings first.
func (l *Ledger) Markdown(r verify.Report) string {
	var p markdown.Page
	if r.Passed() {
		p.Heading(2, "✓ "+r.Name+" check passed")
	} else {
		p.Heading(2, "! "+r.Name+" check did not pass")
	}
	p.Paragraph(fmt.Sprintf("%s in %s by %s.", r.Found(), gates.Count(r.Rounds, "round"), seatsOf(r)))
	p.Paragraph(r.Caveat())
	writeSilences(&p, r.Silent)
	p.Raw(l.of(r.Name).where(func(f *Finding) bool { return f.state == open }).Markdown(3))
	p.Raw(l.of(r.Name).where(func(f *Finding) bool { return f.state != open }).Markdown(3))
	return p.String()
}

// Checkers says who sat on a report's panel.
func Checkers(r verify.Report) string {
	if r.OwnKind {
		return seatsOf(r) + ", of the same model family as the author"
	}
	return seatsOf(r)
}

func seatsOf(r verify.Report) string {
	var seats []string
	for i, s := range r.Panel {
		seats = append(seats, fmt.Sprintf("the %s (%s)", seatLabel(s.Name), cmp.Or(r.Models[i], "no verdict")))
	}
	return strings.Join(seats, " and ")
}

// A Summary is a finding as other programs read it.
type Summary struct {
	ID       string   `json:"id"`
	Check    string   `json:"check"`
	About    string   `json:"about"`
	Grade    Grade    `json:"grade"`
	State    string   `json:"state"`
	Issue    string   `json:"issue"`
	Citation string   `json:"citation"`
	By       string   `json:"by"`
	History  []string `json:"history"`
}

// Summaries returns every finding of the session.
func (l *Ledger) Summaries() []Summary {
	all := []Summary{}
	for _, f := range l.findings {
		all = append(all, Summary{
			ID: f.ID, Check: f.Check, About: f.Part, Grade: f.Grade, State: string(f.state),
			Issue: f.Issue, Citation: f.citation(), By: f.By, History: append([]string{}, f.history...),
		})
	}
	return all
}
