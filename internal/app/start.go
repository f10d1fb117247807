package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
	"gatehouse/safetext"
	"gatehouse/store"
)

// A Task is what one workflow is asked to do, such as a Solution or a Council.
type Task interface {
	workflow() string
	// open checks the task, and may move the draft to another folder. It changes nothing on disk.
	open(ctx context.Context, d *draft) (opening, error)
}

// An opening is a workflow's own part of a new session.
type opening struct {
	title string
	// input points at the workflow's input, and grounding into that.
	input     interface{ Validate() error }
	grounding *agent.Grounding
	// noModel lets the session start with none chosen.
	noModel bool
	// then is the workflow to go on to.
	then string
	// source is the session whose design the task is a slice of.
	source, slice string
	// ready, if it is set, makes the first change on disk.
	ready func() error
	// claim, if it is set, takes a last look at the other sessions. None is made between that and this one.
	claim func() error
	// made, if it is set, is called once the session is on disk.
	made func()
}

// A draft is a session that is yet to be created.
type draft struct {
	app     *App
	id      string
	project project.Project
	// dir is the folder of the session's files. moved is true when that is not in the
	// project, and stray when it is in no project at all.
	dir          string
	moved, stray bool
	demo         bool
	settings     Settings
	sight        Sight
	// chosenRigor, if it is set, is the one that the operator picked in the start form.
	chosenRigor verify.Rigor
	// note is what the operator should know about how the session began, after any warnings.
	note     string
	warnings []string

	// The rest comes with a hand-off.
	parent     string
	then       string
	background string
	inherited  agent.Grounding
	supply     supply
	// idle is true for a session that is only made ready to resume.
	idle bool
}

func (a *App) newDraft(p project.Project) *draft {
	return &draft{app: a, id: store.NewID(), project: p, dir: p.Top}
}

// Start begins a session and runs it. It checks all that it can before it changes anything on disk.
func (a *App) Start(ctx context.Context, task Task, sight Sight, settings Settings) (Ending, error) {
	d := a.newDraft(a.Project())
	d.sight = sight
	d.settings = settings
	s, err := d.create(ctx, task)
	if err != nil {
		return Ending{}, err
	}
	return a.run(ctx, s)
}

func (d *draft) take(ctx context.Context, h gates.Handoff) (*Session, error) {
	task, err := d.taskFrom(h)
	if err != nil {
		return nil, err
	}
	d.then = h.Then
	d.background = h.Background
	if h.Context != "" {
		file, err := store.Confine(d.dir, h.Context)
		if err != nil {
			return nil, err
		}
		d.sight.Context = append(d.sight.Context, file)
	}
	return d.create(ctx, task)
}

func (d *draft) taskFrom(h gates.Handoff) (Task, error) {
	w, err := d.app.workflow(h.Workflow)
	if err != nil {
		return nil, err
	}
	if h.File == "" {
		return w.take(h, ""), nil
	}
	file, err := store.Confine(d.dir, h.File)
	if err != nil {
		return nil, err
	}
	return w.take(h, file), nil
}

func (d *draft) create(ctx context.Context, task Task) (*Session, error) {
	task, err := d.redirected(ctx, task)
	if err != nil {
		return nil, err
	}
	w, err := d.app.workflow(task.workflow())
	if err != nil {
		return nil, err
	}
	o, err := task.open(ctx, d)
	if err != nil {
		return nil, err
	}
	if err := d.ground(o); err != nil {
		return nil, err
	}
	if err := d.chooseModels(ctx, o.noModel); err != nil {
		return nil, err
	}
	if err := d.checkSight(); err != nil {
		return nil, err
	}
	documents, err := d.documents()
	if err != nil {
		return nil, err
	}
	o.grounding.Context = append(o.grounding.Context, documents...)
	if o.ready != nil {
		if err := o.ready(); err != nil {
			return nil, err
		}
	}
	s, err := d.claimAndRecord(ctx, w, o)
	if errors.Is(err, errNameTaken) {
		return d.create(ctx, task)
	}
	if err == nil && o.made != nil {
		o.made()
	}
	return s, err
}

