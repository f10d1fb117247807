package review

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// A Check says what is checked, by whom, and when the operator is asked.
type Check struct {
	Key string
	// Name is for people, such as "Coverage".
	Name    string
	Class   verify.Class
	Against string
	Panel   []verify.Seat
	Ledger  *Ledger

	// Parts name what the work is made of. A seat may also find fault with the Settled part,
	// which the work rests on. The check named Later answers for such a finding.
	Parts          []string
	Settled, Later string

	// Shared starts every prompt, and Lean is as in agent.Task. Notes returns all that the
	// operator has said by now.
	Shared string
	Lean   func() string
	Notes  func() string
	// Requirements and Code are the two jobs. Recheck is for a look at a change.
	Requirements, Code Job
	Recheck            Look
	// Jobs is for a panel whose seats have other names.
	Jobs map[string]Job
	// Required gives the words behind each requirement's id.
	Required map[string]string

	// Mends is how many the author makes before the operator is asked.
	Mends int
	// SpareMend allows one more for a fault that only the look at the last mend found, if it
	// blocks or breaks a requirement. The operator could only send that back.
	SpareMend bool
	// Patience says what a finding that should be mended sets off by itself.
	Patience Patience

	// byHand is true if the change is the operator's own.
	byHand bool
}

// OfHandEdit narrows a check to one seat's look at a change that the operator wrote. That look
// costs two calls at most, and nothing is mended or checked again unless they ask for it.
func (c Check) OfHandEdit(rigor verify.Rigor) Check {
	c.Panel = OneSeat(rigor)
	c.Mends = 0
	c.Patience = Show
	c.byHand = true
	return c
}

// Patience says what comes of findings that do not block.
type Patience int

const (
	// MendThenShow has them mended, and leaves the rest for the approval that follows.
	MendThenShow Patience = iota
	// Show leaves them for that approval at once.
	Show
	// MendThenAsk puts the rest to the operator at an escalation.
	MendThenAsk
)

// A Subject is one version of the work.
type Subject struct {
	// Shown is all that a checker sees of it. It is the part of a prompt that follows Shared,
	// and should be the same as in its authors' prompts, so that a cache can serve it.
	Shown string
	// Text is the same work with a line to each passage, by which versions are compared.
	Text string
	// Author is the model that made it.
	Author string
	// Faults are what code found. No checker rules on them.
	Faults []Finding
	// Views shows it to the operator.
	Views func() []gates.View
}

// A Baseline is what an earlier check has covered, so that only what differs is checked.
// The zero value has the whole checked.
type Baseline struct {
	Text   string
	Report verify.Report
	// Asked is the operator's request that the change was made for, if there was one.
	Asked string
}

// An Author is how findings reach whoever made the work.
type Author struct {
	// Mend returns the next version, and puts its steps under key. It is nil for work that
	// cannot be mended within its check.
	Mend func(key string, findings Findings) (Subject, error)
	// Always makes "one more round" a mend. Otherwise that choice only checks again.
	Always bool
	// Next tells the operator what a mend sets off.
	Next string
	// Hand, if it is set, lets the operator change the work themselves at an escalation.
	Hand *HandEdit
}

// A HandEdit is how the operator's own words become the next version. What they edit is the
// text of the subject's first view.
type HandEdit struct {
	Check engine.EditCheck
	// Take returns the version that an edit stands for, and puts its steps under key.
	Take func(key string, edit gates.Answer) (Subject, error)
}

// An Outcome is how a check ended. Ledger.Fill adds the findings to its Report.
type Outcome struct {
	Report verify.Report
	// SentBack is true if the open findings are to be mended, and the Author had no Mend.
	SentBack bool
}

// A hearing is one run of a check.
type hearing struct {
	Check
	caller   agent.Caller
	subject  Subject
	author   Author
	baseline Baseline
	report   verify.Report

	round, mends int
	// judged holds the text on which each seat last gave a verdict.
	judged map[string]string
	// silent says, for each seat that owes a verdict, why it gave none.
	silent         map[string]string
	retried, asked bool
	// justMended is true if the work has been changed since the last round.
	justMended bool
	// beforeEdit is the text that the operator has just changed by hand, and else empty.
	beforeEdit string
	// givenToAuthor holds the findings of the last mend.
	givenToAuthor Findings
}

// A move is what follows a round.
type move int

const (
	finish move = iota
	checkAgain
	mend
	lookAtEdit
)

