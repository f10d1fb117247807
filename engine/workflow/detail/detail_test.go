package detail

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	stage1File    = "notes/api-stage1.md"
	decisionsFile = "notes/api-decisions.json"
	oldFile       = "notes/api-decisions.old.json"
	blueprintFile = "notes/blueprints/api.md"
)

// A runner runs the workflow on scripted replies.
type runner struct{ *testkit.Runner }

func newRunner(t *testing.T) runner {
	t.Helper()
	r := testkit.NewRunner(t, "detail", Workflow)
	r.Header.Revision = Revisions(r.Model.Models()).Latest()
	return runner{r}
}

func researchText(assumptions, decisions int) string {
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
	return text
}

func (r runner) writeStage1(assumptions, decisions int) {
	r.Write(stage1File, researchText(assumptions, decisions))
}

func onStage1() Input {
	return Input{Specialist: "code-architect", Stage1: stage1File, Decisions: decisionsFile, Rigor: verify.Standard}
}

func (r runner) gateOnly() testkit.Stop {
	r.Helper()
	input := onStage1()
	input.GateOnly = true
	return r.Start(input)
}

// savedAnswers is the decisions file as another tool would read it.
type savedAnswers struct {
	Started     string  `json:"gate_started"`
	Completed   *string `json:"gate_completed"`
	Assumptions []struct {
		ID, Status string
		Override   string `json:"user_override"`
	}
	Decisions []struct {
		ID, Chosen, Context string
		Options             []string
		Input               string `json:"user_input"`
		By                  string `json:"resolved_by"`
	}
}

func (r runner) saved() savedAnswers {
	r.Helper()
	var saved savedAnswers
	r.Must(json.Unmarshal([]byte(r.Read(decisionsFile)), &saved))
	return saved
}

// said returns the saved answers on one line, in the order of the file.
func (r runner) operatorsWords() string {
	r.Helper()
	saved := r.saved()
	var line string
	for _, a := range saved.Assumptions {
		line += fmt.Sprintf("%s=%s %s ", a.ID, a.Status, a.Override)
	}
	for _, d := range saved.Decisions {
		if d.By == "triage" {
			d.Chosen += "(triage)"
		}
		line += fmt.Sprintf("%s=%s %s ", d.ID, d.Chosen, d.Input)
	}
	return strings.Join(strings.Fields(line), " ")
}

func TestResearchKeepsAssumptionsApartFromDecisions(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("^stage1/study$", `"recommended":false`, `"recommended":true`)
	input := onStage1()
	input.Task = "Retry webhooks"
	input.Brief = "You think in queues."

	r.At(r.Start(input), "assumptions")
	r.Contains(r.Model.Prompt("study/repair/1"), "You think in queues.", "exactly one of them recommended")
	research := r.Read(stage1File)
	r.Contains(research, "## Assumptions\n\n### A1: ", "- **Default**: ", "- **Rationale**: ")
	r.Contains(research, "## Key Decisions\n\n### D1: ", "- **Options**:\n  - A) 24 hours — recommended: ")
	r.Contains(research, "- **Recommendation**: A, because ", "- **Risk if wrong**: ")
	r.Contains(research, "`parcelpost/shipments.py:21`", "scripted replies")
}

func TestAllAssumptionsAreAcceptedAtOnceWithNoModel(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(3, 1)
	at := r.Answer(r.gateOnly(), "accept-all")
	r.At(at, "decision", "A", "B", "C", "other")
	r.Equal(r.operatorsWords(), "A1=accepted A2=accepted A3=accepted")
	r.Ended(r.Answer(at, "A"), gates.Done, "")
	r.Equal(r.Model.Count(""), 0)
}

func TestReviewedAssumptionsAreSavedTogether(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(3, 1)
	at := r.Answer(r.gateOnly(), "review")
	at = r.Answer(at, "A3", "A1")
	r.At(at, "assumption", "keep", "other")
	r.Equal(at.Gate.Title, "Keep this assumption? · 1 of 2")

	at = r.AnswerText(at, "other", "Mine")
	r.Equal(r.operatorsWords(), "")
	r.At(r.Answer(at, "keep"), "decision")
	r.Equal(r.operatorsWords(), "A1=promoted Mine A2=accepted A3=accepted")
}

