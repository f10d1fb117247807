package clarify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

// lock has the operator settle each section that is in question.
func (s *session) lock() error {
	s.stage("Sections")
	all, err := s.toSettle()
	if err != nil {
		return err
	}
	for i, section := range all {
		if s.takenWithTheRest(section) {
			continue
		}
		if err := s.settle(section, place{n: i + 1, of: len(all)}); err != nil {
			return err
		}
	}
	return nil
}

// A place says which section is asked about, of how many.
type place struct{ n, of int }

// takenWithTheRest settles a section unasked, if the operator has accepted all and it is complete.
func (s *session) takenWithTheRest(section thought.Section) bool {
	if s.acceptedAll == nil {
		return false
	}
	body := s.shown(section.Name)
	if body == "" {
		return !section.Locked
	}
	return s.tryLock(section, body, s.acceptedAll.At) == ""
}

// shown returns a section as it would be accepted.
func (s *session) shown(name string) string { return cmp.Or(s.drafts[name], s.was(name)) }

// toSettle returns every drafted section of a new file. Of an old one it returns those that
// the operator picks, and those without which the file is not valid.
func (s *session) toSettle() ([]thought.Section, error) {
	all := slices.Clone(s.rev.sections)
	if !s.input.revises() {
		return slices.DeleteFunc(all, func(section thought.Section) bool { return s.drafts[section.Name] == "" }), nil
	}
	answer, err := engine.Ask(s.run, "sections", s.pickGate())
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(section thought.Section) bool {
		return !slices.Contains(answer.Choices, section.ID) && !s.lacking(section.Name)
	}), nil
}

// was returns what a section said before this session.
func (s *session) was(name string) string { return s.rev.Thoughts.Body(s.original, name) }

// lacking reports whether the file was not valid for want of a section.
func (s *session) lacking(name string) bool { return s.rev.Thoughts.Lacks(s.original, name) != "" }

// proposed reports whether a section's draft has other words than the file.
func (s *session) proposed(name string) bool {
	draft := s.drafts[name]
	return draft != "" && !slices.Equal(strings.Fields(draft), strings.Fields(s.was(name)))
}

func (s *session) pickGate() gates.Gate {
	var choices []gates.Choice
	for _, section := range s.rev.sections {
		choice := gates.Choice{ID: section.ID, Label: section.Name, Selected: s.proposed(section.Name)}
		switch {
		case s.lacking(section.Name):
			choice.Next = "The file is not complete without it, so it is asked in any case."
		case choice.Selected:
			choice.Next = "A change is proposed."
		default:
			choice.Next = "No change is proposed, but you can edit it."
		}
		choices = append(choices, choice)
	}
	return s.withOutsideWarning(gates.Gate{
		Kind:     "section-pick",
		Multiple: true,
		Title:    "Which sections do you want to revise?",
		Why:      "Those with a proposed change start ticked. The rest stay as they are.",
		Choices:  choices,
		Views:    []gates.View{engine.Changes("Proposed changes", s.original, s.preview(s.drafts)), s.fileView(s.original)},
	})
}

// The choices at a section's gate.
const (
	lockSection    = "lock"
	editSection    = "edit"
	requestChanges = "request-changes"
	keepSection    = "keep"
	acceptAll      = "accept-all"
)

// A refusal says why an answer did not settle a section, and keeps any text that was typed for it.
type refusal struct{ problem, typed string }

