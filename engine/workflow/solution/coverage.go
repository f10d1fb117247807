package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// An elaboration is the winning candidate, completed to cover every requirement.
type elaboration struct {
	Design    design    `json:"design"`
	Coverage  []mapping `json:"coverage_map" jsonschema:"every requirement once, in order"`
	ChangeLog []string  `json:"change_log" jsonschema:"each change to the winning candidate, and the candidate or requirement that it came from"`
	// Differences is asked for only when an earlier Alternative is in force.
	Differences []string `json:"differences_from_earlier" jsonschema:"how this design differs from the earlier Alternative; empty if you were given none"`
}

type mapping struct {
	Requirement string   `json:"requirement"`
	How         string   `json:"how" jsonschema:"one sentence naming the mechanism that meets it, or why nothing can"`
	Decisions   []string `json:"decisions" jsonschema:"the areas of the decisions that meet it; may be empty"`
	Status      string   `json:"status"`
	From        string   `json:"from_candidate" jsonschema:"for pulled, the candidate it came from; otherwise none"`
}

// The statuses of a mapping.
const (
	covered = "covered"
	pulled  = "pulled"
	added   = "added"
	gap     = "gap"
)

// recorded returns the status as the record spells it.
func (m mapping) recorded() string {
	switch m.Status {
	case pulled:
		return "pulled-from-candidate-" + strings.TrimPrefix(m.From, "c")
	case added:
		return "added-from-Discovery"
	}
	return m.Status
}

// A draft is the design as the operator is asked to approve it.
type draft struct {
	elaboration
	contest contest
	list    checklist
	// requests are those that this draft was made with.
	requests []string
	model    string
	coverage verify.Report
	date     string
}

// gaps returns the requirements that the map says are not met.
func (e elaboration) gaps() []mapping {
	var gaps []mapping
	for _, m := range e.Coverage {
		if m.Status == gap {
			gaps = append(gaps, m)
		}
	}
	return gaps
}

// draftDesign replaces s.draft with this round's, checked for coverage.
func (s *session) draftDesign(key string, next steer) error {
	d := s.draft
	if len(next.findings) == 0 {
		var brief designBrief
		if next.revise {
			brief.Requests = s.requests
			if d.Design.Description != "" { // after a restart there may be no draft yet
				brief.Current = new(d.Design)
			}
		} else if !s.input.Fresh {
			brief.Earlier = s.topic.Earlier
		}
		candidates, err := s.draftCandidates(key, brief)
		if err != nil {
			return err
		}
		d = draft{requests: brief.Requests}
		if d.contest, err = s.rank(key, candidates, brief.Requests); err != nil {
			return err
		}
	}
	s.stage("Coverage")
	d.list = s.thought.Requirements
	elaborate := func(key string, findings []verify.Finding) (verify.Subject, error) {
		return s.elaborate(key, &d, findings)
	}
	subject, err := elaborate(key+"/elaborate", next.findings)
	if err != nil {
		return err
	}
	d.coverage, err = s.coverageCheck(key, d).Run(s.caller, subject, verify.Producer{
		Revise: elaborate, Always: true, Next: "The design is revised to close the findings, and fresh checkers look again.",
	})
	s.draft = d
	return err
}

func (s *session) elaborate(key string, d *draft, findings []verify.Finding) (verify.Subject, error) {
	type rival struct {
		ID     string
		Design design
	}
	winner := d.contest.winner()
	brief := struct {
		Winner   rival
		Others   []rival
		Earlier  string
		Requests []string
		Current  elaboration
		Findings []verify.Finding
	}{Winner: rival{winner.ID, winner.Value.Reply()}, Earlier: s.topic.Earlier, Requests: d.requests, Current: d.elaboration, Findings: findings}
	brief.Current.Design = d.Design.Reply()
	var others []string
	given := []*design{&d.Design}
	for _, c := range usable(d.contest.candidates) {
		given = append(given, &c.Value)
		if c.ID != winner.ID {
			brief.Others, others = append(brief.Others, rival{c.ID, c.Value.Reply()}), append(others, c.ID)
		}
	}
	role := "Completing the design"
	if len(findings) > 0 {
		role = "Revising the design"
	}
	reply, err := judge(s, agent.Task[elaboration]{
		Key: key, Role: role, Tier: llm.Capable, Purpose: "Completing the design",
		Prompt: prompt("elaborator", brief),
		Enums: agent.Enums{
			"anchor": d.list.anchors(), "file_anchor": fileAnchors(given...), "requirement": d.list.ids(),
			"status": {covered, pulled, added, gap}, "from_candidate": append([]string{none}, others...),
		},
		Check: func(e *elaboration) []string {
			return append(s.settleDesign(&e.Design, d.list), e.settle(d.list, s.topic.Earlier != "")...)
		},
	})
	if err != nil {
		return verify.Subject{}, err
	}
	d.elaboration, d.model = reply.Value, reply.Model
	return verify.Subject{
		Artifact: d.Design.markdown(d.list, 2) + d.coverageText(),
		Faults:   d.admitted(), Author: d.model,
		Views: func(open []verify.Finding) []gates.View { return []gates.View{d.designView(), d.coverageView(open)} },
	}, nil
}

