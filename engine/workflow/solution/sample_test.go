package solution

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/thought"
)

// A feature is a part of the sample's session. Without any, a session is five scripted
// replies and two approvals, so a test pays only for what it is about.
type feature int

const (
	rivals       feature = iota // a second candidate, and so a ranking
	twoSeats                    // standard rigor: two checkers, and two assessors
	repository                  // models look at the project
	flaw                        // the first design fails its coverage check
	slicing                     // the design needs slices
	guesses                     // it makes assumptions, and one contradicts a locked field
	openQuestion                // the thought file leaves one open
	traps                       // the candidates hide a status from the worker, and leave the operator a choice
)

// everything is what a command with no flags goes through.
var everything = []feature{rivals, twoSeats, repository, flaw, slicing, guesses}

// A sample runs the workflow on the sample project, against scripted replies.
type sample struct {
	*testkit.Runner
	features []feature
	// input is what the next session starts with.
	input Input
}

func newSample(t *testing.T, features ...feature) *sample {
	t.Helper()
	s := &sample{Runner: testkit.NewRunner(t, "solution", Workflow), features: features}
	s.Header.Revision = Revisions(llm.Models{}).Latest()
	s.input = Input{Thought: thoughtFile, Surface: Record, Routine: 1, Rigor: verify.Minimal, RigorOrigin: "for a test"}
	s.input.NoRepo = !s.has(repository)
	if s.has(rivals) {
		s.input.Capable = 1
	}
	if s.has(twoSeats) {
		s.input.Rigor = verify.Standard
	}
	if !s.has(openQuestion) {
		s.Edit(thoughtFile, "Q: "+emailQuestion+"\n\n", "")
	}
	s.mend()
	return s
}

const emailQuestion = "Should we email a customer when their endpoint is disabled?"

var withoutTraps = strings.NewReplacer("`send` stays as it is", "`send` gives its result", "for each that is not disabled", "for each")

func (s *sample) has(f feature) bool { return slices.Contains(s.features, f) }

var (
	assumptionList  = regexp.MustCompile(`"assumptions":\[[^\]]*\]`)
	assumptionEntry = regexp.MustCompile(`,\{"entry":"assumptions\.[^}]*\}`)
)

// mend drops the test's own rules, and leaves those that keep features out of the replies.
func (s *sample) mend() {
	s.Model.Mend()
	if !s.has(flaw) {
		s.Model.On("/elaborate", func(c *testkit.Call) {
			c.Reply = strings.Replace(c.Reply, "deletes delivered events", "deletes all events", 1)
		})
	}
	if !s.has(traps) && s.Header.Revision > 1 {
		s.Model.On("/candidate/", func(c *testkit.Call) { c.Reply = withoutTraps.Replace(c.Reply) })
	}
	if !s.has(slicing) {
		s.Model.Says("/assess$", `{"rationale":"Scripted: it is one small change.","slicing_needed":false}`)
		s.Model.Says("/assessor/", `{"slices":[],"dropped":[],"notes":"Scripted: it is one small change.","assumptions":[]}`)
	}
	if !s.has(guesses) {
		s.Model.On("/candidate/|/elaborate|/assessor/|/consolidate|/revise", func(c *testkit.Call) {
			c.Reply = assumptionList.ReplaceAllString(c.Reply, `"assumptions":[]`)
			c.Reply = assumptionEntry.ReplaceAllString(c.Reply, "")
		})
	}
}

func (s *sample) start() testkit.Stop {
	s.Helper()
	return s.Start(s.input)
}

// startUntil starts a session, and gives the usual answers up to a gate.
func (s *sample) startUntil(words string) testkit.Stop {
	s.Helper()
	return s.Until(s.start(), words)
}

// viewOf returns the view with that id, which the gate must have.
func (s *sample) viewOf(at testkit.Stop, id string) gates.View {
	s.Helper()
	s.Ended(at, gates.Waiting, "")
	i := slices.IndexFunc(at.Gate.Views, func(v gates.View) bool { return v.ID == id })
	if i < 0 {
		s.Fatalf("there is no view %q: the session is %s", id, at)
	}
	return at.Gate.Views[i]
}

// view returns the words of a view.
func (s *sample) view(at testkit.Stop, id string) string {
	s.Helper()
	return testkit.Shown(&gates.Gate{Views: []gates.View{s.viewOf(at, id)}})
}

// rows returns the words of each row of a view.
func (s *sample) rows(at testkit.Stop, id string) []string {
	s.Helper()
	var all []string
	for _, row := range s.viewOf(at, id).Rows {
		all = append(all, strings.Join(row.Cells, " ")+"\n"+row.Detail)
	}
	return all
}

// hash is that of the thought file as it stands.
func (s *sample) hash() string {
	s.Helper()
	t, err := thought.Parse(thoughtFile, s.Read(thoughtFile))
	s.Must(err)
	return t.Hash
}

// printed is the result as another program would read it, so it shares no type with the code.
type printed struct {
	N          int    `json:"alternative_n"`
	Status     string `json:"status"`
	Hash       string `json:"discovery_src_hash"`
	Chosen     string `json:"chosen_candidate_id"`
	Superseded bool   `json:"supersession_marker_written"`
	Candidate  struct {
		Decisions []struct {
			Anchor string `json:"discovery_anchor"`
		} `json:"architecture_decisions"`
		ModelUsed string `json:"model_used"`
		ModelID   string `json:"model_id"`
	} `json:"chosen_candidate"`
	Findings []struct{ ID, State, Issue string }
	Slices   []struct {
		ID           string
		WriteTargets []string `json:"write_targets"`
	}
	Checks map[string]struct {
		Verdict       string `json:"double_check_verdict"`
		Rounds        int    `json:"rounds_run"`
		Gaps          int    `json:"gaps_remaining"`
		Discrepancies []struct{ Issue string }
	} `json:"verification_metadata"`
	Totals struct {
		Evaluated    int                           `json:"candidates_evaluated"`
		DesignRounds int                           `json:"design_rounds"`
		SliceRounds  int                           `json:"slice_rounds"`
		Counts       map[string]int                `json:"reclarification_gate_counts"`
		CloseCall    bool                          `json:"ranking_was_close"`
		Overrides    []struct{ Assumption string } `json:"locked_field_overrides"`
	} `json:"aggregation_metadata"`
}

// finish gives the usual answers to the end, and returns the result.
func (s *sample) finish(at testkit.Stop) printed {
	s.Helper()
	var p printed
	s.Result(s.Finish(at), &p)
	return p
}
