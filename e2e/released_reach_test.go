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
		"input-changed", "locked-conflict", "replacement", "slice-approval",
	},
	"clarify": {"input-changed", "question", "section", "section-pick"},
	"detail":  {"assumption", "assumption-pick", "assumptions", "check-escalation", "decision", "gate-complete", "input-changed", "triage"},
	"design":  {"budget", "decision", "no-progress", "open-question", "paused", "stalemate"},
	"council": {"council-decision", "council-opening", "council-seats", "member-question", "paused", "rationale"},
	"solve": {
		"command-approval", "criterion", "input-changed", "needs-approval", "paused", "plan-approval", "solve-escalation", "tree-changed",
	},
}

// A story can only notice the loss of what it holds.
func TestTheStoriesReachEveryGateAndFillEveryReplyField(t *testing.T) {
	t.Parallel()
	opened := map[string]bool{}
	filled := map[string]bool{}
	for _, folder := range storyFolders(t) {
		if filepath.Base(filepath.Dir(folder)) != "0.1.0" {
			continue
		}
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
	for workflow, kinds := range gateKinds {
		for _, kind := range kinds {
			if !opened[workflow+" "+kind] {
				t.Errorf("no story opens the %s gate of %s", kind, workflow)
			}
		}
	}
	if len(filled) == 0 {
		t.Error("no story holds a reply")
	}
	for _, field := range slices.Sorted(maps.Keys(filled)) {
		if !filled[field] {
			t.Errorf("no reply fills %s", field)
		}
	}
}

// noteReply names a kind of reply by its top fields.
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
	noteFields("{"+strings.Join(slices.Sorted(maps.Keys(reply)), " ")+"}", reply, filled)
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
