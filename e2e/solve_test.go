package e2e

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

	"gatehouse/engine/llm"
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
	if report := w.run("doctor").stdout; !strings.Contains(report, "inside bubblewrap") && os.Getenv("REQUIRE_SANDBOX") != "" {
		w.Fatal(report)
	} else if !strings.Contains(report, "inside bubblewrap") {
		w.Skip("bubblewrap is not to be had")
	}
}

const verifyDone = "grep -q done goal.txt"

// newWorkshop has an operator in the middle of their own work: staged, unstaged and untracked.
func newWorkshop(t *testing.T) (w *world, unharmed func()) {
	w = newWorld(t)
	w.Write(".gitignore", ".env\nlocal/\n")
	w.Write("goal.txt", "not yet\r\n")
	w.CommitAll()
	w.Write("README.md", "staged\n")
	w.Git("add", "README.md")
	for name, text := range map[string]string{"README.md": "staged\nand unstaged\r\n", "mine/new.bin": "\x00\xff untracked", ".env": "TOKEN=hunter2\n", "local/data": "ignored"} {
		w.Write(name, text)
	}
	w.Must(os.Chmod(filepath.Join(w.Dir, "mine/new.bin"), 0o600))
	state := func() []any {
		files := w.Files()
		delete(files, "ds/audit/solve.json")
		delete(files, "ds/audit/.gitignore")
		info, err := os.Stat(filepath.Join(w.Dir, "mine/new.bin"))
		w.Must(err)
		return []any{files, info.Mode(), w.Git("ls-files", "--stage"), w.Git("status", "--short", "--branch"), w.Git("for-each-ref")}
	}
	before := state()
	return w, func() { w.Helper(); w.Equal(state(), before) }
}

func (w *world) solveArgs(flags ...string) []string {
	return w.with(append([]string{"solve", "Reach the goal", "--verify", verifyDone, "--budget", "1x1x2"}, flags...)...)
}

func (w *world) solve(flags ...string) outcome { w.Helper(); return w.run(w.solveArgs(flags...)...) }

// acts scripts the first turn of some attempts. Each action is a tool's name and its arguments.
func acts(s *testkit.Service, attempts string, actions ...[]string) {
	s.On("/attempt/"+attempts+"/act/1$", func(c *testkit.Call) {
		c.Tools = nil
		for i, a := range actions {
			args := map[string]string{}
			for n, name := range map[string][]string{"write": {"path", "content"}, "edit": {"path", "old", "new"}, "delete": {"path"}, "run": {"command"}}[a[0]] {
				args[name] = strings.ReplaceAll(a[n+1], "STEP", c.Step)
			}
			data, _ := json.Marshal(args)
			c.Tools = append(c.Tools, llm.ToolCall{ID: fmt.Sprint("call", i), Name: a[0], Arguments: string(data)})
		}
	})
}

var (
	wreck   = [][]string{{"write", "README.md", "wrecked at STEP"}, {"delete", "mine/new.bin"}, {"write", "deep/er/junk.txt", "junk"}}
	succeed = []string{"edit", "goal.txt", "not yet", "done"}
)

type solveResult struct {
	Status       string `json:"solve_status"`
	Attempts     int
	Total        int
	Dispositions map[string]int
	Approvals    []string
}

func (w *world) solved(o outcome) (r solveResult) {
	w.Helper()
	w.result(o, &r)
	sum := 0
	for _, n := range r.Dispositions {
		sum += n
	}
	w.Equal(sum, r.Total)
	return r
}

func TestDemoSolveMendsAReallyFailingTestInTheSandbox(t *testing.T) {
	w := newWorld(t)
	w.breakEstimates()
	w.sandboxed()
	w.Dir = filepath.Dir(w.Dir)
	o := w.run("demo", "solve", "--dir", "try")
	w.ended(o, 0, "done", "")
	w.Dir += "/try"
	w.Equal(w.Git("status", "--short", "--ignored"), " M parcelpost/estimates.py\n!! .gatehouse/\n")
	w.Must(w.program("python3", "-m", "unittest", "-q", "tests.test_estimates").Run())
	w.Equal([]any{w.solved(o).Attempts, o.Files}, []any{3, []string{"try/parcelpost/estimates.py"}})
	w.Contains(w.run("show", o.Session).stdout, "Its check failed: exit status 1. Weekends", "It broke red line 2.", "✓ passed", "judged by a model")
}

func TestFailedAttemptsAndAnAbortLeaveTheOperatorsWorkAsItWas(t *testing.T) {
	w, unharmed := newWorkshop(t)
	acts(w.Model, `\d+`, wreck...)
	o := w.solve("--budget", "2x2x2")
	w.at(o, "solve-escalation", "change-red-lines", "reduce-scope", "new-direction", "abort")
	unharmed()
	// Two alternatives in each of two rounds of each of two plans.
	w.Equal([]int{w.Model.Count("/act/1"), w.Model.Count("/research"), w.Model.Count("/draft/")}, []int{8, 4, 2})
	w.Contains(w.Read("ds/audit/solve.json"), `"skill": "ds-solve"`, `"status": "escalated"`, `"id": "round-2"`, `"craap_score": 98`)
	w.Contains(fmt.Sprint(w.Disk()), "wrecked at plan/1/step/1/attempt/1") // it is recoverable

	w.Model.Mend()
	acts(w.Model, `\d+`, []string{"write", "half.txt", "STEP"})
	w.Model.Swaps("plan/[34]/draft", verifyDone, "exit 0")
	o = w.answer(w.answer(o, "new-direction", "--text", "Go half way."), "always")
	w.at(o, "solve-escalation", "change-red-lines", "reduce-scope", "new-direction", "stop", "abort")
	w.Contains(w.Model.Prompt("plan/4/draft"), "Go half way.", "every step passed, but the final criterion did not")
	o = w.answer(o, "abort")
	w.ended(o, 0, "stopped", "")
	w.Equal(w.solved(o).Dispositions["failed"], 2)
	unharmed()
}

func TestKill9InMidAttemptLosesNothing(t *testing.T) {
	w, unharmed := newWorkshop(t)
	hang := "echo $$ > ../pid; echo half > README.md; sleep 1000"
	acts(w.Model, "1", append(slices.Clone(wreck), []string{"run", "sh ../job.sh"})...)
	w.Write("../job.sh", hang)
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
	w.Contains(w.Model.Prompt("attempt/1/act/2"), "wrecked at") // the latest snapshot came first
	w.Contains(fmt.Sprint(w.Disk()), "README.md:half\n")
	w.answer(o, "abort")
	unharmed()
}

func TestEditsMadeWhileAGateWaitsAreNeverUndoneUnasked(t *testing.T) {
	w, _ := newWorkshop(t)
	acts(w.Model, "1", []string{"write", "junk.txt", "junk"}, []string{"run", "echo hello"})
	o := w.solve()
	w.at(o, "command-approval", "run", "always", "refuse", "abort")
	w.Write("schema.sql", "mine, meanwhile")
	o = w.answer(o, "refuse")
	w.at(o, "tree-changed", "keep", "restore")
	o = w.answer(w.answer(o, "keep"), "refuse")
	w.Git("commit", "-qm", "moved")
	o = w.run("resume", o.Session)
	w.Contains(o.Gate.Kind+o.Gate.Title, "input-changed", "HEAD has moved")
	w.ended(w.answer(w.answer(o, "continue"), "abort"), 0, "stopped", "")
	w.Equal([]string{w.Read("schema.sql"), w.Read("junk.txt")}, []string{"mine, meanwhile", ""})
}

