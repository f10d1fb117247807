package design

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/typedtext"
	"gatehouse/store/format/designdoc"
)

// editByHand is the choice with which the operator changes the document at any gate.
const editByHand = "edit"

// A handEdit is one change that the operator made to the document.
type handEdit struct {
	Sections []string
	Diff     string
}

// ask opens a gate again after each edit by hand, since an edit does not answer it.
func (s *session) ask(key string, describe func() gates.Gate) (gates.Answer, error) {
	answer, err := s.askOnce(key, describe())
	for n := 1; err == nil && answer.Choice() == editByHand; n++ {
		answer, err = s.askOnce(fmt.Sprintf("%s/edited/%d", key, n), describe())
	}
	return answer, err
}

// askOnce adds the ledger and the document to a gate, and takes in an edit by hand.
func (s *session) askOnce(key string, g gates.Gate) (gates.Answer, error) {
	g.Views = slices.Concat(g.Views, s.views())
	g.Tracks = documentViewID
	g.Facts = append(g.Facts, gates.Fact{Label: "Open issues", Value: s.progress.trend() + ", round by round"})
	if s.ownKind {
		g.Facts = append(g.Facts, gates.Fact{Label: "Reviewer", Value: "same model family as the writer"})
	}
	if !s.revision.takesEdits {
		return engine.Ask(s.run, key, g)
	}
	if s.changedSinceReview() {
		g.Facts = append(g.Facts, gates.Fact{Label: "Not reviewed yet", Value: strings.Join(s.unreviewed(), "; "), Warning: true})
	}
	g.Choices = append(slices.Clip(g.Choices), gates.Choice{
		ID: editByHand, Label: "Edit the document myself", NeedsText: true, Edits: documentViewID, Text: string(s.doc),
		Prompt: "Change the document's own words.",
		Next:   "Your words go in as you write them, and no model is called. Then you are asked again.",
	})
	answer, err := engine.AskWithEdit(s.run, key, func() gates.Gate { return g }, s.checkEdit)
	if err == nil && answer.Choice() == editByHand {
		s.takeEdit(asEdited(answer.Text))
	}
	return answer, err
}

func asEdited(text string) designdoc.Document {
	return designdoc.Document(strings.TrimRight(typedtext.Clean(text), "\n") + "\n")
}

// checkEdit refuses no fault that the document had already.
func (s *session) checkEdit(text string) error {
	edited := asEdited(text)
	if strings.TrimSpace(string(edited)) == strings.TrimSpace(string(s.doc)) {
		return errors.New("the text says what the document says already, so there is nothing to send")
	}
	if designtext.LeavesOpen(string(edited)) && !designtext.LeavesOpen(string(s.doc)) {
		return errors.New("the text opens a code fence or a comment and never closes it")
	}
	had := s.revision.structure(s.doc)
	for _, fault := range s.revision.structure(edited) {
		if !slices.ContainsFunc(had, func(old issue) bool { return old.Section == fault.Section }) {
			return errors.New(fault.Description)
		}
	}
	return nil
}

func (s *session) takeEdit(edited designdoc.Document) {
	s.authorship.Typed(s.doc, edited)
	edited = designtext.Retired(edited)
	s.handEdits = append(s.handEdits, handEdit{
		Sections: designtext.ChangedSections(s.doc, edited),
		Diff:     engine.Diff(string(s.doc), string(edited)),
	})
	s.doc = edited
}
