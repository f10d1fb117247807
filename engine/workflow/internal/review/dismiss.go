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
	leadingIDs = regexp.MustCompile(`(?is)^(F\d+\b(?:(?:[\s,&]|\band\b)+F\d+\b)*)[\s:,.–—-]*(\S.*)$`)
	findingID  = regexp.MustCompile(`F\d+`)
)

const back = "back"

// Dismiss closes the findings that an answer names. If it is unclear which, it asks under key.
func (l *Ledger) Dismiss(run *engine.Run, key string, answer gates.Answer, among Findings) error {
	meant, reason := among.namedIn(strings.TrimSpace(answer.Text))
	if len(meant) == 0 {
		picked, err := engine.Ask(run, key+"/which", whichGate(among, reason))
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

// namedIn returns the findings that a dismissal is about, and its reason. It returns none
// if the text leaves that open, or names one that is not among them.
func (all Findings) namedIn(text string) (meant Findings, reason string) {
	parts := leadingIDs.FindStringSubmatch(text)
	if parts == nil {
		if len(all) == 1 {
			return all, text
		}
		return nil, text
	}
	ids := findingID.FindAllString(strings.ToUpper(parts[1]), -1)
	if slices.ContainsFunc(ids, func(id string) bool { return all.get(id) == nil }) {
		return nil, text
	}
	return all.where(func(f *Finding) bool { return slices.Contains(ids, f.ID) }), parts[2]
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
