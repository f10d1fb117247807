package e2e

// A reading is what a release printed about its own fixture. Today's build may add to it, and no more.

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gatehouse/internal/testkit"
)

const readingsFile = "readings.json.gz"

// The readings of one fixture.
type readings struct {
	Commands []printout
	// Summary is the cache that the release left beside the journal.
	Summary string
}

type printout struct {
	Args []string
	Exit int
	JSON json.RawMessage
}

func summaryOf(session string) string {
	return filepath.Join(filepath.Dir(testkit.JournalOf(session)), "summary.json")
}

// readingCommands returns those that read a fixture's session, and each file of a format of ours.
func (w *world) readingCommands(f fixture) [][]string {
	commands := [][]string{{"list", "--json"}, {"log", f.Session, "--json"}}
	for _, name := range slices.Sorted(maps.Keys(w.Files())) {
		for _, suffix := range []string{"_THOUGHT.md", "_DESIGN.md", "-stage1.md", "-decisions.json"} {
			if strings.HasSuffix(name, suffix) {
				commands = append(commands, []string{"check", name, "--json"})
			}
		}
	}
	if f.Workflow == "solution" && f.Gate == "" {
		commands = append(commands, []string{"export", "json", designFile})
	}
	return commands
}

func TestKeepReadings(t *testing.T) {
	version := os.Getenv("KEEP_FIXTURES")
	path := filepath.Join("testdata", version, readingsFile)
	if _, err := os.Stat(path); version == "" || err == nil {
		t.Skip("`make fixtures` adds the readings of a new version, once")
	}
	archives, err := fs.Glob(os.DirFS(filepath.Dir(path)), "*.zip")
	succeeds(t, err)
	all := map[string]readings{}
	for _, name := range archives {
		w := newWorldNow(t)
		w.binary = os.Getenv("RELEASED")
		f := w.unpack(filepath.Join(filepath.Dir(path), name))
		var r readings
		for _, args := range w.readingCommands(f) {
			o := w.run(args...)
			r.Commands = append(r.Commands, printout{Args: args, Exit: o.exit, JSON: json.RawMessage(w.portable(o.stdout))})
		}
		r.Summary = w.Read(summaryOf(f.Session))
		all[name] = r
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	succeeds(t, json.NewEncoder(packer).Encode(all))
	succeeds(t, packer.Close())
	succeeds(t, os.WriteFile(path, packed.Bytes(), 0o644))
}

func (w *world) portable(text string) string { return strings.ReplaceAll(text, w.Dir, projectMark) }

func TestEveryStoredFileReadsAsItDidInItsRelease(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join("testdata", "*", readingsFile))
	if len(paths) == 0 {
		t.Fatalf("testdata holds no readings: %v", err)
	}
	for _, path := range paths {
		for name, r := range loadReadings(t, path) {
			archive := filepath.Join(filepath.Dir(path), name)
			t.Run(archive, func(t *testing.T) {
				w := newWorld(t)
				w.putSummary(w.unpack(archive).Session, r.Summary)
				for _, released := range r.Commands {
					w.printsAllOf(released)
				}
			})
		}
	}
}

func loadReadings(t *testing.T, path string) map[string]readings {
	packed, err := os.ReadFile(path)
	succeeds(t, err)
	text, err := gzip.NewReader(bytes.NewReader(packed))
	succeeds(t, err)
	var all map[string]readings
	succeeds(t, json.NewDecoder(text).Decode(&all))
	return all
}

// putSummary also gives the journal the time at which the summary counts as fresh.
func (w *world) putSummary(session, summary string) {
	var stamp struct{ Modified int64 }
	w.Must(json.Unmarshal([]byte(summary), &stamp))
	w.Write(summaryOf(session), summary)
	w.Must(os.Chtimes(filepath.Join(w.Dir, testkit.JournalOf(session)), time.Time{}, time.Unix(0, stamp.Modified)))
}

func (w *world) printsAllOf(released printout) {
	o := w.run(released.Args...)
	if o.exit != released.Exit {
		w.Fatalf("%v exits with %d, and did with %d:\n%s%s", released.Args, o.exit, released.Exit, o.stdout, o.stderr)
	}
	for _, loss := range losses("", decodeJSON(w, released.JSON), decodeJSON(w, []byte(w.portable(o.stdout)))) {
		w.Errorf("%v: %.400s", released.Args, loss)
	}
}

// losses names each value that today's JSON lacks or has changed. A message may be reworded.
func losses(path string, released, today any) []string {
	var lost []string
	switch released := released.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any) // anything else has no fields
		for name, field := range released {
			value, kept := fields[name]
			if !kept {
				lost = append(lost, path+"."+name+" is missing")
			} else if name != "message" {
				lost = append(lost, losses(path+"."+name, field, value)...)
			}
		}
	case []any:
		items, isList := today.([]any)
		if !isList || len(items) != len(released) {
			return []string{fmt.Sprintf("%s had %d items, and is %v", path, len(released), today)}
		}
		for i, item := range released {
			lost = append(lost, losses(fmt.Sprintf("%s[%d]", path, i), item, items[i])...)
		}
	default:
		if released != today {
			lost = append(lost, fmt.Sprintf("%s was %.150q, and is %.150q", path, fmt.Sprint(released), fmt.Sprint(today)))
		}
	}
	return lost
}
