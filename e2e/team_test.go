package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestFromASentenceToAnExport(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	w.Git("config", "user.name", "The Operator")
	idea := w.begin("clarify", "Let customers pause webhooks", "--then", "solution", "--path", "parcelpost")
	o := w.until(w.answer(idea, "other", "--text", "Keep them for a week."), "Lock the Metrics")
	o = w.answer(o, "edit", "--text", "Fewer tickets")
	w.Contains(o.shown(), "no OMTM line")
	o = w.answer(o, "edit", "--text", "OMTM: tickets a month")
	w.Equal([]string{o.Workflow, o.Parent, w.run("resume", idea.Session).Next}, []string{"solution", idea.Session, o.Session})
	const stem = "Thoughts/let-customers-pause-webhooks"
	w.Contains(w.Read(stem+"_THOUGHT.md"), "## Guiding Policy\n<!-- locked: "+idea.Session+" 20", "A: Keep them for a week.", "OMTM: tickets a month")
	w.Lacks(w.Model.Prompt("/candidate/c1"), "schema.sql\n") // --path holds for the child too
	chosen := w.finish(o)

	slice := w.begin("detail", "--slice", "s2")
	w.Equal([]string{slice.Parent, w.run("resume", chosen.Session).Next}, []string{chosen.Session, slice.Session})
	w.Contains(w.Model.Prompt("stage1/study"), "Retries for a day (slice S2", "A pause at one shop never delays another.", "Write targets of S2\n\nparcelpost/worker.py")
	w.finish(slice)
	w.Contains(w.Read("docs/detail/blueprints/let-customers-pause-webhooks-s2.md"), "## 9. Producer Handoff")
	w.Contains(w.begin("solve", stem+"_DESIGN.md", "--slice", "S1", "--confirm", "--verify", "false").shown(), "A pause at one shop never delays another. judged")

	for format, want := range map[string][]string{
		"adr":      {"docs/decisions/0001-let-customers-pause-webhooks.md", `decision-makers: "The Operator"`, "* Candidate c1: fewest parts", `Chosen option: "Candidate c2`},
		"speckit":  {"specs/001-let-customers-pause-webhooks/tasks.md", "- [ ] T002 [P] [US2] ", "(depends on T001)", "Polish & Cross-Cutting"},
		"openspec": {"openspec/changes/let-customers-pause-webhooks/specs/let-customers-pause-webhooks/spec.md", "## ADDED Requirements", "SHALL", "#### Scenario: "},
		"issues":   {"issues/let-customers-pause-webhooks/01-s1-one-event-stored-and-sent.md", "gatehouse/" + chosen.Session + "/S1", "scripted replies"},
	} {
		w.Contains(w.run("export", format, stem+"_DESIGN.md").stdout, want[0])
		w.Contains(w.Read(want[0]), want[1:]...)
		w.Write(want[0], w.Read(want[0])+"mine")
		w.ended(w.run("export", format, stem+"_DESIGN.md", "--json"), 2, "failed", "output_exists")
		w.Contains(w.Read(want[0]), "mine")
		w.Equal(w.run("export", format, stem+"_DESIGN.md", "--force").exit, 0)
	}
	w.Contains(w.run("export", "mermaid", stem+"_DESIGN.md").stdout, "flowchart TD", "n1 --> n2")
	var exported struct {
		Slices     []struct{ Delivers []string }
		Candidates []struct{ Rank int }
	}
	w.Must(json.Unmarshal([]byte(w.run("export", "json", stem+"_DESIGN.md").stdout), &exported))
	w.Equal([]int{len(exported.Slices), len(exported.Slices[0].Delivers), len(exported.Candidates)}, []int{6, 3, 2})
	w.Contains(w.Read("issues/let-customers-pause-webhooks/02-s2-retries-for-a-day.md"), "## Decisions to carry out", "30 seconds")

	// An edited design is still exported, and no export passes it off as approved.
	w.Edit(stem+"_DESIGN.md", "60 seconds", "600 seconds")
	for _, format := range strings.Fields("adr speckit openspec issues mermaid json") {
		o := w.run("export", format, stem+"_DESIGN.md", "--out", "edited/"+format)
		text := ""
		for path, file := range w.Files() {
			text += map[bool]string{true: file}[strings.HasPrefix(path, "edited/"+format)]
		}
		w.Contains(o.stderr, "has been edited since it was approved")
		w.Contains(text, "has been edited since it was approved")
	}
}

func TestReviseLeadsToClarifyAndBack(t *testing.T) {
	w := newWorld(t)
	stopped := w.answer(w.until(w.start("--rigor", "light"), "locked-conflict"), "revise")
	w.ended(stopped, 0, "stopped", "")
	before := w.Read(thoughtFile)
	o := w.run("resume", stopped.Next)
	w.at(o, "section-pick")
	w.Equal([]bool{o.Gate.Choices[0].Selected, o.Gate.Choices[1].Selected}, []bool{false, true})
	o = w.answer(w.answer(w.answer(o, "guiding-policy", "scope"), "lock"), "keep")
	w.Equal(o.Workflow, "solution")
	_, rest, _ := strings.Cut(before, "## Desired Outcome")
	w.Contains(w.Read(thoughtFile), "except in test mode", "## Desired Outcome"+rest, strings.Split(before, "## Guiding Policy")[0])
	w.Contains(w.Read(testkit.JournalOf(o.Session)), `"rigor":"light"`)
}

