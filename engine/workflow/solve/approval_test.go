package solve

import (
	"path/filepath"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestWhichEditsAreRisky(t *testing.T) {
	var (
		secret    = risk{why: "It is a file of secrets.", critical: true}
		verifies  = risk{why: "It is part of what verifies the work, so a change could make a failure look like a pass."}
		sensitive = risk{why: "Its name says that it is security-sensitive."}
		stray     = risk{why: "It is not among the files that the slice was to change."}
	)
	for _, c := range []struct {
		file                          string
		criterion, stepCheck, redLine string
		targets                       []string
		want                          risk
	}{
		{file: "src/main.go"},
		{file: "contest/entry.py"},
		{file: "docs/author.md"},
		{file: ".env", want: secret},
		{file: "tests/fixtures/server.pem", want: secret},
		// Sessions of revision 1 edited these unasked, or with no critical gate, and must still replay.
		{file: "terraform.tfvars.json"},
		{file: ".env~"},
		{file: "secrets.prod.yaml", want: sensitive},

		{file: "tests/helpers.py", want: verifies},
		{file: "pkg/feed_test.go", want: verifies},
		{file: "web/app.spec.ts", want: verifies},
		{file: "test_feed.py", want: verifies},
		{file: ".github/workflows/ci.yml", want: verifies},
		{file: "GNUmakefile", want: verifies},
		{file: "web/.gitignore", want: verifies},
		{file: "tsconfig.build.json", want: verifies},
		{file: "tests/test_auth.py", want: verifies},

		{file: "run.sh", criterion: "./run.sh --all", want: verifies},
		{file: "ci/all.py", criterion: "cd . && time python3 -u 'ci/all.py'", want: verifies},
		{file: "lint.sh", redLine: "make; ./lint.sh", want: verifies},
		// Revision 1 misses a script whose interpreter is the command's first word.
		{file: "check_all.sh", criterion: "sh check_all.sh"},
		{file: "goal.txt", criterion: "grep done goal.txt"},
		{file: "tool.py", stepCheck: "./tool.py"},
		{file: "tool.py", stepCheck: "./tool.py", criterion: "./tool.py", want: verifies},
		{file: "web/package.json", stepCheck: "npm test", want: verifies},
		{file: "package.json", criterion: "go test ./..."},
		{file: "pyproject.toml", redLine: "ruff check", want: verifies},

		{file: "app/oauth.go", want: sensitive},
		{file: "crypto/hash.go", want: sensitive},

		{file: "app/feed.go", targets: []string{"app/feed.go"}},
		{file: "app/feed.go", targets: []string{"docs", "app"}},
		{file: "apple/feed.go", targets: []string{"app"}, want: stray},
	} {
		s := &session{
			rev:       revision1(),
			input:     Input{Targets: c.targets},
			criterion: criterion{Command: c.criterion},
			redLines:  []*redLine{{Check: c.redLine}},
		}
		if got := s.riskOf(c.file, &step{stepReply: stepReply{Verification: c.stepCheck}}); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestRiskyEditsWaitForApproval(t *testing.T) {
	const (
		skippedTest = "Needs approval, and was skipped: writing tests/test_goal.py"
		skippedEnv  = "Needs approval, and was skipped: writing .env"
		refusedTest = "You refused writing tests/test_goal.py (headless answer)"
		refusedEnv  = "You refused writing .env (headless answer)"
		asItWas     = "assert goal\n"
	)
	for name, c := range map[string]struct {
		auto, force bool
		answers     []string
		test        string
		approvals   []string
	}{
		"asked":    {answers: []string{"skip", "skip"}, test: asItWas, approvals: []string{refusedTest, refusedEnv}},
		"skip-all": {answers: []string{"skip-all"}, test: asItWas, approvals: []string{refusedTest, skippedEnv}},
		"apply-all": {
			answers:   []string{"apply-all", "skip"},
			test:      "pass",
			approvals: []string{"You allowed writing tests/test_goal.py (headless answer)", refusedEnv},
		},
		"--auto": {auto: true, test: asItWas, approvals: []string{skippedTest, skippedEnv}},
		"--force-approve": {
			force:     true,
			answers:   []string{"skip"},
			test:      "pass",
			approvals: []string{"Applied unasked, as you allowed: writing tests/test_goal.py", refusedEnv},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			w.input.Auto = c.auto
			w.input.ForceApprove = c.force
			w.acts("1", writes("tests/test_goal.py", "pass"), writes(".env", "TOKEN=mine"), reachesGoal)
			at := w.solve()
			for _, answer := range c.answers {
				w.At(at, "needs-approval")
				w.Lacks(at.Shown(), "hunter2")
				at = w.Answer(at, answer)
			}
			w.Ended(at, gates.Done, "")
			w.Equal(w.Read("tests/test_goal.py"), c.test)
			w.Equal(w.Read(".env"), password)
			w.Equal(w.solved(at).Approvals, c.approvals)
		})
	}
}

func TestApplyAllCoversLaterEditsAndNoCriticalOne(t *testing.T) {
	w := newWorkshop(t)
	w.acts("1", writes("tests/one.py", "1"), writes("tests/two.py", "2"), writes(".env", "TOKEN=mine"), reachesGoal)
	at := w.solve()
	w.At(at, "needs-approval", "apply", "apply-all", "skip", "skip-all", "abort")
	w.Equal(w.Read("tests/one.py"), "")
	at = w.Answer(at, "apply-all")
	w.At(at, "needs-approval", "apply", "skip", "skip-all", "abort")
	w.Contains(at.Shown(), "Critical risk It is a file of secrets.", "wipes out the 1 line that it holds", "+TOKEN=mine")
	w.Equal(w.Read("tests/two.py"), "2")
	w.Ended(w.Answer(at, "apply"), gates.Done, "")
	kept, _ := filepath.Glob(w.path(".gatehouse/sessions/*/undone/*/.env"))
	w.Equal(len(kept), 1)
	w.Equal(w.Read(".env"), "TOKEN=mine")
}

func TestAStepThatCannotBeUndoneIsLeftOutWithoutApproval(t *testing.T) {
	irreversible := func(w *workshop) testkit.Stop {
		w.input.ForceApprove = true
		w.plans(stepReply{Description: "Drop it", Verification: verifyDone, Irreversible: "It drops a table."})
		return w.solve()
	}
	t.Run("refused", func(t *testing.T) {
		w := newWorkshop(t)
		at := irreversible(w)
		w.At(at, "needs-approval", "apply", "skip", "skip-all", "abort")
		at = w.Answer(at, "skip")
		w.At(at, "solve-escalation")
		w.Contains(at.Shown(), "a step was left out")
		w.Equal(w.Model.Count("/act/"), 0)
	})
	t.Run("--auto", func(t *testing.T) {
		w := newWorkshop(t)
		w.input.Auto = true
		w.Equal(w.solved(irreversible(w)).Dispositions["needs-approval"], 1)
		w.Equal(w.Model.Count("/act/"), 0)
	})
}

func TestAShellScriptThatTheCriterionRunsNeedsApproval(t *testing.T) {
	for command, want := range map[string]bool{
		"sh ci/all.sh":                       true,
		"make && /bin/bash -e './ci/all.sh'": true,
		"bash -euo pipefail ci/all.sh":       true,
		"bash --norc ci/all.sh":              true,
		"sh < ci/all.sh":                     true,
		"sh -c 'dash ci/all.sh'":             true,
		". ci/all.sh && checks":              true,
		"source ci/all.sh":                   true,
		"cd ci && sh all.sh":                 true,
		"cd 'ci' && ./all.sh":                true,
		"./finish ci/all.sh":                 false,
		"./run.sh ci/all.sh":                 false,
		"shellcheck . ci/all.sh":             false,
		"sh -n ci/all.sh":                    false,
		"sh all.sh":                          false,
		"python3 ci/all.sh":                  false,
	} {
		s := &session{rev: revision2(), criterion: criterion{Command: command}}
		if got := !s.riskOf("ci/all.sh", &step{}).none(); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
