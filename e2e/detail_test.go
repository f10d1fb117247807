package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	stage1File    = "notes/api-stage1.md"
	decisionsFile = "notes/api-decisions.json"
)

func (w *world) writeStage1(assumptions, decisions int) {
	const decision = `### D%[1]d: Fork %[1]d
- **Options**:
  - A) Left %[1]d: it is near
  - B) Right %[1]d — recommended
  - C) Back
- **Recommendation**: B, because it is safe
- **Risk if wrong**: A detour

`
	text := "# An API\n\n## Research Findings\n\nThere is none yet.\n\n"
	if assumptions > 0 {
		text += "## Assumptions\n\n"
	}
	for n := 1; n <= assumptions; n++ {
		text += fmt.Sprintf("### A%[1]d: Habit %[1]d\n- **Default**: Usual way %[1]d\n- **Rationale**: It is the habit here\n\n", n)
	}
	text += "## Key Decisions\n\n"
	for n := 1; n <= decisions; n++ {
		text += fmt.Sprintf(decision, n)
	}
	w.Write(stage1File, text)
}

// gateOnly names no model service, because it needs none.
func (w *world) gateOnly() outcome {
	w.Helper()
	return w.run("detail", "--stage1", stage1File, "--gate-only")
}

// faultTheBlueprint has every checker report the same finding, which no mend closes.
func (w *world) faultTheBlueprint() {
	w.Model.Says("/checker/", `{"examined":"All of it.","rulings":[],"verdict":"faulty","findings":[{"about":"blueprint",
		"quote":"A batch holds 100 rows","issue":"It turns left.","places":"none","requirement":"none","same_as":"none","grade":"blocks"}]}`)
}

type answers struct {
	Assumptions []struct{ ID, Status string }
	Decisions   []struct {
		ID, Chosen string
		By         string `json:"resolved_by"`
	}
}

func (w *world) answers() answers {
	w.Helper()
	var a answers
	w.Must(json.Unmarshal([]byte(w.Read(decisionsFile)), &a))
	return a
}

// said returns the file's answers on one line.
func (a answers) said() string {
	var said []string
	for _, assumption := range a.Assumptions {
		said = append(said, assumption.ID+"="+assumption.Status)
	}
	for _, d := range a.Decisions {
		if d.By == "triage" {
			d.Chosen += "(triage)"
		}
		said = append(said, d.ID+"="+d.Chosen)
	}
	return strings.Join(said, " ")
}

func TestDetailTakesTheProjectsSpecialistAndWritesResearchThatCheckReads(t *testing.T) {
	w := newWorld(t)
	w.Write(".gatehouse.d/specialists/queue-expert.md", "You think in queues.")
	w.at(w.begin("detail", "Retry webhooks", "--specialist", "queue-expert"), "assumptions")
	w.Contains(w.Model.Prompt("^stage1/study$"), "You think in queues.")
	w.Contains(w.run("check", "docs/detail/retry-webhooks-stage1.md").stdout, "3 assumptions and 10 decisions")
	w.Contains(w.begin("detail", "x", "--specialist", "nobody").Message, "code-architect", "queue-expert")
}

func TestDetailResumesMidGateAfterKill9(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(3, 3)
	app := w.open(80, 24, "detail", "--stage1", stage1File, "--gate-only")
	for _, title := range []string{"Are these assumptions right?", "1 of 3", "2 of 3"} {
		app.gate(title)
		app.press("1", enter)
	}
	app.gate("Fork 3 · 3 of 3")
	w.Must(app.cmd.Process.Kill())
	app.exit()
	w.Equal(w.answers().said(), "A1=accepted A2=accepted A3=accepted D1=A D2=A")
	w.Contains(w.run("resume").shown(), "3 of 3 assumptions and 2 of 3 decisions")

	// The file is enough, with no session.
	w.Must(os.RemoveAll(filepath.Join(w.Dir, ".gatehouse")))
	o := w.gateOnly()
	w.Equal(o.Gate.Title, "Fork 3 · 3 of 3")
	w.Contains(o.Gate.Why, "Going on from api-decisions.json")
	w.ended(w.answer(o, "B"), 0, "done", "")
}

func TestDetailWritesOneBlueprintForAnswersThatAreComplete(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 1)
	w.ended(w.answer(w.gateOnly(), "B"), 0, "done", "")

	o := w.begin("detail", "--stage1", stage1File)
	w.at(o, "gate-complete", "continue", "restart")
	w.finish(w.answer(o, "continue"))
	w.Contains(w.Read("notes/blueprints/api.md"), "| D1 | Fork 1 | Right 1 | Chosen as recommended")

	again := w.begin("detail", "--stage1", stage1File)
	w.ended(again, 0, "done", "")
	w.Contains(again.Message, "exists already")
}

func TestDetailRefusesDamagedFilesAndLeavesThemAlone(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 3)
	waiting := w.gateOnly()
	w.Write(decisionsFile, "{\n\"decisions\": [\n")
	before := w.Files()

	refused := w.gateOnly()
	w.ended(refused, 2, "failed", "decisions_damaged")
	w.Contains(refused.Message, "api-decisions.json:2")
	w.ended(w.run("resume", waiting.Session), 1, "failed", "decisions_damaged")
	w.Equal(w.Files(), before)

	w.Edit(stage1File, "  - C) Back", "  - Back")
	w.Contains(w.gateOnly().Message, "api-stage1.md:13: an option of D1 has no letter")
}
