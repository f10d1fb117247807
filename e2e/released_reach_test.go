package e2e

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// gateKinds lists each workflow's gates. A release's stories must open them all.
var gateKinds = map[string][]string{
	"solution": {
		"assumption", "assumption-pick", "assumptions", "check-escalation", "design-approval", "draft-edited",
		"finding-pick", "import-approval", "input-changed", "locked-conflict", "replacement", "slice-approval",
	},
	"clarify": {"input-changed", "question", "section", "section-pick"},
	"detail":  {"assumption", "assumption-pick", "assumptions", "check-escalation", "decision", "finding-pick", "gate-complete", "input-changed", "triage"},
	"design":  {"budget", "decision", "no-progress", "open-question", "paused", "stalemate"},
	"council": {"council-decision", "council-opening", "council-seats", "member-question", "paused", "rationale"},
	"review":  {"input-changed", "plan-findings", "plan-review"},
	"solve": {
		"command-approval", "criterion", "input-changed", "needs-approval", "paused", "plan-approval", "solve-escalation", "tree-changed",
	},
}

// lackedBy lists, for a release, the gates that came after it.
var lackedBy = map[string][]string{"0.1.0": {
	"detail finding-pick", "review input-changed", "review plan-findings", "review plan-review", "solution finding-pick", "solution import-approval",
}}

// addedChoices lists, by gate, those that came after the first release. Each later one's stories must take them all.
var addedChoices = map[string][]string{
	"solution import-approval":  {"accept-all", "request-changes", "edit", "write-only", "carry-flagged"},
	"solution assumption":       {"B"},
	"solution design-approval":  {"amend", "edit", "runner-up", "other-candidate", "fix", "dismiss"},
	"solution slice-approval":   {"amend", "edit", "runner-up", "fix", "dismiss"},
	"solution check-escalation": {"dismiss", "decide"},
	"solution finding-pick":     {"F2", "back"},
	"solution draft-edited":     {"keep"},
	"clarify section":           {"accept-all", "edit-in-place"},
	"detail assumptions":        {"criteria"},
	"detail decision":           {"depart"},
	"detail check-escalation":   {"dismiss", "decide", "edit"},
	"design stalemate":          {"adopt", "edit"},
	"design open-question":      {"review"},
	"council council-opening":   {"edit"},
	"council paused":            {"tell"},
	"review plan-review":        {"approve", "request-changes", "reject", "check", "solution"},
	"review input-changed":      {"restart", "continue"},
	"solve plan-approval":       {"edit"},
	"solve solve-escalation":    {"retry"},
	"solve tree-changed":        {"merge", "keep-always", "attempt"},
}

// A story can only notice the loss of what it holds.
func TestTheStoriesReachEveryGateAndFillEveryReplyField(t *testing.T) {
	t.Parallel()
	releases := map[string][]string{}
	for _, folder := range storyFolders(t) {
		version := filepath.Base(filepath.Dir(folder))
		releases[version] = append(releases[version], folder)
	}
	for version, folders := range releases {
		t.Run(version, func(t *testing.T) {
			r := reach{opened: map[string]bool{}, taken: map[string]bool{}, filled: map[string]bool{}}
			for _, folder := range folders {
				r.add(t, loadStory(t, folder))
			}
			checkGates(t, r.opened, lackedBy[version])
			checkFields(t, r.filled)
			if version != filepath.Base(firstRelease) {
				checkChoices(t, r.taken)
			}
		})
	}
}

// A reach has the gates that some stories open, the choices that they take, and for each field of their replies whether one fills it.
type reach struct{ opened, taken, filled map[string]bool }

func (r reach) add(t *testing.T, s *story) {
	workflows := map[int]string{}
	for _, e := range s.Records {
		switch {
		case e.Type == "session":
			workflows[e.Session] = e.Data.Workflow
		case e.Type == "gate":
			r.opened[workflows[e.Session]+" "+e.Data.Gate.Kind] = true
		case e.isCall():
			noteReply(t, e, r.filled)
		}
	}
	for n, m := range s.Moves {
		if at := slices.Index(m.Args, gateMark); m.Args[0] == "answer" && at+1 < len(m.Args) {
			r.taken[workflows[m.Session]+" "+s.Moves[n-1].Ends.Gate+" "+m.Args[at+1]] = true
		}
	}
}

func checkChoices(t *testing.T, taken map[string]bool) {
	for gate, choices := range addedChoices {
		for _, choice := range choices {
			if !taken[gate+" "+choice] {
				t.Errorf("no story answers %s with %s", gate, choice)
			}
		}
	}
}

func checkGates(t *testing.T, opened map[string]bool, lacked []string) {
	for workflow, kinds := range gateKinds {
		for _, kind := range kinds {
			gate := workflow + " " + kind
			if !opened[gate] && !slices.Contains(lacked, gate) {
				t.Errorf("no story opens the %s gate of %s", kind, workflow)
			}
		}
	}
}

func checkFields(t *testing.T, filled map[string]bool) {
	if len(filled) == 0 {
		t.Error("no story holds a reply")
	}
	for _, field := range slices.Sorted(maps.Keys(filled)) {
		if !filled[field] {
			t.Errorf("no reply fills %s", field)
		}
	}
}

// askedOfSome are top fields that only some tasks ask for, of a reply type that several share.
var askedOfSome = []string{"differences_from_earlier", "disagreements", "facts", "replaces_operators_lines", "responses", "start_from"}

// noteReply names a kind of reply by the top fields that it always has.
func noteReply(t *testing.T, e entry, filled map[string]bool) {
	var call struct {
		Reply    string
		Accepted json.RawMessage
	}
	succeeds(t, json.Unmarshal(e.Data.Value, &call))
	if call.Accepted == nil {
		return
	}
	var reply map[string]any
	succeeds(t, json.Unmarshal([]byte(call.Reply), &reply))
	always := slices.DeleteFunc(slices.Sorted(maps.Keys(reply)), func(name string) bool { return slices.Contains(askedOfSome, name) })
	noteFields("{"+strings.Join(always, " ")+"}", reply, filled)
}

func noteFields(path string, value any, filled map[string]bool) {
	empty := false
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			noteFields(path+"."+name, field, filled)
		}
	case []any:
		empty = len(value) == 0
		for _, item := range value {
			noteFields(path+"[]", item, filled)
		}
	default:
		empty = slices.Contains([]any{"", "none", false, 0.0}, value)
	}
	filled[path] = filled[path] || !empty
}
