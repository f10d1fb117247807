package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
)

// A ballot is what came of asking one seat: its vote, or why there is none.
type ballot = agent.Attempt[vote]

// holdRounds has the panel vote until it is content, so many times at most.
func (c Check) holdRounds(caller agent.Caller, subject Subject, most int, r *Report) error {
	r.Faults = subject.Faults
	for range most {
		ballots, err := c.poll(caller, subject, *r)
		if err != nil {
			return err
		}
		if err := r.count(ballots, c.Cited); err != nil {
			return err
		}
		r.OwnKind = r.bindsKinOf(subject.Author)
		if len(r.Open) == 0 && len(r.Silent) == 0 {
			break
		}
	}
	return nil
}

// poll asks every seat at once, for the next round.
func (c Check) poll(caller agent.Caller, subject Subject, r Report) ([]ballot, error) {
	key := fmt.Sprintf("%s/%d", c.Key, r.Rounds+1)
	return engine.Step(caller.Run, key+"/votes", func(context.Context) ([]ballot, error) {
		return engine.Parallel(len(r.Panel), func(i int) (ballot, error) {
			b, err := agent.Try(agent.Do(caller, c.task(key, r.Panel, i, subject, r.Open)))
			if _, fault := errors.AsType[*llm.Fault](err); fault && !r.Panel[i].Binding {
				return ballot{Failure: err.Error()}, nil // advice never blocks
			}
			return b, err
		})
	})
}

// bindsKinOf reports whether a binding checker has the same maker as the author.
func (r Report) bindsKinOf(author string) bool {
	for i, seat := range r.Panel {
		if seat.Binding && r.Models[i] != "" && llm.SameFamily(r.Models[i], author) {
			return true
		}
	}
	return false
}

func (r Report) nextFindingID() string { return fmt.Sprintf("F%d", len(r.Open)+len(r.Dismissed)+1) }

// count adds a round's ballots. A finding closes only when every binding checker
// dismisses it.
func (r *Report) count(ballots []ballot, cited map[string]string) error {
	if len(ballots) != len(r.Panel) {
		return r.diverged(fmt.Sprintf("%s for a panel of %d", gates.Count(len(ballots), "vote"), len(r.Panel)))
	}
	r.Rounds++
	r.Silent = nil
	r.Advisory = nil
	r.Notes = nil
	r.Open = slices.Clone(r.Open) // the producer may hold the earlier list
	upheld := map[string]bool{}
	for seat, b := range ballots {
		if b.Failure != "" {
			r.addSilence(seat, b.Failure)
			continue
		}
		r.Models[seat] = b.Model
		r.Claims += len(b.Value.Claims)
		if err := r.addRulings(seat, b.Value.Rulings, upheld); err != nil {
			return err
		}
		r.addScopeNote(seat, b.Value)
	}
	r.closeAllBut(upheld)
	for seat, b := range ballots {
		r.addFindings(seat, b.Value.Discrepancies, cited)
	}
	return nil
}

// diverged refuses votes that were journaled for another panel, or on other findings.
func (r Report) diverged(holds string) error {
	return gates.Errorf("journal_diverged", "for the %s check the session holds %s; resume it with the gatehouse that started it, or start a new session",
		r.Name, holds)
}

func (r *Report) addSilence(seat int, why string) {
	if r.Panel[seat].Binding {
		r.Silent = append(r.Silent, why)
	} else {
		r.Notes = append(r.Notes, "No second opinion came back: "+why)
	}
}

// addRulings notes a seat's rulings on the open findings, and marks those that it upholds.
func (r *Report) addRulings(seat int, rulings []voteRuling, upheld map[string]bool) error {
	for _, ruling := range rulings {
		i := slices.IndexFunc(r.Open, func(f Finding) bool { return f.ID == ruling.Finding })
		if i < 0 {
			return r.diverged("a ruling on " + ruling.Finding + ", which is not open")
		}
		f := &r.Open[i]
		confirms := ruling.Ruling == confirmed
		f.Rulings = append(slices.Clip(f.Rulings), Ruling{By: seatLabel(r.Panel, seat), Round: r.Rounds, Confirmed: confirms, Reason: ruling.Reason})
		if confirms && r.Panel[seat].Binding {
			upheld[f.ID] = true
		}
	}
	return nil
}

func (r *Report) addScopeNote(seat int, v vote) {
	if v.ScopeCoverage != covers && v.ScopeNotes != "" {
		r.Notes = append(r.Notes, seatLabel(r.Panel, seat)+", beyond what it was asked: "+v.ScopeNotes)
	}
}

// closeAllBut dismisses the open findings that nobody upheld. A silent checker has dismissed none.
func (r *Report) closeAllBut(upheld map[string]bool) {
	if len(r.Silent) > 0 {
		return
	}
	var open []Finding
	for _, f := range r.Open {
		if upheld[f.ID] {
			open = append(open, f)
		} else {
			r.Dismissed = append(r.Dismissed, f)
		}
	}
	r.Open = open
}

func (r *Report) addFindings(seat int, found []discrepancy, cited map[string]string) {
	for _, d := range found {
		f := Finding{Claim: d.Claim, Quote: d.Quote, Issue: d.Issue, Citation: d.Citation, Cited: cited[d.Citation], By: seatLabel(r.Panel, seat)}
		if r.Panel[seat].Binding {
			f.ID = r.nextFindingID()
			r.Open = append(r.Open, f)
		} else {
			r.Advisory = append(r.Advisory, f)
		}
	}
}
