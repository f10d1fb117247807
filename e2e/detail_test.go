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
	blueprintFile = "notes/blueprints/api.md"
)

func (w *world) writeStage1(assumptions, decisions int) {
	text := "# An API\n\n## Research Findings\n\nThere is none yet.\n\n"
	if assumptions > 0 {
		text += "## Assumptions\n\n"
	}
	for n := 1; n <= assumptions; n++ {
		text += fmt.Sprintf("### A%d: Habit %d\n- **Default**: Usual way %d\n- **Rationale**: It is the habit here\n\n", n, n, n)
	}
	text += "## Key Decisions\n\n"
	for n := 1; n <= decisions; n++ {
		text += fmt.Sprintf("### D%d: Fork %d\n- **Options**:\n  - A) Left %d: it is near\n  - B) Right %d — recommended\n  - C) Back\n- **Recommendation**: B, because it is safe\n- **Risk if wrong**: A detour\n\n", n, n, n, n)
	}
	w.Write(stage1File, text)
}

func (w *world) gateOnly() outcome {
	w.Helper()
	return w.run("detail", "--stage1", stage1File, "--gate-only")
}

type answers struct {
	Started     string  `json:"gate_started"`
	Completed   *string `json:"gate_completed"`
	Assumptions []struct {
		ID, Status string
		Override   *string `json:"user_override"`
	}
	Decisions []struct {
		ID, Chosen, Context string
		Options             []string
		Input               *string `json:"user_input"`
		By                  string  `json:"resolved_by"`
	}
}

func (w *world) answers() (a answers) {
	w.Helper()
	w.Must(json.Unmarshal([]byte(w.Read(decisionsFile)), &a))
	return a
}

// said returns the file's answers on one line.
func (a answers) said() (line string) {
	for _, x := range a.Assumptions {
		if line += x.ID + "=" + x.Status + " "; x.Override != nil {
			line += *x.Override + " "
		}
	}
	for _, d := range a.Decisions {
		if line += d.ID + "=" + d.Chosen + map[string]string{"triage": "(triage)"}[d.By] + " "; d.Input != nil {
			line += *d.Input + " "
		}
	}
	return strings.TrimSpace(line)
}

func Test5B_1_AssumptionsAreKeptApartFromDecisions(t *testing.T) {
	w := newWorld(t)
	w.Write(".gatehouse.d/specialists/queue-expert.md", "You think in queues.")
	w.Model.Swaps("^stage1/study$", `"recommended":false`, `"recommended":true`)
	o := w.begin("detail", "Retry webhooks", "--specialist", "queue-expert")
	w.at(o, "assumptions")
	w.Contains(w.Model.Prompt("study/repair/1"), "You think in queues.", "exactly one of them recommended")
	w.Contains(w.Read("docs/detail/retry-webhooks-stage1.md"), "## Assumptions\n\n### A1: ", "- **Default**: ", "- **Rationale**: ", "## Key Decisions\n\n### D1: ",
		"- **Options**:\n  - A) 24 hours — recommended: ", "- **Recommendation**: A, because ", "- **Risk if wrong**: ", "`parcelpost/shipments.py:21`", "scripted replies")
	w.Contains(w.run("check", "docs/detail/retry-webhooks-stage1.md").stdout, "3 assumptions and 10 decisions")
	w.Contains(w.begin("detail", "x", "--specialist", "nobody").Message, "code-architect", "queue-expert")
}

func Test5B_2_AcceptAll(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(3, 1)
	o := w.answer(w.gateOnly(), "accept-all")
	w.at(o, "decision", "A", "B", "C", "other")
	w.Equal(w.answers().said(), "A1=accepted A2=accepted A3=accepted")
	w.ended(w.answer(o, "A"), 0, "done", "")
	w.Equal(w.Model.Count(""), 0)
}

func Test5B_3_PromoteAssumptions(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(3, 1)
	o := w.answer(w.answer(w.gateOnly(), "review"), "A1", "A3")
	w.at(o, "assumption", "keep", "other")
	o = w.answer(o, "other", "--text", "Mine")
	w.Equal(w.answers().said(), "") // the batch is one write
	w.at(w.answer(o, "keep"), "decision")
	w.Equal(w.answers().said(), "A1=promoted Mine A2=accepted A3=accepted")
}

func Test5B_4_IndividualDecisions(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 7)
	o := w.answer(w.answer(w.gateOnly(), "B"), "A")
	w.Contains(o.Gate.Title+o.shown(), "3 of 7", "B, because it is safe", "A detour")
	w.answer(o, "other", "--text", "Fly")
	w.Equal(w.answers().said(), "D1=B D2=A D3=other Fly")
	w.Equal(w.answers().Decisions[0].Options, []string{"A: Left 1", "B: Right 1 (recommended)", "C: Back"})
	w.Contains(w.answers().Decisions[0].Context, "A detour")
}

func Test5B_5_TriageFromEight(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 8)
	w.Edit(stage1File, "### D4: Fork 4\n", "### D4: Fork 4\n- **Tier**: [USER]\n")
	o := w.gateOnly()
	w.at(o, "triage", "D1", "D2", "D3", "D4", "D5", "D6", "D7", "D8")
	w.Equal([]bool{o.Gate.Choices[2].Selected, o.Gate.Choices[3].Selected}, []bool{false, true})
	o = w.answer(w.answer(w.answer(o, "D2", "D8"), "A"), "C")
	w.ended(o, 0, "done", "")
	w.Equal(w.answers().said(), "D1=B(triage) D3=B(triage) D4=B(triage) D5=B(triage) D6=B(triage) D7=B(triage) D2=A D8=C")
}

