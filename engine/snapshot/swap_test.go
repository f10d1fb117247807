package snapshot

import (
	"os"
	"runtime"
	"testing"
	"time"
)

const tracked = "src/tracked.txt"

// with returns the first snapshot with one file changed. A text of "" takes the file out.
func (p *project) with(name, text string) string {
	p.Helper()
	file := &File{Data: []byte(text), Mode: 0o644}
	if text == "" {
		file = nil
	}
	id, err := p.store.With(p.first, map[string]*File{name: file})
	p.Must(err)
	return id
}

func (p *project) swap(from, to, name string) Swapped {
	p.Helper()
	swapped, err := p.store.Swap(from, to, name)
	p.Must(err)
	return swapped
}

func TestASwapCanBeRepeatedAndTakenBack(t *testing.T) {
	for name, c := range map[string]struct{ file, text string }{
		"a change":               {file: tracked, text: "new"},
		"a removal":              {file: tracked},
		"a file in new folders":  {file: "deep/er/new.txt", text: "new"},
		"one in an empty folder": {file: "uploads/new.txt", text: "new"},
		"a name in Latin-1":      {file: "caf\xe9.txt", text: "new"},
		"a file in a link's way": {file: "link", text: "new"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Must(os.Mkdir(p.path("uploads"), 0o700))
			p.Must(os.Chmod(p.path("src"), 0o700))
			before := p.listing(p.Dir)
			next := p.with(c.file, c.text)
			for range 2 {
				p.reopen()
				p.Equal(p.swap(p.first, next, c.file), Done)
				p.Equal(p.Read(c.file), c.text)
			}
			p.Equal(p.swap(next, p.first, c.file), Done)
			p.Equal(p.listing(p.Dir), before)
		})
	}
}

func TestASwapLeavesWhatIsNeitherVersion(t *testing.T) {
	for name, c := range map[string]struct {
		file, text string
		// theirs is the file that the operator has saved.
		theirs string
		want   Swapped
	}{
		"an edited file is not replaced": {file: tracked, text: "new", theirs: tracked, want: Edited},
		"nor removed":                    {file: tracked, theirs: tracked, want: Edited},
		"a new file of the same name":    {file: "new.txt", text: "new", theirs: "new.txt", want: Edited},
		"a folder in the file's place":   {file: "new", text: "new", theirs: "new/mine", want: Obstructed},
		"a file in the folder's place":   {file: "new/file", text: "new", theirs: "new", want: Obstructed},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Write(c.theirs, "mine")
			before := p.listing(p.Dir)
			p.Equal(p.swap(p.first, p.with(c.file, c.text), c.file), c.want)
			p.Equal(p.listing(p.Dir), before)
		})
	}
}

func TestASwapKeepsTheNamesOfAHardLinkTogether(t *testing.T) {
	p := newProject(t)
	p.Must(os.Link(p.path(tracked), p.path("local/twin")))
	p.Equal(p.swap(p.first, p.with(tracked, "new"), tracked), Done)
	p.Equal(p.Read("local/twin"), "new")
}

func TestASaveThatACrashLeftDisplacedGoesBack(t *testing.T) {
	for name, c := range map[string]struct{ found, want, beside string }{
		"to its place":       {found: "new", want: "saved"},
		"beside a later one": {found: "saved again", want: "saved again", beside: "saved"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			spare := swap{name: tracked}.spare()
			p.Write(spare, "saved")
			p.Write(tracked, c.found)
			p.Equal(p.swap(p.first, p.with(tracked, "new"), tracked), Edited)
			p.Equal(p.Read(tracked), c.want)
			p.Equal(p.Read(tracked+".saved-"+checksum([]byte("saved"))[:8]), c.beside)
			p.Equal(p.Read(spare), "")
		})
	}
}

func TestASaveThatIsUnderWayDuringASwapIsKept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open for writing")
	}
	p := newProject(t)
	editor, err := os.OpenFile(p.path(tracked), os.O_WRONLY|os.O_APPEND, 0)
	p.Must(err)
	go func() {
		defer editor.Close()
		for p.Read(tracked) != "new" && t.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		_, _ = editor.WriteString("mine") // the file shows whether it came
	}()
	p.Equal(p.swap(p.first, p.with(tracked, "new"), tracked), Edited)
	p.Equal(p.Read(tracked), "tracked\r\nmine")
}
