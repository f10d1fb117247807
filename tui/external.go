package tui

import (
	"cmp"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/internal/texteditor"
	"gatehouse/safetext"
)

const (
	// An editor that returns this soon with nothing changed may have left a window open.
	atOnceTime = 4 * time.Second
	// The file of such an editor is looked at so often.
	watchTime = 300 * time.Millisecond
)

// An editedMsg is what came back from the operator's own editor.
type editedMsg struct {
	editor *editor
	text   string
	// err is why there is no text, and exit is how an editor failed after it had saved one.
	err, exit error
	// kept is the path of the file, if the editor may still have it open.
	kept string
	// late is true if the text was saved after the editor returned. was is what the file held until then.
	late bool
	was  string
}

// external hands the text to the operator's own editor. What comes back is not yet sent.
func (e *editor) external(env []string) tea.Cmd {
	path, err := texteditor.WriteDraft(e.text)
	if err != nil {
		return func() tea.Msg { return editedMsg{editor: e, err: err} }
	}
	cmd := texteditor.Command(path)
	cmd.Env = append(os.Environ(), env...)
	return tea.ExecProcess(cmd, e.collect(path))
}

// collect returns what reads the file back, once the editor that is about to start has returned.
func (e *editor) collect(path string) tea.ExecCallback {
	sent := texteditor.AsDraft(e.text)
	started := time.Now()
	return func(exit error) tea.Msg {
		text, err := texteditor.ReadDraft(path)
		msg := editedMsg{editor: e, text: text}
		switch {
		case err != nil: // the file stays, for whatever is in it
			msg.err = cmp.Or(exit, err)
			return msg
		case texteditor.Saved(sent, text):
			msg.exit = exit
		case exit != nil:
			msg.err = exit
		case text == sent && time.Since(started) < atOnceTime:
			msg.kept = path
			return msg
		}
		_ = os.Remove(path) // it is in the temporary folder
		return msg
	}
}

// take gives the text to its editor, and reports whether it did. It never overwrites what was
// typed while the file was left open. notice, if there is one, is for the operator.
func (m editedMsg) take() (taken bool, notice string) {
	switch {
	case m.err != nil:
		return false, "The editor failed (" + m.err.Error() + "), so the text is as it was. $EDITOR names another."
	case m.late && texteditor.AsDraft(m.editor.text) != safetext.Visible(m.was):
		return false, m.leftInFile()
	case m.kept != "" && !m.late:
		return false, "Your editor returned at once. What you save in " + m.kept + " still comes here. " +
			"To have it wait, set $EDITOR to the like of `code --wait`."
	}
	m.editor.set(m.text)
	if m.exit != nil {
		return true, "The editor failed (" + m.exit.Error() + "), but what you saved is here."
	}
	return true, ""
}

func (m editedMsg) leftInFile() string {
	return "The text here has moved on, so what you saved stays in " + m.kept + "."
}

// watch waits for the next save of a file that was kept. It is nil if there is none.
func (m editedMsg) watch() tea.Cmd {
	if m.kept == "" {
		return nil
	}
	return func() tea.Msg {
		// Some editors save by emptying the file, or by putting a new one in its place.
		const mostMisses = 3
		for misses := 0; misses < mostMisses; {
			time.Sleep(watchTime)
			text, err := texteditor.ReadDraft(m.kept)
			switch {
			case err != nil:
				misses++
			case text != m.text && text != "":
				return editedMsg{editor: m.editor, text: text, kept: m.kept, late: true, was: m.text}
			default:
				misses = 0
			}
		}
		return nil
	}
}