// Run checks the subject until nothing is left that stops it, or the operator goes on all the same.
func (c Check) Run(caller agent.Caller, subject Subject, baseline Baseline, author Author) (Outcome, error) {
	h := c.begin(caller, subject, baseline)
	h.author = author
	if baseline.Text == subject.Text && len(h.pressing(Blocks, ShouldMend, OperatorDecides)) == 0 {
		return h.outcome(), nil
	}
	for {
		if err := h.holdRound(); err != nil {
			return h.outcome(), err
		}
		h.beforeEdit = ""
		next, err := h.nextMove()
		h.justMended = next == mend || next == lookAtEdit
		switch {
		case err != nil || next == finish:
			return h.outcome(), err
		case next == checkAgain || next == lookAtEdit:
			continue
		case author.Mend == nil:
			return Outcome{Report: h.outcome().Report, SentBack: true}, nil
		}
		h.givenToAuthor = h.forTheAuthor()
		h.subject, err = author.Mend(h.roundKey()+"/revise", h.givenToAuthor)
		if err != nil {
			return h.outcome(), err
		}
	}
}

// Begin has the first round's votes made, and changes nothing, so other work can go on
// beside it. Run then finds them in the journal.
func (c Check) Begin(caller agent.Caller, subject Subject) error {
	h := c.begin(caller, subject, Baseline{})
	h.round++
	_, err := h.poll(h.assignments())
	return err
}

func (c Check) begin(caller agent.Caller, subject Subject, baseline Baseline) *hearing {
	caller.Models = caller.Models.Checking()
	h := &hearing{
		Check: c, caller: caller, subject: subject, baseline: baseline, report: baseline.Report,
		judged: map[string]string{}, silent: map[string]string{},
	}
	if baseline.Report.Rounds == 0 {
		h.report = verify.Report{Name: c.Name, Class: c.Class, Against: c.Against, Panel: c.Panel}
	}
	h.report.Models = make([]string, len(h.report.Panel))
	copy(h.report.Models, baseline.Report.Models)
	for _, s := range c.Panel {
		h.judged[s.Name] = baseline.Text
	}
	return h
}

func (h *hearing) roundKey() string { return fmt.Sprintf("%s/%d", h.Key, h.round) }

func (h *hearing) open() Findings { return h.Ledger.Open(h.Parts...) }

// pressing returns the open findings of those grades that the operator has not gone on from.
func (h *hearing) pressing(grades ...Grade) Findings {
	return h.open().graded(grades...).where(func(f *Finding) bool { return !f.overruled })
}

// forTheAuthor returns the findings to mend. Unless the operator has asked for it, an author
// leaves alone what they went on from or it has left to them, and under Show whatever does
// not block.
func (h *hearing) forTheAuthor() Findings {
	switch {
	case h.asked:
		return h.open()
	case h.Patience == Show:
		return h.pressing(Blocks)
	}
	return h.pressing(Blocks, ShouldMend, OperatorDecides).where(func(f *Finding) bool { return !f.leftToOperator })
}

// stoppers returns the findings that the work cannot go on with unless the operator says so.
func (h *hearing) stoppers() Findings {
	if h.Patience == MendThenAsk {
		return h.pressing(Blocks, OperatorDecides, ShouldMend)
	}
	return h.pressing(Blocks, OperatorDecides)
}

func (h *hearing) mostMends() int {
	unseen := h.pressing(Blocks, ShouldMend).where(func(f *Finding) bool {
		earnsIt := f.Grade == Blocks || f.Requirement != ""
		return earnsIt && !slices.Contains(h.givenToAuthor, f)
	})
	if h.SpareMend && h.Mends > 0 && len(unseen) > 0 {
		return h.Mends + 1
	}
	return h.Mends
}

func (h *hearing) nextMove() (move, error) {
	toMend := h.forTheAuthor().graded(Blocks, ShouldMend)
	switch {
	case !h.asked && len(toMend) > 0 && h.mends < h.mostMends():
		h.mends++
		h.caller.Run.Notify(false, "%s check: %s for the author to mend", h.Name, gates.Count(len(toMend), "finding"))
		return mend, nil
	case !h.asked && len(h.silent) > 0 && !h.retried && !h.byHand:
		h.retried = true
		return checkAgain, nil
	}
	report := h.Ledger.Fill(h.outcome().Report)
	h.caller.Run.Notify(!report.Passed(), "%s check: %s", h.Name, h.Ledger.Standing(report))
	return h.escalate()
}

// outcome keeps an earlier silence on record, since a look at a change does not make up for it.
func (h *hearing) outcome() Outcome {
	report := h.report
	report.Silent = slices.Concat(report.Silent, h.silences())
	return Outcome{Report: report}
}

func (h *hearing) silences() []string {
	var reasons []string
	for _, s := range h.Panel {
		if why, silent := h.silent[s.Name]; silent {
			reasons = append(reasons, why)
		}
	}
	return reasons
}