// ground settles what the models may see of the project, and checks the input with that in it.
func (d *draft) ground(o opening) error {
	g := o.grounding
	if g.Context == nil {
		*g = d.inherited
	}
	if d.background != "" {
		g.Context = append(g.Context, repo.Document{Name: "the design under review", Text: d.background})
	}
	// A stray file's folder, such as Downloads, is nobody's project.
	unvouched := d.stray && len(d.sight.Paths) == 0
	g.NoRepo = g.NoRepo || d.sight.NoRepo || unvouched
	if err := o.input.Validate(); err != nil {
		return coded("bad_usage", err)
	}
	folders, err := d.folders()
	g.Paths = append(g.Paths, folders...)
	return err
}

// chooseModels offers set-up to a person who has not named any model.
func (d *draft) chooseModels(ctx context.Context, optional bool) error {
	person := d.app.caller.Person
	chosen, err := d.app.provide(d.supply, d.settings, d.demo)
	switch {
	case d.demo:
	case models.Missing(err) && (optional || d.idle):
		d.supply = chosen.lacking(err)
		return nil
	case errors.Is(err, models.ErrNone) && person != nil && !d.settings.Models.NamesModels():
		if err := person.SetUp(ctx); err != nil {
			return err
		}
		chosen, err = d.app.provide(d.supply, d.settings, d.demo)
	}
	d.supply = chosen
	return err
}

// record puts the session on disk, and takes hold of it.
func (d *draft) record(w Workflow, o opening) (*Session, error) {
	input, err := json.Marshal(o.input)
	if err != nil {
		return nil, err
	}
	h := engine.Header{
		Workflow: w.Name,
		Revision: w.revisions(means{}).Latest(),
		Title:    agent.Shorten(o.title, 80),
		Dir:      d.dir,
		Demo:     d.demo,
		Budget:   d.supply.budget,
		Parent:   d.parent,
		Then:     cmp.Or(o.then, d.then),
		Input:    input,
	}
	if rel, ok := store.Within(d.project.Root, d.dir); ok {
		h.Dir = rel
	}
	if h.Parent == "" && o.source != "" {
		h.Parent = d.app.adopt(d.project, o.source, gates.Handoff{Session: d.id, Workflow: w.Name, Slice: o.slice})
	}
	// The memory comes first: a crash between the two must not leave a session without it.
	d.supply.memory = placed(d.supply.memory, d.project, h, d.dir)
	note := strings.TrimSpace(strings.Join(d.warnings, " ") + " " + d.note + " " + d.app.remember(d.id, d.supply.memory))
	held, err := engine.Create(d.project.Store(), d.id, h)
	if err != nil {
		return nil, d.cannotStart(err)
	}
	s := &Session{
		app: d.app, id: d.id, held: held, workflow: w, project: d.project, dir: d.dir, ours: true,
		supply: d.supply, flags: d.settings.Models, note: note,
	}
	held.Spare = s.spareApproved
	return s, nil
}

func (d *draft) cannotStart(err error) error {
	return gates.Errorf("write_failed", "cannot start a session in %s: %v", d.project.Root, err)
}

// adopt journals a hand-off in a finished session of the project. It returns that
// session's id, or "" if there is none: a design file outlives its session.
func (a *App) adopt(p project.Project, parent string, h gates.Handoff) string {
	s, err := a.hold(p, parent)
	if err != nil {
		return ""
	}
	defer s.held.Close()
	if !s.held.State().Over {
		return ""
	}
	if err := s.held.HandOff(h); err != nil {
		return ""
	}
	return parent
}

// remember returns a note for the operator if it fails: the session itself is unharmed.
func (a *App) remember(id string, m config.Memory) (note string) {
	if err := m.Save(a.caller.Env, id); err != nil {
		return "This session's models could not be remembered in your home folder, so give the model flags again when you resume."
	}
	return ""
}

const maxWords = 64 << 10

// wordsOf returns the words of a hand-off's task, if it has any.
func wordsOf(h gates.Handoff) []string {
	if h.Text == "" {
		return nil
	}
	return []string{h.Text}
}

// sentence joins the words of a task, so that it needs no quotes. what names it for a message.
func sentence(words []string, what string) (string, error) {
	text := strings.TrimSpace(safetext.Clean(strings.Join(words, " ")))
	switch {
	case gates.Letters(text) == "":
		return "", badUsage("%s is empty; say it in a sentence or two", what)
	case len(text) > maxWords:
		return "", badUsage("%s is longer than %d KiB; put the rest in a file, and give that with --context", what, maxWords>>10)
	}
	return text, nil
}
