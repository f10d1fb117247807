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
	r, err := Command{Line: "exit 0", Root: dir, Limit: 30 * time.Second, Box: &Box{Cache: dir}}.Run(ctx)
	if err != nil {
		return err
	}
	if r.Exit != 0 {
		return fmt.Errorf("bubblewrap does not work here (%s)", strings.TrimSpace(r.Output))
	}
	return nil
}

// Run fails only if the command could not be started, or ctx has ended.
func (c Command) Run(ctx context.Context) (Result, error) {
	argv := shell(c.Line)
	if c.Box != nil {
		var err error
		if argv, err = c.Box.wrap(c.Root, argv); err != nil {
			return Result{}, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	cmd, release, err := grouped(limited, argv)
	if err != nil {
		return Result{}, err
	}
	defer release()
	out := &capped{progress: c.Progress}
	cmd.Dir = c.Root
	cmd.Env = c.environment()
	cmd.Stdout = out
	cmd.Stderr = out
	// The delay is for a daemon that keeps the output open after the command has ended.
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return Result{}, errors.Join(ctx.Err(), err)
	}
	return Result{Exit: cmd.ProcessState.ExitCode(), Output: out.String(), TimedOut: limited.Err() != nil}, nil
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
	return append(env, "GATEHOUSE_SESSION="+c.Session, "TERM=dumb", "NO_COLOR=1", "PYTHONDONTWRITEBYTECODE=1", "GIT_OPTIONAL_LOCKS=0")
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

const (
	headSize = 4000
	tailSize = 12000
)

// capped keeps the start and the end of the output, which is where the news is.
type capped struct {
	head, tail []byte
	dropped    int
	progress   func(string)
}

func (c *capped) Write(p []byte) (int, error) {
	n := min(len(p), headSize-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if over := len(c.tail) - tailSize; over > 0 {
		c.tail = slices.Delete(c.tail, 0, over)
		c.dropped += over
	}
	if c.progress != nil {
		c.progress(string(p[max(len(p)-300, 0):]))
	}
	return len(p), nil
}

func (c *capped) String() string {
	if c.dropped == 0 {
		return string(c.head) + string(c.tail)
	}
	return fmt.Sprintf("%s\n[%d bytes of output are left out]\n%s", c.head, c.dropped, c.tail)
}
