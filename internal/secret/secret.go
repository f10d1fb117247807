// Package secret owns the one filter for secrets: which names of files keep them from the
// models, and which pieces of a text are blanked.
//
// The formats of tokens are gitleaks' rules, with ours.toml for what those lack. Nothing is
// read or compiled before the first text is filtered.
package secret

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[secret]"

// The kinds of secret that no rule's id names.
const (
	KeyKind        = "session-key"
	PrivateKeyKind = "private-key"
)

// A Finding is the place of one secret in a text.
type Finding struct {
	// Kind is the id of the rule that found it, such as "npm-access-token".
	Kind string
	// Start and End are offsets in bytes, and Line counts from 1.
	Start, End, Line int
}

// Find returns the places of the given keys, of private keys and of tokens. They are in
// order, and do not overlap.
func Find(text string, keys []string) []Finding {
	if len(text) < shortestKey {
		return nil
	}
	found := merge(slices.Concat(findKeys(text, keys), findPrivateKeys(text), findTokens(text)))
	line := 1
	counted := 0
	for i, f := range found {
		line += strings.Count(text[counted:f.Start], "\n")
		counted = f.Start
		found[i].Line = line
	}
	return found
}

// merge joins findings that overlap, under the kind of the one that starts first.
func merge(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Finding
	for _, f := range found {
		last := len(merged) - 1
		if last >= 0 && f.Start < merged[last].End {
			merged[last].End = max(merged[last].End, f.End)
			continue
		}
		merged = append(merged, f)
	}
	return merged
}

// Blank returns text with a Mark in place of each secret. Every line keeps its number.
func Blank(text string, keys []string) string {
	found := Find(text, keys)
	if len(found) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, f := range found {
		b.WriteString(text[done:f.Start])
		b.WriteString(marksFor(text[f.Start:f.End]))
		done = f.End
	}
	b.WriteString(text[done:])
	return b.String()
}

// marksFor has a Mark for each line of a secret.
func marksFor(secret string) string {
	var b strings.Builder
	for line := range strings.Lines(secret) {
		words := strings.TrimRight(line, "\r\n")
		if words != "" {
			b.WriteString(Mark)
		}
		b.WriteString(line[len(words):])
	}
	return b.String()
}

// A local server takes any key, and the word that it is given must stay readable in prompts.
const shortestKey = 8

var dummyKeys = []string{"anything", "whatever", "placeholder", "not-needed", "lm-studio", "password"}

func findKeys(text string, keys []string) []Finding {
	var found []Finding
	for _, key := range keys {
		if len(key) < shortestKey || slices.Contains(dummyKeys, key) {
			continue
		}
		for _, start := range indexes(text, key) {
			found = append(found, Finding{Kind: KeyKind, Start: start, End: start + len(key)})
		}
	}
	return found
}

// indexes returns each place where part starts.
func indexes(text, part string) []int {
	var starts []int
	for from := 0; ; {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return starts
		}
		starts = append(starts, from+i)
		from += i + len(part)
	}
}

// Warning tells the operator that a text, which source names, holds secrets. It is "" if
// there are none, and never repeats one.
func Warning(source string, found []Finding) string {
	const mostNamed = 3
	if len(found) == 0 {
		return ""
	}
	var places []string
	for _, f := range found[:min(len(found), mostNamed)] {
		places = append(places, fmt.Sprintf("%s on line %d", f.Kind, f.Line))
	}
	if more := len(found) - mostNamed; more > 0 {
		places = append(places, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("A secret in %s is blanked (%s): the models see %s in its place.", source, strings.Join(places, ", "), Mark)
}
