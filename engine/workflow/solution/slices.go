package solution

import (
	"path"
	"regexp"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/sheet"
	designfile "gatehouse/store/format/design"
)

// A slice is a piece of the design that can be built and tested in one session.
type slice struct {
	ID            string   `json:"id" jsonschema:"S1, S2 and so on; the closing slice is S-final"`
	Name          string   `json:"name" jsonschema:"a short noun phrase"`
	Description   string   `json:"description" jsonschema:"what works once it is done, in plain words"`
	Acceptance    string   `json:"acceptance,omitempty" jsonschema:"a check that fails before this slice and passes after it"`
	Type          string   `json:"type"`
	Cohesion      string   `json:"cohesion_rationale" jsonschema:"why these changes belong together"`
	Reason        string   `json:"single_reason_for_change"`
	Idea          string   `json:"slicing_idea_applied"`
	Agent         string   `json:"agent_choice"`
	Justification string   `json:"agent_justification" jsonschema:"why it needs more_capable; empty for routine"`
	Fit           string   `json:"context_fit_assessment" jsonschema:"why it fits one session"`
	DependsOn     []string `json:"depends_on"`
	Delivers      []string `json:"delivers" jsonschema:"the ids of the requirements that this slice meets or helps to meet"`
	WriteTargets  []string `json:"write_targets" jsonschema:"files that it creates or edits, relative to the repository"`
}

const (
	closingID    = sheet.ClosingID
	verification = "implementation_verification"
	moreCapable  = "more_capable"
	maxSlices    = sheet.MostSlices
)

var sliceEnums = agent.Enums{
	"type":         {"implementation", verification},
	"agent_choice": {"routine", moreCapable},
	"slicing_idea_applied": {
		"walking_skeleton", "sentence_extension", "partial_step", "different_ways", "data_rules", "knowledge_vs_implementation",
	},
}

func (s slice) verifies() bool { return s.Type == verification }

var sliceID = regexp.MustCompile(`^S[1-9][0-9]*$`)

// settleSlices adds the closing slice if there is none, and returns every
// structural fault. A plan with one never reaches a checker or the operator.
func settleSlices(proposed *[]slice, list checklist) agent.Faults {
	var faults agent.Faults
	buildsSomething := slices.ContainsFunc(*proposed, func(s slice) bool { return !s.verifies() })
	if len(*proposed) > maxSlices || !buildsSomething {
		faults.Addf("slices must hold 1 to %d slices that implement something", maxSlices)
		return faults
	}
	if !hasClosingSlice(*proposed) {
		*proposed = append(*proposed, closingSlice(*proposed))
	}
	all := *proposed
	last := len(all) - 1
	for i := range all {
		all[i].settle(&faults, list, i == last)
	}
	faults = append(faults, order(all).Faults()...)
	if len(faults) > 0 {
		return faults
	}
	// With no cycle, the closing slice comes after all others exactly when each has a dependant.
	for _, s := range all[:last] {
		if !slices.ContainsFunc(all, func(t slice) bool { return slices.Contains(t.DependsOn, s.ID) }) {
			faults.Addf("%s must come after every slice, but does not depend on %s", closingID, s.ID)
		}
	}
	return faults
}

// hasClosingSlice reports whether some slice is meant as the closing one, rightly made or not.
func hasClosingSlice(all []slice) bool {
	return all[len(all)-1].verifies() || slices.ContainsFunc(all, func(s slice) bool { return s.ID == closingID })
}

func closingSlice(all []slice) slice {
	s := slice{
		ID:           closingID,
		Name:         sheet.Closing().Name,
		Description:  sheet.Closing().Description,
		Type:         verification,
		Cohesion:     "It judges the whole, and builds nothing.",
		Reason:       "The Desired Outcome changes.",
		Idea:         "knowledge_vs_implementation",
		Agent:        "routine",
		Fit:          "It only runs and reads what the other slices built.",
		Delivers:     []string{},
		WriteTargets: []string{},
	}
	for _, earlier := range all {
		s.DependsOn = append(s.DependsOn, earlier.ID)
	}
	return s
}

// settle tidies the slice, and adds its own faults to the plan's.
func (s *slice) settle(faults *agent.Faults, list checklist, last bool) {
	where := "slice " + s.ID
	faults.Need(where,
		"name", s.Name,
		"description", s.Description,
		"single_reason_for_change", s.Reason,
		"context_fit_assessment", s.Fit)
	closes := s.ID == closingID && s.verifies()
	builds := sliceID.MatchString(s.ID) && !s.verifies()
	switch {
	case last && !closes:
		faults.Addf("the last slice must have the id %s and the type %s", closingID, verification)
	case !last && !builds:
		faults.Addf("%s is not last, so its id must be like S1 and its type implementation", where)
	}
	if s.Agent != moreCapable {
		s.Justification = ""
	} else if s.Justification == "" {
		faults.Addf("%s asks for %s, but agent_justification gives no reason", where, moreCapable)
	}
	for _, id := range s.Delivers {
		if list.get(id).ID == "" {
			faults.Addf("%s delivers %q, which is not the id of a requirement", where, id)
		}
	}
	for i, target := range s.WriteTargets {
		s.WriteTargets[i] = path.Clean(target)
		if why := designfile.BadTarget(s.WriteTargets[i]); why != "" {
			faults.Addf("%s has the write target %q, which %s", where, target, why)
		}
	}
}

func order(all []slice) gates.Plan {
	plan := make(gates.Plan, len(all))
	for i, s := range all {
		plan[i] = gates.Node{ID: s.ID, Label: s.Name, After: s.DependsOn, Writes: s.WriteTargets}
	}
	return plan
}

// creates returns the slice's write targets that are not among those that exist.
func (s slice) creates(existing []string) []string {
	return slices.DeleteFunc(slices.Clone(s.WriteTargets), func(target string) bool { return slices.Contains(existing, target) })
}
