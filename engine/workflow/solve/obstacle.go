package solve

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/store"
)

// The codes of a session that ends before any model is called.
const (
	cannotStartCode = "criterion_cannot_start"
	sandboxCode     = "sandbox_failed"
)

var (
	// missingProgram finds the name in a shell's message, or in make's.
	missingProgram = regexp.MustCompile(`(?m)(?:^|: )([^\s:]+): (?:(?:command )?not found|No such file or directory|Permission denied)`)
	makeLacksOne   = regexp.MustCompile(`(?m)^make(\[\d+\])?: \*\*\* .* Error 12[67]$`)
	// missingRunner is what `python -m` says. Any other module may be the very one to write.
	missingRunner = regexp.MustCompile(`(?m)^\S*python[\d.]*: No module named (pytest|tox|nox|nose2|coverage|mypy|ruff|flake8|pylint|black)$`)
	// missingPackages is what package managers say when they cannot fetch.
	missingPackages = regexp.MustCompile(`(?m)^.*(dial tcp.*(network is unreachable|connection refused|lookup)` +
		`|code EAI_AGAIN|Could(n't| not) resolve host(name)?|Could not transfer artifact).*$`)
	downloads = regexp.MustCompile(`(?m)^\s*(go: downloading|npm (error|ERR!)|Updating .* index|Downloading)`)
	installed = regexp.MustCompile(`(^|/)(\.?venv|node_modules|\.tox)/`)
)

// An obstacle is why a command did not get as far as to check anything.
type obstacle struct {
	// program is what is missing, if the output names it, and said the line that does.
	program, said string
	// packages is true if the program is there, and what it needs has not been downloaded.
	packages bool
}

// obstacle returns nil for a command that ran, whether or not it passed.
func (r ran) obstacle() *obstacle {
	if r.Refused != "" || r.TimedOut || r.Exit == 0 {
		return nil
	}
	if m := missingRunner.FindStringSubmatch(r.Output); m != nil && r.Exit == 1 {
		return &obstacle{program: m[1], said: m[0]}
	}
	if said := missingPackages.FindString(r.Output); said != "" && r.Exit != ownFailure && downloads.MatchString(r.Output) {
		return &obstacle{said: said, packages: true}
	}
	// A shell exits with 126 for what it cannot execute, and with 127 for what it cannot find.
	if r.Exit != 126 && r.Exit != 127 && (r.Exit != 2 || !makeLacksOne.MatchString(r.Output)) {
		return nil
	}
	o := &obstacle{said: r.status()}
	for line := range strings.Lines(r.Output) {
		if m := missingProgram.FindStringSubmatch(line); m != nil {
			o = &obstacle{program: m[1], said: strings.TrimSpace(line)}
		}
	}
	return o
}

// ownFailure is the exit status with which an operator says that such a failure is the very one to mend.
const ownFailure = 3

// isTheWork reports whether the missing program is a file of the project that the task names.
func (o obstacle) isTheWork(in Input, line string) bool {
	if o.program == "" && !o.packages { // some shells do not say which script they could not open
		return slices.ContainsFunc(strings.Fields(line), func(word string) bool { return in.isTarget(path.Clean(word)) })
	}
	file := path.Clean(o.program)
	inProject := strings.Contains(o.program, "/") && !path.IsAbs(file) && !installed.MatchString(file)
	return in.isTarget(file) || inProject && strings.Contains(in.Objective, file)
}

// hiddenAt returns the folder of a program that exists, but lies or leads outside the project. Otherwise it is "".
func (o obstacle) hiddenAt(root string) string {
	program := o.program
	if !filepath.IsAbs(program) {
		program = filepath.Join(root, program)
	}
	if _, err := os.Stat(program); err != nil {
		return ""
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(program)) // it has just been found
	target, _ := filepath.EvalSymlinks(program)
	for _, place := range []string{folder, filepath.Dir(target)} {
		if _, inside := store.Within(root, place); !inside && o.program != "" {
			return place
		}
	}
	return ""
}

