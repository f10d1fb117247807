package app

import (
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/workflow/solution"
	"gatehouse/gates"
	"gatehouse/internal/spec"
	"gatehouse/internal/testkit"
)

func (w *world) fromSpec() Solution {
	w.Write("spec.md", testkit.Spec)
	return Solution{From: Document{Name: "spec.md"}, Tuning: Tuning{Rigor: "minimal"}}
}

func (w *world) startErr(task Task) error {
	_, err := w.app().Start(w.Context(), task, Sight{}, w.settings())
	return err
}

// created makes a session, and does not run it.
func (w *world) created(task Task) engine.Header {
	w.Helper()
	d := w.app().newDraft(w.app().Project())
	d.settings = w.settings()
	s, err := d.create(w.Context(), task)
	w.Must(err)
	w.Must(s.release(nil))
	return w.header(s.id)
}

func TestADocumentThatCannotBeUsedIsRefusedBeforeAnySession(t *testing.T) {
	w := newWorld(t)
	w.Write("empty.md", "<!-- Say what you want. -->\n")
	w.Write("large.md", strings.Repeat("It must.\n\n", 30_000))
	w.Write("many.md", strings.Repeat("It must.\n\n", 501))
	w.Write(".env", "It must.\n")
	before := w.Disk()
	from := func(name string) Solution { return Solution{From: Document{Name: name}} }
	w.refused(w.startErr(from("empty.md")), "bad_input", "empty.md has no text")
	w.refused(w.startErr(from("large.md")), "bad_input", "large.md is larger than 256 KiB")
	w.refused(w.startErr(from("many.md")), "thought_too_large", "many.md has 501 passages")
	w.refused(w.startErr(from(".env")), "bad_input", "looks like a file of secrets")
	w.refused(w.startErr(Solution{From: Document{Name: "empty.md"}, Thought: thoughtFile}), "bad_usage", "--from makes a new thought file")
	w.Equal(w.Disk(), before)
}

func TestAnEditOfAnImportMustBeACompleteFile(t *testing.T) {
	w := newWorld(t)
	at := w.start(w.fromSpec())
	choice, _ := at.Gate.Editing()
	edit := func(old, replacement string) gates.Answer {
		return gates.Answer{Choices: []string{"edit"}, Text: strings.Replace(choice.Text, old, replacement, 1)}
	}
	_, err := w.try(at, edit("OMTM: ", ""))
	w.refused(err, "invalid_answer", "Metrics has no OMTM line")
	w.at(w.ran(w.try(at, edit("(guessed) Scripted guess: nothing", "Nothing"))), "assumptions")
	w.Contains(w.Read(testkit.SpecThought), "- Nothing that works today may break.")
}

func TestASecretInAGivenDocumentReachesNeitherTheJournalNorAModel(t *testing.T) {
	w := newWorld(t)
	const key = "zq8-Kp2vX9mTe4Ln7Rw1"
	w.setenv("GATEHOUSE_API_KEY", key)
	e := w.start(Solution{From: Document{Name: "standard input", Given: true, Text: "It must call them with " + key + " as the key.\n"}})
	w.at(e, "import-approval")
	w.Contains(e.Note, "standard input")
	w.Lacks(w.Read(testkit.JournalOf(e.Session))+w.Model.Prompt("/sort$"), key)
}

func TestADocumentFromElsewhereIsDesignedInThisProject(t *testing.T) {
	w := newWorld(t)
	w.Write("../home/prd.md", testkit.Spec)
	w.Write("Thoughts/retry-webhooks_DESIGN.md", "An old design.\n")
	e := w.answer(w.start(Solution{From: Document{Name: filepath.Join(w.Home, "prd.md")}}), "write-only")
	w.Equal(e.Files, []string{"Thoughts/retry-webhooks-2_THOUGHT.md"})
	w.Equal(e.Dir, w.Dir)
	w.Equal(w.Read("../home/prd.md"), testkit.Spec)
}

func TestAnImportInAWorktreeLeavesTheProjectAlone(t *testing.T) {
	w := newWorld(t)
	task := w.fromSpec()
	w.CommitAll()
	task.Worktree = true
	w.answer(w.start(task), "write-only")
	w.Contains(w.Read(".gatehouse/worktrees/retry-webhooks/"+testkit.SpecThought), "[FR-001]")
	w.Equal(w.Read(testkit.SpecThought), "")
}

