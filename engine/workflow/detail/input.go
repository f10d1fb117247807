package detail

import (
	"errors"
	"path"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/store/format/stage1"
)

// Specialists returns the built-in briefs by name.
func Specialists() map[string]string {
	all := map[string]string{}
	entries, _ := files.ReadDir("specialists") // they are part of the program
	for _, e := range entries {
		text, _ := files.ReadFile("specialists/" + e.Name())
		all[strings.TrimSuffix(e.Name(), ".md")] = string(text)
	}
	return all
}

// Input is what a session is started with. Paths are from the session's folder.
type Input struct {
	// Task is empty when the stage1 file exists already.
	Task       string `json:"task"`
	Specialist string `json:"specialist"`
	Brief      string `json:"brief"`
	Stage1     string `json:"stage1"`
	Decisions  string `json:"decisions"`
	GateOnly   bool   `json:"gate_only"`
	// Design is the approved design that the task is a slice of, if it is one.
	Design string `json:"design,omitempty"`
	// Slice is the id of that slice, and DesignFile the file that holds it.
	Slice      string       `json:"slice,omitempty"`
	DesignFile string       `json:"design_file,omitempty"`
	Rigor      verify.Rigor `json:"rigor"`
	agent.Grounding
}

// Validate says what is wrong with the input.
func (in Input) Validate() error {
	if in.Stage1 == "" || in.Decisions == "" || in.Stage1 == in.Decisions {
		return errors.New("the stage1 file and the decisions file must be two files")
	}
	_, err := verify.ParseRigor(string(in.Rigor))
	return err
}

// Name is the stem of the session's files.
func (in Input) Name() string { return stage1.Base(path.Base(in.Stage1)) }

// Blueprint returns where the blueprint goes: in a folder beside the stage1 file, or
// beside the scratch folder that other tools keep that in.
func (in Input) Blueprint() string {
	dir := path.Dir(in.Stage1)
	if path.Base(dir) == "scratch" {
		dir = path.Dir(dir)
	}
	return path.Join(dir, "blueprints", in.Name()+".md")
}

// usualDecisions returns where the answers go unless a flag says otherwise.
func (in Input) usualDecisions() string {
	return path.Join(path.Dir(in.Stage1), in.Name()+"-decisions.json")
}

// oldDecisions returns where answers that are set aside go.
func (in Input) oldDecisions() string {
	return strings.TrimSuffix(in.Decisions, path.Ext(in.Decisions)) + ".old.json"
}
