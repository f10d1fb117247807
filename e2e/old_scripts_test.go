package e2e

// These tests drive new sessions of today's build as a script for a release would: with that release's flags,
// kinds of gate and choices, and reading its JSON fields and exit codes. Each later release's contract holds too.
//
//	go test ./e2e -run 'TestOldScripts/design'
//
// The replies are today's, so a script's scene may have to follow a workflow's steps. Its answers may not.

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"gatehouse/examples"
	"gatehouse/internal/testkit"
)

// An oldScript answers each gate by its kind, whatever their order.
type oldScript struct {
	// since is the release that it was written for, if that is not the first.
	since string
	args  []string
	// scene prepares the project and the scripted replies.
	scene func(*recorder)
	// turns are each taken once, at the first gate of their kind. Other gates get the usual answer.
	turns []turn
	// ends is the last status, if that is not "done".
	ends string
}

type turn struct {
	kind   string
	answer []string
	// meanwhile, in place of an answer, is what the operator does by hand before resuming.
	meanwhile *move
}

func answering(kind string, answer ...string) turn { return turn{kind: kind, answer: answer} }

func editing(kind string, edit handEdit) turn {
	return turn{kind: kind, meanwhile: &move{Edits: []handEdit{edit}}}
}

var usualOldAnswers = map[string][]string{
	"assumption": {"keep"}, "assumption-pick": {}, "assumptions": {"accept-all"}, "check-escalation": {"proceed"},
	"design-approval": {"approve"}, "locked-conflict": {"reject"}, "replacement": {"continue"}, "slice-approval": {"approve"},
	"question": {"A"}, "section": {"lock"}, "section-pick": {"guiding-policy"},
	"decision": {"A"}, "gate-complete": {"continue"}, "triage": {},
	"no-progress": {"stop"}, "open-question": {"A"}, "paused": {"continue"}, "stalemate": {"reviewer"},
	"council-decision": {"A", "--text", "it is simpler"}, "council-opening": {"start"}, "member-question": {"unknown"},
	"command-approval": {"run"}, "criterion": {"keep"}, "needs-approval": {"apply"}, "plan-approval": {"approve"},
}

var oldExitCodes = map[string]int{"done": 0, "stopped": 0, "failed": 1, "waiting": 3}

var oldCouncil = []string{"council", "A status shows within a second", "--approach", "Read from Postgres", "--approach", "Keep a cache"}

