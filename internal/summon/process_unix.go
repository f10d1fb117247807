//go:build unix

package summon

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// noControl keeps a terminal that we open from becoming our own.
const noControl = syscall.O_NOCTTY

// detach lets a program outlive a hook that is killed with its process group.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// ReaderGone reports whether the other end of a pipe or a socket has been closed.
func ReaderGone(f *os.File) bool {
	watched := []unix.PollFd{{Fd: int32(f.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(watched, 0)
	return err == nil && watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
