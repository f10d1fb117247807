package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// A failure is shown as a gate of the app's own, which the engine never sees.
const (
	failureKind = "failure"
	retry       = "retry"
)

func failureGate(s gates.State) gates.Gate {
	report := fmt.Sprintf("! A step failed\n\n%s\n\nError code: %s", s.Err.Message, s.Err.Code)
	later := fmt.Sprintf("Later, `gatehouse resume %s` goes on from here. It takes the model flags too.", s.Session)
	why := "Finished calls and your answers are saved."
	quit := gates.Choice{ID: "quit", Label: "Save and quit", Next: later}
	if s.Unsaved {
		why = "The session is not saved."
		quit = gates.Choice{ID: "quit", Label: "Quit", Next: "What is not on disk is lost."}
	}
	return gates.Gate{
		Kind:  failureKind,
		Title: "Try again?",
		Why:   why,
		Choices: []gates.Choice{
			{ID: retry, Label: "Retry", Next: "Only the work that failed is done again."},
			quit,
		},
		Views: []gates.View{{ID: "failure", Title: "What happened", Kind: gates.TextView, Text: report}},
	}

}

func (a *app) afterFailure(choice string) tea.Cmd {
	if choice == retry {
		return a.restart()
	}
	return tea.Quit
}
