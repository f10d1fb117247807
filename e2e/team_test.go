package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestFromASentenceToAnExport(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	w.Git("config", "user.name", "The Operator")
	idea := w.begin("clarify", "Let customers pause webhooks", "--then", "solution", "--path", "parcelpost")
	o := w.until(w.answer(idea, "other", "--text", "Keep them for a week."), "Accept the Metrics")
	o = w.answer(o, "edit", "--text", "Fewer tickets")
	w.Contains(o.shown(), "no OMTM line")
	o = w.answer(o, "edit", "--text", "OMTM: tickets a month")
	w.Equal(o.Workflow, "solution")
	w.Equal(o.Parent, idea.Session)
	w.Equal(w.run("resume", idea.Session).Next, o.Session)
	const stem = "Thoughts/let-customers-pause-webhooks"
	w.Contains(w.Read(stem+"_THOUGHT.md"), "## Guiding Policy\n<!-- locked: "+idea.Session+" 20",
		"A: Keep them for a week.", "OMTM: tickets a month")
	chosen := w.finish(o)
	w.Lacks(w.mapShownTo("/candidate/c1"), "schema.sql") // --path holds for the child too

	const policy = "A pause at one shop never delays another."
	slice := w.begin("detail", "--slice", "s2")
	w.Equal(slice.Parent, chosen.Session)
	w.Equal(w.run("resume", chosen.Session).Next, slice.Session)
	w.Contains(w.Model.Prompt("stage1/study"), "Retries for a day (slice S2", policy, "# Brief for S2", "`parcelpost/worker.py` (missing: S1")
	w.Contains(slice.Message, "S2 rests on S1", "parcelpost/worker.py is missing", "gatehouse solve "+stem+"_DESIGN.md --slice S1")
	w.Contains(w.Model.Prompt("stage1/study"), strings.TrimSpace(w.run("export", "brief", stem+"_DESIGN.md", "--slice", "S2").stdout))
	w.finish(slice)
	w.Contains(w.Read("docs/detail/blueprints/let-customers-pause-webhooks-s2.md"), "## 9. Producer Handoff")
	w.Contains(w.begin("solve", stem+"_DESIGN.md", "--slice", "S1", "--confirm", "--verify", "false").shown(), policy+" judged")

	w.exportsEachFormat(stem+"_DESIGN.md", chosen.Session)
	w.exportsAnEditAsNotApproved(stem + "_DESIGN.md")
}

func (w *world) exportsEachFormat(design, session string) {
	const topic = "let-customers-pause-webhooks"
	for _, c := range []struct {
		format, file string
		holds        []string
	}{
		{
			format: "adr", file: "docs/decisions/0001-" + topic + ".md",
			holds: []string{`decision-makers: "The Operator"`, "* Candidate c1: fewest parts", `Chosen option: "Candidate c2`},
		},
		{
			format: "speckit", file: "specs/001-" + topic + "/tasks.md",
			holds: []string{"- [ ] T002 [P] [US2] ", "(depends on T001)", "Polish & Cross-Cutting"},
		},
		{
			format: "openspec", file: "openspec/changes/" + topic + "/specs/" + topic + "/spec.md",
			holds: []string{"## ADDED Requirements", "SHALL", "#### Scenario: "},
		},
		{
			format: "issues", file: "issues/" + topic + "/01-s1-one-event-stored-and-sent.md",
			holds: []string{"gatehouse/" + session + "/S1", "scripted replies"},
		},
	} {
		w.Contains(w.run("export", c.format, design).stdout, c.file)
		w.Contains(w.Read(c.file), c.holds...)
		w.Write(c.file, w.Read(c.file)+"mine")
		w.ended(w.run("export", c.format, design, "--json"), 2, "failed", "output_exists")
		w.Contains(w.Read(c.file), "mine")
		w.Equal(w.run("export", c.format, design, "--force").exit, 0)
	}
	w.Contains(w.Read("issues/"+topic+"/02-s2-retries-for-a-day.md"), "## Decisions to carry out", "30 seconds")
	w.Write("Thoughts/second_DESIGN.md", w.Read(design))
	w.Contains(w.run("export", "speckit", "Thoughts/second_DESIGN.md").stdout, "specs/002-second/tasks.md")
	w.Contains(w.Read(".specify/feature.json"), "specs/002-second")
	w.Contains(w.run("export", "mermaid", design).stdout, "flowchart TD", "n1 --> n2")
	var exported struct {
		Slices     []struct{ Delivers []string }
		Candidates []struct{ Rank int }
	}
	w.Must(json.Unmarshal([]byte(w.run("export", "json", design).stdout), &exported))
	w.Equal(len(exported.Slices), 6)
	w.Equal(len(exported.Slices[0].Delivers), 3)
	w.Equal(len(exported.Candidates), 2)
}

func (w *world) exportsAnEditAsNotApproved(design string) {
	w.Edit(design, "60 seconds", "600 seconds")
	for _, format := range strings.Fields("adr speckit openspec issues mermaid json") {
		o := w.run("export", format, design, "--out", "edited/"+format)
		text := ""
		for path, file := range w.Files() {
			if strings.HasPrefix(path, "edited/"+format) {
				text += file
			}
		}
		w.Contains(o.stderr, "has been edited since it was approved")
		w.Contains(text, "has been edited since it was approved")
	}
}