var oldScripts = map[string]oldScript{
	"solution-assumptions": {
		args: []string{"solution", thoughtFile},
		turns: []turn{
			answering("assumptions", "accept-all"), answering("check-escalation", "one-more-round"),
			answering("locked-conflict", "override"), answering("assumptions", "review"), answering("assumption-pick", "A1"),
			answering("assumption", "other", "--text", "About 200 a second."), answering("replacement", "continue"),
		},
	},
	"solution-rounds": {
		args: []string{"solution", "--thought", thoughtFile, "--rigor", "light", "--inline"},
		scene: func(r *recorder) {
			r.put("../home/comments.json", `[{"view": "design", "quote": "Every event is stored", "text": "Say where."}]`, 0o644)
		},
		turns: []turn{
			answering("design-approval", "request-changes", "--comments", "../home/comments.json"), answering("design-approval", "re-roll"),
			answering("slice-approval", "request-changes", "--text", "Merge S2 and S5."), answering("slice-approval", "re-roll"),
		},
	},
	"solution-edits": {
		args: []string{"solution", thoughtFile, "--rigor", "minimal"},
		turns: []turn{
			editing("design-approval", handEdit{Path: designFile, Old: "60 seconds", New: "90 seconds"}),
			answering("draft-edited", "set-aside"),
			editing("design-approval", handEdit{Path: thoughtFile, Old: "Thirty days", New: "Ninety days"}),
			answering("input-changed", "continue"),
		},
	},
	"solution-fixed": {
		args: []string{"solution", thoughtFile, "--rigor", "minimal"},
		scene: func(r *recorder) {
			r.soundDesign()
			r.finds("/slices/1/final/.*/checker/", "slices", "Scripted: S3 comes too early.")
		},
		turns: []turn{answering("check-escalation", "fix")},
	},
	"solution-revised": {
		args:  []string{"solution", thoughtFile, "--rigor", "minimal"},
		turns: []turn{answering("locked-conflict", "revise"), answering("section-pick", "guiding-policy"), answering("section", "lock")},
	},
	"solution-import": {
		since: secondRelease,
		args:  []string{"solution", "--from", "spec.md", "--rigor", "minimal", "--mend", "0"},
		scene: func(r *recorder) { r.put("spec.md", testkit.Spec, 0o644) },
		turns: []turn{
			answering("import-approval", "carry-flagged"), answering("import-approval", "accept-all"),
			answering("check-escalation", "dismiss", "--text", "We accept that."), answering("finding-pick", "F1"),
			answering("design-approval", "amend", "--text", "List only a week."),
		},
	},
	"detail-dismissed": {
		since: secondRelease,
		args:  []string{"detail", "--stage1", researchFile, "--rigor", "light"},
		scene: (*recorder).faultsBlueprint,
		turns: []turn{answering("check-escalation", "dismiss", "--text", "We accept that."), answering("finding-pick", "F1")},
	},
	"review-checked": {
		since: secondRelease,
		args:  []string{"review", examples.Plan},
		scene: func(r *recorder) { r.put(examples.Plan, examples.SamplePlan(), 0o644) },
		turns: []turn{
			editing("plan-review", handEdit{Path: examples.Plan, Old: "five", New: "three"}), answering("input-changed", "restart"),
			answering("plan-review", "check"), answering("plan-findings", "F1"), answering("plan-review", "request-changes"),
		},
	},
	"clarify-idea": {
		args: []string{"clarify", "Pause webhooks"},
		turns: []turn{
			answering("question", "other", "--text", "For a week."), answering("question", "skip"),
			answering("section", "request-changes", "--text", "Shorter."), answering("section", "edit", "--text", "Lose nothing."),
		},
	},
	"clarify-file": {
		args: []string{"clarify", "Allow a loss in test mode", "--from", thoughtFile},
		turns: []turn{
			editing("section-pick", handEdit{Path: thoughtFile, Old: "up to a day", New: "up to a week"}),
			answering("input-changed", "restart"), answering("section-pick", "guiding-policy", "scope"),
			answering("section", "lock"), answering("section", "keep"),
		},
	},
	"detail-task": {
		args: []string{"detail", "Retry webhooks"},
		scene: func(r *recorder) {
			r.model.Says(`^blueprint/check/\d+/checker/`, "Scripted: no verdict.")
		},
		turns: []turn{
			answering("assumptions", "review"), answering("assumption-pick", "A2"), answering("assumption", "other", "--text", "In its own package."),
			answering("triage", "D1", "D9"), answering("decision", "B"), answering("decision", "other", "--text", "Twice."),
			answering("check-escalation", "proceed"),
		},
	},
	"detail-files": {
		args: []string{"detail", "--stage1", researchFile},
		scene: func(r *recorder) {
			r.put(researchFile, scriptedResearch, 0o644)
			r.put("notes/api-decisions.json", `{"gate_completed": "2020-01-01T00:00:00Z", "decisions": [{"id": "D1", "chosen": "A"}]}`, 0o644)
		},
		turns: []turn{
			answering("gate-complete", "restart"),
			editing("decision", handEdit{Path: researchFile, Old: "There is none yet.", New: "There is a draft."}),
			answering("input-changed", "continue"), answering("decision", "B"),
		},
	},
	"design-council": {
		args: []string{"design", "Rotate secrets", "--budget-tokens", "1k"},
		turns: []turn{
			answering("budget", "raise", "--text", "9000k"), answering("stalemate", "council"), answering("council-opening", "start"),
			answering("stalemate", "writer"), answering("open-question", "other", "--text", "Two days."),
		},
	},
	"design-question": {
		args: []string{"design", "Rotate secrets"},
		scene: func(r *recorder) {
			r.sets("^round/1/revise/1$", "responses.0.status", `"needs-user-input"`)
			r.sets("^round/1/revise/1$", "responses.0.options", `["Add a second header", "Version the signature"]`)
		},
		turns: []turn{answering("decision", "B"), answering("open-question", "leave")},
	},
	"design-stalled": {
		args: []string{"design", "Rotate secrets"},
		scene: func(r *recorder) {
			r.model.On(`^round/\d+/review$`, func(c *testkit.Call) {
				c.Reply = `{"rulings": [], "issues": ` + scriptedIssue("Overview", "Scripted: something new at "+c.Step+".", "none") + `, "verdict": "approve"}`
			})
		},
		turns: []turn{
			answering("no-progress", "steer", "--text", "Stop polishing.", "--pause"), answering("paused", "continue"), answering("no-progress", "stop"),
		},
		ends: "stopped",
	},
	"council-steered": {
		args: append(slices.Clone(oldCouncil), "--rounds", "3"),
		scene: func(r *recorder) {
			r.sets("^round/1/member/performance$", "status", `"NEEDS_CONTEXT"`)
			r.sets("^round/1/member/performance$", "question", `"How high is the peak?"`)
		},
		turns: []turn{
			answering("council-opening", "rounds", "--text", "2"), answering("council-opening", "seats"),
			answering("council-seats", "performance", "risk-security"),
			answering("member-question", "other", "--text", "900 a second", "--pause"), answering("paused", "continue"),
			answering("council-decision", "other", "--text", "A replica"), answering("rationale", "other", "--text", "it gives both"),
		},
	},
	"council-declined": {
		args:  oldCouncil,
		turns: []turn{answering("council-opening", "reframe", "--text", "A status is never stale"), answering("council-opening", "decline")},
		ends:  "stopped",
	},
	"solve-approvals": {
		args: []string{"solve", "Reach the goal", "--confirm", "--allow", "grep", "--red-line", "Write nothing forbidden"},
		scene: func(r *recorder) {
			r.hasGoal()
			r.uses("/attempt/1/act/1$", writing("tests/test_goal.py", "pass\n"))
			r.uses("/attempt/1/act/2$", toolCall("run", map[string]string{"command": "cat goal.txt"}), reachingTheGoal())
			r.sets("^setup/survey$", "criterion.command", `""`)
			r.sets("^setup/survey$", "red_lines", `[]`)
		},
		turns: []turn{
			answering("criterion", "other", "--text", goalCheck), answering("plan-approval", "request-changes", "--text", "Touch less."),
			answering("needs-approval", "apply"), answering("command-approval", "always"),
		},
	},
	"solve-escalation": {
		args: []string{"solve", "Reach the goal", "--verify", goalCheck, "--budget", "1x1x2"},
		scene: func(r *recorder) {
			r.hasGoal()
			r.uses("/attempt/[12]/act/1$", writing("junk.txt", "junk\n"))
			r.uses("/attempt/3/act/1$", reachingTheGoal())
		},
		turns: []turn{answering("solve-escalation", "new-direction", "--text", "Edit the goal.", "--pause"), answering("paused", "continue")},
	},
	"solve-edits": {
		args: []string{"solve", "Reach the goal", "--verify", goalCheck},
		scene: func(r *recorder) {
			r.hasGoal()
			r.uses("/attempt/1/act/1$", writing("junk.txt", "junk\n"))
			r.uses("/attempt/1/act/2$", toolCall("run", map[string]string{"command": "cat junk.txt"}))
		},
		turns: []turn{
			editing("command-approval", handEdit{Path: "schema.sql", New: "-- The operator's, meanwhile.\n"}),
			answering("tree-changed", "keep"),
			{kind: "command-approval", meanwhile: &move{Git: []string{"commit", "-qm", "Move on", "schema.sql"}}},
			answering("input-changed", "continue"), answering("command-approval", "abort"),
		},
		ends: "stopped",
	},
}

