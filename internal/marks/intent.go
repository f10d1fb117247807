package marks

import (
	"slices"
	"strings"

	"gatehouse/internal/wordset"
)

// This file reads, from the English words around a name, what a plan takes it for.

// An intent is what some words say of a name. Of several mentions, the greatest intent counts.
type intent int

const (
	// doubted is for an example, a thing that is ruled out, and words that point both ways.
	doubted intent = iota
	unsaid
	assumed
	// perhapsMade is for words such as "add a test in X", which fit a new X as well as an old one.
	perhapsMade
	// vouched is for words such as "the existing", and for a line number.
	vouched
	created
)

var (
	creating = wordset.Of(`add adds adding added create creates creating created new introduce introduces introducing introduced
		implement implements implementing write writes writing written define defines defining generate generates generating
		generated scaffold extract extracts extracting expose exposes export exports emit emits produce produces declare
		named author proposed propose`)
	// These often make something, and are as often nouns.
	keeping  = wordset.Of(`build save saves saved store persist record records output outputs`)
	assuming = wordset.Of(`modify modifies modifying modified update updates updating updated edit edits editing extend extends extending
		change changes changing fix fixes remove removes removing delete deletes deleting call calls calling use uses using see
		replace replaces replacing rename renames renaming move moves moving refactor split read reads wrap wraps follow follows
		following mirror mirrors mirroring patch touch via through invoke invokes keep keeps import imports`)
	vouching = wordset.Of(`existing current currently already today reuse reuses reusing`)
	doubting = wordset.Of(`e.g example examples like such no not never without instead rather if whether optional optionally maybe might
		could would don't doesn't won't avoid future later consider alternative alternatives alternatively rejected non-goals
		env environment`)
	denying = wordset.Of(`not never don't doesn't won't without than of`)
	// These verbs take a thing that is there, and after "to" or "with" name what it becomes.
	turning = wordset.Of(`replace replaces replacing rename renames renaming renamed move moves moving moved split refactor change changes`)
	// After one of these, a name is not the thing that a verb makes.
	prepositions = wordset.Of(`to into in inside within under at from of on onto for with by as after before beside alongside`)
	arrows       = wordset.Of(`→ -> => becomes become`)
)

// intentAt reads the sentence around its word at a place.
func (s sentence) intentAt(at int) intent {
	if s.isCalledNew(at) {
		return created
	}
	// A long way back, a verb is about something else. The bound also keeps an endless sentence cheap.
	const reach = 40
	preposition := ""
	upToName := s[max(at-reach, 0) : at+1]
	before := upToName[:len(upToName)-1]
	for back, w := range slices.Backward(before) {
		isClose := len(before)-back <= 3
		switch {
		case arrows.Has(w.lower) && isClose:
			return created
		case doubting.Has(w.lower), back > 0 && assuming.Has(w.lower) && denying.Has(before[back-1].lower):
			return doubted
		case vouching.Has(w.lower) && isClose:
			return vouched
		case creating.Has(w.lower):
			return afterCreating(w.lower, preposition)
		case keeping.Has(w.lower):
			return perhapsMade
		case turning.Has(w.lower) && slices.Contains([]string{"to", "into", "with"}, preposition):
			return created
		case vouching.Has(w.lower) && preposition == "into": // as in "move the existing code into X"
			return perhapsMade
		case assuming.Has(w.lower) && preposition == "with": // as in "call it with X"
			return doubted
		case assuming.Has(w.lower) && startsClause(upToName[back+1:]): // as in "update the settings: X is read"
			return unsaid
		case assuming.Has(w.lower), vouching.Has(w.lower):
			return assumed
		case prepositions.Has(w.lower) && preposition == "":
			preposition = w.lower
		}
	}
	return s.saidAfter(at)
}

// startsClause reports whether a new clause starts after the first of some words.
func startsClause(words []word) bool {
	return slices.ContainsFunc(words[1:], func(w word) bool { return w.opens })
}

// afterCreating tells "add X" from "add a test to X".
func afterCreating(verb, preposition string) intent {
	switch {
	case preposition == "", preposition == "as":
		return created
	case strings.HasPrefix(verb, "add") && preposition == "to", preposition == "from":
		return assumed
	case preposition == "at", preposition == "into":
		return created
	case slices.Contains([]string{"in", "under", "to"}, preposition):
		return perhapsMade
	}
	return doubted
}

// isCalledNew finds "X (new)", "X: a new file", "X will be created" and "X does not exist".
func (s sentence) isCalledNew(at int) bool {
	const reach = 4
	after := s[at+1 : min(at+1+reach, len(s))]
	said := ""
	for _, w := range after {
		said += w.lower + " "
	}
	starts := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(said, phrase+" ") })
	}
	if len(after) > 0 && after[0].opens && starts("new", "a new", "create", "created", "to create", "to be") {
		return true
	}
	return starts("is new", "is a new", "is created", "is added", "will be", "does not exist", "doesn't exist")
}

// saidAfter reads a sentence that starts with the name, as in "X already does that".
func (s sentence) saidAfter(at int) intent {
	const reach = 3
	if slices.ContainsFunc(s[at+1:min(at+1+reach, len(s))], func(w word) bool { return vouching.Has(w.lower) }) {
		return vouched
	}
	return unsaid
}

// intentOver reads a heading, or words that lead into a list, for the names that stand under them.
func intentOver(sentences []sentence) intent {
	has := func(cues wordset.Set) bool {
		return slices.ContainsFunc(slices.Concat(sentences...), func(w word) bool { return cues.Has(w.lower) })
	}
	switch {
	case has(doubting), has(creating) && (has(assuming) || has(vouching)):
		return doubted
	case has(creating):
		return created
	case has(assuming), has(vouching):
		return assumed
	}
	return unsaid
}
