//go:build !linux

package snapshot

import "os"

// beingWritten cannot tell on this system.
func beingWritten(*os.Root, string) bool { return false }
