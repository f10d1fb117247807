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

// resolved joins each question to its answer, and drops those that have none. A
// paragraph after the answer stands by itself.
func (d document) resolved(blocks []block) []block {
	var out []block
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if !b.asks() {
			out = append(out, b)
			continue
		}
		reply := b.ownReply()
		for i+1 < len(blocks) && b.answeredBy(blocks[i+1], reply) {
			i++
			b.end = blocks[i].end
			reply += " " + answer.ReplaceAllString(blocks[i].text, "")
		}
		b.text = d.text[b.start:b.end]
		if !isPlaceholder(reply) || strings.Contains(b.text, "[✓]") {
			out = append(out, b)
		}
	}
	return out
}

// ownReply returns what follows the question mark, since an answer may have no label.
func (b block) ownReply() string {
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
