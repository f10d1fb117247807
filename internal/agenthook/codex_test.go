package agenthook

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gatehouse/internal/testkit"
)

const thisTurn = "01a2cad7-6cf6-73e0-b863-3b0520d96d16"

// These are the payloads of a transcript's records, cut down from those in testdata.

var started = object{"type": "task_started", "turn_id": thisTurn}

func offered(turn, plan string) object {
	return object{"type": "item_completed", "turn_id": turn, "item": object{"type": "Plan", "text": plan}}
}

func message(turn, role, text string) object {
	return object{
		"type": "message", "role": role, "content": []object{{"text": text}},
		"internal_chat_message_metadata_passthrough": object{"turn_id": turn},
	}
}

func said(text string) object { return message(thisTurn, "assistant", text) }

func blocked(reason string) object {
	return message(thisTurn, "user", `<hook_prompt hook_run_id="stop:0:/home/user/.codex/hooks.json">`+reason+"</hook_prompt>")
}

func tagged(plan string) string { return planOpens + "\n" + plan + planCloses }

func transcriptOf(t testkit.T, payloads ...object) string {
	var text strings.Builder
	for _, payload := range payloads {
		text.Write(encoded(t, object{"payload": payload}))
		text.WriteString("\n")
	}
	return text.String()
}

func stopWith(t testkit.T, transcript string) []byte {
	return recorded(t, "codex-stop.json", object{"transcript_path": written(t, "rollout.jsonl", transcript)})
}

func output(t testkit.T, reply Reply) codexOutput {
	t.Helper()
	var out codexOutput
	t.Must(json.Unmarshal(reply.Stdout, &out))
	return out
}

func TestCodexsRecordedTurnIsRead(tt *testing.T) {
	t := testkit.T{TB: tt}
	data, err := os.ReadFile("testdata/codex-transcript.jsonl")
	t.Must(err)
	lines := slices.Collect(strings.Lines(string(data)))
	block := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "hook_prompt") })

	for _, c := range []struct {
		event string
		lines int
		plan  string
	}{
		{event: "codex-stop.json", lines: block, plan: recordedPlan},
		{event: "codex-stop-after-block.json", lines: block + 1, plan: ""},
		{event: "codex-stop-after-block.json", lines: len(lines), plan: "# Plan two\n"},
	} {
		path := written(t, "rollout.jsonl", strings.Join(lines[:c.lines], ""))
		event, err := named("codex").Read(recorded(t, c.event, object{"transcript_path": path}))
		t.Must(err)
		t.Equal(event.Plan, c.plan)
		t.Equal(event.Dir, "/home/user/shop")
		t.Equal(event.Conversation, "01a2cad7-5adf-7e83-a176-6cc210542cb2")
	}
}

func TestOnlyThisTurnsUnansweredPlanIsReviewed(t *testing.T) {
	planA := said(tagged("A\n"))
	agent := named("codex")
	// What we block with must be what we recognise.
	reason := func(reply Reply) object { return blocked(output(testkit.T{TB: t}, reply).Reason) }
	sentBack := reason(agent.Revise(Event{}, "It is not "+string(headingNotes)))
	halted := reason(agent.Halt(Event{Plan: "A"}, "No."))
	noted := reason(agent.Allow(Event{}, "Mind the gap."))

	for name, c := range map[string]struct {
		records     []object
		plan, words string
	}{
		"no plan":                       {records: []object{started, said("Done.")}},
		"an earlier turn's":             {records: []object{offered("old", "A"), started, said("Done.")}},
		"an earlier turn's, unmarked":   {records: []object{message("", "assistant", tagged("A\n")), started}},
		"an earlier turn's, no start":   {records: []object{message("old", "assistant", tagged("A\n")), said("Done.")}},
		"only in a reply":               {records: []object{started, planA}, plan: "A\n"},
		"the last of two":               {records: []object{planA, said(tagged("B\n")), said("Done.")}, plan: "B\n"},
		"the one that Codex will offer": {records: []object{offered(thisTurn, "B\n"), planA}, plan: "B\n"},
		"tags from the user":            {records: []object{message(thisTurn, "user", tagged("A\n"))}},
		"tags in a tool's output":       {records: []object{planA, {"type": "function_call_output", "content": tagged("B\n")}}, plan: "A\n"},
		"sent back, and revised":        {records: []object{planA, sentBack, said(tagged("B\n"))}, plan: "B\n"},
		"sent back, and repeated":       {records: []object{planA, sentBack, planA}, plan: "A\n"},
		"sent back, and not revised":    {records: []object{planA, sentBack, said("Why?")}, words: notApproved},
		"halted":                        {records: []object{planA, halted, said("Stopped.")}, words: notApproved},
		"approved with notes":           {records: []object{planA, sentBack, planA, noted, said("Noted.")}, words: approved},
		"the hook died":                 {records: []object{planA, blocked("Stop hook failed."), said("Oh.")}, plan: "A\n"},
		"a heading from the model":      {records: []object{planA, said("<hook_prompt >" + string(headingNotes))}, plan: "A\n"},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			event, err := agent.Read(stopWith(t, transcriptOf(t, c.records...)))
			t.Must(err)
			t.Equal(event.Plan, c.plan)
			passed := output(t, agent.Pass(event))
			t.Equal(passed.Decision, "")
			t.Equal(passed.Message == "", c.words == "")
			t.Contains(passed.Message, c.words)
		})
	}
}

