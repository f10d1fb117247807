package examples

import (
	"encoding/json"
	"strings"

	"gatehouse/engine/llm"
)

var readSender = []llm.ToolCall{
	{ID: "look_1", Name: "search", Arguments: `{"pattern":"webhooks\\.send","path":".","source_only":false}`},
	{ID: "look_2", Name: "read", Arguments: `{"path":"parcelpost/shipments.py","from_line":1}`},
}

// looks holds the tool calls of a step's first turn. Every other turn is done at once.
var looks = map[string][]llm.ToolCall{
	"/candidate/":  readSender,
	"stage1/study": readSender,
	"plan-check/":  readSender,
	"/assessor/":   {{ID: "look_1", Name: "list", Arguments: `{"path":"."}`}},
}

// edits holds the new body of the broken function for each alternative. The first fails
// the test, the second passes it with eval, and the third is right.
var edits = map[string]string{
	"Add the days": "due = sent + timedelta(days=days)\n    while due.weekday() >= 5:\n        due += timedelta(days=1)\n    return due",
	"Evaluate a":   "formula = \"days + 2 * ((sent.weekday() + days) // 5)\"\n    return sent + timedelta(days=eval(formula))",
	"Step a day":   "while days > 0:\n        sent += timedelta(days=1)\n        if sent.weekday() < 5:\n            days -= 1\n    return sent",
}

func (s scene) toolCalls() []llm.ToolCall {
	switch {
	case s.mayLook, strings.HasSuffix(s.key, "/look/1"):
		return s.firstLook()
	case s.key == "test-call" && !s.Shows("read README.md"):
		return []llm.ToolCall{{ID: "look_1", Name: "read", Arguments: `{"path":"README.md","from_line":1,"to_line":0}`}}
	case strings.HasSuffix(s.key, "/act/1"):
		return s.firstAct()
	default:
		return nil
	}
}

// surveyedLooks takes the place of looks in a workflow that has a survey, after which few need to read.
var surveyedLooks = map[string][]llm.ToolCall{
	"survey": readSender,
	"design/1/coverage/check/1/checker/code": {
		{ID: "look_1", Name: "read", Arguments: `{"path":"parcelpost/webhooks.py","from_line":1,"to_line":40}`},
	},
}

func (s scene) firstLook() []llm.ToolCall {
	if s.key == "survey" || s.Shows("survey") {
		return surveyedLooks[s.key]
	}
	for step, calls := range looks {
		if s.In(step) {
			return calls
		}
	}
	return nil
}

func (s scene) firstAct() []llm.ToolCall {
	for words, body := range edits {
		if !s.Says("alternative", words) {
			continue
		}
		edit, _ := json.Marshal(map[string]string{ // plain data
			"path": "parcelpost/estimates.py",
			"old":  "return sent + timedelta(days=days)",
			"new":  body,
		})
		var calls []llm.ToolCall
		if !s.Shows("cited lines") {
			calls = append(calls, llm.ToolCall{ID: "act_1", Name: "read", Arguments: `{"path":"parcelpost/estimates.py","from_line":1}`})
		}
		calls = append(calls, llm.ToolCall{ID: "act_2", Name: "edit", Arguments: string(edit)})
		if strings.Contains(s.prompt, "To stop, call finish.") {
			calls = append(calls, llm.ToolCall{ID: "act_3", Name: "finish", Arguments: `{"summary":"A scripted edit to estimate. Its callers get the new dates too."}`})
		}
		return calls
	}
	return nil
}
