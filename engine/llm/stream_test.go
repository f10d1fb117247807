package llm

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

// oneEvent is a whole reply of an empty object, in each protocol.
var oneEvent = map[string]string{
	Chat:      delta(`{"content":"{}"}`, "stop"),
	Responses: `{"object":"response","status":"completed","output":[{"type":"message","content":[{"text":"{}"}]}]}`,
	Messages:  `{"type":"message","content":[{"type":"text","text":"{}"}],"stop_reason":"end_turn"}`,
}

func sloppyFramings(event string) map[string]string {
	return map[string]string{
		"no space after data":    "data:" + event + "\n\n",
		"no last line end":       "data: " + event,
		"CRLF and empty data":    "data:\r\n\r\ndata: " + event + "\r\n\r\n",
		"hundreds of pings":      strings.Repeat(": ping\n\n", 500) + sse(event),
		"a byte order mark":      "\xEF\xBB\xBF" + sse(event),
		"names and ids":          "event: any\nid: 1\n" + sse(event),
		"no gap between events":  "data: {}\ndata: " + event + "\n",
		"an event on two lines":  sse(strings.Replace(event, ":", ":\ndata: ", 1)),
		"no stream at all":       strings.Replace(event, "{", "{\n ", 1),
		"a null error first":     sse(strings.Replace(event, "{", `{"error":null,`, 1)),
		"rubbish after the DONE": sse(event, "[DONE]") + "<html>",
	}
}

func TestSloppyFramingIsReadInEachProtocol(t *testing.T) {
	for protocol, event := range oneEvent {
		for name, body := range sloppyFramings(event) {
			t.Run(protocol+"/"+name, func(t *testing.T) {
				s := newStandIn(t, "", scripted{body: body})
				s.Protocol = protocol
				reply := s.mustAsk(t, withSchema)
				equal(t, reply.Text, "{}")
				equal(t, reply.Unfinished, "")
			})
		}
	}
}

func TestSloppyChatRepliesAreRead(t *testing.T) {
	whole := oneEvent[Chat]
	for name, body := range map[string]string{
		"DONE with no finish":    sse(delta(`{"content":"{}"}`, ""), "[DONE]"),
		"a message":              "{\n \"choices\": [{\"message\": {\"content\": \"{}\"}, \"finish_reason\": \"stop\"}]\n}",
		"a message, no finish":   `{"choices":[{"message":{"content":"{}"}}]}`,
		"content as parts":       sse(delta(`{"content":[{"type":"text","text":"{}"}]}`, "stop")),
		"odd fields":             sse(`{"error":null,"created":1.5,"choices":[]}`, delta(`{"content":null}`, ""), whole),
		"the answer in thinking": sse(delta(`{"content":"","reasoning_content":"{}"}`, "stop")),
		"thinking, then answer":  sse(delta(`{"reasoning":"hm {"}`, ""), whole),
	} {
		t.Run(name, func(t *testing.T) {
			reply := newStandIn(t, "", scripted{body: body}).mustAsk(t, withSchema)
			equal(t, reply.Text, "{}")
			equal(t, reply.Unfinished, "")
		})
	}
}

func TestAnUnfinishedReplyIsMarkedThoughItIsValidJSON(t *testing.T) {
	for name, c := range map[string]struct{ protocol, body, why string }{
		"length":      {body: sse(delta(`{"content":"{}"}`, "length")), why: "cut off"},
		"filter":      {body: sse(delta(`{"content":"{}"}`, "content_filter")), why: "filter"},
		"refusal":     {body: sse(delta(`{"content":"{}","refusal":"I cannot"}`, "stop")), why: "I cannot"},
		"white space": {body: strings.Repeat(sse(delta(`{"content":"\n\n\t "}`, "")), 5000), why: "endless"},
		"a loop":      {body: strings.Repeat(sse(delta(`{"content":"and so on, "}`, "")), 5000), why: "endless"},
		"max_tokens": {
			protocol: Messages, body: strings.Replace(messagesOK.body, "end_turn", "max_tokens", 1), why: "cut off",
		},
		"Claude's refusal": {
			protocol: Messages, body: strings.Replace(messagesOK.body, "end_turn", "refusal", 1), why: "refused",
		},
		"an incomplete response": {
			protocol: Responses, body: strings.ReplaceAll(responsesOK.body, "completed", "incomplete"), why: "cut off",
		},
		"a refused response": {
			protocol: Responses, body: sse(`{"type":"response.refusal.delta","delta":"I cannot"}`) + responsesOK.body, why: "I cannot",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t, "", scripted{body: c.body})
			s.Protocol = cmp.Or(c.protocol, Chat)
			reply := s.mustAsk(t, withSchema)
			contains(t, reply.Unfinished, c.why)
			if len(reply.Text) > 5000 {
				t.Errorf("the reply ran on to %d bytes", len(reply.Text))
			}
		})
	}
}

func TestAReplyIsStoppedAtTwoMiB(t *testing.T) {
	got := assembly{progress: ignoreProgress}
	got.add(piece{otherBytes: 2 << 20})
	equal(t, got.stopped, false)
	got.add(piece{otherBytes: 512})
	equal(t, got.stopped, true)
	equal(t, got.unfinished, "the reply passed the limit of 2 MiB, and was stopped")
}

func TestSilentTruncationIsAnOverflow(t *testing.T) {
	long := Request{Messages: []Message{{Role: User, Content: strings.Repeat("word ", 9000)}}}
	for name, c := range map[string]struct {
		provider string
		read     int
		overflow bool
	}{
		"about a window":        {read: 2050, overflow: true},
		"too little, at Ollama": {provider: "ollama", read: 3000, overflow: true},
		"enough, at Ollama":     {provider: "ollama", read: 9100},
		"a proxy's number":      {read: 100},
		"no count":              {read: 0},
	} {
		t.Run(name, func(t *testing.T) {
			usage := fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d}}`, c.read)
			_, err := newStandIn(t, c.provider, scripted{body: sse(oneEvent[Chat], usage)}).ask(t, long)
			if c.overflow {
				isFault(t, err, Overflow)
			} else {
				equal(t, err, nil)
			}
		})
	}
}

func TestTheKeyIsBlankedInAReply(t *testing.T) {
	change := `{"content":"is ` + testKey + `","tool_calls":[{"function":{"name":"ls","arguments":"` + testKey + `"}}]}`
	reply := newStandIn(t, "", scripted{body: sse(delta(change, "stop"))}).mustAsk(t, withTools)
	equal(t, reply.Text, "is [key]")
	equal(t, reply.Calls[0].Arguments, "[key]")
}
