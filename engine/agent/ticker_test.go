package agent

import (
	"testing"

	"gatehouse/engine/llm"
)

func TestALaneShowsTheValuesOfAReplyAndNotItsKeys(t *testing.T) {
	for want, pieces := range map[string][]llm.Progress{
		"Retry a b ":     {{Text: `{"area":"Ret`}, {Text: `ry","tags":["a","b"],"ok":true}`}},
		`say "no" twice`: {{Text: `{"why":"say \"no\"\ntwice`}},
		"Hmm. yes ":      {{Thinking: "Hmm. "}, {Text: `{"ok":"yes"}`}},
		"second":         {{Text: `{"a":"first`}, {Waiting: "trying again"}, {Text: `{"a":"second`}},
	} {
		var lane ticker
		var got string
		for _, piece := range pieces {
			got, _ = lane.add(piece)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
