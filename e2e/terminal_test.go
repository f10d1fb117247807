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
	enter     = "\r"
	tab       = "\t"
	backspace = "\x7f"
	down      = "\x1b[B"
	right     = "\x1b[C"
	wheelDown = "\x1b[<65;5;5M"
	ctrlC     = "\x03"
	ctrlD     = "\x04"
	ctrlO     = "\x0f"
	ctrlU     = "\x15"
	// esc is sent in the kitty encoding, which cannot run into the next key.
	esc = "\x1b[27u"

	// The app puts each frame between these marks, once it has heard that the terminal knows them.
	frameStart = ansi.SetModeSynchronizedOutput
	frameEnd   = ansi.ResetModeSynchronizedOutput

	// patience only bounds a test that would otherwise hang.
	patience = 60 * time.Second
)

// A terminal runs gatehouse in a pseudo-terminal, and emulates the screen.
type terminal struct {
	*world
	cmd    *exec.Cmd
	pty    *os.File
	screen *vt.SafeEmulator
	// drawn has a signal when there has been output since it was last read.
	drawn  chan struct{}
	closed chan struct{}

	mu  sync.Mutex
	raw bytes.Buffer
	// resized is the size that the emulator is about to take, or nil.
	resized *pty.Winsize
}

func (w *world) open(width, height int, args ...string) *terminal {
	w.Helper()
	return w.attach(width, height, w.program("gatehouse", args...))
}

func (w *world) attach(width, height int, cmd *exec.Cmd) *terminal {
	w.Helper()
	screen := vt.NewSafeEmulator(width, height)
	_, err := screen.Write([]byte(frameEnd)) // the emulator reports a mode as known once it has met it
	w.Must(err)
	file, err := pty.StartWithSize(cmd, winsize(width, height))
	w.Must(err)

	t := &terminal{world: w, cmd: cmd, pty: file, screen: screen, drawn: make(chan struct{}, 1), closed: make(chan struct{})}
	go func() {
		t.watch()
		_ = cmd.Wait()
		close(t.closed)
	}()
	go func() {
		_, _ = io.Copy(file, screen) // the emulator's answers to queries
		_, _ = io.Copy(io.Discard, screen)
	}()
	w.Cleanup(func() {
		<-t.closed
		_ = file.Close()
	})
	return t
}

