package agent

import (
	"strings"
	"testing"

	"gatehouse/engine/llm"
)

type verdict struct {
	Tags   []string `json:"tags"`
	OK     bool     `json:"ok"`
	Filled string   `json:"filled,omitempty"`
}

func TestSchemasKeepToWhatEveryServiceTakes(t *testing.T) {
	s, err := schemaFor[verdict](Enums{"tags": {"a"}})
	want := `{"type":"object","properties":{"tags":{"type":"array","items":{"type":"string","enum":["a"]}},"ok":{"type":"boolean"}},"required":["tags","ok"],"additionalProperties":false}`
	if err != nil || string(s.json) != want {
		t.Fatalf("got %s, %v", s.json, err)
	}
}

func TestAReplyIsUnwrappedButNeverMended(t *testing.T) {
	s, _ := schemaFor[verdict](nil)
	const yes, no = `{"tags":["</think>"],"ok":true}`, `{"tags":[],"ok":false}`
	for _, text := range []string{yes, "```json\n" + yes + "\n```", "<think>maybe " + no + "</think>" + yes, "maybe " + no + "</think>\n```\n" + yes + "```",
		"Here is my {final} reply:\n" + yes, yes + "\nThat is all {for now}.", "My reply: " + yes + ", as you asked."} {
		if got, faults := (Task[verdict]{}).judge(llm.Reply{Text: text}, s); got == nil || !got.OK {
			t.Errorf("%q: got %v, %v", text, got, faults)
		}
	}
	for _, c := range []struct {
		llm.Reply
		fault string
	}{
		{llm.Reply{Text: yes[:len(yes)-1]}, "not one JSON object"},
		{llm.Reply{Text: yes + no}, "not one JSON object"},
		{llm.Reply{Text: "Not " + no + " but " + yes}, "not one JSON object"},
		{llm.Reply{Text: `Cut short: {"votes":[` + yes}, "not one JSON object"},
		{llm.Reply{Text: "[" + yes + "], as a list"}, "not one JSON object"},
		{llm.Reply{Text: yes, Unfinished: "cut off"}, "cut off"},
		{llm.Reply{Text: `{"tags":[]}`}, `"ok"`},
		{llm.Reply{Text: `{"tags":[1],"ok":true}`}, "at tags[]"},
		{llm.Reply{Text: `{"tags":[],"ok":true,"filled":"by the model"}`}, "filled"},
	} {
		if got, faults := (Task[verdict]{}).judge(c.Reply, s); got != nil || !strings.Contains(faults[0], c.fault) {
			t.Errorf("%q: got %v, %v", c.Text, got, faults)
		}
	}
}

func TestAFieldThatRepeatsItsDescriptionGoesBack(t *testing.T) {
	type design struct {
		Why string `json:"why" jsonschema:"one to three sentences"`
	}
	s, _ := schemaFor[design](nil)
	if _, err := s.read(`{"why":"one to three sentences."}`); err == nil || !strings.Contains(err.Error(), "description of a field") {
		t.Errorf("got %v", err)
	}
}

func TestAnOptionalFieldIsInTheSchemaOnlyIfItIsAskedFor(t *testing.T) {
	s, err := schemaFor[verdict](nil, "filled")
	if err != nil || !strings.Contains(string(s.json), `"required":["tags","ok","filled"]`) {
		t.Fatalf("got %s, %v", s.json, err)
	}
}

func TestNoSchemaHasAFieldNamedReasoning(t *testing.T) {
	type test struct {
		Reasoning string `json:"reasoning"`
	}
	type tests struct {
		All []test `json:"all"`
	}
	s, _ := schemaFor[tests](nil)
	if strings.Contains(string(s.json), "reasoning") {
		t.Errorf("the schema is %s", s.json)
	}
	for _, reply := range []string{`{"all":[{"grounds":"plain"}]}`, `{"all":[{"reasoning":"plain"}]}`} {
		recorded, err := s.read(reply)
		if err != nil || string(recorded) != `{"all":[{"reasoning":"plain"}]}` {
			t.Errorf("%s is read as %s, %v", reply, recorded, err)
		}
	}
}
