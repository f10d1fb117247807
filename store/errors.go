package store

import (
	"errors"
	"fmt"
	"io/fs"
)

// A codedError carries the stable code that programs know it by.
type codedError struct{ code, message string }

func (e *codedError) Error() string     { return e.message }
func (e *codedError) ErrorCode() string { return e.code }

func errorf(code, format string, args ...any) error {
	return &codedError{code: code, message: fmt.Sprintf(format, args...)}
}

// codeOf returns "" for an error that has no code, and for none.
func codeOf(err error) string {
	if coded, ok := errors.AsType[*codedError](err); ok {
		return coded.code
	}
	return ""
}

// writeFailed gives a failure of the disk its code, and names the file. Any other error passes through.
func writeFailed(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return errorf("write_failed", "cannot write %s: %v; nothing is lost, so mend that and try again", pathErr.Path, pathErr.Err)
	}
	return err
}

// readFailed is writeFailed for reading the store's own files.
func readFailed(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return errorf("read_failed", "cannot read %s: %v; mend that and try again", pathErr.Path, pathErr.Err)
	}
	return err
}

func busy(id string) error {
	return errorf("session_busy", "session %s is open in another gatehouse process; answer or quit there first", id)
}

// cause strips the operation and path that the caller's message already gives.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
