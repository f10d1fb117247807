//go:build live

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/internal/testkit/defects"
)

// TestLive drives solution through a real server and a real model; `make test-live`
// runs it. The model may design badly. What must hold is that the server takes our
// requests, and that the run ends honestly.
func TestLive(t *testing.T) {
	w := newWorld(t)
	if os.Getenv("BASE_URL") == "" || os.Getenv("MODEL") == "" {
		t.Fatal("usage: make test-live BASE_URL=http://localhost:8080/v1 MODEL=NAME [FLAGS='--rigor minimal'] [THOUGHT=FILE] [API_KEY=...]")
	}
	if path := os.Getenv("THOUGHT"); path != "" {
		text, err := os.ReadFile(path)
		w.Must(err)
		w.Write(thoughtFile, string(text))
	}
	w.env = []string{"GATEHOUSE_API_KEY=" + os.Getenv("API_KEY")}
	w.CommitAll()
	args := []string{"solution", thoughtFile, "--base-url", os.Getenv("BASE_URL"), "--model", os.Getenv("MODEL")}
	o := w.run(append(args, strings.Fields(os.Getenv("FLAGS"))...)...)
	thrifty := map[string]string{"check-escalation": "proceed", "budget": "stop"}
	for o.Gate != nil {
		answer := cmp.Or(thrifty[o.Gate.Kind], testkit.UsualAnswers[o.Gate.Kind])
		t.Logf("%s: %s, after %s", o.Gate.Title, answer, o.Usage)
		o = w.answer(o, answer)
	}
	t.Logf("%s %s: %s\n%s\n%s", o.Status, o.Error, o.Message, w.run("log", o.Session, "--brief").stdout, w.Read(designFile))

	honest := []string{"", "all_candidates_failed", "invalid_reply", "slicing_failed", "reclarification_limit", "model_context_overflow"}
	if !slices.Contains(honest, o.Error) || o.exit > 1 {
		t.Fatalf("exit %d with the error %q", o.exit, o.Error)
	}
	if o.Result == nil {
		w.Lacks(w.Read(designFile), "**Status:** chosen")
		w.Contains(w.run("list").stdout, o.Session, o.Status)
		return
	}
	steps := w.log(o.Session).Steps
	for name, key := range map[string]string{
		"selector_ranking": "/ranking/check/", "coverage": "/coverage/check/", "slicing": "/slices/1/check/", "final_output": "/final/check/",
	} {
		check := o.Result.Checks[name]
		if check.Verdict == "PASS" && check.Skipped == "" && !aCheckerVoted(steps, key) {
			t.Errorf("%s passed, and no checker gave a verdict", name)
		}
	}
}

// aCheckerVoted looks for what a pass must rest on: a verdict that code accepted. It may be
// "faulty", since a finding that does not block leaves a check passed.
func aCheckerVoted(steps []logStep, key string) bool {
	return slices.ContainsFunc(steps, func(s logStep) bool {
		accepted := strings.Contains(s.Key, key) && len(s.Faults) == 0
		return accepted && slices.Contains([]string{"sound", "faulty"}, verdictIn(s.Reply))
	})
}

// TestLiveCheckers shows planted defects, and sound work, to a real model in the checker's
// seat. All other replies are scripted. It reports, and fails only if nothing could be measured.
func TestLiveCheckers(t *testing.T) {
	if os.Getenv("BASE_URL") == "" || os.Getenv("MODEL") == "" {
		t.Skipf("%d defects need a checker, and were not measured: give BASE_URL and MODEL", len(defects.Semantic))
	}
	trials := slices.Clone(defects.Semantic)
	for range 3 {
		trials = append(trials,
			defects.Defect{Kind: "sound", Step: defects.DesignStep},
			defects.Defect{Kind: "sound", Step: defects.SlicesStep})
	}
	planted := map[string]int{}
	sound := map[string]int{}
	for _, d := range trials {
		t.Run(d.Kind, func(t *testing.T) {
			verdict := newWorldNow(t).liveVerdict(d)
			if d.Pattern == "" {
				sound[verdict]++
			} else {
				planted[verdict]++
			}
			t.Log(verdict)
		})
	}
	t.Logf("%d planted defects: %d caught, %d missed, %d with no verdict",
		len(defects.Semantic), planted[faulted], planted[passed], planted[noVerdict])
	t.Logf("%d sound trials: %d false alarms, %d passed, %d with no verdict",
		len(trials)-len(defects.Semantic), sound[faulted], sound[passed], sound[noVerdict])
}

// How a check under trial can end.
const (
	faulted   = "faulted"
	passed    = "passed"
	noVerdict = "no verdict"
)

// liveVerdict returns what came of one round of the check under trial. Only that goes to the model.
func (w *world) liveVerdict(d defects.Defect) string {
	d.Plant(w.Model)
	w.env = []string{"CHECKER_KEY=" + cmp.Or(os.Getenv("API_KEY"), "none")}
	// A scripted run is stopped at that check, and resumed with the live checker.
	w.Model.On(d.CheckedAt(), func(c *testkit.Call) { c.Status = 401 })
	config := fmt.Sprintf("base_url = %q\nmodel = 'scripted'\n", w.Model.URL)
	w.Write(configFile, config)
	o := w.until(w.run("solution", "--rigor", "minimal", "--no-repo", "--mend", "0"), "")
	const checker = "[checker]\nbase_url = %q\nmodel = %q\napi_key_env = 'CHECKER_KEY'\n"
	w.Write(configFile, config+fmt.Sprintf(checker, os.Getenv("BASE_URL"), os.Getenv("MODEL")))
	o = w.run("resume", o.Session)
	if strings.HasPrefix(o.Error, "model_") {
		w.Fatal(o.Message)
	}
	asked := false
	for _, s := range w.log(o.Session).Steps {
		if s.Type != "call" || !strings.Contains(s.Key, d.CheckedAt()) {
			continue
		}
		asked = true
		if s.Usage.Scripted {
			w.Fatal("scripted replies are no evidence of what a checker catches")
		}
	}
	w.Equal(asked, true)
	return w.verdictAt(o)
}

// verdictAt reads a check's end from the gate that follows it. Under --mend 0 any finding is escalated.
func (w *world) verdictAt(o outcome) string {
	w.ended(o, 3, "waiting", "")
	switch {
	case o.Gate.Kind != "check-escalation":
		return passed
	case slices.Contains(testkit.ChoiceIDs(o.Gate), "dismiss"):
		w.Log(o.Gate.Views[0].Text)
		return faulted
	}
	return noVerdict
}

// verdictIn looks past any words around a vote, and returns "" if there is none.
func verdictIn(reply string) string {
	start := strings.Index(reply, "{")
	end := strings.LastIndex(reply, "}")
	var vote struct{ Verdict string }
	if start < 0 || end < start || json.Unmarshal([]byte(reply[start:end+1]), &vote) != nil {
		return ""
	}
	return vote.Verdict
}
