package solve

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/sandbox"
	"gatehouse/engine/web"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/survey"
)

// The tests' PATH has no bubblewrap, unless a test adds it.
func TestMain(m *testing.M) { testkit.Main(m) }

const (
	verifyDone = "grep -q done goal.txt"
	notYet     = "not yet\r\n"
	done       = "done\r\n"
	password   = "TOKEN=hunter2\n"
)

// A workshop is a small repository whose operator is in the middle of their own work:
// staged, unstaged, untracked and ignored.
type workshop struct {
	*testkit.Runner
	// input is what solve starts a session with, and search the service that it gets.
	input  Input
	search web.Service
	// facts are those that a scripted plan comes with.
	facts []survey.Fact
	// first is how the operator had things.
	first belongings
}

func newWorkshop(t *testing.T) *workshop {
	t.Helper()
	t.Parallel()
	w := emptyWorkshop(t)
	w.furnish()
	return w
}

func emptyWorkshop(t *testing.T) *workshop {
	t.Helper()
	w := &workshop{input: Input{Objective: "Reach the goal", Verify: verifyDone, Budget: leastBudget, Limit: time.Minute}}
	cache := t.TempDir()
	w.Runner = testkit.NewWorld(t).Runner("solve", func(models llm.Models) engine.Workflow {
		return Workflow(Means{Models: models, Search: w.search, Cache: cache})
	})
	w.Header.Revision = Revisions(Means{}).Latest()
	w.Must(os.RemoveAll(w.Dir))
	return w
}

func needSandbox(t *testing.T) { testkit.NeedSandbox(t, sandbox.Available) }

// stories holds tests by name. Each gets a workshop of its own.
type stories map[string]func(*workshop)

func (all stories) run(t *testing.T) {
	t.Helper()
	for name, story := range all {
		t.Run(name, func(t *testing.T) { story(newWorkshop(t)) })
	}
}

func (w *workshop) furnish() {
	w.Write(".gitignore", ".env\nlocal/\n")
	w.Write("README.md", "committed\n")
	w.Write("goal.txt", notYet)
	w.Write("tests/test_goal.py", "assert goal\n")
	w.CommitAll()
	w.Write("README.md", "staged\n")
	w.Git("add", "README.md")
	w.Write("README.md", "staged\nand unstaged\r\n")
	w.Write("mine/new.bin", "\x00\xff untracked")
	w.Must(os.Chmod(filepath.Join(w.Dir, "mine/new.bin"), 0o600))
	w.Write(".env", password)
	w.Write("local/data", "ignored")
	w.first = w.belongings()
}

func (w *workshop) solve() testkit.Stop {
	w.Helper()
	return w.Start(w.input)
}

// belongings are all that is the operator's.
type belongings struct {
	files               map[string]string
	mode                fs.FileMode
	index, status, refs string
}

func (w *workshop) belongings() belongings {
	w.Helper()
	files := w.Files()
	delete(files, auditFile)
	delete(files, auditIgnore)
	info, err := os.Stat(filepath.Join(w.Dir, "mine/new.bin"))
	w.Must(err)
	return belongings{
		files:  files,
		mode:   info.Mode(),
		index:  w.Git("ls-files", "--stage"),
		status: w.Git("status", "--short", "--branch"),
		refs:   w.Git("for-each-ref"),
	}
}

// unharmed fails unless everything is as the operator had it.
func (w *workshop) unharmed() {
	w.Helper()
	w.Equal(w.belongings(), w.first)
}

// printed is the result as another program would read it, so it shares no type with the code.
type printed struct {
	Status       string        `json:"solve_status"`
	RedLines     []printedLine `json:"red_lines"`
	Verification string
	Attempts     int
	Total        int
	Dispositions map[string]int
	Approvals    []string
}

type printedLine struct {
	ID                                     int
	Description, Source, File, Check, Note string
}

// solved returns the result, in which every step must have one disposition.
func (w *workshop) solved(at testkit.Stop) printed {
	w.Helper()
	var r printed
	w.Result(at, &r)
	sum := 0
	for _, n := range r.Dispositions {
		sum += n
	}
	w.Equal(sum, r.Total)
	return r
}

func call(tool string, args map[string]string) llm.ToolCall {
	data, _ := json.Marshal(args) // plain data
	return llm.ToolCall{Name: tool, Arguments: string(data)}
}

// writes puts the key of its turn in place of TURN.
func writes(path, content string) llm.ToolCall {
	return call("write", map[string]string{"path": path, "content": content})
}

func deletes(path string) llm.ToolCall { return call("delete", map[string]string{"path": path}) }

func runs(line string) llm.ToolCall { return call("run", map[string]string{"command": line}) }

var reachesGoal = call("edit", map[string]string{"path": "goal.txt", "old": "not yet", "new": "done"})

// acts scripts the first turn of the attempts whose numbers match.
func (w *workshop) acts(attempts string, calls ...llm.ToolCall) {
	w.actsAt("/attempt/"+attempts+"/act/1$", calls...)
}

func (w *workshop) actsAt(turn string, calls ...llm.ToolCall) {
	w.Model.On(turn, func(c *testkit.Call) {
		c.Tools = nil
		for i, call := range calls {
			arguments := strings.ReplaceAll(call.Arguments, "TURN", c.Step)
			c.Tools = append(c.Tools, llm.ToolCall{ID: fmt.Sprint("call", i), Name: call.Name, Arguments: arguments})
		}
	})
}

// plans scripts the first plan.
func (w *workshop) plans(steps ...stepReply) {
	var planned []map[string]any
	for _, st := range steps {
		planned = append(planned, map[string]any{
			"description": st.Description, "verification": st.Verification, "irreversible": st.Irreversible, "obvious_fix": st.ObviousFix,
			"files": []string{}, "red_line_risk": []int{}, "verification_is_a_proxy": false,
		})
	}
	reply, err := json.Marshal(map[string]any{"difference": "", "summary": "A scripted plan", "steps": listed(planned), "facts": listed(w.facts)})
	w.Must(err)
	w.Model.Says("^plan/1/draft/", string(reply))
}

// pauses has the next run stop between attempts.
func (w *workshop) pauses() {
	w.Prepare = func(s *engine.Session) {
		s.Pause()
		w.Prepare = nil
	}
}
