package solution

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/internal/sheet"
	"gatehouse/internal/workflow/shared/review"
)

// A recut is a slice plan, or a change to one. Its author gives only the slices that differ.
type recut struct {
	Responses     []review.Response `json:"responses,omitempty" jsonschema:"one for each finding"`
	StartFrom     string            `json:"start_from,omitempty" jsonschema:"the proposal that needs the least change"`
	Disagreements []string          `json:"disagreements,omitempty" jsonschema:"each point on which the proposals differed, and which way you went"`
	Slices        []slice           `json:"slices" jsonschema:"new ones, and changed ones under their id"`
	Dropped       []string          `json:"dropped" jsonschema:"the ids of slices, and the labels of the plan's assumptions, to take out"`
	Notes         string            `json:"notes" jsonschema:"two sentences at most, for the operator, on why you cut or changed it so"`
	Assumptions   []string          `json:"assumptions" jsonschema:"facts about the operator's world that the slices need and nothing above gives; usually none"`
	// Made is the result, as code worked it out.
	Made *consolidation `json:"made,omitempty"`
}

func (s slice) key() string { return s.ID }

func (s slice) over(old slice) slice {
	s.Name = cmp.Or(s.Name, old.Name)
	s.Description = cmp.Or(s.Description, old.Description)
	s.Acceptance = cmp.Or(s.Acceptance, old.Acceptance)
	s.Cohesion = cmp.Or(s.Cohesion, old.Cohesion)
	s.Reason = cmp.Or(s.Reason, old.Reason)
	s.Justification = cmp.Or(s.Justification, old.Justification)
	s.Fit = cmp.Or(s.Fit, old.Fit)
	return s
}

// apply returns base with the changes made, and leaves base as it is. The closing slice
// comes last, after all the others. A plan with no other slice has none at all.
func (r recut) apply(base consolidation) consolidation {
	made := consolidation{Disagreements: slices.Concat(base.Disagreements, r.Disagreements)}
	for i, text := range slices.Concat(base.Assumptions, r.Assumptions) {
		isDropped := i < len(base.Assumptions) && slices.Contains(r.Dropped, planAssumptionLabel(i))
		if text != "" && !isDropped {
			made.Assumptions = append(made.Assumptions, text)
		}
	}
	all := merged(base.Slices, r.Slices, r.Dropped)
	isClosing := func(s slice) bool { return s.ID == closingID }
	made.Slices = slices.DeleteFunc(slices.Clone(all), isClosing)
	if len(made.Slices) == 0 {
		return made
	}
	slices.SortStableFunc(made.Slices, func(a, b slice) int { return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID)) })
	closing := closingSlice(made.Slices)
	closing.Acceptance = sheet.Closing().Acceptance
	if i := slices.IndexFunc(all, isClosing); i >= 0 {
		all[i].DependsOn = closing.DependsOn
		closing = all[i]
	}
	made.Slices = append(made.Slices, closing)
	return made
}

func planAssumptionLabel(index int) string { return fmt.Sprintf("plan_assumptions.%d", index+1) }

// A recutting is one author's task on the slices.
type recutting struct {
	key, role string
	tier      llm.Tier
	prompt    string
	base      consolidation
	// proposals, if there are any, hold the base that the author chooses.
	proposals []assessor
	// responds is true if it is given findings, and mayBeWhole if it may leave no slices.
	responds, mayBeWhole bool
}

// recut has the task done, and returns the reply with what it makes.
func (s *session) recut(w recutting) (agent.Result[recut], error) {
	enums := maps.Clone(sliceEnums)
	enums["action"] = review.Actions()
	asks := []string{"acceptance"}
	if w.responds {
		asks = append(asks, "responses")
	}
	bases := map[string]consolidation{"": w.base}
	for _, a := range w.proposals {
		bases[a.ID] = consolidation{Slices: a.Value.Slices}
		enums["start_from"] = append(enums["start_from"], a.ID)
		asks = append(asks, "start_from", "disagreements")
	}
	return judge(s, agent.Task[recut]{
		Key:          w.key,
		Role:         w.role,
		Purpose:      "Slicing",
		Tier:         w.tier,
		Looks:        true,
		Turns:        s.effort().revise.Turns,
		BytesInATurn: s.effort().revise.Bytes,
		Prompt:       w.prompt,
		Asks:         asks,
		Enums:        enums,
		Check: func(r *recut) []string {
			faults := repeated("slices", names(r.Slices))
			r.Made = new(r.apply(bases[r.StartFrom]))
			if len(r.Made.Slices) == 0 && w.mayBeWhole {
				faults.Need("a reply that leaves no slices", "notes", r.Notes)
				return faults
			}
			return append(faults, s.settlePlan(r.Made, names(r.Slices))...)
		},
	})
}

// settlePlan returns the structural faults of the slices, and fills in their real write targets.
// It asks most of those that the author has given: the operator may have left a field of another empty.
func (s *session) settlePlan(c *consolidation, given []string) agent.Faults {
	var faults agent.Faults
	for i := range c.Slices {
		sl := &c.Slices[i]
		faults = append(faults, s.realTargets(sl)...)
		if !slices.Contains(given, sl.ID) {
			continue
		}
		faults.Need("slice "+sl.ID, "acceptance", sl.Acceptance)
		findsOut := sl.Idea == "knowledge_vs_implementation"
		if s.caller.Repo != nil && len(sl.WriteTargets) == 0 && !sl.verifies() && !findsOut {
			faults.Addf("slice %s builds something, but has no write target", sl.ID)
		}
	}
	return append(faults, s.settleConsolidation(c)...)
}
