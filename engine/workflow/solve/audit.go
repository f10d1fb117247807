package solve

import (
	"fmt"
	"strings"
	"time"
)

// The statuses that the audit file has beside failed and notRun.
const (
	pending    = "pending"
	inProgress = "in_progress"
	succeeded  = "success"
)

// An audit is what the audit file holds.
type audit struct {
	Skill     string       `json:"skill"`
	Prefix    string       `json:"prefix"`
	Version   int          `json:"version"`
	Session   string       `json:"session"`
	Scripted  bool         `json:"scripted,omitempty"`
	Objective string       `json:"objective"`
	Args      []string     `json:"args"`
	GitHash   string       `json:"git_hash"`
	Timestamp time.Time    `json:"timestamp"`
	Phases    []auditPhase `json:"phases"`
	Current   phase        `json:"current_phase"`
	Data      auditData    `json:"data"`
}

type auditData struct {
	Verification string       `json:"verification"`
	RedLines     []*redLine   `json:"red_lines"`
	Budget       Budget       `json:"budget"`
	CurrentPlan  int          `json:"current_plan"`
	Status       string       `json:"status"`
	Plans        []auditPlan  `json:"plans"`
	Memory       []auditEntry `json:"episodic_memory"`
	Checks       []lineCheck  `json:"red_line_checks"`
}

type auditPhase struct {
	ID       phase  `json:"id"`
	Name     string `json:"name"`
	Status   string `json:"status"`
	Progress string `json:"progress,omitempty"`
}

type auditPlan struct {
	ID     string      `json:"id"`
	Status string      `json:"status"`
	Steps  []auditStep `json:"steps"`
}

type auditStep struct {
	ID           string       `json:"id"`
	Description  string       `json:"description"`
	Verification string       `json:"verification"`
	Assumed      bool         `json:"criterion_assumed,omitempty"`
	Risk         []int        `json:"red_line_risk"`
	Status       string       `json:"status"`
	CurrentRound int          `json:"current_round"`
	Rounds       []auditRound `json:"rounds"`
}

type auditRound struct {
	ID           string             `json:"id"`
	Alternatives []auditAlternative `json:"alternatives"`
}

type auditAlternative struct {
	ID          string   `json:"id"`
	Description string   `json:"description"`
	Source      string   `json:"source"`
	Score       *float64 `json:"craap_score"`
	Status      string   `json:"status"`
	Reason      *string  `json:"failure_reason"`
	Learned     *string  `json:"learned_constraint"`
}

type auditEntry struct {
	Plan      int         `json:"plan"`
	Step      int         `json:"step"`
	Round     int         `json:"round"`
	Alt       int         `json:"alt"`
	Action    string      `json:"action"`
	Result    string      `json:"result"`
	Evidence  string      `json:"evidence"`
	Learned   *constraint `json:"learned_constraint"`
	Timestamp time.Time   `json:"timestamp"`
}

func (s *session) audit() audit {
	args := []string{"--budget=" + s.input.Budget.String()}
	for _, text := range s.input.RedLines {
		args = append(args, "--red-line="+text)
	}
	return audit{
		Skill:     "ds-solve",
		Prefix:    "SOL",
		Version:   1,
		Session:   s.run.Session(),
		Scripted:  s.run.Usage().Scripted,
		Objective: s.input.Objective,
		Args:      args,
		GitHash:   short(s.tree.head()),
		Timestamp: time.Now().UTC().Truncate(time.Second),
		Phases:    s.auditPhases(),
		Current:   s.phase,
		Data: auditData{
			Verification: s.criterion.Command,
			RedLines:     listed(s.redLines),
			Budget:       s.input.Budget,
			CurrentPlan:  len(s.plans),
			Status:       s.auditStatus(),
			Plans:        s.auditPlans(),
			Memory:       s.auditMemory(),
			Checks:       listed(s.checks),
		},
	}
}

