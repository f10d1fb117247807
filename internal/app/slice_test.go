package app

import (
	"strings"
	"testing"

	"gatehouse/store/format/design"
	"gatehouse/store/format/stage1"
	"gatehouse/store/format/thought"
)

func TestAHandOffCarriesTheAcceptanceAndTheSectionsOfAFormatThatItKnows(t *testing.T) {
	const name = "Thoughts/outbox_DESIGN.md"
	w := newWorld(t)
	text := design.File{Parent: thought.Base(thoughtFile) + "_THOUGHT"}.Choose("", design.Alternative{
		Format:   2,
		Session:  "00000001",
		Sketches: []design.Sketch{{Title: "The row", Code: "type OutboxRow struct{}"}},
		Rulings:  []string{"Keep a week."},
		Slices:   []design.Slice{{ID: "S1", Name: "Outbox", Description: "Rows wait.", Acceptance: "A row outlives a crash."}},
	})
	task := Detail{Slice: Slice{ID: "S1", Design: name}}

	w.Write(name, strings.Replace(text, "**Record format:** 2", "**Record format:** 3", 1))
	_, err := w.app().Start(t.Context(), task, Sight{}, w.settings())
	w.refused(err, "record_too_new", "upgrade gatehouse")

	w.Write(name, text)
	input := string(w.header(w.start(task).Session).Input)
	w.Contains(input, "Rows wait. Acceptance: A row outlives a crash.", "type OutboxRow struct{}", "Keep a week.")
}

const plannedDocument = `# Retries

**Review:** UNAPPROVED after 3 rounds · 2026-01-02 · session 0000000a

## Key Decisions

- Use a table.

## PR Plan

1. Outbox
   - Files: parcelpost/outbox.py (new)
2. Worker
   - Files: the delivery worker, webhooks.py
   - Dependencies: PR 1
   - Description: It sends.
   - Acceptance: A row is sent.
`

func (w *world) assignment(s Slice, words ...string) (assignment, error) {
	a := w.app()
	return a.newDraft(a.Project()).assignment(s, words, "the task")
}

func TestAPRHandsOverAsASliceDoes(t *testing.T) {
	const name = "docs/design/retries.md"
	w := newWorld(t)
	w.Write(name, plannedDocument)
	work, err := w.assignment(Slice{ID: "pr-2"}, name, "Be", "brief.")
	w.Must(err)
	w.Equal(work.task, "Worker (slice PR2 of retries.md). It sends. Acceptance: A row is sent. Be brief.")
	w.Equal(work.targets, []string{"parcelpost/webhooks.py"})
	w.Equal(work.acceptance, "A row is sent.")

	read, err := w.app().ReadDesign(name)
	w.Must(err)
	brief, _, err := w.app().Brief(read, "2")
	w.Must(err)
	w.Equal(work.background, brief)

	e := w.start(Detail{Slice: Slice{ID: "2"}})
	w.Contains(e.Note, "UNAPPROVED", "parcelpost/outbox.py is missing", "`gatehouse solve docs/design/retries.md --slice PR1`")
	w.Contains(string(w.header(e.Session).Input), "Use a table.", "docs/detail/retries-pr2-stage1.md")
}

func TestWhichDesignASliceIsOf(t *testing.T) {
	w := newWorld(t)
	designOf := func(id string, words ...string) string {
		work, err := w.assignment(Slice{ID: id}, words...)
		if err != nil {
			return err.Error()
		}
		return work.designFile
	}
	w.Write("draft.md", strings.Replace(plannedDocument, "**Review:**", "", 1))
	w.Equal(designOf("1"), "draft.md")
	w.Write("docs/design/a.md", plannedDocument)
	w.Equal(designOf("1"), "docs/design/a.md")
	w.Contains(designOf("PR1", "docs/design/typo.md"), "docs/design/typo.md")

	w.Write("Thoughts/x_DESIGN.md", design.File{Parent: thought.Base(thoughtFile) + "_THOUGHT"}.Choose("", design.Alternative{
		Slices: []design.Slice{{ID: "S1", Name: "Outbox"}},
	}))
	w.Equal(designOf("S1", "README.md", "too"), "Thoughts/x_DESIGN.md")
	w.Equal(designOf("PR1"), "docs/design/a.md")
	w.Write("docs/design/b.md", plannedDocument)
	w.Equal(designOf("S1"), "Thoughts/x_DESIGN.md")
	w.Contains(designOf("PR1"), "2 design files", "docs/design/a.md, docs/design/b.md")
}

func TestNamesThatTheFirstReleaseMadeAreFoundAgain(t *testing.T) {
	const (
		task  = "Let each shop see its webhook delivery status within a minute of the scan"
		today = "let-each-shop-see-its-webhook-delivery-status"
		old   = today + "-within-a"
	)
	w := newWorld(t)
	w.CommitAll()
	d := w.app().newDraft(w.app().Project())
	work := assignment{name: task, task: task}
	w.Write("docs/"+old+"-stage1.md", stage1.File{Task: "Another task"}.Text(""))
	w.Equal(d.researchName("docs", work), today)
	w.Equal(d.researchName("docs", assignment{name: task, task: "A slice", slice: "S2"}), today+"-s2")
	w.Write("docs/"+old+"-2-stage1.md", stage1.File{Task: task}.Text(""))
	w.Equal(d.researchName("docs", work), old)

	topic := d.worktreeTopic(task)
	w.Contains(topic, "solve-"+today)
	w.Lacks(topic, "within")
	w.Lacks(d.worktreeTopic(strings.Replace(task, "within a", "after some", 1)), topic)
	w.Git("branch", "gatehouse/solve-"+old)
	w.Equal(d.worktreeTopic(task), "solve-"+old)
}

func TestAWorkTreeThatLacksAnUncommittedSliceWarns(t *testing.T) {
	w := newWorld(t)
	w.Write("retries.md", plannedDocument)
	w.CommitAll()
	w.Write("parcelpost/outbox.py", "")
	d := w.app().newDraft(w.app().Project())
	work, err := d.assignment(Slice{ID: "PR2"}, nil, "the objective")
	w.Must(err)
	w.Lacks(strings.Join(d.warnings, " "), "missing")
	d.dir, err = d.project.Worktree("solve", d.id)
	w.Must(err)
	d.warnOfWorktree(work)
	w.Contains(strings.Join(d.warnings, " "), "parcelpost/outbox.py is missing", "commit it")
}

func TestWhatABriefRefusesAndWhatItBlanks(t *testing.T) {
	const name = "Thoughts/x_DESIGN.md"
	w := newWorld(t)
	brief := func(id string, a design.Alternative) (string, error) {
		w.Write(name, design.File{Parent: thought.Base(thoughtFile) + "_THOUGHT"}.Choose("", a))
		read, err := w.app().ReadDesign(name)
		w.Must(err)
		text, _, err := w.app().Brief(read, id)
		return text, err
	}
	_, err := brief("S1", design.Alternative{Slices: []design.Slice{{ID: "S1", Name: "Out", WriteTargets: []string{"../x"}}}})
	w.refused(err, "slices_invalid", name)

	whole := design.Alternative{Description: "It connects to postgres://app:x9Tq2LmW7vKp@db.internal/shop."}
	_, err = brief("S1", whole)
	w.refused(err, "bad_usage", "leave out --slice")
	text, err := brief("", whole)
	w.Must(err)
	w.Contains(text, "in one piece", "db.internal")
	w.Lacks(text, "x9Tq2LmW7vKp")
}
