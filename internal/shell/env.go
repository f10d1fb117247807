package shell

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// SessionVariable holds the session's id in every program that a session starts.
const SessionVariable = "GATEHOUSE_SESSION"

// An Env is a list of NAME=value entries, as os.Environ returns it. Of two entries
// for one name the later counts, as it does for a program that is given the list.
type Env []string

// Lookup returns a variable's value, and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); name != "" && sameName(key, name) {
			return value, true
		}
	}
	return "", false
}

func sameName(a, b string) bool {
	if runtime.GOOS == "windows" {
		return strings.EqualFold(a, b)
	}
	return a == b
}

// Get returns "" for a variable that is not set.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// With returns a copy in which a variable is set.
func (e Env) With(name, value string) Env {
	return append(e.Without(name), name+"="+value)
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool { return sets(entry, names) })
}

// Only returns a copy that has nothing but the named variables.
func (e Env) Only(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool { return !sets(entry, names) })
}

func sets(entry string, names []string) bool {
	key, _, _ := strings.Cut(entry, "=")
	return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
}

// Home returns the user's home folder, or "" if there is none.
func (e Env) Home() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// LookPath finds a program on this environment's PATH. It passes over relative
// folders, where a project could have put a program of its own.
func (e Env) LookPath(program string) (string, error) {
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}
