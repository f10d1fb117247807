package solution

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

func (s *session) designGate() gates.Gate {
	d := s.draft
	hardGates := gates.Fact{Label: "Hard gates", Value: "both pass"}
	if n := len(d.Design.failedTests()); n > 0 {
		hardGates.Value, hardGates.Warning = fmt.Sprintf("%d of 2 fail", n), true
	}
	facts := []gates.Fact{
		{Label: "Mapped", Value: fmt.Sprintf("%d of %d requirements", len(d.list)-d.gaps(), len(d.list)), Warning: d.gaps() > 0},
		d.coverage.Fact(), hardGates,
		{Label: "Assumptions", Value: fmt.Sprint(len(d.Design.assumptions()))},
		{Label: "Confidence", Value: d.Design.confidence()},
	}
	facts = append(facts, d.coverage.KinFacts()...)
	if s.grounding.Off != "" {
		facts = append(facts, gates.Fact{Label: "Repository", Value: "not seen", Warning: true})
	}
	if c := d.contest; c.ranked() && !c.check.Passed() {
		facts = append(facts, c.check.Fact())
	}
	if all, ok := len(d.contest.candidates), len(usable(d.contest.candidates)); ok < all {
		facts = append(facts, gates.Fact{Label: "Candidates", Value: fmt.Sprintf("%d of %d failed", all-ok, all), Warning: true})
	}
	if n := len(s.thought.Warnings); n > 0 {
		facts = append(facts, gates.Fact{Label: "Not read", Value: gates.Count(n, "section") + "; see Checks", Warning: true})
	}
	checks := checksView(s.checks().ofDesign())
	checks.Text = s.warningsText() + checks.Text
	return gates.Gate{
		Kind: "design-approval", Approval: true, Tracks: "design",
		Title: gates.Titled("Approve this design?", s.designRounds.count),
		Why:   "Nothing is sliced or recorded as chosen until you approve.",
		Facts: facts,
		Choices: []gates.Choice{
			{ID: approve, Label: "Approve, and go on to slices", Next: "The design is cut into slices, which you approve next."},
			{ID: requestChanges, Label: "Request changes", NeedsText: true, Feedback: true, Prompt: "What should change in the design?", Next: "New candidates start from this draft and your notes."},
			{ID: reRoll, Label: "Re-roll with fresh candidates", Next: "New candidates see neither this draft nor your notes."},
		},
		Views: []gates.View{d.designView(), d.coverageView(d.coverage.Open), s.trace(false), s.changesView(), d.contest.view(d.list), checks},
	}
}

func (s *session) sliceGate() gates.Gate {
	p := s.plan
	g := gates.Gate{
		Kind: "slice-approval", Approval: true, Tracks: "slices",
		Title: gates.Titled("Approve these slices?", s.sliceRounds.count),
		Why:   "The slices set the order in which the design gets built.",
		Facts: []gates.Fact{{Label: "Slices", Value: "none needed"}},
		Choices: []gates.Choice{
			{ID: approve, Label: "Approve the slices", Next: "Any assumptions are settled, then a final check runs and the design is recorded."},
			{ID: requestChanges, Label: "Request changes", NeedsText: true, Feedback: true, Prompt: "What should change in the slices?", Next: "The same design is sliced again, from this plan and your notes."},
			{ID: reRoll, Label: "Re-roll the slices", Next: "The same design is sliced afresh, without this plan or your notes."},
		},
		Views: []gates.View{p.view(), s.draft.designView()},
	}
	var unresolved []gates.Fact
	for _, c := range s.checks().ofDesign() {
		if c.escalated() {
			unresolved = append(unresolved, c.Fact())
		}
	}
	if !p.Needed {
		g.Title, g.Facts = gates.Titled("Build it in one piece?", s.sliceRounds.count), append(g.Facts, unresolved...)
		return g
	}
	capable := 0
	for _, sl := range p.Slices {
		if sl.Agent == moreCapable {
			capable++
		}
	}
	g.Facts = []gates.Fact{
		{Label: "Slices", Value: fmt.Sprint(len(p.Slices))}, p.check.Fact(),
		{Label: "Stronger model", Value: "for " + gates.Count(capable, "slice")}, {Label: "Confidence", Value: p.confidence()},
	}
	if n := len(order(p.Slices).Clashes()); n > 0 {
		g.Facts = append(g.Facts, gates.Fact{Label: "Written in no order", Value: gates.Count(n, "file") + "; see Graph", Warning: true})
	}
	g.Facts = slices.Concat(g.Facts, p.check.KinFacts(), unresolved)
	g.Views = []gates.View{p.view(), gates.Graph(order(p.Slices)), s.trace(true), p.reasoningView(), s.draft.designView(), checksView(s.checks().beforeFinal())}
	return g
}