func TestATagCountsOnALineOfItsOwnOutsideCode(t *testing.T) {
	for reply, want := range map[string]string{
		"Here.\n" + tagged("A\n") + "\nBye.":           "A\n",
		" " + planOpens + " \r\nA\r\n" + planCloses:    "A\r\n",
		planOpens + "\nnever closed":                   "never closed",
		tagged("A\n") + "\n" + tagged("B\n"):           "B\n",
		tagged("End with `" + planCloses + "`.\n"):     "End with `" + planCloses + "`.\n",
		"Use " + planOpens + "A" + planCloses + ".":    "",
		"````\n```\n" + tagged("A\n") + "\n````":       "",
		"```go\ncode\n```\n" + tagged("```\nA\n```\n"): "```\nA\n```\n",
		tagged("\n"): "",
		"```make``` builds it.\n" + tagged("A\n"): "A\n",
	} {
		if got := taggedPlan(reply); got != want {
			t.Errorf("%q has the plan %q, want %q", reply, got, want)
		}
	}
}

func TestCodexWithoutAGoodTranscript(t *testing.T) {
	damaged := written(testkit.T{TB: t}, "rollout.jsonl", `{"payload":{"text":"<proposed_plan>`)
	is := testkit.T{TB: t}
	foreign := written(is, "rollout.jsonl", "garbage\n")
	planned := written(is, "rollout.jsonl", transcriptOf(is, offered("old", "Old\n"), started, offered(thisTurn, "A\n")))
	for name, c := range map[string]struct {
		changes     object
		plan, fault string
	}{
		"of no known form, and no reply": {changes: object{"transcript_path": foreign, "last_assistant_message": nil}, fault: "nothing of its turn"},
		"no turn is named":               {changes: object{"transcript_path": planned, "turn_id": nil}, plan: "A\n"},
		"none, and a plan in the reply":  {changes: object{"transcript_path": nil, "last_assistant_message": tagged("A\n")}, plan: "A\n"},
		"gone, and a plan in the reply":  {changes: object{"last_assistant_message": tagged("A\n")}, plan: "A\n"},
		"none, and an ordinary reply":    {changes: object{"transcript_path": nil}},
		"none, and no reply":             {changes: object{"transcript_path": nil, "last_assistant_message": nil}, fault: "neither"},
		"gone":                           {fault: "cannot be read"},
		"a folder":                       {changes: object{"transcript_path": t.TempDir()}, fault: "not a regular file"},
		"cut in a plan":                  {changes: object{"transcript_path": damaged}, fault: "damaged line"},
		"another event":                  {changes: object{"hook_event_name": "PreToolUse"}, fault: "answers Stop"},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			event, err := named("codex").Read(recorded(t, "codex-stop.json", c.changes))
			t.Equal(event.Plan, c.plan)
			t.Equal(err != nil, c.fault != "")
			if err != nil {
				t.Contains(err.Error(), c.fault)
			}
		})
	}
}

func TestCodexIsHaltedWithOneBlockAtMost(tt *testing.T) {
	t := testkit.T{TB: tt}
	agent := named("codex")
	halt := func(input []byte) Reply {
		event, _ := agent.Read(input) // what cannot be read is halted too
		return agent.Halt(event, "why")
	}
	const stopped = `{"continue": false, "stopReason": "why"}`
	plan := said(tagged("A\n"))

	first := output(t, halt(stopWith(t, transcriptOf(t, plan, blocked(string(headingRevise)), plan))))
	t.Equal(first.Decision, "block")
	t.Contains(first.Reason, "why")
	sameJSON(t, halt(stopWith(t, transcriptOf(t, plan, blocked(first.Reason), plan))), stopped)
	sameJSON(t, halt([]byte("{")), stopped)
	noTranscript := object{"transcript_path": nil, "last_assistant_message": tagged("A\n")}
	sameJSON(t, halt(recorded(t, "codex-stop-after-block.json", noTranscript)), stopped)
}

func TestTheMostFeedbackFitsCodexsLimit(t *testing.T) {
	const limit = 10_000
	agent := named("codex")
	words := strings.Repeat("x", MostFeedback)
	for _, reply := range []Reply{agent.Allow(Event{}, words), agent.Revise(Event{}, words), agent.Halt(Event{Plan: "A"}, words)} {
		if size := len(output(testkit.T{TB: t}, reply).Reason); size <= MostFeedback || size > limit {
			t.Errorf("the reason has %d bytes", size)
		}
	}
}

func TestLinesAreReadBackwardsAcrossChunks(tt *testing.T) {
	path := written(testkit.T{TB: tt}, "lines", "")
	sizes := rapid.SampledFrom([]int{0, 1, 100, chunkSize - 2, chunkSize - 1, chunkSize, 2*chunkSize + 1})
	rapid.Check(tt, func(t *rapid.T) {
		want := []string{"first"}
		for i, size := range rapid.SliceOfN(sizes, 0, 4).Draw(t, "sizes") {
			want = append(want, strings.Repeat(string(rune('a'+i)), size))
		}
		if err := os.WriteFile(path, []byte(strings.Join(want, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		var got []string
		for line, err := range linesBackwards(path) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, string(line))
		}
		slices.Reverse(got)
		if !slices.Equal(got, want) {
			t.Fatalf("got %d lines that differ from the %d written", len(got), len(want))
		}
	})
}

// The hook runs at the end of every turn, so a long conversation must not slow it.
func BenchmarkReadATranscriptOf100MB(b *testing.B) {
	t := testkit.T{TB: b}
	work := strings.Repeat(transcriptOf(t, object{"type": "function_call_output", "output": strings.Repeat("a line of output\n", 550)}), 10_000)
	start := transcriptOf(t, started)
	for name, transcript := range map[string]string{"earlier turns": work + start, "one turn": start + work} {
		input := stopWith(t, transcript)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := named("codex").Read(input)
				t.Must(err)
			}
		})
	}
}
