package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Change is one way in which a plan differs from an earlier one.
type Change struct {
	// Slice is the id of the slice that it is about.
	Slice string
	// Sentence says what happened, and has no full stop.
	Sentence string
	// Field is empty for a change to the cut: a slice added, dropped, merged, split or renumbered.
	Field Field
	// Was and Now are the field's values, or else the words of a slice that has gone or come.
	Was, Now string
}

// Recuts reports whether the change is to the cut, and not to a field.
func (c Change) Recuts() bool { return c.Field == "" }

// Rewords reports whether the change is to a text that is too long for its Sentence to give.
func (c Change) Rewords() bool { return c.Field == Description || c.Field == Acceptance }

// Details returns the words that the Sentence leaves out.
func (c Change) Details() []string {
	switch {
	case c.Rewords():
		return []string{"Was: " + cmp.Or(c.Was, "(nothing)"), "Now: " + cmp.Or(c.Now, "(nothing)")}
	case !c.Recuts():
		return nil
	case c.Was != "":
		return []string{c.Slice + " was " + c.Was}
	case c.Now != "":
		return []string{c.Slice + " is " + c.Now}
	}
	return nil
}

// Sentences returns each change's, with its full stop.
func Sentences(changes []Change) []string {
	all := make([]string, len(changes))
	for i, c := range changes {
		all[i] = c.Sentence + "."
	}
	return all
}

// Compare says how an edit by hand has changed a plan: first the cut, and then each slice's
// fields. What merely follows from a change to the cut is not said again.
func Compare(was, now Plan) []Change {
	c := comparison{was: was, now: now}
	return c.changes()
}

// Infer is Compare for a model's plan, which does not say what it merged or split. That is
// told from where the requirements and the files went.
func Infer(was, now Plan) []Change {
	c := comparison{was: was, now: now, infers: true}
	return c.changes()
}

func (c *comparison) changes() []Change {
	c.heirs = match(c.was, c.now)
	c.expected = c.was
	var changes []Change
	for _, s := range c.now.Building() {
		if c.ancestor(s.ID) == "" {
			changes = append(changes, c.arrival(s))
		}
	}
	for _, old := range c.was.Building() {
		switch heir := c.heirs[old.ID]; heir {
		case "":
			changes = append(changes, c.departure(old))
		case old.ID:
		default:
			changes = append(changes, Change{Slice: heir, Sentence: old.ID + " is now " + heir})
		}
	}
	for _, s := range c.now {
		changes = append(changes, c.fieldChanges(s)...)
	}
	return changes
}

// A comparison works out what became of each slice.
type comparison struct {
	was, now Plan
	infers   bool
	// heirs has, by its earlier id, the present id of each slice that is in both plans.
	heirs map[string]string
	// expected is the earlier plan with the changes to the cut that have been found so far.
	expected Plan
}

// match pairs the slices of two plans. A model may renumber them, so words count before ids.
func match(was, now Plan) map[string]string {
	sameWords := func(old, s Slice) bool {
		return old.Name == s.Name || old.Description != "" && old.Description == s.Description
	}
	tests := []func(old, s Slice) bool{
		func(old, s Slice) bool {
			return old.ID == s.ID && (sameWords(old, s) || s.Closes() || len(s.Merges) > 0)
		},
		func(old, s Slice) bool {
			return old.Name == s.Name && !old.Closes() && !s.Closes() && s.SplitFrom == ""
		},
		func(old, s Slice) bool { return old.ID == s.ID },
	}
	heirs := map[string]string{}
	taken := map[string]bool{}
	for _, alike := range tests {
		for _, old := range was {
			i := slices.IndexFunc(now, func(s Slice) bool { return !taken[s.ID] && alike(old, s) })
			if i >= 0 && heirs[old.ID] == "" {
				heirs[old.ID] = now[i].ID
				taken[now[i].ID] = true
			}
		}
	}
	return heirs
}

// ancestor returns the earlier id of a slice, or "" if it is new.
func (c *comparison) ancestor(id string) string {
	for old, heir := range c.heirs {
		if heir == id {
			return old
		}
	}
	return ""
}

// arrivalMark keeps a new slice's id apart from an earlier slice's, in the expected plan.
const arrivalMark = "+"

func (c *comparison) arrival(s Slice) Change {
	source := s.SplitFrom
	if source == "" {
		source = c.giver(s)
	}
	if !c.was.has(source) {
		return Change{Slice: s.ID, Sentence: s.ID + " was added", Now: s.summary()}
	}
	c.expected = c.expected.split(source, arrivalMark+s.ID)
	return Change{Slice: s.ID, Sentence: splitSentence(source, s.ID), Now: s.summary()}
}

func (c *comparison) departure(old Slice) Change {
	into := c.taker(old)
	if into == "" {
		c.expected = c.expected.dropped(old.ID)
		return Change{Slice: old.ID, Sentence: old.ID + " was dropped", Was: old.summary()}
	}
	if earlier := c.ancestor(into); earlier != "" {
		c.expected = c.expected.merged(old.ID, earlier)
	}
	return Change{Slice: old.ID, Sentence: mergeSentence(old.ID, into), Was: old.summary()}
}