func (r ruling) conflictText() string {
	return fmt.Sprintf("### The design assumes\n\n%s\n\n### The %s says\n\n%s\n\n%s\n\n",
		quote(r.Text), markdown.Inline(r.locked.Section()), quote(r.locked.InContext()), markdown.Inline(r.Reason))
}

func (s *session) conflictGate(r ruling) gates.Gate {
	return gates.Gate{
		Kind:  "locked-conflict",
		Title: "An assumption contradicts a locked field",
		Why:   "Both cannot hold, and only you can say which gives way.",
		Facts: []gates.Fact{{Label: "Conflict", Value: fmt.Sprintf("%d of at most %d", s.rulings.count(lockedConflict)+1, maxConflicts)}},
		Choices: []gates.Choice{
			{ID: "revise", Label: "Stop, and revise the locked field", Next: "The session ends, and its draft is taken out of the design file."},
			{ID: "reject", Label: "Reject the assumption", Next: "The locked field stands. The final check looks for anything that still relies on the assumption."},
			{ID: "override", Label: "Override the locked field", Next: "The assumption stands for this design, and the record says so. The field is not edited."},
		},
		Views: []gates.View{gates.Markdown("conflict", "Conflict", r.conflictText()), s.draft.designView()},
	}
}

func (a assumption) text() string {
	category := "New information"
	if a.Category == scopeRefinement {
		category = "Refines the scope"
	}
	return fmt.Sprintf("### %s · %s\n\n%s\n\n%s. %s\n\n", a.ID, markdown.Inline(a.Question), quote(a.Text), category, markdown.Inline(a.Reason))
}

func assumptionsView(all ...assumption) gates.View {
	var b strings.Builder
	for _, a := range all {
		b.WriteString(a.text())
	}
	return gates.Markdown("assumptions", "Assumptions", b.String())
}

func (s *session) assumptionsGate(open []assumption) gates.Gate {
	why := "The design and its slices rest on these guesses. What you keep or replace goes into the Q&A of " + path.Base(s.input.Thought) + " as a requirement."
	if s.input.Surface == Standalone {
		why = "The design and its slices rest on these guesses. What you keep or replace goes into the result; no file is changed."
	}
	return gates.Gate{
		Kind: "assumptions", Title: fmt.Sprintf("Are these assumptions right? · %d in all", len(open)), Why: why,
		Choices: []gates.Choice{
			{ID: "accept-all", Label: "Accept them all", Next: "Each is kept as it is written here."},
			{ID: "review", Label: "Review some of them", Next: "You pick which, then keep or replace each."},
		},
		Views: []gates.View{assumptionsView(open...), s.draft.designView()},
	}
}

func pickGate(open []assumption) gates.Gate {
	g := gates.Gate{
		Kind: "assumption-pick", Multiple: true, Title: "Which do you want to review?",
		Why: "Those that you do not pick are kept as they are written.", Views: []gates.View{assumptionsView(open...)},
	}
	for _, a := range open {
		g.Choices = append(g.Choices, gates.Choice{ID: a.ID, Label: a.ID + " " + agent.Shorten(a.Question, 70), Next: "You keep or replace it next."})
	}
	return g
}

func assumptionGate(a assumption, n, of int) gates.Gate {
	return gates.Gate{
		Kind: "assumption", Title: fmt.Sprintf("Keep this assumption? · %d of %d", n, of), Why: "You picked it for review.",
		Choices: []gates.Choice{
			{ID: "keep", Label: "Keep it", Next: "It is kept as it is written here."},
			{ID: "other", Label: "Replace it with my own answer", NeedsText: true, Prompt: agent.Shorten(a.Question, 200), Next: "Your words are kept in its place."},
		},
		Views: []gates.View{assumptionsView(a)},
	}
}

func (s *session) replacementGate(changed []ruling) gates.Gate {
	var b strings.Builder
	for _, r := range changed {
		fmt.Fprintf(&b, "### %s\n\nThe design assumed:\n\n%s\n\nYou said:\n\n%s\n\n", markdown.Inline(r.Question), quote(r.Text), quote(r.answer.Text))
	}
	return gates.Gate{
		Kind: "replacement", Title: "Does the design need to change?", Why: "You approved it before you replaced what it assumed.",
		Choices: []gates.Choice{
			{ID: "continue", Label: "No, go on to the final check", Next: "The checkers are told your answers, and look for anything that contradicts them."},
			{ID: "send-back", Label: "Yes, send it back", Next: "Your answers become requested changes. You approve the design and its slices again."},
		},
		Views: []gates.View{gates.Markdown("replacements", "Your answers", b.String()), s.draft.designView()},
	}
}
