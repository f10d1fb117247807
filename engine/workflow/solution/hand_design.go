package solution

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/safetext"
	designfile "gatehouse/store/format/design"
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
	written, err := readDocument(safetext.Clean(strings.TrimPrefix(text, "\uFEFF")), d.list, func(citation string) (string, error) {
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
	edits := handEdits(d.Design, s.edited)
	s.handEdits = append(s.handEdits, edits...)
	d.Coverage = d.coverageOf(s.edited, edits)
	baseline := s.draft.baseline("")
	d.Design = s.edited
	s.draft = d
	return designChecked, s.reviewDesign(d, s.coverageReview().OfHandEdit(s.input.Rigor), baseline)
}

// coverageOf returns the coverage map as far as code can keep it true of an edited design: its
// rows follow a decision's new name, and a few words that the design no longer has anywhere.
func (d draft) coverageOf(edited design, edits []designfile.HandEdit) []mapping {
	renamed := map[string]string{}
	for _, dec := range edited.decisions() {
		if old, found := d.Design.forerunner(dec, edited); found {
			renamed[strings.ToLower(old.Area)] = dec.Area
		}
	}
	rows := slices.Clone(d.Coverage)
	for i := range rows {
		areas := []string{}
		for _, area := range rows[i].Decisions {
			if now, stays := renamed[strings.ToLower(area)]; stays {
				areas = append(areas, now)
			}
		}
		rows[i].Decisions = areas
	}
	for _, e := range edits {
		old, now := changedPhrase(e.Was, e.Now)
		if old == "" || strings.Contains(edited.labelled(), old) {
			continue
		}
		for i := range rows {
			rows[i].How = strings.TrimSpace(strings.ReplaceAll(" "+rows[i].How, " "+old, " "+now))
		}
	}
	return rows
}

// changedPhrase returns the one word in which two texts differ, with the word after it, as in
// "60 seconds" and "30 seconds". For any other change it returns nothing.
func changedPhrase(was, now string) (old, changed string) {
	before := strings.Fields(was)
	after := strings.Fields(now)
	if len(before) != len(after) {
		return "", ""
	}
	for i := range len(before) - 1 {
		if before[i] != after[i] && slices.Equal(before[i+1:], after[i+1:]) && slices.Equal(before[:i], after[:i]) {
			unit := strings.TrimRight(before[i+1], ".,;:")
			return before[i] + " " + unit, after[i] + " " + unit
		}
	}
	return "", ""
}

// rewrittenIn names the passages whose hand-written words were in one design, and are not in the next.
func rewrittenIn(was, now design, edits []designfile.HandEdit) []string {
	var places []string
	before := was.labelled()
	after := now.labelled()
	for _, e := range edits {
		isLost := e.Of == designPart && strings.Contains(before, e.Now) && !strings.Contains(after, e.Now)
		if isLost && !slices.Contains(places, e.Where) {
			places = append(places, e.Where)
		}
	}
	return places
}
