package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// firstRelease holds what 0.1.0 did and printed. Nothing in it is ever rewritten.
const firstRelease = "testdata/0.1.0"

// releases has the folder of each release with a gates.json, the oldest first.
var releases = []string{firstRelease, secondRelease}

const secondRelease = "testdata/0.2.0"

const auditFile = "ds/audit/solve.json"

// A contract is all that a script for one release knows of the program.
type contract struct {
	release string
	// gates has each workflow's kinds of gate.
	gates map[string]map[string]oldGate
	// object, gate and results are the shapes of the JSON that the release's stories hold.
	object, gate shape
	results      map[string]shape
	// audit is the shape of the file in which solve shows its state to other tools.
	audit shape
}

// An oldGate is a kind of gate as the release opened it.
type oldGate struct {
	// Choices matches the ids in their order, with a star after each that needs text.
	Choices  string
	Multiple bool
}

// anyWorkflow is the name under which gates.json has the engine's own gates.
const anyWorkflow = "every workflow"

func readGates(t testing.TB, release string) (kinds map[string]map[string]oldGate) {
	data, err := os.ReadFile(filepath.Join(release, "gates.json"))
	succeeds(t, err)
	succeeds(t, json.Unmarshal(data, &kinds))
	return kinds
}

func loadContract(t testing.TB, release string) contract {
	c := contract{release: release, gates: readGates(t, release), object: shape{}, gate: shape{}, results: map[string]shape{}, audit: shape{}}
	for _, folder := range storyFolders(t) {
		if filepath.Dir(folder) == release {
			c.learn(t, loadStory(t, folder))
		}
	}
	return c
}

// learn takes the shapes from a story, and tests gates.json on the gates that the release really opened.
func (c contract) learn(t testing.TB, s *story) {
	workflows := map[int]string{}
	for _, e := range s.Records {
		switch e.Type {
		case "session":
			workflows[e.Session] = e.Data.Workflow
		case "gate":
			var record struct{ Data printedObject }
			succeeds(t, json.Unmarshal([]byte(e.Line), &record))
			c.gate.learn("gate", decodeJSON(t, record.Data.Gate))
			if fault := c.gateFault(t, workflows[e.Session], record.Data.Gate); fault != "" {
				t.Fatalf("gates.json does not fit %s: %s", s.folder, fault)
			}
		}
	}
	for n, m := range s.Moves {
		if file, written := s.disk(m.Records)[auditFile]; written {
			c.audit.learn(auditFile, decodeJSON(t, []byte(file.text)))
		}
		if m.Ends.Gate != "" {
			continue
		}
		object := decodeJSON(t, []byte(s.golden(t, goldenReport(n)))).(map[string]any)
		workflow := object["workflow"].(string)
		if c.results[workflow] == nil {
			c.results[workflow] = shape{}
		}
		c.results[workflow].learn("result", object["result"])
		object["result"] = nil
		delete(object["usage"].(map[string]any), "scripted") // it is there only once a scripted reply has come
		c.object.learn("", object)
	}
}

// A printedObject is what a headless command prints.
type printedObject struct {
	Workflow, Status string
	Gate, Result     json.RawMessage
}

func decodeJSON(t testing.TB, data []byte) any {
	var value any
	succeeds(t, json.Unmarshal(data, &value))
	return value
}

// faults says how a printed object would surprise a script.
func (c contract) faults(t testing.TB, printed string) []string {
	var o printedObject
	succeeds(t, json.Unmarshal([]byte(printed), &o))
	faults := c.object.faults("", decodeJSON(t, []byte(printed)))
	result := decodeJSON(t, o.Result)
	faults = append(faults, c.results[o.Workflow].faults("result", result)...)
	if o.Status == "done" && result == nil {
		faults = append(faults, "the result is null")
	}
	if o.Status != "waiting" {
		return faults
	}
	faults = append(faults, c.gate.faults("gate", decodeJSON(t, o.Gate))...)
	if fault := c.gateFault(t, o.Workflow, o.Gate); fault != "" {
		faults = append(faults, fault)
	}
	return faults
}

var choiceID = regexp.MustCompile(`[a-z][a-z-]+`)

