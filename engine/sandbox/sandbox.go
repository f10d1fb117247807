// Package sandbox owns running a command in the operator's project: inside bubblewrap
// where that works, and always with a time limit, capped output, no keys, and a process
// group that dies with us.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"gatehouse/internal/procgroup"
	"gatehouse/internal/shell"
)

// A Command is one line of shell.
type Command struct {
	Line string
	// Root is the project, and the folder that it runs in.
	Root    string
	Session string
	Limit   time.Duration
	// Keys are values that no variable may carry.
	Keys []string
	// Box is nil to run it outside the sandbox.
	Box *Box
	// Progress, if it is set, gets the end of the output as it grows.
	Progress func(tail string)
	// Watch, if it is set, gets all that is kept of the output a few times a second, while that grows.
	Watch func(Output)
}

// A Result is how a command ended.
type Result struct {
	Exit     int    `json:"exit"`
	Output   string `json:"output"`
	TimedOut bool   `json:"timed_out,omitempty"`
}

// Available says why commands cannot be sandboxed here, if so.
func Available(ctx context.Context) error {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return errors.New("bubblewrap is not installed")
	}
	dir, err := os.MkdirTemp("", "gatehouse-box-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	_, err = Command{Line: "exit 0", Root: dir, Limit: 30 * time.Second, Box: &Box{Cache: dir}}.Run(ctx)
	if failure, ok := errors.AsType[Failure](err); ok {
		return fmt.Errorf("bubblewrap does not work here (%s)", failure.said)
	}
	return err
}

// A Failure says that the sandbox could not be set up, so that the command never ran.
type Failure struct {
	// said is bubblewrap's own message.
	said string
}

func (f Failure) Error() string {
	return "the sandbox could not be set up (" + f.said + "); mend that, or take bwrap off your PATH to work without a sandbox"
}

// ErrorCode is the code that gates.AsError finds.
func (Failure) ErrorCode() string { return "sandbox_failed" }

// Run fails only if the command could not be started, or ctx has ended.
func (c Command) Run(ctx context.Context) (Result, error) {
	if c.Box == nil {
		return c.run(ctx, inShell(c.Line))
	}
	argv, err := c.Box.wrap(c.Root, inShell(c.Line))
	if err != nil {
		return Result{}, Failure{said: "bubblewrap is not installed"}
	}
	announced, err := os.CreateTemp("", "gatehouse-box-")
	if err != nil {
		return Result{}, err
	}
	defer announced.Close()
	_ = os.Remove(announced.Name()) // the open file is all that is needed
	r, err := c.run(ctx, argv, announced)
	if err != nil {
		return Result{}, err
	}
	info, err := announced.Stat()
	if err == nil && info.Size() == 0 && !r.TimedOut {
		return Result{}, Failure{said: strings.TrimSpace(r.Output)}
	}
	return r, err
}

// run passes the files on as descriptors, from 4.
func (c Command) run(ctx context.Context, argv []string, files ...*os.File) (Result, error) {
	limited, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	cmd, release, err := procgroup.Command(limited, argv)
	if err != nil {
		return Result{}, err
	}
	defer release()
	out := &capped{progress: c.Progress}
	cmd.Dir = c.Root
	cmd.Env = c.environment()
	cmd.Stdout = out
	cmd.Stderr = out
	cmd.ExtraFiles = append(cmd.ExtraFiles, files...)
	// The delay is for a daemon that keeps the output open after the command has ended.
	cmd.WaitDelay = time.Second
	stopWatching := out.report(c.Watch)
	err = cmd.Run()
	stopWatching()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return Result{}, errors.Join(ctx.Err(), err)
	}
	return Result{Exit: cmd.ProcessState.ExitCode(), Output: out.soFar().Text, TimedOut: limited.Err() != nil}, nil
}

var (
	secretName = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|^GATEHOUSE_|^GIT_(DIR|WORK_TREE|INDEX_FILE)$`)
	toolName   = regexp.MustCompile(`^(PATH|HOME|USER|LANG|LC_\w+|TZ|GO(ROOT|PATH|MODCACHE|FLAGS|TOOLCHAIN)|CGO_ENABLED` +
		`|(JAVA|CARGO|RUSTUP)_HOME|PYENV_(ROOT|VERSION)|VIRTUAL_ENV|CONDA_PREFIX|NVM_DIR)$`)
)

// environment keeps only what tools need inside the sandbox, and all but secrets outside it.
func (c Command) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, value, _ := strings.Cut(v, "=")
		if secretName.MatchString(name) || c.carriesKey(value) {
			return true
		}
		return c.Box != nil && !toolName.MatchString(name)
	})
	return append(env, shell.SessionVariable+"="+c.Session, "TERM=dumb", "NO_COLOR=1", "PYTHONDONTWRITEBYTECODE=1", "GIT_OPTIONAL_LOCKS=0")
}

func (c Command) carriesKey(value string) bool {
	return slices.ContainsFunc(c.Keys, func(key string) bool {
		// A short key could be part of any value by chance.
		if len(key) < 8 {
			return key != "" && value == key
		}
		return strings.Contains(value, key)
	})
}

func inShell(line string) []string { return []string{"/bin/sh", "-c", line} }
