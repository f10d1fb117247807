package clarify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

func (s *session) sectionGate(section thought.Section, at place, refused refusal) gates.Gate {
	body := s.shown(section.Name)
	g := gates.Gate{
		Kind:    "section",
		Title:   fmt.Sprintf("Accept the %s? · %d of %d", section.Name, at.n, at.n+len(at.after)),
		Why:     "It gives " + section.Holds + ".",
		Tracks:  section.ID,
		Choices: slices.Concat(sectionChoices(section, cmp.Or(refused.typed, body)), s.furtherChoices(section, at)),
		Views:   s.sectionViews(section, body),
	}
	if then := s.run.Then(); then != "" {
		g.Why += " After the last section, a " + then + " session starts on the file."
	}
	if lack := s.wouldLack(section, body); lack != "" {
		g.Facts = []gates.Fact{{Label: "Incomplete", Value: lack, Warning: true}}
		// The choice keeps its place, since scripts answer by position.
		g.Choices[0].Label = "Accept it (not possible, as it is not complete)"
		g.Choices[0].Next = "Edit it first, or have it drafted again."
	}
	if refused.problem != "" {
		g.Facts = []gates.Fact{{Label: "Not accepted", Value: refused.problem, Warning: true}}
	}
	g = s.withLosses(g, section, at)
	if at.n == 1 {
		g = s.withOutsideWarning(g)
	}
	return g
}

// sectionChoices are those that every section has. typed is what an edit starts from.
func sectionChoices(section thought.Section, typed string) []gates.Choice {
	accept := gates.Choice{ID: lockSection, Label: "Accept it", Next: "It goes into the file as it is written here."}
	if section.Locked {
		accept.Label = "Accept it as a fixed requirement"
		accept.Next = "No design may contradict it, unless you allow that."
	}
	return []gates.Choice{
		accept,
		{
			ID: editSection, Label: "Rewrite it in a text box", NeedsText: true, Text: typed,
			Prompt: section.Name, Next: "Your text goes into the file in its place.",
		},
		{
			ID: requestChanges, Label: "Have it drafted again", NeedsText: true, Feedback: true,
			Prompt: "What should change?", Next: "Sections that you have not yet accepted may change with it.",
		},
	}
}

func (s *session) furtherChoices(section thought.Section, at place) []gates.Choice {
	var choices []gates.Choice
	if s.mayKeep(section.Name) {
		keep := gates.Choice{ID: keepSection, Label: "Leave it as it was", Next: "This section of the file is not touched."}
		if s.answersFor(section.Name) != "" {
			keep.Next = "Your answers to the interview are not written."
		}
		choices = append(choices, keep)
	}
	if len(at.after) > 0 {
		all := gates.Choice{
			ID: acceptAll, Label: "Accept all: this and the " + gates.Count(len(at.after), "section") + " after it",
			Next: "They go into the file as the Whole file view has them.",
		}
		if losses := s.losses(append([]thought.Section{section}, at.after...)...); len(losses) > 0 {
			all.Next += " That drops or rewords " + countLines(losses) + " of yours."
		}
		choices = append(choices, all)
	}
	if body := s.shown(section.Name); body != "" {
		choices = append(choices, gates.Choice{
			ID: editInPlace, Label: "Edit it in place, or in my editor", NeedsText: true, Edits: section.ID, Text: lineByLine(body),
			Sends: "Accept it with my edit", Prompt: section.Name,
			Next: "Your words go in exactly as you write them.",
		})
	}
	return choices
}

// mayKeep reports whether a section can stay as the operator's file has it.
func (s *session) mayKeep(name string) bool { return s.input.revises() && !s.lacking(name) }

func (s *session) sectionViews(section thought.Section, body string) []gates.View {
	views := []gates.View{gates.Markdown(section.ID, section.Name, lineByLine(cmp.Or(body, "It is empty.")))}
	if was := s.was(section.Name); was != "" && !isHint(was) && s.proposed(section.Name) {
		against := engine.Changes("Against the file", was, body)
		against.ID = "against"
		views = append(views, against)
	}
	return append(views, s.fileView(s.preview(s.drafts)))
}

// withLosses has the gate open on the operator's lines that any of its choices would drop.
func (s *session) withLosses(g gates.Gate, section thought.Section, at place) gates.Gate {
	here := s.losses(section)
	later := s.losses(at.after...)
	if len(here) > 0 {
		g.Facts = append(g.Facts, gates.Fact{Label: "Drops", Value: countLines(here) + " of yours", Warning: true})
	}
	if len(later) > 0 {
		g.Facts = append(g.Facts, gates.Fact{Label: "Later sections drop", Value: countLines(later) + " of yours", Warning: true})
	}
	if len(here)+len(later) > 0 {
		g.Views = slices.Insert(g.Views, 0, droppedView(section, s.shown(section.Name), here, later))
	}
	return g
}

// lineByLine keeps Q, A and OMTM lines apart, where markdown would run them together.
func lineByLine(body string) string {
	return strings.NewReplacer("\nA: ", "\n\nA: ", "\nA (", "\n\nA (", "\nSecondary:", "\n\nSecondary:").Replace(body)
}

// runTogether undoes lineByLine.
func runTogether(shown string) string {
	return strings.NewReplacer("\n\nA: ", "\nA: ", "\n\nA (", "\nA (", "\n\nSecondary:", "\nSecondary:").Replace(shown)
}
