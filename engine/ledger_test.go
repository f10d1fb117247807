package engine

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/store"
)

// A line is a record before it has its number. The header is record 1, so the first line is record 2.
type line struct {
	kind, key string
	data      any
}

func stepLine(key string) line {
	return line{kind: stepRecord, key: key, data: stepData{Value: []byte("1")}}
}

func callLine(key string, tokens int) line {
	spend := &Spend{Purpose: "Drafts", Usage: gates.Usage{Calls: 1, InputTokens: tokens}}
	return line{kind: stepRecord, key: key, data: stepData{Value: []byte("1"), Usage: spend}}
}

func gateLine(key string) line {
	gate := gateWith("yes")
	gate.ID = key
	return line{kind: gateRecord, key: key, data: gateData{Gate: gate}}
}

// budgetGateLine opens the budget's gate, whose id and key are "b".
func budgetGateLine() line {
	gate := gateWith("stop")
	gate.ID = "b"
	return line{kind: gateRecord, key: gate.ID, data: gateData{Gate: gate, Watch: budgetWatch, Found: tokens}}
}

func answerLine(key, choice string) line {
	return line{kind: answerRecord, key: key, data: gates.Answer{Gate: key, Choices: []string{choice}}}
}

func writeLine(key, path string) line {
	return line{kind: writeRecord, key: key, data: writeData{Path: path, Before: "old", After: "new"}}
}

func failLine(spoiled ...string) line {
	return line{kind: failRecord, data: failData{Error: gates.Error{Code: "down"}, Spoiled: spoiled}}
}

func endLine(status gates.Status) line {
	return line{kind: endRecord, data: gates.Outcome{Status: status}}
}

func ledgerOf(t *testing.T, lines []line) (*ledger, error) {
	t.Helper()
	records := []store.Record{{Seq: 1, Type: sessionRecord, Data: []byte("{}")}}
	for _, l := range lines {
		data, err := json.Marshal(l.data)
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, store.Record{Seq: len(records) + 1, Type: l.kind, Key: l.key, Data: data})
	}
	return newLedger(records)
}

// A sum is what a test asks of a ledger.
type sum struct {
	status       gates.Status
	steps, files []string
	frontier     string
	tokens       int
	undos        int
}

