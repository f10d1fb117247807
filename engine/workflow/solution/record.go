package solution

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	designfile "gatehouse/store/format/design"
)

// alternative returns the draft as the design file records it.
func (s *session) alternative(date string) designfile.Alternative {
	d := s.draft
	a := designfile.Alternative{
		Format:       s.rev.recordFormat,
		Session:      s.run.Session(),
		Date:         date,
		Hash:         d.contest.winner().Hash,
		Digest:       s.requirementsDigest(),
		Ranking:      d.contest.summary(),
		Scripted:     s.run.Usage().Scripted,
		Description:  d.Design.Description,
		Architecture: d.recordedDecisions(d.Design.Architecture),
		UX:           d.recordedDecisions(d.Design.UX),
		Assumptions:  s.standingAssumptions(),
		ChangeLog:    s.changeLog(),
		Coverage:     d.recordedCoverage(),

		Sketches:             d.Design.recordedSketches(),
		BehaviourChanges:     d.Design.Changes,
		FailureAndRollback:   d.Design.Failure,
		RejectedAlternatives: d.Design.Rejected,
		KnownLimits:          s.knownLimits(),
		TestPlan:             d.Design.TestPlan,
		Rulings:              s.recordedRulings(),
		HandEdits:            s.handEdits[s.discardedEdits:],
	}
	for _, c := range s.checks().ofDesign() {
		if c.escalated() {
			a.Unresolved = append(a.Unresolved, c.unresolvedEntry())
		}
	}
	return a
}

// chosenAlternative adds the slices, and the history of how the draft came to be chosen.
func (s *session) chosenAlternative(date string) designfile.Alternative {
	a := s.alternative(date)
	a.KnownLimits = append(s.undeliveredLimits(), a.KnownLimits...)
	a.SlicingRationale = s.plan.Rationale
	a.Slices = s.plan.recorded()
	a.Verification = s.verification()
	a.AuditTrail = s.auditTrail()
	a.Findings = s.recordedFindings()
	a.Candidates = s.draft.rivals().recorded()
	a.Comments = agent.Lines(s.run.Comments())
	a.Approvals = s.approvals.recorded()
	return a
}

func (d design) recordedSketches() []designfile.Sketch {
	var all []designfile.Sketch
	for _, sk := range d.Sketches {
		all = append(all, designfile.Sketch(sk))
	}
	return all
}

// knownLimits adds to the design's own the findings that were approved with it.
func (s *session) knownLimits() []string {
	return append(slices.Clip(s.draft.Design.Limits), s.ledger.Limits(designPart, slicesPart)...)
}

// recordedRulings are the answers from before drafting, the changes that the draft was asked for, and
// what the operator said of findings and of requirements that a request or an assumption was against.
func (s *session) recordedRulings() []string {
	var lines []string
	for _, r := range s.answers {
		lines = append(lines, r.answerLine())
	}
	for n, request := range s.draft.requests {
		lines = append(lines, fmt.Sprintf("Requested change %d: %s", n+1, oneLine(request)))
	}
	conflicts := s.rulings.where(func(r ruling) bool { return r.outcome == overridden || r.outcome == rejected })
	return slices.Concat(lines, s.picks.lines(), conflicts.untagged().lines(), s.ledger.Rulings())
}

// recordedFindings puts first those that still stand.
func (s *session) recordedFindings() []designfile.Entry {
	var entries []designfile.Entry
	all := s.ledger.Summaries()
	for _, outcome := range findingOutcomes {
		for _, f := range all {
			if f.State == outcome.state {
				entries = append(entries, findingEntry(f, outcome.words))
			}
		}
	}
	return entries
}

// findingOutcomes leaves out a finding about work that was replaced.
var findingOutcomes = []struct{ state, words string }{
	{state: "open", words: "still open"},
	{state: "known_limit", words: "left as a known limit"},
	{state: "dismissed", words: "dismissed"},
	{state: "mended", words: "mended"},
	{state: "mistaken", words: "withdrawn as mistaken"},
}

// findingEntry keeps of a finding's history what the operator did, and how it ended. The journal has the rest.
func findingEntry(f review.Summary, outcome string) designfile.Entry {
	const ending = 2 // the author's last word, and the checker's
	e := designfile.Entry{Text: fmt.Sprintf("**%s, %s:** %s", f.ID, outcome, f.Issue)}
	history := slices.Compact(f.History)
	for i, event := range history {
		if i >= len(history)-ending || strings.HasPrefix(event, "The operator") {
			e.Details = append(e.Details, event)
		}
	}
	origin := fmt.Sprintf("Raised by %s in the %s check", f.By, strings.ToLower(f.Check))
	if f.Citation != "" {
		origin += ", citing " + f.Citation
	}
	e.Details = append(e.Details, origin+".")
	return e
}

