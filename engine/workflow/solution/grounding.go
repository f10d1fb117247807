package solution

import (
	"strings"

	"gatehouse/engine/agent"
)

// hidden keeps the design file from the models: a re-roll must not find the draft
// there, nor a checker the producer's earlier words.
func (s *session) hidden() string { return strings.TrimSuffix(s.input.DesignPath(), "md") }

// settleDesign returns a design's faults, and fills in the lines that it cites.
func (s *session) settleDesign(d *design, list checklist) agent.Faults {
	faults := d.faults(list)
	d.Lines = map[string]string{}
	for _, dec := range d.decisions() {
		if dec.file() == "" {
			continue
		}
		line, err := s.caller.Cite(dec.File)
		if err != nil {
			faults.Addf("the decision %q has the file_anchor %q, but %v", dec.Area, dec.File, err)
		}
		d.Lines[dec.File] = line
	}
	return faults
}

// existingTargets also refuses a target that a link takes out of the project.
func (s *session) existingTargets(all []slice) (existing []string, faults agent.Faults) {
	project := s.caller.Project(s.input.Grounding)
	for _, sl := range all {
		for _, target := range sl.WriteTargets {
			exists, err := project.Exists(target)
			if err != nil {
				faults.Addf("slice %s: %v", sl.ID, err)
				continue
			}
			if exists {
				existing = append(existing, target)
			}
		}
	}
	return existing, faults
}