// giver returns the earlier id of the slice that lost the most of what a new one has, or "".
func (c *comparison) giver(s Slice) string {
	return best(c.was.Building(), func(old Slice) int {
		heir, stays := c.heirs[old.ID]
		if !stays {
			return 0
		}
		return c.moved(s, old, c.now.Get(heir))
	})
}

// taker returns the id of the slice that gained the most of what a departed one had, or "".
func (c *comparison) taker(old Slice) string {
	if i := slices.IndexFunc(c.now, func(s Slice) bool { return slices.Contains(s.Merges, old.ID) }); i >= 0 {
		return c.now[i].ID
	}
	return best(c.now.Building(), func(s Slice) int {
		earlier := c.ancestor(s.ID)
		if earlier == "" {
			return 0
		}
		return c.moved(old, s, c.was.Get(earlier))
	})
}

// moved scores how much of a slice is in one version of another, and not in its other version.
// The whole description counts most. Requirements and files count if at least half of them moved.
func (c *comparison) moved(s, with, lacking Slice) int {
	free := without(s.parts(), lacking.parts()...)
	if strings.Contains(with.Description, s.Description) && !strings.Contains(lacking.Description, s.Description) {
		return len(s.parts()) + 1
	}
	if n := len(shared(free, with.parts())); c.infers && 2*n >= len(free) {
		return n
	}
	return 0
}

func (s Slice) parts() []string { return slices.Concat(s.Delivers, s.Writes) }

// best returns the id of the slice with the highest score above 0, or "".
func best(p Plan, score func(Slice) int) string {
	id := ""
	highest := 0
	for _, s := range p {
		if n := score(s); n > highest {
			id = s.ID
			highest = n
		}
	}
	return id
}

func (c *comparison) fieldChanges(s Slice) []Change {
	earlier := c.ancestor(s.ID)
	if earlier == "" {
		return nil
	}
	old := c.renumbered(c.was.Get(earlier))
	expected := c.renumbered(c.expected.Get(earlier))
	var changes []Change
	for _, f := range append([]Field{Name}, Fields()...) {
		keptByCode := f == DependsOn && s.Closes()
		if !keptByCode && differ(f, old, s) && differ(f, expected, s) {
			changes = append(changes, fieldChange(f, old, s))
		}
	}
	return changes
}

// renumbered returns an earlier slice with today's ids for its dependencies.
func (c *comparison) renumbered(s Slice) Slice {
	s.After = slices.Clone(s.After)
	for i, id := range s.After {
		s.After[i] = strings.TrimPrefix(id, arrivalMark)
		if heir := c.heirs[id]; heir != "" {
			s.After[i] = heir
		}
	}
	return s
}

func differ(f Field, a, b Slice) bool {
	switch f {
	case DependsOn:
		return !sameItems(a.After, b.After)
	case Delivers:
		return !sameItems(a.Delivers, b.Delivers)
	case Writes:
		return !sameItems(a.Writes, b.Writes)
	}
	return a.Value(f) != b.Value(f)
}

func fieldChange(f Field, old, s Slice) Change {
	c := Change{Slice: s.ID, Field: f, Was: old.Value(f), Now: s.Value(f)}
	switch f {
	case Name:
		c.Sentence = fmt.Sprintf("%s was renamed from “%s” to “%s”", s.ID, old.Name, s.Name)
	case Description:
		c.Sentence = s.ID + "'s description was " + wordsVerb(c)
	case Acceptance:
		c.Sentence = s.ID + "'s acceptance check was " + wordsVerb(c)
	case DependsOn:
		c.Sentence = listSentence(s.ID, "depends on", old.After, s.After)
	case Model:
		c.Sentence = s.ID + " now goes to the " + s.Model() + " model"
	case Delivers:
		c.Sentence = listSentence(s.ID, "delivers", old.Delivers, s.Delivers)
	case Writes:
		c.Sentence = listSentence(s.ID, "writes", old.Writes, s.Writes)
	}
	return c
}

func wordsVerb(c Change) string {
	switch {
	case c.Was == "":
		return "written"
	case c.Now == "":
		return "deleted"
	}
	return "reworded"
}

func listSentence(id, verb string, was, now []string) string {
	var clauses []string
	if gained := without(now, was...); len(gained) > 0 {
		clauses = append(clauses, "now "+verb+" "+list(gained))
	}
	if lost := without(was, now...); len(lost) > 0 {
		clauses = append(clauses, "no longer "+verb+" "+list(lost))
	}
	if len(clauses) == 0 {
		return id + " " + verb + " " + list(now)
	}
	return id + " " + strings.Join(clauses, ", and ")
}

func mergeSentence(id, into string) string { return id + " was merged into " + into }

func splitSentence(id, second string) string { return second + " was split off from " + id }

// summary is the slice's name, in quotes, and its description.
func (s Slice) summary() string { return joined("“"+s.Name+"”", ": ", s.Description) }
