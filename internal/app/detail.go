package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gatehouse/engine/workflow/detail"
	"gatehouse/gates"
	"gatehouse/internal/slug"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

// Detail researches a task, settles its decisions and writes a blueprint.
type Detail struct {
	Task  []string
	Slice Slice
	// Stage1 names research that is done, in place of a task. Decisions names the answers' file.
	Stage1, Decisions string
	// Out is the folder for the research and the answers, and Name what their names start with.
	Out, Name string
	// Specialist is a name, or a file with a brief.
	Specialist string
	Rigor      string
	// GateOnly stops once every item is answered.
	GateOnly bool
}

func (Detail) workflow() string { return "detail" }

func takeDetail(h gates.Handoff, file string) Task {
	return Detail{Task: wordsOf(h), Slice: Slice{ID: h.Slice, Design: file}}
}

func (t Detail) open(_ context.Context, d *draft) (opening, error) {
	input := &detail.Input{GateOnly: t.GateOnly}
	begin := t.fromTask
	if t.Stage1 != "" {
		begin = t.fromResearch
	}
	o, err := begin(d, input)
	if err != nil {
		return opening{}, err
	}
	if input.Decisions, err = t.decisionsFile(d, input); err != nil {
		return opening{}, err
	}
	answers, err := parseFile(d.own(input.Decisions), decisions.Parse)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return opening{}, err
	}
	if !t.GateOnly {
		if err := d.writable(input.Blueprint()); err != nil {
			return opening{}, err
		}
	}
	if input.Rigor, _, err = d.rigor(t.Rigor); err != nil {
		return opening{}, err
	}
	input.Specialist, input.Brief, err = d.specialist(t.Specialist, answers.Specialist, input.Name())
	return o, err
}

func (t Detail) fromResearch(d *draft, input *detail.Input) (opening, error) {
	if len(t.Task) > 0 || t.Out != "" || t.Name != "" {
		return opening{}, badUsage("--stage1 names research that is done, so it takes no task, --out or --name")
	}
	o := opening{input: input, grounding: &input.Grounding, noModel: t.GateOnly}
	if t.Slice != (Slice{}) {
		work, err := d.assignment(t.Slice, nil, "the task")
		if err != nil {
			return opening{}, err
		}
		o = assigned(input, work)
	}
	designsFolder := d.dir
	research := d.app.file(t.Stage1)
	if _, err := parseFile(research, stage1.Parse); err != nil {
		return opening{}, err
	}
	if err := d.screenFile(research); err != nil {
		return opening{}, err
	}
	var err error
	if input.Stage1, err = d.enter(research); err != nil {
		return opening{}, err
	}
	if t.Slice != (Slice{}) && d.dir != designsFolder {
		return opening{}, badUsage("%s is not in the project of the design, so it cannot be the research for its slice", research.name)
	}
	o.title = input.Name()
	return o, nil
}

// assigned gives the input its task, with the design if that is a slice.
func assigned(input *detail.Input, work assignment) opening {
	input.Task = work.task
	input.Design = work.background
	input.Slice = work.slice
	input.DesignFile = work.designFile
	return opening{input: input, grounding: &input.Grounding, source: work.session, slice: work.slice}
}

func (t Detail) fromTask(d *draft, input *detail.Input) (opening, error) {
	work, err := d.assignment(t.Slice, t.Task, "the task")
	if err != nil {
		return opening{}, err
	}
	o := assigned(input, work)
	dir := "docs/detail"
	if t.Out != "" {
		if dir, err = d.place("--out", t.Out); err != nil {
			return opening{}, err
		}
	}
	if strings.ContainsAny(t.Name, `/\`) {
		return opening{}, badUsage("--name is the start of a file's name; --out names the folder")
	}
	if input.Stage1, err = d.researchFile(dir, cmp.Or(t.Name, d.researchName(dir, work)), work.task); err != nil {
		return opening{}, err
	}
	o.title = input.Name()
	o.claim = d.claimResearch(input)
	return o, nil
}

// researchName keeps a slice's id however long the topic is. Files that 0.1.0 named for the same task keep their name.
func (d *draft) researchName(dir string, work assignment) string {
	old := slug.Of010(work.name + " " + work.slice)
	for n := 1; exists(d.own(researchPath(dir, old, n)).path); n++ {
		found, _ := parseFile(d.own(researchPath(dir, old, n)), stage1.Parse) // a damaged file still says whose it is
		if isAbout(found.Task, work.task) {
			return old
		}
	}
	return strings.Trim(markdown.Slug(work.name)+"-"+markdown.Slug(work.slice), "-")
}

// researchPath returns the nth place for a stage1 file.
func researchPath(dir, name string, n int) string {
	if n > 1 {
		name = fmt.Sprintf("%s-%d", name, n)
	}
	return path.Join(dir, name+"-stage1.md")
}

// isAbout reports whether the task that a stage1 file states is this one.
func isAbout(stated, task string) bool {
	return slices.Equal(strings.Fields(stated), strings.Fields(markdown.Body(task)))
}

// researchFile lets the same task find its own files again, and never lets another take them.
func (d *draft) researchFile(dir, name, task string) (string, error) {
	for n := 1; ; n++ {
		rel := researchPath(dir, name, n)
		if err := d.writable(rel); err != nil {
			return "", err
		}
		old, err := parseFile(d.own(rel), stage1.Parse)
		if errors.Is(err, fs.ErrNotExist) && !d.researchClaimed(rel, task) {
			return rel, nil
		}
		// A damaged file still says whose it is.
		if isAbout(old.Task, task) {
			return rel, err
		}
	}
}

func (t Detail) decisionsFile(d *draft, input *detail.Input) (string, error) {
	rel := path.Join(path.Dir(input.Stage1), input.Name()+"-decisions.json")
	if t.Decisions != "" {
		var err error
		if rel, err = d.place("--decisions", t.Decisions); err != nil {
			return "", err
		}
	}
	return rel, d.writable(rel)
}
