package snapshot

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const (
	exchangeFlag  = unix.RENAME_EXCHANGE
	noReplaceFlag = unix.RENAME_NOREPLACE
)

func renameIn(folder *os.File, a, b string, flag uint32) error {
	err := unix.Renameat2(int(folder.Fd()), a, int(folder.Fd()), b, uint(flag))
	if errors.Is(err, unix.EINVAL) { // the file system does not know the flag
		return errors.ErrUnsupported
	}
	return err
}
