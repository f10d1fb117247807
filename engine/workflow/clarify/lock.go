package clarify

import (
	"cmp"
	"errors"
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
		if s.takeWithTheRest(section) {
			continue
		}
		if err := s.settle(section, place{n: i + 1, after: all[i+1:]}); err != nil {
			return err
		}
	}
	return nil
}

// A place says which section is asked about, counting from 1, and which come after it.
type place struct {
	n     int
	after []thought.Section
}

// takeWithTheRest settles a section unasked, if the operator has accepted all and it is complete.
// It reports whether nothing is left to ask about it.
func (s *session) takeWithTheRest(section thought.Section) bool {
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
	wanted := func(section thought.Section) bool { return s.drafts[section.Name] != "" }
	if s.input.revises() {
		answer, err := engine.AskAfresh(s.run, "sections", s.pickGate)
		if err != nil {
			return nil, err
		}
		wanted = func(section thought.Section) bool {
			return slices.Contains(answer.Choices, section.ID) || s.lacking(section.Name)
		}
	}
	var all []thought.Section
	for _, section := range s.rev.sections {
		if wanted(section) {
			all = append(all, section)
		} else {
			s.leave(section.Name)
		}
	}
	return all, nil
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
		case s.answersFor(section.Name) != "":
			choice.Next = "Your answers go here. With no tick, they are not written."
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
	editInPlace    = "edit-in-place"
)

// A refusal says why an answer did not settle a section, and keeps any text that was typed for it.
type refusal struct{ problem, typed string }

// settle asks about a section until it is locked, or left as it was.
func (s *session) settle(section thought.Section, at place) error {
	var refused refusal
	for round := 1; ; round++ {
		s.stage("Sections")
		key := fmt.Sprintf("section/%s/%d", section.ID, round)
		gate := func() gates.Gate { return s.sectionGate(section, at, refused) }
		answer, err := engine.AskWithEdit(s.run, key, gate, func(text string) error { return s.checkEdit(section, text) })
		if err != nil {
			return err
		}
		// An edit of the file may have changed it while the gate was open, and the gate with it.
		body := s.shown(section.Name)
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
		case editInPlace:
			refused = refusal{problem: s.tryLock(section, runTogether(strings.TrimRight(answer.Text, "\n")), answer.At)}
		case requestChanges:
			refused = refusal{}
			if err := s.askDrafter(key+"/redraft", request{section: section.Name, feedback: answer.Feedback()}); err != nil {
				return err
			}
		case keepSection:
			s.leave(section.Name)
			return nil
		default:
			return engine.UnknownChoice(answer)
		}
		if s.settled(section.Name) {
			return nil
		}
	}
}

// checkEdit refuses an edit in place that could not go into the file just as it is.
func (s *session) checkEdit(section thought.Section, text string) error {
	if thought.Contained(text) != text {
		return errors.New("this would run into the next section; start a heading with ###, and close each code block and comment")
	}
	if problem := s.wouldLack(section, runTogether(text)); problem != "" {
		return errors.New(problem)
	}
	return nil
}

// wouldLack says what would keep a section with that body from being valid, or returns "".
func (s *session) wouldLack(section thought.Section, body string) string {
	return s.rev.Thoughts.Lacks(thought.WithSection(s.original, section.Name, body, ""), section.Name)
}

// tryLock settles a section with a body, or else says what that body lacks.
func (s *session) tryLock(section thought.Section, body string, at time.Time) string {
	if problem := s.wouldLack(section, body); problem != "" {
		return problem
	}
	l := lockedSection{name: section.Name, body: body, dropped: s.dropped(section.Name, body)}
	if section.Locked {
		l.marker = fmt.Sprintf("<!-- locked: %s %s -->", s.run.Session(), at.UTC().Format(time.RFC3339))
	}
	s.locked = append(s.locked, l)
	return ""
}
