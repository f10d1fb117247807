package intake

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// GateKind is that of the one gate of an import.
const GateKind = "import-approval"

const (
	acceptAll      = "accept-all"
	requestChanges = "request-changes"
	edit           = "edit"
	writeOnly      = "write-only"
	carryFlagged   = "carry-flagged"
)

const (
	fileView           = "file"
	openQuestionsLabel = "Open questions"
)

func (im *importer) gate(d draft) gates.Gate {
	why := "They are from " + im.Source.Name + ", in its own words, and go into a new thought file."
	if im.File == "" {
		why = "They are from " + im.Source.Name + ", in its own words. No file is written."
	}
	file := gates.Markdown(fileView, "Thought file", strings.TrimSpace(d.Text))
	return gates.Gate{
		Kind:     GateKind,
		Approval: true,
		Tracks:   fileView,
		Title:    gates.Titled("Design from these requirements?", im.round()),
		Why:      why,
		Facts:    d.Account.facts(),
		Choices:  im.choices(d.Account, file.Text),
		Views:    []gates.View{im.summaryView(d.Account), im.passagesView(d.Account), file},
	}
}

func (im *importer) choices(a Account, file string) []gates.Choice {
	choices := []gates.Choice{
		{ID: acceptAll, Label: "Accept all, and start the design", Next: "What was carried over and what was guessed become the requirements."},
		{
			ID: requestChanges, Label: "Ask for changes", NeedsText: true, Feedback: true,
			Prompt: "What should be carried over, left out, moved or guessed otherwise?",
			Next:   "A model changes what you ask, and you see this again.",
		},
		{
			ID: edit, Label: "Edit the thought file, then design", NeedsText: true, Edits: fileView, Text: file,
			Sends:  "Accept it with my edit, and design",
			Prompt: "Change the thought file.",
			Next:   "Your text is taken as it is, and the design starts.",
		},
	}
	if im.File != "" {
		choices = append(choices, gates.Choice{ID: writeOnly, Label: "Only write the thought file", Next: "The session ends, and you can design from " + im.File + " later."})
	}
	if len(a.flagged()) > 0 {
		choices = append(choices, gates.Choice{
			ID: carryFlagged, Label: "Carry over what is flagged too",
			Next: "It goes under Constraints, and you see this again.",
		})
	}
	return choices
}

// checkEdit takes any text that is a complete thought file.
func (im *importer) checkEdit(text string) error {
	_, err := im.Thoughts.Parse("", asFile(text))
	invalid, ok := errors.AsType[*markdown.Invalid](err)
	if !ok {
		return err
	}
	var faults gates.LineFaults
	for _, p := range invalid.Problems {
		faults = append(faults, gates.LineFault{Line: p.Line, Message: p.Message})
	}
	return faults
}

func (a Account) facts() []gates.Fact {
	carried := len(a.carried())
	leftOut := gates.Fact{Label: "Left out", Value: strconv.Itoa(len(a.leftOut()))}
	if n := len(a.flagged()); n > 0 {
		leftOut.Value += fmt.Sprintf(", %d flagged", n)
		leftOut.Warning = true
	}
	guessed := gates.Fact{Label: "Guessed", Value: "nothing"}
	if n := len(a.guessed()); n > 0 {
		guessed.Value = strconv.Itoa(n)
		guessed.Warning = true
	}
	facts := []gates.Fact{
		{Label: "Carried over", Value: fmt.Sprintf("%d of %s", carried, gates.Count(len(a.Passages), "passage")), Warning: carried == 0},
		leftOut,
		guessed,
	}
	if n := len(a.Questions); n > 0 {
		facts = append(facts, gates.Fact{Label: openQuestionsLabel, Value: strconv.Itoa(n)})
	}
	return facts
}
