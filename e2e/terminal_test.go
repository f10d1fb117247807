package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"gatehouse/internal/testkit"
)

const (
	enter = "\r"
	tab   = "\t"
	down  = "\x1b[B"
	right = "\x1b[C"
	ctrlC = "\x03"
	// esc is sent in the kitty encoding, which cannot run into the next key.
	esc = "\x1b[27u"

	// patience only bounds a test that would otherwise hang.
	patience = 60 * time.Second
)

// A terminal runs gatehouse in a pseudo-terminal, and emulates the screen.
type terminal struct {
	*world
	cmd    *exec.Cmd
	pty    *os.File
	screen *vt.SafeEmulator
	drawn  chan struct{}
	closed chan struct{}

	mu  sync.Mutex
	raw bytes.Buffer
}

func (w *world) open(width, height int, args ...string) *terminal {
	w.Helper()
	return w.attach(width, height, w.program("gatehouse", args...))
}

func (w *world) attach(width, height int, cmd *exec.Cmd) *terminal {
	w.Helper()
	t := &terminal{world: w, cmd: cmd, screen: vt.NewSafeEmulator(width, height), drawn: make(chan struct{}, 1), closed: make(chan struct{})}
	var err error
	t.pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	w.Must(err)
	go func() {
		t.watch()
		_ = cmd.Wait()
		close(t.closed)
	}()
	go func() {
		_, _ = io.Copy(t.pty, t.screen) // the emulator's answers to queries
		_, _ = io.Copy(io.Discard, t.screen)
	}()
	w.Cleanup(func() { <-t.closed; _ = t.pty.Close() })
	return t
}

// watch draws until the program ends. A frame comes in pieces, and is drawn whole, so that
// a test never acts on a new question above an old footer.
func (t *terminal) watch() {
	pieces := make(chan []byte, 1024)
	go func() {
		defer close(pieces)
		for {
			piece := make([]byte, 4096)
			n, err := t.pty.Read(piece)
			if pieces <- piece[:n]; err != nil {
				return
			}
		}
	}()
	for frame := range pieces {
		for more := true; more; {
			select {
			case piece, open := <-pieces:
				frame, more = append(frame, piece...), open
			case <-time.After(20 * time.Millisecond):
				more = false
			}
		}
		t.draw(frame)
	}
}

func (t *terminal) draw(frame []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw.Write(frame)
	_, _ = t.screen.Write(frame) // it takes anything
	select {
	case t.drawn <- struct{}{}:
	default:
	}
}

func (t *terminal) text() string { return ansi.Strip(t.screen.Render()) }

func (t *terminal) output() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// see waits until the screen shows all the words and is listening.
func (t *terminal) see(words ...string) {
	t.Helper()
	timeout := time.After(patience)
	for {
		text := t.text()
		ready := !strings.Contains(text, "One moment")
		for _, word := range words {
			ready = ready && strings.Contains(text, word)
		}
		if ready {
			return
		}
		select {
		case <-t.drawn:
		case <-timeout:
			t.Fatalf("the screen never showed %q:\n%s", words, text)
		}
	}
}

// gate waits for a gate's title, and for the footer that is drawn last.
func (t *terminal) gate(title string) { t.Helper(); t.see(title, "? help") }

func (t *terminal) press(keys ...string) {
	t.Helper()
	for _, key := range keys {
		_, err := t.pty.WriteString(key)
		t.Must(err)
	}
}

// resize keeps clear of other drawing. A frame that is made for the old size and lands
// on the new one would leave the old scroll margins behind.
func (t *terminal) resize(width, height int) {
	t.Helper()
	for quiet, deadline := false, time.Now().Add(patience); !quiet && time.Now().Before(deadline); {
		select {
		case <-t.drawn:
		case <-time.After(500 * time.Millisecond):
			quiet = true
		}
	}
	t.screen.Resize(width, height)
	t.Must(pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	t.framed()
}

func (t *terminal) exit() int {
	t.Helper()
	select {
	case <-t.closed:
	case <-time.After(patience):
		t.Fatalf("the program did not exit:\n%s", t.text())
	}
	return t.cmd.ProcessState.ExitCode()
}

// eventually waits for something that no event announces, such as a file.
func (w *world) eventually(what string, happened func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("it never happened that %s", what)
		}
	}
}

// session returns the id of the project's only session, or "".
func (w *world) session() string {
	journals, _ := filepath.Glob(filepath.Join(w.Dir, testkit.JournalOf("*")))
	if len(journals) == 0 {
		return ""
	}
	return filepath.Base(filepath.Dir(journals[0]))
}

func (w *world) journal() string { return w.Read(testkit.JournalOf(w.session())) }

// testkit.HangUp closes the terminal under the program, as closing its window does.
func (t *terminal) hangUp() {
	t.Must(t.pty.Close())
	t.Must(t.cmd.Process.Signal(syscall.SIGHUP)) // a read in flight keeps our end open for now
}
