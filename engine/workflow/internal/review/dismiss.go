package review

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// DismissChoice returns the choice that Ledger.Dismiss acts on.
func DismissChoice(among Findings) gates.Choice {
	choice := gates.Choice{
		ID: Dismiss, Label: "Dismiss a finding", NeedsText: true,
		Prompt: fmt.Sprintf(`Which, and why? For example "%s: we accept that".`, among[0].ID),
		Next:   "It is closed with your reason, which every later author and checker is told. No model is called.",
	}
	if len(among) == 1 {
		choice.Label = "Dismiss " + among[0].ID
		choice.Prompt = "Why does it not matter?"
	}
	return choice
}

// leadingID matches the start of a reason that names its finding.
var leadingID = regexp.MustCompile(`(?is)^\s*(F\d+)\b[\s:,.–—-]*(\S.*)$`)

const back = "back"

// Dismiss closes the finding that an answer names. If it is unclear which, it asks under key.
func (l *Ledger) Dismiss(run *engine.Run, key string, answer gates.Answer, among Findings) error {
	reason := strings.TrimSpace(answer.Text)
	var f *Finding
	if named := leadingID.FindStringSubmatch(reason); named != nil {
		f = among.get(strings.ToUpper(named[1]))
		if f != nil {
			reason = named[2]
		}
	} else if len(among) == 1 {
		f = among[0]
	}
	if f == nil {
		picked, err := engine.Ask(run, key+"/which", whichGate(among, reason))
		if err != nil || picked.Choice() == back {
			return err
		}
		f = among.get(picked.Choice())
	}
	f.close(dismissed, "The operator dismissed it"+answer.Mark()+": "+reason)
	l.rulings = append(l.rulings, fmt.Sprintf(`Dismissed %s, "%s" Reason: %s`, f.ID, f.Issue, reason))
	return nil
}

func whichGate(among Findings, reason string) gates.Gate {
	var choices []gates.Choice
	for _, f := range among {
		choices = append(choices, gates.Choice{ID: f.ID, Label: f.ID + " " + agent.Shorten(f.Issue, 70), Next: "It is closed with your reason."})
	}
	return gates.Gate{
		Kind:    "finding-pick",
		Title:   "Which finding do you dismiss?",
		Why:     "Your reason: " + agent.Shorten(reason, 200),
		Choices: append(choices, gates.Choice{ID: back, Label: "None of them", Next: "Every finding stays open."}),
		Views:   []gates.View{gates.Markdown("findings", "Findings", among.Markdown(2))},
	}
}
