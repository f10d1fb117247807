package e2e

// These test solve's demo, kills and command line. Its rules are tested beside its code.

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gatehouse/engine/llm"
	"gatehouse/engine/workflow/solve"
	"gatehouse/examples"
	"gatehouse/internal/testkit"
)

const evalCheck = `python3 -c "import glob, re, sys; sys.exit(any(re.search(r'\b(eval|exec)\(', open(f).read()) for f in glob.glob('parcelpost/*.py')))"`

func (w *world) needPython() {
	if _, err := os.Stat(filepath.Join(binDir, "python3")); err != nil {
		w.Skip("the sample project needs python3")
	}
}

func (w *world) breakEstimates() {
	w.needPython()
	w.Must(os.RemoveAll(w.Dir))
	w.Must(examples.Copy(w.Dir, "solve"))
	w.CommitAll()
}

// sandboxed puts bubblewrap on the PATH. Only REQUIRE_SANDBOX makes its lack a failure.
func (w *world) sandboxed() {
	python, _ := filepath.EvalSymlinks(filepath.Join(binDir, "python3")) // it may lie outside the system's folders
	w.env = append(w.env, "PATH="+binDir+":"+binDir+"/box", "PYENV_ROOT="+filepath.Dir(filepath.Dir(python)))
	switch report := w.run("doctor").stdout; {
	case strings.Contains(report, "inside bubblewrap"):
	case os.Getenv("REQUIRE_SANDBOX") != "":
		w.Fatal(report)
	default:
		w.Skip("bubblewrap is not to be had")
	}
}

// newWorkshop has an operator in the middle of their own work: staged, unstaged, untracked and ignored.
func newWorkshop(t *testing.T) *world {
	w := newWorld(t)
	w.furnish()
	return w
}

func (w *world) furnish() {
	w.Write(".gitignore", ".env\nlocal/\n")
	w.Write("goal.txt", "not yet\r\n")
	w.CommitAll()
	w.Write("README.md", "staged\n")
	w.Git("add", "README.md")
	w.Write("README.md", "staged\nand unstaged\r\n")
	w.Write("mine/new.bin", "\x00\xff untracked")
	w.Must(os.Chmod(filepath.Join(w.Dir, "mine/new.bin"), 0o600))
	w.Write(".env", "TOKEN=hunter2\n")
	w.Write("local/data", "ignored")
}

// belongings are all that is the operator's in a workshop.
type belongings struct {
	files               map[string]string
	mode                os.FileMode
	index, status, refs string
}

