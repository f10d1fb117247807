package detail

import (
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/internal/workflow/shared/review"
)

// A mend is the author's reply to findings. It holds only what changes.
type mend struct {
	Responses []review.Response `json:"responses" jsonschema:"one for each finding"`
	Edits     []replacement     `json:"edits" jsonschema:"empty if nothing is to change"`
}

type replacement struct {
	Old string `json:"old" jsonschema:"exact words of the blueprint, enough to occur only once"`
	New string `json:"new" jsonschema:"what takes their place; empty to delete them"`
}

func (a *author) mend(key string, findings review.Findings) (review.Subject, error) {
	look := a.effort().mend
	role := prompt("mend", struct{ Specialist, Findings string }{Specialist: a.input.Specialist, Findings: findings.Brief()})
	reply, err := agent.Do(a.caller, agent.Task[mend]{
		Key:          key,
		Role:         "Mending the blueprint",
		Purpose:      "Blueprint",
		Tier:         authorTier,
		Looks:        true,
		Turns:        look.Turns,
		BytesInATurn: look.Bytes,
		Shared:       a.shared(),
		Lean:         a.lean,
		Prompt:       a.subject().Shown + "\n\n" + a.operatorsWords() + "\n\n" + role,
		Enums:        agent.Enums{"action": review.Actions()},
		Check: func(m *mend) []string {
			_, faults := m.appliedTo(*a.latest, a.basis)
			return faults
		},
	})
	if err != nil {
		return review.Subject{}, err
	}
	mended, _ := reply.Value.appliedTo(*a.latest, a.basis) // Check has seen that it applies
	if mended.workingCopy() != a.latest.workingCopy() {
		a.mends++
	}
	a.latest = &mended
	a.ledger.Hear(reply.Value.Responses)
	return a.subject(), nil
}

// appliedTo returns the draft with the edits made, or what is wrong with them.
func (m mend) appliedTo(was draft, b basis) (draft, agent.Faults) {
	var faults agent.Faults
	text := was.workingCopy()
	for _, e := range m.Edits {
		if n := strings.Count(text, e.Old); n != 1 {
			faults.Addf("the words %q occur %d times in the blueprint; copy them exactly, and enough of them to occur once", agent.Shorten(e.Old, 120), n)
			continue
		}
		text = strings.Replace(text, e.Old, e.New, 1)
	}
	if len(faults) > 0 {
		return was, faults
	}
	now, err := readWorkingCopy(text, b)
	if err != nil {
		faults.Addf("with your edits made, %v", err)
		return was, faults
	}
	if now.Task != was.Task || !slices.Equal(now.Criteria, was.Criteria) {
		faults.Addf("your edits change the task or an acceptance criterion, which only the operator may do")
		return was, faults
	}
	return now, nil
}