// gateFault allows new choices after the old ones, and nothing else.
func (c contract) gateFault(t testing.TB, workflow string, printed json.RawMessage) string {
	var gate struct {
		Kind     string
		Multiple bool
		Choices  []struct {
			ID        string
			NeedsText bool `json:"needs_text"`
		}
	}
	succeeds(t, json.Unmarshal(printed, &gate))
	kinds := maps.Clone(c.gates[anyWorkflow])
	maps.Copy(kinds, c.gates[workflow])
	old, known := kinds[gate.Kind]
	if !known {
		return fmt.Sprintf("%s opened no %s gate in %s", workflow, gate.Kind, filepath.Base(c.release))
	}
	if gate.Multiple != old.Multiple {
		return fmt.Sprintf("the %s gate has multiple: %v", gate.Kind, gate.Multiple)
	}
	var choices string
	for _, choice := range gate.Choices {
		choices += choice.ID
		if choice.NeedsText {
			choices += "*"
		}
		choices += " "
	}
	start := regexp.MustCompile("^(" + old.Choices + ") ").FindString(choices)
	added := strings.Fields(strings.ReplaceAll(choices[len(start):], "*", ""))
	moved := slices.ContainsFunc(choiceID.FindAllString(old.Choices, -1), func(id string) bool { return slices.Contains(added, id) })
	if start == "" || moved {
		return fmt.Sprintf("the %s gate has the choices %q, and had %q", gate.Kind, choices, old.Choices)
	}
	return ""
}

// A shape says what some JSON values had at each path.
type shape map[string]*place

type place struct {
	// kind is the Go type of a value there that was not null.
	kind string
	// always lists the fields that every object there had.
	always []string
}

// visit calls do for a value that is not null, and for all that it holds.
func visit(path string, value any, do func(path string, value any)) {
	if value != nil {
		do(path, value)
	}
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			visit(path+"."+name, field, do)
		}
	case []any:
		for _, item := range value {
			visit(path+"[]", item, do)
		}
	}
}

func fieldNames(value any) []string {
	object, _ := value.(map[string]any) // anything else has no fields
	return slices.Sorted(maps.Keys(object))
}

func (s shape) learn(path string, value any) {
	visit(path, value, func(path string, value any) {
		names := fieldNames(value)
		if s[path] == nil {
			s[path] = &place{kind: fmt.Sprintf("%T", value), always: names}
			return
		}
		s[path].always = slices.DeleteFunc(s[path].always, func(name string) bool { return !slices.Contains(names, name) })
	})
}

func (s shape) faults(path string, value any) []string {
	var faults []string
	visit(path, value, func(path string, value any) {
		old := s[path]
		if old == nil {
			return
		}
		if kind := fmt.Sprintf("%T", value); kind != old.kind {
			faults = append(faults, fmt.Sprintf("%s is a %s, and was a %s", path, kind, old.kind))
		}
		names := fieldNames(value)
		for _, name := range old.always {
			if !slices.Contains(names, name) {
				faults = append(faults, fmt.Sprintf("%s.%s is missing", path, name))
			}
		}
	})
	return faults
}

func TestOldScriptsNoticeEachBreachOfTheirContract(t *testing.T) {
	t.Parallel()
	c := loadContract(t, firstRelease)
	r := newRehearsal(t)
	sound := r.gatehouse(r.withModels("solution", thoughtFile, "--mend", "0")...)
	sound = r.gatehouse("answer", sound.Session, "--gate", sound.Gate.ID, "accept-all")
	if faults := c.faults(t, sound.printed); sound.Gate.Kind != "check-escalation" || faults != nil {
		t.Fatalf("%s: %v", sound.brief(), faults)
	}
	for _, breach := range []struct{ old, now, fault string }{
		{old: `"kind": "check-escalation"`, now: `"kind": "finding-pick"`, fault: "solution opened no finding-pick gate"},
		{old: `"id": "proceed"`, now: `"id": "go-on"`, fault: "has the choices"},
		{old: `"choices": [`, now: `"choices": [{"id": "new"},`, fault: "has the choices"},
		{old: `"id": "dismiss"`, now: `"id": "fix"`, fault: "has the choices"},
		{old: `"needs_text": false`, now: `"needs_text": true`, fault: "has the choices"},
		{old: `"multiple": false`, now: `"multiple": true`, fault: "has multiple"},
		{old: `"label"`, now: `"name"`, fault: "label is missing"},
		{old: `"input_tokens"`, now: `"tokens_in"`, fault: ".usage.input_tokens is missing"},
		{old: `"result": null`, now: `"result": {}`, fault: "result.alternative_n is missing"},
		{old: `"files": []`, now: `"files": ""`, fault: ".files is a string"},
	} {
		faults := c.faults(t, strings.Replace(sound.printed, breach.old, breach.now, 1))
		if !strings.Contains(strings.Join(faults, "\n"), breach.fault) {
			t.Errorf("with %s: got %q, want %q", breach.now, faults, breach.fault)
		}
	}
}
