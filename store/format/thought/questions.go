package thought

import (
	"regexp"
	"strings"
)

var (
	question     = regexp.MustCompile(`(?i)^[*_]*(?:q|question)\d*\s*(?:\([^)]*\))?[*_]*\s*[:：.]`)
	boldQuestion = regexp.MustCompile(`^(?:\*\*|__)[^*_]+[?？](?:\*\*|__)`)
	answer       = regexp.MustCompile(`(?i)^[*_]*(?:a|answer)\d*\s*(?:\([^)]*\))?[*_]*\s*[:：]`)
	openEnd      = regexp.MustCompile(`[?？][*_\s]*$`)
	afterAsking  = regexp.MustCompile(`(?s)[?？](.*)`)
)

func (b block) asks() bool {
	if question.MatchString(b.text) || boldQuestion.MatchString(b.text) {
		return true
	}
	return !answer.MatchString(b.text) && openEnd.MatchString(b.text)
}

// A passage is a question with all that replies to it, or a block of Q&A that stands by itself.
type passage struct {
	// first is the question or the lone block, and whole runs from there to the end of the reply.
	first, whole block
	// open is true for a question that has no answer.
	open bool
}

// passages joins each question to its answer. A paragraph after the answer stands by itself.
func (d document) passages() []passage {
	blocks := d.blocks(d.content(d.fields["Q&A"]))
	var all []passage
	for i := 0; i < len(blocks); i++ {
		first := blocks[i]
		if !first.asks() {
			all = append(all, passage{first: first, whole: first})
			continue
		}
		whole := first
		reply := first.ownReply()
		for i+1 < len(blocks) && first.answeredBy(blocks[i+1], reply) {
			i++
			whole.end = blocks[i].end
			reply += " " + answer.ReplaceAllString(blocks[i].text, "")
		}
		whole.text = d.text[whole.start:whole.end]
		open := isPlaceholder(reply) && !strings.Contains(whole.text, "[✓]")
		all = append(all, passage{first: first, whole: whole, open: open})
	}
	return all
}

// resolved returns the Q&A without its open questions.
func (d document) resolved() []block {
	var blocks []block
	for _, p := range d.passages() {
		if !p.open {
			blocks = append(blocks, p.whole)
		}
	}
	return blocks
}

// ownReply returns what follows the question mark, since an answer may have no label.
func (b block) ownReply() string {
	if b.needsLabelledAnswer() {
		return ""
	}
	m := afterAsking.FindStringSubmatch(b.text)
	if m == nil {
		return ""
	}
	return strings.Trim(bookkeeping.ReplaceAllString(m[1], ""), "*_ \n")
}

// answeredBy reports whether next is part of the answer to b, given the reply so far.
func (b block) answeredBy(next block, reply string) bool {
	if next.asks() || next.heading != b.heading {
		return false
	}
	return reply == "" || answer.MatchString(next.text) || b.lists(next)
}
