package repo

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	searchTime = 30 * time.Second
	// A search that has this many files with matches has more than any answer could name.
	enoughFiles = 5000
	// batchSize is how many files are read between two looks at whether there are enough.
	batchSize = 2048
	// runSize is how many neighbouring files one core takes at a time.
	runSize = 64
)

// An examiner says what it finds in a file, if anything. It runs on several cores at once. The
// bytes are as on the disk, and not vetted, so nothing of them may be shown. It may overwrite
// them, and must not keep them.
type examiner[T any] func(name string, data []byte) (T, bool)

// scan returns what is found in files, in their order. It is incomplete if it stopped at enough
// findings, or ran out of time.
func scan[T any](ctx context.Context, v View, files []string, enough int, examine examiner[T]) (found []T, complete bool, err error) {
	root, err := os.OpenRoot(v.Root)
	if err != nil {
		return nil, false, err
	}
	defer root.Close()
	timed, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	for batch := range slices.Chunk(files, batchSize) {
		if len(found) >= enough {
			return found, false, nil
		}
		found = append(found, scanBatch(timed, root, batch, everyFile, examine)...)
	}
	return found, timed.Err() == nil, ctx.Err()
}

func everyFile(string) bool { return true }

// scanBatch opens only the files that it is allowed to.
func scanBatch[T any](ctx context.Context, root *os.Root, files []string, allowed func(name string) bool, examine examiner[T]) []T {
	runs := slices.Collect(slices.Chunk(files, runSize))
	found := make([][]T, len(runs))
	waiting := make(chan int, len(runs))
	for i := range runs {
		waiting <- i
	}
	close(waiting)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			reader := bulkReader{root: root, allowed: allowed}
			defer reader.close()
			for i := range waiting {
				found[i] = scanRun(ctx, &reader, runs[i], examine)
			}
		})
	}
	workers.Wait()
	return slices.Concat(found...)
}

func scanRun[T any](ctx context.Context, reader *bulkReader, files []string, examine examiner[T]) (found []T) {
	for _, name := range files {
		if ctx.Err() != nil {
			break
		}
		data, ok := reader.read(name)
		if !ok {
			continue
		}
		if finding, ok := examine(name, data); ok {
			found = append(found, finding)
		}
	}
	return found
}

// A bulkReader reads many files fast, by keeping its buffer and the last folder that it opened.
type bulkReader struct {
	root       *os.Root
	allowed    func(name string) bool
	folder     *os.Root
	folderName string
	buffer     []byte
}

// read returns bytes that are good until the next read.
func (r *bulkReader) read(name string) (data []byte, ok bool) {
	if !r.allowed(name) {
		return nil, false
	}
	if dir := path.Dir(name); dir != r.folderName {
		r.close()
		r.folderName = dir
		r.folder, _ = r.root.OpenRoot(dir) // a folder that is gone has no files
	}
	if r.folder == nil {
		return nil, false
	}
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := r.folder.OpenFile(path.Base(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, false
	}
	r.buffer = slices.Grow(r.buffer[:0], int(info.Size()))[:info.Size()]
	_, err = io.ReadFull(file, r.buffer)
	return r.buffer, err == nil
}

func (r *bulkReader) close() {
	if r.folder != nil {
		r.folder.Close()
	}
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF"))
}

func isBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// ownText returns the text of an unignored file that is on show. A link has none, since its
// target is found under its own name or not at all.
func (v View) ownText(name string) (string, bool) {
	rel, text, err := v.content(name)
	return text, err == nil && rel == name
}

// scanLines gives examine the lines of each file on show that may match. They are not blanked.
func scanLines[T any](ctx context.Context, v View, files []string, p pattern, examine func(name string, lines []string) (T, bool)) ([]T, bool, error) {
	return scan(ctx, v, sourceFirst(files), enoughFiles, func(name string, data []byte) (none T, ok bool) {
		if !isUTF16(data) && (isBinary(data) || !p.mayMatch(data)) {
			return none, false
		}
		text, shown := v.ownText(name)
		if !shown {
			return none, false
		}
		return examine(name, splitLines(text))
	})
}
