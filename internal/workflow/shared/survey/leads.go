package survey

import (
	"context"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/store/format/design"
)

// Leads are what code can find out for the first model to read a project, so that no turn
// goes on it. They come from the disk, so a workflow finds them in a step.
type Leads struct {
	// Likely ranks the files by the task's words.
	Likely string `json:"likely"`
	// Rules holds the text of the project's first rule files, and MoreRules names the others.
	Rules     []repo.Document `json:"rules"`
	MoreRules []string        `json:"more_rules"`
}

// TakeLeads is FindLeads as a step of its own.
func TakeLeads(caller agent.Caller, key, task string) (Leads, error) {
	return engine.Step(caller.Run, key, func(ctx context.Context) (Leads, error) {
		return FindLeads(ctx, caller, task)
	})
}

// FindLeads leaves out whatever the repository cannot give, since the model can still look for it.
func FindLeads(ctx context.Context, caller agent.Caller, task string) (Leads, error) {
	var leads Leads
	view := caller.Repo
	if view == nil {
		return leads, nil
	}
	share := min(caller.Room()/20, 12_000)
	leads.Likely, _ = view.Rank(ctx, task, ".", share/3)
	names, _ := view.Rules(ctx)
	const shown, named = 2, 30
	for _, name := range names[:min(len(names), named)] {
		if len(leads.Rules) == shown {
			leads.MoreRules = append(leads.MoreRules, name)
			continue
		}
		text, err := view.ReadRange(ctx, name, 1, 0, share/shown)
		isCopy := slices.ContainsFunc(leads.Rules, func(d repo.Document) bool { return d.Text == text })
		if err == nil && !isCopy {
			leads.Rules = append(leads.Rules, repo.Document{Name: name, Text: text})
		}
	}
	return leads, ctx.Err()
}

// WithoutDesigns only names the design files among the rules, for a model that has a slice's brief.
func (l Leads) WithoutDesigns() Leads {
	lean := Leads{Likely: l.Likely}
	for _, rules := range l.Rules {
		if design.Named(rules.Name) {
			lean.MoreRules = append(lean.MoreRules, rules.Name)
		} else {
			lean.Rules = append(lean.Rules, rules)
		}
	}
	lean.MoreRules = append(lean.MoreRules, l.MoreRules...)
	return lean
}

// Text returns the leads as a prompt shows them.
func (l Leads) Text() string { return prompt("leads", l) }

// Role returns the surveyor's part of a prompt. aim says what the survey is for, and who will read it.
func (l Leads) Role(aim string) string {
	return prompt("surveyor", struct {
		Aim, Leads string
		Longest    int
	}{Aim: aim, Leads: l.Text(), Longest: LongestExcerpt})
}
