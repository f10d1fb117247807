//go:build !linux && !darwin

package snapshot

import (
	"errors"
	"os"
)

const (
	exchangeFlag = iota
	noReplaceFlag
)

func renameIn(*os.File, string, string, uint32) error { return errors.ErrUnsupported }
