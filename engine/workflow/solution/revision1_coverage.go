package solution

import (
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// completeWinner makes the round's draft from its best candidate.
func (s *session) completeWinner() (verdict, error) {
	return designChecked, s.cover(draft{contest: s.round.contest, requests: s.round.requests}, nil)
}

// mendDesign is a round with no new candidates: the final check's findings go to the draft.
func (s *session) mendDesign() (verdict, error) {
	s.beginDesignRound()
	return designChecked, s.cover(s.draft, s.unfixed)
}

// cover has d completed and its coverage checked, and makes it the session's draft.
func (s *session) cover(d draft, findings []verify.Finding) error {
	s.stage(coverageStage)
	d.list = s.checklist()
	elaborate := func(key string, findings []verify.Finding) (verify.Subject, error) {
		reply, err := judge(s, s.elaboratorTask(key, d, findings))
		if err != nil {
			return verify.Subject{}, err
		}
		d.elaboration = reply.Value
		d.model = reply.Model
		return d.subject(), nil
	}
	subject, err := elaborate(s.round.key+"/elaborate", findings)
	if err != nil {
		return err
	}
	d.coverage, err = s.coverageCheck(d).Run(s.caller, subject, verify.Producer{
		Revise: elaborate,
		Always: true,
		Next:   "The design is revised to close the findings, and fresh checkers look again.",
	})
	// Even if an edit that was sent back cut the check short, the next round starts from d.
	s.draft = d
	return err
}

// An elaboratorBrief has the Current version only to go with Findings about it.
type elaboratorBrief struct {
	Winner   rival
	Others   []rival
	Earlier  string
	Requests []string
	Current  elaboration
	Findings []verify.Finding
}

// A rival is a candidate as the elaborator is shown it.
type rival struct {
	ID     string
	Design design
}

func (c candidate) rival() rival { return rival{ID: c.ID, Design: c.Value.Reply()} }

func (s *session) elaboratorTask(key string, d draft, findings []verify.Finding) agent.Task[elaboration] {
	winner := d.contest.winner()
	losers := d.contest.losers()
	brief := elaboratorBrief{
		Winner:   winner.rival(),
		Earlier:  s.topic.Earlier,
		Requests: d.requests,
		Current:  d.elaboration,
		Findings: findings,
	}
	brief.Current.Design = d.Design.Reply()
	given := []*design{&d.Design, &winner.Value}
	for _, c := range losers {
		brief.Others = append(brief.Others, c.rival())
		given = append(given, &c.Value)
	}
	role := "Completing the design"
	if len(findings) > 0 {
		role = "Revising the design"
	}
	hasEarlier := s.topic.Earlier != ""
	return agent.Task[elaboration]{
		Key:     key,
		Role:    role,
		Purpose: "Completing the design",
		Tier:    llm.Capable,
		Prompt:  prompt("revision1_elaborator", brief),
		Enums: agent.Enums{
			"anchor":         d.list.anchors(),
			"file_anchor":    fileAnchors(given...),
			"requirement":    d.list.ids(),
			"status":         {covered, pulled, added, gap},
			"from_candidate": append([]string{none}, candidateIDs(losers)...),
		},
		Check: func(e *elaboration) []string {
			faults := s.settleDesign(&e.Design, d.list)
			return append(faults, e.settle(d.list, hasEarlier)...)
		},
	}
}

// subject is the draft as the coverage check sees it.
func (d draft) subject() verify.Subject {
	return verify.Subject{
		Artifact: d.text() + d.coverageText(),
		Author:   d.model,
		Faults:   d.admitted(d.list),
		Views:    func(open []verify.Finding) []gates.View { return []gates.View{d.designView(), d.coverageView(open)} },
	}
}

func (s *session) coverageCheck(d draft) verify.Check {
	check := s.newCheck(s.round.key+"/coverage", "Coverage", verify.CheckClass, d.requests)
	check.Rounds = s.rev.rounds.coverage
	check.Against = "every Tier 1, 2 and 3 requirement is met, the Guiding Policy is kept, each anchor supports its decision, and both hard gates pass"
	check.Claims = []verify.Claim{
		{ID: "C1", Text: "No decision, and nothing in the description, breaks the Guiding Policy."},
		{ID: "C2", Text: "Each anchor, be it a requirement or a line of code, really calls for the decision that cites it. A decision marked as an assumption needs none."},
		{ID: hardGatesClaim, Text: "A domain expert would know each part's job from its name, and each part's name, job, data and operations agree."},
		{ID: "C4", Text: "The design adds nothing that the requirements exclude, and no feature that nobody asked for."},
	}
	if len(d.requests) > 0 {
		text := "Each change that the operator asked for is made, unless a later request or a locked field rules it out."
		check.Claims = append(check.Claims, verify.Claim{ID: "C5", Text: text})
	}
	for _, r := range d.list {
		text := "The design itself, and not only its coverage map, meets " + r.ID + "."
		check.Claims = append(check.Claims, verify.Claim{ID: r.ID, Text: text})
	}
	return check
}

// admitted returns what the design itself says is wrong with it.
func (e elaboration) admitted(list checklist) []verify.Finding {
	findings := e.admittedGaps(list)
	for _, t := range e.Design.failedTests() {
		findings = append(findings, verify.Finding{Claim: hardGatesClaim, Issue: t.issue(), By: "the design's own tests"})
	}
	return findings
}

// hardGatesClaim is the id of the claim that both hard gates pass. Code's own findings name it too.
const hardGatesClaim = "C3"