func TestClarifyCompletesABlankFileAndNamesFilesInAnyScript(t *testing.T) {
	w := newWorld(t)
	for _, c := range [][2]string{{"配送の一時停止", "配送の一時停止"}, {"Приостановка", "приостановка"}, {"A/B: ../tests?", "a-b-tests"}, {"a b tests", "a-b-tests-2"}} {
		w.Equal(w.run("clarify", "--blank", c[0]).Files, []string{"Thoughts/" + c[1] + "_THOUGHT.md"})
	}
	const file = "Thoughts/приостановка_THOUGHT.md"
	w.Equal(w.run("check", file, "--json").Error, "guiding_policy_missing")
	w.finish(w.answer(w.begin("clarify", "--from", file)))
	w.Equal(w.run("check", file).exit, 0)
}

func TestCheckAuditsAnApprovedDesign(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.answer(w.start(), "proceed"), "design-approval")
	w.Equal(w.run("check", designFile, "--json").Error, "draft_pending")
	w.finish(o)
	w.Equal(w.run("rm", o.Session).exit, 0)
	w.Contains(w.run("check", designFile).stdout, "Design approved by", "was headless", "coverage check did not pass")
	w.Equal(w.run("check", designFile, "--strict").exit, 2)

	good := w.Files()
	for _, c := range [][4]string{
		{designFile, "Every event is stored", "Each event is stored", "design_edited"},
		{designFile, "  - Why: ", "  - Why: not ", "design_edited"},
		{designFile, "via headless", "via app", "design_edited"},
		{designFile, "**record_digest:**", "digest", "approval_missing"},
		{designFile, "| routine | — |", "| routine | S2 |", "slices_invalid"},
		{designFile, `Anchor: "`, `Anchor: "Never `, "anchor_not_verbatim"},
		{thoughtFile, "Thirty days", "Seven days", "requirements_changed"},
		{thoughtFile, "- Changes to how", "- Tweaks to how", "requirements_changed"},
		{thoughtFile, "Prefer a duplicate", "Prefer no duplicate", "requirements_changed"},
	} {
		w.Edit(c[0], c[1], c[2])
		failed := w.run("check", designFile, "--json")
		w.Equal(failed.exit, 2)
		w.Contains(failed.stdout, `"code": "`+c[3])
		w.Write(c[0], good[c[0]])
	}
	for _, file := range []string{designFile, thoughtFile} {
		w.Write(file, "\uFEFF"+strings.ReplaceAll(good[file], "\n", "\r\n"))
	}
	w.Equal(w.run("check", designFile).exit, 0)
}

func TestRmAsksAtATerminalAboutAnUnfinishedSession(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	for _, c := range [][2]string{{"1", o.Session}, {"2", ""}} {
		app := w.open(80, 24, "rm", o.Session)
		app.see("Delete this unfinished session?", "Keep it")
		app.press(c[0], enter)
		w.Equal([]any{app.exit(), w.session()}, []any{0, c[1]})
	}
}

func TestHomeNoticesAHeadlessSessionAndItIsAnsweredThere(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 1)
	app := w.open(80, 24)
	app.see("Nothing waits for you", "Try the demo", "Set up your models")
	w.run("clarify", "--blank", "Finished long ago")
	o := w.gateOnly()
	app.see("1 gate waiting for you", "Fork 1 · 1 of 1", "Finished long ago")
	app.press("/", "long ago", enter)
	app.see("Fill in Thoughts/finished")
	app.press("q")
	app.see("1 gate waiting for you")
	app.press(enter)
	app.gate("Fork 1 · 1 of 1")
	app.press("2", enter)
	w.Equal(app.exit(), 0)
	w.Equal(w.answers().said(), "D1=B")
	w.Contains(w.run("__complete", "resume", o.Session[:2]).stdout, o.Session+"\tdetail: api")
}

func TestHomeStartsAWorkflowFromAForm(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"GATEHOUSE_BASE_URL=" + w.Model.URL, "GATEHOUSE_MODEL=any"}
	app := w.open(80, 24)
	app.see("Start a workflow")
	app.press("n")
	app.see("Which workflow?", "I have an idea")
	app.press(enter)
	app.see("What is the idea?")
	app.press("Pause webhooks", enter)
	app.gate("Question 1 of 2")
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	w := newWorld(t)
	for _, name := range strings.Fields("demo clarify solution detail design council solve resume answer rewind list show log check export rm setup doctor completion") {
		w.Contains(w.run("--help").stdout, "\n  "+name+" ")
		w.Contains(w.run(name, "--help").stdout, "Examples:", "gatehouse "+name)
	}
}
