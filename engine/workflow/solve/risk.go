package solve

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A risk is a reason to ask first. No flag and no blanket answer approves a critical one.
type risk struct {
	why      string
	critical bool
}

func (r risk) none() bool { return r.why == "" }

var secretRisk = risk{why: "It is a file of secrets.", critical: true}

// riskRules tell by a file's name whether a change to it needs approval.
type riskRules struct {
	secret func(file string) bool
	// verifier matches tests, and the settings of CI and linters.
	verifier  *regexp.Regexp
	sensitive *regexp.Regexp
	// tests matches those of verifier that are no settings, or lie among the tests. Only slices need it.
	tests *regexp.Regexp
	// executed finds, as its group "file", what a command executes.
	executed *regexp.Regexp
	// scripts find more of that in the same way, and a cd in the command counts for them.
	// They leave out app.py under "python3 app.py", which is most often the code to mend.
	scripts []*regexp.Regexp
	// manifests gives, for the name of a file, the commands that take their settings from it.
	manifests map[string]*regexp.Regexp
}

// riskOf says why a change to a file, made for a step, needs approval.
func (s *session) riskOf(file string, st *step) risk {
	rules := s.rev.risks
	verifies := rules.verifier.MatchString(file) || s.checksRelyOn(file, st)
	switch {
	case rules.secret(file):
		return secretRisk
	case verifies && !s.isNewTest(file):
		return risk{why: "It is part of what verifies the work, so a change could make a failure look like a pass."}
	case rules.sensitive.MatchString(file):
		return risk{why: "Its name says that it is security-sensitive."}
	case !s.input.mayWrite(file):
		return risk{why: "It is not among the files that the slice was to change."}
	}
	return risk{}
}

// checksRelyOn reports whether a command that judges the step executes the file, or takes its settings from it.
func (s *session) checksRelyOn(file string, st *step) bool {
	commands := []string{s.criterion.Command, st.Verification}
	for _, l := range s.redLines {
		commands = append(commands, l.Check)
	}
	return slices.ContainsFunc(commands, func(command string) bool {
		if s.rev.risks.configures(file, command) {
			return true
		}
		// A step's own check often runs the very file to mend.
		stepsOwn := command == st.Verification && command != s.criterion.Command
		return !stepsOwn && s.rev.risks.executes(command, file)
	})
}

func (r riskRules) executes(command, file string) bool {
	executed := pathsIn(command, r.executed)
	folders := append(pathsIn(command, changesFolder), ".")
	for _, script := range r.scripts {
		for _, name := range pathsIn(command, script) {
			for _, folder := range folders {
				executed = append(executed, path.Join(folder, name))
			}
		}
	}
	return slices.Contains(executed, file)
}

var changesFolder = regexp.MustCompile(`\bcd\s+["']?(?P<file>[\w./-]+)`)

// pathsIn returns what a pattern finds in a command as its group "file".
func pathsIn(command string, pattern *regexp.Regexp) []string {
	var paths []string
	for _, match := range pattern.FindAllStringSubmatch(command, -1) {
		paths = append(paths, path.Clean(match[pattern.SubexpIndex("file")]))
	}
	return paths
}

func (r riskRules) configures(file, command string) bool {
	readers, ok := r.manifests[path.Base(file)]
	return ok && readers.MatchString(command)
}

// mayWrite is true of any file if there are no write targets.
func (in Input) mayWrite(file string) bool { return len(in.Targets) == 0 || in.isTarget(file) }

func (in Input) isTarget(file string) bool {
	return slices.ContainsFunc(in.Targets, func(target string) bool {
		return file == target || strings.HasPrefix(file, target+"/")
	})
}
