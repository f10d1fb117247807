// Package pathset owns sets of paths in a work tree, where a folder stands for all that is in it.
package pathset

import "path"

// A Set holds paths from the top of the tree, with slashes.
type Set map[string]bool

// Of returns the set of the names.
func Of(names []string) Set {
	s := Set{}
	for _, name := range names {
		s[name] = true
	}
	return s
}

// Covers reports whether the set holds a path, or a folder above it.
func (s Set) Covers(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if s[name] {
			return true
		}
	}
	return false
}
