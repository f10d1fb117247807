package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gatehouse/examples"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

// TestRecordStories has the binary that RELEASED names play each script that its version has no story for.
func TestRecordStories(t *testing.T) {
	version := os.Getenv("KEEP_FIXTURES")
	if version == "" {
		t.Skip("`make fixtures` records the stories of a release")
	}
	for name, script := range storyScripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := filepath.Join("testdata", version, name)
			if _, err := os.Stat(folder); err == nil {
				t.Skip("a story is never rewritten")
			}
			r := newRecorder(t, os.Getenv("RELEASED"))
			script(r)
			r.save(folder)
		})
	}
}

// A recorder stands between a binary and the scripted service, and notes the disk whenever the binary waits.
type recorder struct {
	*site
	model   *testkit.Service
	story   story
	goldens map[string]string
	shown   report
	// next gathers what the operator does by hand before the next command.
	next move

	mu sync.Mutex
	// sightings and calls are those of the move in hand.
	sightings []sighting
	calls     []recordedCall
}

// A sighting is the disk while the journals held so many records.
type sighting struct {
	records int
	disk    diskImage
}

func newRecorder(t *testing.T, binary string) *recorder {
	r := &recorder{model: testkit.NewService(t), goldens: map[string]string{}}
	r.site = newSite(t, binary, r)
	r.putSample()
	return r
}

func (s *site) putSample() {
	succeeds(s, fs.WalkDir(examples.Project(), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(examples.Project(), name)
		s.put(name, string(data), 0o644)
		return err
	}))
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	var sent struct{ Model string }
	if err != nil || json.Unmarshal(body, &sent) != nil {
		r.Errorf("a request cannot be read: %s", body)
	}
	seen := r.sight()
	request.Body = io.NopCloser(bytes.NewReader(body))
	reply := httptest.NewRecorder()
	r.model.ServeHTTP(reply, request)
	r.mu.Lock()
	r.calls = append(r.calls, recordedCall{
		Move: len(r.story.Moves), Step: request.Header.Get(stepHeader), Model: sent.Model,
		Settled: seen + 1, Status: reply.Code, Body: reply.Body.String(),
	})
	r.mu.Unlock()
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // a client that has gone fails the script
}

// sight notes the disk, and returns the count of records.
func (r *recorder) sight() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	disk, err := r.image()
	if err != nil {
		r.Error(err)
	}
	seen := sighting{disk: disk}
	journals, _ := filepath.Glob(filepath.Join(r.dir, testkit.JournalOf("*"))) // the pattern is valid
	for _, path := range journals {
		data, err := os.ReadFile(path)
		if err != nil {
			r.Error(err)
		}
		seen.records += bytes.Count(data, []byte("\n"))
	}
	r.sightings = append(r.sightings, seen)
	return seen.records
}

// record makes a move, and adds all that it did to the story.
func (r *recorder) record(m move) {
	r.Helper()
	m.Edits = r.next.Edits
	m.Git = r.next.Git
	r.next = move{}
	r.byHand(m)
	m.start = r.sight()
	if m.start == 0 {
		r.keepDisk(r.sightings[0].disk)
	}
	r.shown = r.gatehouse(r.arguments(m, r.shown)...)
	m.Records = r.sight()
	m.Ends = r.ending(r.shown)
	if m.Records == m.start {
		r.Fatalf("%v did nothing: %s", m.Args, r.shown.brief())
	}
	if m.Ends.Gate == "" {
		r.goldens[goldenReport(len(r.story.Moves))] = r.mask(r.shown.printed)
	}
	r.story.Records = r.journals()
	slices.SortStableFunc(r.story.Records, func(a, b entry) int { return r.timeOf(a).Compare(r.timeOf(b)) })
	for count := m.start + 1; count <= m.Records; count++ {
		r.keepDisk(r.diskAfter(count))
	}
	r.keepCalls(m)
	r.sightings = nil
	r.story.Moves = append(r.story.Moves, m)
}

func (r *recorder) timeOf(e entry) time.Time {
	at, err := time.Parse(time.RFC3339Nano, e.Time)
	succeeds(r, err)
	return at
}

// keepCalls ties each call to its record. One that failed has none, and the next record settles it.
func (r *recorder) keepCalls(m move) {
	for _, c := range r.calls {
		if c.Status == http.StatusOK {
			i := slices.IndexFunc(r.story.Records[m.start:], func(e entry) bool { return e.isCall() && e.Key == c.Step })
			if i < 0 {
				r.Fatalf("the call %s has no record", c.Step)
			}
			c.Settled = m.start + i + 1
		}
		r.story.Calls = append(r.story.Calls, c)
	}
	r.calls = nil
}