// settle asks about a section until it is locked, or left as it was.
func (s *session) settle(section thought.Section, at place) error {
	var refused refusal
	for round := 1; ; round++ {
		s.stage("Sections")
		key := fmt.Sprintf("section/%s/%d", section.ID, round)
		body := s.shown(section.Name)
		answer, err := engine.Ask(s.run, key, s.sectionGate(section, body, at, refused))
		if err != nil {
			return err
		}
		switch answer.Choice() {
		case lockSection:
			refused = refusal{problem: s.tryLock(section, body, answer.At)}
		case acceptAll:
			refused = refusal{problem: s.tryLock(section, body, answer.At)}
			if refused.problem == "" {
				s.acceptedAll = &answer
			}
		case editSection:
			refused = refusal{problem: s.tryLock(section, thought.Contained(answer.Text), answer.At), typed: answer.Text}
		case requestChanges:
			refused = refusal{}
			if err := s.askDrafter(key+"/redraft", request{section: section.Name, feedback: answer.Feedback()}); err != nil {
				return err
			}
		case keepSection:
			delete(s.drafts, section.Name)
			return nil
		default:
			return engine.UnknownChoice(answer)
		}
		if s.settled(section.Name) {
			return nil
		}
	}
}

// tryLock settles a section with a body, or else says what that body lacks.
func (s *session) tryLock(section thought.Section, body string, at time.Time) string {
	text := thought.WithSection(s.original, section.Name, body, "")
	if problem := s.rev.Thoughts.Lacks(text, section.Name); problem != "" {
		return problem
	}
	l := lockedSection{name: section.Name, body: body}
	if section.Locked {
		l.marker = fmt.Sprintf("<!-- locked: %s %s -->", s.run.Session(), at.UTC().Format(time.RFC3339))
	}
	s.locked = append(s.locked, l)
	return ""
}

func (s *session) sectionGate(section thought.Section, body string, at place, refused refusal) gates.Gate {
	accept := gates.Choice{ID: lockSection, Label: "Accept it", Next: "It goes into the file as it is written here."}
	if section.Locked {
		accept.Label = "Accept it as a fixed requirement"
		accept.Next = "No design may contradict it, unless you allow that."
	}
	g := gates.Gate{
		Kind:   "section",
		Title:  fmt.Sprintf("Accept the %s? · %d of %d", section.Name, at.n, at.of),
		Why:    "It gives " + section.Holds + ".",
		Tracks: section.ID,
		Choices: []gates.Choice{
			accept,
			{
				ID:        editSection,
				Label:     "Edit it",
				NeedsText: true,
				Text:      cmp.Or(refused.typed, body),
				Prompt:    section.Name,
				Next:      "Your text goes into the file in its place.",
			},
			{
				ID:        requestChanges,
				Label:     "Have it drafted again",
				NeedsText: true,
				Feedback:  true,
				Prompt:    "What should change?",
				Next:      "Sections that you have not yet accepted may change with it.",
			},
		},
		Views: s.sectionViews(section, body),
	}
	if then := s.run.Then(); then != "" {
		g.Why += " After the last section, a " + then + " session starts on the file."
	}
	if refused.problem != "" {
		g.Facts = []gates.Fact{{Label: "Not accepted", Value: refused.problem, Warning: true}}
	}
	if s.mayKeep(section.Name) {
		keep := gates.Choice{ID: keepSection, Label: "Leave it as it was", Next: "This section of the file is not touched."}
		g.Choices = append(g.Choices, keep)
	}
	if rest := at.of - at.n; rest > 0 {
		g.Choices = append(g.Choices, gates.Choice{
			ID: acceptAll, Label: "Accept all: this and the " + gates.Count(rest, "section") + " after it",
			Next: "They go into the file as the Whole file view has them.",
		})
	}
	if at.n == 1 {
		g = s.withOutsideWarning(g)
	}
	return g
}

// mayKeep reports whether a section can stay as the operator's file has it.
func (s *session) mayKeep(name string) bool { return s.input.revises() && !s.lacking(name) }

func (s *session) sectionViews(section thought.Section, body string) []gates.View {
	views := []gates.View{gates.Markdown(section.ID, section.Name, lineByLine(cmp.Or(body, "It is empty.")))}
	if was := s.was(section.Name); was != "" && s.mayKeep(section.Name) && s.proposed(section.Name) {
		against := engine.Changes("Against the file", was, body)
		against.ID = "against"
		views = append(views, against)
	}
	return append(views, s.fileView(s.preview(s.drafts)))
}