func Test5B_6_NoAssumptionsSection(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 4)
	w.at(w.gateOnly(), "decision")
	w.Contains(w.Read(decisionsFile), `"assumptions": []`)
}

func Test5B_7_ValidAfterEveryAnswer(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(5, 3)
	o := w.gateOnly()
	started := w.answers().Started
	for n, choice := range []string{"accept-all", "A", "B", "C"} {
		w.Equal(w.answers().Completed == nil, true)
		o = w.answer(o, choice)
		a := w.answers()
		w.Equal([]any{len(a.Assumptions), len(a.Decisions), a.Started}, []any{5, n, started})
	}
	w.Equal(w.answers().Completed != nil, true)
}

func Test5B_8_ResumeMidGateAfterKill9(t *testing.T) {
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
	w.Contains(o.Gate.Title+o.Gate.Why, "Fork 3 · 3 of 3", "Going on from api-decisions.json")
	w.ended(w.answer(o, "B"), 0, "done", "")
}

func Test5B_9_GateAlreadyComplete(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(1, 1)
	theirs := `{"specialist": "x", "gate_completed": null, "gate_completed": "2026-01-01T00:00:00Z", "theirs": [1], "assumptions": [{"id": "A1", "status": "accepted"}],
		"decisions": [{"id": "D1", "options": ["A: Right 1", "B: Left 1"], "chosen": "A"}]}`
	w.Write(decisionsFile, theirs)
	o := w.begin("detail", "--stage1", stage1File)
	w.at(o, "gate-complete", "continue", "restart")
	w.finish(w.answer(o, "continue"))
	w.Contains(w.Read(blueprintFile), "| D1 | Fork 1 | Right 1 | Option B, as recommended |")
	w.Equal(w.Read(decisionsFile), theirs)
	w.Contains(w.begin("detail", "--stage1", stage1File).Message, "exists already")

	w.at(w.answer(w.gateOnly(), "restart"), "assumptions")
	w.Equal(w.Read("notes/api-decisions.old.json"), theirs)
}

func Test5B_10_TheBlueprintHonoursTheAnswers(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(2, 3)
	w.Model.Swaps("^blueprint/draft$", `"criterion":"AC1"`, `"criterion":"AC7"`)
	w.Model.Objects("blueprint/check/1/checker/routine", "C4", "It still does it the usual way.")
	o := w.begin("detail", "--stage1", stage1File)
	for _, answer := range [][]string{{"review"}, {"A2"}, {"other", "--text", "My | way"}, {"B"}, {"other", "--text", "Fly"}, {"C"}} {
		o = w.answer(o, answer...)
	}
	w.at(o, "check-escalation")
	w.Equal(w.Read(blueprintFile), "")
	w.Contains(w.Model.Prompt("draft/repair/1"), "acceptance_mapping leaves out AC1")
	checked := w.Model.Prompt("/checker/routine")
	w.Contains(checked, "answered for A2", "answered for D2", "answered for D3")
	w.Lacks(checked, "answered for D1")
	o = w.finish(o)
	w.Contains(w.Model.Prompt("check/1/revise"), "It still does it the usual way.")
	text := w.Read(blueprintFile)
	w.Equal(strings.Count(text, "\n## "), 9)
	w.Contains(text, "| A2 | Habit 2 | My ¦ way | Promoted", "| D2 | Fork 2 | Fly | The operator's own answer", "| D3 | Fork 3 | Back | Option C, over the recommendation")
	_, open, _ := strings.Cut(text, "## 8. Open Items")
	w.Contains(open+o.Summary, "A batch holds 100 rows")
}

func TestChangedOrDamagedDetailFilesAreNeverOverwritten(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(0, 3)
	o := w.answer(w.gateOnly(), "A")
	w.Edit(stage1File, "Left 1", "Up 1")
	w.at(w.gateOnly(), "input-changed")
	o = w.answer(o, "B")
	w.at(o, "input-changed", "restart", "continue")
	o = w.answer(o, "restart")
	w.Contains(o.shown()+w.Read("notes/api-decisions.old.json"), "Up 1", "A: Left 1")

	w.Write(decisionsFile, `{"theirs": {"kept": true}, "decisions": [{"id": "D9", "chosen": "Some words"}]}`)
	stray := w.gateOnly()
	w.Contains(stray.Gate.Kind+stray.Gate.Why, "input-changed", "D9")
	w.answer(w.answer(stray, "continue"), "A")
	w.Contains(w.Read(decisionsFile), `"kept": true`, "Some words", `"D1"`)

	w.Write(decisionsFile, "{\n\"decisions\": [\n")
	before := w.Files()
	failed := w.gateOnly()
	w.ended(failed, 2, "failed", "decisions_damaged")
	w.Contains(failed.Message, "api-decisions.json:2")
	w.ended(w.run("resume", o.Session), 1, "failed", "decisions_damaged")
	w.Equal(w.Files(), before)

	w.Edit(stage1File, "  - C) Back", "  - Back")
	w.Contains(w.gateOnly().Message, "api-stage1.md:13: an option of D1 has no letter")
}
