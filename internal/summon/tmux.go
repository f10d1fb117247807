package summon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gatehouse/internal/shell"
)

// retryTime is the pause before another try, while nobody is attached or another popup is open.
const retryTime = time.Second

// popUp opens the command once. tmux exits with 0 whether it has run a popup or has dropped it
// for one that is open, so the popup proves that it ran by removing a file.
func (c Call) popUp(ctx context.Context) error {
	if err := os.WriteFile(c.Scratch, nil, 0o600); err != nil {
		return err
	}
	script := "rm -f " + shell.Quote(c.Scratch) + ";"
	for _, word := range c.inOurEnvironment() {
		script += " " + shell.Quote(word)
	}
	for c.Needed() {
		clients, err := c.clients()
		if err != nil {
			return err
		}
		if len(clients) > 0 && c.open(clients[0], script) {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(retryTime):
		}
	}
	return nil
}

// open reports whether the script ran.
func (c Call) open(at client, script string) bool {
	if at.control { // where a popup cannot be seen
		return c.openWindow(at, script)
	}
	err := c.tmux("display-popup", "-c", at.name, "-E", "-w", at.popupSize(), "-h", at.popupSize(), script)
	if err != nil && !c.ran() { // a tmux before 3.2 has no popups
		return c.openWindow(at, script)
	}
	if !c.ran() {
		return false
	}
	if c.Needed() { // it was closed with no answer
		_ = c.tmux("display-message", "-c", at.name, "-d", "6000", strings.ReplaceAll(c.Message, "#", "##"))
	}
	return true
}

func (c Call) openWindow(at client, script string) bool {
	return c.tmux("new-window", "-t", at.session+":", "-n", "gatehouse", script) == nil
}

func (c Call) ran() bool {
	_, err := os.Stat(c.Scratch)
	return errors.Is(err, fs.ErrNotExist)
}

// A client is a terminal that is attached to the tmux server.
type client struct {
	// activity is a time, in seconds.
	activity      int
	session, name string
	control       bool
	rows          int
}

// popupSize leaves no margin on a small screen, where the plan needs every line.
func (c client) popupSize() string {
	const roomy = 36
	if c.rows < roomy {
		return "100%"
	}
	return "90%"
}

// clients returns first the one that was used last.
func (c Call) clients() ([]client, error) {
	cmd, err := c.tmuxCommand("list-clients", "-F", "#{client_activity} #{client_control_mode} #{session_id} #{client_name} #{client_height}")
	if err != nil {
		return nil, err
	}
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	var all []client
	for line := range strings.Lines(string(out)) {
		var at client
		// A client in control mode may have no height.
		if read, _ := fmt.Sscan(line, &at.activity, &at.control, &at.session, &at.name, &at.rows); read >= 4 {
			all = append(all, at)
		}
	}
	slices.SortStableFunc(all, func(a, b client) int { return cmp.Compare(b.activity, a.activity) })
	return all, nil
}

func (c Call) tmux(args ...string) error {
	cmd, err := c.tmuxCommand(args...)
	if err != nil {
		return err
	}
	return cmd.Run()
}

func (c Call) tmuxCommand(args ...string) (*exec.Cmd, error) {
	program, err := c.Env.LookPath("tmux")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, args...)
	cmd.Env = c.Env
	detach(cmd)
	return cmd, nil
}
