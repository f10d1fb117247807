// Package marks owns finding the paths and symbols that a plan names and its repository lacks.
// It needs no model. A false alarm costs more than a miss, so whatever may not be a name of
// this project is passed over.
package marks

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"gatehouse/engine/repo"
)

// A Kind says what was looked for.
type Kind string

// The kinds of mark. Lines is for a file that is there, and is shorter than the plan says.
const (
	Path   Kind = "path"
	Symbol Kind = "symbol"
	Lines  Kind = "lines"
)

// A Standing says how the plan speaks of a name that the repository lacks.
type Standing string

// The standings. Only Missing is a warning.
const (
	// Missing is for a name that the plan treats as already there.
	Missing Standing = "missing"
	// Unclear is for one that may be an example, a library's, or new without saying so.
	Unclear Standing = "unclear"
	// New is for one that the plan says that it makes.
	New Standing = "new"
)

// A Mark is one name that the repository lacks.
type Mark struct {
	// Name is as the plan has it.
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Standing Standing `json:"standing"`
	// Line is the line of the plan that gives it that standing, counted from 1.
	Line int `json:"line"`
	// Near is a name like it that the repository has.
	Near string `json:"near,omitempty"`
	// Length is the number of lines that the file has, in a mark of Lines.
	Length int `json:"length,omitempty"`
}

// A Report is all that was found out about a plan's names.
type Report struct {
	// Files counts the repository's, and Found the plan's names that it has.
	Files int `json:"files"`
	Found int `json:"found"`
	// Marks are in the order of the plan.
	Marks []Mark `json:"marks"`
	// NotChecked says why nothing was looked up, and Cut what was left out of the rest.
	NotChecked string `json:"not_checked,omitempty"`
	Cut        string `json:"cut,omitempty"`
}

// With returns the marks that have a standing.
func (r Report) With(standing Standing) []Mark {
	var some []Mark
	for _, mark := range r.Marks {
		if mark.Standing == standing {
			some = append(some, mark)
		}
	}
	return some
}

// A Plan is markdown.
type Plan struct {
	Text string
	// File is its path in the repository, if it is there.
	File string
	// Replies holds the words that a file of feedback on it would start with.
	Replies []string
}

// isEchoedBy reports whether a file has the plan's names only because it is the plan, another
// version of it under the same first line, or feedback on it.
func (p Plan) isEchoedBy(name, text string) bool {
	isCopy := strings.EqualFold(path.Ext(name), ".md") && firstLine(text) == firstLine(p.Text) && firstLine(text) != "---"
	isReply := slices.ContainsFunc(p.Replies, func(start string) bool { return strings.HasPrefix(text, start) })
	return name == p.File || isCopy || isReply || strings.TrimSpace(text) == strings.TrimSpace(p.Text)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// bounds keep the work short in a repository or a plan of any size.
type bounds struct {
	names, files int
	bytes        int64
}

var usualBounds = bounds{names: 1000, files: 20_000, bytes: 200 << 20}

// Find looks a plan's names up. If the repository cannot be seen, the report says so.
func Find(ctx context.Context, view repo.View, plan Plan) Report {
	return usualBounds.find(ctx, view, plan)
}

func (b bounds) find(ctx context.Context, view repo.View, plan Plan) Report {
	if err := view.Usable(); err != nil {
		return notChecked(err)
	}
	var named reading
	var parsing sync.WaitGroup
	parsing.Go(func() { named = read(plan.Text, view.Root) })
	inventory, err := view.Inventory(ctx)
	parsing.Wait()
	if err != nil {
		return notChecked(err)
	}
	l := &lookup{bounds: b, view: view, inventory: inventory, tree: newTree(inventory), plan: plan, reading: named}
	report, err := l.run(ctx)
	if err != nil {
		return notChecked(err)
	}
	return report
}

func notChecked(why error) Report { return Report{Marks: []Mark{}, NotChecked: why.Error()} }
