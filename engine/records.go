package engine

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store"
)

// The types of journal record. docs/files.md describes them.
const (
	sessionRecord  = "session"
	stepRecord     = "step"
	gateRecord     = "gate"
	answerRecord   = "answer"
	withdrawRecord = "withdraw"
	writeRecord    = "write"
	voidRecord     = "void"
	failRecord     = "fail"
	retryRecord    = "retry"
	endRecord      = "end"
	budgetRecord   = "budget"
	asideRecord    = "aside"
	undoRecord     = "undo"
	handoffRecord  = "handoff"
)

// A Header is the first record of a session.
type Header struct {
	Workflow string `json:"workflow"`
	// Revision is that of the workflow, which the session keeps to its end. Absent means 1.
	Revision int    `json:"revision,omitempty"`
	Title    string `json:"title"`
	// Dir is where the session's files are: relative to the project, or absolute.
	Dir string `json:"dir"`
	// Demo sessions run on scripted replies unless they are given a model.
	Demo   bool         `json:"demo,omitempty"`
	Budget gates.Budget `json:"budget,omitzero"`
	// Parent is the session that handed over to this one, and Then the workflow to
	// hand over to when this one is done.
	Parent string          `json:"parent,omitempty"`
	Then   string          `json:"then,omitempty"`
	Input  json.RawMessage `json:"input"`
}

type stepData struct {
	Value json.RawMessage `json:"value"`
	Usage *Spend          `json:"usage,omitempty"`
}

// cutStep reads a call's record without scanning its value, which is most of a journal.
// Only the record's own usage can be followed by nothing but one closing brace.
func cutStep(data []byte) (stepData, bool) {
	const usageField = `,"usage":`
	value, ok := bytes.CutPrefix(data, []byte(`{"value":`))
	end := bytes.LastIndex(value, []byte(usageField))
	if !ok || end < 0 {
		return stepData{}, false
	}
	d := stepData{Value: value[:end:end]}
	usage := bytes.TrimSuffix(value[end+len(usageField):], []byte("}"))
	err := json.Unmarshal(usage, &d.Usage)
	return d, err == nil
}

type gateData struct {
	Gate gates.Gate `json:"gate"`
	// Watch names the watch that opened the gate, and Found is what it found.
	Watch string `json:"watch,omitempty"`
	Found string `json:"found,omitempty"`
}

type writeData struct {
	Path string `json:"path"`
	Part string `json:"part"`
	// Before and After are digests of our part, and Text is the part after.
	Before string `json:"before"`
	After  string `json:"after"`
	Text   string `json:"text"`
	// Removed is true when the write leaves no file.
	Removed bool `json:"removed,omitempty"`
	// Undo turns the file back into what it was.
	Undo store.Patch `json:"undo,omitzero"`
}

func (d writeData) part() partID { return partID{path: d.Path, name: d.Part} }

type voidData struct {
	From int `json:"from"`
	// Rewind has the writes from there on undone too.
	Rewind bool `json:"rewind,omitempty"`
}

type failData struct {
	gates.Error
	Spoiled []string `json:"spoiled,omitempty"`
}

// spoils reports whether key is at or under one of the spoiled keys.
func (d failData) spoils(key string) bool {
	return slices.ContainsFunc(d.Spoiled, func(top string) bool { return atOrUnder(key, top) })
}

func atOrUnder(key, top string) bool { return key == top || strings.HasPrefix(key, top+"/") }
