package solution

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/sheet"
	designfile "gatehouse/store/format/design"
)

// byHand fills a field that a model would have argued, and that the operator is never asked for.
const byHand = "The operator chose so."

// sheet returns the slices as the operator edits them.
func (c consolidation) sheet() sheet.Plan {
	var all sheet.Plan
	for _, sl := range c.Slices {
		all = append(all, sheet.Slice{
			ID:          sl.ID,
			Name:        sheet.OneLine(sl.Name),
			Description: sheet.OneLine(sl.Description),
			Acceptance:  sheet.OneLine(sl.Acceptance),
			After:       sl.DependsOn,
			Capable:     sl.Agent == moreCapable,
			Delivers:    sl.Delivers,
			Writes:      sl.WriteTargets,
		})
	}
	return all
}

// sheetRequirements returns those that a slice can deliver, and says which the plan owes.
func (s *session) sheetRequirements() []gates.Requirement {
	current := s.plan.sheet()
	var all []gates.Requirement
	for _, r := range s.draft.list {
		owed := current.Delivers(r.ID) || slices.Contains(s.plan.owed, r.ID)
		all = append(all, gates.Requirement{ID: r.ID, Text: r.InContext(), Owed: owed})
	}
	return all
}

func (s *session) undelivered() []gates.Requirement {
	return s.plan.sheet().Undelivered(s.sheetRequirements())
}

// undeliveredLimits tell a reader of the record that its slices do not build all of the design.
func (s *session) undeliveredLimits() []string {
	var lines []string
	for _, r := range s.undelivered() {
		lines = append(lines, fmt.Sprintf("Since the operator edited the slices, none delivers %s: “%s”", r.ID, r.Text))
	}
	return lines
}

func (s *session) sliceGround() sheet.Ground {
	return sheet.Ground{Base: s.plan.sheet(), Requirements: s.sheetRequirements()}
}

func (p plan) editChoice() gates.Choice {
	label := "Edit the slices myself"
	if !p.Needed {
		label = "Cut it into slices myself"
	}
	return gates.Choice{
		ID: edit, Label: label, NeedsText: true, Edits: slicesView, Text: p.sheet().Text(),
		Prompt: "The slices, as you want them",
		Next:   "No model rewrites your plan. One checker looks at the change, once you send it.",
	}
}

// checkSliceEdit says what keeps a text from being the next plan.
func (s *session) checkSliceEdit(text string) error {
	ground := s.sliceGround()
	ground.CheckFile = func(target string) error {
		_, err := s.writable(target)
		return err
	}
	edited, err := ground.Read(text)
	if err == nil && len(sheet.Compare(ground.Base, edited)) == 0 {
		return errors.New("this text changes nothing in the slices; change it, or make another choice")
	}
	return err
}

// writable returns the files that a write target of the operator's stands for.
func (s *session) writable(target string) ([]string, error) {
	files, err := s.filesAt(target)
	if err != nil {
		return nil, fmt.Errorf("%q cannot be written: %w", target, err)
	}
	for _, file := range files {
		if why := designfile.BadTarget(file); why != "" {
			return nil, fmt.Errorf("%q %s; give a file of the project, such as docs/usage.md", file, why)
		}
		if _, err := s.caller.Project(s.input.Grounding).Exists(file); err != nil {
			return nil, fmt.Errorf("%w; give another file", err)
		}
	}
	return files, nil
}

// takeSliceEdit is a slicing round with no author: the operator's plan is taken as it is
// written, and one seat checks the change.
func (s *session) takeSliceEdit() (verdict, error) {
	ground := s.sliceGround()
	edited, err := ground.Read(s.lastSlices.answer.Text)
	if err != nil {
		return goOn, err
	}
	return s.slicingRound(func(key string) (plan, error) {
		found, err := engine.Step(s.run, key+"/targets", func(context.Context) (foundTargets, error) {
			return s.findTargets(edited), nil
		})
		if err != nil {
			return plan{}, err
		}
		edited = found.spelledOut(edited)
		changes := sheet.Compare(ground.Base, edited)
		s.handEdits = append(s.handEdits, recordedEdits(changes)...)

		p := s.plan.editedTo(edited)
		p.Existing = found.Existing
		s.lastSlices.edits = changes
		s.lastSlices.plan = p.sheet()
		check := s.slicingReview(key).OfHandEdit(s.input.Rigor)
		return s.reviewSlices(p, check, s.plan.baseline(editAccount(changes, edited.Undelivered(ground.Requirements))))
	})
}

// foundTargets is what the disk said of an edited plan's write targets.
type foundTargets struct {
	// Files has what each target stands for. One that is missing stands for itself.
	Files    map[string][]string `json:"files"`
	Existing []string            `json:"existing"`
}

// findTargets finds no fault, since the edit has been checked and taken by now.
func (s *session) findTargets(edited sheet.Plan) foundTargets {
	found := foundTargets{Files: map[string][]string{}}
	var all slice
	for _, sl := range edited {
		for _, target := range sl.Writes {
			if files, err := s.writable(target); err == nil {
				found.Files[target] = files
				all.WriteTargets = append(all.WriteTargets, files...)
			}
		}
	}
	found.Existing, _ = s.existingTargets([]slice{all})
	return found
}