func TestAHeadlessStopNamesTheSessionThatItMadeReady(t *testing.T) {
	w := newWorld(t)
	conflict := w.until(w.start("--rigor", "light"), "locked-conflict")
	w.Contains(conflict.Gate.Choices[0].Next, "a new solution session follows")
	w.Equal(conflict.Gate.Choices[0].Estimate.Calls > 15, true)
	stopped := w.answer(conflict, "revise")
	w.ended(stopped, 0, "stopped", "")
	w.Contains(stopped.Message, "A clarify session has been started for this: `gatehouse resume "+stopped.Next+"`.")
	w.at(w.run("resume", stopped.Next), "section-pick")
}

func TestLinePromptsReadOnAfterAHandOff(t *testing.T) {
	w := newWorld(t)
	w.until(w.begin("clarify", "Pause webhooks", "--then", "solution"), "Accept the Metrics")
	app := w.open(100, 60, "resume", "--plain")
	app.see("Your choice>")
	app.press("lock", enter)
	app.see("Proceed without a pass")
	app.press("one-more-round", enter)
	app.see("Re-roll with fresh candidates")
	app.press("q", enter)
	w.Equal(app.exit(), 3)
}

func TestABlankFileFailsItsCheckUntilClarifyCompletesIt(t *testing.T) {
	w := newWorld(t)
	const file = "Thoughts/приостановка_THOUGHT.md"
	w.Equal(w.run("clarify", "--blank", "Приостановка").Files, []string{file})
	w.Equal(w.run("check", file, "--json").Error, "guiding_policy_missing")

	pick := w.begin("clarify", "--from", file)
	w.at(pick, "section-pick")
	w.finish(w.answer(pick)) // a gate that takes several choices also takes none
	w.Equal(w.run("check", file).exit, 0)
}

func TestCheckAuditsAnApprovedDesign(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.answer(w.drafted(), "proceed"), "design-approval")
	w.Equal(w.run("check", designFile, "--json").Error, "draft_pending")
	w.finish(o)
	w.Equal(w.run("rm", o.Session).exit, 0)
	w.Contains(w.run("check", designFile).stdout, "Design approved by", "was headless", "coverage check did not pass")
	w.Equal(w.run("check", designFile, "--strict").exit, 2)

	good := w.Files()
	for _, c := range []struct{ file, old, edited, code string }{
		{file: designFile, old: "Every event is stored", edited: "Each event is stored", code: "design_edited"},
		{file: designFile, old: "  - Why: ", edited: "  - Why: not ", code: "design_edited"},
		{file: designFile, old: "via headless", edited: "via app", code: "design_edited"},
		{file: designFile, old: "**record_digest:**", edited: "digest", code: "approval_missing"},
		{file: designFile, old: "| routine | — |", edited: "| routine | S2 |", code: "slices_invalid"},
		{file: designFile, old: `Anchor: "`, edited: `Anchor: "Never `, code: "anchor_not_verbatim"},
		{file: thoughtFile, old: "Thirty days", edited: "Seven days", code: "requirements_changed"},
		{file: thoughtFile, old: "- Changes to how", edited: "- Tweaks to how", code: "requirements_changed"},
		{file: thoughtFile, old: "Prefer a duplicate", edited: "Prefer no duplicate", code: "requirements_changed"},
	} {
		w.Edit(c.file, c.old, c.edited)
		failed := w.run("check", designFile, "--json")
		w.Equal(failed.exit, 2)
		w.Contains(failed.stdout, `"code": "`+c.code)
		w.Write(c.file, good[c.file])
	}
	for _, file := range []string{designFile, thoughtFile} {
		w.Write(file, "\uFEFF"+strings.ReplaceAll(good[file], "\n", "\r\n"))
	}
	w.Equal(w.run("check", designFile).exit, 0)
}

func TestRmAsksAtATerminalAboutAnUnfinishedSession(t *testing.T) {
	w := newWorld(t)
	o := w.start()
	for _, c := range []struct{ key, left string }{{key: "1", left: o.Session}, {key: "2"}} {
		app := w.open(80, 24, "rm", o.Session)
		app.see("Delete this unfinished session?", "Keep it")
		app.press(c.key, enter)
		w.Equal(app.exit(), 0)
		w.Equal(w.session(), c.left)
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
	app.see("Fill in Thoughts/finished", "o outline") // the home screen shows the summary too, but not this hint
	app.press("q")
	app.see("1 gate waiting for you")
	app.press(enter)
	app.gate("Left 1")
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
	app.press("G")
	app.see("Clarify an idea, design a solution, work out a task in detail,", "a problem solved, or review")
	app.press("n")
	app.see("Which workflow?", "I have an idea")
	app.press(enter)
	app.see("What is the idea?")
	app.press("Pause webhooks", enter)
	app.see("Start it?", " calls")
	app.press("1", enter)
	app.gate("Question 1 of 2")
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	w := newWorld(t)
	const commands = "demo clarify solution detail design council solve resume answer rewind list show log check export rm setup doctor completion"
	help := w.run("--help").stdout
	for name := range strings.FieldsSeq(commands) {
		w.Contains(help, "\n  "+name+" ")
		w.Contains(w.run(name, "--help").stdout, "Examples:", "gatehouse "+name)
	}
}
