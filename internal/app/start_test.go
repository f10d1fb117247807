package app

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gatehouse/engine/workflow/detail"
	"gatehouse/examples"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
	"gatehouse/store/format/thought"
)

func TestABadTaskIsRefusedInTheCallersWordsAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.Write("empty.md", "")
	before := w.Disk()
	words := []string{"some", "words"}
	for _, c := range []struct {
		task          Task
		sight         Sight
		code, message string
	}{
		{task: Solution{Thought: "./nope.md"}, code: "file_not_found", message: "./nope.md does not exist; check the path"},
		{task: Solution{Thought: "Thoughts"}, code: "file_unreadable", message: "cannot read Thoughts: it is a folder; name a file in it"},
		{task: Solution{Tuning: Tuning{Rounds: new(0)}}, code: "bad_usage", message: "--rounds must be at least 1, not 0"},
		{
			task: Solution{Standalone: true, Worktree: true},
			code: "bad_usage", message: "--standalone writes nothing, so it has no use for --worktree",
		},
		{task: Clarify{Idea: []string{"…"}}, code: "bad_usage", message: "the idea is empty; say it in a sentence or two"},
		{task: Clarify{Idea: words, Then: "solve"}, code: "bad_usage", message: `--then takes solution, not "solve"`},
		{task: Design{From: "empty.md"}, code: "bad_input", message: "empty.md is empty; write in it, or leave it out"},
		{
			task: Design{Description: words, Out: "README.md"},
			code: "output_exists", message: "--out README.md exists, and is never overwritten; name a new file",
		},
		{
			task: Council{Outcome: words, Plan: "../plan.md"},
			code: "path_outside_project", message: "--plan ../plan.md is outside " + w.Dir + ", and a session writes only inside its project",
		},
		{
			task: Detail{Task: words, Name: "a/b"},
			code: "bad_usage", message: "--name is the start of a file's name; --out names the folder",
		},
		{
			task: Detail{Slice: Slice{ID: "S1", Design: "notes/b_DESIGN.md"}},
			code: "file_not_found", message: "notes/b_DESIGN.md does not exist; check the path",
		},
		{task: toy{}, sight: Sight{Paths: []string{"README.md"}}, code: "file_not_found", message: "--path README.md is not a folder"},
		{
			task: toy{}, sight: Sight{Context: []string{"../nope.md"}},
			code: "file_not_found", message: "--context: ../nope.md does not exist; check the path",
		},
	} {
		_, err := w.app().Start(t.Context(), c.task, c.sight, w.settings())
		w.refused(err, c.code, c.message)
		w.Equal(err.Error(), c.message)
	}
	w.Unchanged(before)
	w.Equal(w.Model.Count(""), 0)
}

func TestAnErrorAboutANeighbourNamesItFromTheCallersFolder(t *testing.T) {
	w := newWorld(t)
	for name, want := range map[string]string{"a_DESIGN.md": "a_THOUGHT.md", "./notes/a_DESIGN.md": "notes/a_THOUGHT.md"} {
		f := w.app().file(name)
		err := f.rename(errors.New(filepath.Join(filepath.Dir(f.path), "a_THOUGHT.md")))
		w.Equal(err.Error(), want)
	}
}

func TestAPersonPicksAmongThoughtFiles(t *testing.T) {
	w := newWorld(t)
	w.Write("parcelpost/other_THOUGHT.md", "not ready")
	w.CommitAll()
	w.caller.Dir = filepath.Join(w.Dir, "parcelpost")
	start := func() error {
		_, err := w.app().Start(t.Context(), Solution{}, Sight{}, w.settings())
		return err
	}
	w.refused(start(), "thought_ambiguous", "name one of: "+filepath.Join(w.Dir, thoughtFile)+", other_THOUGHT.md")
	w.caller.Person = &standIn{}
	w.Equal(start(), ErrDeclined)
	w.caller.Person = &standIn{pick: "other_THOUGHT.md"}
	w.refused(start(), "discovery_section_absent", "other_THOUGHT.md")
}

func TestAPersonWithNoModelIsOfferedSetUp(t *testing.T) {
	w := newWorld(t)
	start := func(settings Settings) error {
		_, err := w.app().Start(t.Context(), toy{Role: "plain"}, Sight{}, settings)
		return err
	}
	w.Equal(start(Settings{}), models.ErrNone)

	person := &standIn{setUp: func() error { return ErrDeclined }}
	w.caller.Person = person
	w.Equal(start(Settings{Models: models.Choice{Endpoint: models.Endpoint{Model: "nowhere"}}}), models.ErrNone)
	w.Equal(start(Settings{}), ErrDeclined)
	person.setUp = func() error {
		w.Write(userConfig, "base_url = '"+w.Model.URL+"'\nmodel = 'small'\n")
		return nil
	}
	w.Must(start(Settings{}))
	w.Equal(person.seen, []string{"set up", "set up", "attend plain", "tell plain done"})
}

