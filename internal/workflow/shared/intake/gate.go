package intake

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/spec"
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

const fileView = "file"

func (im *importer) gate(d draft) gates.Gate {
	why := "They go into " + im.File + ". The document stays as it is."
	if im.File == "" {
		why = "No file is written or changed."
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
			Prompt: "Change the thought file.",
			Next:   "Your text is taken as it is, and the design starts.",
		},
	}
	if im.File != "" {
		choices = append(choices, gates.Choice{ID: writeOnly, Label: "Only write the thought file", Next: "The session ends, and you can design from the file later."})
	}
	if n := len(a.flagged()); n > 0 {
		choices = append(choices, gates.Choice{
			ID: carryFlagged, Label: "Carry over the " + gates.Count(n, "flagged passage") + " too",
			Next: "Each goes under Constraints, and you see this again.",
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
		facts = append(facts, gates.Fact{Label: "Open questions", Value: strconv.Itoa(n)})
	}
	return facts
}

// summaryView puts first what most needs a look.
func (im *importer) summaryView(a Account) gates.View {
	var p markdown.Page
	section := func(heading string, items []string) {
		if len(items) > 0 {
			p.Heading(2, heading)
			p.Raw(itemList(items))
		}
	}
	var flagged, guessed, added []string
	for _, f := range a.flagged() {
		flagged = append(flagged, fmt.Sprintf("**Line %d**, %s: %s", f.Line, f.reason(), f.tagged()))
	}
	for _, g := range a.Guesses {
		item := "**" + g.Section.part().label + ":** " + oneLine(g.Text)
		if g.AskedFor {
			added = append(added, item)
		} else {
			guessed = append(guessed, item)
		}
	}
	section("! Flagged: left out, but worded like a requirement", flagged)
	section("Guessed, as the document does not say", guessed)
	section("Added at your request", added)
	section("Left out", a.leftOutByReason())
	section("Open questions, which you are asked next", a.Questions)
	for _, part := range parts {
		var items []string
		for _, f := range a.where(func(f Fate) bool { return f.To == part.place && f.To != openToAsk }) {
			items = append(items, f.tagged())
		}
		section("Carried over word for word: "+part.label, items)
	}
	return gates.Markdown("summary", "Summary", p.String())
}

func (f Fate) tagged() string { return tagged(spec.Passage{ID: f.ID, Text: f.Text}) }

func (f Fate) reason() string {
	why := strings.TrimRight(f.Why, ". ")
	if f.To == background {
		return why + " (kept as background)"
	}
	return why
}

// leftOutByReason has a line for each reason. The table of passages has their words.
func (a Account) leftOutByReason() []string {
	var reasons []string
	lines := map[string][]string{}
	for _, f := range a.leftOut() {
		if f.Flagged {
			continue
		}
		if !slices.Contains(reasons, f.reason()) {
			reasons = append(reasons, f.reason())
		}
		lines[f.reason()] = append(lines[f.reason()], strconv.Itoa(f.Line))
	}
	var items []string
	for _, reason := range reasons {
		label := "Lines"
		if len(lines[reason]) == 1 {
			label = "Line"
		}
		items = append(items, fmt.Sprintf("**%s %s:** %s", label, strings.Join(lines[reason], ", "), reason))
	}
	return items
}

// passagesView follows the document from its top.
func (im *importer) passagesView(a Account) gates.View {
	v := gates.Table("passages", "Every passage", "Line", "Goes to", "Passage")
	for i, f := range a.Passages {
		var detail markdown.Page
		detail.Quote(f.tagged())
		if !f.To.carried() {
			detail.Labelled("Left out:", f.reason())
		}
		detail.Labelled("Under:", strings.Join(im.doc.Passages[i].Under, " › "))
		v.Add(detail.String(), strconv.Itoa(f.Line), f.destination(), oneLine(gates.Unstressed(f.tagged())))
	}
	return v
}

func (f Fate) destination() string {
	switch {
	case f.Flagged:
		return "! left out"
	case f.To == background:
		return "background"
	case f.To == leftOutHere:
		return "left out"
	}
	return f.To.part().label
}
