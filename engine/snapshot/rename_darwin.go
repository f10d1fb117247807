package snapshot

import (
	"os"

	"golang.org/x/sys/unix"
)

const (
	exchangeFlag  = unix.RENAME_SWAP
	noReplaceFlag = unix.RENAME_EXCL
)

func renameIn(folder *os.File, a, b string, flag uint32) error {
	return unix.RenameatxNp(int(folder.Fd()), a, int(folder.Fd()), b, flag)
}