func TestASessionSaysWhenItsModelsCannotBeRemembered(t *testing.T) {
	w := newWorld(t)
	w.setenv("HOME", "")
	e := w.start(toy{})
	w.Contains(e.Note, "could not be remembered")
	w.Equal(w.throughGates(e).Status, gates.Done) // answering needs no model
}

func TestClarifyCompletesABlankFileAndNamesFilesInAnyScript(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ idea, name string }{
		{idea: "配送の一時停止", name: "配送の一時停止"},
		{idea: "Приостановка", name: "приостановка"},
		{idea: "A/B: ../tests?", name: "a-b-tests"},
		{idea: "a b tests", name: "a-b-tests-2"},
	} {
		e := w.startWith(Clarify{Idea: []string{c.idea}, Blank: true}, Settings{})
		w.Equal(e.Files, []string{"Thoughts/" + c.name + "_THOUGHT.md"})
	}
	const name = "Thoughts/приостановка_THOUGHT.md"
	_, err := parseFile(w.app().file(name), thought.Parse)
	w.refused(err, "guiding_policy_missing", name)
	w.finish(w.answer(w.start(Clarify{From: name})))
	_, err = parseFile(w.app().file(name), thought.Parse)
	w.Must(err)
}

func TestWhichSpecialistStudiesATask(t *testing.T) {
	w := newWorld(t)
	w.Write(".gatehouse.d/specialists/ours.md", "Our own brief.")
	w.Write("loose.md", "A loose brief.")
	d := w.app().newDraft(w.app().Project())
	for _, c := range []struct {
		asked       string
		hints       []string
		name, brief string
	}{
		{asked: "ours", hints: []string{DefaultSpecialist}, name: "ours", brief: "Our own brief."},
		{asked: "loose.md", name: "loose", brief: "A loose brief."},
		{hints: []string{"", "unknown", "ours"}, name: "ours", brief: "Our own brief."},
		{hints: []string{"unknown"}, name: "code-architect", brief: detail.Specialists()["code-architect"]},
	} {
		name, brief, err := d.specialist(c.asked, c.hints...)
		w.Must(err)
		w.Equal(name, c.name)
		w.Equal(brief, c.brief)
	}
	_, _, err := d.specialist("unknown", "ours")
	w.refused(err, "bad_usage", `there is no specialist "unknown"`)
}

func TestEveryWorkflowHasADemoThatOpensItsOwnTask(t *testing.T) {
	w := newWorld(t)
	w.Equal(Demos(), []string{"solution", "clarify", "detail", "design", "council", "solve", "review"})
	for _, entry := range Workflows() {
		sample, _ := examples.Task(entry.Name)
		w.Equal(entry.take(sample, "").workflow(), entry.Name)
	}
}

func TestADemoThatCannotRunLeavesNoFolder(t *testing.T) {
	w := newWorld(t)
	w.setenv("PATH", w.Home)
	before := w.Disk()
	for _, c := range []struct {
		demo       Demo
		settings   Settings
		code, says string
	}{
		{demo: Demo{Workflow: "solve"}, code: "bad_usage", says: "need python3"},
		{demo: Demo{Workflow: "solution", Tuning: Tuning{Rigor: "extreme"}}, code: "bad_usage", says: "is not a rigor"},
		{demo: Demo{Workflow: "clarify"}, settings: Settings{BudgetUSD: "1"}, code: "budget_unpriced", says: "scripted replies have no prices"},
		{demo: Demo{Workflow: "clarify", Dir: "README.md"}, code: "bad_usage", says: "and README.md is not"},
	} {
		_, err := w.app().Demo(t.Context(), c.demo, c.settings)
		w.refused(err, c.code, c.says)
	}
	w.Unchanged(before)
}

func TestRemoveAsksAPersonAboutAnUnfinishedSession(t *testing.T) {
	w := newWorld(t)
	id := w.start(toy{}).Session
	for _, pick := range []string{"", "keep"} {
		w.caller.Person = &standIn{pick: pick}
		w.Equal(w.remove(id, false), ErrDeclined)
	}
	w.Must(w.remove(id, true))
	_, err := w.app().Peek(id)
	w.refused(err, "session_not_found", id)
	memories, err := os.ReadDir(filepath.Join(w.Home, ".local/state/gatehouse/sessions"))
	w.Must(err)
	w.Equal(len(memories), 0)
}
