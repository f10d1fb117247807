package solve

import "gatehouse/gates"

// A phase is numbered as the audit file has it.
type phase int

const (
	settingUp phase = iota + 1
	planning
	researching
	executing
	backtracking
	replanning
	needsApproval
	escalating
	summing
)

// The stages on screen. One serves for a phase, and for coming back to it.
const (
	setUpStage = iota
	planStage
	researchStage
	executeStage
	summaryStage
)

var phases = map[phase]struct {
	// name is for the audit file, and label for the stage while the phase lasts.
	name, label string
	stage       int
}{
	settingUp:     {name: "Setup", label: "Set-up", stage: setUpStage},
	planning:      {name: "Plan", label: "Plan", stage: planStage},
	researching:   {name: "Research", label: "Research", stage: researchStage},
	executing:     {name: "Execute", label: "Execute", stage: executeStage},
	backtracking:  {name: "Backtrack", label: "Research again", stage: researchStage},
	replanning:    {name: "Re-plan", label: "Plan again", stage: planStage},
	needsApproval: {name: "Needs-Approval", label: "Approval", stage: executeStage},
	escalating:    {name: "Escalate", label: "Stuck", stage: executeStage},
	summing:       {name: "Summary", label: "Summary", stage: summaryStage},
}

func (s *session) enter(p phase) {
	s.phase = p
	line := gates.Timeline{Stages: []string{"Set-up", "Plan", "Research", "Execute", "Summary"}, Current: phases[p].stage}
	line.Stages[line.Current] = phases[p].label
	if line.Current > researchStage && s.skippedResearch() {
		line.Stages[researchStage] = "No research"
	}
	attemptsAhead := p > settingUp && p < escalating && !s.input.DryRun
	if attemptsAhead {
		line.Pause = "change red lines, or stop"
	}
	s.run.Stage(line)
	s.show()
}

// skippedResearch reports whether there is a plan, and every step so far has done with its obvious fix.
func (s *session) skippedResearch() bool {
	skipped := false
	for _, p := range s.plans {
		for _, st := range p.steps {
			if len(st.rounds) > 0 || len(st.obvious) == 0 {
				return false
			}
			skipped = true
		}
	}
	return skipped
}

// show brings the screen and the audit file up to date.
func (s *session) show() {
	if s.tree != nil && s.tree.live() {
		s.mirror()
	}
	s.run.Show(s.views)
}
