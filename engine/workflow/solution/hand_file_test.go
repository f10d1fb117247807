package solution

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

// editedCopies returns the text of each edit that was saved beside the design file.
func (s *sample) editedCopies() []string {
	s.Helper()
	folder := filepath.Dir(designFile)
	paths, err := filepath.Glob(filepath.Join(s.Dir, folder, "*.edited-*.md"))
	s.Must(err)
	var texts []string
	for _, path := range paths {
		texts = append(texts, s.Read(filepath.Join(folder, filepath.Base(path))))
	}
	return texts
}

const endOfAChoice = "only after a 2xx.\n"

func TestAFenceUnderADecisionIsKeptAsASketch(t *testing.T) {
	const fence = "\n  ```py\n  if ok:\n      mark()\n  commit()\n  ```\n\n"
	s := newSample(t)
	at := s.start()
	s.Edit(designFile, endOfAChoice+"  - Why", endOfAChoice+fence+fence+"  - Why")
	at = s.Answer(s.Resume(at), "keep")
	s.At(at, "design-approval")
	s.Contains(s.editable(at), " (2)\n\n```py\nif ok:\n    mark()\ncommit()\n```", endOfAChoice+"\n*Why:*")
	s.Equal(strings.Count(s.Read(designFile), "\n  if ok:\n      mark()\n  commit()\n"), 2)
	s.Equal(len(s.editedCopies()), 1)
}

func TestAKeptEditIsCopiedUnlessItIsCarriedExactly(t *testing.T) {
	for name, c := range map[string]struct {
		old, typed string
		copies     int
	}{
		"bare marks":            {old: endOfAChoice + "  - Why", typed: "only after 2*3*4 <tries> or\n  3~5 or 6~8.\n  - Why", copies: 0},
		"a sign outside":        {old: "(Tier 1,", typed: "(Tier >1,", copies: 1},
		"a list in a decision":  {old: endOfAChoice + "  - Why", typed: endOfAChoice + "  1. Send.\n  2. Mark.\n  - Why", copies: 1},
		"a table in a decision": {old: endOfAChoice + "  - Why", typed: endOfAChoice + "\n  | a | b |\n  |---|---|\n  | 1 | 2 |\n\n  - Why", copies: 1},
		"a fold's label":        {old: "How each requirement is met", typed: "How each requirement is NOT met", copies: 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSample(t)
			at := s.start()
			s.Edit(designFile, "for 60 seconds", "for 5 minutes")
			s.Edit(designFile, c.old, c.typed)
			s.At(s.Answer(s.Resume(at), "keep"), "design-approval")
			copies := s.editedCopies()
			s.Equal(len(copies), c.copies)
			for _, saved := range copies {
				s.Contains(saved, c.typed)
			}
		})
	}
}

// answerAfter answers as the app does, where the files can change while the gate is open.
func (s *sample) answerAfter(at testkit.Stop, change func(), answer gates.Answer) testkit.Stop {
	s.Helper()
	session, err := engine.Open(store.At(s.Dir), at.Session)
	s.Must(err)
	live := session.Start(s.Context(), s.Dir, s.Workflow(s.Model.Models()))
	untilOpened(live)
	change()
	answer.Gate = at.Gate.ID
	answer.Via = gates.ViaApp
	s.Must(live.Answer(answer))
	untilOpened(live)
	live.Stop()
	s.Must(session.Close())
	return s.Resume(at)
}

func untilOpened(live *engine.Live) {
	for events := live.Events(); events != nil; events = live.Events() {
		for _, event := range events {
			if _, opened := event.(gates.Opened); opened {
				return
			}
		}
	}
}

var unsentCopy = regexp.MustCompile(`\.gatehouse\S*unsent-\w+\.md`)

func TestWordsThatAnEditToTheDraftOvertakesAreSaved(t *testing.T) {
	for sent, then := range map[string]string{"edit": "keep", "request-changes": "send-back"} {
		t.Run(sent, func(t *testing.T) {
			s := newSample(t)
			at := s.start()
			words := strings.Replace(s.editable(at), "for 60 seconds", "for a random time", 1)
			editFile := func() { s.Edit(designFile, "for 60 seconds", "for 5 minutes") }
			at = s.answerAfter(at, editFile, gates.Answer{Choices: []string{sent}, Text: words})
			s.At(at, "draft-edited")
			saved := unsentCopy.FindString(at.Gate.Why)
			s.Contains(saved, at.Session)

			at = s.Answer(at, then)
			s.At(at, "design-approval")
			s.Contains(strings.Join(at.Notices, "\n"), saved)
			s.Finish(at)
			s.Equal(s.Read(saved), words+"\n")
		})
	}
}
