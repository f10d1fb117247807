package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/internal/workflow/shared/review"
)

// A rework is a change to a design. Its author gives only what differs, and code keeps the
// rest word for word.
type rework struct {
	Responses    []review.Response `json:"responses,omitempty" jsonschema:"one for each finding"`
	Contradicts  []string          `json:"contradicts,omitempty" jsonschema:"the ids of all the requirements that the changed design goes against; usually empty"`
	Swaps        []swap            `json:"swaps"`
	Entries      []entryEdit       `json:"entries"`
	Architecture []decision        `json:"architecture_decisions" jsonschema:"new ones, and changed ones under their area"`
	UX           []decision        `json:"ux_decisions"`
	Sketches     []sketch          `json:"sketches" jsonschema:"new ones, and changed ones under their title"`
	Dropped      []string          `json:"dropped" jsonschema:"the areas of decisions to take out, and for a sketch 'sketch: ' and its title"`
	HardGates    []gateEdit        `json:"hard_gates" jsonschema:"only one whose result changes"`
	Coverage     []mapping         `json:"coverage_map" jsonschema:"only rows that are missing, or no longer true"`
	ChangeLog    []string          `json:"change_log" jsonschema:"a short line for each change that you make, and where it came from"`
	Differences  []string          `json:"differences_from_earlier,omitempty" jsonschema:"how this design differs from the earlier Alternative"`
	// Made is the result, as code worked it out.
	Made *elaboration `json:"made,omitempty"`
}

type gateEdit struct {
	Test string `json:"test"`
	hardTest
}

const (
	abstractionTest    = "abstraction_test"
	responsibilityTest = "responsibility_alignment_test"
)

// apply returns base with the changes made. It leaves base as it is.
func (r rework) apply(base elaboration) (elaboration, agent.Faults) {
	d := base.Design
	faults := d.edit(r.Swaps, r.Entries)
	// Of two pieces with one name, the later would take the other's place unseen.
	faults = append(faults, repeated("the reply", names(slices.Concat(r.Architecture, r.UX)))...)
	faults = append(faults, repeated("sketches", names(r.Sketches))...)
	decisions, sketches := r.drops(d, &faults)
	// A decision that is given in one list leaves the other.
	d.Architecture = merged(d.Architecture, r.Architecture, slices.Concat(decisions, names(r.UX)))
	d.UX = merged(d.UX, r.UX, slices.Concat(decisions, names(r.Architecture)))
	d.Sketches = merged(d.Sketches, r.Sketches, sketches)
	for _, edit := range r.HardGates {
		if edit.Test == abstractionTest {
			d.Tests.Abstraction = edit.hardTest
		} else {
			d.Tests.Responsibility = edit.hardTest
		}
	}
	made := elaboration{
		Design:      d,
		Coverage:    merged(base.Coverage, r.Coverage, nil),
		ChangeLog:   slices.Concat(base.ChangeLog, r.ChangeLog),
		Differences: slices.Concat(base.Differences, r.Differences),
	}
	for i := range made.Coverage {
		made.Coverage[i].tidy(d)
	}
	return made, faults
}

// drops sorts the names of what is to go. A bare name that both have stands for the decision.
func (r rework) drops(d design, faults *agent.Faults) (decisions, sketches []string) {
	for _, name := range r.Dropped {
		title := strings.TrimSpace(strings.TrimPrefix(name, "sketch:"))
		switch {
		case d.decides(name):
			decisions = append(decisions, name)
		case slices.ContainsFunc(d.Sketches, func(sk sketch) bool { return strings.EqualFold(sk.Title, title) }):
			sketches = append(sketches, title)
		default:
			faults.Addf("dropped names %q, which is neither the area of a decision nor the title of a sketch", name)
		}
	}
	return decisions, sketches
}

// tidy drops what a row says that no longer fits. That misleads nobody, so it is no fault.
func (m *mapping) tidy(d design) {
	m.Decisions = slices.DeleteFunc(append([]string{}, m.Decisions...), func(area string) bool { return !d.decides(area) })
	if m.Status == pulled && m.From == none {
		m.Status = added
	}
}

// A reworking is one author's task on a design.
type reworking struct {
	key, role, purpose string
	tier               llm.Tier
	prompt             string
	base               elaboration
	// rivals are the candidates that it may take from.
	rivals []candidate
	// responds is true if it is given findings, and unmapped if the design needs no coverage map yet.
	responds, unmapped bool
	// mayContradict is true if it is to say which requirement it goes against.
	mayContradict bool
}

// rework has the task done, and returns the reply with what it makes.
func (s *session) rework(w reworking) (agent.Result[rework], error) {
	list := s.checklist()
	given := []design{w.base.Design}
	for _, c := range w.rivals {
		given = append(given, c.Value)
	}
	var asks []string
	if w.responds {
		asks = append(asks, "responses")
	}
	if w.mayContradict {
		asks = append(asks, "contradicts")
	}
	hasEarlier := s.topic.Earlier != ""
	if hasEarlier && !w.unmapped {
		asks = append(asks, "differences_from_earlier")
	}
	sources := []string{none}
	for i := range s.input.Routine + s.input.Capable {
		sources = append(sources, fmt.Sprintf("c%d", i+1))
	}
	return judge(s, agent.Task[rework]{
		Key:          w.key,
		Role:         w.role,
		Purpose:      w.purpose,
		Tier:         w.tier,
		Looks:        true,
		Turns:        s.effort().revise.Turns,
		BytesInATurn: s.effort().revise.Bytes,
		Prompt:       w.prompt,
		Asks:         asks,
		Enums: agent.Enums{
			"anchor":         list.anchors(),
			"contradicts":    list.ids(),
			"file_anchor":    s.citable(),
			"requirement":    list.ids(),
			"status":         {covered, pulled, added, gap},
			"from_candidate": sources,
			"test":           {abstractionTest, responsibilityTest},
			"action":         review.Actions(),
		},
		Check: func(r *rework) []string {
			made, faults := r.apply(w.base)
			r.Made = &made
			faults = append(faults, s.settleDesign(&made.Design, list, given...)...)
			if w.unmapped {
				return faults
			}
			return append(faults, made.settle(list, hasEarlier)...)
		},
	})
}

// citable returns the values of file_anchor: any, unless no repository is on show.
func (s *session) citable() []string {
	if s.caller.Repo == nil {
		return []string{none}
	}
	return nil
}
