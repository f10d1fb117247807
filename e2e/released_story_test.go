package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The files in a story's folder. The recording is for the test, and the rest can be read.
const (
	movesFile     = "moves.json"
	recordingFile = "recording.json.gz"
	goldenFiles   = "files.golden"
)

func goldenReport(move int) string { return fmt.Sprintf("move-%02d.golden", move+1) }

// A story is what one operator did with a released build, and all that came of it.
type story struct {
	folder string
	Moves  []move `json:"-"`

	Sessions []storedSession
	// Records merges the sessions' journals, in the order of writing.
	Records []entry
	// Pieces holds each distinct piece of the records' lines once.
	Pieces []string
	Calls  []recordedCall
	// DiskAfter gives, for each count of records, an index into Disks or unknownDisk.
	DiskAfter []int
	Disks     []map[string]storedFile
	Contents  [][]byte
	// SearchReply is what a web search returns. Without one there is no search service.
	SearchReply string
	// Sandboxed is true if solve had bubblewrap, and so worked on a private copy.
	Sandboxed bool
}

// unknownDisk marks a moment between two changes to solve's tree, which the recorder cannot see.
const unknownDisk = -1

// A move is one command, and what the operator did by hand before it.
type move struct {
	Edits []handEdit `json:"edits,omitempty"`
	Git   []string   `json:"git,omitempty"`
	// Args may hold the marks that site.play fills in.
	Args []string `json:"args"`
	// Session counts from 1, and is the one that the command names.
	Session int `json:"session,omitempty"`
	// BackTo is the key of the gate that a rewind names.
	BackTo string `json:"back_to,omitempty"`
	Ends   ending `json:"ends"`
	// Records is how many there are after the move, and start how many before.
	Records int `json:"records"`
	start   int
}

// A handEdit replaces the first Old in a file, or all of the file if Old is empty.
type handEdit struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new"`
}

// An ending is where a command left off.
type ending struct {
	Exit    int    `json:"exit"`
	Session int    `json:"session"`
	Status  string `json:"status"`
	Gate    string `json:"gate,omitempty"`
}

type storedSession struct {
	ID string
	// Memory is what the operator's account keeps about the session.
	Memory string
}

type recordedCall struct {
	Move        int
	Step, Model string
	// Settled is the count of records from which the call is never made again.
	Settled int
	Status  int
	Body    string
}

type storedFile struct {
	Mode    fs.FileMode
	Content int
}

// An entry is a line of a journal.
type entry struct {
	Session int
	// A recording has the Line itself, or else the indexes of its Pieces.
	Line   string `json:",omitempty"`
	Pieces []int  `json:",omitempty"`
	parsed `json:"-"`
}

// inPieces returns the story as it is stored. Prompts and views repeat each other from further back than gzip looks.
func (s *story) inPieces() story {
	stored := *s
	stored.Records = nil
	known := map[string]int{}
	for _, e := range s.Records {
		var indexes []int
		for piece := range strings.SplitAfterSeq(e.Line, `\n`) {
			if _, seen := known[piece]; !seen {
				known[piece] = len(stored.Pieces)
				stored.Pieces = append(stored.Pieces, piece)
			}
			indexes = append(indexes, known[piece])
		}
		stored.Records = append(stored.Records, entry{Session: e.Session, Pieces: indexes})
	}
	return stored
}

func (s *story) lineOf(e entry) string {
	var line strings.Builder
	line.WriteString(e.Line)
	for _, i := range e.Pieces {
		line.WriteString(s.Pieces[i])
	}
	return line.String()
}

type parsed struct {
	Time, Type, Key string
	Data            struct {
		Workflow string
		Revision int
		Gate     recordedGate
		Value    json.RawMessage
		Usage    *struct{}
	}
}

func parseEntry(t testing.TB, session int, line string) entry {
	e := entry{Session: session, Line: line}
	succeeds(t, json.Unmarshal([]byte(line), &e.parsed))
	return e
}

// A recordedGate is a gate in the record that opens it, and only an id in its answer.
type recordedGate struct{ ID, Kind string }

func (g *recordedGate) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &g.ID)
	}
	type fields recordedGate
	return json.Unmarshal(data, (*fields)(g))
}

func (e entry) name() string { return fmt.Sprintf("session %d: %s %s", e.Session, e.Type, e.Key) }

func (e entry) isCall() bool { return e.Type == "step" && e.Data.Usage != nil }

// readable returns the record's data with a line for each line of its strings.
func (e entry) readable(t testing.TB) string {
	var record struct{ Data json.RawMessage }
	succeeds(t, json.Unmarshal([]byte(e.Line), &record))
	var text bytes.Buffer
	succeeds(t, json.Indent(&text, record.Data, "", " "))
	return string(bytes.ReplaceAll(text.Bytes(), []byte(`\n`), []byte("\n"))) + "\n"
}

func succeeds(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storyFolders(t testing.TB) []string {
	found, err := filepath.Glob(filepath.Join("testdata", "*", "*", recordingFile))
	succeeds(t, err)
	if len(found) == 0 {
		t.Fatal("testdata holds no story")
	}
	for i, file := range found {
		found[i] = filepath.Dir(file)
	}
	return found
}

func loadStory(t testing.TB, folder string) *story {
	s := &story{folder: folder}
	packed, err := os.ReadFile(filepath.Join(folder, recordingFile))
	succeeds(t, err)
	recording, err := gzip.NewReader(bytes.NewReader(packed))
	succeeds(t, err)
	succeeds(t, json.NewDecoder(recording).Decode(s))
	succeeds(t, json.Unmarshal([]byte(s.golden(t, movesFile)), &s.Moves))
	for i, e := range s.Records {
		s.Records[i] = parseEntry(t, e.Session, s.lineOf(e))
	}
	for i := 1; i < len(s.Moves); i++ {
		s.Moves[i].start = s.Moves[i-1].Records
	}
	return s
}

func (s *story) golden(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join(s.folder, name))
	succeeds(t, err)
	return string(data)
}

func (s *story) sessionIDs() []string {
	var ids []string
	for _, session := range s.Sessions {
		ids = append(ids, session.ID)
	}
	return ids
}

// disk returns the project as it was after so many records.
func (s *story) disk(records int) diskImage {
	image := diskImage{}
	for path, f := range s.Disks[s.DiskAfter[records]] {
		image[path] = diskFile{mode: f.Mode, text: string(s.Contents[f.Content])}
	}
	return image
}

// pausedBetween reports whether one of these records took up a wish to pause.
func (s *story) pausedBetween(from, to int) bool {
	return slices.ContainsFunc(s.Records[from:to], func(e entry) bool {
		return pauseKey.MatchString(e.Key) && string(e.Data.Value) == "true"
	})
}

func (s *story) locksSections() bool {
	return slices.ContainsFunc(s.Records, func(e entry) bool { return e.Data.Workflow == "clarify" })
}
