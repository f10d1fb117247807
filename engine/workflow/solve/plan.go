package solve

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
)

type planReply struct {
	Difference string      `json:"difference" jsonschema:"how this differs from each earlier plan, and why it avoids their failures; empty for the first"`
	Summary    string      `json:"summary" jsonschema:"the approach in a few words; with no steps, what blocks the work and its cure"`
	Steps      []stepReply `json:"steps" jsonschema:"at most ten, in order"`
	learnt
}

type stepReply struct {
	Description  string   `json:"description"`
	Files        []string `json:"files" jsonschema:"those that it is likely to change"`
	Verification string   `json:"verification" jsonschema:"one line of shell that fails before the step and exits 0 after it"`
	Proxy        bool     `json:"verification_is_a_proxy" jsonschema:"true if that command cannot really show the step done"`
	Risk         []int    `json:"red_line_risk" jsonschema:"the ids of the red lines that it could break"`
	Irreversible string   `json:"irreversible" jsonschema:"what about it could not be undone by restoring files; usually empty"`
	ObviousFix   string   `json:"obvious_fix,omitempty" jsonschema:"what to change, if that is plain from what you read; otherwise empty"`
}

type plan struct {
	n                   int
	summary, difference string
	steps               []*step
	// failure says why it was given up.
	failure string
}

func newPlan(n int, reply planReply) *plan {
	p := &plan{n: n, summary: reply.Summary, difference: reply.Difference}
	for i, planned := range reply.Steps {
		st := &step{stepReply: planned, plan: p, n: i + 1}
		if planned.ObviousFix != "" {
			st.obvious = []*alternative{{idea: idea{Description: planned.ObviousFix}, obvious: true}}
		}
		p.steps = append(p.steps, st)
	}
	return p
}

// nextStep returns the first that is not over, or nil. A change to the red lines can reopen an earlier one.
func (p *plan) nextStep() *step {
	for _, st := range p.steps {
		if !st.over() {
			return st
		}
	}
	return nil
}

func (p *plan) fixedSteps() int {
	n := 0
	for _, st := range p.steps {
		if st.disposition == fixed {
			n++
		}
	}
	return n
}

// The dispositions of a step.
const (
	fixed         = "fixed"
	failed        = "failed"
	notRun        = "skipped"
	needsInput    = "needs-input"
	awaitsYou     = "needs-approval"
	notApplicable = "not-applicable"
)

type step struct {
	stepReply
	plan *plan
	n    int
	// obvious holds the fix that came with the plan, if any did. It is round 0, which the budget does not count.
	obvious []*alternative
	// rounds are those of research.
	rounds [][]*alternative
	// disposition is empty until the step is over.
	disposition, reason string
}

func (st *step) key() string { return fmt.Sprintf("plan/%d/step/%d", st.plan.n, st.n) }

func (st *step) over() bool { return st.disposition != "" }

func (st *step) end(disposition, reason string) {
	st.disposition = disposition
	st.reason = reason
}

// allRounds has each round at its number.
func (st *step) allRounds() [][]*alternative {
	return slices.Concat([][]*alternative{st.obvious}, st.rounds)
}

// round returns the alternatives of the latest round.
func (st *step) round() []*alternative { return st.allRounds()[len(st.rounds)] }

// toResearch returns the steps that have no fix to try first.
func (p *plan) toResearch() []*step {
	return slices.DeleteFunc(slices.Clone(p.steps), func(st *step) bool { return st.ObviousFix != "" })
}

// failedSinceEscalation leaves out the older plans: after a new direction, one of them may be right.
func (s *session) failedSinceEscalation() []*plan {
	failed := s.planCount - 1 // the count includes the plan that is being drafted
	return s.plans[len(s.plans)-failed:]
}

const firstDraftKey = "plan/1/draft/1"

