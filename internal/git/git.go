// Package git owns the one way in which gatehouse runs git, and the two environments
// that it runs it in: the operator's own, and a guarded one for reading.
package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/internal/shell"
)

// A Runner runs git in one folder.
type Runner struct {
	dir string
	env shell.Env
	// options come before each command's own arguments.
	options []string
	// needsIgnoreRules makes it a failure if git goes on without a file of ignore rules.
	needsIgnoreRules bool
}

// AsOperator returns a runner for work that the operator asked for, such as making a
// work tree. Their config and hooks apply.
func AsOperator(dir string, env shell.Env) Runner {
	// Inside a git hook the first four would point at some other repository.
	return Runner{dir: dir, env: env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GATEHOUSE_API_KEY")}
}

// Guarded returns a runner for reading a project. It gets no key, takes no optional
// lock, and starts no file monitor that the repository's config names. It fails if git
// cannot read the rules that say what is ignored.
func Guarded(dir string, env shell.Env) Runner {
	env = env.Only(
		"PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
		"GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM", "SUDO_UID",
		"LANG", "LC_ALL", "SYSTEMROOT", "USERPROFILE",
	)
	return Runner{
		dir: dir,
		// git's warnings are told from its errors by their English words.
		env:              env.With("GIT_OPTIONAL_LOCKS", "0").With("LANGUAGE", "en"),
		needsIgnoreRules: true,
		options:          []string{"-c", "core.fsmonitor=false", "-c", "grep.column=false", "-c", "submodule.recurse=false"},
	}
}

// For returns a runner that works on behalf of a session, so that no hook can answer its gates.
func (r Runner) For(session string) Runner {
	r.env = r.env.With(shell.SessionVariable, session)
	return r
}

// With returns a runner that puts more options before each command.
func (r Runner) With(options ...string) Runner {
	r.options = slices.Concat(r.options, options)
	return r
}

// OnCopy returns a runner for a folder that is a copy of a work tree of the repository at
// gitDir. It has an empty index, so every file of the copy counts as untracked.
func (r Runner) OnCopy(gitDir string) Runner {
	r.env = r.env.With("GIT_INDEX_FILE", filepath.Join(gitDir, "gatehouse-no-index"))
	return r.With("--git-dir", gitDir, "--work-tree", r.dir)
}

// OnIndex returns a runner that changes a copy of the index, and nothing in the repository.
func (r Runner) OnIndex(file string) Runner {
	r.env = r.env.With("GIT_INDEX_FILE", file)
	return r.With("-c", "core.splitIndex=false", "-c", "core.hooksPath="+os.DevNull)
}

// Installed reports whether there is a git to run.
func (r Runner) Installed() bool {
	_, err := r.env.LookPath("git")
	return err == nil
}

// An Error says that git could not start, or did not succeed.
type Error struct {
	Dir, Stderr string
	// Status is git's exit status, or -1 if it has none.
	Status int
	Err    error
}

func (e *Error) Error() string {
	return fmt.Sprintf("git failed in %s (%v): %s", e.Dir, e.Err, e.Stderr)
}

func (e *Error) Unwrap() error { return e.Err }

// FoundNothing reports whether the status is the one by which grep and check-ignore say so.
// A git that is broken may exit with it too, and then has more to say than a warning.
func (e *Error) FoundNothing() bool {
	for line := range strings.Lines(e.Stderr) {
		if !strings.HasPrefix(line, "warning:") && !strings.HasPrefix(line, "hint:") {
			return false
		}
	}
	return e.Status == 1
}

// ErrorCode is the code that gates.AsError finds.
func (e *Error) ErrorCode() string { return "git_failed" }

// Run returns a command's output without its last line end. Nothing cancels it, because
// a git that is killed can leave a lock or half a work tree behind.
func (r Runner) Run(args ...string) (string, error) {
	out, _, err := r.Read(context.Background(), "", math.MaxInt64, args...)
	if err != nil {
		return "", err
	}
	return strings.TrimRight(string(out), "\r\n"), nil
}

// Read returns at most limit bytes of a command's output, and whether there was more.
// Its error is an *Error, and comes with whatever git had printed.
func (r Runner) Read(ctx context.Context, input string, limit int64, args ...string) (out []byte, more bool, err error) {
	program, err := r.env.LookPath("git")
	if err != nil {
		return nil, false, r.notStarted(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, slices.Concat(r.options, args)...)
	cmd.Dir = r.dir
	cmd.Env = r.env
	cmd.Stderr = &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return nil, false, r.notStarted(err)
	}
	if err := cmd.Start(); err != nil {
		return nil, false, r.notStarted(err)
	}
	out, _ = io.ReadAll(io.LimitReader(pipe, limit)) // Wait reports a git that died
	more = int64(len(out)) == limit
	if more {
		cancel()
	}
	err = cmd.Wait()
	if warning := unreadIgnoreRules(stderr.String()); warning != "" && r.needsIgnoreRules {
		return nil, false, &Error{Dir: r.dir, Stderr: warning, Status: -1, Err: fmt.Errorf("git cannot tell what is ignored: %s", warning)}
	}
	if err != nil && !more {
		return out, false, &Error{Dir: r.dir, Stderr: strings.TrimSpace(stderr.String()), Status: cmd.ProcessState.ExitCode(), Err: err}
	}
	return out, more, nil
}

// unreadIgnoreRules returns git's warning that it went on without a file of ignore rules, or "".
// It warns of the usual one in a home folder that is somebody else's, whether that exists or not.
func unreadIgnoreRules(stderr string) string {
	for line := range strings.Lines(stderr) {
		rest, isAbout := strings.CutPrefix(line, "warning: unable to access '")
		file, _, _ := strings.Cut(rest, "': ")
		name := path.Base(file)
		namesRules := strings.Contains(name, "ignore") || strings.Contains(name, "exclude")
		if isAbout && namesRules && !strings.HasSuffix(file, "/git/ignore") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func (r Runner) notStarted(err error) error { return &Error{Dir: r.dir, Status: -1, Err: err} }

// Paths splits what a command has printed with -z.
func Paths(out string) []string { return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }) }
