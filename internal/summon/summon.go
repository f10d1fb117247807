// Package summon owns fetching a person from a process that has no terminal: it rings in the
// terminal above it, and opens a command in a tmux popup or wherever the user's config says.
// Nothing here reports on what the person did. An exit status cannot stand for that.
package summon

import (
	"context"
	"fmt"
	"os/exec"

	"gatehouse/internal/shell"
)

// A Call is a request for a person.
type Call struct {
	// Command shows them what waits, and Message tells them where to look.
	Command []string
	Message string
	// Opener is the user's shell command, which gets Command as further arguments. It may be "".
	Opener string
	Env    shell.Env
	// Scratch is a path that is the call's to use.
	Scratch string
	// Needed reports whether a person is still to be fetched.
	Needed func() bool
}

// Make returns when it has done all that it can, which may be as late as the end of ctx. It
// reports each thing that fails, and leaves running whatever it has opened.
func (c Call) Make(ctx context.Context, warn func(error)) {
	if !c.Needed() {
		return
	}
	go c.ring()
	if c.Opener != "" {
		err := c.runOpener()
		if err == nil {
			return
		}
		warn(err)
	}
	if c.Env.Get("TMUX") == "" {
		return
	}
	if err := c.popUp(ctx); err != nil {
		warn(fmt.Errorf("no tmux popup was opened: %w", err))
	}
}

func (c Call) runOpener() error {
	cmd := exec.Command("/bin/sh", append([]string{"-c", c.Opener + ` "$@"`, "gatehouse"}, c.inOurEnvironment()...)...)
	cmd.Env = c.Env
	// It gets none of our pipes, or the agent would wait for it to end.
	detach(cmd)
	if err := cmd.Run(); err != nil && c.Needed() {
		return fmt.Errorf("open_with in your config (%s) ended with %w", c.Opener, err)
	}
	return nil
}

// A new terminal may not inherit these, and they say where the waiting plans and the config are.
// Keys are never passed on like this, since any user can read a command line.
var passedOn = []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"}

func (c Call) inOurEnvironment() []string {
	command := []string{"env"}
	for _, name := range passedOn {
		command = append(command, name+"="+c.Env.Get(name))
	}
	return append(command, c.Command...)
}
