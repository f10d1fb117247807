package solve

import (
	"regexp"
	"strings"

	"gatehouse/engine/repo"
	"gatehouse/safetext"
)

var (
	colourCode = regexp.MustCompile(`\x1b\[[0-9;:]*[mK]`)
	// diffHeader starts a file's part of what git prints, and diffLine continues it.
	diffHeader = regexp.MustCompile(`^diff --(?:git "?[a-z]/(?P<from>.*?)"? "?[a-z]/(?P<to>.*?)"?` +
		`|git (?P<bareFrom>\S+) (?P<bareTo>\S+)|(?:cc|combined) (?P<both>.*))\s*$`)
	diffLine = regexp.MustCompile(`^([-+ @\\]|index |(new|old|deleted) (file )?mode |(dis)?similarity |rename |copy )`)
)

// readable returns a command's output as models and screens get it. The colours go first,
// since one could part a secret from its name.
func readable(output string, project repo.View) string {
	plain := colourCode.ReplaceAllString(output, "")
	return safetext.Clean(project.Blank(withoutSecretDiffs(plain, project)))
}

// withoutSecretDiffs is for commands such as `git log -p`, which read secret files from git's history.
func withoutSecretDiffs(output string, project repo.View) string {
	var kept strings.Builder
	inSecret := false
	for line := range strings.Lines(output) {
		if inSecret && diffLine.MatchString(line) {
			continue
		}
		kept.WriteString(line)
		inSecret = startsSecretDiff(line, project)
		if inSecret {
			kept.WriteString("[the changes to this file are kept back]\n")
		}
	}
	return kept.String()
}

func startsSecretDiff(line string, project repo.View) bool {
	for i, name := range diffHeader.FindStringSubmatch(line) {
		if i > 0 && name != "" && project.KeptBack(name) {
			return true
		}
	}
	return false
}

// shownLines is how much of a command's output goes under its lane.
const shownLines = 40

func lastLines(text string, n int) string {
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	return strings.Join(lines[max(len(lines)-n, 0):], "")
}
