package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
)

// A triage sorts assumptions by how they bear on the requirements.
type triage struct {
	Items []assumption `json:"assumptions" jsonschema:"every assumption once"`
}

type assumption struct {
	ID       string `json:"id"`
	Reason   string `json:"reason" jsonschema:"one sentence on why it has this category"`
	Category string `json:"category"`
	Conflict string `json:"conflicts_with" jsonschema:"for locked_conflict, the id of the locked requirement; otherwise none"`
	Question string `json:"question" jsonschema:"the neutral question that the assumption answers"`
	// Text is filled in by code, so it is the assumption word for word.
	Text string `json:"text,omitempty"`
	// Options are there for a question that is asked before drafting. The first is its Text.
	Options []option `json:"options,omitempty"`
	// asWritten is the thought file's open question that this one answers, if there is one.
	asWritten string
}

// The categories of an assumption, which the record numbers (i) to (iii).
const (
	newInformation  = "new_information"
	scopeRefinement = "scope_refinement"
	lockedConflict  = "locked_conflict"
)

// requestedChange is the category of a ruling that is about the operator's own request.
const requestedChange = "requested_change"

func assumptionID(index int) string { return fmt.Sprintf("A%d", index+1) }

func assumptionIDs(texts []string) []string {
	ids := make([]string, len(texts))
	for i := range texts {
		ids[i] = assumptionID(i)
	}
	return ids
}

// triage sorts the assumptions that the operator has not ruled on yet.
func (s *session) triage(key string) (triage, error) {
	texts := s.unruled()
	if len(texts) == 0 {
		return triage{}, nil
	}
	var listed strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&listed, "%s: %s\n", assumptionID(i), oneLine(text))
	}
	locked := s.checklist().locked()
	brief := struct{ Work, Notes, Assumptions, Locked string }{
		Notes:       s.notes(),
		Work:        work(s.draft.Design.exhibit()),
		Assumptions: listed.String(),
		Locked:      strings.Join(locked, ", "),
	}
	reply, err := judge(s, agent.Task[triage]{
		Key:     key,
		Role:    "Sorting the assumptions",
		Purpose: "Assumptions",
		Tier:    llm.Capable,
		Prompt:  prompt("triage", brief),
		Enums: agent.Enums{
			"id":             assumptionIDs(texts),
			"category":       {newInformation, scopeRefinement, lockedConflict},
			"conflicts_with": append([]string{none}, locked...),
		},
		Check: func(t *triage) []string { return t.settle(texts, locked) },
	})
	return reply.Value, err
}

// unruled returns each assumption that has no ruling, once.
func (s *session) unruled() []string {
	var texts []string
	for _, text := range s.assumptions() {
		if _, ruled := s.rulings.on(text); !ruled && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// settle returns the triage's faults. If there are none, it puts the assumptions in
// the order of their texts, and fills those in.
func (t *triage) settle(texts, locked []string) agent.Faults {
	var faults agent.Faults
	var got []string
	for _, a := range t.Items {
		got = append(got, a.ID)
		faults.Need(a.ID, "question", a.Question, "reason", a.Reason)
		namesLocked := slices.Contains(locked, a.Conflict)
		if a.conflicts() != namesLocked {
			faults.Addf("%s must name a locked requirement in conflicts_with exactly when its category is %s", a.ID, lockedConflict)
		}
	}
	ids := assumptionIDs(texts)
	faults.Once("assumptions", ids, got)
	if len(faults) > 0 {
		return faults
	}
	slices.SortFunc(t.Items, func(a, b assumption) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	for i := range t.Items {
		t.Items[i].Text = texts[i]
	}
	return nil
}

func (a assumption) conflicts() bool { return a.Category == lockedConflict }

// conflicts returns the assumptions that contradict a locked field.
func (t triage) conflicts() []assumption {
	var all []assumption
	for _, a := range t.Items {
		if a.conflicts() {
			all = append(all, a)
		}
	}
	return all
}

// open returns the others, numbered again so that there is no gap where a conflict was.
func (t triage) open() []assumption {
	var all []assumption
	for _, a := range t.Items {
		if !a.conflicts() {
			a.ID = assumptionID(len(all))
			all = append(all, a)
		}
	}
	return all
}
