package agent

import (
	"strings"
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/safetext"
)

func laneAfter(t *ticker, pieces ...llm.Progress) gates.Lane {
	var lane gates.Lane
	for _, piece := range pieces {
		t.add(piece, &lane)
	}
	return lane
}

func letterByLetter(reply string) []llm.Progress {
	var pieces []llm.Progress
	for _, c := range reply {
		pieces = append(pieces, llm.Progress{Text: string(c)})
	}
	return pieces
}

func TestALaneShowsTheValuesOfAReplyAndNotItsKeys(t *testing.T) {
	for want, pieces := range map[string][]llm.Progress{
		"Retry a b ":     {{Text: `{"area":"Ret`}, {Text: `ry","tags":["a","b"],"ok":true}`}},
		`say "no" twice`: {{Text: `{"why":"say \"no\"\ntwice`}},
		"Hmm. yes ":      {{Thinking: "Hmm. "}, {Text: `{"ok":"yes"}`}},
		"second":         {{Text: `{"a":"first`}, {Waiting: "trying again"}, {Text: `{"a":"second`}},
	} {
		if got := laneAfter(&ticker{}, pieces...).Words; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAReplyIsLaidOutAsItArrives(t *testing.T) {
	for reply, want := range map[string]string{
		`{"change_log": "one\ntwo", "none": "", "empty": [], "rank": 12, "ok": true}`: "Change log:\tone\ntwo\n\nRank:\t12\n\nOk:\ttrue",
		`{"traps": ["a\nb", "c"]}`: "Traps:\t\n  - a\n    b\n  - c",
		`{"decisions": [{"area": "Retry", "tags": ["x"]}, {"area": "Half a sent`: "Decisions:\t\n  - Area:\tRetry\n    Tags:\t\n      - x\n  - Area:\tHalf a sent",
		`{"hard_gates": 1}`:                                 "Tests of names and roles:\t1",
		`{"test": {"passes": false}}`:                       "Test:\t\n  Passes:\tfalse",
		`{"a": "\u00e9 \ud83d\ude80 \\ \"{[:,\" C:\\d \q"}`: "A:\té 🚀 \\ \"{[:,\" C:\\d \\q",
		`{"a": "\u001b[2J\tb"}`:                             "A:\t␛[2J    b",
		"I will look first.\n{\"a\": \"b\"}":                "I will look first.\n\n\nA:\tb",
		`{]}]:, "x"`:                                        `}]:, "x"`,
	} {
		whole := laneAfter(&ticker{}, llm.Progress{Text: reply}).Said
		if whole != want {
			t.Errorf("%s\ngot  %q\nwant %q", reply, whole, want)
		}
		if pieced := laneAfter(&ticker{}, letterByLetter(reply)...).Said; pieced != whole {
			t.Errorf("%s\nletter by letter it is %q", reply, pieced)
		}
	}
}

func TestProseAndThinkingAreShownAsTheyCome(t *testing.T) {
	lane := laneAfter(&ticker{prose: true}, llm.Progress{Thinking: "Hm"}, llm.Progress{Thinking: "m."}, llm.Progress{Text: `func f() { "x" }`})
	if want := "Thinking:\tHmm.\n\nfunc f() { \"x\" }"; lane.Said != want {
		t.Errorf("got %q, want %q", lane.Said, want)
	}
}

func TestAnEndlessReplyKeepsOnlyItsEnd(t *testing.T) {
	pieces := []llm.Progress{{Text: `{"a":"`}}
	for range 1000 {
		pieces = append(pieces, llm.Progress{Text: strings.Repeat("é", 500)})
	}
	said := laneAfter(&ticker{}, append(pieces, llm.Progress{Text: "the end"})...).Said
	if len(said) > mostSaid || !strings.HasPrefix(said, "[the start is left out") || !strings.HasSuffix(said, "éthe end") {
		t.Errorf("it has %d bytes, and starts %.60q", len(said), said)
	}
}

func FuzzTicker(f *testing.F) {
	f.Add(`{"a":[{"b":"\u001b\ud83d"},1]}}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if said := laneAfter(&ticker{}, llm.Progress{Text: reply}).Said; strings.ContainsFunc(said, safetext.Unsafe) {
			t.Errorf("%q is shown as %q", reply, said)
		}
	})
}
