package planreview

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/marks"
	"gatehouse/store/format/markdown"
)

// This file shows the paths and symbols that the plan names and the repository lacks.

const namesView = "names"

// mostNamePins keeps a plan for some other repository readable. The view lists every name.
const mostNamePins = 12

func (s *session) markNames(key string) error {
	var err error
	s.names, err = engine.Step(s.run, key, func(ctx context.Context) (marks.Report, error) {
		if s.input.NoRepo {
			return marks.Report{Marks: []marks.Mark{}, NotChecked: "this review may not read the repository"}, nil
		}
		plan := marks.Plan{Text: s.plan, File: s.input.File, Replies: slices.Collect(maps.Values(instructions))}
		return marks.Find(ctx, s.caller.Project(s.input.Grounding), plan), ctx.Err()
	})
	return err
}

func (s *session) namesFacts() []gates.Fact {
	missing := len(s.names.With(marks.Missing))
	unclear := len(s.names.With(marks.Unclear))
	var counts []string
	count := func(n int, words string) {
		if n > 0 {
			counts = append(counts, strconv.Itoa(n)+" "+words)
		}
	}
	count(missing, "missing")
	count(unclear, "unclear")
	count(len(s.names.With(marks.New)), "new")
	count(s.names.Found, "found")
	fact := gates.Fact{Label: "Names", Value: strings.Join(counts, ", "), Warning: missing > 0}
	switch {
	case s.names.NotChecked != "":
		fact.Value = "not checked: " + s.names.NotChecked
	case s.names.Cut != "":
		fact.Value += "; checked only in part"
	case len(counts) == 0:
		return nil
	}
	return []gates.Fact{fact}
}

// describe returns a sentence or two of markdown.
func describe(mark marks.Mark) string {
	name := markdown.Code(mark.Name)
	words := name + " is not in the repository."
	if mark.Kind == marks.Lines {
		words = fmt.Sprintf("%s is past the end of the file, which has %s.", name, gates.Count(mark.Length, "line"))
	}
	if mark.Near != "" {
		words += " There is " + markdown.Code(mark.Near) + "."
	}
	return words
}

func planLine(plan string, number int) string {
	lines := strings.SplitN(plan, "\n", number+1)
	return strings.TrimSpace(lines[min(number, len(lines))-1])
}

// namePins gives one pin to each line that has missing names.
func (s *session) namePins() []gates.Pin {
	var pins []gates.Pin
	line := 0
	for _, mark := range s.names.With(marks.Missing) {
		switch {
		case mark.Line == line:
			pins[len(pins)-1].Text += " " + describe(mark)
		case len(pins) == mostNamePins:
			pins[len(pins)-1].Text += " Later lines have no such note: the view Names lists them all."
			return pins
		default:
			pins = append(pins, gates.Pin{Label: "Missing", Text: describe(mark), Quote: planLine(s.plan, mark.Line)})
			line = mark.Line
		}
	}
	return pins
}

// listedMarks puts the warnings first.
func (s *session) listedMarks() []marks.Mark {
	return slices.Concat(s.names.With(marks.Missing), s.names.With(marks.Unclear), s.names.With(marks.New))
}

func (s *session) namesViews() []gates.View {
	if len(s.names.Marks) == 0 && s.names.Cut == "" {
		return nil
	}
	view := namesTable(s.listedMarks())
	view.Text = strings.TrimSpace("What the plan names and the repository lacks. " + s.names.Cut)
	return []gates.View{view}
}

var standingWords = map[marks.Standing]string{
	marks.Missing: "The plan seems to count on it.",
	marks.Unclear: "It may be an example, a library's, or new without the plan saying so.",
	marks.New:     "The plan makes it.",
}

func namesTable(listed []marks.Mark) gates.View {
	view := gates.Table(namesView, "Names", "Name", "Standing", "Line")
	for _, mark := range listed {
		detail := describe(mark)
		if mark.Kind != marks.Lines {
			detail += " " + standingWords[mark.Standing]
		}
		view.Add(detail, mark.Name, string(mark.Standing), strconv.Itoa(mark.Line))
	}
	return view
}
