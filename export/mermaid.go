package export

import (
	"gatehouse/gates"
	"gatehouse/internal/handoff"
)

func (s source) mermaid() map[string]string {
	var notes []string
	if s.Scripted {
		notes = append(notes, "Made from scripted replies.")
	}
	if caveat := s.caveat(); caveat != "" {
		notes = append(notes, caveat)
	}
	var plan gates.Plan
	for _, sl := range s.work() {
		plan = append(plan, gates.Node{ID: sl.ID, Label: sl.Name, After: sl.DependsOn})
	}
	return printed(handoff.Flowchart(plan, notes))
}
