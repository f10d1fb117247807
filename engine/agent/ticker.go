package agent

import (
	"strings"

	"gatehouse/engine/llm"
)

const tickerSize = 400

// A ticker turns a streaming JSON reply into the words that a lane shows: the
// string values, without keys and punctuation.
type ticker struct {
	words []byte
	size  int
	// nesting holds the open brackets.
	nesting                    []byte
	inString, escaped, isValue bool
}

func (t *ticker) add(p llm.Progress) (words string, tokens int) {
	if p.Waiting != "" {
		*t = ticker{}
		return p.Waiting, 0
	}
	t.size += len(p.Text) + len(p.Thinking)
	t.words = append(t.words, p.Thinking...)
	for _, c := range []byte(p.Text) {
		t.read(c)
	}
	t.words = t.words[max(0, len(t.words)-tickerSize):]
	return strings.ToValidUTF8(string(t.words), ""), llm.EstimateTokens(t.size)
}

func (t *ticker) read(c byte) {
	if t.inString {
		switch {
		case c == '\\' && !t.escaped:
			t.escaped = true
			return
		case c == '"' && !t.escaped:
			t.inString = false
			c = ' '
		case t.escaped && (c == 'n' || c == 't'):
			c = ' '
		}
		t.escaped = false
		if t.isValue {
			t.words = append(t.words, c)
		}
		return
	}
	switch c {
	case '"':
		t.inString = true
	case ':':
		t.isValue = true
	case '{', '[':
		t.nesting = append(t.nesting, c)
		t.isValue = c == '['
	case '}', ']':
		t.nesting = t.nesting[:max(0, len(t.nesting)-1)]
	case ',':
		t.isValue = len(t.nesting) > 0 && t.nesting[len(t.nesting)-1] == '['
	}
}
