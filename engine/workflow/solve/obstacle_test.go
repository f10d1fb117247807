package solve

import (
	"testing"

	"gatehouse/engine/sandbox"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestWhichFailuresMeanThatACommandNeverStarted(t *testing.T) {
	const noFetch = "go: downloading example.org/m v1.0.0\nm.go:3: dial tcp: lookup example.org: network is unreachable\n"
	for name, c := range map[string]struct {
		exit   int
		output string
		// cure is "" for a command that ran.
		cure string
	}{
		"dash":                   {exit: 127, output: "sh: 1: pytest: not found\n", cure: "Install pytest"},
		"bash":                   {exit: 127, output: "bash: line 1: cargo: command not found\n", cure: "Install cargo"},
		"not executable":         {exit: 126, output: "sh: 1: ./run.sh: Permission denied\n", cure: "./run.sh"},
		"no word":                {exit: 127, cure: "Install what it needs"},
		"make":                   {exit: 2, output: "make: cc: No such file or directory\nmake: *** [Makefile:2: a] Error 127\n", cure: "Install cc"},
		"python -m":              {exit: 1, output: "/usr/bin/python3: No module named pytest\n", cure: "Install pytest"},
		"no network":             {exit: 1, output: noFetch, cure: "Download the project's dependencies first"},
		"a failing test":         {exit: 1, output: "FAILED test_a.py - data.csv: No such file or directory\n"},
		"a failing make":         {exit: 2, output: "make: *** [Makefile:2: test] Error 1\n"},
		"a module to write":      {exit: 1, output: "/usr/bin/python3: No module named parcelpost\n"},
		"a test of a connection": {exit: 1, output: "dial tcp 127.0.0.1:80: connect: connection refused\n"},
		"the operator's word":    {exit: ownFailure, output: "sh: 1: pytest: not found\n" + noFetch},
		"a pass":                 {output: "sh: 1: optional: not found\n"},
	} {
		t.Run(name, func(t *testing.T) {
			is := testkit.T{TB: t}
			o := ran{Result: sandbox.Result{Exit: c.exit, Output: c.output}}.obstacle()
			is.Equal(o != nil, c.cure != "")
			if o != nil {
				is.Contains(o.cure("/project", true), c.cure)
			}
		})
	}
}

func TestACriterionThatCannotStart(t *testing.T) {
	stories{
		"costs no call": func(w *workshop) {
			w.input.Verify = ".venv/bin/python -m pytest"
			at := w.solve()
			w.Ended(at, gates.Failed, "criterion_cannot_start")
			w.Contains(at.Err.Message, ".venv/bin/python: not found", "|| exit 3")
			w.Equal(w.Model.Count(""), 0)
			w.unharmed()
		},
		"is no obstacle if the work is to write it": func(w *workshop) {
			w.input.Objective = "Write bin/report"
			w.input.Verify = "./bin/report"
			w.input.DryRun = true
			w.Ended(w.solve(), gates.Done, "")
		},
		"because of the session's own change gets another plan": func(w *workshop) {
			w.Write("all.sh", "false\n")
			w.input.Verify = "sh all.sh"
			w.input.ForceApprove = true
			w.input.Budget.P = 2
			w.input.Allow = []string{"grep"}
			w.acts("1", writes("all.sh", "./gen.sh\n"), reachesGoal)
			w.Equal(w.solve().Gate.Title, "Every plan has failed. What now?")
			w.Contains(w.Model.Prompt("plan/2/draft"), "./gen.sh: not found")
		},
		"is asked about if a model chose it": func(w *workshop) {
			w.input.Verify = ""
			w.input.Allow = []string{"frobnicate"}
			w.Model.Says("setup/survey", `{"red_lines": [], "conflicts": [], "criterion": {"command": "frobnicate", "assumption": ""}, "facts": []}`)
			at := w.solve()
			w.At(at, "criterion", "keep", "other", "abort")
			w.Contains(at.Shown(), "frobnicate: not found")
			w.Equal(w.Model.Count("/draft"), 0)
			w.acts("1", reachesGoal)
			w.Ended(w.AnswerText(at, "other", verifyDone), gates.Done, "")
		},
	}.run(t)
}

const diagnosis = "The tests need a library that is not installed."

func TestAModelCanSayThatTheEnvironmentBlocksIt(t *testing.T) {
	const blockedPlan = `{"summary": "` + diagnosis + `", "difference": "", "steps": [], "facts": []}`
	stories{
		"a planner": func(w *workshop) {
			w.Model.Says("^plan/1/draft", blockedPlan)
			at := w.solve()
			w.At(at, "solve-escalation", "change-red-lines", "reduce-scope", "new-direction", "abort", "retry")
			w.Contains(at.Shown(), diagnosis)
			w.Lacks(at.Shown(), "### Attempts")
			w.Equal(w.Model.Count("/research|/act/|/analysis|plan/2"), 0)
			w.acts("1", reachesGoal)
			w.Ended(w.Answer(at, "retry"), gates.Done, "")
			w.Contains(w.Model.Prompt("plan/2/draft"), "has seen to it since: "+diagnosis)
		},
		"an attempt": func(w *workshop) {
			w.acts("1", writes("junk.txt", "x"), call("blocked", map[string]string{"diagnosis": diagnosis}), reachesGoal)
			at := w.solve()
			w.At(at, "solve-escalation")
			w.Equal(at.Gate.Title, "The environment blocks the work. What now?")
			w.Contains(at.Shown(), diagnosis)
			w.Equal(w.Model.Count("/act/"), 1)
			w.unharmed()
		},
		"under --auto": func(w *workshop) {
			w.input.Auto = true
			w.Model.Says("^plan/1/draft", blockedPlan)
			at := w.solve()
			w.Ended(at, gates.Failed, "objective_not_achieved")
			w.Contains(at.Err.Message, diagnosis)
		},
	}.run(t)
}

func TestARetrySeesWhatTheOperatorHasMended(t *testing.T) {
	needSandbox(t)
	w := emptyWorkshop(t)
	w.furnish()
	w.input.Verify = "grep -q installed local/library && grep -q set settings.txt && " + verifyDone
	w.acts("1", call("blocked", map[string]string{"diagnosis": diagnosis}))
	w.acts("2", reachesGoal)
	at := w.solve()
	w.Write("local/library", "installed")
	w.Write("settings.txt", "set")
	at = w.Answer(at, "retry")
	w.Ended(at, gates.Done, "")
	w.Equal(at.Files, []string{"goal.txt"})
}

func TestARedLineWhoseCheckNeverRanIsNotShownAsHeld(t *testing.T) {
	w := newWorkshop(t)
	w.input.RedLines = []string{"$ frobnicate --lint", "$ exit 0"}
	at := w.solve()
	w.At(at, "solve-escalation")
	w.Contains(at.Shown(), "not run: $ frobnicate --lint", "held: $ exit 0")
}

func TestAScriptThatKeepsAnUnusableCriterionComesToAnEnd(t *testing.T) {
	for _, answer := range []string{"refuse", "run"} {
		t.Run(answer, func(t *testing.T) {
			w := newWorkshop(t)
			w.input.Verify = ""
			w.Model.Says("setup/survey", `{"red_lines": [], "conflicts": [], "criterion": {"command": "frobnicate", "assumption": ""}, "facts": []}`)
			at := w.Answer(w.solve(), answer)
			for range 3 {
				at = w.Answer(w.Answer(at, "keep"), answer)
			}
			w.Ended(at, gates.Failed, "criterion_cannot_start")
			w.unharmed()
		})
	}
}

func TestAProgramThatIsNamedByItsPathIsNotToBePutOnThePath(t *testing.T) {
	got := obstacle{program: ".venv/bin/pytest"}.cure(t.TempDir(), false)
	if got != "Install .venv/bin/pytest at that path, or correct the command" {
		t.Error(got)
	}
}
