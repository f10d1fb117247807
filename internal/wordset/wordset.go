// Package wordset holds fixed lists of words, at next to no cost to a command that never asks them.
package wordset

import (
	"strings"
	"sync"
)

// A Set is a list of words, which is indexed when it is first used.
type Set struct {
	index func() map[string]bool
}

// Of returns the set of the words, which white space separates.
func Of(words string) Set {
	build := func() map[string]bool {
		index := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			index[word] = true
		}
		return index
	}
	return Set{index: sync.OnceValue(build)}
}

// Has reports whether the set holds word, in the same case.
func (s Set) Has(word string) bool { return s.index()[word] }