func TestWhatRecordsAddUpTo(t *testing.T) {
	rewindTo := func(seq int) line { return line{kind: voidRecord, data: voidData{From: seq, Rewind: true}} }
	for name, c := range map[string]struct {
		lines []line
		want  sum
	}{
		"a header alone": {want: sum{status: gates.Interrupted}},
		"an open gate": {
			lines: []line{callLine("draft", 10), gateLine("g")},
			want:  sum{status: gates.Waiting, steps: []string{"draft"}, frontier: "g", tokens: 10},
		},
		"the frontier is the latest gate": {
			lines: []line{gateLine("g"), answerLine("g", "yes"), gateLine("h"), answerLine("h", "yes"), budgetGateLine()},
			want:  sum{status: gates.Waiting, frontier: "h"},
		},
		"a withdrawn gate": {
			lines: []line{gateLine("g"), {kind: withdrawRecord, key: "g"}},
			want:  sum{status: gates.Interrupted},
		},
		"a failure that is being retried": {
			lines: []line{failLine(), {kind: retryRecord}},
			want:  sum{status: gates.Interrupted},
		},
		"a question does not clear a failure": {
			lines: []line{failLine(), {kind: asideRecord, key: "g", data: asideData{}}},
			want:  sum{status: gates.Failed},
		},
		"spoiled steps go, and stay paid for": {
			lines: []line{callLine("a", 1), callLine("a/repair/1", 2), stepLine("ab"), failLine("a")},
			want:  sum{status: gates.Failed, steps: []string{"ab"}, tokens: 3},
		},
		"spoiled steps from before a gate stay": {
			lines: []line{stepLine("a/1"), gateLine("g"), answerLine("g", "yes"), stepLine("a/2"), failLine("a")},
			want:  sum{status: gates.Failed, steps: []string{"a/1"}, frontier: "g"},
		},
		"a budget gate protects no spoiled step": {
			lines: []line{stepLine("a/1"), budgetGateLine(), {kind: budgetRecord, data: gates.Budget{}}, failLine("a")},
			want:  sum{status: gates.Failed},
		},
		"a stop at the budget": {
			lines: []line{budgetGateLine(), answerLine("b", "stop")},
			want:  sum{status: gates.Stopped},
		},
		"a new budget takes that stop back": {
			lines: []line{budgetGateLine(), answerLine("b", "stop"), {kind: budgetRecord, data: gates.Budget{Tokens: 9}}},
			want:  sum{status: gates.Interrupted},
		},
		"a new budget takes no other ending back": {
			lines: []line{endLine(gates.Stopped), {kind: budgetRecord, data: gates.Budget{Tokens: 9}}},
			want:  sum{status: gates.Stopped},
		},
		"a write counts once its step is there": {
			lines: []line{writeLine("w1", "a.md"), stepLine("w1"), writeLine("w2", "b.md")},
			want:  sum{status: gates.Interrupted, steps: []string{"w1"}, files: []string{"a.md"}},
		},
		"a restart keeps the bill and the files": {
			lines: []line{callLine("draft", 7), writeLine("w", "a.md"), stepLine("w"), gateLine("g"), {kind: voidRecord, data: voidData{From: 2}}},
			want:  sum{status: gates.Interrupted, files: []string{"a.md"}, tokens: 7},
		},
		"a rewind undoes only the later writes": {
			lines: []line{
				writeLine("w1", "a.md"), stepLine("w1"),
				gateLine("g"), answerLine("g", "yes"),
				writeLine("w2", "b.md"), stepLine("w2"), endLine(gates.Done), rewindTo(4),
			},
			want: sum{status: gates.Interrupted, steps: []string{"w1"}, files: []string{"a.md", "b.md"}, undos: 1},
		},
		"a file that cannot be put back keeps its earlier writes too": {
			lines: []line{
				gateLine("g"), answerLine("g", "yes"),
				writeLine("w1", "a.md"), writeLine("w2", "b.md"), writeLine("w3", "a.md"),
				rewindTo(2), {kind: undoRecord, data: undoData{Path: "a.md", Problem: "it was edited"}},
			},
			want: sum{status: gates.Interrupted, undos: 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, err := ledgerOf(t, c.lines)
			if err != nil {
				t.Fatal(err)
			}
			state := l.state(sessionID, false)
			got := sum{
				status:   state.Status,
				steps:    slices.Sorted(maps.Keys(l.steps)),
				files:    state.Files,
				frontier: l.frontier().key,
				tokens:   state.Usage.Tokens(),
				undos:    len(l.undo),
			}
			if !reflect.DeepEqual(got, c.want) {
				t.Errorf("got  %+v\nwant %+v", got, c.want)
			}
		})
	}
}

func TestRecordsThatCannotFollowEachOtherAreDamage(t *testing.T) {
	for want, lines := range map[string][]line{
		`line 2 (the gate "g" is not open)`:      {answerLine("g", "yes")},
		`line 4 (the gate "g" is not open)`:      {gateLine("g"), answerLine("g", "yes"), answerLine("g", "yes")},
		`line 3 (the gate "other" is not open)`:  {gateLine("g"), {kind: withdrawRecord, key: "other"}},
		`line 3 ("defer" is not a choice`:        {gateLine("g"), answerLine("g", "defer")},
		`line 2 (unknown record type "comment")`: {{kind: "comment"}},
	} {
		_, err := ledgerOf(t, lines)
		if err == nil || gates.AsError(err, "").Code != "journal_damaged" || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want journal_damaged at %s", err, want)
		}
	}
}

func TestAValueCannotPassForTheUsageOfItsRecord(t *testing.T) {
	forged := stepData{Value: []byte(`{"reply":1,"usage":{"purpose":"forged","calls":5}}`)}
	l, err := ledgerOf(t, []line{{kind: stepRecord, key: "k", data: forged}})
	if err != nil {
		t.Fatal(err)
	}
	if got := string(l.steps["k"].value); got != string(forged.Value) {
		t.Errorf("the value is %s", got)
	}
	if l.usage.Calls != 0 {
		t.Errorf("%d calls were counted", l.usage.Calls)
	}
}

func TestARepeatedSearchFollowsTheSteps(t *testing.T) {
	l := &ledger{steps: map[string]stepEntry{}, searches: map[string]*search{}}
	finds := func(want int) {
		t.Helper()
		if got := len(l.stepsWith("true")); got != want {
			t.Fatalf("the search found %d steps, want %d", got, want)
		}
	}
	l.steps["a"] = stepEntry{seq: 2, value: []byte("true")}
	finds(1)
	l.steps["b"] = stepEntry{seq: 3, value: []byte("true")}
	finds(2)
	delete(l.steps, "b")
	finds(1)
	l.steps["a"] = stepEntry{seq: 4, value: []byte("false")}
	finds(0)
}
