package secret

import (
	"regexp"
	"strings"
	"sync"
)

// lazy compiles an expression when it is first used.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const privateKeyWords = "PRIVATE KEY"

var (
	pemBegin = lazy(`----[- ]BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?[ -]*`)
	pemEnd   = lazy(`----[- ]END [A-Z0-9 ]*PRIVATE KEY`)
	// pemLine is a next line of nothing but base64, perhaps in a diff or a JSON string.
	pemLine = lazy(`\A(?:\r?\n|(?:\\r)?\\n)[+-]?[ \t]*([A-Za-z0-9+/]+=*)(?:[\r\n\\"]|\z)`)
	// pemRun is base64 that is too long to be anything else, whatever stands around it.
	pemRun = lazy(`[A-Za-z0-9+/]{32,}=*`)
)

// pemGap is the most that stands between two lines of a key: the headers of an encrypted
// one, or what a log or grep puts before each line.
const pemGap = 200

// shortestBody is less than the base64 of any key.
const shortestBody = 32

// HoldsPrivateKey reports whether text has a private key in PEM form. A program that only
// names the BEGIN line in a string does not, nor a manual that puts XXXX after it.
func HoldsPrivateKey(text string) bool {
	if !strings.Contains(text, privateKeyWords) {
		return false
	}
	for _, begin := range pemBegin().FindAllStringIndex(text, -1) {
		line := lineAt(text, begin[0])
		standsAlone := line.start == begin[0] && strings.TrimSpace(text[begin[1]:line.end]) == ""
		if standsAlone || size(bodyAfter(text, begin[1])) >= shortestBody {
			return true
		}
	}
	return false
}

func size(found []Finding) int {
	total := 0
	for _, f := range found {
		total += f.End - f.Start
	}
	return total
}

// findPrivateKeys finds the body of each key, also if the text holds only its start or its end.
func findPrivateKeys(text string) []Finding {
	if !strings.Contains(text, privateKeyWords) {
		return nil
	}
	var found []Finding
	for _, begin := range pemBegin().FindAllStringIndex(text, -1) {
		found = append(found, bodyAfter(text, begin[1])...)
	}
	for _, end := range pemEnd().FindAllStringIndex(text, -1) {
		found = append(found, bodyBefore(text, end[0])...)
	}
	return found
}

func pemFinding(start, end int) Finding {
	return Finding{Kind: PrivateKeyKind, Start: start, End: end}
}

// bodyAfter returns the lines of base64 from an offset on.
func bodyAfter(text string, offset int) []Finding {
	var body []Finding
	for {
		rest := text[offset:]
		if line := pemLine().FindStringSubmatchIndex(rest); line != nil {
			body = append(body, pemFinding(offset+line[2], offset+line[3]))
			offset += line[3]
			continue
		}
		start, end, ok := nextRun(rest)
		if !ok {
			return body
		}
		body = append(body, pemFinding(offset+start, offset+end))
		offset += end
	}
}

// nextRun finds a key's next line near the start of text, unless the key ends before it.
func nextRun(text string) (start, end int, ok bool) {
	gap := text[:min(len(text), pemGap)]
	gap, _, _ = strings.Cut(gap, privateKeyWords)
	for _, run := range pemRun().FindAllStringIndex(gap, -1) {
		if strings.ContainsAny(gap[run[0]:run[1]], digits) || run[1]-run[0] >= 64 {
			beyond := strings.TrimLeft(text[run[1]:], base64Characters)
			return run[0], len(text) - len(beyond), true
		}
	}
	return 0, 0, false
}

const base64Characters = letters + digits + "+/="

// bodyBefore returns the lines of base64 that lead up to the END line at an offset. The
// last may be short, and so may the first line of the text, where it was cut.
func bodyBefore(text string, offset int) []Finding {
	var body []Finding
	full := 0
	for line := lineAt(text, offset); line.start > 0; {
		line = lineAt(text, line.start-1)
		words := strings.TrimRight(text[line.start:line.end], " \t\r")
		before := strings.TrimRight(words, base64Characters)
		isFull := len(words)-len(before) >= 60
		mayBeShort := len(body) == 0 || line.start == 0
		if before == words || !isFull && !mayBeShort {
			break
		}
		if isFull {
			full++
		}
		body = append(body, pemFinding(line.start+len(before), line.start+len(words)))
	}
	if full == 0 {
		return nil
	}
	return body
}