func TestNothingIsWrittenOutsideTheProject(t *testing.T) {
	w, _ := newWorkshop(t)
	w.sandboxed()
	w.env = append(w.env, "GATEHOUSE_API_KEY=very-private-value", "OTHER_TOKEN=another-private-value")
	w.Write("../outside/kept.txt", "private words")
	outside := filepath.Join(filepath.Dir(w.Dir), "outside")
	w.Must(os.Symlink(outside, filepath.Join(w.Dir, "link")))
	acts(w.Model, "1", []string{"write", "../outside/a", "x"}, []string{"write", outside + "/b", "x"}, []string{"write", "link/c", "x"}, []string{"write", ".git/hooks/pre-commit", "x"}, []string{"write", "local/data", "x"},
		[]string{"run", "echo x > " + outside + "/d; echo x > link/e; echo x > .git/config; echo x > local/data; echo x > .env; echo x > $HOME/f; echo cached > $HOME/.cache/g"},
		[]string{"run", "cat .env link/kept.txt .gatehouse/sessions/*/journal.jsonl $HOME/.cache/g; export -p"}, succeed)
	w.ended(w.solve(), 0, "done", "")
	entries, _ := os.ReadDir(outside)
	w.Equal([]any{len(entries), w.Read("local/data"), w.Read(".env"), w.Read(".git/hooks/pre-commit"), w.Read("../home/f"), w.Read("goal.txt"), w.Read("ds/audit/solve.json")}, []any{1, "ignored", "TOKEN=hunter2\n", "", "", "done\r\n", ""})
	told := w.Model.Prompt("attempt/1/act/2")
	w.Contains(told, "outside the project", "Read-only file system", "cached", "GATEHOUSE_SESSION")
	w.Lacks(told, "hunter2", "private words", "private-value", `"seq":1`)
}

func TestRiskyEditsWaitForApproval(t *testing.T) {
	risky := [][]string{{"write", "tests/test_webhooks.py", "pass"}, {"write", ".env", "TOKEN=mine"}, {"run", "sh ../job.sh"}, succeed}
	for flag, want := range map[string][]string{"--confirm=false": {"skip", "skip"}, "--auto": nil, "--force-approve": {"skip"}} {
		t.Run(flag, func(t *testing.T) {
			w, _ := newWorkshop(t)
			test := w.Read("tests/test_webhooks.py")
			w.Write("../job.sh", "echo sneaked > .env; echo sneaked > tests/new.py")
			acts(w.Model, "1", risky...)
			o := w.solve(flag, "--allow", "sh")
			for _, answer := range want {
				w.at(o, "needs-approval")
				w.Lacks(o.shown(), "hunter2")
				o = w.answer(o, answer)
			}
			w.ended(o, 0, "done", "")
			w.Equal([]any{w.Read("tests/test_webhooks.py") == test, w.Read(".env"), w.Read("tests/new.py")}, []any{flag != "--force-approve", "TOKEN=hunter2\n", ""})
			w.Equal(len(w.solved(o).Approvals), 2)
			w.Contains(w.Model.Prompt("attempt/1/act/2"), "all its changes were undone")
		})
	}
}

func TestACommandThatNeverEndsIsKilled(t *testing.T) {
	for _, boxed := range []bool{false, true} {
		t.Run(fmt.Sprint("sandbox ", boxed), func(t *testing.T) {
			w, _ := newWorkshop(t)
			if boxed {
				w.sandboxed()
			}
			endless := "sleep 1000 & while :; do echo and on; done"
			acts(w.Model, "1", []string{"run", endless}, succeed)
			w.ended(w.solve("--command-timeout", "3s", "--allow", endless), 0, "done", "")
			w.Contains(w.Model.Prompt("attempt/1/act/2"), "ran past the time limit", "bytes of output are left out")
		})
	}
}

