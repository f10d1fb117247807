//go:build !unix

package summon

import (
	"os"
	"os/exec"
)

const noControl = 0

func detach(*exec.Cmd) {}

// ReaderGone cannot be told here before a write fails.
func ReaderGone(*os.File) bool { return false }