// cure says what to do. root is the work tree.
func (o obstacle) cure(root string, boxed bool) string {
	hidden := o.hiddenAt(root)
	switch {
	case o.packages:
		return "Download the project's dependencies first, since commands may have no network"
	case boxed && hidden != "":
		return "The sandbox does not show the folder " + hidden + "; put it on your PATH"
	case strings.Contains(root, "/.gatehouse/worktrees/") && strings.Contains(o.program, "/"):
		return "A new work tree has none of your ignored files, such as a virtual environment; set them up in " + root + ", or leave out --worktree"
	case strings.Contains(o.program, "/"):
		return "Install " + o.program + " at that path, or correct the command"
	}
	return "Install " + cmp.Or(o.program, "what it needs") + " and put it on your PATH, or correct the command"
}

func (o obstacle) explain(line, root string, boxed bool) string {
	return fmt.Sprintf("The success criterion, %s, cannot start: %s. %s. If that very failure is what is to be mended, add `|| exit %d` to the command.",
		line, o.said, o.cure(root, boxed), ownFailure)
}

// whyCannotStart returns "" if the criterion's latest run checked something, or the work is to let it.
func (s *session) whyCannotStart() string {
	o := s.lastRan.obstacle()
	if !s.rev.heedsEnvironment || o == nil || o.isTheWork(s.input, s.criterion.Command) {
		return ""
	}
	return o.explain(s.criterion.Command, s.run.Dir(), s.tree.apart())
}

// tryFirst finds out what it can before any model is paid: whether the sandbox works, and
// whether the operator's own criterion can start, or passes already.
func (s *session) tryFirst() (v verdict, err error) {
	switch {
	case s.input.Verify != "":
		s.criterion = criterion{Command: s.input.Verify}
		v, err = s.tryCriterion("setup/quick-check")
	case s.tree.apart():
		_, v, err = s.check("setup/trial", "true")
	}
	if failure, ok := errors.AsType[*gates.Error](err); ok && failure.Code == sandboxCode && s.rev.heedsEnvironment {
		s.unfit = failure
		return stopped, nil
	}
	if err != nil || v != goOn {
		return v, err
	}
	if why := s.whyCannotStart(); why != "" {
		s.unfit = &gates.Error{Code: cannotStartCode, Message: why}
		return stopped, nil
	}
	return goOn, nil
}

// whyMachineBlocks is whyCannotStart, unless the changes that stand name what is missing. Another plan can mend those.
func (s *session) whyMachineBlocks() string {
	why := s.whyCannotStart()
	if why == "" || s.whole.Diff == "" {
		return why
	}
	_, name := path.Split(s.lastRan.obstacle().program)
	if strings.Contains(s.whole.Diff, name) {
		return ""
	}
	return why
}

// probeMachine runs the criterion once an attempt whose check could not start has been undone.
// If that no longer starts either, something has gone from the machine, and more attempts would be wasted.
func (s *session) probeMachine(a *attempt) (verdict, error) {
	if _, v, err := s.check(a.key()+"/probe", s.criterion.Command); err != nil || v != goOn {
		return v, err
	}
	if why := s.whyMachineBlocks(); why != "" {
		return s.block(a.step.plan, why), nil
	}
	return goOn, nil
}

// emptiedAmong says which of the files a sandboxed command finds empty, since that can change its result. It is "" for none.
func emptiedAmong(files []string, project repo.View) string {
	secrets := slices.DeleteFunc(files, func(name string) bool { return !project.KeptBack(name) })
	if len(secrets) == 0 {
		return ""
	}
	return "Commands find these empty, because they are kept back as secrets: " + nameSome(secrets)
}

func (s *session) findEmptied() error {
	if !s.tree.apart() {
		return nil
	}
	files, err := s.tree.files()
	s.emptied = emptiedAmong(files, s.tree.view())
	if s.emptied != "" {
		s.run.Notify(false, "%s", s.emptied)
	}
	return snapshotFailed(err)
}
