// Package verify owns independent checking: panels of checkers sized by the rigor
// dial, their rounds, and the gate that opens when they are not satisfied. It
// fails closed: only a valid, clean verdict from every binding checker is a pass.
package verify

import (
	"fmt"
	"maps"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// A Check says what is checked, against what, and by whom.
type Check struct {
	Key string
	// Name is for people, such as "Coverage".
	Name  string
	Class Class
	Rigor Rigor
	// Panel holds the seats that the session's revision gives this class at this rigor.
	// Nil stands for those of Rigor.Panel.
	Panel []Seat
	// Rounds is how many the checkers get before the operator is asked.
	Rounds int
	// Sources is the prompt text that gives the ground truth, and that the producer's
	// prompt starts with too. Asked adds what the operator has asked for since.
	Sources, Asked string
	Against        string
	Claims         []Claim
	// Cited gives the words behind an id that a finding may cite.
	Cited map[string]string
	// Earlier findings, from a check that the operator sent back, start out open.
	Earlier []Finding
}

// A Claim is one thing that every checker must test.
type Claim struct{ ID, Text string }

// A Subject is one version of the thing being checked.
type Subject struct {
	// Artifact is all that a checker sees of the producer's work.
	Artifact string
	// Author is the model that made it.
	Author string
	// Faults are what code found. No checker can dismiss them.
	Faults []Finding
	// Views shows the subject to the operator, who is being asked about the findings.
	Views func(open []Finding) []gates.View
}

// A Finding is one thing that is wrong, or was said to be.
type Finding struct {
	ID       string `json:"id"`
	Claim    string `json:"claim"`
	Quote    string `json:"quote"`
	Issue    string `json:"issue"`
	Citation string `json:"citation"`
	// Cited is the words that Citation stands for, where code knows them.
	Cited string `json:"cited,omitempty"`
	By    string `json:"by"`
	// Rulings are what later rounds said of it.
	Rulings []Ruling `json:"rulings,omitempty"`
}

// A Ruling confirms or dismisses an open finding.
type Ruling struct {
	By        string `json:"by"`
	Round     int    `json:"round"`
	Confirmed bool   `json:"confirmed"`
	Reason    string `json:"reason"`
}

// A Report is where a check stands after its latest round.
type Report struct {
	Name    string `json:"name"`
	Class   Class  `json:"class"`
	Against string `json:"against"`
	Panel   []Seat `json:"panel"`
	// Models names the model in each seat that has given a verdict.
	Models []string `json:"models"`
	// OwnKind is true when a binding checker has the same maker as the author.
	OwnKind bool `json:"own_kind"`
	Rounds  int  `json:"rounds"`
	// Claims counts the claims tested, over all checkers and rounds.
	Claims int `json:"claims"`
	// Open findings block, and so do Faults, which code found.
	Open      []Finding `json:"open"`
	Faults    []Finding `json:"faults"`
	Dismissed []Finding `json:"dismissed"`
	Advisory  []Finding `json:"advisory"`
	// Silent says, for each binding checker that gave no verdict, why not.
	Silent []string `json:"silent"`
	Notes  []string `json:"notes"`
	// Decisions are the operator's answers when the check did not pass.
	Decisions []gates.Answer `json:"decisions"`
}

// Passed reports whether every binding checker, and code, found nothing.
func (r Report) Passed() bool { return r.Rounds > 0 && len(r.Findings())+len(r.Silent) == 0 }

// Findings returns all that block.
func (r Report) Findings() []Finding { return slices.Concat(r.Faults, r.Open) }

// Verdict returns PASS or ESCALATE.
func (r Report) Verdict() string {
	if r.Passed() {
		return "PASS"
	}
	return "ESCALATE"
}

// A Producer is how findings reach the work's author.
type Producer struct {
	// Revise returns the next version. Its steps go under key.
	Revise func(key string, findings []Finding) (Subject, error)
	// Always makes "one more round" a revision. Otherwise that choice only checks
	// again, and "fix" revises.
	Always bool
	// Next tells the operator what a revision sets off.
	Next string
}

// Run checks the subject until it passes or the operator proceeds without a pass.
func (c Check) Run(caller agent.Caller, subject Subject, p Producer) (Report, error) {
	r := c.newReport()
	for {
		asked, err := c.untilFix(caller, subject, p, &r)
		if err != nil || asked == nil {
			return r, err
		}
		if subject, err = p.Revise(c.roundKey(r)+"/revise", asked.Findings); err != nil {
			return r, err
		}
	}
}

// A Fix is the operator's request to have findings mended.
type Fix struct{ Findings []Finding }

// RunUntilFix is Run for work that cannot be revised within its check. It also ends if the
// operator asks for a fix, and only then returns one. next tells them what that sets off.
func (c Check) RunUntilFix(caller agent.Caller, subject Subject, next string) (Report, *Fix, error) {
	r := c.newReport()
	asked, err := c.untilFix(caller, subject, Producer{Next: next}, &r)
	return r, asked, err
}

// untilFix holds rounds on one version of the subject. It returns nil if the check is over.
func (c Check) untilFix(caller agent.Caller, subject Subject, p Producer, r *Report) (*Fix, error) {
	caller.Models = caller.Models.Checking()
	c.Cited = c.citedWithClaims()
	for {
		rounds := c.Rounds
		if len(r.Decisions) > 0 {
			rounds = 1 // once the operator has been asked, they are asked after each
		}
		if err := c.holdRounds(caller, subject, rounds, r); err != nil {
			return nil, err
		}
		caller.Run.Notify(!r.Passed(), "%s check: %s", c.Name, r.standing())
		if r.Passed() {
			return nil, nil
		}
		answer, err := engine.Ask(caller.Run, c.roundKey(*r)+"/escalation", escalation(*r, subject, p))
		if err != nil {
			return nil, err
		}
		r.Decisions = append(r.Decisions, answer)
		findings := append(r.Findings(), operatorsFindings(answer)...)
		switch answer.Choice() {
		case proceed:
			return nil, nil
		case fix:
			return &Fix{Findings: findings}, nil
		case oneMoreRound:
			if p.Always && len(findings) > 0 {
				return &Fix{Findings: findings}, nil
			}
		default:
			return nil, engine.UnknownChoice(answer)
		}
	}
}

// roundKey returns the key of the latest round.
func (c Check) roundKey(r Report) string { return fmt.Sprintf("%s/%d", c.Key, r.Rounds) }

// citedWithClaims lets a finding cite a claim as it would a requirement.
func (c Check) citedWithClaims() map[string]string {
	if c.Cited == nil {
		return nil
	}
	cited := maps.Clone(c.Cited)
	for _, claim := range c.Claims {
		if cited[claim.ID] == "" {
			cited[claim.ID] = claim.Text
		}
	}
	return cited
}

func (c Check) newReport() Report {
	panel := c.Panel
	if panel == nil {
		panel = c.Rigor.Panel(c.Class)
	}
	r := Report{Name: c.Name, Class: c.Class, Against: c.Against, Panel: panel, Models: make([]string, len(panel))}
	for _, f := range c.Earlier {
		f.ID = r.nextFindingID()
		f.Rulings = nil
		r.Open = append(r.Open, f)
	}
	return r
}

// operatorsFindings turns the comments that came with an answer into findings.
func operatorsFindings(answer gates.Answer) []Finding {
	var findings []Finding
	for _, comment := range answer.Comments {
		findings = append(findings, Finding{Quote: comment.Quote, Issue: comment.Text + comment.Which(), By: "the operator"})
	}
	return findings
}

// Claims numbers the texts C1, C2 and so on.
func Claims(texts ...string) []Claim {
	out := make([]Claim, len(texts))
	for i, text := range texts {
		out[i] = Claim{ID: fmt.Sprintf("C%d", i+1), Text: text}
	}
	return out
}

// Showing is for views that the findings do not change.
func Showing(views ...gates.View) func([]Finding) []gates.View {
	return func([]Finding) []gates.View { return views }
}