// spelledOut returns the plan with real paths in place of patterns.
func (f foundTargets) spelledOut(edited sheet.Plan) sheet.Plan {
	out := slices.Clone(edited)
	for i, sl := range edited {
		out[i].Writes = nil
		for _, target := range sl.Writes {
			files, known := f.Files[target]
			if !known {
				files = []string{target}
			}
			isListed := func(file string) bool { return slices.Contains(out[i].Writes, file) }
			out[i].Writes = append(out[i].Writes, slices.DeleteFunc(slices.Clone(files), isListed)...)
		}
	}
	return out
}

// editedTo returns the plan with the operator's slices in place of its own.
func (p plan) editedTo(edited sheet.Plan) plan {
	next := p
	next.unchanged = ""
	next.Slices = nil
	for _, sl := range edited {
		next.Slices = append(next.Slices, p.handWritten(sl))
	}
	for _, sl := range p.sheet().Building() {
		next.owed = slices.Concat(next.owed, sl.Delivers)
	}
	switch {
	case len(edited) == 0:
		next.assessment = assessment{Rationale: "The operator chose to build it in one piece."}
	case !p.Needed:
		next.assessment = assessment{Needed: true, Rationale: "The operator cut it into slices by hand."}
	}
	return next
}

func (p plan) slice(id string) slice {
	if i := slices.IndexFunc(p.Slices, func(sl slice) bool { return sl.ID == id }); i >= 0 {
		return p.Slices[i]
	}
	return slice{}
}

// handWritten returns an edited slice in full. What a model argued for the slice stays, unless
// that was about another cut.
func (p plan) handWritten(edited sheet.Slice) slice {
	sl := p.slice(edited.ID)
	switch {
	case sl.ID == "" && edited.Closes():
		sl = closingSlice(nil)
	case sl.ID == "":
		sl = slice{ID: edited.ID, Type: "implementation", Idea: likelyIdea(edited), Cohesion: byHand, Reason: byHand, Fit: byHand}
	case len(edited.Merges) > 0:
		sl.Cohesion = byHand
		sl.Reason = byHand
		sl.Fit = byHand
	}
	sl.Name = unlessSame(sl.Name, edited.Name)
	sl.Description = unlessSame(sl.Description, cmp.Or(edited.Description, edited.Name))
	sl.Acceptance = unlessSame(sl.Acceptance, edited.Acceptance)
	sl.DependsOn = append([]string{}, edited.After...)
	sl.Delivers = append([]string{}, edited.Delivers...)
	sl.WriteTargets = append([]string{}, edited.Writes...)

	sl.Agent = "routine"
	sl.Justification = ""
	if edited.Capable {
		sl.Agent = moreCapable
		sl.Justification = p.justification(edited)
	}
	return sl
}

// unlessSame keeps the old text, with its line breaks, if the operator has left its words alone.
func unlessSame(old, edited string) string {
	if sheet.OneLine(old) == edited {
		return old
	}
	return edited
}

// likelyIdea names a cut that the operator made, since the record's format has a name for each.
func likelyIdea(edited sheet.Slice) string {
	switch {
	case edited.SplitFrom != "":
		return "partial_step"
	case len(edited.After) > 0:
		return "sentence_extension"
	}
	return "walking_skeleton"
}

// justification is the reason for the more capable model that the slice had, or one that it was made from.
func (p plan) justification(edited sheet.Slice) string {
	for _, id := range append([]string{edited.ID, edited.SplitFrom}, edited.Merges...) {
		if why := p.slice(id).Justification; why != "" {
			return why
		}
	}
	return byHand
}

// recordedEdits gives reworded text as it was and is, and every other change as a sentence.
func recordedEdits(changes []sheet.Change) []designfile.HandEdit {
	var all []designfile.HandEdit
	for _, c := range changes {
		sentences := append([]string{c.Sentence + "."}, c.Details()...)
		e := designfile.HandEdit{Of: slicesPart, Where: c.Slice, Now: strings.Join(sentences, " ")}
		if c.Rewords() && c.Was != "" {
			e.Where += " · " + string(c.Field)
			e.Was = c.Was
			e.Now = c.Now
		}
		all = append(all, e)
	}
	return all
}

// withdrawSliceEdits takes the edits of the present plan out of the session's, and returns them.
func (s *session) withdrawSliceEdits() []designfile.HandEdit {
	kept := slices.Clone(s.handEdits[:s.discardedEdits])
	var withdrawn []designfile.HandEdit
	for _, e := range s.handEdits[s.discardedEdits:] {
		if e.Of == slicesPart {
			withdrawn = append(withdrawn, e)
		} else {
			kept = append(kept, e)
		}
	}
	s.handEdits = kept
	return withdrawn
}

// discardSliceEdits keeps them out of the record, which is of another plan. Checkers are still told of them.
func (s *session) discardSliceEdits() {
	edits := s.withdrawSliceEdits()
	s.handEdits = slices.Insert(s.handEdits, s.discardedEdits, edits...)
	s.discardedEdits += len(edits)
}

// editAccount tells the checker what the operator did, and what code has seen of the result.
func editAccount(changes []sheet.Change, undelivered []gates.Requirement) string {
	account := sheet.Sentences(changes)
	for _, r := range undelivered {
		account = append(account, "No slice is now marked as delivering "+r.ID+".")
	}
	return strings.Join(account, " ")
}