func (s *session) draftPlan(key string, sentBack *planReply) (planReply, error) {
	if err := s.reread(key); err != nil {
		return planReply{}, err
	}
	leads, err := s.findLeads(key)
	if err != nil {
		return planReply{}, err
	}
	var asks []string
	if s.rev.handsOnReading {
		asks = []string{"obvious_fix", "facts"}
	}
	rules := planRules{project: s.tree.view(), redLines: s.redLines, failed: s.failedSinceEscalation(), mayBlock: s.rev.heedsEnvironment}
	reply, err := agent.Do(s.caller, agent.Task[planReply]{
		Key:     key,
		Role:    fmt.Sprintf("Plan %d of %d", s.planCount, s.input.Budget.P),
		Purpose: "Planning",
		Tier:    llm.Capable,
		Looks:   true,
		Shared:  s.sources(),
		Asks:    asks,
		Prompt: s.readSoFar() + s.situation(nil) + "\n\n" + prompt("plan", planBrief{
			Failure:       s.failure,
			Leads:         leads,
			Memory:        s.memory(),
			Changes:       s.whole.Diff,
			SentBack:      sentBack,
			MayBlock:      rules.mayBlock,
			HandsOn:       s.rev.handsOnReading,
			PassedUnbuilt: s.criterion.passedUnbuilt,
			Longest:       survey.LongestExcerpt,
		}),
		Check: func(draft *planReply) []string {
			draft.settle(s.caller)
			return rules.faults(draft)
		},
	})
	s.reading.add(reply.Value.learnt)
	return reply.Value, err
}

// A planBrief fills the planner's prompt.
type planBrief struct {
	// Longest is the most lines of a cited range that are passed on.
	Longest                          int
	Failure, Leads, Memory, Changes  string
	SentBack                         *planReply
	MayBlock, HandsOn, PassedUnbuilt bool
}

const maxSteps = 10

// planRules is what a draft is held against.
type planRules struct {
	project  repo.View
	redLines []*redLine
	// failed holds the plans that it must differ from.
	failed []*plan
	// mayBlock lets a plan have no steps. Its summary then says what blocks the work.
	mayBlock bool
}

func (r planRules) faults(reply *planReply) []string {
	var faults agent.Faults
	faults.Need("the plan", "summary", reply.Summary)
	if r.mayBlock && len(reply.Steps) == 0 {
		return faults
	}
	if len(reply.Steps) < 1 || len(reply.Steps) > maxSteps {
		faults.Addf("a plan has 1 to %d steps", maxSteps)
	}
	for i, st := range reply.Steps {
		r.checkStep(&faults, fmt.Sprintf("step %d", i+1), st)
	}
	if len(r.failed) > 0 {
		faults.Need("the plan", "difference", reply.Difference)
	}
	draft := newPlan(0, *reply)
	for _, earlier := range r.failed {
		if draft.repeats(earlier) {
			faults.Addf("this is plan %d again, which failed; take the objective apart in another way", earlier.n)
		}
	}
	return faults
}

func (r planRules) checkStep(faults *agent.Faults, where string, st stepReply) {
	faults.Need(where, "description", st.Description, "verification", st.Verification)
	for _, id := range st.Risk {
		if !slices.ContainsFunc(r.redLines, func(l *redLine) bool { return l.ID == id }) {
			faults.Addf("%s names the red line %d, which does not exist", where, id)
		}
	}
	for _, file := range st.Files {
		if _, err := r.project.Exists(file); err != nil {
			faults.Addf("%s: %v", where, err)
		}
	}
}

// repeats reports whether two plans have the same summary or the same steps, going by their letters.
func (p *plan) repeats(earlier *plan) bool {
	return gates.Letters(p.summary) == gates.Letters(earlier.summary) || p.stepLetters() == earlier.stepLetters()
}

func (p *plan) stepLetters() string {
	var b strings.Builder
	for _, st := range p.steps {
		b.WriteString(gates.Letters(st.Description))
	}
	return b.String()
}
