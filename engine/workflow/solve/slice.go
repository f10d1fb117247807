package solve

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A slice is new work, so the test that shows it done is often part of it. This file has what keeps success honest all the same.

func (s *session) buildsSlice() bool { return s.rev.provesSlices && s.input.Design != "" }

func (s *session) hasAcceptance() bool { return s.buildsSlice() && s.input.Acceptance != "" }

// honestTests is the red line that has a checker read the tests which a slice writes for itself.
const honestTests = "A test that the change adds really tries the behaviour that it stands for, " +
	"and would fail without it. No other test is weakened or skipped."

// proposeCriterion puts the command that a model made of the acceptance check to the operator.
// A sandbox lets it be tried first, so that they see how it does today.
func (s *session) proposeCriterion() (verdict, error) {
	if s.input.Auto {
		s.note("A model made the success criterion from the slice's acceptance check, and with --auto nobody confirmed it.")
		return s.startCriterion("setup/quick-check")
	}
	whyNot := ""
	if s.tree.apart() {
		if v, err := s.tryCriterion("setup/proposal"); err != nil || v != goOn {
			return v, err
		}
		whyNot = s.whyCannotStart()
	}
	if v, err := s.askCriterion("setup/criterion", whyNot); err != nil || v != goOn || s.criterion.ran {
		return v, err
	}
	if _, err := s.tree.catchUp("setup/criterion/catch-up"); err != nil {
		return goOn, err
	}
	return s.startCriterion("setup/quick-check")
}

// acceptanceView has the check in the design's words, beside the command.
func (s *session) acceptanceView() gates.View {
	c := s.criterion
	var p markdown.Page
	p.Labelled("The slice's acceptance check:", s.input.Acceptance)
	if c.Command != "" {
		p.Raw("**The proposed command:**")
		p.Fence("", c.Command)
	}
	p.Labelled("! It assumes:", c.Assumption)
	switch {
	case c.passedUnbuilt:
		p.Labelled("! It passes already,", "so it cannot show the slice built. Each step must then pass a check of its own too.")
	case c.ran:
		p.Labelled("It fails today,", "as it should. The Output view says how.")
	}
	if len(s.input.Targets) > 0 {
		p.Paragraph("A new test among the slice's files is written without asking, and a checker reads it. A change to an existing test needs your approval.")
	}
	return gates.Markdown("acceptance", "Criterion", p.String())
}

var (
	// noTestRan matches what go test, unittest, cargo and node say of a run with no test, which each lets pass.
	noTestRan = regexp.MustCompile(`(?m)\[no tests to run\]$|\[no test files\]$|^Ran 0 tests |^running 0 tests$|^(#|ℹ) tests 0$`)
	// someTestRan also matches output that is cut, since the rest may have said so.
	someTestRan = regexp.MustCompile(`(?m)^ok\s+\S+\s+(\(cached\)|[\d.]+s)(\s+coverage:[^\[\n]*)?$|^\s*--- PASS|^Ran [1-9]|^running [1-9]` +
		`|^(#|ℹ) tests [1-9]|\d+ passed(?:,| in)|bytes of output are left out\]$`)
)

// withoutEmptyPass marks a run that passed only because the test that it names has yet to be written.
func (s *session) withoutEmptyPass(r ran) ran {
	r.empty = s.buildsSlice() && r.passed() && noTestRan.MatchString(r.Output) && !someTestRan.MatchString(r.Output)
	return r
}

func (s *session) nothingBuilt() bool { return len(s.whole.Files) == 0 }

// showsItBuilt reports whether a pass of the criterion is success. One that passed with nothing
// built needs a whole plan behind it.
func (s *session) showsItBuilt() bool {
	if !s.criterion.passedUnbuilt {
		return true
	}
	if s.nothingBuilt() {
		return false
	}
	p := s.plans[len(s.plans)-1]
	return len(p.steps) > 0 && p.fixedSteps() == len(p.steps)
}

// needFailingCheck gives up a plan that could pass with nothing built, before any attempt is paid for.
func (s *session) needFailingCheck(p *plan) (verdict, error) {
	if !s.criterion.passedUnbuilt || s.input.DryRun {
		return goOn, nil
	}
	for _, st := range p.steps {
		r, v, err := s.check(st.key()+"/before", st.Verification)
		if err != nil || v != goOn || !r.passed() {
			return v, err
		}
	}
	return s.giveUp(p, "the check of each step passes already, as the criterion does, so nothing would show the slice built"), nil
}

// listFiles notes what an attempt starts from, so that a new test can be told from an old one.
func (s *session) listFiles() (err error) {
	if s.buildsSlice() {
		s.filesBefore, err = s.tree.files()
	}
	return snapshotFailed(err)
}

// isNewTest reports whether a file is a test that the approved design has the slice write, and that the attempt in hand did not find there.
func (s *session) isNewTest(file string) bool {
	if !s.buildsSlice() || !s.input.isTarget(file) || slices.Contains(s.filesBefore, file) {
		return false
	}
	return s.rev.risks.isTest(file) || s.rev.risks.executes(s.criterion.Command, file)
}

// isTest is false for settings, even among the tests: a new file of those can switch old tests off.
func (r riskRules) isTest(file string) bool {
	name := path.Base(file)
	isSettings := r.verifier.MatchString(name) && !r.tests.MatchString(name)
	return r.tests.MatchString(file) && !isSettings
}

// warnOfSkippedTests says early what --auto will not let the slice do.
func (s *session) warnOfSkippedTests() error {
	if !s.buildsSlice() || !s.input.Auto || s.input.ForceApprove {
		return nil
	}
	files, err := s.tree.files()
	tests := slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(s.input.Targets, file) || !s.rev.risks.isTest(file) })
	if len(tests) > 0 {
		warning := fmt.Sprintf("The slice is to change %s, but --auto skips edits to existing tests. --force-approve allows them.", nameSome(tests))
		s.note(warning)
		s.run.Notify(true, "%s", warning)
	}
	return snapshotFailed(err)
}

// sliceFacts are for the summary.
func (s *session) sliceFacts() []string {
	if !s.buildsSlice() {
		return nil
	}
	var facts []string
	tests := slices.DeleteFunc(slices.Clone(s.whole.Files), func(file string) bool {
		return !s.rev.risks.isTest(file) && !strings.Contains(s.criterion.Command, file)
	})
	if len(tests) > 0 {
		facts = append(facts, "The session changed or wrote what checks it, so read: "+nameSome(tests))
	}
	return facts
}

// nextSlice ends the summary of a slice that is built.
func (s *session) nextSlice(page *markdown.Page) {
	if s.achieved() && s.input.NextCommand != "" {
		page.Paragraph("Next in the design's order is " + s.input.NextSlice + ":")
		page.Fence("", s.input.NextCommand)
	}
}
