package review

import (
	"fmt"
	"regexp"
	"slices"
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

var (
	// leadingIDs matches a reason that starts by naming its findings, as in "F1, F3 and F4: why".
	leadingIDs = regexp.MustCompile(`(?is)^(F\d+\b(?:(?:[\s,&]|\band\b)+F\d+\b)*)[\s:,.–—-]*(.*)$`)
	findingID  = regexp.MustCompile(`F\d+`)
)

const back = "back"

// Dismiss closes the findings that an answer names. If it is unclear which, it asks under key.
func (l *Ledger) Dismiss(run *engine.Run, key string, answer gates.Answer, among Findings) error {
	ids, reason := splitReason(answer.Text)
	if reason == "" {
		run.Notify(true, "Nothing was dismissed. Give a reason, so that later checkers know what is settled.")
		return nil
	}
	meant := among.where(func(f *Finding) bool { return slices.Contains(ids, f.ID) })
	if len(ids) == 0 && len(among) == 1 {
		meant = among
	}
	unknown := slices.DeleteFunc(ids, func(id string) bool { return among.get(id) != nil })
	if len(meant) == 0 || len(unknown) > 0 {
		picked, err := engine.Ask(run, key+"/which", whichGate(among, reason, unknown))
		if err != nil || picked.Choice() == back {
			return err
		}
		meant = Findings{among.get(picked.Choice())}
	}
	for _, f := range meant {
		f.close(dismissed, "The operator dismissed it"+answer.Mark()+": "+reason)
	}
	l.rulings = append(l.rulings, operatorRuling{verb: "Dismissed", about: meant, words: reason})
	return nil
}

// splitReason returns the ids that a dismissal starts with, and the rest of it.
func splitReason(text string) (ids []string, reason string) {
	text = strings.TrimSpace(text)
	parts := leadingIDs.FindStringSubmatch(text)
	if parts == nil {
		return nil, text
	}
	return findingID.FindAllString(strings.ToUpper(parts[1]), -1), parts[2]
}

func whichGate(among Findings, reason string, unknown []string) gates.Gate {
	why := "Your reason: " + agent.Shorten(reason, 200)
	if len(unknown) > 0 {
		why = "No open finding here is called " + strings.Join(unknown, " or ") + ". " + why
	}
	var choices []gates.Choice
	for _, f := range among {
		choices = append(choices, gates.Choice{ID: f.ID, Label: f.ID + " " + agent.Shorten(f.Issue, 70), Next: "It is closed with your reason."})
	}
	return gates.Gate{
		Kind:    "finding-pick",
		Back:    true,
		Title:   "Which finding do you dismiss?",
		Why:     why,
		Choices: append(choices, gates.Choice{ID: back, Label: "None of them", Next: "Every finding stays open."}),
		Views:   []gates.View{gates.Markdown("findings", "Findings", among.Markdown(2))},
	}
}
