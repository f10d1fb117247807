package intake

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// sort has the model place every passage, or move those that the operator's requests are about.
func (im *importer) sort() error {
	shared := prompt("document", struct {
		Name, Title, Passages string
		Context               []repo.Document
	}{Name: im.Source.Name, Title: im.doc.Title, Passages: im.numbered(), Context: im.Context})
	result, err := agent.Do(im.Caller, agent.Task[reply]{
		Key:     im.key("sort"),
		Role:    "Sorting " + im.Source.Name,
		Purpose: "Import",
		Tier:    llm.Capable,
		Shared:  shared,
		Prompt: prompt("sorter", struct {
			Now      reply
			Requests []string
		}{Now: im.sorting.asReply(), Requests: im.requests}),
		Enums: agent.Enums{"to": append(carriedPlaces(), string(background), string(leftOutHere)), "section": carriedPlaces()},
		Check: im.faults,
	})
	if err != nil {
		return err
	}
	im.scripted = im.Caller.Run.Usage().Scripted
	im.sorting, _ = im.sorting.with(im.honest(result.Value), im.doc) // the check found none
	return nil
}

// honest lets no guess pass for the operator's own words before they have said any.
func (im *importer) honest(r reply) reply {
	r.Guesses = slices.Clone(r.Guesses)
	for i := range r.Guesses {
		r.Guesses[i].AskedFor = r.Guesses[i].AskedFor && len(im.requests) > 0
	}
	return r
}

func (im *importer) faults(r *reply) []string {
	next, faults := im.sorting.with(im.honest(*r), im.doc)
	if len(faults) > 0 {
		return faults
	}
	_, err := im.confirmed(next)
	switch {
	case err == nil:
	case gates.AsError(err, "").Code == "thought_too_large":
		faults.Addf("at most %d passages can be carried over; make background of those that ask least", thought.MostRequirements)
	default:
		faults.Addf("%v", err)
	}
	return faults
}

// numbered returns the passages as the model sees them, under their headings.
func (im *importer) numbered() string {
	var b strings.Builder
	var under []string
	for i, p := range im.doc.Passages {
		if p.Aside != "" {
			continue
		}
		if !slices.Equal(p.Under, under) {
			under = p.Under
			fmt.Fprintf(&b, "\n# %s\n", strings.Join(under, " > "))
		}
		ticked := ""
		if p.Ticked {
			ticked = " (ticked)"
		}
		fmt.Fprintf(&b, "%s (line %d)%s: %s\n", passageName(i), p.Line, ticked, strings.ReplaceAll(tagged(p), "\n", "\n    "))
	}
	return b.String()
}

// asReply returns the sorting in the form that the model gives one.
func (s sorting) asReply() reply {
	r := reply{Guesses: s.guesses}
	if s.mainMetric > 0 {
		r.MainMetric = passageName(s.mainMetric - 1)
	}
	for i, at := range s.placings {
		n := slices.IndexFunc(r.Groups, func(g group) bool { return g.To == at.to && g.Why == at.why })
		if n < 0 {
			n = len(r.Groups)
			r.Groups = append(r.Groups, group{To: at.to, Why: at.why})
		}
		r.Groups[n].Passages = append(r.Groups[n].Passages, passageName(i))
	}
	return r
}
