package secret

import (
	"math"
	"slices"
	"strings"
	"sync"

	ahocorasick "github.com/BobuSumisu/aho-corasick"
)

// A scanner finds all the rules' keywords in one pass over a text.
type scanner struct {
	rules    []*rule
	keywords *ahocorasick.Trie
	// users holds, for each keyword's number in the trie, the numbers of its rules.
	users [][]int
}

var theScanner = sync.OnceValue(newScanner)

func newScanner() scanner {
	s := scanner{rules: loadRules()}
	builder := ahocorasick.NewTrieBuilder()
	numbers := map[string]int{}
	for i, r := range s.rules {
		for _, keyword := range r.Keywords {
			if _, known := numbers[keyword]; !known {
				numbers[keyword] = len(s.users)
				s.users = append(s.users, nil)
				builder.AddString(keyword)
			}
			number := numbers[keyword]
			s.users[number] = append(s.users[number], i)
		}
	}
	s.keywords = builder.Build()
	return s
}

func findTokens(text string) []Finding {
	s := theScanner()
	windows := s.windows(text)
	var found []Finding
	for i, r := range s.rules {
		for _, w := range windows[i] {
			found = append(found, r.find(text, w)...)
		}
	}
	return found
}

// A window is a part of a text, by their offsets.
type window struct{ start, end int }

// windows returns, for each rule, the parts of a text that it must be tried on.
func (s scanner) windows(text string) [][]window {
	all := make([][]window, len(s.rules))
	line := window{end: -1}
	s.keywords.Walk(lowerASCII(text), func(last, _, keyword int64) bool {
		if int(last) > line.end {
			line = lineAt(text, int(last))
		}
		for _, i := range s.users[keyword] {
			all[i] = join(all[i], line.around(text, int(last), s.rules[i].reach))
		}
		return true
	})
	return all
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) []byte {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return lower
}

// lineAt returns the line around an offset, without its line end.
func lineAt(text string, offset int) window {
	line := window{start: strings.LastIndexByte(text[:offset], '\n') + 1, end: len(text)}
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		line.end = offset + i
	}
	return line
}

// around returns what a rule must see of a line with its keyword at an offset. Of a minified
// file or a block of data, that is not the whole line.
func (w window) around(text string, offset, reach int) window {
	const before, after = 512, 8192
	if w.end-w.start > before+after {
		return window{start: max(w.start, offset-before), end: min(w.end, offset+after)}
	}
	return w.widen(text, reach)
}

// widen adds so many lines on each side, and then the line that an open assignment goes on to.
func (w window) widen(text string, lines int) window {
	for range lines {
		if w.start > 0 {
			w.start = lineAt(text, w.start-1).start
		}
		w = w.withNextLine(text)
	}
	words := strings.TrimRight(text[w.start:w.end], " \t\r")
	if strings.HasSuffix(words, "=") || strings.HasSuffix(words, ":") {
		return w.withNextLine(text)
	}
	return w
}

func (w window) withNextLine(text string) window {
	if w.end < len(text) {
		w.end = lineAt(text, w.end+1).end
	}
	return w
}

// join adds a window to those that start before it.
func join(windows []window, next window) []window {
	last := len(windows) - 1
	if last < 0 || next.start > windows[last].end {
		return append(windows, next)
	}
	windows[last].end = max(windows[last].end, next.end)
	return windows
}

func (r *rule) find(text string, w window) []Finding {
	part := text[w.start:w.end]
	// A catch-all's keywords are in every other line of some programs, and its token needs a digit.
	if r.catchAll && !strings.ContainsAny(part, digits) {
		return nil
	}
	var found []Finding
	for _, groups := range r.compiled().FindAllStringSubmatchIndex(part, -1) {
		start, end := r.token(groups)
		// The name before the keyword and the line's start are for the allowlists.
		name := len(strings.TrimRight(part[:groups[0]], nameCharacters))
		c := candidate{token: part[start:end], match: part[name:groups[1]], line: near(part, start, end)}
		if r.accepts(c) {
			found = append(found, Finding{Kind: r.ID, Start: w.start + start, End: w.start + end})
		}
	}
	return found
}

const (
	digits         = "0123456789"
	letters        = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameCharacters = letters + digits + "_.-"
)

// near returns the line around a token, or as much of a minified one as bears on it.
func near(text string, start, end int) string {
	const margin = 200
	from := max(0, start-margin)
	text = text[from:min(len(text), end+margin)]
	line := lineAt(text, start-from)
	return text[line.start:line.end]
}

// token returns the offsets of the secret within a match.
func (r *rule) token(groups []int) (start, end int) {
	if r.SecretGroup > 0 {
		return groups[2*r.SecretGroup], groups[2*r.SecretGroup+1]
	}
	if !r.whole {
		for group := range slices.Chunk(groups[2:], 2) {
			if group[1] > group[0] {
				return group[0], group[1]
			}
		}
	}
	return groups[0], groups[1]
}

func (r *rule) accepts(c candidate) bool {
	if strings.Contains(c.token, Mark) {
		return false
	}
	if r.Entropy > 0 && entropy(c.token) <= r.Entropy {
		return false
	}
	if r.catchAll && isOrdinary(c) {
		return false
	}
	if r.likeCode && isIdentifier(c.token) {
		return false
	}
	return !slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(c) })
}

// entropy is Shannon's, in bits for each byte.
func entropy(token string) float64 {
	var counts [256]int
	for i := range len(token) {
		counts[token[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(token))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
