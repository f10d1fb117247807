package review

import (
	"context"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// An assignment is one seat's work in a round.
type assignment struct {
	seat verify.Seat
	// was is the text that has been checked already, and empty if none has.
	was string
	// findings are those that it rules on.
	findings Findings
}

// A ballot is what came of asking one seat: its vote, or why there is none.
type ballot = agent.Attempt[vote]

// assignments calls every seat to the first round. To a later one it calls those that have a
// finding to rule on or owe a verdict, and at least one.
func (h *hearing) assignments() []assignment {
	var called []assignment
	for i, s := range h.Panel {
		a := assignment{seat: s, was: h.judged[s.Name]}
		a.findings = h.open().where(func(f *Finding) bool { return f.seat != "" && h.judgeOf(f) == i })
		_, owes := h.silent[s.Name]
		looksAtTheMend := h.justMended && i == h.codeSeat()
		if h.round == 1 || owes || len(a.findings) > 0 || looksAtTheMend {
			called = append(called, a)
		}
	}
	if len(called) == 0 {
		first := h.Panel[0]
		return []assignment{{seat: first, was: h.judged[first.Name]}}
	}
	return called
}

// judgeOf returns the place of the seat that rules on a finding. One seat looks at a mend,
// since two would report the same faults in it. Otherwise it is the one that raised the finding.
func (h *hearing) judgeOf(f *Finding) int {
	if h.justMended {
		return h.codeSeat()
	}
	return h.placeOf(f.seat)
}

func (h *hearing) codeSeat() int { return h.placeOf(codeSeat) }

// placeOf gives the first place for a seat that the panel lacks.
func (h *hearing) placeOf(seatName string) int {
	return max(0, slices.IndexFunc(h.Panel, func(s verify.Seat) bool { return s.Name == seatName }))
}

func (h *hearing) holdRound() error {
	h.round++
	h.takeFaults()
	for _, f := range h.open() {
		f.heardBy = append(f.heardBy, h.Name)
	}
	work := h.assignments()
	ballots, err := h.poll(work)
	if err != nil {
		return err
	}
	if len(ballots) != len(work) {
		return gates.Errorf("journal_diverged",
			"for the %s check the session holds %s from %s; resume it with the gatehouse that started it, or start a new session",
			h.Name, gates.Count(len(ballots), "vote"), gates.Count(len(work), "seat"))
	}
	h.report.Rounds++
	for i, b := range ballots {
		h.count(work[i], b)
	}
	return nil
}

// takeFaults closes what code no longer finds, and adds what it finds for the first time.
func (h *hearing) takeFaults() {
	for _, f := range h.Ledger.findings {
		isOwn := f.seat == "" && f.Check == h.Name
		remains := slices.ContainsFunc(h.subject.Faults, f.sameFault)
		if isOwn && f.stands() && !remains {
			f.close(mended, "The program no longer finds it.")
		}
	}
	for _, fault := range h.subject.Faults {
		known := slices.ContainsFunc(h.Ledger.findings, func(f *Finding) bool {
			return f.sameFault(fault) && f.state != mended && f.state != lapsed
		})
		if !known {
			fault.Check = h.Name
			fault.Part = h.Parts[0]
			h.Ledger.add(fault)
		}
	}
}

// sameFault goes by where code found a fault, since the words are partly a model's.
func (f *Finding) sameFault(fault Finding) bool {
	return f.seat == "" && f.By == fault.By && f.Requirement == fault.Requirement
}

// poll asks the seats at once.
func (h *hearing) poll(work []assignment) ([]ballot, error) {
	return engine.Step(h.caller.Run, h.roundKey()+"/votes", func(context.Context) ([]ballot, error) {
		return engine.Parallel(len(work), func(i int) (ballot, error) {
			return agent.Try(agent.Do(h.caller, h.task(work[i])))
		})
	})
}

func (h *hearing) count(a assignment, b ballot) {
	name := a.seat.Name
	switch {
	case b.Failure != "":
		h.silent[name] = b.Failure
		return
	case b.Value.Verdict == couldNotCheck:
		h.silent[name] = fmt.Sprintf("The %s could not check it: %s", seatLabel(name), b.Value.Examined)
	default:
		delete(h.silent, name)
		h.judged[name] = h.subject.Text
		h.report.Claims += h.claims(a)
		h.noteModel(name, b.Model)
		for _, r := range b.Value.Rulings {
			if f := a.findings.get(r.Finding); f != nil && f.state == open {
				f.rule(r.about(f, h.subject), seatLabel(name))
			}
		}
	}
	for _, found := range b.Value.Findings {
		h.raise(name, found)
	}
}

// claims counts the points of a whole job, or the one question about a change, and the findings ruled on.
func (h *hearing) claims(a assignment) int {
	if a.was == "" {
		return h.job(a.seat.Name).Claims + len(a.findings)
	}
	return 1 + len(a.findings)
}

func (h *hearing) noteModel(seatName, model string) {
	if i := slices.IndexFunc(h.report.Panel, func(s verify.Seat) bool { return s.Name == seatName }); i >= 0 {
		h.report.Models[i] = model
	}
	if llm.SameFamily(model, h.subject.Author) {
		h.report.OwnKind = true
	}
}

// about returns the ruling as it can stand for a subject. Nothing was mended in one that has not changed.
func (r ruling) about(f *Finding, now Subject) ruling {
	if r.Ruling == string(mended) && f.raisedOn == now.Shown {
		r.Ruling = string(mistaken)
	}
	return r
}

// rule applies a seat's ruling. Only the operator can make a known limit of a finding that
// blocks, or that is theirs to decide. One that stands and that its author has left to them is theirs.
func (f *Finding) rule(r ruling, by string) {
	said := func(what string) string { return fmt.Sprintf("The %s %s: %s", by, what, r.Reason) }
	switch {
	case r.Ruling == string(mended):
		f.close(mended, said("finds it mended"))
	case r.Ruling == string(mistaken):
		f.close(mistaken, said("finds it mistaken"))
	case r.Ruling == string(knownLimit) && f.Grade == ShouldMend:
		f.close(knownLimit, said("accepts it as a known limit"))
	case r.Ruling == string(knownLimit):
		f.note(said("would accept it as a known limit, if you do"))
	default:
		f.note(said("finds that it stands"))
	}
	if f.state == open && f.leftToOperator {
		f.Grade = OperatorDecides
	}
}

func (h *hearing) raise(seatName string, found report) {
	if h.Ledger.repeats(found) {
		return
	}
	f := Finding{
		Check: h.Name, Part: found.About, Grade: found.Grade, Issue: found.Issue, Quote: found.Quote,
		Places: found.Confirmed, Unconfirmed: found.Unconfirmed, By: "the " + seatLabel(seatName), seat: seatName,
		raisedOn: h.subject.Shown,
	}
	if words := h.Required[found.Requirement]; words != "" {
		f.Requirement = found.Requirement
		f.Required = words
	}
	if !slices.Contains(h.Parts, f.Part) {
		f.Check = h.Later
	}
	h.Ledger.add(f)
}