func (d draft) recordedDecisions(decisions []decision) []designfile.Decision {
	var all []designfile.Decision
	for _, dec := range decisions {
		anchor := d.list.get(dec.Anchor)
		all = append(all, designfile.Decision{
			Area:       dec.Area,
			Choice:     dec.Choice,
			Rationale:  dec.Rationale,
			Anchor:     anchor.Text,
			Source:     anchor.Source,
			File:       dec.file(),
			Line:       d.Design.Lines[dec.File],
			ByOperator: dec.ByHand,
		})
	}
	return all
}

func (d draft) recordedCoverage() []designfile.Coverage {
	var all []designfile.Coverage
	for _, m := range d.Coverage {
		r := d.list.get(m.Requirement)
		all = append(all, designfile.Coverage{
			ID:        r.ID,
			Tier:      r.Tier,
			Source:    r.Source,
			Text:      r.Text,
			Status:    m.recorded(),
			How:       m.How,
			Decisions: m.Decisions,
		})
	}
	return all
}

func (s *session) changeLog() []string {
	log := append([]string{}, s.draft.ChangeLog...)
	for _, difference := range s.draft.Differences {
		log = append(log, fmt.Sprintf("Compared with Alternative %d: %s", s.topic.EarlierN, difference))
	}
	return log
}

// standingAssumptions leaves out what the operator rejected, and puts their words
// in place of what they replaced. The audit trail keeps the originals.
func (s *session) standingAssumptions() []string {
	standing := []string{}
	for _, text := range s.assumptions() {
		r, _ := s.rulings.on(text)
		if r.outcome == rejected || slices.Contains(standing, text) {
			continue
		}
		if r.outcome == replaced {
			text = r.Question + " " + r.answer.Text
		}
		standing = append(standing, text)
	}
	return standing
}

func (p plan) recorded() []designfile.Slice {
	var all []designfile.Slice
	for _, sl := range p.Slices {
		all = append(all, designfile.Slice{
			ID:           sl.ID,
			Name:         sl.Name,
			Type:         sl.Type,
			Idea:         sl.Idea,
			Model:        sl.Agent,
			Description:  sl.Description,
			Acceptance:   sl.Acceptance,
			DependsOn:    sl.DependsOn,
			WriteTargets: sl.WriteTargets,
			Delivers:     sl.Delivers,
		})
	}
	return all
}

func (a approvals) recorded() []designfile.Approval {
	return []designfile.Approval{recordedApproval("Design", a.design), recordedApproval("Slices", a.slices)}
}

func recordedApproval(of string, answer gates.Answer) designfile.Approval {
	return designfile.Approval{
		Of:   of,
		By:   cmp.Or(answer.By, "an unknown account"),
		At:   answer.At.UTC().Format(time.RFC3339),
		Via:  answer.Via,
		Seen: answer.Gate,
	}
}

// recorded returns the candidates, best first, each with its opening paragraph.
func (c contest) recorded() []designfile.Candidate {
	ranked := c.ranking.Ranked
	if !c.ranked() {
		ranked = []rank{{Candidate: c.winner().ID, Rank: 1}}
	}
	var all []designfile.Candidate
	for _, r := range ranked {
		cand := c.candidate(r.Candidate)
		all = append(all, designfile.Candidate{
			ID:        cand.ID,
			Rank:      r.Rank,
			Angle:     cand.Variation,
			Summary:   cand.Value.opening(),
			Strongest: words(r.StrongestOn),
			GivesUp:   r.TradeOffs,
		})
	}
	return all
}

func (s *session) verification() []designfile.Entry {
	var entries []designfile.Entry
	for _, c := range s.checks().all() {
		entries = append(entries, c.entry())
	}
	if s.checksAreOutdated() {
		entries = append(entries, designfile.Entry{Text: outdatedChecks})
	}
	rigor := fmt.Sprintf("Rigor tier: %s (%s)", s.input.Rigor, s.input.RigorOrigin)
	return append(entries, designfile.Entry{Text: rigor})
}