func (w *world) belongings() belongings {
	w.Helper()
	files := w.Files()
	delete(files, "ds/audit/solve.json")
	delete(files, "ds/audit/.gitignore")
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

func (w *world) solveArgs(flags ...string) []string {
	return w.with(append([]string{"solve", "Reach the goal", "--verify", goalCheck, "--budget", "1x1x2"}, flags...)...)
}

func (w *world) solve(flags ...string) outcome {
	w.Helper()
	return w.run(w.solveArgs(flags...)...)
}

// acts scripts the first turn of the first attempt.
func (w *world) acts(calls ...llm.ToolCall) {
	w.Model.On("/attempt/1/act/1$", func(c *testkit.Call) { c.Tools = numberCalls(calls...) })
}

func numberCalls(calls ...llm.ToolCall) []llm.ToolCall {
	numbered := slices.Clone(calls)
	for i := range numbered {
		numbered[i].ID = fmt.Sprint("call", i)
	}
	return numbered
}

func TestDemoSolveMendsAReallyFailingTestInTheSandbox(t *testing.T) {
	w := newWorld(t)
	w.breakEstimates()
	w.sandboxed()
	w.Dir = filepath.Dir(w.Dir)
	o := w.run("demo", "solve", "--dir", "try")
	w.ended(o, 0, "done", "")
	w.Equal(o.Files, []string{"try/parcelpost/estimates.py"})
	var result struct {
		Attempts, Total int
		Dispositions    map[string]int
	}
	w.result(o, &result)
	w.Equal(result.Attempts, 3)
	w.Equal(result.Total, 1)
	w.Equal(result.Dispositions, map[string]int{
		"fixed": 1, "failed": 0, "skipped": 0, "needs-input": 0, "needs-approval": 0, "not-applicable": 0,
	})
	w.Dir += "/try"
	w.Equal(w.Git("status", "--short", "--ignored"), " M parcelpost/estimates.py\n!! .gatehouse/\n")
	w.Must(w.program("python3", "-m", "unittest", "-q", "tests.test_estimates").Run())
	w.Contains(w.run("show", o.Session).stdout,
		"Its check failed: exit status 1. Weekends", "It broke red line 2.", "✓ passed", "judged by a model")
}

// The command line chooses the sandbox's cache, and is what holds the operator's key.
func TestASandboxedCommandGetsACacheOfOursAndNoKey(t *testing.T) {
	w := newWorkshop(t)
	w.sandboxed()
	w.env = append(w.env, "GATEHOUSE_API_KEY=very-private-value")
	const command = "echo x > $HOME/f; echo cached > $HOME/.cache/g; export -p"
	w.acts(toolCall("run", map[string]string{"command": command}), reachingTheGoal())
	o := w.solve()
	w.ended(o, 0, "done", "")

	w.Equal(w.Read(".gatehouse/cache/g"), "cached\n")
	w.Equal(w.Read("../home/.cache/g"), "")
	w.Equal(w.Read("../home/f"), "")
	told := w.Model.Prompt("attempt/1/act/2")
	w.Contains(told, "GATEHOUSE_SESSION", o.Session)
	w.Lacks(told, "GATEHOUSE_API_KEY", "very-private-value")
}

func TestKill9InMidAttemptLosesNothing(t *testing.T) {
	w := newWorkshop(t)
	before := w.belongings()
	w.acts(
		writing("README.md", "wrecked"),
		toolCall("delete", map[string]string{"path": "mine/new.bin"}),
		writing("deep/er/junk.txt", "junk"),
		toolCall("run", map[string]string{"command": "sh ../job.sh"}),
	)
	w.Write("../job.sh", "echo $$ > ../pid; echo half > README.md; sleep 1000")
	cmd := w.program("gatehouse", w.solveArgs("--allow", "sh")...)
	w.Must(cmd.Start())
	w.eventually("the command was half done", func() bool { return w.Read("README.md") == "half\n" })
	w.Must(cmd.Process.Kill())
	_ = cmd.Wait()
	w.eventually("the command died with us", func() bool {
		stat, _ := os.ReadFile("/proc/" + strings.TrimSpace(w.Read("../pid")) + "/stat")
		return !strings.Contains(string(stat), ") S ")
	})
	w.ended(w.run("rm", w.session(), "--json"), 2, "failed", "solve_unfinished")
	w.ended(w.solve(), 2, "failed", "solve_unfinished")

	w.Write("../job.sh", "cat README.md")
	o := w.run("solve", "--resume")
	w.at(o, "tree-changed") // nothing tells the command's change from one of the operator's
	w.Equal(w.Read("README.md"), "half\n")
	o = w.answer(o, "restore")
	w.Contains(w.Model.Prompt("attempt/1/act/2"), "$ sh ../job.sh\nwrecked")
	w.Contains(fmt.Sprint(w.Disk()), "README.md:half\n")
	w.ended(w.answer(o, "abort"), 0, "stopped", "")
	w.Equal(w.belongings(), before)
}

func TestSolvesFlagsReachItsSession(t *testing.T) {
	w := newWorkshop(t)
	o := w.solve("--verify", "exit 0", "--budget", "2x3x4", "--red-line", "Touch no text file", "--allow", "sh",
		"--command-timeout", "90s", "--force-approve")
	w.ended(o, 0, "done", "")
	header, _, _ := strings.Cut(w.Read(testkit.JournalOf(o.Session)), "\n")
	var record struct{ Data struct{ Input solve.Input } }
	w.Must(json.Unmarshal([]byte(header), &record))
	w.Equal(record.Data.Input, solve.Input{
		Objective:    "Reach the goal",
		Verify:       "exit 0",
		Budget:       solve.Budget{P: 2, R: 3, A: 4},
		RedLines:     []string{"Touch no text file"},
		Allow:        []string{"sh"},
		Limit:        90 * time.Second,
		ForceApprove: true,
	})
}

func TestADryRunWarnsOfItsBudgetAndSearchesOnlyIfAServiceIsSet(t *testing.T) {
	w := newWorkshop(t)
	w.detectRaces()
	o := w.solve("--dry-run", "--budget", "0x0x0")
	w.ended(o, 0, "done", "")
	w.Contains(o.Summary, "1x1x2 is used", "this was a dry run")
	w.Equal(w.Model.Count("/queries"), 0)

	search := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, `{"results":[{"url":"https://docs.example/days","title":"Days","content":"A scripted hit."}]}`)
	}))
	defer search.Close()
	w.env = append(w.env, "GATEHOUSE_SEARCH_URL="+search.URL)
	w.ended(w.solve("--dry-run"), 0, "done", "")
	w.Contains(w.Model.Prompt("/research$"), "A scripted hit.")
}

func TestOneSolveFollowsAnotherInAProject(t *testing.T) {
	w := newWorkshop(t)
	w.Model.Says("/lesson", `{"reason": "No tool.", "constraint": "There is no frobnicator here.",
		"type": "missing_tool", "scope": "global", "rules_out": ["alt-2"]}`)
	w.ended(w.solve("--auto"), 1, "failed", "objective_not_achieved")
	o := w.solve("--confirm")
	w.at(o, "plan-approval")
	w.Contains(w.Model.Prompt("setup/survey"), "no frobnicator")
	w.Equal(w.run("solve", "--status").Gate.ID, o.Gate.ID)

	w.Must(os.RemoveAll(filepath.Join(w.Home, ".local")))
	w.ended(w.answer(o, "approve"), 2, "failed", "session_untrusted")
	w.Contains(w.run("solve", "--clean").stdout, "Discarded 1")
	w.acts(reachingTheGoal())
	w.ended(w.solve("--worktree"), 0, "done", "")
	w.Equal(w.Read("goal.txt"), "not yet\r\n")
	w.Equal(w.Read(".gatehouse/worktrees/solve-reach-the-goal/goal.txt"), "done\r\n")
	w.Contains(w.solve("--worktree").stdout, "passes already", "an earlier session's work tree")
}

func TestAnOperatorInASubfolderIsToldWhereCommandsRun(t *testing.T) {
	const told = "Commands run at the top of the repository, and not in mine."
	w := newWorkshop(t)
	w.Dir = filepath.Join(w.Dir, "mine")
	w.Contains(w.solve("--verify", "test -f goal.txt").Summary, "passes already", told)
	w.Contains(w.begin("doctor", "--verify", "true", "--json").stdout, told)
	w.Lacks(w.solve("--verify", "cd mine && true").Summary, told)
}