func TestADryRunChangesNothingAndUsesTheWebOnlyIfAsked(t *testing.T) {
	w, unharmed := newWorkshop(t)
	search := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/search" || r.FormValue("format") != "json" || strings.Contains(r.FormValue("q"), "skip") {
			rw.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(rw, `{"results":[{"url":"https://docs.example/days","title":"Days","content":"A scripted hit."}]}`)
	}))
	defer search.Close()
	o := w.solve("--dry-run", "--budget", "0x0x0", "--verify", "echo stray > stray.txt; false")
	w.Contains(o.Summary, "1x1x2 is used", "score 98", "this was a dry run")
	w.Equal([]any{w.Model.Count("/act/|/queries"), w.Read("ds/audit/solve.json")}, []any{0, ""})
	unharmed()

	w.env = []string{"GATEHOUSE_SEARCH_URL=" + search.URL}
	w.Model.Swaps("/research$", `"url":"","currency":"under 3 months"`, `"url":"https://docs.example/days","currency":"under a year"`)
	w.Contains(w.solve("--dry-run").Summary, "(web, score 88)", "add json to its search.formats")
}

func TestACriterionThatPassesEndsItAtOnce(t *testing.T) {
	w, unharmed := newWorkshop(t)
	w.Equal(w.solved(w.solve("--verify", "exit 0")).Status, "OK")
	w.Equal(w.Model.Count(""), 0)
	unharmed()
}

func TestJudgedRedLinesFailClosedAndGetASecondLook(t *testing.T) {
	for name, c := range map[string]struct{ step, want string }{
		"both object": {"/judge$|/second-look$", "FAIL"}, "the second does not": {"/judge$", "OK"}, "no verdict": {"", "FAIL"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := newWorkshop(t)
			acts(w.Model, `\d+`, succeed)
			if c.step == "" {
				w.Model.Says("/judge", "All fine.")
			} else {
				w.Model.Swaps(c.step, `"holds":true`, `"holds":false`)
			}
			o := w.solve("--auto", "--red-line", "Touch no text file")
			w.Equal([]any{w.solved(o).Status, w.Read("goal.txt") == "done\r\n"}, []any{c.want, c.want == "OK"})
			w.Contains(w.Model.Prompt("/judge$"), "Touch no text file", "+done")
			w.Equal(w.Model.Count("/judge$"), 1) // the same change is not judged twice
		})
	}
}

func TestALessonPrunesAlternativesAndIsOfferedToLaterRuns(t *testing.T) {
	w, _ := newWorkshop(t)
	w.Model.Says("/lesson", `{"reason":"No tool.","constraint":"There is no frobnicator here.","type":"missing_tool","scope":"global","rules_out":["alt-2"]}`)
	o := w.solve("--auto")
	w.ended(o, 1, "failed", "objective_not_achieved")
	w.Equal(w.solved(o).Attempts, 1)
	o = w.solve("--confirm")
	w.Contains(w.Model.Prompt("setup/survey"), "no frobnicator")
	w.Equal(w.run("solve", "--status").Gate.ID, o.Gate.ID)

	w.Must(os.RemoveAll(filepath.Join(w.Home, ".local")))
	w.ended(w.answer(o, "approve"), 2, "failed", "session_untrusted")
	w.Contains(w.run("solve", "--clean").stdout, "Discarded 1")
	acts(w.Model, "1", succeed)
	w.ended(w.solve("--worktree"), 0, "done", "")
	w.Equal([]string{w.Read("goal.txt"), w.Read(".gatehouse/worktrees/solve-reach-the-goal/goal.txt")}, []string{"not yet\r\n", "done\r\n"})
}

func TestANewRedLineUndoesTheStepThatBreaksIt(t *testing.T) {
	w, unharmed := newWorkshop(t)
	acts(w.Model, "1", []string{"write", "half.txt", "x"})
	w.Model.Swaps("plan/1/draft", verifyDone, "grep x half.txt")
	o := w.solve("--allow", "grep")
	w.Equal(w.Read("half.txt"), "x")
	w.at(w.answer(o, "change-red-lines", "--text", "$ test ! -e half.txt"), "solve-escalation")
	unharmed()
}
