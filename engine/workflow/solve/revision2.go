package solve

import (
	"context"
	"regexp"

	"gatehouse/engine"
	"gatehouse/engine/sandbox"
	"gatehouse/internal/workflow/shared/policy"
)

// revision2 works on a private copy where it can, and finds out early what the machine cannot do.
// Its models look and reply in one conversation, and each that speaks of the code can look.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.glanceTurns = 2
	rev.newKit = newKit
	rev.openWorkspace = openWorkspace
	rev.handsOver = true
	rev.heedsEnvironment = true
	rev.handsOnReading = true
	rev.sparesCalls = true
	rev.remembersAnswers = true
	rev.keepsUntouchedLines = true
	rev.editsPlans = true
	rev.provesSlices = true
	rev.risks.tests = testFile
	rev.risks.scripts = []*regexp.Regexp{runDirectly, runByShell}
	rev.words = wording{
		facts:          (*session).facts,
		stepsHeading:   []string{"Step", "Outcome", "Attempts"},
		tellsNoVerdict: true,
	}
	return rev
}

var testFile = regexp.MustCompile(`(?i)(^|/)(tests?|specs?|__tests__|testdata|e2e)/` +
	`|(^|/)test_[^/]*$|[._-](tests?|spec)\.[a-z]+$|(^|/)(tests?|check|verify)\.[a-z]+$`)

var (
	runDirectly = regexp.MustCompile(`(?:^|[;&|(])\s*(?:(?:source|\.)\s+)?["']?(?P<file>[\w./-]+)`)
	// runByShell knows no option -n, with which a shell only reads the script.
	runByShell = regexp.MustCompile(`(?:^|[\s;&|(/])(?:(?:ba|da|k|z)?sh\s+` +
		`(?:(?:[-+][a-mp-z]*o\s+\w+|[-+][a-mo-z]+|--[\w-]*|<)\s*)*["']?)+(?P<file>[\w./-]+)`)
)

// openWorkspace chooses once for the whole session. Without a sandbox a copy could not stand
// at the project's path, and an editable install would test the wrong code.
func openWorkspace(at site) (workspace, error) {
	noSandbox, err := engine.Step(at.run, "sandbox", func(ctx context.Context) (string, error) { return lookForSandbox(ctx), ctx.Err() })
	if err != nil {
		return nil, err
	}
	if noSandbox != "" {
		at.run.Notify(true, "No sandbox, so solve works in your own tree: %s", noSandbox)
		return openInPlace(at, noSandbox)
	}
	at.run.Notify(false, "solve works on a private copy, so you can keep working")
	w, err := openPrivate(at)
	if err != nil {
		return nil, err
	}
	return w, engine.NeedsWindUp(at.run)
}

// lookForSandbox returns why there is none, or "".
func lookForSandbox(ctx context.Context) string {
	if err := sandbox.Available(ctx); err != nil {
		return err.Error()
	}
	return ""
}
