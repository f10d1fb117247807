package solution

import (
	"cmp"
	"slices"
	"strings"

	"gatehouse/safetext"
	designfile "gatehouse/store/format/design"
)

// noReasonGiven stands for the reason of a decision that the operator wrote without one.
const noReasonGiven = "The operator decided so."

// over returns the design that the operator wrote, with all that a document does not hold
// taken from the one that they began with. A passage that they left alone stays byte for byte.
func (d design) over(was design) design {
	d.Tests = was.Tests
	originals := map[string]string{}
	for _, text := range was.texts() {
		originals[unescaped(lineAsWritten(*text))] = *text
		originals[safetext.Line(*text)] = *text
	}
	for _, text := range d.texts() {
		*text = cmp.Or(originals[safetext.Line(*text)], *text)
	}
	if strings.TrimSpace(d.Description) == asShown(was.Description) {
		d.Description = was.Description
	}
	for i, sk := range d.Sketches {
		if old, found := namesake(was.Sketches, sk); found && old.asShown() == sk.asShown() {
			d.Sketches[i] = old
		}
	}
	for _, dec := range d.eachDecision() {
		old, found := was.forerunner(*dec, d)
		dec.Rationale = cmp.Or(dec.Rationale, noReasonGiven)
		// An assumption that they have not touched is still a model's guess.
		dec.ByHand = old.ByHand || (dec.assumed() && (!found || !old.assumed() || old.Choice != dec.Choice))
	}
	for _, l := range d.lists() {
		*l.entries = append([]string{}, *l.entries...)
	}
	return d
}

// asShown returns a description as it reads back from a document.
func asShown(description string) string {
	return strings.TrimSpace(prose(splitChunks(bodyAsWritten(description))))
}

func (sk sketch) asShown() string {
	return fenceLanguage.FindString(sk.Language) + "\n" + strings.Trim(safetext.Clean(sk.Code), "\n")
}

func namesake[T piece[T]](pieces []T, p T) (T, bool) {
	for _, other := range pieces {
		if oneLine(other.key()) == oneLine(p.key()) {
			return other, true
		}
	}
	var nothing T
	return nothing, false
}

func (d *design) eachDecision() []*decision {
	var all []*decision
	for _, decisions := range [][]decision{d.Architecture, d.UX} {
		for i := range decisions {
			all = append(all, &decisions[i])
		}
	}
	return all
}

// texts returns those that a document shows on one line.
func (d *design) texts() []*string {
	var all []*string
	for _, dec := range d.eachDecision() {
		all = append(all, &dec.Area, &dec.Choice, &dec.Rationale)
	}
	for _, l := range d.lists() {
		for i := range *l.entries {
			all = append(all, &(*l.entries)[i])
		}
	}
	return all
}

// forerunner returns the decision of d that one of a later design was made from: its namesake,
// or else one that has lost its name and has the same choice or reason.
func (d design) forerunner(dec decision, later design) (decision, bool) {
	if old, found := namesake(d.decisions(), dec); found {
		return old, true
	}
	for _, old := range d.decisions() {
		_, stays := namesake(later.decisions(), old)
		if !stays && (old.Choice == dec.Choice || old.Rationale == dec.Rationale) {
			return old, true
		}
	}
	return decision{}, false
}

// handEdits returns what differs between two designs, passage by passage.
func handEdits(was, now design) []designfile.HandEdit {
	var log editLog
	log.addEntries("Description", strings.Split(was.Description, "\n\n"), strings.Split(now.Description, "\n\n"))
	log.addDecisions(was, now)
	for _, sk := range now.Sketches {
		old, _ := namesake(was.Sketches, sk)
		if old.Code != sk.Code { // in code, spacing counts
			log = append(log, designfile.HandEdit{Of: designPart, Where: sk.Title, Was: old.Code, Now: sk.Code})
		}
	}
	for _, old := range was.Sketches {
		if _, stays := namesake(now.Sketches, old); !stays {
			log.add(old.Title, old.Code, "")
		}
	}
	for i, l := range now.lists() {
		log.addEntries(l.heading, *was.lists()[i].entries, *l.entries)
	}
	return log
}

type editLog []designfile.HandEdit

func (log *editLog) add(where, was, now string) {
	if oneLine(was) != oneLine(now) {
		*log = append(*log, designfile.HandEdit{Of: designPart, Where: where, Was: was, Now: now})
	}
}

func (log *editLog) addDecisions(was, now design) {
	dropped := was.decisions()
	for i, dec := range now.decisions() {
		where := decisionName(i, dec)
		old, found := was.forerunner(dec, now)
		if !found {
			log.add(where, "", dec.Choice)
			continue
		}
		dropped = slices.DeleteFunc(dropped, func(other decision) bool { return other == old })
		log.add(where, old.Area, dec.Area)
		log.add(where, old.Choice, dec.Choice)
		log.add(where, old.Rationale, dec.Rationale)
		log.add(where, old.grounds(), dec.grounds())
	}
	for _, old := range dropped {
		log.add(old.Area, old.Choice, "")
	}
}

// grounds names the requirement and the code that a decision rests on.
func (d decision) grounds() string {
	cited := slices.DeleteFunc([]string{d.Anchor, d.File}, func(name string) bool { return name == none })
	return strings.Join(cited, ", ")
}

// addEntries takes a new entry for a rewording of the old one with which it shares most words, if that is many.
func (log *editLog) addEntries(where string, was, now []string) {
	gone := without(was, now)
	for _, entry := range without(now, was) {
		old := ""
		if len(gone) > 0 {
			old = slices.MaxFunc(gone, func(a, b string) int { return sharedWords(a, entry) - sharedWords(b, entry) })
		}
		if 2*sharedWords(old, entry) < len(strings.Fields(old)) {
			old = ""
		}
		gone = without(gone, []string{old})
		log.add(where, old, entry)
	}
	for _, old := range gone {
		log.add(where, old, "")
	}
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(text string) bool { return slices.Contains(others, text) })
}

func sharedWords(a, b string) int {
	words := strings.Fields(a)
	return len(words) - len(without(words, strings.Fields(b)))
}
