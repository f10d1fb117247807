package handoff

import (
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// plainFormat1 undoes the escapes of record format 1, in place, in the fields that a brief tells.
func plainFormat1(a design.Alternative) design.Alternative {
	unescapeFormat1(&a.Description)
	for _, decisions := range [][]design.Decision{a.Architecture, a.UX} {
		for i := range decisions {
			d := &decisions[i]
			unescapeFormat1(&d.Area, &d.Choice, &d.Rationale, &d.Anchor)
		}
	}
	for i := range a.Coverage {
		c := &a.Coverage[i]
		unescapeFormat1(&c.Text, &c.How)
		unescapeEach(c.Decisions)
	}
	for i := range a.Slices {
		unescapeFormat1(&a.Slices[i].Name, &a.Slices[i].Description)
	}
	for _, e := range a.Verification {
		unescapeEach(e.Details)
	}
	unescapeEach(a.Assumptions)
	unescapeEach(a.Comments)
	return a
}

func unescapeEach(texts []string) {
	for i := range texts {
		unescapeFormat1(&texts[i])
	}
}

func unescapeFormat1(texts ...*string) {
	for _, text := range texts {
		*text = markdown.Plain(*text)
	}
}