func (s *session) auditStatus() string {
	switch s.phase {
	case escalating:
		return "escalated"
	case summing:
		return failed // a session that succeeds removes the file
	default:
		return inProgress
	}
}

func (s *session) auditPhases() []auditPhase {
	var all []auditPhase
	for p := settingUp; p <= summing; p++ {
		entry := auditPhase{ID: p, Name: phases[p].name, Status: pending}
		switch {
		case p < s.phase && p == researching && s.skippedResearch():
			entry.Status = notRun
		case p < s.phase:
			entry.Status = "done"
		case p == s.phase:
			entry.Status = inProgress
		}
		if a := s.latestAttempt(); a != nil && p == executing {
			entry.Progress = a.path()
		}
		all = append(all, entry)
	}
	return all
}

func (s *session) auditPlans() []auditPlan {
	all := []auditPlan{}
	for _, p := range s.plans {
		entry := auditPlan{ID: fmt.Sprintf("plan-%d", p.n), Status: inProgress}
		if p.failure != "" {
			entry.Status = failed
		}
		for _, st := range p.steps {
			entry.Steps = append(entry.Steps, s.auditStep(st))
		}
		all = append(all, entry)
	}
	return all
}

func (s *session) auditStep(st *step) auditStep {
	rounds := []auditRound{}
	for r, round := range st.allRounds() {
		if r == 0 && len(round) == 0 {
			continue
		}
		alternatives := []auditAlternative{}
		for i, alt := range round {
			alternatives = append(alternatives, alt.audit(alternativeID(i)))
		}
		rounds = append(rounds, auditRound{ID: fmt.Sprintf("round-%d", r), Alternatives: alternatives})
	}
	return auditStep{
		ID:           fmt.Sprintf("step-%d", st.n),
		Description:  st.Description,
		Verification: st.Verification,
		Assumed:      st.Proxy,
		Risk:         st.Risk,
		Status:       s.auditStepStatus(st),
		CurrentRound: len(st.rounds),
		Rounds:       rounds,
	}
}

func (s *session) auditStepStatus(st *step) string {
	switch {
	case st.disposition == fixed:
		return "completed"
	case st.disposition == failed:
		return failed
	case st.over():
		return notRun
	case len(s.attemptsAt(st)) > 0:
		return inProgress
	default:
		return pending
	}
}

func (alt *alternative) audit(id string) auditAlternative {
	entry := auditAlternative{ID: id, Description: alt.Description, Source: alt.source(), Status: pending}
	if !alt.obvious {
		entry.Score = &alt.score
	}
	a := alt.attempt
	if a == nil || a.underWay() {
		entry.Learned = orNull(alt.pruned)
		return entry
	}
	entry.Status = failed
	if a.stands {
		entry.Status = succeeded
	}
	entry.Reason = orNull(a.reason)
	entry.Learned = orNull(a.learned)
	return entry
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// auditMemory keeps the evidence of only the newest attempts, once there are many.
func (s *session) auditMemory() []auditEntry {
	const (
		many   = 50
		newest = 20
	)
	entries := []auditEntry{}
	for _, a := range s.attempts {
		if a.underWay() {
			continue
		}
		e := auditEntry{
			Plan:      a.step.plan.n,
			Step:      a.step.n,
			Round:     a.round,
			Alt:       a.alt,
			Action:    a.action,
			Result:    succeeded,
			Evidence:  a.reason,
			Learned:   s.taughtBy(a),
			Timestamp: a.at,
		}
		if a.reason != "" {
			e.Result = "fail"
		}
		if len(s.attempts) <= many || a.n > len(s.attempts)-newest {
			e.Evidence = strings.TrimSpace(a.reason + "\n" + a.evidence)
		}
		entries = append(entries, e)
	}
	return entries
}

// taughtBy returns nil for an attempt that taught nothing.
func (s *session) taughtBy(a *attempt) *constraint {
	source := a.path()
	for _, c := range s.constraints {
		if c.Source == source {
			return &c
		}
	}
	return nil
}
