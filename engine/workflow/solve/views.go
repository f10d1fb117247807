package solve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

const changesViewID = "diff"

// views shows the state of the work: while it goes on, at every gate, and at the end.
func (s *session) views() []gates.View {
	var views []gates.View
	if len(s.plans) > 0 {
		views = append(views, s.treeView())
	}
	if len(s.redLines) > 0 {
		views = append(views, s.redLinesView())
	}
	if s.lastOutput != "" {
		views = append(views, gates.View{ID: "output", Title: "Output", Kind: gates.TextView, Text: s.lastOutput})
	}
	for _, a := range slices.Backward(s.attempts) {
		if a.diff != "" {
			title := fmt.Sprintf("Attempt %d", a.n)
			views = append(views, gates.View{ID: "attempt", Title: title, Kind: gates.DiffView, Text: cutDiff(a.diff)})
			break
		}
	}
	if s.whole.Diff != "" {
		views = append(views, gates.View{ID: changesViewID, Title: "All changes", Kind: gates.DiffView, Text: s.whole.Diff})
	}
	return views
}

// closingViews open on the changes. Where there are none, they open on what stood in the way, or on the plans.
func (s *session) closingViews() []gates.View {
	if len(s.plans) == 0 {
		return nil
	}
	views := s.views()
	if at := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == changesViewID }); at >= 0 {
		return slices.Concat(views[at:at+1], views[:at], views[at+1:])
	}
	if s.report != "" {
		return append([]gates.View{s.reportView()}, views...)
	}
	return views
}

func (s *session) reportView() gates.View { return gates.Markdown("report", "Report", s.report) }

func (s *session) redLinesView() gates.View {
	v := gates.Table("red-lines", "Red lines", "#", "Red line", "How", "Now")
	v.Text = "No change may break these rules. Success is: " + s.criterion.Command
	for _, l := range s.redLines {
		v.Add(l.detail(), fmt.Sprint(l.ID), l.Description, l.how(), s.standingOf(l))
	}
	return v
}

func (l *redLine) detail() string {
	from := cmp.Or(l.File, "the defaults")
	if l.Source == fromOperator {
		from = "you"
	}
	var p markdown.Page
	p.Paragraph(l.Description)
	p.Labelled("From:", from)
	p.Fence("sh", l.Check)
	p.Paragraph(l.Note)
	return p.String()
}

// brokenNow reports whether the latest check found a red line broken.
func (s *session) brokenNow(l *redLine) bool {
	if len(s.checks) == 0 {
		return false
	}
	latest := s.checks[len(s.checks)-1]
	// The lines that an undone attempt broke hold again.
	counts := s.tree.attempting() || latest.when == before
	return counts && slices.ContainsFunc(latest.Violations, func(b violation) bool { return b.line == l })
}

// How a red line can stand.
const (
	lineHeld      = "held"
	lineBroken    = "! broken"
	lineUnchecked = "not checked"
)

// standingOf goes by the latest check.
func (s *session) standingOf(l *redLine) string {
	switch {
	case l.neverRan || s.rev.heedsEnvironment && l.awaitsChecker():
		return lineUnchecked
	case s.brokenNow(l):
		return lineBroken
	}
	return lineHeld
}

// tally counts the red lines that hold, and in a clause of its own any that were not checked.
func (s *session) tally() (held, unchecked string) {
	count := map[string]int{}
	for _, l := range s.redLines {
		count[s.standingOf(l)]++
	}
	if count[lineUnchecked] > 0 {
		unchecked = fmt.Sprintf(", %d not checked", count[lineUnchecked])
	}
	return fmt.Sprintf("%d/%d held", count[lineHeld], len(s.redLines)), unchecked
}

// latestAttempt returns nil before the first.
func (s *session) latestAttempt() *attempt {
	if len(s.attempts) == 0 {
		return nil
	}
	return s.attempts[len(s.attempts)-1]
}

