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
		"finding-pick", "input-changed", "locked-conflict", "replacement", "slice-approval",
	},
	"clarify": {"input-changed", "question", "section", "section-pick"},
	"detail":  {"assumption", "assumption-pick", "assumptions", "check-escalation", "decision", "gate-complete", "input-changed", "triage"},
	"design":  {"budget", "decision", "no-progress", "open-question", "paused", "stalemate"},
	"council": {"council-decision", "council-opening", "council-seats", "member-question", "paused", "rationale"},
	"review":  {"input-changed", "plan-findings", "plan-review"},
	"solve": {
		"command-approval", "criterion", "input-changed", "needs-approval", "paused", "plan-approval", "solve-escalation", "tree-changed",
	},
}

// lackedBy lists, for a release, the gates that came after it.
var lackedBy = map[string][]string{"0.1.0": {"review input-changed", "review plan-findings", "review plan-review", "solution finding-pick"}}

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
			opened, filled := reach(t, folders)
			checkGates(t, opened, lackedBy[version])
			checkFields(t, filled)
		})
	}
}

// reach returns the gates that some stories open, and for each field of their replies whether one fills it.
func reach(t *testing.T, folders []string) (opened, filled map[string]bool) {
	opened = map[string]bool{}
	filled = map[string]bool{}
	for _, folder := range folders {
		workflows := map[int]string{}
		for _, e := range loadStory(t, folder).Records {
			switch {
			case e.Type == "session":
				workflows[e.Session] = e.Data.Workflow
			case e.Type == "gate":
				opened[workflows[e.Session]+" "+e.Data.Gate.Kind] = true
			case e.isCall():
				noteReply(t, e, filled)
			}
		}
	}
	return opened, filled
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
var askedOfSome = []string{"differences_from_earlier", "disagreements", "responses", "start_from"}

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