// diskAfter works from the sightings on either side, and returns nil if they do not tell.
func (r *recorder) diskAfter(count int) diskImage {
	later := slices.IndexFunc(r.sightings, func(s sighting) bool { return s.records >= count })
	if last := len(r.sightings) - 1; r.sightings[last].records == count {
		return r.sightings[last].disk
	}
	earlier := r.sightings[later-1]
	changed := false
	for i := earlier.records; i < count; i++ {
		changed = changed || r.changesDisk(i)
	}
	if !changed {
		return earlier.disk
	}
	disk := maps.Clone(r.sightings[later].disk)
	for i := r.sightings[later].records - 1; i >= count; i-- {
		if e := r.story.Records[i]; e.Type == "write" {
			r.unwrite(disk, e)
		} else if r.changesDisk(i) {
			return nil
		}
	}
	return disk
}

var snapshotID = regexp.MustCompile(`"[tT]ree":"([0-9a-f]+)"`)

// changesDisk reports whether the record at an index goes with a change to the project.
func (r *recorder) changesDisk(index int) bool {
	e := r.story.Records[index]
	if e.Type == "write" || e.Type == "undo" || strings.HasSuffix(e.Key, "/restore") && bytes.HasPrefix(e.Data.Value, []byte(`"`)) {
		return true
	}
	now := snapshotID.FindSubmatch(e.Data.Value)
	if now == nil {
		return false
	}
	for _, earlier := range slices.Backward(r.story.Records[:index]) {
		if was := snapshotID.FindSubmatch(earlier.Data.Value); was != nil {
			return e.Key == "origin" || !bytes.Equal(was[1], now[1])
		}
	}
	return true
}

func (r *recorder) unwrite(disk diskImage, e entry) {
	var write struct {
		Data struct {
			Path string
			Undo store.Patch
		}
	}
	succeeds(r, json.Unmarshal([]byte(e.Line), &write))
	path := write.Data.Path
	was, fits := write.Data.Undo.Apply(disk[path].text)
	switch {
	case !fits:
		r.Fatalf("the write %s cannot be undone", e.Key)
	case was == "":
		delete(disk, path)
	default:
		disk[path] = diskFile{mode: 0o644, text: was}
	}
}

// keepDisk stores each distinct disk, and each distinct text, once.
func (r *recorder) keepDisk(disk diskImage) {
	s := &r.story
	if disk == nil {
		s.DiskAfter = append(s.DiskAfter, unknownDisk)
		return
	}
	stored := map[string]storedFile{}
	for _, name := range slices.Sorted(maps.Keys(disk)) {
		f := disk[name]
		i := slices.IndexFunc(s.Contents, func(content []byte) bool { return string(content) == f.text })
		if i < 0 {
			i = len(s.Contents)
			s.Contents = append(s.Contents, []byte(f.text))
		}
		stored[name] = storedFile{Mode: f.mode, Content: i}
	}
	i := slices.IndexFunc(s.Disks, func(other map[string]storedFile) bool { return maps.Equal(other, stored) })
	if i < 0 {
		i = len(s.Disks)
		s.Disks = append(s.Disks, stored)
	}
	s.DiskAfter = append(s.DiskAfter, i)
}

func (r *recorder) save(folder string) {
	if r.Failed() || r.shown.Gate.ID != "" {
		r.Fatalf("the script did not reach an end: %s", r.shown.brief())
	}
	for _, id := range r.sessions {
		r.story.Sessions = append(r.story.Sessions, storedSession{ID: id, Memory: r.portable(r.get(memoryOf(id)))})
	}
	recording, err := json.Marshal(r.story.inPieces())
	succeeds(r, err)
	for _, text := range append([][]byte{recording}, r.story.Contents...) {
		if bytes.Contains(text, []byte(filepath.Dir(r.dir))) || bytes.Contains(text, []byte(binDir)) {
			r.Fatal("the recording holds a path of this machine")
		}
	}
	var packed bytes.Buffer
	packer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	succeeds(r, err)
	_, err = packer.Write(recording)
	succeeds(r, err)
	succeeds(r, packer.Close())

	files := maps.Clone(r.goldens)
	files[recordingFile] = packed.String()
	files[movesFile] = r.movesText()
	files[goldenFiles] = r.changedSince(r.story.disk(0))
	succeeds(r, os.MkdirAll(folder, 0o755))
	for name, text := range files {
		succeeds(r, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
}

// movesText is JSON with a line for each move.
func (r *recorder) movesText() string {
	var lines []string
	for _, m := range r.story.Moves {
		line, err := json.Marshal(m)
		succeeds(r, err)
		lines = append(lines, string(line))
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n]\n"
}
