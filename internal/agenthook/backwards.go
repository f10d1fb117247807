package agenthook

import (
	"bytes"
	"fmt"
	"iter"
	"os"
)

const chunkSize = 256 << 10

// linesBackwards yields a file's lines from the last to the first, and reads no more than it
// must. A line is good until the next is asked for. Nothing follows an error.
func linesBackwards(path string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if err := eachLineBackwards(path, func(line []byte) bool { return yield(line, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func eachLineBackwards(path string, visit func(line []byte) bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	buffer := make([]byte, chunkSize)
	for end := info.Size(); end > 0; {
		start := max(0, end-int64(len(buffer)))
		chunk := buffer[:end-start]
		if _, err := file.ReadAt(chunk, start); err != nil {
			return err
		}
		lines := bytes.Split(chunk, []byte("\n"))
		for i := len(lines) - 1; i > 0; i-- {
			if !visit(lines[i]) {
				return nil
			}
		}
		if start == 0 {
			visit(lines[0])
			return nil
		}
		// The first line may have begun earlier, so it is read again with the next chunk.
		end = start + int64(len(lines[0]))
		if len(lines) == 1 {
			buffer = make([]byte, 2*len(buffer))
		}
	}
	return nil
}