func TestSevenDecisionsAreAskedOneByOne(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 7)
	at := r.Answer(r.gateOnly(), "B")
	at = r.Answer(at, "A")
	r.Equal(at.Gate.Title, "Fork 3 · 3 of 7")
	r.Contains(at.Shown(), "B, because it is safe", "A detour")

	r.AnswerText(at, "other", "Fly")
	r.Equal(r.operatorsWords(), "D1=B D2=A D3=other Fly")
	first := r.saved().Decisions[0]
	r.Equal(first.Options, []string{"A: Left 1", "B: Right 1 (recommended)", "C: Back"})
	r.Equal(first.Context, "Recommendation: B, because it is safe. Risk if wrong: A detour.")
}

func TestEightDecisionsGoThroughTriage(t *testing.T) {
	for _, c := range []struct {
		name   string
		picked []string
		// titles are those of the gates that follow, each of which is answered C.
		titles []string
		want   string
	}{
		{
			name:   "two are picked, and asked in the order of the research",
			picked: []string{"D8", "D2"},
			titles: []string{"Fork 2 · 1 of 2", "Fork 8 · 2 of 2"},
			want:   "D1=B(triage) D3=B(triage) D4=B(triage) D5=B(triage) D6=B(triage) D7=B(triage) D2=C D8=C",
		},
		{
			name: "none is picked",
			want: "D1=B(triage) D2=B(triage) D3=B(triage) D4=B(triage) D5=B(triage) D6=B(triage) D7=B(triage) D8=B(triage)",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			r.writeStage1(0, 8)
			r.Edit(stage1File, "### D4: Fork 4\n", "### D4: Fork 4\n- **Tier**: [USER]\n")
			at := r.gateOnly()
			r.At(at, "triage", "D1", "D2", "D3", "D4", "D5", "D6", "D7", "D8")
			for _, choice := range at.Gate.Choices {
				r.Equal(choice.Selected, choice.ID == "D4")
			}
			at = r.Answer(at, c.picked...)
			for _, title := range c.titles {
				r.Equal(at.Gate.Title, title)
				at = r.Answer(at, "C")
			}
			r.Ended(at, gates.Done, "")
			r.Equal(r.operatorsWords(), c.want)
		})
	}
}

func TestOnlyOpenDecisionsCountTowardsTriage(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 8)
	r.Write(decisionsFile, `{"decisions": [{"id": "D1", "chosen": "A"}]}`)
	at := r.gateOnly()
	r.At(at, "decision")
	r.Equal(at.Gate.Title, "Fork 2 · 2 of 8")
	r.Equal(at.Gate.Why, "Going on from api-decisions.json, which answers 1 of 8 decisions.")
	r.Equal(r.Answer(at, "A").Gate.Why, "")
}

func TestResearchWithNoAssumptionsStartsAtTheDecisions(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 4)
	r.At(r.gateOnly(), "decision")
	r.Contains(r.Read(decisionsFile), `"assumptions": []`)
}

func TestTheFileIsValidAfterEveryAnswer(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(5, 3)
	at := r.gateOnly()
	started := r.saved().Started
	_, err := time.Parse(time.RFC3339, started)
	r.Must(err)
	for decided, choice := range []string{"accept-all", "A", "B", "C"} {
		r.Equal(r.saved().Completed == nil, true)
		at = r.Answer(at, choice)
		saved := r.saved()
		r.Equal(len(saved.Assumptions), 5)
		r.Equal(len(saved.Decisions), decided)
		r.Equal(saved.Started, started)
	}
	r.Equal(r.saved().Completed != nil, true)
}

// A session is over within a second, so only an old start shows that it is not written afresh.
func TestAnswersKeepTheTimeAtWhichTheGateStarted(t *testing.T) {
	const started = "2020-01-02T03:04:05Z"
	r := newRunner(t)
	r.writeStage1(1, 1)
	r.Write(decisionsFile, `{"gate_started": "`+started+`", "decisions": []}`)
	r.Finish(r.gateOnly())
	r.Equal(r.operatorsWords(), "A1=accepted D1=A")
	r.Equal(r.saved().Started, started)
}

