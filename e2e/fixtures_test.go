package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	archives, _ := filepath.Glob("testdata/*/*.zip")
	if len(archives) < 2*len(ways) {
		t.Fatalf("fixtures are missing: %v", archives)
	}
	for _, path := range archives {
		t.Run(path, func(t *testing.T) {
			w := newWorld(t)
			f := w.unpack(path)
			w.Contains(w.run("list").stdout, f.Session, f.Workflow)
			w.Equal([]int{w.run("show", f.Session).exit, w.log(f.Session).Usage.Calls}, []int{0, f.Calls})
			o := w.begin("resume", f.Session)
			if w.Equal(w.Model.Count(""), 0); f.Gate == "" {
				var got, want any
				w.Must(errors.Join(json.Unmarshal(o.Raw, &got), json.Unmarshal(f.Result, &want)))
				w.Equal(got, want)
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
		})
	}
}

func (w *world) unpack(path string) (f fixture) {
	archive, err := zip.OpenReader(path)
	w.Must(err)
	defer archive.Close()
	w.Must(errors.Join(os.RemoveAll(w.Dir), os.CopyFS(w.Dir, archive)))
	w.Must(errors.Join(json.Unmarshal([]byte(w.Read(fixtureNote)), &f), os.Remove(filepath.Join(w.Dir, fixtureNote))))
	if f.Workflow == "solve" {
		w.needPython()
	}
	// The account that made it would vouch for it like this.
	w.Write("../home/.local/state/gatehouse/sessions/"+f.Session+".json", fmt.Sprintf(`{"dir": %q}`, w.Dir))
	return f
}

func TestKeepFixtures(t *testing.T) {
	version := os.Getenv("KEEP_FIXTURES")
	if version == "" {
		t.Skip("`make fixtures` adds the sessions of a new version")
	}
	for name, way := range ways {
		w := newWay(t, name)
		o := w.begin(way.args...)
		for i, answer := range way.answers {
			if i == len(way.answers)/2 {
				w.pack(version, "waiting", fixture{name, o.Session, o.Gate.ID, way.answers[i:], o.Usage.Calls, nil})
			}
			o = w.answer(o, answer...)
		}
		w.ended(o, 0, "done", "")
		w.pack(version, "done", fixture{name, o.Session, "", nil, o.Usage.Calls, o.Raw})
	}
}

func (w *world) pack(version, state string, f fixture) {
	note, err := json.Marshal(f)
	w.Must(err)
	w.Write(fixtureNote, string(note))
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	w.Must(errors.Join(archive.AddFS(os.DirFS(w.Dir)), archive.Close(), os.Remove(filepath.Join(w.Dir, fixtureNote))))
	path := filepath.Join("testdata", version, strings.Join([]string{f.Workflow, state}, "-")+".zip")
	w.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	w.Must(err)
	_, err = data.WriteTo(file)
	w.Must(errors.Join(err, file.Close()))
}
