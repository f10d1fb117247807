//go:build !unix

package snapshot

import "io/fs"

func links(fs.FileInfo) int { return 1 }
