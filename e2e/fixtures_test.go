package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// A fixture is a whole project, as the version that its folder names left it, with one
// session on scripted replies. It is never rewritten: each later version must open it.
type fixture struct {
	Workflow, Session string
	// Gate is the open one, and Answers lead from it to the end.
	Gate    string
	Answers [][]string
	Calls   int
	Result  json.RawMessage
}

const fixtureNote = "fixture.json"

func TestEveryStoredSessionOpensAndResumes(t *testing.T) {
	t.Parallel()
	archives, err := filepath.Glob("testdata/*/*.zip")
	succeeds(t, err)
	for name := range ways {
		kept, _ := filepath.Glob("testdata/*/" + name + "-*.zip")
		if len(kept) < 2 && !slices.Contains(unreleased, name) {
			t.Fatalf("the fixtures of %s are missing: %v", name, archives)
		}
	}
	for _, path := range archives {
		t.Run(path, func(t *testing.T) {
			newWorld(t).resumeFixture(path)
		})
	}
}

// unreleased names the workflows that no release has, and so no stored fixture either.
var unreleased []string

func TestAnUnreleasedWorkflowsFixturesWouldOpenAndResume(t *testing.T) {
	t.Parallel()
	for _, name := range unreleased {
		for _, path := range keepFixtures(t, name, t.TempDir(), "") {
			newWorldNow(t).resumeFixture(path)
		}
	}
}

func (w *world) resumeFixture(path string) {
	f := w.unpack(path)
	w.Contains(w.run("list").stdout, f.Session, f.Workflow)
	w.Equal(w.run("show", f.Session).exit, 0)
	w.Equal(w.log(f.Session).Usage.Calls, f.Calls)
	o := w.begin("resume", f.Session)
	w.Equal(w.Model.Count(""), 0)
	if f.Gate == "" {
		w.Equal(w.decoded(o.Raw), w.decoded(f.Result))
	} else {
		w.Equal(o.Gate.ID, f.Gate)
	}
	for _, answer := range f.Answers {
		o = w.answer(o, answer...)
	}
	w.ended(o, 0, "done", "")
	if f.Workflow == "solution" {
		w.Equal(w.run("check", designFile).exit, 0)
	}
}

func (w *world) decoded(data json.RawMessage) any {
	var value any
	w.Must(json.Unmarshal(data, &value))
	return value
}

func (w *world) unpack(path string) fixture {
	archive, err := zip.OpenReader(path)
	w.Must(err)
	defer archive.Close()
	w.Must(os.RemoveAll(w.Dir))
	w.Must(os.CopyFS(w.Dir, archive))
	var f fixture
	w.Must(json.Unmarshal([]byte(w.Read(fixtureNote)), &f))
	w.Must(os.Remove(filepath.Join(w.Dir, fixtureNote)))
	if f.Workflow == "solve" {
		w.needPython()
	}
	// The account that made it would vouch for it like this.
	w.Write(memoryOf(f.Session), fmt.Sprintf(`{"dir": %q}`, w.Dir))
	return f
}

func TestKeepFixtures(t *testing.T) {
	version := os.Getenv("KEEP_FIXTURES")
	if version == "" {
		t.Skip("`make fixtures` adds the sessions of a new version")
	}
	if kept, _ := filepath.Glob(filepath.Join("testdata", version, "*.zip")); len(kept) > 0 {
		t.Skip("a fixture is never rewritten")
	}
	for name := range ways {
		keepFixtures(t, name, filepath.Join("testdata", version), os.Getenv("RELEASED"))
	}
}

// keepFixtures returns the paths of a waiting and a finished fixture. With no binary, today's makes them.
func keepFixtures(t *testing.T, name, folder, binary string) (paths []string) {
	way := ways[name]
	w := newWay(t, name)
	w.binary = binary
	if name == "solve" { // a traceback would name the folder in which the fixture was made
		way.args = slices.Concat(way.args, []string{"--verify", "python3 -m unittest -q tests.test_estimates 2>/dev/null"})
	}
	o := w.begin(way.args...)
	for i, answer := range way.answers {
		if i == len(way.answers)/2 {
			waiting := fixture{Workflow: name, Session: o.Session, Gate: o.Gate.ID, Answers: way.answers[i:], Calls: o.Usage.Calls}
			paths = append(paths, w.pack(folder, "waiting", waiting))
		}
		o = w.answer(o, answer...)
	}
	w.ended(o, 0, "done", "")
	return append(paths, w.pack(folder, "done", fixture{Workflow: name, Session: o.Session, Calls: o.Usage.Calls, Result: o.Raw}))
}

func (w *world) pack(folder, state string, f fixture) (path string) {
	w.Lacks(w.journal(), w.Dir)
	note, err := json.Marshal(f)
	w.Must(err)
	w.Write(fixtureNote, string(note))
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	w.Must(archive.AddFS(os.DirFS(w.Dir)))
	w.Must(archive.Close())
	w.Must(os.Remove(filepath.Join(w.Dir, fixtureNote)))
	w.Must(os.MkdirAll(folder, 0o755))
	path = filepath.Join(folder, f.Workflow+"-"+state+".zip")
	w.Must(os.WriteFile(path, data.Bytes(), 0o644))
	return path
}
