//go:build unix

package sandbox

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

func shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// The watchdog waits on a pipe that only we can write to. However we end, even by
// kill -9, the pipe closes and it kills its whole group.
const watchdog = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec 3<&-; exec "$@"`

// grouped returns a command that runs in a process group of its own. release ends
// whatever is left of the group.
func grouped(ctx context.Context, argv []string) (cmd *exec.Cmd, release func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	cmd = exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", watchdog, "sh"}, argv...)...)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd, func() {
		if cmd.Process != nil {
			_ = cmd.Cancel() // the watchdog keeps the group, and so its id, alive until now
		}
		_ = ours.Close()
		_ = theirs.Close()
	}, nil
}
