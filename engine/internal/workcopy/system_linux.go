package workcopy

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{size: info.Size(), inode: stat.Ino, modified: info.ModTime().UnixNano(), changed: stat.Ctim.Nano()}
}

// seeThrough undoes the mark with which an overlay hides what is under a folder that a command has removed and made again.
func seeThrough(folder string) {
	_ = unix.Lremovexattr(folder, "user.overlay.opaque") // most folders have none
}
