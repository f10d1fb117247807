package solution

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine/agent"
)

// A swap changes some words of one passage, which saves retyping the rest of it.
type swap struct {
	In  string `json:"in" jsonschema:"an entry's label, a decision's area or a sketch's title"`
	Old string `json:"old" jsonschema:"exact words that stand there once; empty to add to its end"`
	New string `json:"new"`
}

type entryEdit struct {
	Entry string `json:"entry" jsonschema:"its label, such as known_limits.2; or known_limits.new to add one"`
	Text  string `json:"text" jsonschema:"the whole entry; empty to take it out"`
}

// edit goes by the labels that the author was shown, however many entries come and go.
func (d *design) edit(swaps []swap, edits []entryEdit) agent.Faults {
	var faults agent.Faults
	var paragraphs []string
	all := d.sections(&paragraphs)
	shown := map[string]int{}
	for _, sec := range all {
		*sec.entries = append([]string{}, *sec.entries...)
		shown[sec.name] = len(*sec.entries)
	}
	passages := d.passages(all)
	for _, sw := range swaps {
		if err := sw.make(passages[strings.ToLower(strings.Trim(sw.In, "[] "))]); err != nil {
			faults.Addf("the swap in %q %v", sw.In, err)
		}
	}
	for _, edit := range edits {
		name, number, _ := strings.Cut(strings.Trim(edit.Entry, "[] "), ".")
		i := slices.IndexFunc(all, func(sec section) bool { return sec.name == name })
		n, err := strconv.Atoi(number)
		switch {
		case strings.HasSuffix(name, "_test") && passages[name] != nil:
			*passages[name][0] = edit.Text
		case i >= 0 && (number == "new" || n > shown[name]):
			*all[i].entries = append(*all[i].entries, edit.Text)
		case i >= 0 && err == nil && n > 0:
			(*all[i].entries)[n-1] = edit.Text
		default:
			faults.Addf("no entry has the label %q; give one that the design shows, or a section's name and .new", edit.Entry)
		}
	}
	for _, sec := range all {
		*sec.entries = slices.DeleteFunc(*sec.entries, func(text string) bool { return text == "" })
	}
	d.Description = strings.Join(paragraphs, "\n\n")
	return faults
}

// passages makes d's decisions and sketches its own, and returns the texts that each name
// stands for. The names are in lower case.
func (d *design) passages(sections []section) map[string][]*string {
	named := map[string][]*string{}
	add := func(name string, texts ...*string) {
		named[strings.ToLower(name)] = append(named[strings.ToLower(name)], texts...)
	}
	for _, sec := range sections {
		for i := range *sec.entries {
			add(fmt.Sprintf("%s.%d", sec.name, i+1), &(*sec.entries)[i])
		}
	}
	for _, decisions := range []*[]decision{&d.Architecture, &d.UX} {
		*decisions = slices.Clone(*decisions)
		for i := range *decisions {
			dec := &(*decisions)[i]
			add(dec.Area, &dec.Choice, &dec.Rationale)
		}
	}
	add(abstractionTest, &d.Tests.Abstraction.Reasoning)
	add(responsibilityTest, &d.Tests.Responsibility.Reasoning)
	for _, note := range d.Tests.notes() {
		add(note.name, note.text)
	}
	d.Sketches = slices.Clone(d.Sketches)
	for i := range d.Sketches {
		add(d.Sketches[i].Title, &d.Sketches[i].Code)
	}
	return named
}

// make changes the one place among the texts that holds the old words, however they are spaced.
func (sw swap) make(texts []*string) error {
	if len(texts) == 0 {
		return errors.New("names no entry, decision or sketch")
	}
	if sw.Old == "" {
		separator := " "
		if strings.Contains(*texts[0], "\n") {
			separator = "\n"
		}
		*texts[0] += separator + sw.New
		return nil
	}
	words := strings.Fields(regexp.QuoteMeta(sw.Old))
	old := regexp.MustCompile(strings.Join(words, `\s+`))
	found := 0
	for _, text := range texts {
		found += len(old.FindAllStringIndex(*text, -1))
	}
	if found != 1 {
		return fmt.Errorf("has the old words %q, which stand there %d times and not once", agent.Shorten(sw.Old, 80), found)
	}
	for _, text := range texts {
		*text = strings.TrimSpace(old.ReplaceAllLiteralString(*text, sw.New))
	}
	return nil
}

// A piece is something that an author can replace by giving another of the same name.
type piece[T any] interface {
	key() string
	// over returns the piece, with the old one's text wherever it has none.
	over(old T) T
}

func (d decision) key() string { return d.Area }
func (sk sketch) key() string  { return sk.Title }
func (m mapping) key() string  { return m.Requirement }

func (d decision) over(old decision) decision {
	d.Choice = cmp.Or(d.Choice, old.Choice)
	d.Rationale = cmp.Or(d.Rationale, old.Rationale)
	d.ByHand = old.ByHand && d.Choice == old.Choice
	return d
}

func (sk sketch) over(old sketch) sketch {
	sk.Code = cmp.Or(sk.Code, old.Code)
	return sk
}

func (m mapping) over(old mapping) mapping {
	m.How = cmp.Or(m.How, old.How)
	return m
}

func names[T piece[T]](pieces []T) []string {
	var all []string
	for _, p := range pieces {
		all = append(all, p.key())
	}
	return all
}

// repeated returns a fault for each name that is given twice.
func repeated(where string, given []string) agent.Faults {
	var faults agent.Faults
	faults.Once(where, slices.Compact(slices.Sorted(slices.Values(given))), given)
	return faults
}

// merged returns the pieces without the dropped ones, with each given one in its namesake's place or at the end.
func merged[T piece[T]](pieces, given []T, dropped []string) []T {
	all := slices.DeleteFunc(append([]T{}, pieces...), func(p T) bool {
		return slices.ContainsFunc(dropped, func(name string) bool { return strings.EqualFold(name, p.key()) })
	})
	for _, g := range given {
		if i := slices.IndexFunc(all, func(p T) bool { return strings.EqualFold(p.key(), g.key()) }); i >= 0 {
			all[i] = g.over(all[i])
		} else {
			all = append(all, g)
		}
	}
	return all
}
