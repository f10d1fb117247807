package app

import (
	"slices"

	"gatehouse/engine/llm"
	"gatehouse/examples"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/models"
)

// A supply is what a session may use and spend, and the memory that it was chosen from.
type supply struct {
	means
	scripted bool
	// connected is true when there is a model service behind the models.
	connected bool
	budget    gates.Budget
	memory    config.Memory
}

// provide brings a budget and a memory up to date with the settings, and chooses the models.
// If only a model is missing, the rest of the supply is good. A demo spends nothing unless
// the settings say so, now or earlier.
func (a *App) provide(was supply, settings Settings, demo bool) (supply, error) {
	budget, err := settings.budgetOver(was.budget)
	if err != nil {
		return supply{}, err
	}
	s := supply{budget: budget, memory: was.memory}
	named := settings.Models.NamesModels() || slices.ContainsFunc(s.memory.Given, models.Choice.NamesModels)
	if demo && !named {
		if budget.USD > 0 {
			return supply{}, gates.Errorf("budget_unpriced", "scripted replies have no prices, so there can be no dollar budget; try --budget-tokens")
		}
		script := examples.Scripted{Pace: a.caller.Pace}
		s.models = llm.Models{Routine: script, Capable: script, Window: settings.Models.Window}
		s.scripted = true
		return s, nil
	}
	sources, err := s.memory.Choose(settings.Models, a.caller.Env)
	if err != nil {
		return supply{}, err
	}
	clients, err := sources.Clients(a.caller.Env)
	if err != nil {
		return s, err
	}
	for _, c := range clients.All() {
		if budget.USD > 0 && !c.Priced() {
			return supply{}, gates.Errorf("budget_unpriced", "a dollar budget needs prices, and there are none for %s; give --price %s=INPUT,OUTPUT in dollars per million tokens, or use --budget-tokens", c.Model, c.Model)
		}
	}
	s.models = clients.Models()
	s.connected = true
	return s, nil
}

// lacking is for work that may need no model. Reading and answering do not, so the
// error can wait until a model is called.
func (s supply) lacking(err error) supply {
	s.models = llm.Models{Routine: llm.Unavailable{Err: err}, Capable: llm.Unavailable{Err: err}}
	return s
}

// budgetOver returns a budget with the limits that the settings give.
func (s Settings) budgetOver(budget gates.Budget) (gates.Budget, error) {
	if s.BudgetUSD != "" {
		usd, ok := gates.ParseAmount(s.BudgetUSD)
		if !ok {
			return gates.Budget{}, badUsage("--budget-usd takes an amount such as 2.50, not %q", s.BudgetUSD)
		}
		budget.USD = usd
	}
	if s.BudgetTokens != "" {
		tokens, ok := gates.ParseAmount(s.BudgetTokens)
		if !ok || tokens > 0 && tokens < 1 {
			return gates.Budget{}, badUsage("--budget-tokens takes a number such as 500k, not %q", s.BudgetTokens)
		}
		budget.Tokens = int(tokens)
	}
	return budget, nil
}
