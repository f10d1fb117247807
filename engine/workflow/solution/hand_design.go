package solution

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/typedtext"
)

func (s *session) editChoice() gates.Choice {
	return gates.Choice{
		ID: edit, Label: "Edit it myself", NeedsText: true, Edits: "design", Text: s.draft.designView().Text,
		Prompt: "Change the design's own words.",
		Next:   "Your words go in exactly as you write them, and one checker looks at the change.",
	}
}

var errNothingEdited = errors.New("the text says what the design says already, so there is nothing to send")

// checkEdit is all that code can say against a text for the edit choice.
func (s *session) checkEdit(text string) error {
	written, err := s.draft.asEdited(text, s.caller.Cite)
	if err == nil && written.document(s.draft.list, forReading) == s.draft.Design.document(s.draft.list, forReading) {
		return errNothingEdited
	}
	return err
}

// asEdited returns the design that a text stands for. Lines that the draft cites stay as they were found.
func (d draft) asEdited(text string, cite func(string) (string, error)) (design, error) {
	written, err := readDocument(typedtext.Clean(text), d.list, func(citation string) (string, error) {
		if code, known := d.Design.Lines[citation]; known {
			return code, nil
		}
		return cite(citation)
	})
	return written.over(d.Design), err
}

// takeEdit keeps the design of an edit that has passed checkEdit, for the next step. The journal
// holds it, because the files that it cites may change.
func (s *session) takeEdit(key, text string) (err error) {
	s.edited, err = engine.Step(s.run, key, func(context.Context) (design, error) {
		written, err := s.draft.asEdited(text, s.caller.Cite)
		if err != nil {
			return design{}, gates.Errorf("invalid_answer", "your edit no longer fits the project: %v. Rewind to the design's gate, which has your text", err)
		}
		return written, nil
	})
	return err
}

// editDesign is a round with no author: the operator's words become the draft, and one seat looks at the change.
func (s *session) editDesign() (verdict, error) {
	s.beginSmallRound()
	d := s.draft
	d.list = s.checklist()
	d.unchanged = ""
	s.handEdits = append(s.handEdits, handEdits(d.Design, s.edited)...)
	d.Coverage = d.coverageOf(s.edited)
	baseline := s.draft.baseline("")
	d.Design = s.edited
	s.draft = d
	return designChecked, s.reviewDesign(d, s.coverageReview().OfHandEdit(s.input.Rigor), baseline)
}

// changedSince follows the place of a hand edit whose words a model has replaced.
const changedSince = ", changed since"

// markRewritten names the passages whose hand-written words were in one design, and are not in
// the next. Their edits say so from then on, to the models and in the record.
func (s *session) markRewritten(was, now design) []string {
	var places []string
	before := was.labelled()
	after := now.labelled()
	for i, e := range s.handEdits {
		isLost := e.Of == designPart && strings.Contains(before, e.Now) && !strings.Contains(after, e.Now)
		if !isLost || strings.HasSuffix(e.Where, changedSince) {
			continue
		}
		s.handEdits[i].Where += changedSince
		if !slices.Contains(places, e.Where) {
			places = append(places, e.Where)
		}
	}
	return places
}

// editsMissingFrom names the passages whose latest hand-written words a design lacks.
func (s *session) editsMissingFrom(d design) []string {
	var seen, missing []string
	text := d.labelled()
	for _, e := range slices.Backward(s.handEdits) {
		place := strings.TrimSuffix(e.Where, changedSince)
		if e.Of != designPart || slices.Contains(seen, place) {
			continue
		}
		seen = append(seen, place)
		if !strings.Contains(text, e.Now) {
			missing = append(missing, place)
		}
	}
	return missing
}