// newRehearsal returns a recorder that records nothing, for its ways of setting a scene.
func newRehearsal(t *testing.T) *recorder {
	r := &recorder{model: testkit.NewService(t)}
	r.site = newSite(t, programPath("gatehouse"), r.model)
	r.putSample()
	return r
}

func (s *site) withModels(args ...string) []string {
	return slices.Concat(args, []string{"--json", "--base-url", s.url + "/v1", "--routine-model", "small", "--capable-model", "large"})
}

func TestOldScripts(t *testing.T) {
	t.Parallel()
	var contracts []contract
	for _, release := range releases {
		contracts = append(contracts, loadContract(t, release))
	}
	for name, script := range oldScripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRehearsal(t)
			if script.scene != nil {
				script.scene(r)
			}
			script.play(r.site, contracts[script.firstContract():])
		})
	}
}

// firstContract is an index into releases.
func (script oldScript) firstContract() int {
	return slices.Index(releases, cmp.Or(script.since, firstRelease))
}

// mostCommands ends a script that goes round in circles.
const mostCommands = 40

func (script oldScript) play(s *site, contracts []contract) {
	left := slices.Clone(script.turns)
	args := s.withModels(script.args...)
	var shown report
	for n := 0; args != nil; n++ {
		shown = s.gatehouse(args...)
		for _, c := range contracts {
			c.holds(s, args, shown)
		}
		if shown.Error != "" || shown.exit != oldExitCodes[shown.Status] || n == mostCommands {
			s.Fatalf("command %d, %v, exits with %d: %s", n+1, args, shown.exit, shown.brief())
		}
		switch {
		case shown.Status == "waiting":
			args = takeTurn(s, shown, &left)
		case shown.Next != "":
			args = []string{"resume", shown.Next, "--json"}
		default:
			args = nil
		}
	}
	if shown.Status != cmp.Or(script.ends, "done") || len(left) > 0 {
		s.Fatalf("it ended as %s, with these turns left: %v", shown.brief(), left)
	}
}

