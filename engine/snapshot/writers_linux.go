package snapshot

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// beingWritten reports whether any process has a file open for writing. The kernel
// refuses a read lease on such a file. One that it grants ends when the file is closed.
func beingWritten(root *os.Root, name string) bool {
	f, err := root.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
