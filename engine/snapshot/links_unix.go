//go:build unix

package snapshot

import (
	"io/fs"
	"syscall"
)

// links counts a file's names.
func links(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }
