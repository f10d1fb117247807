package solution

import (
	"slices"

	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	designfile "gatehouse/store/format/design"
)

// A result is the Alternative as JSON. docs/files.md describes it, and other
// programs rely on its names, and on an empty list being [] and not null.
type result struct {
	N            int                   `json:"alternative_n"`
	Date         string                `json:"date"`
	Status       string                `json:"status"`
	Hash         string                `json:"discovery_src_hash"`
	Digest       string                `json:"requirements_digest"`
	Scripted     bool                  `json:"scripted"`
	Ranking      string                `json:"selector_ranking_summary"`
	CandidateID  string                `json:"chosen_candidate_id"`
	Candidate    resultCandidate       `json:"chosen_candidate"`
	Coverage     []resultMapping       `json:"coverage_map"`
	ChangeLog    []string              `json:"change_log"`
	Assessment   assessment            `json:"assessment"`
	Slices       []slice               `json:"slices"`
	Verification resultChecks          `json:"verification_metadata"`
	Aggregation  aggregation           `json:"aggregation_metadata"`
	Approvals    []designfile.Approval `json:"approvals"`
	Comments     []gates.Comment       `json:"comments"`
	Superseded   bool                  `json:"supersession_marker_written"`
	// Revision 1 has neither of these.
	Rulings  []string         `json:"rulings,omitzero"`
	Findings []review.Summary `json:"findings,omitzero"`
}

type resultCandidate struct {
	Description  string           `json:"agreed_solution_description"`
	Architecture []resultDecision `json:"architecture_decisions"`
	UX           []resultDecision `json:"ux_decisions"`
	Tests        designTests      `json:"cockburn_gate_results"`
	Confidence   string           `json:"confidence"`
	Assumptions  []string         `json:"assumptions"`
	Anchors      []resultAnchor   `json:"discovery_anchors"`
	ModelUsed    string           `json:"model_used"`
	ModelID      string           `json:"model_id"`
	buildNotes
}

type resultDecision struct {
	Area      string `json:"area"`
	Choice    string `json:"choice"`
	Rationale string `json:"rationale"`
	Anchor    string `json:"discovery_anchor"`
	File      string `json:"file_anchor"`
}

type resultAnchor struct {
	Field   string `json:"field"`
	Excerpt string `json:"excerpt"`
}

type resultMapping struct {
	ID          string   `json:"id"`
	Tier        int      `json:"tier"`
	Source      string   `json:"source"`
	Requirement string   `json:"requirement"`
	Status      string   `json:"status"`
	How         string   `json:"how"`
	Decisions   []string `json:"decisions"`
}

type resultChecks struct {
	Ranking  resultCheck `json:"selector_ranking"`
	Coverage resultCheck `json:"coverage"`
	Slicing  resultCheck `json:"slicing"`
	Final    resultCheck `json:"final_output"`
}

type resultCheck struct {
	Verdict       string              `json:"double_check_verdict"`
	Claims        int                 `json:"claims_checked"`
	Rounds        int                 `json:"rounds_run"`
	Gaps          *int                `json:"gaps_remaining,omitempty"`
	Against       string              `json:"against"`
	Skipped       string              `json:"skipped,omitempty"`
	Flags         string              `json:"flags"`
	Discrepancies []resultDiscrepancy `json:"discrepancies"`
	Advisory      []resultDiscrepancy `json:"advisory"`
}

type resultDiscrepancy struct {
	Claim    string `json:"claim"`
	Issue    string `json:"issue"`
	Citation string `json:"citation"`
}

type aggregation struct {
	Evaluated      int              `json:"candidates_evaluated"`
	Excluded       []resultExcluded `json:"candidates_excluded"`
	DesignRounds   int              `json:"design_rounds"`
	SliceRounds    int              `json:"slice_rounds"`
	Selected       string           `json:"auto_selected_candidate_id"`
	CoverageRounds int              `json:"coverage_rounds"`
	Approved       bool             `json:"design_approved"`
	Pick           string           `json:"user_design_pick"`
	OverrideOfRank bool             `json:"user_override_of_rank"`
	Counts         resultCounts     `json:"reclarification_gate_counts"`
	Overrides      []resultOverride `json:"locked_field_overrides"`
	Assessors      []string         `json:"assessors_run"`
	Disagreements  []string         `json:"disagreements"`
	Rigor          verify.Rigor     `json:"rigor"`
	CloseCall      bool             `json:"ranking_was_close,omitempty"`
}

type resultCounts struct {
	NewInformation   int `json:"category_i"`
	ScopeRefinements int `json:"category_ii"`
	LockedConflicts  int `json:"category_iii"`
}

type resultExcluded struct {
	Candidate string `json:"candidate_id"`
	Reason    string `json:"reason"`
}

type resultOverride struct {
	Assumption string `json:"assumption"`
	resultAnchor
}

func (s *session) result(st stamp) result {
	winner := s.draft.contest.winner()
	checks := s.checks()
	r := result{
		N:           st.n,
		Date:        st.date,
		Status:      "chosen",
		Hash:        winner.Hash,
		Digest:      s.requirementsDigest(),
		Scripted:    s.run.Usage().Scripted,
		Ranking:     s.draft.contest.summary(),
		CandidateID: winner.ID,
		Candidate:   s.resultCandidate(),
		Coverage:    s.draft.resultCoverage(),
		ChangeLog:   s.changeLog(),
		Assessment:  s.plan.assessment,
		Slices:      append([]slice{}, s.plan.Slices...),
		Verification: resultChecks{
			Ranking:  checks.ranking.result(),
			Coverage: checks.coverage.result(),
			Slicing:  checks.slicing.result(),
			Final:    checks.final.result(),
		},
		Aggregation: s.aggregation(),
		Approvals:   s.approvals.recorded(),
		Comments:    append([]gates.Comment{}, s.run.Comments()...),
		Superseded:  st.superseded,
	}
	if s.rev.hasLedger {
		r.Rulings = append([]string{}, s.recordedRulings()...)
		r.Findings = s.ledger.Summaries()
		r.Candidate.buildNotes = s.draft.Design.buildNotes
		r.Candidate.Limits = s.knownLimits()
	}
	return r
}

func (s *session) resultCandidate() resultCandidate {
	d := s.draft
	winner := d.contest.winner()
	modelUsed := "sonnet" // the format's names for the two tiers
	if winner.Tier == llm.Capable {
		modelUsed = "opus"
	}
	return resultCandidate{
		Description:  d.Design.Description,
		Architecture: d.resultDecisions(d.Design.Architecture),
		UX:           d.resultDecisions(d.Design.UX),
		Tests:        d.Design.Tests,
		Confidence:   d.Design.confidence(),
		Assumptions:  s.standingAssumptions(),
		Anchors:      d.resultAnchors(),
		ModelUsed:    modelUsed,
		ModelID:      winner.Model,
	}
}

func (d draft) resultDecisions(decisions []decision) []resultDecision {
	all := []resultDecision{}
	for _, dec := range decisions {
		all = append(all, resultDecision{
			Area:      dec.Area,
			Choice:    dec.Choice,
			Rationale: dec.Rationale,
			Anchor:    d.list.get(dec.Anchor).Text,
			File:      dec.file(),
		})
	}
	return all
}

// resultAnchors returns each statement of a locked field that a decision cites, once.
func (d draft) resultAnchors() []resultAnchor {
	all := []resultAnchor{}
	for _, dec := range d.Design.decisions() {
		r := d.list.get(dec.Anchor)
		anchor := resultAnchor{Field: r.Field, Excerpt: r.Text}
		if isLocked(r) && !slices.Contains(all, anchor) {
			all = append(all, anchor)
		}
	}
	return all
}

func (d draft) resultCoverage() []resultMapping {
	var all []resultMapping
	for _, c := range d.recordedCoverage() {
		all = append(all, resultMapping{
			ID:          c.ID,
			Tier:        c.Tier,
			Source:      c.Source,
			Requirement: c.Text,
			Status:      c.Status,
			How:         c.How,
			Decisions:   c.Decisions,
		})
	}
	return all
}

// result gives a check that did not run as a PASS of no claims in no rounds,
// because the format knows no third verdict. Skipped says why.
func (c checkResult) result() resultCheck {
	r := resultCheck{
		Verdict:       c.Verdict(),
		Claims:        c.Claims,
		Rounds:        c.Rounds,
		Against:       c.Against,
		Skipped:       c.skipped,
		Flags:         c.Flags(),
		Discrepancies: discrepancies(c.Findings()),
		Advisory:      discrepancies(c.Advisory),
	}
	for _, why := range c.Silent {
		r.Discrepancies = append(r.Discrepancies, resultDiscrepancy{Issue: "No verdict: " + why})
	}
	if c.countsGaps {
		r.Gaps = new(len(c.Findings()))
	}
	if c.skipped != "" {
		r.Verdict = "PASS"
	}
	return r
}

func discrepancies(findings []verify.Finding) []resultDiscrepancy {
	all := []resultDiscrepancy{}
	for _, f := range findings {
		all = append(all, resultDiscrepancy{Claim: f.Quote, Issue: f.Issue, Citation: f.Citation})
	}
	return all
}

func (s *session) aggregation() aggregation {
	c := s.draft.contest
	return aggregation{
		Evaluated:      len(usable(c.candidates)),
		Excluded:       c.excluded(),
		DesignRounds:   s.designRounds.count,
		SliceRounds:    s.sliceRounds.count,
		Selected:       c.first().ID,
		CoverageRounds: s.draft.coverage.Rounds,
		Approved:       true,
		Pick:           c.winner().ID,
		OverrideOfRank: c.overruled() || s.draft.origin.overruled(),
		Counts: resultCounts{
			NewInformation:   s.rulings.count(newInformation),
			ScopeRefinements: s.rulings.count(scopeRefinement),
			LockedConflicts:  s.rulings.count(lockedConflict),
		},
		Overrides:     s.rulings.overrides(),
		Assessors:     s.plan.assessorsRun(),
		Disagreements: append([]string{}, s.plan.Disagreements...),
		Rigor:         s.input.Rigor,
		CloseCall:     c.closeCall,
	}
}

func (c contest) excluded() []resultExcluded {
	all := []resultExcluded{}
	for _, cand := range c.candidates {
		if cand.failed() {
			all = append(all, resultExcluded{Candidate: cand.ID, Reason: cand.Failure})
		}
	}
	return all
}

func (all rulings) overrides() []resultOverride {
	overrides := []resultOverride{}
	for _, r := range all.with(overridden) {
		if !isLocked(r.locked) {
			continue
		}
		overrides = append(overrides, resultOverride{
			Assumption:   r.Text,
			resultAnchor: resultAnchor{Field: r.locked.Field, Excerpt: r.locked.Text},
		})
	}
	return overrides
}

func (p plan) assessorsRun() []string {
	if !p.Needed {
		return []string{"assess-first-short-circuit"}
	}
	var ids []string
	for _, a := range p.assessors {
		if !a.failed() {
			ids = append(ids, a.ID)
		}
	}
	return ids
}
