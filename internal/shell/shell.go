// Package shell owns what gatehouse shares with a shell: how a word is quoted in a
// command that it prints, and an environment as a value that can be passed around.
package shell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@+-]+$`)

// Quote returns text as one word of a POSIX shell. Text that needs no quotes gets none.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// QuotePath is Quote for a file's name, which a program must not take for a flag.
func QuotePath(path string) string { return Quote(Path(path)) }

// Path returns a file's name in a form that no program takes for a flag.
func Path(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