func (c contract) holds(s *site, args []string, shown report) {
	faults := c.faults(s, shown.printed)
	if shown.Gate.Kind == "solve-escalation" {
		faults = append(faults, c.audit.faults(auditFile, decodeJSON(s, []byte(s.get(auditFile))))...)
	}
	if len(faults) > 0 {
		s.Fatalf("%v, against %s:\n%s", args, c.release, strings.Join(faults, "\n"))
	}
}

// takeTurn returns the script's next command at a gate.
func takeTurn(s *site, shown report, left *[]turn) []string {
	answer, known := usualOldAnswers[shown.Gate.Kind]
	i := slices.IndexFunc(*left, func(t turn) bool { return t.kind == shown.Gate.Kind })
	switch {
	case i >= 0:
		next := (*left)[i]
		*left = slices.Delete(*left, i, i+1)
		if next.meanwhile != nil {
			s.byHand(*next.meanwhile)
			return []string{"resume", shown.Session, "--json"}
		}
		answer = next.answer
	case !known:
		s.Fatalf("the script has no answer to: %s", shown.brief())
	}
	return append([]string{"answer", shown.Session, "--gate", shown.Gate.ID}, answer...)
}

func TestOldScriptsReachEveryKindOfGate(t *testing.T) {
	t.Parallel()
	for n, release := range releases {
		reached := kindsReached(n)
		for workflow, kinds := range readGates(t, release) {
			for kind := range kinds {
				if !reached[workflow+" "+kind] {
					t.Errorf("no script for %s has a turn at the %s gate of %s", release, kind, workflow)
				}
			}
		}
	}
}

// kindsReached returns the gates at which the scripts that one contract holds for have a turn.
func kindsReached(contract int) map[string]bool {
	reached := map[string]bool{}
	for name, script := range oldScripts {
		if script.firstContract() > contract {
			continue
		}
		workflow, _, _ := strings.Cut(name, "-")
		for _, turn := range script.turns {
			reached[workflow+" "+turn.kind] = true
			reached[anyWorkflow+" "+turn.kind] = true
		}
	}
	return reached
}
