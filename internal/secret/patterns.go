package secret

import (
	"errors"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// CheckPattern says what is wrong with one of the operator's patterns, if anything is.
// A pattern is a line of a .gitignore, and can only add to what is kept back.
func CheckPattern(pattern string) error {
	switch {
	case strings.Trim(pattern, "/ \t") == "":
		return errors.New("it is empty")
	case strings.HasPrefix(pattern, "!"):
		return errors.New(`a pattern can only keep more back, so it cannot start with "!"`)
	case strings.ContainsAny(pattern, "\r\n"):
		return errors.New("it has more than one line")
	case strings.Contains("/"+pattern, "/../"):
		return errors.New(`a pattern starts at the top of the project, so it cannot hold ".."`)
	case !doublestar.ValidatePattern(plainBraces.Replace(pattern)):
		return errors.New(`it has a "[" that is not closed, or a "\" at its end`)
	}
	return nil
}

// Braces mean nothing to git.
var plainBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// Matching returns the first pattern that covers a file's path, or "" if none does. Case is
// ignored, as some file systems ignore it.
func Matching(patterns []string, file string) string {
	file = strings.ToLower(file)
	for _, pattern := range patterns {
		if covers(pattern, file) {
			return pattern
		}
	}
	return ""
}

func covers(pattern, file string) bool {
	glob := plainBraces.Replace(strings.ToLower(strings.TrimRight(pattern, " ")))
	glob, foldersOnly := strings.CutSuffix(glob, "/")
	// As in git, a slash at the start or in the middle ties a pattern to the top.
	if strings.Contains(glob, "/") {
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	} else {
		glob = "**/" + glob
	}
	isInside := doublestar.MatchUnvalidated(glob+"/**/*", file)
	return isInside || !foldersOnly && doublestar.MatchUnvalidated(glob, file)
}
