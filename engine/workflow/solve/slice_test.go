package solve

import (
	"testing"

	"gatehouse/engine/sandbox"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const (
	acceptance = "`sh tests/new.sh` shows that a << b, for 2*3 and any <T>."
	newCheck   = "sh tests/new.sh"
	missingS1  = "S1 comes first, and its outbox.py is missing."
)

var writesNewTest = writes("tests/new.sh", verifyDone+"\n")

// buildsASlice has the surveyor propose a criterion.
func (w *workshop) buildsASlice(proposal string) {
	w.input.Verify = ""
	w.input.Design = "Ruling: keep a week."
	w.input.Acceptance = acceptance
	w.input.Targets = []string{"goal.txt", "tests/new.sh", "tests/test_goal.py"}
	w.input.SliceWarnings = []string{missingS1}
	w.input.NextSlice = "S3, Clean-up"
	w.input.NextCommand = "gatehouse solve a_DESIGN.md --slice S3"
	w.Model.Swaps("setup/survey", `"command":"[^"]*","assumption":"[^"]*"`, `"command":"`+proposal+`","assumption":""`)
}

func TestASliceProposesItsCriterionAndWritesItsTest(t *testing.T) {
	w := newWorkshop(t)
	w.buildsASlice(newCheck)
	w.acts("1", writesNewTest, reachesGoal)
	at := w.solve()
	w.At(at, "criterion", "keep", "other", "abort")
	w.Contains(at.Shown(), "acceptance check", "for 2*3", newCheck, missingS1)
	w.Contains(w.Model.Prompt("setup/survey"), acceptance)

	at = w.Answer(at, "keep")
	w.At(at, "command-approval") // keeping it does not make it the operator's own
	w.Lacks(at.Shown(), missingS1)
	at = w.Answer(at, "always")
	w.Ended(at, gates.Done, "")
	w.Equal(at.Files, []string{"goal.txt", "tests/new.sh"})
	w.Contains(w.Model.Prompt("/judge$"), honestTests, "+"+verifyDone)
	w.Contains(w.Model.Prompt("/act/1"), "Ruling: keep a week.")
	w.Contains(at.Outcome.Summary, missingS1, "so read: tests/new.sh", "S3, Clean-up", "gatehouse solve a_DESIGN.md --slice S3")
}

func TestASandboxTriesTheProposalBeforeItsGate(t *testing.T) {
	needSandbox(t)
	for proposal, told := range map[string]string{newCheck: "It fails today", "true": "It passes already"} {
		w := emptyWorkshop(t)
		w.furnish()
		w.buildsASlice(proposal)
		w.plans(stepReply{Description: "Build it", Verification: newCheck})
		w.acts("1", writesNewTest, reachesGoal)
		at := w.solve()
		w.Contains(at.Shown(), told)
		w.Ended(w.Answer(at, "keep"), gates.Done, "")
		w.Equal(w.Read("goal.txt"), done)
	}
}

func TestHonestSuccessOfASlice(t *testing.T) {
	unasked := func(w *workshop, proposal string) {
		w.buildsASlice(proposal)
		w.input.Auto = true
		w.input.Allow = []string{"sh", "true", "grep", "cat"}
	}
	stories{
		"--auto takes the proposal, and says so": func(w *workshop) {
			unasked(w, newCheck)
			w.acts("1", writesNewTest, reachesGoal)
			at := w.solve()
			w.Ended(at, gates.Done, "")
			w.Contains(at.Outcome.Summary, "nobody confirmed it", "--auto skips edits to existing tests")
		},
		"--auto runs no proposal without a sandbox": func(w *workshop) {
			unasked(w, "echo ran > ../log")
			at := w.solve()
			w.Ended(at, gates.Failed, "criterion_cannot_start")
			w.Contains(at.Err.Message, "--verify")
			w.Equal(w.Read("../log"), "")
			w.Equal(w.Model.Count("/draft"), 0)
		},
		"the operator's own command takes its place": func(w *workshop) {
			w.buildsASlice("true")
			w.acts("1", reachesGoal)
			at := w.AnswerText(w.solve(), "other", verifyDone)
			w.Ended(at, gates.Done, "")
			w.Equal(w.solved(at).Verification, verifyDone)
		},
		"a criterion that passes already needs steps that did not": func(w *workshop) {
			unasked(w, "true")
			w.plans(stepReply{Description: "Build it", Verification: newCheck})
			w.acts("1", writesNewTest, reachesGoal)
			at := w.solve()
			w.Ended(at, gates.Done, "")
			w.Equal(w.Read("goal.txt"), done)
			w.Contains(at.Outcome.Summary, "it did so before the work too")
		},
		"a plan whose checks pass already is given up": func(w *workshop) {
			unasked(w, "")
			w.input.Verify = "true"
			at := w.solve()
			w.Ended(at, gates.Failed, "objective_not_achieved")
			w.Equal(w.Model.Count("/research|/act/"), 0)
			w.Lacks(at.Outcome.Summary, "--slice S3")
		},
		"a step that is left out leaves it unbuilt": func(w *workshop) {
			unasked(w, "true")
			w.plans(stepReply{Description: "Half", Verification: verifyDone}, stepReply{Description: "Drop", Verification: newCheck, Irreversible: "A table."})
			w.acts("1", reachesGoal)
			w.Ended(w.solve(), gates.Failed, "objective_not_achieved")
		},
		"one that is built already is not called done": func(w *workshop) {
			unasked(w, "true")
			w.plans()
			at := w.solve()
			w.Ended(at, gates.Stopped, "")
			w.Contains(at.Outcome.Message, "Nothing was built", "A scripted plan")
		},
		"a later planner that finds nothing left does not blame the machine": func(w *workshop) {
			unasked(w, "true")
			w.input.Budget.P = 2
			w.plans(stepReply{Description: "Half", Verification: verifyDone}, stepReply{Description: "Rest", Verification: newCheck})
			w.Model.Says("^plan/2/draft", `{"summary": "It is all there", "difference": "", "steps": [], "facts": []}`)
			w.acts("1", reachesGoal)
			at := w.solve()
			w.Ended(at, gates.Stopped, "")
			w.Contains(at.Outcome.Message, "No check shows the slice built", "It is all there")
			w.Equal(w.Read("goal.txt"), done)
		},
		"a criterion that only the machine made fail does not show it built": func(w *workshop) {
			w.buildsASlice("")
			w.input.Verify = "test -e ../service"
			w.acts("1", call("blocked", map[string]string{"diagnosis": diagnosis}))
			w.Model.Says("^plan/2/draft", `{"summary": "Nothing is left", "difference": "", "steps": [], "facts": []}`)
			w.input.Allow = []string{"grep"}
			at := w.solve()
			w.Write("../service", "up")
			at = w.Answer(at, "retry")
			w.Ended(at, gates.Stopped, "")
			w.Contains(at.Outcome.Summary, "passed before anything was built")
			w.Lacks(at.Outcome.Summary, "--slice S3")
		},
		"a run with no test is no pass": func(w *workshop) {
			unasked(w, "cat goal.txt")
			w.Write("goal.txt", "ok  \tm/a\t0.01s [no tests to run]\n")
			w.acts("1", writes("goal.txt", "ok  \tm/b\t0.01s [no tests to run]\n"))
			w.acts("2", writes("goal.txt", "ok  \tm/a\t0.01s\n"))
			w.Equal(w.solved(w.solve()).Attempts, 2)
			w.Contains(w.Model.Prompt("plan/1/draft"), "it ran no test")
		},
		"a later step cannot weaken the new test unasked": func(w *workshop) {
			unasked(w, newCheck)
			w.plans(stepReply{Description: "Test", Verification: "cat tests/new.sh"}, stepReply{Description: "Build", Verification: newCheck})
			w.acts("1", writesNewTest)
			w.acts("[23]", writes("tests/new.sh", "true\n"))
			at := w.solve()
			w.Ended(at, gates.Failed, "objective_not_achieved")
			w.Equal(w.solved(at).Approvals, []string{"Needs approval, and was skipped: writing tests/new.sh"})
		},
		"a test that the checker finds hollow is undone": func(w *workshop) {
			unasked(w, newCheck)
			w.acts(`\d`, writes("tests/new.sh", "true\n"))
			w.Model.Swaps("/judge$|/second-look$", `"holds":true`, `"holds":false`)
			w.Ended(w.solve(), gates.Failed, "objective_not_achieved")
			w.unharmed()
		},
	}.run(t)
}

func TestWhichTestsASliceMayWriteUnasked(t *testing.T) {
	s := &session{
		rev:         revision2(),
		input:       Input{Design: "d", Targets: []string{"tests", "pkg/feed_test.go", "accept.sh", ".github/workflows/ci.yml", "package.json"}},
		criterion:   criterion{Command: "./accept.sh && npm test"},
		filesBefore: []string{"tests/test_old.py"},
	}
	for file, want := range map[string]bool{
		"tests/test_new.py":        true,
		"tests/data/rows.csv":      true,
		"pkg/feed_test.go":         true,
		"accept.sh":                true,
		"tests/test_old.py":        false,
		"pkg/other_test.go":        false,
		"tests/conftest.py":        false,
		"tests/.env":               false,
		"tests/test_auth.py":       false,
		".github/workflows/ci.yml": false,
		"package.json":             false,
	} {
		if got := s.riskOf(file, &step{}).none(); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}

func TestWhichRunsFoundNoTest(t *testing.T) {
	s := &session{rev: revision2(), input: Input{Design: "d"}}
	for output, want := range map[string]bool{
		"ok  \tm/a\t0.01s [no tests to run]\n?   \tm/b\t[no test files]":               true,
		"testing: warning: no tests to run\nPASS\nok  \tm\t(cached) [no tests to run]": true,
		"ok  \tm/a\t0.01s [no tests to run]\nok  \tm/b\t0.2s":                          false,
		"?   \tm/b\t[no test files]\nok  \tm/a\t(cached)\tcoverage: 9% of statements":  false,
		"?   \tm/b\t[no test files]\n[90 bytes of output are left out]\n":              false,
		"Ran 0 tests in 0.000s\n\nOK":                                                  true,
		"Ran 10 tests in 0.000s\n\nOK":                                                 false,
		"running 0 tests\ntest result: ok. 0 passed; 0 failed":                         true,
		"running 0 tests\nrunning 1 test":                                              false,
		"# tests 0\n# pass 0":                                                          true,
		"":                                                                             false,
	} {
		testkit.T{TB: t}.Equal(s.withoutEmptyPass(ran{Result: sandbox.Result{Output: output}}).empty, want)
	}
}

func TestACriterionThatLacksAFileOfTheSliceIsNoObstacle(t *testing.T) {
	in := Input{Targets: []string{"check.sh", "scripts"}}
	for _, c := range []struct {
		line, missing string
		want          bool
	}{
		{line: "bash check.sh", missing: "check.sh", want: true},
		{line: "sh ./check.sh", want: true},
		{line: "./scripts/accept", missing: "./scripts/accept", want: true},
		{line: "bats scripts/accept", missing: "bats"},
		{line: "sh other.sh"},
	} {
		if got := (obstacle{program: c.missing}).isTheWork(in, c.line); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestACriterionThatOnlyStandsInDoesNotClaimTheObjective(t *testing.T) {
	w := newWorkshop(t)
	w.buildsASlice(newCheck)
	w.Model.Swaps("setup/survey", `"assumption":""`, `"assumption":"No database is here."`)
	w.acts("1", writesNewTest, reachesGoal)
	at := w.Answer(w.Answer(w.solve(), "keep"), "always")
	w.Ended(at, gates.Done, "")
	w.Contains(at.Outcome.Message, "only stands in for the objective")
	w.Equal(at.Outcome.Caution, true)
}