func TestAThoughtFileIsNamedForTheDocumentsTopic(t *testing.T) {
	for want, from := range map[string]Document{
		"photo-albums":   {Name: "specs/001-x/spec.md", Text: "# Feature Specification: Photo albums\n\nA."},
		"sign-in":        {Name: ".kiro/specs/sign-in/requirements.md", Text: "# Requirements Document\n\nA."},
		"list-command":   {Name: "spec.md", Text: "# List Command Specification\n\nA."},
		"pausing":        {Name: "notes/pausing.txt", Text: "A."},
		"let-shops-wait": {Name: "standard input", Given: true, Text: "<!-- x -->\nLet shops wait."},
	} {
		if got := from.topic(spec.Cut(from.Text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATaskThatIsHandedOverIsImportedAndItsPlanIsOnlyBackground(t *testing.T) {
	w := newWorld(t)
	d := w.app().newDraft(w.app().Project())
	d.settings = w.settings()
	s, err := d.take(w.Context(), gates.Handoff{Workflow: "solution", Text: "Retries must survive a restart.", Background: "The worker MUST use Redis."})
	w.Must(err)
	e := w.ran(d.app.run(w.Context(), s))
	w.at(e, "import-approval")
	w.Contains(w.Model.Prompt("/sort$"), "P1 (line 1): Retries must survive a restart.", "MUST use Redis")
	w.Lacks(testkit.Shown(e.Gate), "Redis")
	w.until(e, "design-approval")
	w.Contains(w.Model.Prompt("/candidate/c1$"), "It holds no requirements.", "MUST use Redis")
}

func TestAfterARevisionTheDocumentIsNotImportedAgain(t *testing.T) {
	w := newWorld(t)
	first := w.start(w.fromSpec())
	d := w.app().newDraft(w.app().Project())
	d.parent = first.Session
	d.settings = w.settings()
	clarifying, err := d.create(w.Context(), Clarify{From: thoughtFile})
	w.Must(err)
	w.Must(clarifying.release(nil))

	input := &solution.Input{Thought: thoughtFile}
	d.parent = clarifying.id
	w.Must(d.keepEarlierSettings(input))
	w.Equal(string(input.Rigor), "minimal")
	w.Equal(input.From == nil, true)
}

func TestADocumentGivenAsAThoughtFileIsOfferedToAPersonAndElseRefused(t *testing.T) {
	w := newWorld(t)
	w.Write("my spec.md", testkit.Spec)
	task := Solution{Thought: "my spec.md", Tuning: Tuning{Rigor: "minimal"}}
	const command = "`gatehouse solution --from 'my spec.md'`"
	w.refused(w.startErr(task), "discovery_section_absent", command)
	w.caller.Person = &standIn{pick: "leave"}
	w.refused(w.startErr(task), "discovery_section_absent", command)
	w.caller.Person = &standIn{pick: "from"}
	w.Contains(string(w.created(task).Input), `"from":{"name":"my spec.md"`, `"rigor":"minimal"`)
}

func TestAnIdeaThatNamesAFile(t *testing.T) {
	for pick, c := range map[string]struct{ file, workflow, input string }{
		"load":     {file: "spec.md", workflow: "clarify", input: "Each event MUST be stored"},
		"as-typed": {file: "spec.md", workflow: "clarify", input: `"idea":"spec.md"`},
		"from":     {file: "spec.md", workflow: "solution", input: `"from":{"name":"spec.md"`},
		"revise":   {file: thoughtFile, workflow: "clarify", input: `"idea":"","from":"` + thoughtFile},
	} {
		t.Run(pick, func(t *testing.T) {
			w := newWorld(t)
			w.Write("spec.md", testkit.Spec)
			w.caller.Person = &standIn{pick: pick}
			h := w.created(Clarify{Idea: []string{c.file}})
			w.Equal(h.Workflow, c.workflow)
			w.Contains(string(h.Input), c.input)
		})
	}
}

func TestWithNobodyToAskClarifyWarnsOfADocument(t *testing.T) {
	w := newWorld(t)
	w.Write("spec.md", testkit.Spec)
	e := w.start(Clarify{Idea: []string{"spec.md"}})
	w.at(e, "question")
	w.Contains(e.Note, "that file is not read", "`gatehouse solution --from spec.md`")
	w.Contains(w.start(Clarify{From: "spec.md"}).Note, `outside "# Discovery"`, "`gatehouse solution --from spec.md`")
}
