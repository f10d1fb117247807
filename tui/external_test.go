package tui

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/texteditor"
)

// leaveInEditor does what ctrl+o does, with an editor that changes nothing in so long a time.
func (s *stage) leaveInEditor(takes time.Duration) (path string) {
	path, returned := s.startEditor()
	s.wait(takes)
	s.send(returned(nil))
	return path
}

// startEditor does what ctrl+o does, up to the start of the operator's editor.
func (s *stage) startEditor() (path string, returned tea.ExecCallback) {
	s.Setenv("TMPDIR", s.TempDir())
	g := s.model.(*app).gate
	e := g.editor()
	if e == nil {
		g.editWhole()
		e = &g.hand.whole
	}
	path, err := texteditor.WriteDraft(e.text)
	s.Must(err)
	s.Cleanup(func() { _ = os.Remove(path) }) // this ends the watch
	return path, e.collect(path)
}

func (s *stage) saveLater(path, text string) {
	s.wait(time.Minute)
	s.Must(os.WriteFile(path, []byte(text+"\n"), 0o600))
	s.wait(time.Second)
}

func TestAnEditorThatReturnsAtOnce(t *testing.T) {
	onStage(t, "each later save comes in", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter x")
		path := s.leaveInEditor(0)
		s.Contains(s.screen(), "Your editor returned at once", "--wait")
		s.saveLater(path, "first")
		s.saveLater(path, "second")
		s.Equal(run.unsent.Text, "second")
		s.press("enter")
		s.Equal(run.said(), []string{"change: second"})
	})
	onStage(t, "a save does not overwrite what was typed since", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter x")
		path := s.leaveInEditor(0)
		s.press("y")
		s.saveLater(path, "saved")
		s.Contains(s.screen(), "what you saved stays in")
		s.Equal(run.unsent.Text, "xy")
		_, err := os.Stat(path)
		s.Must(err)
	})
	onStage(t, "a comment has the hint too", func(s *stage) {
		s.openGate(gates.Opened{Gate: approval()})
		s.press("c")
		path := s.leaveInEditor(0)
		s.Contains(s.screen(), "Your editor returned at once")
		s.press("esc")
		s.saveLater(path, "saved")
		s.Contains(s.screen(), "what you saved stays in")
	})
	onStage(t, "one that waited leaves no file", func(s *stage) {
		s.openGate(gates.Opened{Gate: question()})
		s.press("2 enter x")
		_, err := os.Stat(s.leaveInEditor(atOnceTime))
		s.Equal(os.IsNotExist(err), true)
		s.Lacks(s.screen(), "at once")
	})
}

func TestEachEditorGetsTheLineInItsOwnWay(t *testing.T) {
	for program, want := range map[string]string{
		"vi":                               "+7 /p/a.go",
		"/usr/bin/vim.tiny -u NONE":        "+7 /p/a.go",
		"nano":                             "+7 /p/a.go",
		"emacsclient -t -a code":           "+7 /p/a.go",
		"code --wait":                      "--goto /p/a.go:7",
		"env A=1 codium -w":                "--goto /p/a.go:7",
		`"/Applications/Some App/subl" -w`: "/p/a.go:7",
		"hx":                               "/p/a.go:7",
		"goland --wait":                    "--line 7 /p/a.go",
		"unheard-of":                       "/p/a.go",
	} {
		testkit.T{TB: t}.Equal(program+": "+strings.Join(lineArguments(program, "/p/a.go", 7), " "), program+": "+want)
	}
}

func TestAnEditorThatFails(t *testing.T) {
	for name, c := range map[string]struct{ saved, says, edit string }{
		"after a save":        {saved: "Split on `&#10;`.", says: "but what you", edit: "Split on `&#10;`."},
		"with the file empty": {says: "so the text"},
		"with nothing saved":  {saved: editableText, says: "so the text"},
	} {
		onStage(t, name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: editable()})
			path, returned := s.startEditor()
			s.Must(os.WriteFile(path, []byte(c.saved), 0o600))
			s.send(returned(errors.New("exit status 1")))
			s.wait(time.Second)
			s.Contains(s.screen(), "The editor failed (exit status 1)", c.says)
			s.Equal(run.unsent.Edit, c.edit)
		})
	}
}

func TestALateSaveOfTheWhole(t *testing.T) {
	onStage(t, "each comes in", func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editable()})
		path := s.leaveInEditor(0)
		s.saveLater(path, "First.\r\nSave.")
		s.saveLater(path, "Second.")
		s.Equal(run.unsent.Edit, "Second.")
	})
	for name, c := range map[string]struct {
		gate gates.Gate
		keys string
	}{
		"none overwrites a passage": {gate: editable(), keys: "e ! enter …"},
		"none overwrites a slice":   {gate: sliceGate(threeSlices()), keys: "e x esc …"},
	} {
		onStage(t, name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: c.gate})
			path := s.leaveInEditor(0)
			s.press(c.keys)
			inPlace := run.unsent.Edit
			s.saveLater(path, "First.")
			s.saveLater(path, "Second.")
			s.Contains(s.screen(), "what you saved stays in")
			s.Equal(run.unsent.Edit, inPlace)
		})
	}
}
