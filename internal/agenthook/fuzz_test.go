package agenthook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func FuzzRead(f *testing.F) {
	t := testkit.T{TB: f}
	// The fuzzer would spend all its time shrinking the recorded one.
	transcript := []byte(transcriptOf(t, started, offered("", "A"), blocked(string(headingHalt)), said(tagged("B\n"))))
	events, err := filepath.Glob("testdata/*.json")
	t.Must(err)
	for _, event := range events {
		f.Add(recorded(t, filepath.Base(event), nil), transcript)
	}
	f.Add([]byte("null"), []byte("proposed_plan"))

	f.Fuzz(func(tt *testing.T, input, transcript []byte) {
		t := testkit.T{TB: tt}
		inputs := [][]byte{stopWith(t, string(transcript))}
		if !namesARealFile(input) {
			inputs = append(inputs, input)
		}
		for _, input := range inputs {
			for _, agent := range Agents() {
				checkRead(t, agent, input)
			}
		}
	})
}

// namesARealFile keeps the fuzzer out of this machine's files.
func namesARealFile(input []byte) bool {
	var paths struct {
		Transcript string    `json:"transcript_path"`
		Input      planInput `json:"tool_input"`
	}
	_ = json.Unmarshal(input, &paths) // what it could read is enough
	_, transcriptErr := os.Stat(paths.Transcript)
	_, planErr := os.Stat(paths.Input.File)
	return transcriptErr == nil || planErr == nil
}

func checkRead(t testkit.T, agent Agent, input []byte) {
	event, err := agent.Read(input)
	if event.Plan != "" && (err != nil || strings.TrimSpace(event.Plan) == "") {
		t.Fatalf("%s read the plan %q, with the error %v", agent.Name, event.Plan, err)
	}
	for _, reply := range []Reply{agent.Pass(event), agent.Revise(event, "why"), agent.Halt(event, "why")} {
		t.Equal(json.Valid(reply.Stdout), true)
		t.Lacks(string(reply.Stdout), "allow")
	}
	t.Equal(json.Valid(agent.Allow(event, "notes").Stdout), true)
}

func FuzzInstall(f *testing.F) {
	for _, text := range settingsFiles {
		f.Add(text)
	}
	f.Fuzz(func(tt *testing.T, text string) {
		t := testkit.T{TB: tt}
		for _, agent := range Agents() {
			s, err := parseSettings(text, entry{agent: agent, program: onPath})
			if err != nil {
				continue
			}
			s.install()
			t.Equal(json.Valid([]byte(s.String())), true)
			t.Equal(len(s.places()), 1)
			s.uninstall()
			t.Equal(json.Valid([]byte(s.String())), true)
			t.Equal(len(s.places()), 0)
		}
	})
}