func (c checkResult) entry() designfile.Entry {
	if c.skipped != "" {
		return designfile.Entry{Text: c.label + ": not run, because " + c.skipped}
	}
	verdict := c.Verdict()
	if c.countsGaps {
		verdict += ", " + gates.Count(len(c.Findings()), "gap")
	}
	e := designfile.Entry{
		Text: fmt.Sprintf("%s: %s (%s) — %s (claims_checked: %d, rounds: %d)",
			c.label, c.Class, c.Flags(), verdict, c.Claims, c.Rounds),
		Details: []string{"Panel: " + c.panel()},
	}
	for _, answer := range c.Decisions {
		e.Details = append(e.Details, c.decisionLead()+answer.Choice()+answer.Mark())
	}
	for _, line := range c.Unresolved() {
		e.Details = append(e.Details, "Unresolved: "+line)
	}
	if c.ledger != nil { // the record has each finding under a heading of its own
		e.Details = append(e.Details, "Findings: "+c.ledger.Tally(c.Report))
		return e
	}
	for _, f := range c.Advisory {
		e.Details = append(e.Details, "Advisory: "+f.Line())
	}
	return e
}

// decisionLead goes before what the operator chose when the check stopped. Format 1 has one wording.
func (c checkResult) decisionLead() string {
	if c.ledger != nil && c.Passed() {
		return "It passed only after the operator had been asked, and had chosen "
	}
	return "It did not pass, and the operator chose "
}

// unresolvedEntry is for a draft, where format 2 shows it in sight and so in plain words.
func (c checkResult) unresolvedEntry() designfile.Entry {
	if c.ledger == nil {
		return c.entry()
	}
	text := fmt.Sprintf("The %s check did not pass, and the operator went on despite this:", strings.ToLower(c.Name))
	return designfile.Entry{Text: text, Details: c.Unresolved()}
}

func (s *session) auditTrail() []designfile.Entry {
	trail := []designfile.Entry{
		s.draft.contest.entry(),
		{Text: fmt.Sprintf("Design rounds: %d", s.designRounds.count), Details: s.designRounds.log},
		s.selectionEntry(),
		{Text: fmt.Sprintf("Slice rounds: %d", s.sliceRounds.count), Details: s.sliceRounds.log},
		s.assumptionsEntry(),
		{Text: s.caller.Sight(s.grounding)},
	}
	if origin := s.draft.origin; origin.ranked() && s.draft.contest.winner().Reworked != nil {
		first := origin.entry()
		first.Text = "Before the changes that were requested: " + first.Text
		trail = slices.Insert(trail, 0, first)
	}
	return append(trail, designfile.Entries(s.fileLog)...)
}

func (c contest) entry() designfile.Entry {
	e := designfile.Entry{Text: "Selector evaluated " + gates.Count(len(usable(c.candidates)), "candidate")}
	if c.identical() {
		e.Text = "The candidates were identical, so nothing was ranked or selected"
	} else if !c.ranked() {
		e.Text = "One candidate was designed, so nothing was ranked or selected"
	}
	for _, cand := range c.candidates {
		e.Details = append(e.Details, c.fate(cand))
	}
	return e
}

// fate says what became of a candidate.
func (c contest) fate(cand candidate) string {
	if cand.failed() {
		return fmt.Sprintf("%s (%s) was left out: %s", cand.ID, cand.Variation, cand.Failure)
	}
	line := fmt.Sprintf("%s (%s, %s)", cand.ID, cand.Variation, cand.Model)
	if cand.twin != "" {
		return line + ": identical to " + cand.twin
	}
	for _, r := range c.ranking.Ranked {
		if r.Candidate == cand.ID {
			return line + fmt.Sprintf(": rank %d, strongest on %s. %s", r.Rank, r.StrongestOn, r.TradeOffs)
		}
	}
	return line
}

func (s *session) selectionEntry() designfile.Entry {
	d := s.draft
	selected := "Auto-selected: rank-1 candidate"
	if d.contest.identical() {
		selected = "Taken forward: the first of the identical candidates,"
	} else if !d.contest.ranked() {
		selected = "Taken forward: the only candidate,"
	}
	if d.contest.overruled() {
		selected = "Taken by the operator in place of the rank-1 candidate:"
	}
	return designfile.Entry{Text: fmt.Sprintf("%s %s, completed by %s; coverage rounds: %d; design approved at round %d",
		selected, d.contest.winner().ID, d.model, d.coverage.Rounds, s.designRounds.count)}
}

// assumptionsEntry says in format 2 what the three numerals stand for.
func (s *session) assumptionsEntry() designfile.Entry {
	if !s.rev.hasLedger {
		return s.rulings.entry()
	}
	e := s.rulings.untagged().entry()
	e.Text += ". These count the assumptions put to the operator that (i) added information, " +
		"(ii) refined the scope or (iii) contradicted a fixed requirement"
	return e
}

func (all rulings) entry() designfile.Entry {
	e := designfile.Entry{Text: fmt.Sprintf("Re-clarification gate: %d (i), %d (ii), %d (iii)",
		all.count(newInformation), all.count(scopeRefinement), all.count(lockedConflict))}
	for _, r := range all {
		e.Details = append(e.Details, r.line())
	}
	return e
}
