//go:build !linux

package workcopy

import "io/fs"

// Only Linux has the sandbox, but a session that began there can be ended anywhere.

func stampOf(info fs.FileInfo) stamp {
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
}

func seeThrough(string) {}