// settle puts the coverage map in the checklist's order, and returns its faults.
func (e *elaboration) settle(list checklist, hasEarlier bool) agent.Faults {
	var faults agent.Faults
	ids := list.ids()
	var got []string
	for _, m := range e.Coverage {
		got = append(got, m.Requirement)
		where := "the coverage of " + m.Requirement
		faults.Need(where, "how", m.How)
		if m.Status == pulled && m.From == none {
			faults.Addf("%s is pulled, but names no candidate", where)
		}
		for _, area := range m.Decisions {
			if !slices.ContainsFunc(e.Design.decisions(), func(d decision) bool { return strings.EqualFold(d.Area, area) }) {
				faults.Addf("%s names the decision %q, which is not the area of any decision", where, area)
			}
		}
	}
	faults.Once("coverage_map", ids, got)
	slices.SortStableFunc(e.Coverage, func(a, b mapping) int { return slices.Index(ids, a.Requirement) - slices.Index(ids, b.Requirement) })
	if !hasEarlier {
		e.Differences = nil
	} else if len(e.Differences) == 0 {
		faults.Addf("differences_from_earlier is empty; say what differs from the earlier Alternative, or that nothing does")
	}
	return faults
}

// admitted returns what the design itself says is wrong with it.
func (d draft) admitted() (findings []verify.Finding) {
	for _, m := range d.Coverage {
		if m.Status == gap {
			issue := fmt.Sprintf("The design does not cover %q: %s", d.list.get(m.Requirement).Words(), m.How)
			findings = append(findings, verify.Finding{Claim: m.Requirement, Citation: m.Requirement, Issue: issue, By: "the coverage map"})
		}
	}
	for _, issue := range d.Design.failedTests() {
		findings = append(findings, verify.Finding{Claim: "C3", Issue: issue, By: "the design's own tests"})
	}
	return findings
}

func (s *session) coverageCheck(key string, d draft) verify.Check {
	check := s.newCheck(key+"/coverage", "Coverage", verify.CheckClass, d.requests)
	check.Against = "every Tier 1, 2 and 3 requirement is met, the Guiding Policy is kept, each anchor supports its decision, and both hard gates pass"
	check.Claims = verify.Claims(
		"No decision, and nothing in the description, breaks the Guiding Policy.",
		"Each anchor, be it a requirement or a line of code, really calls for the decision that cites it. A decision marked as an assumption needs none.",
		"A domain expert would know each part's job from its name, and each part's name, job, data and operations agree.",
		"The design adds nothing that the requirements exclude, and no feature that nobody asked for.",
	)
	if len(d.requests) > 0 {
		check.Claims = append(check.Claims, verify.Claim{ID: "C5", Text: "Each change that the operator asked for is made, unless a later request or a locked field rules it out."})
	}
	for _, r := range d.list {
		check.Claims = append(check.Claims, verify.Claim{ID: r.ID, Text: "The design itself, and not only its coverage map, meets " + r.ID + "."})
	}
	return check
}

func (s *session) approveDesign(key string) error {
	s.stage("Design")
	if err := s.writeDraft(key); err != nil {
		return err
	}
	answer, err := engine.Ask(s.run, key+"/approval", s.designGate())
	if err != nil {
		return err
	}
	s.designRounds.log = append(s.designRounds.log, roundLine(s.designRounds.count, answer))
	switch answer.Choice() {
	case approve:
		s.approvals.design = answer
	case requestChanges:
		return s.requestChanges(answer.Feedback())
	case reRoll:
		return &sentBack{}
	}
	return nil
}

func roundLine(round int, answer gates.Answer) string {
	line := fmt.Sprintf("round %d → %s%s", round, answer.Choice(), answer.Mark())
	if answer.Text != "" {
		line += `, with feedback "` + answer.Text + `"`
	}
	return line
}

// approvals holds the latest of each kind.
type approvals struct {
	design, slices gates.Answer
}