func winsize(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// watch draws until the program ends. A frame comes in pieces, and is drawn whole, so that
// a test never acts on a new question above an old footer.
func (t *terminal) watch() {
	pieces := make(chan []byte, 1024)
	go t.read(pieces)
	var pending []byte
	marked := false
	for piece := range pieces {
		pending = append(pending, piece...)
		if !marked {
			// The first frames may come before the app has heard about the marks.
			pending = append(pending, untilPause(pieces)...)
			marked = bytes.Contains(pending, []byte(frameStart))
		}
		whole := wholeFrames(pending)
		t.draw(pending[:whole])
		pending = pending[whole:]
	}
	t.draw(pending)
}

func (t *terminal) read(pieces chan<- []byte) {
	defer close(pieces)
	for {
		piece := make([]byte, 4096)
		n, err := t.pty.Read(piece)
		pieces <- piece[:n]
		if err != nil {
			return
		}
	}
}

// untilPause returns the output that follows with no pause.
func untilPause(pieces <-chan []byte) []byte {
	var output []byte
	for {
		select {
		case piece, open := <-pieces:
			if !open {
				return output
			}
			output = append(output, piece...)
		case <-time.After(20 * time.Millisecond):
			return output
		}
	}
}

// wholeFrames returns how much of the output comes before a frame that is not yet complete.
func wholeFrames(output []byte) int {
	if start := bytes.LastIndex(output, []byte(frameStart)); start > bytes.LastIndex(output, []byte(frameEnd)) {
		return start
	}
	// The mark itself may be in two pieces.
	if start := bytes.LastIndexByte(output, ansi.ESC); start >= 0 && strings.HasPrefix(frameStart, string(output[start:])) {
		return start
	}
	return len(output)
}

func (t *terminal) draw(output []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw.Write(output)
	if erase := bytes.Index(output, []byte(ansi.EraseEntireScreen)); erase >= 0 && t.resized != nil {
		_, _ = t.screen.Write(output[:erase]) // it takes anything
		t.screen.Resize(int(t.resized.Cols), int(t.resized.Rows))
		t.resized = nil
		output = output[erase:]
	}
	_, _ = t.screen.Write(output)
	select {
	case t.drawn <- struct{}{}:
	default:
	}
}

// resize has the emulator take the size where the app erases the screen to draw for it. A frame
// that is made for the old size and lands on the new one would leave the old scroll margins behind.
func (t *terminal) resize(width, height int) {
	t.Helper()
	size := winsize(width, height)
	t.mu.Lock()
	t.resized = size
	t.mu.Unlock()
	t.Must(pty.Setsize(t.pty, size))
	t.await("took its new size", func() bool { return t.screen.Width() == width && t.screen.Height() == height })
	t.framed()
}

func (t *terminal) text() string { return ansi.Strip(t.screen.Render()) }

func (t *terminal) output() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// await waits for something that the program's output brings about.
func (t *terminal) await(what string, happened func() bool) {
	t.Helper()
	timeout := time.After(patience)
	for !happened() {
		select {
		case <-t.drawn:
		case <-timeout:
			t.Fatalf("the screen never %s:\n%s", what, t.text())
		}
	}
}

// see waits until the screen shows all the words and is listening.
func (t *terminal) see(words ...string) {
	t.Helper()
	t.await("showed "+strings.Join(words, " | "), func() bool {
		text := t.text()
		for _, word := range words {
			if !strings.Contains(text, word) {
				return false
			}
		}
		return !strings.Contains(text, "One moment")
	})
}

// gate waits for a gate's title, and for the footer that is drawn last.
func (t *terminal) gate(title string) {
	t.Helper()
	t.see(title, "? help")
}

// acceptRecommendations answers the question that solution asks of the sample before drafting.
func (t *terminal) acceptRecommendations() {
	t.Helper()
	t.gate(questionsTitle)
	t.press("1", enter)
}

// received waits until the program has written something at least so many times.
func (t *terminal) received(text string, times int) {
	t.Helper()
	t.await("received "+ansi.Strip(text), func() bool { return strings.Count(t.output(), text) >= times })
}

// framed waits until every row of every box ends at the screen's edge, which it would not
// if any row had overflowed.
func (t *terminal) framed() {
	t.Helper()
	const linesAroundBoxes = 3 // the header, the timeline and the footer
	t.await("had whole boxes", func() bool {
		boxed := 0
		for row := range strings.SplitSeq(t.text(), "\n") {
			row = strings.TrimRight(row, " \r")
			if strings.IndexAny(row, "│┃╭┏╰┗") != 0 {
				continue
			}
			closed := strings.TrimRight(row, "│┃╮┓╯┛") != row
			if !closed || ansi.StringWidth(row) != t.screen.Width() {
				return false
			}
			boxed++
		}
		return boxed >= t.screen.Height()-linesAroundBoxes
	})
}

func (t *terminal) press(keys ...string) {
	t.Helper()
	for _, key := range keys {
		_, err := t.pty.WriteString(key)
		t.Must(err)
	}
}

func (t *terminal) paste(text string) {
	t.Helper()
	t.press(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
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

// killOnceSaved waits until some typed words are on disk, and then kills the program.
func (t *terminal) killOnceSaved(words string) {
	t.Helper()
	t.eventually("the text was saved", func() bool {
		files, _ := filepath.Glob(filepath.Join(t.Dir, ".gatehouse/sessions/*/unsent-*"))
		for _, file := range files {
			text, _ := os.ReadFile(file) // it may be in the middle of being replaced
			if strings.Contains(string(text), words) {
				return true
			}
		}
		return false
	})
	t.Must(t.cmd.Process.Kill())
	t.exit()
}

// hangUp closes the terminal under the program, as closing its window does.
func (t *terminal) hangUp() {
	t.Must(t.pty.Close())
	t.Must(t.cmd.Process.Signal(syscall.SIGHUP)) // a read in flight keeps our end open for now
}

// eventually waits for something that no event announces, such as a file.
func (w *world) eventually(what string, happened func() bool) {
	w.Helper()
	deadline := time.Now().Add(patience)
	for !happened() {
		if time.Now().After(deadline) {
			w.Fatalf("it never happened that %s", what)
		}
		time.Sleep(5 * time.Millisecond)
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