func TestAnotherToolsCompleteFileIsConfirmedAndLeftAlone(t *testing.T) {
	const theirs = `{"specialist": "x", "gate_completed": null, "gate_completed": "2026-01-01T00:00:00Z", "theirs": [1],
		"assumptions": [{"id": "A1", "status": "accepted"}],
		"decisions": [{"id": "D1", "options": ["A: Right 1", "B: Left 1"], "chosen": "A"}]}`
	r := newRunner(t)
	r.writeStage1(1, 1)
	r.Write(decisionsFile, theirs)
	at := r.Start(onStage1())
	r.At(at, "gate-complete", "continue", "restart")
	r.Finish(r.Answer(at, "continue"))
	r.Contains(r.Read(blueprintFile), "| D1 | Fork 1 | Right 1 | Chosen as recommended |")
	r.Equal(r.Read(decisionsFile), theirs)

	again := r.Start(onStage1())
	r.Ended(again, gates.Done, "")
	r.Contains(again.Outcome.Message, "exists already")

	r.At(r.Answer(r.gateOnly(), "restart"), "assumptions")
	r.Equal(r.Read(oldFile), theirs)
}

func TestTheBlueprintHonoursTheAnswers(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(2, 3)
	r.Model.Swaps("^blueprint/draft$", `"criterion":"AC1"`, `"criterion":"AC7"`)
	at := r.Answer(r.Start(onStage1()), "review")
	at = r.Answer(at, "A2")
	at = r.AnswerText(at, "other", "My | way")
	at = r.Answer(at, "B")
	at = r.AnswerText(at, "other", "Fly")
	at = r.Answer(at, "C")
	r.Ended(at, gates.Done, "")
	r.Contains(r.Model.Prompt("draft/repair/1"), "acceptance_mapping leaves out AC1")
	checked := r.Model.Prompt("/checker/requirements")
	r.Contains(checked, "answered for A2", "answered for D2", "answered for D3")
	r.Lacks(checked, "answered for D1")

	text := r.Read(blueprintFile)
	r.Equal(strings.Count(text, "\n## "), 9)
	r.Contains(text,
		"| A2 | Habit 2 | My ¦ way | The operator's own answer, in place of the default",
		"| D2 | Fork 2 | Fly | The operator's own answer",
		"| D3 | Fork 3 | Back | Chosen over the recommendation",
	)
	_, openItems, _ := strings.Cut(text, "## 8. Open Items")
	r.Contains(openItems, "A batch holds 100 rows")
	r.Contains(at.Outcome.Summary, "A batch holds 100 rows", "5 answers: 2 as recommended, 3 otherwise")
}

func TestEditedResearchIsAskedAbout(t *testing.T) {
	edited := func(t *testing.T) (runner, testkit.Stop) {
		r := newRunner(t)
		r.writeStage1(0, 3)
		at := r.Answer(r.gateOnly(), "A")
		r.Edit(stage1File, "Left 1", "Up 1")
		at = r.Answer(at, "B")
		r.Overtaken(at, "input-changed", "restart", "continue")
		r.Equal(at.Gate.Title, "The research has changed")
		return r, at
	}
	t.Run("a new session asks too", func(t *testing.T) {
		r, _ := edited(t)
		at := r.gateOnly()
		r.At(at, "input-changed", "restart", "continue")
		r.Equal(at.Gate.Why, "api-stage1.md has been edited since the answers in api-decisions.json were given.")
	})
	t.Run("restart", func(t *testing.T) {
		r, at := edited(t)
		r.Contains(r.Answer(at, "restart").Shown(), "Up 1")
		r.Contains(r.Read(oldFile), "A: Left 1")
		r.Equal(r.operatorsWords(), "")
	})
	t.Run("continue", func(t *testing.T) {
		r, at := edited(t)
		at = r.Finish(r.Answer(at, "continue"))
		r.Equal(r.operatorsWords(), "D1=A D2=A D3=A")
		r.Contains(at.Outcome.Summary, "Fork 1: Left 1", "the operator went on with its earlier text")
	})
}

func TestEditedAnswersAreAskedAbout(t *testing.T) {
	for _, c := range []struct{ choice, want, wantCopy string }{
		{choice: "restart", want: "D1=C", wantCopy: ""},
		{choice: "continue", want: "D1=A", wantCopy: `{"decisions": [{"id": "D1", "chosen": "C"}]}`},
	} {
		t.Run(c.choice, func(t *testing.T) {
			r := newRunner(t)
			r.writeStage1(0, 2)
			at := r.Answer(r.gateOnly(), "A")
			r.Write(decisionsFile, `{"decisions": [{"id": "D1", "chosen": "C"}]}`)
			at = r.Resume(at)
			r.At(at, "input-changed", "restart", "continue")
			r.Equal(r.Answer(at, c.choice).Gate.Title, "Fork 2 · 2 of 2")
			r.Equal(r.operatorsWords(), c.want)
			r.Equal(r.Read(oldFile), c.wantCopy)
		})
	}
}

