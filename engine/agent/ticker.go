package agent

import (
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/safetext"
)

// These bound, in bytes, a lane's latest words and all that it has said.
const (
	tickerSize = 400
	mostSaid   = 64 << 10
)

// A ticker turns a streaming reply into what its lane shows.
type ticker struct {
	// prose is true if the reply is not meant to be JSON.
	prose bool

	outline  outline
	size     int
	thinking bool
	words    string
	// said is only ever added to, so a picture of it costs no copy.
	said strings.Builder
}

// add takes the next piece of the reply, and brings the lane up to date.
func (t *ticker) add(p llm.Progress, lane *gates.Lane) {
	if p.Waiting != "" {
		*t = ticker{prose: t.prose}
		lane.Words = p.Waiting
		lane.Said = ""
		lane.Tokens = 0
		return
	}
	t.size += len(p.Text) + len(p.Thinking)
	if p.Thinking != "" {
		t.think(p.Thinking)
	}
	if p.Text != "" {
		t.speak(p.Text)
	}
	lane.Words = t.words
	lane.Said = t.said.String()
	lane.Tokens = llm.EstimateTokens(t.size)
}

func (t *ticker) think(text string) {
	heading := ""
	if !t.thinking {
		heading = "Thinking" + gates.LabelEnd
	}
	t.thinking = true
	t.keep(heading+withoutTabs(text), text)
}

func (t *ticker) speak(text string) {
	if t.thinking {
		t.thinking = false
		t.keep("\n\n", "")
	}
	if t.prose {
		t.keep(withoutTabs(text), text)
		return
	}
	t.keep(t.outline.add(text))
}

func (t *ticker) keep(said, words string) {
	t.words = lastBytes(t.words+words, tickerSize)
	t.said.WriteString(safetext.Visible(said))
	if t.said.Len() > mostSaid {
		end := lastBytes(t.said.String(), mostSaid/2)
		t.said.Reset()
		t.said.WriteString("[the start is left out here; `gatehouse log` has it]\n" + end)
	}
}

func lastBytes(text string, n int) string {
	return strings.ToValidUTF8(text[max(len(text)-n, 0):], "")
}

// withoutTabs keeps a model's text from passing for a label.
func withoutTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }
