package sheet

import "slices"

// This file says what a change to the cut has brought with it, which Compare leaves out.

// rewirings returns a sentence for each dependency that has changed, and is not among the changes.
func rewirings(was, now Plan) []string {
	c := comparison{was: was, now: now}
	changes := c.changes()
	var all []string
	for _, s := range now.Building() {
		old := c.renumbered(was.Get(c.ancestor(s.ID)))
		said := slices.ContainsFunc(changes, func(c Change) bool { return c.Slice == s.ID && c.Field == DependsOn })
		if !said && differ(DependsOn, old, s) {
			all = append(all, fieldChange(DependsOn, old, s).Sentence)
		}
	}
	return all
}

// overlaps returns a sentence for what the two parts of a split still both deliver, and one for what they both write.
func (p Plan) overlaps() []string {
	var all []string
	for _, second := range p {
		first := p.Get(second.SplitFrom)
		both := first.ID + " and " + second.ID + " both "
		if delivered := shared(first.Delivers, second.Delivers); len(delivered) > 0 {
			all = append(all, both+"deliver "+list(delivered))
		}
		if written := shared(first.Writes, second.Writes); len(written) > 0 {
			all = append(all, both+"write "+list(written))
		}
	}
	return all
}