// progress says how far through its budget the session is.
func (s *session) progress() string {
	b := s.input.Budget
	text := fmt.Sprintf("Plan %d/%d", s.planCount, b.P)
	inHand := s.plans[len(s.plans)-1]
	switch a := s.latestAttempt(); {
	case a == nil || a.step.plan != inHand:
	case a.isAtObviousFix():
		text += fmt.Sprintf(" · step %d/%d · the obvious fix", a.step.n, len(inHand.steps))
	default:
		text += fmt.Sprintf(" · step %d/%d · round %d/%d · alternative %d/%d", a.step.n, len(inHand.steps), a.round, b.R, a.alt, b.A)
	}
	held, unchecked := s.tally()
	return text + " · red lines " + held + unchecked
}

func (s *session) treeView() gates.View {
	v := gates.Table("tree", "Plans", "State", "Plans, steps and alternatives")
	v.Text = s.progress()
	for _, p := range s.plans {
		v.Add(p.detail(), p.state(), fmt.Sprintf("Plan %d: %s", p.n, p.summary))
		for _, st := range p.steps {
			v.Add(st.detail(), st.state(), fmt.Sprintf("├ Step %d: %s", st.n, st.Description))
			s.addAlternatives(&v, st)
		}
	}
	return v
}

// addAlternatives puts the view's cursor on the one that was tried last.
func (s *session) addAlternatives(v *gates.View, st *step) {
	for r, round := range st.allRounds() {
		for i, alt := range round {
			if alt.attempt != nil && alt.attempt == s.latestAttempt() {
				v.At = len(v.Rows)
			}
			name := fmt.Sprintf("%d.%d", r, i+1)
			if alt.obvious {
				name = "Obvious fix:"
			}
			v.Add(alt.detail(), alt.state(st), "│ └ "+name+" "+alt.Description)
		}
	}
}

func (p *plan) state() string {
	if p.failure != "" {
		return "! failed"
	}
	return ""
}

func (p *plan) detail() string {
	var page markdown.Page
	page.Paragraph(p.summary)
	page.Labelled("Unlike the earlier plans:", p.difference)
	page.Labelled("Given up:", p.failure)
	return page.String()
}

func (st *step) state() string {
	switch st.disposition {
	case fixed:
		return "✓ fixed"
	case failed:
		return "! failed"
	case notRun:
		return "skipped"
	case awaitsYou:
		return "! for you"
	}
	return ""
}

func (st *step) detail() string {
	var atRisk []string
	for _, id := range st.Risk {
		atRisk = append(atRisk, fmt.Sprint(id))
	}
	var p markdown.Page
	p.Paragraph(st.Description)
	p.Labelled("Passes when:", markdown.Code(st.Verification)+" exits 0")
	if st.Proxy {
		p.Paragraph("! Low confidence, because that command could pass without the step being done.")
	}
	p.Labelled("Obvious fix:", st.ObviousFix)
	p.Labelled("Files:", strings.Join(st.Files, ", "))
	p.Labelled("Red lines at risk:", strings.Join(atRisk, " "))
	p.Labelled("! Cannot be undone:", st.Irreversible)
	p.Labelled("Outcome:", st.reason)
	return p.String()
}

func (alt *alternative) state(st *step) string {
	switch a := alt.attempt; {
	case a == nil && alt.pruned != "":
		return "ruled out"
	case a == nil && st.over():
		return "not needed"
	case a == nil:
		return "to try"
	case a.stands:
		return "✓ passed"
	case a.underWay():
		return "● trying"
	}
	return "! undone"
}

func (alt *alternative) detail() string {
	var p markdown.Page
	p.Paragraph(alt.Description)
	p.Labelled("Ruled out by:", alt.pruned)
	if a := alt.attempt; a != nil {
		p.Labelled("Failed:", a.reason)
		p.Labelled("In the model's own words, unverified:", a.said)
		p.Labelled("Learned:", a.learned)
		p.Fence("diff", firstBytes(a.diff, 8000))
		p.Fence("", lastBytes(a.evidence, 2000))
		p.Labelled("Its files are kept in:", a.kept)
	}
	if alt.obvious {
		p.Paragraph("It is " + alt.backing() + ".")
	} else {
		p.Paragraph("It is " + alt.backing() + " for how recent, relevant and reliable that is. The best rated is tried first.")
	}
	return p.String()
}

func (alt *alternative) backing() string {
	if alt.obvious {
		return "the fix that came with the plan, and was not researched or rated"
	}
	return fmt.Sprintf("based on %s, and rated %.0f of 100", cmp.Or(alt.URL, "the repository"), alt.score)
}