func TestAnswersToItemsThatTheResearchLacksAreAskedAboutAndKept(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 3)
	r.Write(decisionsFile, `{"theirs": {"kept": true}, "decisions": [{"id": "D9", "chosen": "Some words"}]}`)
	at := r.gateOnly()
	r.At(at, "input-changed")
	r.Equal(at.Gate.Why, "api-decisions.json answers D9, which api-stage1.md does not have.")
	r.Answer(r.Answer(at, "continue"), "A")
	r.Contains(r.Read(decisionsFile), `"kept": true`, "Some words", `"D1"`)
}

func TestAFileThatIsDamagedInMidSessionIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ file, text, code string }{
		{file: decisionsFile, text: "{\n\"decisions\": [\n", code: "decisions_damaged"},
		{file: stage1File, text: strings.Replace(researchText(0, 2), "C) Back", "Back", 1), code: "stage1_invalid"},
		{file: stage1File, text: "", code: "file_not_found"},
	} {
		t.Run(c.code, func(t *testing.T) {
			r := newRunner(t)
			r.writeStage1(0, 2)
			at := r.gateOnly()
			r.Write(c.file, c.text)
			before := r.Files()
			r.Ended(r.Resume(at), gates.Failed, c.code)
			r.Equal(r.Files(), before)
		})
	}
}

// answerAsAnotherBuild records the open gate again with one more choice, and that choice as its answer.
func (r runner) answerAsAnotherBuild(at testkit.Stop) {
	r.Helper()
	journal, records, err := store.At(r.Dir).Open(at.Session)
	r.Must(err)
	defer journal.Close()
	open := records[len(records)-1]
	add := func(kind string, data any) {
		_, err := journal.Append(kind, open.Key, data)
		r.Must(err)
	}
	add("withdraw", struct{}{})
	add("gate", json.RawMessage(bytes.Replace(open.Data, []byte(`"choices":[`), []byte(`"choices":[{"id":"retired"},`), 1)))
	add("answer", gates.Answer{Gate: at.Gate.ID, Choices: []string{"retired"}})
}

func TestAChoiceThatThisBuildLacksAcceptsNothing(t *testing.T) {
	for _, c := range []struct {
		name                   string
		assumptions, decisions int
		// edited names a file to add a line to once the session has begun.
		edited, kind string
	}{
		{name: "assumptions", assumptions: 1, decisions: 1, kind: "assumptions"},
		{name: "triage", decisions: 8, kind: "triage"},
		{name: "decision", decisions: 1, kind: "decision"},
		{name: "the watch on the research", decisions: 1, edited: stage1File, kind: "input-changed"},
		{name: "the watch on the answers", decisions: 1, edited: decisionsFile, kind: "input-changed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			r.writeStage1(c.assumptions, c.decisions)
			at := r.gateOnly()
			if c.edited != "" {
				r.Write(c.edited, strings.Replace(r.Read(c.edited)+"\n", "none yet", "one now", 1))
				at = r.Resume(at)
			}
			r.At(at, c.kind)
			r.answerAsAnotherBuild(at)
			before := r.Files()
			at = r.Resume(at)
			r.Ended(at, gates.Failed, "journal_diverged")
			r.Contains(at.Err.Message, `is answered "retired"`)
			r.Equal(r.Files(), before)
		})
	}
}

func TestASessionFollowsItsRevision(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 2)
	r.Header.Revision++
	r.Ended(r.gateOnly(), gates.Failed, "journal_too_new")

	other := revision1()
	other.triageFrom = 2
	other.Panel = func(verify.Rigor, verify.Class) []verify.Seat {
		return []verify.Seat{{Name: "lone", Tier: llm.Routine, Binding: true}}
	}
	r.Workflow = func(models llm.Models) engine.Workflow { return append(Revisions(models), other.workflow(models)).Run }
	at := r.Start(onStage1())
	r.At(at, "triage")
	r.Equal(at.Gate.Views[1].ID+" "+at.Gate.Views[1].Rows[0].Cells[0], "triage D1") // scripts read this table
	r.Finish(at)
	r.Equal(r.Model.Count("/checker/"), 1)
	r.Equal(r.Model.Count("/checker/lone"), 1)
}
